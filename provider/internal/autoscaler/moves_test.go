package autoscaler_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAnEditThatCouldLoseTheAutoscalerIsRefusedUntilItIsDisabled(t *testing.T) {
	for name, tc := range map[string]struct {
		from, to Map
		path     string
	}{
		"helm to Argo":        {nil, argoManifest, "argoApplicationEnabled"},
		"Argo to helm":        {argoHelm, nil, "argoApplicationEnabled"},
		"between Argo modes":  {argoManifest, argoHelm, "argoApplicationUseHelm"},
		"namespace":           {nil, Map{"k8sNamespace": "other"}, "k8sNamespace"},
		"release name":        {nil, Map{"helmReleaseName": "other"}, "helmReleaseName"},
		"Argo's namespace":    {argoHelm, with(argoHelm, Map{"argoNamespace": "other"}), "argoNamespace"},
		"destination":         {argoManifest, with(argoManifest, Map{"argoDestinationServer": "https://other.example"}), "argoDestinationServer"},
		"Application's name":  {argoManifest, with(argoManifest, Map{"argoApplicationValues": "fullnameOverride: other"}), "argoApplicationValues"},
		"a role under Argo":   {argoHelm, with(argoHelm, Map{"iam": Map{"roleName": "other"}}), "iam.roleName"},
		"no role under Argo":  {argoManifest, with(argoManifest, Map{"k8sIrsaRoleCreate": false}), "k8sIrsaRoleCreate"},
		"podIdentity to irsa": {podIdentity, nil, "identityMode"},
	} {
		t.Run(name, func(t *testing.T) {
			engine := newEngine(t)
			ok(t, engine.Up(with(tc.from)))
			refused := engine.Preview(with(tc.to))
			assert.Equal(t, []string{tc.path}, refused.FaultPaths())
			assert.Subset(t, []string{"Record identity", "Record install"}, refused.IDs())
			assert.ErrorContains(t, refused.Err, "enabled: false")
			ok(t, engine.Up(with(tc.from)))
			ok(t, engine.Up(with(tc.from, Map{"enabled": false})))
			ok(t, engine.Up(with(tc.to)))
		})
	}
}

func TestSafeEditsPass(t *testing.T) {
	engine := newEngine(t)
	for _, inputs := range []Map{
		nil,
		{"k8sServiceAccountName": "other", "helmChartVersion": "9.60.0", "iam": Map{"roleName": "other"}},
		podIdentity,
		with(podIdentity, Map{"k8sIrsaRoleCreate": false}),
		nil, // The association is gone by now.
	} {
		ok(t, engine.Up(with(inputs)))
	}
}

func TestAnAssociationAddedLaterIsRemembered(t *testing.T) {
	engine := newEngine(t)
	ok(t, engine.Up(with()))
	ok(t, engine.Up(with(podIdentity)))
	assert.Equal(t, []string{"identityMode"}, engine.Up(with()).FaultPaths())
}
