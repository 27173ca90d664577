package faults_test

import "strings"

// network is the placement groups, and the node groups' security groups with their rules.
func (a *account) network() (things []thing) {
	var found struct {
		Placements []string `xml:"placementGroupSet>item>groupName"`
		Groups     []string `xml:"securityGroupInfo>item>groupId"`
	}
	a.query("ec2", "DescribePlacementGroups", &found)
	a.query("ec2", "DescribeSecurityGroups", &found, "Filter.1.Name", "group-name", "Filter.1.Value.1", clusterName+"-*")
	for _, name := range found.Placements {
		things = append(things, thing{id: name, facts: []string{"placement group"}, remove: a.later("ec2", "DeletePlacementGroup", "GroupName", name)})
	}
	for _, group := range found.Groups {
		things = append(things, a.rules(group)...)
		things = append(things, thing{id: group, facts: []string{"security group"}, remove: a.later("ec2", "DeleteSecurityGroup", "GroupId", group)})
	}
	return things
}

func (a *account) rules(group string) (things []thing) {
	var found struct {
		Rules []struct {
			ID     string `xml:"securityGroupRuleId"`
			Egress bool   `xml:"isEgress"`
			Port   string `xml:"fromPort"`
		} `xml:"securityGroupRuleSet>item"`
	}
	a.query("ec2", "DescribeSecurityGroupRules", &found, "Filter.1.Name", "group-id", "Filter.1.Value.1", group)
	for _, rule := range found.Rules {
		direction := map[bool]string{false: "Ingress", true: "Egress"}[rule.Egress]
		things = append(things, thing{
			id: rule.ID, facts: []string{strings.ToLower(direction) + " on port " + rule.Port},
			remove: a.later("ec2", "RevokeSecurityGroup"+direction, "GroupId", group, "SecurityGroupRuleId.1", rule.ID),
		})
	}
	return things
}
