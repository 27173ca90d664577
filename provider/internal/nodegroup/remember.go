package nodegroup

import (
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/kubenodes/pulumi-kubenodes/provider/internal/awsenv"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/awsiam"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/input"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/names"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/pin"
)

const (
	// derivedRoleName is recorded for a role named after the component, whose own name is in the same record.
	derivedRoleName = "<component>-node-group"
	newGroupInstead = "add a second node group with the new value, and remove this one once its pods have moved"
)

// remember fixes the component's name and id at creation, and refuses edits that would strand running nodes.
func (b *builder) remember() error {
	hasEntry, hooksKey := b.CreateAccessEntry.Get(), "hooks "+names.Hash(b.NameInput.Get(), 8)
	text := func(flag input.Bool) input.String { return input.Map(flag, strconv.FormatBool) }
	roleBase := b.IAMRoleName.Or(nodeGroupName(b.NameInput)).Or(input.Of(derivedRoleName))
	values := map[string]input.String{
		"name": input.Of(b.Name), "id": b.id,
		"role":          when(b.hasRole(), text(b.CreateIAMInstanceProfile)),
		"roleName":      when(b.hasRole(), roleBase),
		"roleUsePrefix": when(b.hasRole(), text(b.IAMRoleUseNamePrefix)),
		"rolePath":      when(b.hasRole(), b.IAMRolePath.Or(input.Of("/"))),
		"entry":         when(hasEntry, text(b.CreateAccessEntry)),
		"entryCluster":  when(hasEntry, b.ClusterName),
		"entryType":     when(hasEntry, b.accessEntryType()),
		"entryRole":     when(hasEntry, b.IAMRoleARN),
	}
	fixedName := b.hasGroup() && b.groupName().IsExact()
	if fixedName {
		values[hooksKey] = digest(mirror(b.GroupSettings)["initialLifecycleHooks"]).At("initialLifecycleHooks")
	}
	record, err := pin.Guard(b.Scope, "record", values)
	if err != nil {
		return err
	}
	b.record, b.name = record, b.NameInput.Or(record.First("name"))
	b.guardRole(record)
	b.guardAccessEntry(record)
	if fixedName {
		record.RefuseChange(hooksKey, "replace the Auto Scaling group, which under a fixed name cannot start before the old one ends",
			"set useNamePrefix to true in the same update")
	}
	if id := record.First("id"); id.Get() != b.id.Get() {
		b.id = id
		b.facts.live = b.findLiveGroups()()
	}
	return nil
}

// confirmAccess comes before the group: until then no node can run, and a mistake may be corrected freely.
func (b *builder) confirmAccess() error { return b.record.Confirm(b.access...) }

// safeWay adds, after a rename, what keeps the cloud names when the record is replaced.
func (b *builder) safeWay(advice string) string {
	if b.NameInput.Given() || b.name.Get() == b.Name {
		return advice
	}
	return fmt.Sprintf("%s (before you accept the change, set name to %q, or every child is renamed too)", advice, b.name)
}

func (b *builder) guardRole(record *pin.Recorded) {
	const harm = "take the role and instance profile from running nodes"
	if !b.hasRole() {
		record.RefuseChange("role", harm, b.safeWay(newGroupInstead))
		return
	}
	record.RefuseChange("roleUsePrefix", harm, b.safeWay(newGroupInstead))
	record.RefuseChange("rolePath", harm, b.safeWay(newGroupInstead))
	before := record.First("roleName")
	if before.Get() == derivedRoleName {
		before = nodeGroupName(record.First("name"))
	}
	was, is := awsiam.RoleName.Text(awsenv.Name{Base: before, UsePrefix: b.IAMRoleUseNamePrefix}), awsiam.RoleName.Text(b.roleName())
	if was.Get() != is.Get() {
		keep := input.Map(before, func(name string) string { return names.Clean(name, awsiam.RoleName.Punctuation) })
		record.RefuseChange("roleName", harm, b.safeWay(fmt.Sprintf("set iamRoleName to %q to keep them", keep)))
	}
}

func (b *builder) guardAccessEntry(record *pin.Recorded) {
	guarded := []string{"entry"}
	if b.CreateAccessEntry.Get() {
		guarded = []string{"entryCluster", "entryType", "entryRole"}
	}
	for _, name := range guarded {
		record.RefuseChange(name, "take the access entry from running nodes", b.safeWay(newGroupInstead))
	}
}

// digest stands for a tree where only a change of it matters.
func digest(node any) input.String {
	return input.Derive(func(r *input.Reader) string {
		text, _ := json.Marshal(bare(r, node)) // Only text, numbers and collections of them get here.
		return names.Hash(string(text), 16)
	})
}
