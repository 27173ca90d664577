package nodegroup_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubenodes/pulumi-kubenodes/provider/internal/stub"
)

func TestLookupsTakeAtMostThreeRounds(t *testing.T) {
	answered := obj{
		"partition": "aws", "amiId": "ami-1", "clusterEndpoint": "https://api.example.com", "clusterAuthBase64": "Q0E=",
		"clusterServiceCidr": "10.7.0.0/16", "clusterPrimarySecurityGroupId": "sg-cluster",
	}
	for name, tc := range map[string]struct {
		inputs obj
		live   bool
		rounds [][]string
	}{
		"a new group":     {nil, false, [][]string{{"getPartition", "getRegion", "getAmiIds", "getCluster"}, {"getParameter"}}},
		"a running one":   {nil, true, [][]string{{"getPartition", "getRegion", "getAmiIds", "getCluster"}, {"getParameter", "getGroup"}}},
		"all facts given": {answered, false, [][]string{{"getAmiIds"}}},
		"an ARN to check": {obj{"iamRolePermissionsBoundary": policyARN}, true, [][]string{
			{"getPartition"}, {"getRegion", "getAmiIds", "getCluster"}, {"getParameter", "getGroup"},
		}},
		"every lookup": {efa(autoscaled, obj{"subnetIds": list{"subnet-a1", "subnet-a2"}, "vpcSecurityGroupIds": list{"sg-1"}}), true, [][]string{
			{"getPartition", "getRegion", "getAmiIds", "getCluster", "getSecurityGroups", "getInstanceType"},
			{"getParameter", "getSubnet", "getSubnet", "getGroup"},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			if tc.live {
				w.running(w.up(tc.inputs), 2)
			}
			assert.NoError(t, w.InRounds(w.Preview, group(tc.inputs), tc.rounds...))
			assert.NoError(t, w.InRounds(w.Up, group(tc.inputs), tc.rounds...))
		})
	}
}

func TestALaterGroupOfAPreviewAsksOnlyWhatIsNew(t *testing.T) {
	small, large := group(obj{"instanceType": "m6i.large"}), group(obj{"instanceType": "m7g.large", "amiType": "AL2023_ARM_64_STANDARD"})
	results := newWorld(t).Together(true, small, small, large)
	for _, result := range results {
		require.NoError(t, result.Err)
	}
	assert.Empty(t, calls(results[1]))
	assert.Equal(t, results[0].Child(lt).Inputs, results[1].Child(lt).Inputs)
	assert.Equal(t, []string{"getInstanceType", "getParameter"}, calls(results[2]))
}

// staggered previews components of these names in turn, in one run.
func (w *world) staggered(names ...string) []*stub.Result {
	inputs := slices.Repeat([]obj{group(obj{"maxSize": 10})}, len(names))
	w.Request = func(request *rpc.ConstructRequest) { request.Name, names = names[0], names[1:] }
	return w.Together(true, inputs...)
}

func sizeOfGroup(t *testing.T, result *stub.Result) any {
	require.NoError(t, result.Err)
	at := slices.IndexFunc(result.Children, func(child *stub.Child) bool { return strings.HasSuffix(child.ID, "asg") })
	return result.Children[at].Inputs["desiredCapacity"]
}

func TestOneSearchFindsEveryLiveGroupOfAPreview(t *testing.T) {
	w := newWorld(t)
	for name, size := range map[string]int{"web": 4, "batch": 7} {
		other := newWorld(t)
		other.Name = name
		other.running(other.up(), size)
		w.live = append(w.live, other.live...)
	}
	results := w.staggered("web", "batch", "new")
	for i, size := range []int{4, 7, 1} {
		assert.EqualValues(t, size, sizeOfGroup(t, results[i]))
	}
	assert.Empty(t, append(calls(results[1]), calls(results[2])...))

	w.Functions[listGroups] = func(args obj) (obj, error) {
		if at(args, "filters.0.name") == "tag:kubenodes/stack-id" {
			return nil, errors.New("Throttling")
		}
		return w.listGroups(args)
	}
	results = w.staggered("web", "batch")
	require.ErrorContains(t, results[0].Err, "Throttling")
	assert.EqualValues(t, 7, sizeOfGroup(t, results[1]), "another's failed search must not pass for an empty one")
}
