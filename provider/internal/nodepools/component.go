// Package nodepools is the component that manages the node pools of a GKE Standard cluster.
package nodepools

import (
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/kubenodes/pulumi-kubenodes/provider/internal/input"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/scope"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/to"
)

// Token is the component's type.
const Token = "kubenodes:gke:NodePools"

type builder struct {
	*scope.Scope
	args *Args
	// pools holds the Linux pools and then the Windows pools, each in key order.
	pools      []*pool
	cluster    input.Value[cluster]
	liveByName map[string]*livePool
	liveByKey  map[string][]livePool
	// account is the e-mail address of the created account, or else the input.
	account input.String
	grants  []pulumi.Resource
	// afterPools are the steps that wait for pools.
	afterPools []func() error
}

// New builds the component.
func New(s *scope.Scope, args *Args) (*Outputs, error) {
	b := &builder{Scope: s, args: args, pools: poolsOf(args), account: args.ServiceAccount}
	b.validate()
	if err := s.Run(
		s.Register,
		b.findCluster,
		b.createAccount,
		b.planPools,
		b.guardAccount,
		b.guardPinnedPools,
		b.guardKeptKeys,
		b.guardReplacements,
		b.createPools,
	); err != nil {
		return nil, err
	}
	return b.outputs(), s.Run(b.afterPools...)
}

// planPools settles each pool's name and first size, before any pool is touched.
func (b *builder) planPools() error {
	var waits []func()
	for _, p := range b.pools {
		p.inherit(b.args, b.account)
		p.cloudName = p.Name.Or(p.hashedName())
		p.live = b.liveByName[p.cloudName.Get()]
		waits = append(waits, b.planCapacity(p))
	}
	for _, wait := range waits {
		wait()
	}
	return nil
}

func (b *builder) createPools() error {
	timeouts := b.args.Timeouts
	var linux []pulumi.Resource
	for _, p := range b.pools {
		options := []pulumi.ResourceOption{
			pulumi.Version(gcpVersion),
			// Left unsaid, the bridge deletes first whenever a resource has an explicit name.
			pulumi.DeleteBeforeReplace(false),
			pulumi.IgnoreChanges(p.ignoredFields()),
			pulumi.Timeouts(&pulumi.CustomTimeouts{Create: timeouts.Create.Get(), Update: timeouts.Update.Get(), Delete: timeouts.Delete.Get()}),
			pulumi.DependsOn(b.grants),
			to.Echoing(p.NodeLocations, "instanceGroupUrls", "managedInstanceGroupUrls"),
		}
		if p.windows {
			options = append(options, pulumi.DependsOn(linux))
		} else {
			linux = append(linux, &p.resource)
		}
		if p.taintList().Marks().Secret {
			// The provider repeats the taints in nodeConfig.effectiveTaints.
			options = append(options, pulumi.AdditionalSecretOutputs([]string{"nodeConfig"}))
		}
		if err := b.Ctx.RegisterResource(nodePoolToken, b.ChildName(p.key), p.fields(b.args), &p.resource, b.Child(options...)); err != nil {
			return fmt.Errorf("registering the pool %s: %w", p.key, err)
		}
	}
	return nil
}
