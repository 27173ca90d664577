package migrate

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubenodes/pulumi-kubenodes/provider/internal/migrate/terraform"
)

func groupTags(group values) (propagated, own values) {
	propagated, own = values{}, values{}
	for _, tag := range group.Blocks("tag") {
		if tag.Bool("propagate_at_launch") {
			propagated[tag.Text("key")] = tag["value"]
		} else {
			own[tag.Text("key")] = tag["value"]
		}
	}
	return propagated, own
}

func (m *move) scalingGroup() {
	group := m.Get(scalingGroup)
	if m.args["create_autoscaling_group"] = group != nil; group == nil {
		return
	}
	m.adopt(scalingGroup, "asg")
	m.change("asg", "the group gets the tags kubenodes/group-id and kubenodes/stack-id, and settings that an import cannot read. It keeps its size and its nodes.")
	m.take("", group.Without("region", "availability_zones", "mixed_instances_policy", "wait_for_capacity_timeout"))
	m.keepName("", group)
	m.args["subnet_ids"], m.args["desired_size_type"] = group["vpc_zone_identifier"], group["desired_capacity_type"]
	if len(group.List("vpc_zone_identifier")) == 0 {
		m.args["availability_zones"] = group["availability_zones"]
	}
	m.args["suspended_processes"] = append([]any{}, group.List("suspended_processes")...)
	m.args["health_check_grace_period"] = exact(group["health_check_grace_period"])
	if policy := group.Block("instance_maintenance_policy"); policy.Number("max_healthy_percentage") <= 0 {
		// AWS reports a cleared policy as -1.
		delete(m.args, "instance_maintenance_policy")
	}
	m.scalingGroupTags(group)
	m.launchSource(group)
	m.suspendRefresh(group)
	for _, hook := range group.Blocks("initial_lifecycle_hook") {
		m.unresolved("The lifecycle hook %s stays on the group, but not in the program: Pulumi cannot import it, and initialLifecycleHooks "+
			"would replace the group. Add it to the edit that next replaces the group.", hook.Text("name"))
	}
}

func (m *move) scalingGroupTags(group values) {
	propagated, own := groupTags(group)
	cluster := taggedCluster(group)
	propagated = beyond(propagated, values{"Name": m.args["name"], "kubernetes.io/cluster/" + cluster: "owned", "k8s.io/cluster/" + cluster: "owned"})
	if _, found := m.args["tags"]; !found {
		m.args["tags"] = map[string]any(propagated)
	}
	if others := m.ownTags(propagated); len(others) > 0 {
		maps.Copy(own, others)
		m.change("asg", "the tags %s, which the module did not set, stay on the group but no longer reach new instances.",
			strings.Join(slices.Sorted(maps.Keys(others)), ", "))
	}
	m.args["autoscaling_group_tags"] = own
}

func (m *move) launchSource(group values) {
	id, version := at(group, "launch_template", "id"), at(group, "launch_template", "version")
	if policy := group.Block("mixed_instances_policy"); policy != nil {
		specification := policy.Block("launch_template").Block("launch_template_specification")
		id, version = specification["launch_template_id"], specification["version"]
		m.args["use_mixed_instances_policy"], m.args["mixed_instances_policy"] = true, mixedPolicy(policy)
	}
	template := m.Get(launchTemplate)
	if template == nil {
		m.args["launch_template_id"] = id
	}
	// A group that follows its template goes on doing so. Any other version is kept.
	if template == nil || terraform.Text(version) != fmt.Sprint(template.Number("default_version")) {
		m.args["launch_template_version"] = version
		if template != nil {
			m.afterwards("launchTemplateVersion keeps the group on the version that it has. Remove it for the group to follow the template.")
		}
	}
}

func mixedPolicy(policy values) values {
	var overrides []any
	for _, override := range policy.Block("launch_template").Blocks("override") {
		override = override.Without()
		override["instance_requirements"] = requirements(override)
		// AWS reports both the id and the name, and takes only one.
		override["launch_template_specification"] = override.Block("launch_template_specification").Without("launch_template_name")
		overrides = append(overrides, override)
	}
	distribution := policy.Block("instances_distribution").Without()
	distribution["on_demand_percentage_above_base_capacity"] = exact(distribution["on_demand_percentage_above_base_capacity"])
	if distribution.Text("spot_allocation_strategy") != "lowest-price" {
		delete(distribution, "spot_instance_pools")
	}
	return values{"instances_distribution": distribution, "launch_template": exact(values{"override": overrides})}
}

// requirements keeps the zeros that mean something.
func requirements(parent values) any {
	found := parent.Block("instance_requirements")
	if found == nil {
		return nil
	}
	kept := found.Without()
	for name, bound := range map[string]string{"vcpu_count": "min", "memory_mib": "min", "accelerator_count": "max"} {
		if limits := found.Block(name); limits != nil && limits.Number("min") == 0 {
			limits = limits.Without()
			limits[bound] = exact(limits[bound])
			kept[name] = limits
		}
	}
	return kept
}

// suspendRefresh lets the first update move the group to a new template version without rolling it.
func (m *move) suspendRefresh(group values) {
	m.args["instance_refresh"] = exact(values{})
	refresh := group.Block("instance_refresh")
	if refresh == nil {
		return
	}
	refresh = refresh.Without()
	if preferences := refresh.Block("preferences"); preferences != nil {
		preferences = preferences.Without()
		preferences["min_healthy_percentage"] = exact(preferences["min_healthy_percentage"])
		refresh["preferences"] = preferences
	}
	before, _ := m.shape.Fit(values{"instance_refresh": refresh})
	text, _ := json.Marshal(before["instanceRefresh"]) // It came from JSON.
	m.afterwards("instanceRefresh is {} so that the move rolls no node, and until you edit it no change will. Remove it for the "+
		"component's default, or set it back to: %s", text)
}
