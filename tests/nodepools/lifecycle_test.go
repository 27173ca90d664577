package nodepools_test

import (
	"regexp"
	"slices"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/auto/optup"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubenodes/pulumi-kubenodes/sdk/go/kubenodes/gke"
	"github.com/kubenodes/pulumi-kubenodes/tests/lab"
	"github.com/kubenodes/pulumi-kubenodes/tests/lab/gkeapi"
	"github.com/kubenodes/pulumi-kubenodes/tests/lab/labtest"
)

func TestAStackFromCreationToDestruction(t *testing.T) {
	const secret = "a-secret-of-the-nodes"
	f := start(t, gkeapi.Cluster{ImageStreaming: true}, lab.Options{})
	inputs := func(web m) m {
		return m{
			"nodeServiceAccount": m{"extraRoles": []any{"roles/cloudtrace.agent"}, "registryProjects": []any{"images"}},
			"baseTags":           []any{"nodes"},
			"baseTaints":         m{"team": m{"value": "shop", "effect": "PREFER_NO_SCHEDULE"}},
			"nodePools": m{
				"web": with(m{"autoscaling": true, "minNodeCount": 1, "maxNodeCount": 5}, web),
				"batch": m{
					"nodeCount": 2, "spot": true, "metadata": m{"token": pulumi.ToSecret(secret)},
					"taint": m{"owner": m{"value": pulumi.ToSecret(secret), "effect": "NO_SCHEDULE"}},
				},
			},
			"windowsNodePools": m{"asp": m{"nodeCount": 1}},
		}
	}

	f.declare("nodes", inputs(nil))
	preview := labtest.OK(t, f.Preview())
	created, names := f.apply(inputs(nil))
	assert.Equal(t, preview.Changes(), created.Changes(), "the first preview is complete")
	assert.Len(t, created.Outputs["groups"], 9)
	log := f.gke.TakeLog()
	for _, linux := range []string{names["web"], names["batch"]} {
		for _, role := range []string{"roles/container.defaultNodeServiceAccount", "roles/cloudtrace.agent", "roles/artifactregistry.reader"} {
			assert.Less(t, at(t, log, "grant", role), at(t, log, "create", linux))
		}
		assert.Less(t, at(t, log, "ready", linux), at(t, log, "create", names["asp"]))
	}
	assert.Equal(t, f.gke.Accounts(), []string{f.gke.Pools(clusterName)[names["asp"]].Config.ServiceAccount})
	labtest.Hidden(t, secret, f.Stack, preview, created)

	t.Log("the autoscaler grows a pool")
	f.gke.Scale(clusterName, names["web"], 4, 4, 3)
	labtest.Settled(t, f.Stack)
	assert.Empty(t, f.gke.TakeLog())

	t.Log("labels, a taint and a limit change")
	edited := inputs(m{
		"labels": m{"tier": "front"}, "resourceLabels": m{"cost": "shop"}, "taint": m{"web": m{"effect": "NO_SCHEDULE"}}, "maxNodeCount": 8,
	})
	f.declare("nodes", edited)
	assert.Equal(t, []string{"update NodePool nodes-web"}, labtest.OK(t, f.Up(optup.Refresh())).Changes())
	web := f.gke.Pools(clusterName)[names["web"]]
	assert.Equal(t, map[string]string{"tier": "front", "kubenodes/pool": "web"}, web.Config.Labels)
	assert.Len(t, web.Config.Taints, 2)
	assert.EqualValues(t, 8, web.Autoscaling.MaxNodeCount)
	assert.Equal(t, 11, f.gke.Nodes(clusterName, names["web"]))

	t.Log("the account is not given up while pools run as it")
	f.declare("nodes", with(edited, m{"nodeServiceAccount": nil, "serviceAccount": f.gke.Accounts()[0]}))
	require.ErrorContains(t, f.Preview().Err, "while a pool still runs as it")
	require.ErrorContains(t, f.Up().Err, "while a pool still runs as it")

	t.Log("the component is renamed")
	f.declare("renamed", edited, pulumi.Aliases([]pulumi.Alias{{Name: pulumi.String("nodes")}}))
	f.gke.TakeLog()
	assert.Empty(t, labtest.OK(t, f.Preview()).Changes())
	renamed := labtest.OK(t, f.Up())
	assert.Empty(t, renamed.Changes())
	assert.Empty(t, f.gke.TakeLog())
	labtest.Hidden(t, secret, f.Stack, renamed)

	labtest.OK(t, f.Destroy())
	log = f.gke.TakeLog()
	assert.Less(t, at(t, log, "delete", names["web"]), at(t, log, "revoke", "roles/container.defaultNodeServiceAccount"))
	assert.Empty(t, slices.Concat(f.poolNames(), f.gke.Accounts(), f.gke.Grants(gkeapi.Project), f.gke.Grants("images")))
}

