package nodegroup_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubenodes/pulumi-kubenodes/provider/internal/stub"
)

type refusal struct {
	// paths are those of all the faults, joined by spaces.
	paths  string
	inputs obj
}

func assertRefused(t *testing.T, cases []refusal) {
	for _, tc := range cases {
		t.Run(tc.paths, func(t *testing.T) {
			result := newWorld(t).Preview(group(tc.inputs))
			assert.Equal(t, strings.Fields(tc.paths), result.FaultPaths(), "%v", result.Err)
			assert.Empty(t, result.Children)
		})
	}
}

func TestClusterAndImageRefusals(t *testing.T) {
	assertRefused(t, []refusal{
		{"clusterName", obj{"clusterName": nil}},
		{"clusterName", obj{"clusterName": "-prod"}},
		{"region", obj{"region": "Ireland"}},
		{"partition", obj{"partition": "arn:aws"}},
		{"amiType createAccessEntry", obj{"amiType": stub.Unknown, "createAccessEntry": stub.Unknown}},
		{"clusterAuthBase64 clusterEndpoint clusterServiceCidr kubernetesVersion", obj{
			"clusterEndpoint": "http://a", "clusterAuthBase64": "-----BEGIN", "clusterServiceCidr": "10.0.0.0", "kubernetesVersion": "1.33.1",
		}},
		{"clusterIpFamily", obj{"clusterIpFamily": "ipv6"}},
		{"clusterIpFamily", obj{"clusterIpFamily": "ipv4", "clusterServiceCidr": "fd00::/108"}},
		{"clusterIpFamily", obj{"clusterServiceCidr": "fd00::/108", "amiType": "WINDOWS_CORE_2022_x86_64"}},
		{"amiType", obj{"amiType": "AL2023"}},
		{"amiType", obj{"amiType": "AL2_x86_64", "kubernetesVersion": "1.33"}},
		{"amiType", obj{"amiType": "CUSTOM", "amiId": "ami-1"}},
		{"amiType", obj{"amiType": "CUSTOM", "userDataOverride": "x"}},
		{"amiId", obj{"amiId": "ubuntu"}},
		{"amiId", obj{"amiId": stub.From("urn:pulumi:stack::project::aws:ec2/ami:Ami::own", "")}},
		{"instanceType", obj{"instanceType": "m7g.large"}},
		{"instanceType", obj{"amiType": "BOTTLEROCKET_ARM_64"}},
		{"mixedInstancesPolicy.launchTemplate.override[1].instanceType", mixed(obj{"instanceType": "m6i.large"}, obj{"instanceType": "m7g.large"})},
		{"bootstrapExtraArgs minSize tagz", obj{"minSize": 5, "tagz": "x", "bootstrapExtraArgs": "--x"}},
	})
}

