package autoscaler_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubenodes/pulumi-kubenodes/provider/internal/stub"
)

var connection = Map{"writeConnectionSecretToRef": Map{"name": "link"}}

func TestAClusterNameIsEnough(t *testing.T) {
	result := up(t)
	assert.Empty(t, result.Warnings)
	release := result.Child("Release")
	assert.Equal(t, parse(t, `
compat: "true"
name: cluster-autoscaler
namespace: cluster-autoscaler
chart: cluster-autoscaler
version: 9.59.0
repositoryOpts: {repo: "https://kubernetes.github.io/autoscaler"}
createNamespace: true
atomic: false
skipAwait: false
timeout: 300
values:
  awsRegion: eu-west-1
  autoDiscovery: {clusterName: prod}
  image: {tag: v1.33.6}
  podAnnotations: {kubenodes/identity: "irsa:`+roleARN+`"}
  rbac:
    create: true
    serviceAccount: {create: true, name: cluster-autoscaler, annotations: {eks.amazonaws.com/role-arn: "`+roleARN+`"}}
`), release.Inputs)
	assert.True(t, release.Request.GetDeleteBeforeReplace())
	assert.Equal(t, Map{
		"clusterName": "prod", "region": "eu-west-1", "namespace": "cluster-autoscaler", "serviceAccountName": "cluster-autoscaler",
		"releaseName": "cluster-autoscaler", "deliveryMode": "helm", "identityMode": "irsa", "chartVersion": "9.59.0", "imageTag": "v1.33.6",
		"roleArn": roleARN, "roleName": "prod-cluster-autoscaler", "policyArn": iamARN + "policy/prod-cluster-autoscaler",
	}, result.Outputs)
}

func TestChildNames(t *testing.T) {
	role := []string{"Policy", "Record identity", "Record install", "Role", "RolePolicyAttachment"}
	for name, tc := range map[string]struct {
		inputs Map
		want   []string
	}{
		"helm":          {nil, append([]string{"Release"}, role...)},
		"argoManifest":  {argoManifest, append([]string{"Application"}, role...)},
		"argoHelm":      {argoHelm, append([]string{"Release argo"}, role...)},
		"no role":       {Map{"k8sIrsaRoleCreate": false}, []string{"Record identity", "Record install", "Release"}},
		"existing role": {with(podIdentity, Map{"iam": Map{"existingRoleArn": existingRole}}), []string{"PodIdentityAssociation", "Record identity", "Record install", "Release"}},
		"everything": {
			with(argoManifest, podIdentity, connection, Map{
				"region": "eu-west-1", "helmRepoUsername": "u", "helmRepoPassword": "p",
				"iam": Map{"additionalPolicyArns": Map{"logs": iamARN + "policy/logs"}},
			}),
			append([]string{
				"Application", "PodIdentityAssociation", "RolePolicyAttachment extra-logs", "Secret connection", "Secret repository",
				"Slots extra", "aws aws",
			}, role...),
		},
	} {
		assert.ElementsMatch(t, tc.want, up(t, tc.inputs).IDs(), name)
	}
}

func TestDisabledDoesNothingWhateverTheRest(t *testing.T) {
	result := up(t, Map{"enabled": false, "values": "["})
	assert.True(t, result.Registered)
	assert.Empty(t, result.Children)
	assert.Empty(t, result.Calls)
	assert.Empty(t, result.Outputs)
}

func TestDeliveryWaitsForAllAccess(t *testing.T) {
	for id, mode := range modes {
		result := up(t, mode, podIdentity, connection, Map{"iam": Map{"additionalPolicyArns": Map{"logs": iamARN + "policy/logs"}}})
		for _, access := range []string{"RolePolicyAttachment", "RolePolicyAttachment extra-logs", "PodIdentityAssociation"} {
			assert.True(t, result.Child(id).DependsOn(result.Child(access)), "%s after %s", id, access)
		}
		assert.True(t, result.Child("Secret connection").DependsOn(result.Child(id)), id)
	}
}

func TestConnectionSecret(t *testing.T) {
	keys := []string{"chartVersion", "clusterName", "deliveryMode", "identityMode", "imageTag", "namespace", "region", "releaseName", "serviceAccountName"}
	for createRole, want := range map[bool][]string{false: keys, true: append([]string{"roleArn"}, keys...)} {
		result := up(t, connection, Map{"k8sIrsaRoleCreate": createRole})
		secret := result.Child("Secret connection").Inputs
		assert.Equal(t, Map{"name": "link", "namespace": "default", "annotations": stub.FieldManager()}, secret["metadata"])
		assert.Equal(t, "link", result.Outputs["connectionSecretName"])
		data := secret["stringData"].(Map)
		assert.ElementsMatch(t, want, slices.Collect(maps.Keys(data)))
		assert.Subset(t, result.Outputs, data)
	}
}

