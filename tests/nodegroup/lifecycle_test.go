package nodegroup_test

import (
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/pulumi/pulumi/sdk/v3/go/auto/optpreview"
	"github.com/pulumi/pulumi/sdk/v3/go/auto/optup"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubenodes/pulumi-kubenodes/tests/lab"
	"github.com/kubenodes/pulumi-kubenodes/tests/lab/awsfront"
	"github.com/kubenodes/pulumi-kubenodes/tests/lab/labtest"
)

const secret = "token-4f9c2e7a1b8d6035"

// life is one group whose inputs are edited step by step.
type life struct {
	account
	stack  *lab.Stack
	name   string
	inputs obj
	runs   []*lab.Run
}

func (l *life) program(ctx *pulumi.Context) error {
	inputs := merged(l.inputs, obj{"preBootstrapUserData": pulumi.ToSecret("register " + secret)})
	group, err := newGroup(ctx, l.name, inputs, pulumi.Aliases([]pulumi.Alias{{Name: pulumi.String("web")}}))
	if err == nil {
		ctx.Export("image", group.ImageID)
	}
	return err
}

func (l *life) edit(edits obj, options ...optup.Option) *lab.Run {
	l.t.Helper()
	l.inputs = merged(l.inputs, edits)
	run := labtest.OK(l.t, l.stack.Up(append(options, optup.Diff())...))
	l.runs = append(l.runs, run)
	return run
}

func TestLifeOfAGroup(t *testing.T) {
	t.Parallel()
	l := &life{account: newAccount(t), name: "web"}
	cluster := labtest.Cluster(t, l.AWS, "prod")
	l.inputs = obj{
		"clusterName": "prod", "subnetIds": cluster.ResourcesVpcConfig.SubnetIds, "desiredSize": 3, "maxSize": 10,
		"tags": obj{"team": "web"}, "drain": obj{}, "clusterAutoscaler": obj{},
	}
	l.stack = l.newStack(lab.Options{})
	l.stack.SetProgram(l.program)
	l.edit(nil)
	require.Equal(t, 3, l.onlyGroup().Desired)

	l.keepsAnAutoscalersSize()
	l.appliesAnEditOfTheSize()
	l.rollsOnlyWhenAsked()
	l.isReplacedAtItsLiveSize()
	labtest.Hidden(t, secret, l.stack, l.runs...)

	labtest.OK(t, l.stack.Destroy())
	assert.Empty(t, l.Calls("DeleteLifecycleHook"), "the hook must outlive the nodes, or they are not drained")
	l.assertNoNodeGroup(lab.Region)
}

func (l *life) keepsAnAutoscalersSize() {
	l.resize(7)
	assert.Equal(l.t, []string{"update Group web-asg"}, l.edit(obj{"maxSize": 11, "minSize": 2}).Changes())
	assert.Equal(l.t, 7, l.onlyGroup().Desired)
	l.resize(8)
	assert.Equal(l.t, []string{"update Group web-asg"}, l.edit(obj{"maxSize": 12}, optup.Refresh()).Changes())
	assert.Equal(l.t, 8, l.onlyGroup().Desired)
}

// The first attempt fails, which must not lose the edit.
func (l *life) appliesAnEditOfTheSize() {
	var denied atomic.Bool
	l.Intercept(func(w http.ResponseWriter, call *awsfront.Call) bool {
		return call.Action == "UpdateAutoScalingGroup" && !denied.Swap(true) && awsfront.Refuse(w, call, http.StatusForbidden, "AccessDenied", "no")
	})
	l.inputs["desiredSize"] = 4
	require.ErrorContains(l.t, l.stack.Up().Err, "AccessDenied")
	l.edit(nil)
	assert.Equal(l.t, 4, l.onlyGroup().Desired)

	// The provider sends nothing for an edit to the size that a stale state has. The edit must not be lost.
	l.resize(5)
	l.edit(nil, optup.Refresh())
	l.resize(7)
	l.inputs["desiredSize"] = 5
	require.ErrorContains(l.t, l.stack.Up().Err, "the group is still at 7")
	l.edit(nil)
	assert.Equal(l.t, 5, l.onlyGroup().Desired)
	l.resize(7)
	l.edit(nil)
	assert.Equal(l.t, 7, l.onlyGroup().Desired, "the edit is applied once")
}

func (l *life) rollsOnlyWhenAsked() {
	before := l.onlyGroup()
	l.name = "frontend"
	l.Intercept(awsfront.ImageRelease(2))
	_, err := eks.NewFromConfig(l.Config(lab.Region)).UpdateClusterVersion(l.t.Context(),
		&eks.UpdateClusterVersionInput{Name: new("prod"), Version: new("1.35")})
	require.NoError(l.t, err)
	held := l.edit(nil)
	assert.Empty(l.t, held.Changes(), "a rename, a new image and a control-plane upgrade")
	assert.Contains(l.t, held.Output, "behind the control plane")

	l.inputs["tags"] = obj{"team": "frontend"}
	preview := labtest.OK(l.t, l.stack.Preview(optpreview.Diff()))
	assert.Regexp(l.t, `version: "1" => (\[unknown\]|output<string>)`, preview.Output, "the manual warns of this")
	for _, change := range append(preview.Changes(), l.edit(nil).Changes()...) {
		assert.Regexp(l.t, "^update ", change)
	}
	assert.Equal(l.t, "frontend", l.onlyGroup().tag("team"))
	assert.Equal(l.t, before.Instances, l.onlyGroup().Instances)
	require.Equal(l.t, [2]int{0, 0}, l.rolls())

	rolled := l.edit(obj{"amiRollToken": "1"})
	assert.NotEqual(l.t, held.Outputs["image"], rolled.Outputs["image"])
	require.Equal(l.t, [2]int{1, 1}, l.rolls())
	refresh := l.Calls("StartInstanceRefresh")[0].Form
	assert.Equal(l.t, "100", refresh.Get("Preferences.MinHealthyPercentage"))
	assert.Equal(l.t, "110", refresh.Get("Preferences.MaxHealthyPercentage"))
	assert.Contains(l.t, l.Calls("CreateLaunchTemplateVersion")[0].Form.Encode(), "Value=frontend", "the roll brings the edited tag")
}

func (l *life) isReplacedAtItsLiveSize() {
	old := l.onlyGroup()
	l.inputs["name"] = "renamed"
	require.ErrorContains(l.t, l.stack.Preview().Err, `set iamRoleName to "web-node-group"`)

	var runningAtDrain atomic.Int64
	l.Intercept(func(_ http.ResponseWriter, call *awsfront.Call) bool {
		if call.Action == "UpdateAutoScalingGroup" && call.Form.Get("AutoScalingGroupName") == old.Name {
			for _, group := range l.groups(lab.Region) {
				runningAtDrain.Add(int64(len(group.Instances)))
			}
		}
		return false
	})
	replaced := l.edit(obj{"iamRoleName": "web-node-group"})
	assert.Contains(l.t, replaced.Changes(), "replace Group frontend-asg")
	assert.NotEqual(l.t, old.Name, l.onlyGroup().Name)
	assert.Equal(l.t, 7, l.onlyGroup().Desired)
	assert.EqualValues(l.t, 14, runningAtDrain.Load(), "both groups run in full before the old one is emptied")
	state, err := l.stack.StateFile()
	require.NoError(l.t, err)
	assert.Regexp(l.t, `"waitForCapacityTimeout": ?"10m"`, state, "a replacement waits, even under an autoscaler")
	labtest.Settled(l.t, l.stack)
}
