package kube_test

import (
	"os"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/asset"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubenodes/pulumi-kubenodes/provider/internal/input"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/kube"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/scope"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/serve"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/stub"
)

type args struct {
	URL      input.String `pulumi:"url"`
	Username input.String `pulumi:"username"`
	Password input.String `pulumi:"password"`
	Values   input.String `pulumi:"values"`
}

func construct(s *scope.Scope, a *args) (*struct{}, error) {
	repository := kube.Repository{URL: a.URL, Username: a.Username, Password: a.Password}
	values := kube.ParseValues(s.Faults, a.Values)
	repository.Check(s.Faults)
	name := input.Of("app")
	return &struct{}{}, s.Run(s.Register, func() error {
		_, err := kube.Release{
			Name: name, Chart: input.Of("chart"), Repository: repository, Wait: input.Of(true),
			Values: func() (input.Object, error) { return values, nil },
		}.Install(s, "")
		return err
	}, func() error {
		_, err := kube.Object{APIVersion: "example.com/v1", Kind: "Thing", Name: name}.Create(s, "")
		return err
	}, func() error {
		_, err := kube.NewSecret(s, "", kube.Object{Name: name}, pulumi.StringMap{"key": pulumi.String("value")})
		return err
	})
}

func preview(inputs stub.Map) *stub.Result {
	return (&stub.Engine{Component: serve.Define("kubenodes:test:Kube", construct)}).Preview(inputs)
}

func TestChildrenAskForTheProviderVersionInGoMod(t *testing.T) {
	goMod, err := os.ReadFile("../../../go.mod")
	require.NoError(t, err)
	result := preview(nil)
	require.NoError(t, result.Err)
	var tokens []string
	for _, child := range result.Children {
		tokens = append(tokens, child.Request.GetType())
		assert.Contains(t, string(goMod), "github.com/pulumi/pulumi-kubernetes/sdk/v4 v"+child.Request.GetVersion()+"\n")
	}
	assert.Equal(t, []string{"kubernetes:helm.sh/v3:Release", "kubernetes:core/v1:Secret", "kubernetes:example.com/v1:Thing"}, tokens)
	assert.Equal(t, stub.Map{"compat": "true", "name": "app", "chart": "chart", "skipAwait": false, "values": stub.Map{}},
		result.Child("Release").Inputs)
	assert.Equal(t, stub.Map{"name": "app", "annotations": stub.FieldManager()}, result.Child("Thing").Inputs["metadata"])
	assert.True(t, result.Child("Secret").Secret("stringData"))
}

func TestRepositories(t *testing.T) {
	for _, tc := range []struct {
		inputs         stub.Map
		chart, options any
	}{
		{stub.Map{"url": "https://charts.example"}, "chart", stub.Map{"repo": "https://charts.example"}},
		{stub.Map{"url": "oci://registry.example/charts/"}, "oci://registry.example/charts/chart", nil},
		{stub.Map{"url": "oci://r.example", "username": "u", "password": "p"}, "oci://r.example/chart", stub.Map{"username": "u", "password": "p"}},
		{stub.Map{"url": stub.Unknown}, stub.Unknown, stub.Map{"repo": stub.Unknown}},
	} {
		release := preview(tc.inputs).Child("Release")
		assert.Equal(t, tc.chart, release.Inputs["chart"])
		assert.Equal(t, tc.options, release.Inputs["repositoryOpts"])
		assert.Equal(t, tc.inputs["password"] != nil, release.Secret("repositoryOpts"))
	}
	assert.Equal(t, []string{"password", "url", "values"},
		preview(stub.Map{"url": "git://example", "username": "u", "values": "["}).FaultPaths())
}

func TestNullsAndEmptyListsTravelInAFileWithoutRealValues(t *testing.T) {
	release := preview(stub.Map{"values": stub.Secret("{a: {gone: null, token: hunter2}, list: []}")}).Child("Release")
	assert.Equal(t, stub.Map{"a": stub.Map{"token": "hunter2"}, "list": []any{}}, release.Inputs["values"])
	assert.True(t, release.Secret("values"))
	files := release.Inputs["valueYamlFiles"].([]any)
	require.Len(t, files, 1)
	assert.Equal(t, "a:\n  gone: null\nlist: []\n", files[0].(*asset.Asset).Text)
	assert.NotContains(t, release.Inputs, "allowNullValues")
}