func TestTemplateRefusals(t *testing.T) {
	const override = "mixedInstancesPolicy.launchTemplate.override[0]."
	target := func(fields obj) obj {
		return obj{"capacityReservationSpecification": obj{"capacityReservationTarget": fields}}
	}
	assertRefused(t, []refusal{
		{"instanceType", group(requirements(nil), obj{"instanceType": "m6i.large"})},
		{override + "instanceType", mixed(obj{"instanceType": "m6i.large", "instanceRequirements": requirements(nil)["instanceRequirements"]})},
		{override + "instanceRequirements.memoryMib.min", mixed(requirements(obj{"memoryMib": obj{"max": 1}}))},
		{override + "weightedCapacity", mixed(obj{"instanceType": "m6i.large", "weightedCapacity": "0.5"})},
		{"instanceRequirements.vcpuCount", requirements(obj{"vcpuCount": nil})},
		{"instanceRequirements.vcpuCount.min", requirements(obj{"vcpuCount": obj{"min": 4, "max": 2}})},
		{"instanceRequirements.memoryGibPerVcpu.min", requirements(obj{"memoryGibPerVcpu": obj{"min": 2.5, "max": 2}})},
		{"instanceRequirements.allowedInstanceTypes", requirements(obj{"allowedInstanceTypes": list{"m*"}, "excludedInstanceTypes": list{"t*"}})},
		{"instanceRequirements.spotMaxPricePercentageOverLowestPrice", requirements(obj{
			"spotMaxPricePercentageOverLowestPrice": 1, "maxSpotPriceAsPercentageOfOptimalOnDemandPrice": 1,
		})},
		{"launchTemplateId", obj{"createLaunchTemplate": false}},
		{"launchTemplateId", obj{"launchTemplateId": "lt-1"}},
		{"launchTemplateDefaultVersion launchTemplateDescription launchTemplateVersion", obj{
			"launchTemplateDefaultVersion": "$Latest", "launchTemplateVersion": "0", "launchTemplateDescription": strings.Repeat("a", 256),
		}},
		{"updateLaunchTemplateDefaultVersion", obj{"updateLaunchTemplateDefaultVersion": true, "launchTemplateDefaultVersion": "2"}},
		{"instanceMarketOptions.marketType", group(mixed(), obj{"instanceMarketOptions": obj{"marketType": "spot"}})},
		{"instanceMarketOptions.marketType", capacityBlock},
		{"instanceMarketOptions.marketType", group(capacityBlock, reserved, obj{"createPlacementGroup": true})},
		{"capacityReservationSpecification.capacityReservationTarget", target(obj{})},
		{"capacityReservationSpecification.capacityReservationTarget", target(obj{"capacityReservationId": "a", "capacityReservationResourceGroupArn": "b"})},
		{"enableEfaSupport", obj{"enableEfaSupport": true}},
		{"enableEfaSupport", group(requirements(nil), obj{"enableEfaSupport": true})},
		{"instanceType", efa(obj{"instanceType": "p5.49xlarge"})},
		{"efaIndices[1]", efa(obj{"efaIndices": list{3, 4}})},
		{"createPlacementGroup", obj{"createPlacementGroup": true, "placementGroup": "own"}},
		{"createPlacementGroup", obj{"createPlacementGroup": true, "placement": obj{"groupName": stub.Unknown}}},
		{`blockDeviceMappings["a"].deviceName`, obj{"blockDeviceMappings": obj{"a": obj{}}}},
		{`blockDeviceMappings["b"].deviceName`, obj{"blockDeviceMappings": obj{"a": obj{"deviceName": "x"}, "b": obj{"deviceName": "x"}}}},
		{"metadataOptions.instanceMetadataTags", obj{"metadataOptions": obj{"instanceMetadataTags": "enabled"}}},
		{"metadataOptions.httpPutResponseHopLimit", obj{"metadataOptions": obj{"httpPutResponseHopLimit": 65}}},
	})
}

func TestGroupRefusals(t *testing.T) {
	const preferences = "instanceRefresh.preferences."
	refresh := func(fields obj) obj { return obj{"instanceRefresh": obj{"preferences": fields}} }
	hook := func(name string) obj {
		return obj{"name": name, "lifecycleTransition": "autoscaling:EC2_INSTANCE_LAUNCHING"}
	}
	twoZones, rollback := obj{"subnetIds": list{"subnet-a1", "subnet-b1"}}, refresh(obj{"autoRollback": true})
	assertRefused(t, []refusal{
		{"minSize", obj{"minSize": -1}},
		{"minSize", obj{"minSize": 4}},
		{"desiredSize", obj{"desiredSize": 4}},
		{"desiredSize", obj{"desiredSize": 0}},
		{"desiredSizeType", obj{"desiredSizeType": "vcpu"}},
		{"maxInstanceLifetime timeouts.delete waitForCapacityTimeout", obj{
			"maxInstanceLifetime": 3600, "timeouts": obj{"delete": "1d"}, "waitForCapacityTimeout": "-1m",
		}},
		{"subnetIds", obj{"subnetIds": list{}}},
		{"subnetIds", obj{"availabilityZones": list{"eu-west-1a"}}},
		{"subnetIds", efa(twoZones)},
		{"subnetIds", efa(obj{"subnetIds": nil})},
		{"subnetIds", group(twoZones, obj{"createPlacementGroup": true})},
		{"subnetIds", group(twoZones, capacityBlock, reserved)},
		{"subnetIds[0]", group(autoscaled, obj{"subnetIds": list{"subnet-gone"}})},
		{"availabilityZones", efa(obj{"subnetIds": nil, "availabilityZones": list{"eu-west-1a", "eu-west-1b"}})},
		{"useMixedInstancesPolicy", group(mixed(), obj{"useMixedInstancesPolicy": nil})},
		{"mixedInstancesPolicy", obj{"useMixedInstancesPolicy": true}},
		{preferences + "maxHealthyPercentage " + preferences + "minHealthyPercentage", refresh(obj{"minHealthyPercentage": 101, "maxHealthyPercentage": 99})},
		{preferences + "maxHealthyPercentage", refresh(obj{"minHealthyPercentage": 49, "maxHealthyPercentage": 150})},
		{"instanceMaintenancePolicy.maxHealthyPercentage", obj{"instanceMaintenancePolicy": obj{"minHealthyPercentage": 0, "maxHealthyPercentage": 101}}},
		{preferences + "checkpointPercentages", refresh(obj{"checkpointPercentages": list{50, 20}})},
		{preferences + "checkpointPercentages", refresh(obj{"checkpointPercentages": list{50, 50}})},
		{preferences + "autoRollback", group(rollback, obj{"launchTemplateVersion": "$Latest"})},
		{preferences + "autoRollback", group(rollback, existingTemplate, obj{"launchTemplateVersion": nil})},
		{preferences + "autoRollback", group(rollback, obj{"amiId": "resolve:ssm:/image"})},
		{"initialLifecycleHooks[1].name initialLifecycleHooks[2].name", obj{"initialLifecycleHooks": list{hook("a"), hook("a"), hook("kubenodes-drain")}}},
		{"drain.timeoutSeconds", obj{"drain": obj{"timeoutSeconds": 10}}},
	})
}