func TestRegionGoesToTheChartAndThePolicy(t *testing.T) {
	result := up(t, Map{"region": "ap-south-1"})
	assert.Equal(t, "ap-south-1", chartValues(t, result)["awsRegion"])
	assert.Contains(t, result.Child("Policy").Inputs["policy"], ":autoscaling:ap-south-1:")
	assert.Contains(t, result.Child("Role").Request.GetProvider(), "test-aws")
	assert.Empty(t, result.Child("Release").Request.GetProvider())
}

// openInputs may each be another resource's output.
func openInputs() Map {
	return Map{
		"clusterName": "prod", "region": "eu-west-1", "kubernetesVersion": "1.32",
		"clusterIdentityOidcIssuer": issuer, "clusterIdentityOidcIssuerArn": providerARN,
		"helmChartName": "chart", "helmChartVersion": "9.60.0", "helmReleaseName": "release", "helmRepoUrl": "oci://registry.example",
		"helmRepoUsername": "user", "helmRepoPassword": "password", "k8sNamespace": "space", "k8sServiceAccountName": "account",
		"values": "replicaCount: 2", "settings": Map{"extraArgs.v": 2},
		"expanderPriorities":    []any{Map{"priority": 1, "patterns": []any{"a"}}},
		"argoApplicationValues": "revisionHistoryLimit: 3", "argoDestinationServer": "https://other.example", "argoNamespace": "argocd",
		"argoInfo": []any{Map{"name": "a", "value": "b"}}, "argoProject": "infra", "argoSyncPolicy": Map{"automated": Map{}},
	}
}

func TestAnUnknownInputGivesTheSameChildrenAndNoGuess(t *testing.T) {
	for id, mode := range modes {
		engine := newEngine(t)
		known := ok(t, engine.Up(with(mode, connection, openInputs())))
		for key := range openInputs() {
			result := ok(t, engine.Preview(with(mode, connection, openInputs(), Map{key: stub.Unknown})))
			assert.Equal(t, known.IDs(), result.IDs(), key)
			assert.Zero(t, calls(result, getCluster), key)
			assert.Subset(t, known.Warnings, result.Warnings, key)
			assertKnownPartsEqual(t, known.Child(id).Inputs, result.Child(id).Inputs, id+" with unknown "+key)
			assertKnownPartsEqual(t, known.Child("Policy").Inputs, result.Child("Policy").Inputs, "policy with unknown "+key)
		}
	}
}

func assertKnownPartsEqual(t *testing.T, final, preview any, where string) {
	t.Helper()
	if entries, isMap := preview.(Map); isMap && final != nil {
		for key, value := range entries {
			assertKnownPartsEqual(t, final.(Map)[key], value, where+" "+key)
		}
	} else if preview != stub.Unknown {
		assert.Equal(t, final, preview, where)
	}
}

func TestASecretInputStaysSecretInEveryChildAndOutput(t *testing.T) {
	for key, value := range (Map{
		"clusterName": secretText, "helmChartName": secretText, "helmChartVersion": secretText, "helmReleaseName": secretText,
		"helmRepoUrl": "https://" + secretText + ".example", "helmRepoUsername": secretText, "helmRepoPassword": secretText,
		"k8sNamespace": secretText, "k8sServiceAccountName": secretText, "argoProject": secretText, "argoNamespace": secretText,
		"values":                "{image: {tag: " + secretText + "}, " + secretText + ": null}",
		"settings":              Map{"awsRegion": secretText},
		"argoApplicationValues": "{fullnameOverride: " + secretText + ", source: {targetRevision: " + secretText + "}}",
		"argoInfo":              []any{Map{"name": secretText}},
		"argoSyncPolicy":        Map{"note": secretText},
		"expanderPriorities":    []any{Map{"priority": 1, "patterns": []any{secretText}}},
		"iam":                   Map{"roleName": secretText, "writeTags": Map{"team": secretText}},
	}) {
		for id, mode := range modes {
			result := up(t, mode, connection, openInputs(), Map{key: stub.Secret(value)})
			visible := fmt.Sprint(result.Warnings)
			for _, child := range result.Children {
				for name, input := range child.Inputs {
					if !child.Secret(name) {
						visible += fmt.Sprintf("%s.%s=%+v\n", child.ID, name, input)
					}
				}
			}
			for name, output := range result.Outputs {
				if !result.SecretOutput(name) {
					visible += fmt.Sprintf("%s=%v\n", name, output)
				}
			}
			assert.NotContains(t, visible, secretText, "%s under %s", key, id)
		}
	}
}

func TestSecretValuesLeaveUnrelatedOutputsReadable(t *testing.T) {
	result := up(t, Map{"values": stub.Secret("awsSecretAccessKey: " + secretText)})
	assert.True(t, result.Child("Release").Secret("values"))
	for name := range result.Outputs {
		assert.False(t, result.SecretOutput(name), name)
	}
}
