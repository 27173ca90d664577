package nodegroup

import (
	"slices"
	"strings"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/kubenodes/pulumi-kubenodes/provider/internal/input"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/lookup"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/names"
)

// idTag finds a component's Auto Scaling groups, and stackTag those of all components of a stack.
const idTag, stackTag = "kubenodes/group-id", "kubenodes/stack-id"

type groupList struct {
	// ID keeps an answer with no names from being empty, which in a preview means unknown.
	ID    string   `pulumi:"id"`
	Names []string `pulumi:"names"`
}

type liveGroup struct {
	Name    string    `pulumi:"name"`
	Desired int       `pulumi:"desiredCapacity"`
	MinSize int       `pulumi:"minSize"`
	Tags    []liveTag `pulumi:"tags"`
}

type liveTag struct {
	Key   string `pulumi:"key"`
	Value string `pulumi:"value"`
}

func (g liveGroup) tag(key string) string {
	if at := slices.IndexFunc(g.Tags, func(tag liveTag) bool { return tag.Key == key }); at >= 0 {
		return g.Tags[at].Value
	}
	return ""
}

// identify gives the id that the group has unless the component was renamed, so that the search for
// the live group need not wait for the record.
func (b *builder) identify() error {
	urn, err := input.Await[pulumi.URN](b.Ctx.Context(), b.Component().URN())
	b.id = input.Of(b.StackID() + "-" + names.Hash(string(urn.Get()), 16))
	return err
}

// firstStackID is that of the stack in which the component was created.
func (b *builder) firstStackID() string {
	stack, _, _ := strings.Cut(b.id.Get(), "-")
	return stack
}

// findLiveGroups starts the search for the groups with this component's id. In a preview, one search serves the whole stack.
func (b *builder) findLiveGroups() lookup.Result[[]liveGroup] {
	if !b.hasGroup() {
		return lookup.Ready(input.Value[[]liveGroup]{})
	}
	id, stack := b.id.Get(), b.firstStackID()
	found := lookup.Pooled(b.Scope, stackTag+" "+stack,
		func() lookup.Result[[]liveGroup] { return b.searchGroups(stackTag, stack) },
		func() lookup.Result[[]liveGroup] { return b.searchGroups(idTag, id) })
	return lookup.Field(found, func(groups []liveGroup) []liveGroup {
		return slices.DeleteFunc(slices.Clone(groups), func(live liveGroup) bool { return live.tag(idTag) != id })
	})
}

// searchGroups calls getAmiIds, which despite its name lists Auto Scaling groups, and then describes each.
func (b *builder) searchGroups(tag, value string) lookup.Result[[]liveGroup] {
	listed := call[groupList](b, "aws:autoscaling/getAmiIds:getAmiIds",
		tree{"filters": []tree{{"name": "tag:" + tag, "values": []string{value}}}},
		lookup.Query{Path: b.DesiredSize.Path(), What: "the live Auto Scaling group"})
	described := sync.OnceValue(func() input.Value[[]liveGroup] {
		var results []lookup.Result[liveGroup]
		for _, name := range listed().Get().Names {
			results = append(results, call[liveGroup](b, "aws:autoscaling/getGroup:getGroup", tree{"name": name},
				lookup.Query{Path: b.DesiredSize.Path(), What: "the live size of the Auto Scaling group", Optional: true}))
		}
		return all(results, listed().Marks())()
	})
	go described()
	return described
}

// liveGroups leaves out those of a stack of the same name in another backend, which are in another cluster.
func (b *builder) liveGroups() []liveGroup {
	cluster, known := b.ClusterName.Known()
	return slices.DeleteFunc(slices.Clone(b.facts.live.Get()), func(live liveGroup) bool {
		return known && live.tag(clusterTagPrefix+cluster) == ""
	})
}