func TestAccessRefusals(t *testing.T) {
	const ingress = `securityGroupIngressRules["k"]`
	rule := func(fields obj) obj { return obj{"securityGroupIngressRules": obj{"k": fields}} }
	statements := func(items ...any) obj { return obj{"iamRolePolicyStatements": items} }
	allow := obj{"sid": "A", "actions": list{"s3:GetObject"}, "resources": list{"*"}}
	assertRefused(t, []refusal{
		{"iamInstanceProfileArn iamRoleArn", obj{"createIamInstanceProfile": false}},
		{"iamInstanceProfileArn iamRoleArn", group(existingRole, obj{"createIamInstanceProfile": nil})},
		{"iamInstanceProfileArn", group(existingRole, obj{"iamInstanceProfileArn": roleARN})},
		{"iamRolePath", obj{"iamRolePath": "nodes"}},
		{`iamRoleAdditionalPolicies["a"]`, obj{"iamRoleAdditionalPolicies": obj{"a": "ReadOnlyAccess"}}},
		{`iamRoleAdditionalPolicies["b"]`, obj{"iamRoleAdditionalPolicies": obj{"a": policyARN, "b": policyARN}}},
		{`iamRoleAdditionalPolicies["a"]`, obj{"iamRoleAdditionalPolicies": obj{"a": "arn:aws:iam::aws:policy/AmazonEKS_CNI_Policy"}}},
		{"iamRolePolicyStatements[0]", statements(obj{"resources": list{"*"}})},
		{"iamRolePolicyStatements[0]", statements(obj{"actions": list{"*"}})},
		{"iamRolePolicyStatements[1]", statements(allow, allow)},
		{"iamRolePolicyStatements[0]", statements(obj{
			"actions": list{"*"}, "resources": list{"*"}, "principals": list{obj{"type": "*", "identifiers": list{"*"}}},
		})},
		{"iamRolePolicyStatements", statements(obj{"actions": list{"*"}, "resources": list{strings.Repeat("a", 10240)}})},
		{ingress, rule(obj{"fromPort": 1})},
		{ingress, rule(obj{"fromPort": 1, "self": true, "cidrIpv4": "10.0.0.0/8"})},
		{ingress + ".cidrIpv4", rule(obj{"fromPort": 1, "cidrIpv4": "::/0"})},
		{ingress + ".cidrIpv6", rule(obj{"fromPort": 1, "cidrIpv6": "fd00::1/8"})},
		{ingress + ".description", rule(obj{"fromPort": 1, "self": true, "description": "node's"})},
		{ingress, rule(obj{"self": true})},
		{ingress, rule(obj{"self": true, "fromPort": -1})},
		{ingress + ".toPort", rule(obj{"self": true, "toPort": 65536})},
		{`securityGroupEgressRules["k"]`, obj{"securityGroupEgressRules": obj{"k": obj{"self": true, "ipProtocol": "udp", "fromPort": 2, "toPort": 1}}}},
	})
	w := newWorld(t)
	w.cluster["accessConfigs"] = list{obj{"authenticationMode": "CONFIG_MAP"}}
	assert.Equal(t, []string{"createAccessEntry"}, w.Preview(group()).FaultPaths())
	w.up(obj{"createAccessEntry": false})
}

