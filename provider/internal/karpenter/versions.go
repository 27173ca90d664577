package karpenter

import (
	"strings"

	"github.com/blang/semver"

	"github.com/kubenodes/pulumi-kubenodes/provider/internal/input"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/kube"
)

// Versions are minors of 1.x, both for Karpenter and for Kubernetes.
const (
	newestTested     = 14
	oldestKubernetes = 25
	newestKubernetes = 36
	// lastForOldestKubernetes is the last Karpenter that runs on oldestKubernetes.
	lastForOldestKubernetes = 4
)

// firstFor is the first Karpenter that supports each Kubernetes after 1.31, from its compatibility matrix.
var firstFor = map[int]int{32: 2, 33: 5, 34: 6, 35: 9, 36: 13}

func (c *Controller) version() input.String {
	return input.Map(c.Version, func(text string) string { return strings.TrimPrefix(text, "v") })
}

// minor is the controller's minor version, if the component installs one whose version is known and valid.
func (a *Args) minor() (int, bool) {
	if a.Controller == nil {
		return 0, false
	}
	version, err := semver.Parse(a.Controller.version().Get())
	return int(version.Minor), err == nil && version.Major == 1 && version.Minor >= 1
}

// tested reports whether the component knows all that the installed Karpenter takes.
func (a *Args) tested() bool {
	minor, known := a.minor()
	return known && minor <= newestTested
}

func (b *builder) validateVersion() {
	c := b.args.Controller
	b.Check(c.KubernetesVersion, kube.Version)
	minor, valid := b.args.minor()
	switch text, known := c.version().Known(); {
	case known && !valid:
		b.Fault(c.Version.Path(), "%q is not one exact version from 1.1.0 on; write it like 1.14.1, with no range", c.Version)
	case text == "1.8.4":
		b.Warn(c.Version.Path(), "1.8.4 has a regression that leaves some pods unscheduled; use a later version")
	case minor > newestTested:
		b.Warn(c.Version.Path(), "is newer than 1.%d, the last that this package was tested with; "+
			"read its upgrade notes, and add any new permission with iamPolicyStatements", newestTested)
	}
}

// checkCompatibility refuses a mismatch with the given version. A version that was looked up only
// warns, so that a control-plane upgrade never blocks unrelated updates.
func (b *builder) checkCompatibility(kubernetes input.String) {
	karpenter, known := b.args.minor()
	cluster, clusterKnown := kube.Minor(kubernetes)
	if !known || !clusterKnown {
		return
	}
	path, report := b.args.Controller.Version.Path(), b.Warn
	if kubernetes.Given() {
		report = b.Fault
	}
	switch first := firstFor[min(cluster, newestKubernetes)]; {
	case karpenter < first:
		report(path, "does not support Kubernetes %s; use 1.%d or later", kubernetes, first)
	case cluster < oldestKubernetes || cluster == oldestKubernetes && karpenter > lastForOldestKubernetes:
		report(path, "does not support Kubernetes %s; upgrade the cluster", kubernetes)
	case cluster > newestKubernetes && karpenter <= newestTested:
		b.Warn(path, "was released before Kubernetes %s; check Karpenter's compatibility matrix", kubernetes)
	}
}

// since refuses what the installed Karpenter is too old for.
func (b *builder) since(first int, used bool, path input.Path) {
	if minor, known := b.args.minor(); used && known && minor < first {
		b.Fault(path, "needs Karpenter 1.%d or later; raise controller.version, or do without it", first)
	}
}
