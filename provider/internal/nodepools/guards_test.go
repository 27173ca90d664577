package nodepools_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubenodes/pulumi-kubenodes/provider/internal/stub"
)

func TestAPinnedPoolRefusesOnlyEditsThatNeedANewPool(t *testing.T) {
	plain := m{"name": "kept", "machineType": "n1-standard-4"}
	gpu := with(plain, m{"acceleratorCount": 1, "acceleratorType": "nvidia-tesla-t4"})
	e := engine()
	require.NoError(t, e.Up(onePool(gpu)).Err)

	refused := e.Preview(onePool(plain))
	assert.Equal(t, []string{`nodePools["a"].name`}, refused.FaultPaths())
	assert.NotContains(t, refused.IDs(), "NodePool a")
	for _, edit := range []m{
		with(gpu, m{"nodeCount": 3, "labels": m{"a": "b"}, "diskSizeGb": 50}),
		with(gpu, m{"acceleratorCount": stub.Unknown}),
		with(plain, m{"name": nil}),
		with(plain, m{"name": "next"}),
	} {
		assert.NoError(t, e.Preview(onePool(edit)).Err, edit)
	}
}

func TestRemovingAKeyThatThePoolWouldKeepIsRefused(t *testing.T) {
	pool := scaled(m{"strategy": "BLUE_GREEN", "enableGvnic": true})
	for path, keys := range map[string]m{
		"nodeLocations": {"nodeLocations": list("europe-west1-b")}, "diskType": {"diskType": "pd-ssd"},
		"locationPolicy": {"locationPolicy": "ANY"}, "loggingVariant": {"loggingVariant": "MAX_THROUGHPUT"},
		"enablePrivateNodes": {"enablePrivateNodes": true}, "enableFastSocket": {"enableFastSocket": true},
		"nodePoolSoakDuration": {"nodePoolSoakDuration": "60s"}, "batchSoakDuration": {"batchSoakDuration": "1s"},
		"linuxNodeConfig.sysctls":    {"linuxNodeConfig": m{"sysctls": m{"net.core.somaxconn": "4096"}}},
		"linuxNodeConfig.cgroupMode": {"linuxNodeConfig": m{"cgroupMode": "CGROUP_MODE_V2"}},
		"cpuManagerPolicy":           {"podPidsLimit": 2048},
	} {
		e := engine(m{"name": sent(t, pool)["name"]})
		require.NoError(t, e.Up(onePool(pool)).Err, path)
		require.NoError(t, e.Up(onePool(with(pool, keys))).Err, path)
		assert.Equal(t, []string{`nodePools["a"].` + path}, e.Preview(onePool(pool)).FaultPaths())
		assert.NoError(t, e.Preview(onePool(with(pool, m{"replaceToken": "1"}))).Err, path)
	}
}
