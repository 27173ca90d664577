package nodepools_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubenodes/pulumi-kubenodes/provider/internal/stub"
)

func threePools(top m) m {
	return component(with(m{
		"nodePools":        m{"web": m{"nodeCount": 1, "name": "web"}, "batch": scaled(m{"name": "batch"})},
		"windowsNodePools": m{"asp": m{"nodeCount": 1, "name": "asp"}},
	}, top))
}

var createdAccount = m{"serviceAccount": nil, "nodeServiceAccount": m{
	"extraRoles": list("roles/cloudtrace.agent"), "registryProjects": list("images"),
}}

func TestAPoolWithDefaults(t *testing.T) {
	result := up(t, onePool(nil))
	child := result.Child("NodePool a")
	assert.Regexp(t, `^a-[0-9a-f]{6}$`, child.Inputs["name"])
	assert.Equal(t, m{
		"name": child.Inputs["name"], "cluster": "prod", "location": "europe-west1", "nodeCount": 1.0,
		"management":      m{"autoRepair": true, "autoUpgrade": true},
		"upgradeSettings": m{"strategy": "SURGE", "maxSurge": 1.0, "maxUnavailable": 0.0},
		"nodeConfig": m{
			"machineType": "e2-medium", "imageType": "COS_CONTAINERD", "diskSizeGb": 100.0, "serviceAccount": nodeEmail,
			"oauthScopes":            list("https://www.googleapis.com/auth/cloud-platform"),
			"labels":                 m{"kubenodes/pool": "a"},
			"resourceLabels":         m{"kubenodes-pool": "a"},
			"metadata":               m{"disable-legacy-endpoints": "true"},
			"workloadMetadataConfig": m{"mode": "GKE_METADATA"},
			"shieldedInstanceConfig": m{"enableSecureBoot": false, "enableIntegrityMonitoring": true},
		},
	}, child.Inputs)
	assert.Empty(t, result.Warnings)
	assert.Equal(t, []stub.Call{{Token: getCluster, Args: m{"name": "prod", "location": "europe-west1"}}}, result.Calls)
}

func TestChildrenKeepTheirNamesWhetherValuesAreKnownOrNot(t *testing.T) {
	want := []string{
		"Account", "IAMMember registry-images", "IAMMember roles/cloudtrace.agent", "IAMMember roles/container.defaultNodeServiceAccount",
		"NodePool asp", "NodePool batch", "NodePool web", "Record account", "Record kept", "Record names", "Record pinned", "Record replacements",
	}
	assert.Equal(t, want, up(t, threePools(createdAccount)).IDs())

	preview := engine().Preview(threePools(with(createdAccount, m{"clusterName": stub.Unknown, "clusterLocation": stub.Unknown})))
	require.NoError(t, preview.Err)
	assert.Equal(t, want, preview.IDs())
	assert.Empty(t, preview.Calls)
}

func TestWindowsPoolsWaitForLinuxPoolsAndAllWaitForTheRoles(t *testing.T) {
	result := up(t, threePools(createdAccount))
	for _, pool := range []string{"NodePool asp", "NodePool batch", "NodePool web"} {
		for _, grant := range result.IDs()[1:4] {
			assert.True(t, result.Child(pool).DependsOn(result.Child(grant)), "%s after %s", pool, grant)
		}
	}
	assert.True(t, result.Child("NodePool asp").DependsOn(result.Child("NodePool batch")))
	assert.True(t, result.Child("NodePool asp").DependsOn(result.Child("NodePool web")))
	assert.False(t, result.Child("NodePool web").DependsOn(result.Child("NodePool batch")))
}

func TestResourceOptions(t *testing.T) {
	result := up(t, threePools(with(createdAccount, m{"timeouts": m{"update": "2h"}})))
	for _, child := range result.Children[:7] {
		assert.True(t, child.Request.GetDeleteBeforeReplaceDefined(), child.ID)
		assert.False(t, child.Request.GetDeleteBeforeReplace(), child.ID)
		assert.Equal(t, result.Child("Account").Request.GetVersion(), child.Request.GetVersion(), "%s has the SDK's version", child.ID)
	}
	timeouts := result.Child("NodePool web").Request.GetCustomTimeouts()
	assert.Equal(t, []string{"45m", "2h", "45m"}, []string{timeouts.GetCreate(), timeouts.GetUpdate(), timeouts.GetDelete()})
}