func TestAFailedReplacementLeavesTheOldPool(t *testing.T) {
	f := start(t, gkeapi.Cluster{}, lab.Options{})
	inputs := func(token string) m {
		return m{"serviceAccount": "default", "nodePools": m{"web": m{"autoscaling": true, "maxNodeCount": 5, "replaceToken": token}}}
	}
	_, names := f.apply(inputs("first"))
	f.gke.Scale(clusterName, names["web"], 4, 4, 3)
	fail := func(token string, failure gkeapi.Failure) {
		t.Helper()
		f.gke.TakeLog()
		f.gke.FailNextPool(failure)
		f.declare("nodes", inputs(token))
		require.Error(t, f.Up().Err)
		for _, event := range f.gke.TakeLog() {
			assert.NotEqual(t, names["web"], event.Name, "the old pool is untouched")
		}
	}
	failedPool := func() string {
		return slices.DeleteFunc(f.poolNames(), func(name string) bool { return name == names["web"] })[0]
	}
	recoverWith := func(token string) {
		t.Helper()
		_, names = f.apply(inputs(token))
		require.Equal(t, []string{names["web"]}, f.poolNames())
		assert.Equal(t, "RUNNING", f.gke.Pools(clusterName)[names["web"]].Status)
		assert.Equal(t, 12, f.gke.Nodes(clusterName, names["web"]))
	}

	t.Log("GKE rolls the new pool back")
	fail("second", gkeapi.RolledBack)
	recoverWith("second")

	t.Log("GKE keeps the new pool in error, until machines turn up")
	fail("third", gkeapi.LeftInError)
	require.ErrorContains(t, f.Up().Err, "without all its nodes")
	require.Len(t, f.poolNames(), 2)
	f.gke.Heal(clusterName, failedPool())
	advice := regexp.MustCompile(`pulumi up --replace '([^']+)'`).FindStringSubmatch(f.Preview().Output)
	require.NotNil(t, advice)
	labtest.OK(t, f.Up(optup.Replace(advice[1:])))
	recoverWith("third")

	t.Log("its machines run but never join, and the user deletes it")
	fail("fourth", gkeapi.NeverJoined)
	require.ErrorContains(t, f.Up(optup.Refresh()).Err, "become ready")
	require.Len(t, f.poolNames(), 2)
	f.gke.RemovePool(clusterName, failedPool())
	labtest.OK(t, f.Up(optup.Refresh()))
	recoverWith("fourth")

	t.Log("or asks for another pool")
	fail("fifth", gkeapi.LeftInError)
	recoverWith("sixth")
}

func TestAPinnedNameIsNeverDeletedToMakeRoom(t *testing.T) {
	f := start(t, gkeapi.Cluster{}, lab.Options{})
	inputs := func(keys m) m {
		return m{"serviceAccount": "default", "nodePools": m{"web": with(m{"nodeCount": 1, "name": "web"}, keys)}}
	}
	f.declare("nodes", with(inputs(nil), m{"clusterName": "typo"}))
	assert.Contains(t, labtest.OK(t, f.Preview()).Output, "does not exist yet")
	require.ErrorContains(t, f.Up().Err, "clusterName: no such GKE cluster exists")

	f.apply(inputs(nil))
	f.declare("nodes", inputs(m{"spot": true}))
	require.ErrorContains(t, f.Up().Err, "is pinned")
	assert.Equal(t, []string{"web"}, f.poolNames())

	_, names := f.apply(inputs(m{"spot": true, "name": nil}))
	log := f.gke.TakeLog()
	assert.Less(t, at(t, log, "ready", names["web"]), at(t, log, "delete", "web"))
}