func TestNodeRefusals(t *testing.T) {
	kubelet := func(fields obj) obj { return obj{"kubelet": fields} }
	longKey := strings.Repeat("a", 40) + "/" + strings.Repeat("b", 42)
	assertRefused(t, []refusal{
		{`labels["a,b"] labels["c"]`, obj{"labels": obj{"a,b": "x", "c": "$(x)"}}},
		{`labels["k8s.io/a"] labels["node-role.kubernetes.io/worker"]`, obj{"labels": obj{
			"node-role.kubernetes.io/worker": "", "k8s.io/a": "", "node.kubernetes.io/a": "", "x.kubelet.kubernetes.io/a": "",
			"topology.kubernetes.io/zone": "a", "notk8s.io/a": "", "kubernetes.io": "",
		}}},
		{`labels["` + longKey + `"]`, group(autoscaled, obj{"labels": obj{longKey: "", longKey[1:]: ""}})},
		{`taints["a"].effect taints["a"].key taints["a"].value`, obj{"taints": obj{"a": obj{"key": "a'", "value": "b c", "effect": "Never"}}}},
		{`taints["b"].key`, obj{"taints": obj{"a": obj{"key": "k", "effect": "NoSchedule"}, "b": obj{"key": "k", "effect": "NO_SCHEDULE"}}}},
		{"kubelet.maxPods", kubelet(obj{"maxPods": 0})},
		{"kubelet.imageGcLowThresholdPercent", kubelet(obj{"imageGcHighThresholdPercent": 70})},
		{"kubelet.shutdownGracePeriodCriticalPods", kubelet(obj{"shutdownGracePeriod": "30s", "shutdownGracePeriodCriticalPods": "1m"})},
		{`kubelet.clusterDns[0] kubelet.evictionHard["nodefs.available"] kubelet.kubeReserved["cpu"]`, kubelet(obj{
			"kubeReserved": obj{"cpu": "one"}, "evictionHard": obj{"nodefs.available": "110%", "memory.available": "5%"}, "clusterDns": list{"dns"},
		})},
		{"kubelet.extraArgs[0] kubelet.extraArgs[1] kubelet.extraArgs[2]", kubelet(obj{"extraArgs": list{"v=2", "--v 2", `--v="2"`, "--v=2"}})},
		{"kubelet.extraArgs", group(kubelet(obj{"extraArgs": list{"--v=2"}}), obj{"amiType": "BOTTLEROCKET_x86_64"})},
		{`clusterAutoscaler.resources["gpu"]`, obj{"clusterAutoscaler": obj{"resources": obj{"gpu": "one"}}}},
		{"userDataTemplatePath", obj{"userDataTemplatePath": "testdata/none.tpl"}},
		{"userDataTemplatePath", obj{"userDataTemplatePath": "testdata"}},
		{"userDataTemplatePath", obj{"userDataTemplatePath": "testdata/default.json", "userDataTemplate": "x"}},
		{"userDataTemplate", obj{"userDataTemplate": "${nothing}"}},
		{"userDataOverride", obj{"userDataOverride": "x", "userDataTemplate": "x"}},
		{"userDataOverride", obj{"userDataOverride": "x", "kubelet": obj{"maxPods": 1}}},
		{"preBootstrapUserData", obj{"preBootstrapUserData": strings.Repeat("a", 16384)}},
	})
}

