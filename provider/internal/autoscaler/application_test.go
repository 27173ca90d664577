package autoscaler_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubenodes/pulumi-kubenodes/provider/internal/stub"
)

func TestBothArgoModesGiveTheSameApplication(t *testing.T) {
	want := parse(t, `
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: cluster-autoscaler, namespace: argo, finalizers: [resources-finalizer.argocd.argoproj.io]}
spec:
  project: default
  info: [{name: pulumi, value: "true"}]
  source:
    repoURL: https://kubernetes.github.io/autoscaler
    chart: cluster-autoscaler
    targetRevision: 9.59.0
    helm:
      releaseName: cluster-autoscaler
      values: |
        autoDiscovery:
          clusterName: prod
        awsRegion: eu-west-1
        image:
          tag: v1.33.6
        rbac:
          create: true
          serviceAccount:
            create: true
            name: cluster-autoscaler
  destination: {server: "https://kubernetes.default.svc", namespace: cluster-autoscaler}
  syncPolicy: {automated: {}, syncOptions: [CreateNamespace=true]}
`)
	for _, mode := range []Map{argoManifest, argoHelm} {
		result := up(t, mode, Map{"k8sIrsaRoleCreate": false})
		assert.Equal(t, want, application(t, result))
		assert.Empty(t, result.Warnings)
	}
}

func TestCreateNamespaceAppearsOnce(t *testing.T) {
	options := func(inputs Map) any {
		return at(application(t, up(t, argoManifest, inputs)), "spec", "syncPolicy", "syncOptions")
	}
	given := func(option string) Map { return Map{"argoSyncPolicy": Map{"syncOptions": []any{option}}} }
	assert.Equal(t, []any{"Prune=false", "CreateNamespace=true"}, options(given("Prune=false")))
	assert.Equal(t, []any{"CreateNamespace=true"}, options(given("CreateNamespace=true")))
	assert.Equal(t, []any{"CreateNamespace=false"}, options(given("CreateNamespace=false")))
	assert.Nil(t, options(Map{"helmCreateNamespace": false}))
}

func TestApplicationValuesMergeLast(t *testing.T) {
	for _, mode := range []Map{argoManifest, argoHelm} {
		result := up(t, mode, Map{
			"argoCascadeDelete": false, "argoInfo": []any{}, "argoProject": "infra",
			"argoApplicationValues": "{fullnameOverride: renamed, nameOverride: x, syncPolicy: null, destination: {server: null, name: edge}}",
		})
		object := application(t, result)
		assert.Equal(t, Map{"name": "renamed", "namespace": "argo"}, object["metadata"])
		assert.Equal(t, "renamed", result.Outputs["argoApplicationName"])
		spec := object["spec"].(Map)
		delete(spec, "source")
		assert.Equal(t, Map{"project": "infra", "destination": Map{"name": "edge", "namespace": "cluster-autoscaler"}}, spec)
	}
}

func TestAPrivateRegistry(t *testing.T) {
	private := Map{"helmRepoUrl": "oci://registry.example/charts/", "helmRepoUsername": "user", "helmRepoPassword": secretText}
	assert.Subset(t, up(t, private).Child("Release").Inputs, Map{
		"chart": "oci://registry.example/charts/cluster-autoscaler", "repositoryOpts": Map{"username": "user", "password": secretText},
	})
	result := up(t, argoManifest, private)
	assert.Equal(t, "registry.example/charts", at(application(t, result), "spec", "source", "repoURL"))
	secret := result.Child("Secret repository")
	assert.Equal(t, Map{
		"name": "cluster-autoscaler-repository", "namespace": "argo", "labels": Map{"argocd.argoproj.io/secret-type": "repository"},
		"annotations": stub.FieldManager(),
	}, secret.Inputs["metadata"])
	assert.Equal(t, Map{
		"type": "helm", "name": "cluster-autoscaler-repository", "url": "registry.example/charts", "enableOCI": "true",
		"project": "default", "username": "user", "password": secretText,
	}, secret.Inputs["stringData"])
	assert.True(t, result.Child("Application").DependsOn(secret))
}

const wrapperChart = "./.kubenodes/charts/argocd-application-e8ae12bf93df"

func TestTheWrapperChartHasOnePathInEveryFolderAndIsRepaired(t *testing.T) {
	engine, template := newEngine(t), filepath.Join(wrapperChart, "templates", "application.yaml")
	for range 2 {
		assert.Equal(t, wrapperChart, ok(t, engine.Preview(with(argoHelm))).Child("Release argo").Inputs["chart"])
		for path, want := range map[string]string{template: "{{ .Values.manifest }}\n", ".kubenodes/.gitignore": "*\n"} {
			content, err := os.ReadFile(path)
			require.NoError(t, err)
			assert.Equal(t, want, string(content))
		}
		require.NoError(t, os.WriteFile(template, []byte("damaged"), 0o644))
	}
}

func TestAFolderThatCannotBeWrittenGivesAWarning(t *testing.T) {
	engine := newEngine(t)
	t.Setenv("TMPDIR", t.TempDir())
	require.NoError(t, os.WriteFile(".kubenodes", nil, 0o644))
	result := ok(t, engine.Preview(with(argoHelm)))
	assert.Equal(t, []string{"argoApplicationUseHelm"}, result.WarningPaths())
	assert.FileExists(t, filepath.Join(result.Child("Release argo").Inputs["chart"].(string), "Chart.yaml"))
}