func TestRemovingASettingThatTheProviderCannotUnsetIsRefusedUntilAccepted(t *testing.T) {
	f := start(t, gkeapi.Cluster{}, lab.Options{})
	pool := m{"nodeCount": 1, "enableGvnic": true}
	f.apply(m{"nodePools": m{"web": with(pool, m{
		"podPidsLimit": 2048, "enableFastSocket": true, "linuxNodeConfig": m{"sysctls": m{"net.core.somaxconn": "4096"}},
	})}})
	f.declare("nodes", m{"nodePools": m{"web": pool}})
	advice := regexp.MustCompile(`cannot be unset in place.* pulumi up --replace '([^']+)'`).FindStringSubmatch(f.Preview().Output)
	require.NotNil(t, advice)
	for _, change := range labtest.OK(t, f.Up(optup.Replace(advice[1:]))).Changes() {
		assert.Contains(t, change, " Record ")
	}
	labtest.Settled(t, f.Stack)
}

func TestTheGoSDKTakesUnknownAndSecretValuesInsidePools(t *testing.T) {
	const secret = "a-secret-of-the-nodes"
	f := start(t, gkeapi.Cluster{}, lab.Options{})
	f.SetProgram(func(ctx *pulumi.Context) error {
		pools := func(name string, pool gke.NodePoolsPoolArgs) (*gke.NodePools, error) {
			pool.NodeCount = pulumi.Int(1)
			return gke.NewNodePools(ctx, name, &gke.NodePoolsArgs{
				ClusterName: pulumi.String(clusterName), ClusterLocation: pulumi.String(region),
				NodePools: map[string]gke.NodePoolsPoolArgs{name: pool},
			})
		}
		first, err := pools("first", gke.NodePoolsPoolArgs{})
		if err != nil {
			return err
		}
		later := first.InstanceGroupUrls.ApplyT(func(urls []string) int { return len(urls) }).(pulumi.IntOutput)
		_, err = pools("second", gke.NodePoolsPoolArgs{
			MachineType: pulumi.String("n1-standard-4"), AcceleratorType: pulumi.String("nvidia-tesla-t4"), AcceleratorCount: later,
			Metadata: pulumi.StringMap{"token": pulumi.ToSecret(secret).(pulumi.StringOutput)},
		})
		return err
	})
	preview, update := labtest.OK(t, f.Preview()), labtest.OK(t, f.Up())
	assert.Equal(t, update.Changes(), preview.Changes())
	second := f.gke.Pools(clusterName)[f.poolNames()[1]].Config
	assert.EqualValues(t, 3, second.Accelerators[0].AcceleratorCount)
	assert.Equal(t, secret, second.Metadata["token"])
	labtest.Settled(t, f.Stack)
	labtest.Hidden(t, secret, f.Stack, preview, update)
}

func TestTheExample(t *testing.T) {
	f := start(t, gkeapi.Cluster{}, lab.Options{Dir: "examples/nodepools", Config: map[string]string{"clusterName": clusterName, "region": region}})
	names := labtest.OK(t, f.Up()).Outputs["nodePoolNames"].(m)
	pools := f.gke.Pools(clusterName)
	require.Len(t, pools, 4)
	assert.True(t, pools[names["spot"].(string)].Config.Spot)
	assert.Equal(t, "nvidia-l4", pools[names["gpu"].(string)].Config.Accelerators[0].AcceleratorType)
	assert.Equal(t, "WINDOWS_LTSC_CONTAINERD", pools[names["windows"].(string)].Config.ImageType)
	labtest.Settled(t, f.Stack)
}
