package autoscaler_test

import (
	"maps"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/kubenodes/pulumi-kubenodes/provider/internal/autoscaler"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/helmvalues"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/serve"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/stub"
)

type Map = stub.Map

const (
	getCluster  = "aws:eks/getCluster:getCluster"
	getProvider = "aws:iam/getOpenIdConnectProvider:getOpenIdConnectProvider"

	iamARN       = "arn:aws:iam::" + stub.Account + ":"
	issuer       = "oidc.eks.eu-west-1.amazonaws.com/id/ABC"
	providerARN  = iamARN + "oidc-provider/" + issuer
	roleARN      = iamARN + "role/prod-cluster-autoscaler"
	existingRole = iamARN + "role/team/existing"
	secretText   = "hunter2"
)

var (
	automated    = Map{"argoSyncPolicy": Map{"automated": Map{}}}
	argoManifest = with(automated, Map{"argoApplicationEnabled": true})
	argoHelm     = with(argoManifest, Map{"argoApplicationUseHelm": true})
	podIdentity  = Map{"identityMode": "podIdentity"}
	// modes holds the inputs of each delivery mode, by the ID of its child.
	modes = map[string]Map{"Release": nil, "Application": argoManifest, "Release argo": argoHelm}
)

// with joins inputs over those of the cluster "prod".
func with(layers ...Map) Map {
	inputs := Map{"clusterName": "prod"}
	for _, layer := range layers {
		maps.Copy(inputs, layer)
	}
	return inputs
}

func clusterAt(version string) stub.Function {
	return stub.Answer(Map{"version": version, "identities": []any{Map{"oidcs": []any{Map{"issuer": "https://" + issuer}}}}})
}

// newEngine works in an empty folder, where the wrapper chart may be written.
func newEngine(t *testing.T) *stub.Engine {
	t.Chdir(t.TempDir())
	functions := stub.AWS("aws", "eu-west-1")
	functions[getCluster] = clusterAt("1.33")
	functions[getProvider] = func(args Map) (Map, error) {
		if args["url"] != "https://"+issuer {
			return nil, stub.ErrMissing
		}
		return Map{"arn": providerARN}, nil
	}
	return &stub.Engine{
		Component: serve.Define(autoscaler.Token, autoscaler.New),
		Functions: functions,
		Outputs: func(child *stub.Child) Map {
			return map[string]Map{
				"Role":                   {"arn": iamARN + "role/" + stub.Name(child)},
				"Policy":                 {"arn": iamARN + "policy/" + stub.Name(child)},
				"PodIdentityAssociation": {"associationId": "a-1"},
			}[child.ID]
		},
	}
}

func ok(t *testing.T, result *stub.Result) *stub.Result {
	t.Helper()
	require.NoError(t, result.Err)
	return result
}

func up(t *testing.T, layers ...Map) *stub.Result {
	t.Helper()
	return ok(t, newEngine(t).Up(with(layers...)))
}

func parse(t *testing.T, text any) (parsed Map) {
	t.Helper()
	require.NoError(t, yaml.Unmarshal([]byte(text.(string)), &parsed))
	return parsed
}

func at(tree Map, keys ...string) any {
	value, _ := helmvalues.Get(tree, keys...)
	return value
}

// application is the Application of either Argo CD mode.
func application(t *testing.T, result *stub.Result) Map {
	t.Helper()
	if wrapper := result.Child("Release argo"); wrapper != nil {
		return parse(t, at(wrapper.Inputs, "values", "manifest"))
	}
	object := maps.Clone(result.Child("Application").Inputs)
	metadata := maps.Clone(object["metadata"].(Map))
	require.Equal(t, stub.FieldManager(), metadata["annotations"])
	delete(metadata, "annotations")
	object["metadata"] = metadata
	return object
}

// chartValues are the values that any mode gives the chart.
func chartValues(t *testing.T, result *stub.Result) Map {
	t.Helper()
	if release := result.Child("Release"); release != nil {
		return release.Inputs["values"].(Map)
	}
	return parse(t, at(application(t, result), "spec", "source", "helm", "values"))
}

func calls(result *stub.Result, token string) (count int) {
	for _, call := range result.Calls {
		if call.Token == token {
			count++
		}
	}
	return count
}
