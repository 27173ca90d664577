package faults_test

import (
	"errors"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/require"

	"github.com/kubenodes/pulumi-kubenodes/sdk/go/kubenodes/eks"
	"github.com/kubenodes/pulumi-kubenodes/tests/lab"
)

func declareAutoscaler(role string) program {
	return func(ctx *pulumi.Context, clouds []cloud) error {
		_, err := eks.NewClusterAutoscaler(ctx, "autoscaler", &eks.ClusterAutoscalerArgs{
			ClusterName: pulumi.String(clusterName), HelmRepoUrl: pulumi.String(clouds[1].(*cluster).charts.URL),
			Iam: &eks.ClusterAutoscalerIamArgs{RoleName: pulumi.String(role)},
		})
		return err
	}
}

func autoscalerFacts(role string) []string {
	return []string{"role " + role, "policy " + role, role + " has " + role, "service account of " + role, "controller runs as " + role}
}

var autoscaler = component{
	name: "autoscaler",
	start: func(t *testing.T) []cloud {
		kube := startCluster(t)
		require.NoError(t, kube.charts.Add("tests/autoscaler/testdata/chart"))
		return []cloud{startAccount(t), kube}
	},
	needs: map[string][]string{`controller runs as (.*)`: {"$1 has $1"}},
	phases: []phase{{
		name: "create", declare: declareAutoscaler("first"),
		steps: map[string]int{
			"CreateRole": 1, "CreatePolicy": 1, "AttachRolePolicy": 1, "POST namespaces": 1, "POST secrets": 1, "PUT secrets": 1,
			"POST serviceaccounts": 1, "POST configmaps": 1, "POST clusterroles": 1, "POST deployments": 1,
		},
		want: autoscalerFacts("first"),
	}, {
		name: "update", declare: declareAutoscaler("second"),
		steps: map[string]int{
			"CreateRole": 1, "CreatePolicy": 1, "AttachRolePolicy": 1, "DetachRolePolicy": 1, "DeletePolicy": 1, "DeleteRole": 1,
			"POST secrets": 1, "PUT secrets": 2, "PATCH serviceaccounts": 1, "PATCH configmaps": 1, "PATCH deployments": 1,
		},
		lookups: []string{"GET cluster"},
		want:    autoscalerFacts("second"),
	}, {
		name: "destroy",
		steps: map[string]int{
			"DetachRolePolicy": 1, "DeletePolicy": 1, "DeleteRole": 1, "PUT secrets": 1, "DELETE secrets": 2,
			"DELETE serviceaccounts": 1, "DELETE configmaps": 1, "DELETE clusterroles": 1, "DELETE deployments": 1,
		},
	}},
}

func withArgo(t *testing.T) []cloud {
	kube := startCluster(t)
	require.NoError(t, errors.Join(kube.charts.Add("tests/autoscaler/testdata/chart"), kube.StartArgo("argo")))
	return []cloud{startAccount(t), kube}
}

func declareApplication(inRelease bool, identity, team string) program {
	return func(ctx *pulumi.Context, clouds []cloud) error {
		args := &eks.ClusterAutoscalerArgs{
			ClusterName: pulumi.String(clusterName), HelmRepoUrl: pulumi.String(clouds[1].(*cluster).charts.PrivateURL),
			HelmRepoUsername: pulumi.String(lab.ChartsUsername), HelmRepoPassword: pulumi.String(lab.ChartsPassword),
			ArgoApplicationEnabled: new(true), ArgoApplicationUseHelm: &inRelease, ArgoSyncPolicy: pulumi.Map{"automated": pulumi.Map{}},
			IdentityMode: new(eks.ClusterAutoscalerIdentityMode(identity)), Settings: pulumi.Map{"podAnnotations.team": pulumi.String(team)},
			Iam: &eks.ClusterAutoscalerIamArgs{RoleName: pulumi.String("scaler"), WriteTags: pulumi.StringMap{"team": pulumi.String(team)}},
		}
		_, err := eks.NewClusterAutoscaler(ctx, "autoscaler", args)
		return err
	}
}

func podIdentityFacts(team string) []string {
	return []string{"role scaler", "policy scaler", "scaler has scaler", "pods have a role", "pods run as scaler", "controller runs", "team " + team}
}

// argoManifest also has Pod Identity, which the other rows of this component lack.
var argoManifest = component{
	name: "argoManifest", start: withArgo,
	needs: map[string][]string{`controller runs`: {"pods run as scaler", "scaler has scaler"}},
	phases: []phase{{
		name: "create", declare: declareApplication(false, "podIdentity", "a"), sharedIAM: true,
		steps: map[string]int{
			"CreateRole": 1, "CreatePolicy": 1, "AttachRolePolicy": 1, "POST pod-identity-associations": 1, "PATCH secrets": 1, "PATCH applications": 1,
		},
		want: podIdentityFacts("a"),
	}, {
		name: "update", declare: declareApplication(false, "podIdentity", "b"),
		steps: map[string]int{"CreatePolicyVersion": 1, "PATCH applications": 2},
		want:  podIdentityFacts("b"),
	}, {
		name: "destroy", sharedIAM: true,
		steps: map[string]int{
			"DELETE applications": 1, "DELETE secrets": 1, "DELETE pod-identity-associations": 1,
			"DetachRolePolicy": 1, "DeletePolicyVersion": 1, "DeletePolicy": 1, "DeleteRole": 1,
		},
	}},
}

var argoHelm = component{
	name: "argoHelm", start: withArgo, needs: autoscaler.needs,
	phases: []phase{{
		name: "create", declare: declareApplication(true, "irsa", "a"), sharedIAM: true,
		steps: map[string]int{
			"CreateRole": 1, "CreatePolicy": 1, "AttachRolePolicy": 1, "PATCH secrets": 1, "POST secrets": 1, "PUT secrets": 1, "POST applications": 1,
		},
		want: append(autoscalerFacts("scaler"), "team a"),
	}, {
		name: "update", declare: declareApplication(true, "irsa", "b"),
		steps: map[string]int{"CreatePolicyVersion": 1, "POST secrets": 1, "PUT secrets": 2, "PATCH applications": 1},
		want:  append(autoscalerFacts("scaler"), "team b"),
	}, {
		name: "destroy", sharedIAM: true,
		steps: map[string]int{
			"DELETE applications": 1, "PUT secrets": 1, "DELETE secrets": 3,
			"DetachRolePolicy": 1, "DeletePolicyVersion": 1, "DeletePolicy": 1, "DeleteRole": 1,
		},
	}},
}
