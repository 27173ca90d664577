package nodegroup

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/kubenodes/pulumi-kubenodes/provider/internal/awsenv"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/input"
)

// sizeTag holds the desiredSize that was last applied: it is on the group, not in the stack, so that
// an edit survives an update that fails before it reaches the group.
const (
	sizeTag = "kubenodes/desired-size"
	// unsentTag overrules it, after an update that changed the tag and not the size.
	unsentTag = "kubenodes/desired-size-unsent"

	defaultWait = "10m"
	noWait      = "0"
)

func (b *builder) sizeTags() input.StringMap {
	return input.Derive(func(r *input.Reader) map[string]string {
		tags := map[string]string{idTag: b.id.Get(), stackTag: b.firstStackID()}
		if b.DesiredSize.Given() {
			tags[sizeTag] = strconv.Itoa(b.DesiredSize.Read(r))
		}
		return tags
	})
}

// predecessor is the live group. An interrupted replacement leaves two, of which it takes the larger.
func (b *builder) predecessor() (group liveGroup, exists, sizeEdited bool) {
	sizeEdited = b.DesiredSize.Given()
	for _, live := range b.liveGroups() {
		if !exists || live.Desired > group.Desired {
			group, exists = live, true
		}
		if size, known := b.DesiredSize.Known(); known && live.tag(sizeTag) == strconv.Itoa(size) && live.tag(unsentTag) == "" {
			sizeEdited = false
		}
	}
	return group, exists, exists && sizeEdited
}

// sizing gives the group's desiredCapacity and waitForCapacityTimeout, and those of the two that an
// update must ignore. The engine still gives an ignored value to a group that it creates, so these
// are the values that a replacement needs.
func (b *builder) sizing() (inputs tree, ignored []string) {
	live, exists, edited := b.predecessor()
	size := b.DesiredSize.Or(input.Of(1))
	scaledFromOutside := exists && !edited && live.Desired != size.Get()
	if exists && !edited {
		size = input.Of(live.Desired)
	}
	if !edited {
		ignored = append(ignored, "desiredCapacity")
	}
	capacity := input.Derive(func(r *input.Reader) int { return min(max(size.Read(r), b.MinSize.Read(r)), b.MaxSize.Read(r)) })

	// After a resize the provider waits for exactly the size in the stack's state, which a scaler makes stale.
	resizes := exists && (edited || live.MinSize != b.MinSize.Get()) && b.keepsName(live)
	wait := defaultWait
	switch {
	case b.WaitForCapacityTimeout.Given():
	case b.isCapacityBlock(), !exists && b.hasAutoscaler(), resizes && (b.hasAutoscaler() || scaledFromOutside):
		wait = noWait
	case exists && !resizes:
		ignored = append(ignored, "waitForCapacityTimeout")
	}
	if edited && b.InstanceRefresh != nil && slices.Contains(b.InstanceRefresh.Triggers.Get(), "tag") {
		b.Warn(b.DesiredSize.Path(), "this edit changes the group's %s tag, and instanceRefresh.triggers has tag, so a refresh starts; "+
			"remove that trigger to avoid it", sizeTag)
	}
	return tree{"desiredCapacity": capacity, "waitForCapacityTimeout": b.WaitForCapacityTimeout.Or(input.Of(wait))}, ignored
}

// confirmSizeEdit catches the one edit that the provider does not send: to the size that the stack's
// state already has, while a scaler has moved the group since. The state is up to date afterwards.
func (b *builder) confirmSizeEdit(group *groupState) error {
	live, _, edited := b.predecessor()
	if !edited || b.Ctx.DryRun() || live.Desired == b.DesiredSize.Get() {
		return nil
	}
	size, err := input.Await[int](b.Ctx.Context(), group.DesiredCapacity)
	if actual, known := size.Known(); !known || actual != live.Desired {
		return err
	}
	var tag pulumi.CustomResourceState
	if err := b.register("aws:autoscaling/tag:Tag", "unsent-size", tree{
		"autoscalingGroupName": group.Name, "tag": tree{"key": unsentTag, "value": "true", "propagateAtLaunch": false},
	}, &tag); err != nil {
		return err
	}
	b.Fault(b.DesiredSize.Path(), "the group is still at %d, because the stack's state said %d and so the provider sent nothing; "+
		"run pulumi up again, which applies the edit", size, b.DesiredSize)
	_, err = input.Await[pulumi.ID](b.Ctx.Context(), tag.ID())
	return err
}

func (b *builder) keepsName(live liveGroup) bool {
	name := groupNames.Text(b.groupName()).Get()
	if b.groupName().IsExact() {
		return live.Name == name
	}
	suffix, ok := strings.CutPrefix(live.Name, name)
	return ok && len(suffix) == awsenv.GeneratedSuffixLength
}
