package karpenter

import (
	"maps"

	"github.com/kubenodes/pulumi-kubenodes/provider/internal/awsenv"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/awsiam"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/input"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/names"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/pin"
)

const moveNodesFirst = "create the new role or entry beside this one, move the node classes to it, and wait until Karpenter " +
	"has replaced their nodes"

const crdGuard = "crdRelease"

// guarded is a value whose change would take something from running nodes.
type guarded struct {
	value input.String
	harm  string
}

// protectRunningNodes refuses an edit that would replace or delete the role, profile or access entry of running nodes.
func (b *builder) protectRunningNodes() error {
	guards := b.guards()
	values := map[string]input.String{}
	for name, guard := range guards {
		values[name] = guard.value
	}
	fixed := b.args.fixedUnderExactNames()
	maps.Copy(values, fixed)
	record, err := pin.Guard(b.Scope, "nodes", values)
	if err != nil {
		return err
	}
	for name, guard := range input.Sorted(guards) {
		if name == crdGuard {
			record.RefuseChange(name, guard.harm, "first set controller.keepCrds to true, in an update of its own")
		} else {
			record.RefuseChange(name, guard.harm, moveNodesFirst)
		}
	}
	for name, settings := range fixed {
		if now, known := settings.Known(); known && record.First(name).Get() != now {
			b.Fault(settings.Path(), "is an exact name, and a new path or policy description needs a new role or policy, which cannot "+
				"exist beside the one that the controller uses; change this name in the same update")
		}
	}
	b.guard = record
	return nil
}

// fixedUnderExactNames holds what IAM cannot edit in the controller's role and policies, by their exact names.
func (a *Args) fixedUnderExactNames() map[string]input.String {
	fixed := map[string]input.String{}
	add := func(kind string, name awsenv.Name, path, description input.String) {
		if base, known := name.Base.Known(); known && name.IsExact() && a.CreateIamRole.Get() {
			fixed[kind+" "+names.Hash(base, 16)] = input.Derive(func(r *input.Reader) string {
				return path.Read(r) + " " + description.Read(r)
			}).At(name.Base.Path())
		}
	}
	add("controllerRole", a.controllerRoleSpec().Name, a.IamRolePath, input.String{})
	if !a.EnableInlinePolicy.Get() {
		add("controllerPolicy", a.policyName(""), a.IamPolicyPath, a.IamPolicyDescription)
	}
	return fixed
}

// confirmNodeAccess lets a mistake be corrected freely until a node could have joined.
func (b *builder) confirmNodeAccess() error { return b.guard.Confirm(b.nodesRelyOn...) }

// guards are keyed by names that are part of the stack format.
func (b *builder) guards() map[string]guarded {
	a, spec := b.args, b.args.nodeRoleSpec()
	guards := map[string]guarded{
		"role":            {while(a.CreateNodeIamRole, namePattern(awsiam.RoleName, spec.Name)), "delete the role of running nodes"},
		"profile":         {while(a.CreateInstanceProfile, namePattern(awsiam.ProfileName, spec.Name)), "delete the instance profile of running nodes"},
		"accessEntryType": {while(a.CreateAccessEntry, a.AccessEntryType), "delete the access entry of running nodes"},
	}
	hasRole, hasProfile, hasEntry := a.CreateNodeIamRole.Get(), a.CreateInstanceProfile.Get(), a.CreateAccessEntry.Get()
	if hasRole || hasProfile {
		guards["path"] = guarded{spec.Path, "replace the role or instance profile of running nodes"}
	}
	if hasProfile || hasEntry {
		existing := input.String{}.At(a.CreateNodeIamRole.Path())
		if !hasRole {
			existing = a.NodeIamRoleArn
		}
		guards["existingRole"] = guarded{existing, "take the access entry or instance profile from the role of running nodes"}
	}
	if hasEntry {
		const harm = "move the access entry to another cluster, and cut the running nodes of this one off"
		guards["cluster"] = guarded{a.ClusterName, harm}
		if region := b.permissions.region; region.Present() {
			guards["region"] = guarded{region.At(a.Region.Path()), harm}
		}
	}
	if release, guard := a.unkeptCRDs(); guard {
		guards[crdGuard] = guarded{release, "uninstall CRDs that are not kept, and so delete every node pool of the cluster"}
	}
	return guards
}

// unkeptCRDs names the release whose removal would delete the CRDs, and says whether there is anything to guard.
func (a *Args) unkeptCRDs() (input.String, bool) {
	c := a.Controller
	if !a.installsCRDs() {
		return input.Of("").At("controller"), c != nil || len(a.NodeClasses)+len(a.NodePools) > 0
	}
	release := input.Derive(func(r *input.Reader) string {
		c.KeepCrds.Read(r)
		return a.Namespace.Read(r) + "/" + c.crdRelease().Read(r)
	})
	return release.At("controller"), !c.KeepCrds.Get()
}

// while is the value if the flag is on. Otherwise it is empty, and the flag takes the blame for that.
func while(flag input.Bool, value input.String) input.String {
	if flag.Get() {
		return value
	}
	return input.Of("").At(flag.Path())
}

// namePattern tells a prefix from an exact name with the same text.
func namePattern(rule awsenv.NameRule, name awsenv.Name) input.String {
	return input.Map(rule.Text(name), func(text string) string {
		if name.IsExact() {
			return text
		}
		return text + "*"
	})
}