func TestNameAndTagRefusals(t *testing.T) {
	long := func(length int) string { return strings.Repeat("a", length) }
	assertRefused(t, []refusal{
		{`tags["` + long(129) + `"] tags["aws:a"] tags["b"]`, obj{"tags": obj{long(129): "", "aws:a": "", "b": long(257)}}},
		{`autoscalingGroupTags["aws:a"] iamRoleTags["aws:a"] launchTemplateTags["aws:a"]`, obj{
			"autoscalingGroupTags": obj{"aws:a": ""}, "iamRoleTags": obj{"aws:a": ""}, "launchTemplateTags": obj{"aws:a": ""},
		}},
		{"tags", obj{"tags": manyTags(47)}},
		{"launchTemplateTags", obj{"launchTemplateTags": manyTags(48)}},
		{"tags", group(autoscaled, obj{"labels": manyTags(45)})},
		{"securityGroupTags", group(oneRule, obj{"securityGroupTags": manyTags(50)})},
		{`tags["_index"] tags["a/b"]`, obj{
			"createAutoscalingGroup": false, "metadataOptions": obj{"instanceMetadataTags": "enabled"}, "tags": obj{"a/b": "", "_index": "", "a.b": ""},
		}},
		{"name", obj{"name": long(256), "useNamePrefix": false}},
		{"name", obj{"name": "a:b", "useNamePrefix": false}},
		{"iamRoleName", obj{"iamRoleName": long(65), "iamRoleUseNamePrefix": false}},
		{"launchTemplateName", obj{"launchTemplateName": "a b", "launchTemplateUseNamePrefix": false}},
		{"securityGroupName", group(oneRule, obj{"securityGroupName": long(256), "securityGroupUseNamePrefix": false})},
		{"securityGroupName", group(oneRule, obj{"securityGroupName": "sg-nodes"})},
	})
	assert.Len(t, up(t, obj{"tags": manyTags(45)}).Child(asg).Inputs["tags"], 50)
}

func TestNoInputIsIgnoredSilently(t *testing.T) {
	for _, tc := range []refusal{
		{"", nil},
		{"", everyChild},
		{"accountId", obj{"accountId": "111122223333"}},
		{"amiType", obj{"amiType": "AL2_x86_64"}},
		{"amiRollToken kubernetesVersion", obj{"amiId": "ami-9", "amiRollToken": "1", "kubernetesVersion": "1.32"}},
		{"amiRollToken", obj{"amiUpdatePolicy": "latest", "amiRollToken": "1"}},
		{"instanceType kubelet labels metadataOptions", group(existingTemplate, obj{
			"instanceType": "m6i.large", "kubelet": obj{"maxPods": 1}, "labels": obj{"a": "b"}, "metadataOptions": obj{"httpTokens": "optional"},
		})},
		{"drain minSize subnetIds", obj{"createAutoscalingGroup": false, "minSize": 2, "drain": obj{}}},
		{"iamRoleName", group(existingRole, obj{"iamRoleName": "a"})},
		{"iamRoleCniIpv6PolicyArn", obj{"iamRoleCniIpv6PolicyArn": policyARN}},
		{"iamRolePolicyStatements", group(everyChild, obj{"createIamRolePolicy": false})},
		{"securityGroupIngressRules", group(oneRule, obj{"createSecurityGroup": false})},
		{"securityGroupName", obj{"securityGroupName": "a"}},
		{`securityGroupEgressRules["k"]`, obj{"securityGroupEgressRules": obj{"k": obj{"self": true, "ipProtocol": "-1", "fromPort": 22}}}},
		{"attachClusterPrimarySecurityGroup", obj{"attachClusterPrimarySecurityGroup": false}},
		{"efaIndices", obj{"efaIndices": list{1}}},
		{"mixedInstancesPolicy", group(mixed(), obj{"useMixedInstancesPolicy": false})},
		{"drain.timeoutSeconds", obj{"drain": obj{"enabled": false, "timeoutSeconds": 60}}},
		{"forceDelete", obj{"drain": obj{}, "forceDelete": true}},
		{"launchTemplateVersion", obj{"launchTemplateVersion": "$Latest"}},
		{"", obj{"launchTemplateVersion": "$Latest", "instanceRefresh": obj{}}},
		{"protectFromScaleIn", obj{"protectFromScaleIn": true}},
	} {
		assert.Equal(t, tc.paths, strings.Join(up(t, tc.inputs).WarningPaths(), " "))
	}
}
