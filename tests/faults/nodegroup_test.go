package faults_test

import (
	"slices"
	"strconv"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/kubenodes/pulumi-kubenodes/sdk/go/kubenodes/eks"
)

func declareGroup(name, tier string, attachCNI bool, policies map[string]string) program {
	return func(ctx *pulumi.Context, _ []cloud) error {
		_, err := eks.NewSelfManagedNodeGroup(ctx, "group", &eks.SelfManagedNodeGroupArgs{
			ClusterName: pulumi.String(clusterName), Name: pulumi.String(name), MaxSize: pulumi.Int(5),
			IamRoleName:            pulumi.String("nodes"),
			Labels:                 pulumi.StringMap{"tier": pulumi.String(tier)},
			IamRoleAttachCniPolicy: &attachCNI, IamRoleAdditionalPolicies: managedPolicies(policies),
		})
		return err
	}
}

func groupFacts(name, size string) []string {
	return []string{
		"group " + name + " of " + size + " runs as nodes", "template " + name + "-node-group",
		"role nodes", "profile of nodes", "entry of nodes",
		"nodes has AmazonEKSWorkerNodePolicy", "nodes has AmazonEC2ContainerRegistryReadOnly", "nodes has " + cni,
	}
}

const runningGroup = `group \S+ of [1-9]\d* runs as (.*)`

var groupNeeds = []string{"entry of $1", "$1 has AmazonEKSWorkerNodePolicy", "$1 has AmazonEC2ContainerRegistryReadOnly", "$1 has " + cni}

var nodeGroup = component{
	name: "nodegroup", start: onAWS,
	needs: map[string][]string{runningGroup: groupNeeds},
	phases: []phase{{
		name: "create", declare: declareGroup("blue", "a", true, nil),
		steps: map[string]int{
			"CreateRole": 1, "AttachRolePolicy": 3, "CreateInstanceProfile": 1, "AddRoleToInstanceProfile": 1, "POST access-entries": 1,
			"CreateLaunchTemplate": 1, "CreateAutoScalingGroup": 1, "SuspendProcesses": 1,
		},
		want: groupFacts("blue", "1"),
	}, {
		name: "roll", before: func(clouds []cloud) { clouds[0].(*account).scale(3) },
		declare: declareGroup("blue", "b", false, map[string]string{"cni": cni}),
		steps:   map[string]int{"CreateLaunchTemplateVersion": 1, "ModifyLaunchTemplate": 1, "UpdateAutoScalingGroup": 1, "StartInstanceRefresh": 1},
		lookups: []string{"GET cluster", "GetParameter"},
		want:    groupFacts("blue", "3"),
	}, {
		name: "replace", declare: declareGroup("green", "b", true, nil),
		steps: map[string]int{
			"CreateLaunchTemplate": 1, "CreateAutoScalingGroup": 1, "SuspendProcesses": 1,
			"UpdateAutoScalingGroup": 1, "DeleteAutoScalingGroup": 1, "DeleteLaunchTemplate": 1,
		},
		lookups: []string{"DescribeAutoScalingGroups"},
		want:    groupFacts("green", "3"),
	}, {
		name: "destroy",
		steps: map[string]int{
			"UpdateAutoScalingGroup": 1, "DeleteAutoScalingGroup": 1, "DeleteLaunchTemplate": 1, "DELETE access-entries": 1,
			"RemoveRoleFromInstanceProfile": 1, "DeleteInstanceProfile": 1, "DetachRolePolicy": 3, "DeleteRole": 1,
		},
	}},
}

func declareFabric(size int, ports ...int) program {
	return func(ctx *pulumi.Context, clouds []cloud) error {
		rules := map[string]eks.SelfManagedNodeGroupSecurityGroupRuleArgs{}
		for _, port := range ports {
			rules[strconv.Itoa(port)] = eks.SelfManagedNodeGroupSecurityGroupRuleArgs{FromPort: pulumi.Int(port), CidrIpv4: pulumi.String("10.0.0.0/8")}
		}
		_, err := eks.NewSelfManagedNodeGroup(ctx, "group", &eks.SelfManagedNodeGroupArgs{
			ClusterName: pulumi.String(clusterName), Name: pulumi.String("gpu"), IamRoleName: pulumi.String("nodes"),
			SubnetIds: pulumi.ToStringArray(clouds[0].(*account).subnets[:1]), DesiredSize: pulumi.Int(size),
			InstanceType: pulumi.String("p4d.24xlarge"), EnableEfaSupport: new(true),
			SecurityGroupIngressRules: rules, Drain: &eks.SelfManagedNodeGroupDrainArgs{},
		})
		return err
	}
}

var fabricNeeds = []string{"placement group", "security group", "ingress on port -1", "egress on port -1"}

// fabric is a node group with EFA, a rule of its own and a drain hook.
var fabric = component{
	name: "fabric", start: onAWS,
	needs: map[string][]string{runningGroup: slices.Concat(groupNeeds, fabricNeeds)},
	phases: []phase{{
		name: "create", declare: declareFabric(1, 22),
		steps: map[string]int{
			"CreateRole": 1, "AttachRolePolicy": 3, "CreateInstanceProfile": 1, "AddRoleToInstanceProfile": 1, "POST access-entries": 1,
			"CreatePlacementGroup": 1, "CreateSecurityGroup": 1, "RevokeSecurityGroupEgress": 2,
			"AuthorizeSecurityGroupIngress": 2, "AuthorizeSecurityGroupEgress": 1,
			"CreateLaunchTemplate": 1, "CreateAutoScalingGroup": 1, "SuspendProcesses": 1, "PutLifecycleHook": 1,
		},
		want: slices.Concat(groupFacts("gpu", "1"), fabricNeeds, []string{"ingress on port 22", "hook of gpu"}),
	}, {
		name: "resize", declare: declareFabric(2, 443),
		steps:   map[string]int{"AuthorizeSecurityGroupIngress": 1, "RevokeSecurityGroupIngress": 1, "UpdateAutoScalingGroup": 1, "CreateOrUpdateTags": 1},
		lookups: []string{"DescribeInstanceTypes", "DescribeSubnets"},
		want:    slices.Concat(groupFacts("gpu", "2"), fabricNeeds, []string{"ingress on port 443", "hook of gpu"}),
	}, {
		name: "destroy",
		steps: map[string]int{
			"UpdateAutoScalingGroup": 1, "DeleteAutoScalingGroup": 1, "DeleteLaunchTemplate": 1, "DeletePlacementGroup": 1,
			"RevokeSecurityGroupIngress": 2, "RevokeSecurityGroupEgress": 1, "DeleteSecurityGroup": 1, "DELETE access-entries": 1,
			"RemoveRoleFromInstanceProfile": 1, "DeleteInstanceProfile": 1, "DetachRolePolicy": 3, "DeleteRole": 1,
		},
	}},
}
