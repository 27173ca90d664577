package main

// What the self-managed node group uses of pulumi-aws.
func init() {
	kinds = append(kinds, []kind{
		{token: "aws:ssm/getParameter:getParameter", terraform: "aws_ssm_parameter"},
		{token: "aws:ec2/getSubnet:getSubnet", terraform: "aws_subnet"},
		{token: "aws:ec2/getSecurityGroups:getSecurityGroups", terraform: "aws_security_groups"},
		{token: "aws:ec2/getInstanceType:getInstanceType", terraform: "aws_ec2_instance_type"},
		{token: "aws:ec2/getInstances:getInstances", terraform: "aws_instances"},
		{token: "aws:autoscaling/getAmiIds:getAmiIds", terraform: "aws_autoscaling_groups"},
		{token: "aws:autoscaling/getGroup:getGroup", terraform: "aws_autoscaling_group"},

		{
			token: "aws:ec2/securityGroup:SecurityGroup", terraform: "aws_security_group", defaults: map[string]any{"description": "Managed by Pulumi"},
			renames: []rename{{path: "ingress", bridged: "ingresses"}, {path: "egress", bridged: "egresses"}},
		},
		{token: "aws:vpc/securityGroupIngressRule:SecurityGroupIngressRule", terraform: "aws_vpc_security_group_ingress_rule"},
		{token: "aws:vpc/securityGroupEgressRule:SecurityGroupEgressRule", terraform: "aws_vpc_security_group_egress_rule"},
		{token: "aws:ec2/placementGroup:PlacementGroup", terraform: "aws_placement_group"},
		{token: "aws:ec2/launchTemplate:LaunchTemplate", terraform: "aws_launch_template"},
		{token: "aws:autoscaling/group:Group", terraform: "aws_autoscaling_group"},
		{token: "aws:autoscaling/tag:Tag", terraform: "aws_autoscaling_group_tag"},
		{token: "aws:autoscaling/lifecycleHook:LifecycleHook", terraform: "aws_autoscaling_lifecycle_hook"},
	}...)
}
