package faults_test

import (
	"slices"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/require"

	"github.com/kubenodes/pulumi-kubenodes/sdk/go/kubenodes/eks"
)

func declareKarpenter(attachCNI bool, policies map[string]string, images string) program {
	return func(ctx *pulumi.Context, _ []cloud) error {
		_, err := eks.NewKarpenter(ctx, "karpenter", &eks.KarpenterArgs{
			ClusterName: pulumi.String(clusterName), NodeIamRoleName: pulumi.String("nodes"),
			NodeIamRoleAttachCniPolicy: &attachCNI, NodeIamRoleAdditionalPolicies: managedPolicies(policies),
			AmiIdSsmParameterArns: pulumi.ToStringArray([]string{"arn:aws:ssm:us-east-1::parameter/" + images}),
		})
		return err
	}
}

var karpenterFacts = slices.Concat(slices.Repeat([]string{"rule with 1 target"}, 5), []string{
	"queue", "queue takes events", "role nodes", "entry of nodes",
	"nodes has AmazonEKSWorkerNodePolicy", "nodes has AmazonEC2ContainerRegistryPullOnly", "nodes has " + cni,
	"role KarpenterController", "pods run as KarpenterController", "pods have a role",
	"policy KarpenterController", "policy KarpenterController-iam", "policy KarpenterController-read",
	"KarpenterController has KarpenterController", "KarpenterController has KarpenterController-iam",
	"KarpenterController has KarpenterController-read",
})

var controllerNeeds = []string{"$1 has KarpenterController", "$1 has KarpenterController-iam", "$1 has KarpenterController-read"}

// karpenter is the AWS side alone.
var karpenter = component{
	name: "karpenter", start: onAWS,
	needs: map[string][]string{`pods run as (.*)`: append([]string{"queue"}, controllerNeeds...)},
	phases: []phase{{
		name: "create", declare: declareKarpenter(false, map[string]string{"cni": cni, "extra": ssm}, "a"),
		steps: map[string]int{
			"CreateRole": 2, "CreatePolicy": 3, "AttachRolePolicy": 7, "CreateQueue": 1, "SetQueueAttributes": 1, "PutRule": 5, "PutTargets": 5,
			"POST access-entries": 1, "POST pod-identity-associations": 1,
		},
		want: slices.Concat(karpenterFacts, []string{"nodes has " + ssm}),
	}, {
		name: "update", declare: declareKarpenter(true, map[string]string{"extra": logs}, "b"),
		steps:   map[string]int{"AttachRolePolicy": 1, "DetachRolePolicy": 1, "CreatePolicyVersion": 1},
		lookups: []string{"GetCallerIdentity"},
		want:    slices.Concat(karpenterFacts, []string{"nodes has " + logs}),
	}, {
		name: "destroy",
		steps: map[string]int{
			"DeleteRole": 2, "DeletePolicy": 3, "DeletePolicyVersion": 1, "DetachRolePolicy": 7, "DeleteQueue": 1, "SetQueueAttributes": 1,
			"DeleteRule": 5, "RemoveTargets": 5, "DELETE access-entries": 1, "DELETE pod-identity-associations": 1,
		},
	}},
}

func declareController(role, tier string) program {
	return func(ctx *pulumi.Context, clouds []cloud) error {
		_, err := eks.NewKarpenter(ctx, "karpenter", &eks.KarpenterArgs{
			ClusterName: pulumi.String(clusterName), NodeIamRoleName: pulumi.String("nodes"), IamRoleName: pulumi.String(role),
			NodeIamRoleUseNamePrefix: pulumi.Bool(false), EnableSpotTermination: new(false),
			Controller:  &eks.KarpenterControllerArgs{Repository: pulumi.String(clouds[1].(*cluster).charts.URL)},
			NodeClasses: map[string]eks.KarpenterNodeClassArgs{"default": {}},
			NodePools:   map[string]eks.KarpenterNodePoolArgs{"web": {Labels: pulumi.StringMap{"tier": pulumi.String(tier)}}},
		})
		return err
	}
}

var nodeNeeds = []string{
	"controller runs", "class default", "role nodes", "entry of nodes",
	"nodes has AmazonEKSWorkerNodePolicy", "nodes has AmazonEC2ContainerRegistryPullOnly", "nodes has " + cni,
}

func controllerFacts(role string) []string {
	facts := slices.Concat(nodeNeeds, []string{"node web", "pool web", "role " + role, "pods run as " + role, "pods have a role"})
	for _, policy := range []string{"KarpenterController", "KarpenterController-iam", "KarpenterController-read"} {
		facts = append(facts, "policy "+policy, role+" has "+policy)
	}
	return facts
}

// controller is Karpenter with its charts, a class and a pool, and without the queue.
var controller = component{
	name: "controller",
	start: func(t *testing.T) []cloud {
		kube := startCluster(t)
		require.NoError(t, kube.charts.AddKarpenter())
		kube.StartKarpenter()
		return []cloud{startAccount(t), kube}
	},
	needs: map[string][]string{`node .*`: nodeNeeds, `controller runs`: {"pods have a role"}, `pods run as (.*)`: controllerNeeds},
	phases: []phase{{
		name: "create", declare: declareController("first", "a"), sharedIAM: true,
		steps: map[string]int{
			"CreateRole": 2, "CreatePolicy": 3, "AttachRolePolicy": 6, "POST access-entries": 1, "POST pod-identity-associations": 1,
			"POST secrets": 2, "PUT secrets": 2, "POST customresourcedefinitions": 4, "POST serviceaccounts": 1,
			"POST deployments": 1, "PATCH ec2nodeclasses": 1, "PATCH nodepools": 1,
		},
		want: controllerFacts("first"),
	}, {
		name: "update", declare: declareController("second", "b"),
		steps: map[string]int{
			"CreateRole": 1, "AttachRolePolicy": 3, "POST pod-identity-associations": 1, "DetachRolePolicy": 3, "DeleteRole": 1,
			"POST secrets": 1, "PUT secrets": 2, "PATCH deployments": 1, "PATCH nodepools": 2,
		},
		lookups: []string{"GET addons", "GetParameter"},
		want:    controllerFacts("second"),
	}, {
		name: "destroy", sharedIAM: true,
		steps: map[string]int{
			"DELETE nodepools": 1, "DELETE ec2nodeclasses": 1, "PUT secrets": 2, "DELETE secrets": 3, "DELETE deployments": 1,
			"DELETE serviceaccounts": 1, "DELETE pod-identity-associations": 1, "DELETE access-entries": 1,
			"DetachRolePolicy": 6, "DeletePolicy": 3, "DeleteRole": 2,
		},
	}},
}
