package nodepools

import (
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/input"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/pin"
)

// keptKey is a setting whose removal the provider does not send, so that the pool keeps it.
type keptKey struct {
	path input.Path
	set  bool
}

// keptKeys are keyed by names that are part of the stack format.
func (p *pool) keptKeys() map[string]keptKey {
	given := func(key input.Any) keptKey { return keptKey{key.Path(), key.Given()} }
	keys := map[string]keptKey{
		"zones":   {p.Path.Field("nodeLocations"), !off(hasItems(p.NodeLocations))},
		"kubelet": {p.CPUManagerPolicy.Path(), p.kubelet() != nil},
		"disk":    given(p.DiskType), "logging": given(p.LoggingVariant), "private": given(p.EnablePrivateNodes),
		"socket": given(p.EnableFastSocket), "sysctls": given(p.LinuxNodeConfig.Sysctls), "cgroup": given(p.LinuxNodeConfig.CgroupMode),
	}
	if !off(p.Autoscaling) {
		keys["location"] = given(p.LocationPolicy)
	}
	if p.Strategy.Get() != "SURGE" {
		keys["poolSoak"], keys["batchSoak"] = given(p.NodePoolSoakDuration), given(p.BatchSoakDuration)
	}
	return keys
}

// guardKeptKeys refuses the removal of a kept key, after which the pool would differ from the program for good.
func (b *builder) guardKeptKeys() error {
	marks := map[string]input.String{}
	for _, p := range b.pools {
		pool := p.recordKey() + " "
		for name, key := range p.keptKeys() {
			if key.set && !p.cloudName.Marks().Unknown {
				marks[pool+name] = input.Of("set")
			} else if p.live != nil {
				marks[pool+name] = input.Of("").At(key.path)
			}
		}
	}
	recorded, err := pin.Guard(b.Scope, "kept", marks)
	if err != nil {
		return err
	}
	for name, mark := range marks {
		if mark.Get() != recorded.First(name).Get() {
			b.Fault(mark.Path(), "cannot be unset in place, as the provider would keep the pool's present settings; give the value "+
				"that you want, or change replaceToken for a new pool. To keep them as they are, run: pulumi up --replace '%s'", recorded.URN())
		}
	}
	b.afterPools = append(b.afterPools, func() error { return recorded.Confirm(resourcesOf(b.pools)...) })
	return nil
}