func TestOutputsAreFlatWithLinuxFirst(t *testing.T) {
	assert.Equal(t, m{
		"nodePoolNames": list("batch", "web", "asp"), "linuxNodePoolNames": list("batch", "web"), "windowsNodePoolNames": list("asp"),
		"nodePoolNamesByKey":       m{"asp": "asp", "batch": "batch", "web": "web"},
		"nodePoolVersions":         m{"asp": version, "batch": version, "web": version},
		"linuxNodePoolVersions":    m{"batch": version, "web": version},
		"windowsNodePoolVersions":  m{"asp": version},
		"instanceGroupUrls":        list("batch/b", "batch/c", "web/b", "web/c", "asp/b", "asp/c"),
		"linuxInstanceGroupUrls":   list("batch/b", "batch/c", "web/b", "web/c"),
		"windowsInstanceGroupUrls": list("asp/b", "asp/c"),
		"serviceAccount":           nodeEmail,
	}, up(t, threePools(nil)).Outputs)
}

func TestWithoutPoolsOutputsAreEmptyAndNothingIsLookedUp(t *testing.T) {
	result := up(t, component(m{"serviceAccount": nil}))
	assert.Len(t, result.Outputs, 11)
	for name, value := range result.Outputs {
		assert.NotNil(t, value, name)
		assert.Empty(t, value, name)
	}
	assert.Empty(t, result.Calls)
}

func TestTheCreatedAccount(t *testing.T) {
	e := engine()
	result := e.Up(threePools(createdAccount))
	require.NoError(t, result.Err)
	// printf europe-west1/prod/test | sha256sum
	const id = "gke-nodes-d05b65ee"
	const email = id + "@shop.iam.gserviceaccount.com"
	assert.Equal(t, m{"accountId": id}, result.Child("Account").Inputs)
	assert.Equal(t, m{"project": "shop", "role": "roles/cloudtrace.agent", "member": "serviceAccount:" + email},
		result.Child("IAMMember roles/cloudtrace.agent").Inputs)
	assert.Equal(t, m{"project": "images", "role": "roles/artifactregistry.reader", "member": "serviceAccount:" + email},
		result.Child("IAMMember registry-images").Inputs)
	assert.Equal(t, email, result.Child("NodePool web").Inputs["nodeConfig"].(m)["serviceAccount"])
	assert.Equal(t, email, result.Outputs["serviceAccount"])

	e.Name = "renamed"
	assert.Equal(t, m{"accountId": id}, e.Up(threePools(createdAccount)).Child("Account").Inputs)
	assert.Equal(t, "default", nodeConfig(t, m{"serviceAccount": "default"}, createdAccount)["serviceAccount"], "a pool's own account wins")
}

func TestTheAccountIsNotDeletedUnderRunningNodes(t *testing.T) {
	created := func(id string) m { return m{"serviceAccount": nil, "nodeServiceAccount": m{"accountId": id}} }
	const email = "first-nodes@shop.iam.gserviceaccount.com"
	for name, tc := range map[string]struct {
		inputs  m
		refused bool
	}{
		"its address becomes the input":    {onePool(nil, m{"serviceAccount": email}), true},
		"a pool keeps it beside a new one": {onePool(m{"serviceAccount": email}, created("other-nodes")), true},
		"a pinned pool keeps it":           {onePool(m{"name": "pinned"}, m{"serviceAccount": nil}), true},
		"a pool names it and it stays":     {onePool(m{"serviceAccount": email}, created("first-nodes")), false},
		"the pools move to another":        {onePool(nil), false},
		"the pools move to a new one":      {onePool(nil, created("other-nodes")), false},
	} {
		e := engine(m{"name": "pinned", "nodeConfigs": list(m{"serviceAccount": email})})
		require.NoError(t, e.Up(onePool(nil, created("first-nodes"))).Err)
		if result := e.Up(tc.inputs); tc.refused {
			assert.Equal(t, []string{"nodeServiceAccount"}, result.FaultPaths(), name)
			assert.Nil(t, result.Child("NodePool a"), name)
		} else {
			assert.NoError(t, result.Err, name)
		}
	}
}

func TestSecretsStaySecretButTheNameIsNot(t *testing.T) {
	for key, value := range (m{
		"metadata": m{"token": stub.Secret("s")}, "replaceToken": stub.Secret("s"), "bootDiskKmsKey": stub.Secret("s"),
		"tags": list(stub.Secret("s")), "taint": m{"k": m{"value": stub.Secret("s"), "effect": "NO_SCHEDULE"}},
	}) {
		child := up(t, onePool(m{key: value})).Child("NodePool a")
		assert.True(t, child.Secret("nodeConfig"), key)
		assert.False(t, child.Secret("name"), key)
		assert.Equal(t, key == "taint", len(child.Request.GetAdditionalSecretOutputs()) > 0, key)
	}
	child := up(t, onePool(scaled(m{"maxNodeCount": nil, "totalMinNodeCount": 3, "totalMaxNodeCount": 6}))).Child("NodePool a")
	assert.False(t, child.Secret("initialNodeCount"), "the cluster's credentials do not spread")
}
