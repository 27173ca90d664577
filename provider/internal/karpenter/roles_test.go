package karpenter_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubenodes/pulumi-kubenodes/provider/internal/stub"
)

func TestNamesAreShortenedOnlyWhereTheyWouldNotFit(t *testing.T) {
	exact := obj{"nodeIamRoleUseNamePrefix": false, "createInstanceProfile": true}
	for _, tc := range []struct {
		id, field, input string
		more             obj
		longest          int
		format           string
	}{
		{"Role node", "namePrefix", "clusterName", nil, 27, "Karpenter-%-"},
		{"Role node", "name", "clusterName", exact, 54, "Karpenter-%"},
		{"InstanceProfile node", "namePrefix", "clusterName", obj{"createInstanceProfile": true}, 91, "Karpenter-%-"},
		{"Queue queue", "name", "clusterName", nil, 70, "Karpenter-%"},
		{"EventRule instance_state_change", "namePrefix", "ruleNamePrefix", nil, 18, "%InstanceStateChange-"},
		{"Role controller", "namePrefix", "iamRoleName", nil, 37, "%-"},
		{"Policy controller-read", "namePrefix", "iamPolicyName", nil, 96, "%-read-"},
		{"Policy controller-read", "name", "iamPolicyName", obj{"iamPolicyUseNamePrefix": false}, 123, "%-read"},
	} {
		t.Run(tc.id+" "+tc.field, func(t *testing.T) {
			nameFor := func(value string) any { return inputsOf(t, up(t, tc.more, obj{tc.input: value}), tc.id)[tc.field] }
			fits := strings.Replace(tc.format, "%", text(tc.longest), 1)
			assert.Equal(t, fits, nameFor(text(tc.longest)))
			first, second := nameFor(text(tc.longest)+"x"), nameFor(text(tc.longest)+"y")
			assert.Len(t, first, len(fits))
			assert.NotEqual(t, first, second)
		})
	}
	assert.Equal(t, "HealthEvent-", inputsOf(t, up(t, obj{"ruleNamePrefix": ""}), "EventRule health_event")["namePrefix"])
}

func TestOnlyTheNodesExactNamesAreDeletedFirst(t *testing.T) {
	for _, prefixed := range []bool{true, false} {
		result := up(t, obj{
			"createInstanceProfile": true, "iamRoleUseNamePrefix": prefixed, "iamPolicyUseNamePrefix": prefixed, "nodeIamRoleUseNamePrefix": prefixed,
		})
		for _, id := range []string{"Role controller", "Role node", "Policy controller-iam", "InstanceProfile node"} {
			assert.Equal(t, !prefixed && strings.HasSuffix(id, "node"), result.Child(id).Request.GetDeleteBeforeReplace(), id)
		}
	}
}

func TestTheControllersExactNamesMustChangeWithWhatReplacesThem(t *testing.T) {
	exact := obj{"iamRoleUseNamePrefix": false, "iamPolicyUseNamePrefix": false}
	e := newEngine()
	ok(t, e.Up(prod(exact)))
	for _, tc := range []struct {
		edit obj
		path string
	}{
		{obj{"iamRolePath": "/a/"}, "iamRoleName"},
		{obj{"iamRolePath": "/a/", "iamRoleName": "next"}, ""},
		{obj{"iamRolePath": "/a/", "iamRoleUseNamePrefix": true}, ""},
		{obj{"iamRoleDescription": "new"}, ""},
		{obj{"iamPolicyPath": "/a/"}, "iamPolicyName"},
		{obj{"iamPolicyDescription": "new"}, "iamPolicyName"},
		{obj{"iamPolicyDescription": "new", "iamPolicyName": "next"}, ""},
	} {
		assert.Equal(t, tc.path, strings.Join(e.Preview(prod(exact, tc.edit)).FaultPaths(), " "), tc.edit)
	}
}

func TestRoleSettingsReachTheirRoles(t *testing.T) {
	result := up(t, obj{
		"iamRoleName": "c", "iamRolePath": "/c/", "iamRoleDescription": "cd", "iamRoleMaxSessionDuration": 7200,
		"iamRolePermissionsBoundaryArn": policyARN + "c", "iamPolicyPath": "/p/", "iamPolicyDescription": "pd",
		"nodeIamRoleName": "n", "nodeIamRolePath": "/n/", "nodeIamRoleDescription": "nd", "nodeIamRoleMaxSessionDuration": 3600,
		"nodeIamRolePermissionsBoundary": policyARN + "n", "accessEntryType": "EC2_WINDOWS", "namespace": "ns", "serviceAccount": "sa",
	})
	for id, want := range map[string]obj{
		"Role controller": {
			"namePrefix": "c-", "path": "/c/", "description": "cd", "maxSessionDuration": 7200.0,
			"permissionsBoundary": policyARN + "c", "forceDetachPolicies": true,
		},
		"Role node": {
			"namePrefix": "n-", "path": "/n/", "description": "nd", "maxSessionDuration": 3600.0, "permissionsBoundary": policyARN + "n",
		},
		"Policy controller-nodes": {"namePrefix": "KarpenterController-", "path": "/p/", "description": "pd"},
		"AccessEntry node":        {"clusterName": "prod", "type": "EC2_WINDOWS", "principalArn": result.Outputs["nodeIamRoleArn"]},
		"PodIdentityAssociation pod-identity": {
			"clusterName": "prod", "namespace": "ns", "serviceAccount": "sa", "roleArn": result.Outputs["iamRoleArn"],
		},
	} {
		assert.Subset(t, inputsOf(t, result, id), want, id)
	}
}

func TestAnExistingRoleKeepsItsPathOnlyInARNs(t *testing.T) {
	result := up(t, obj{
		"createNodeIamRole": false, "nodeIamRoleArn": roleARN, "createInstanceProfile": true,
		"prerequisites": obj{"additionalNodeRoleArns": list{roleARN, roleARN + "2"}},
	})
	assert.Equal(t, "n", inputsOf(t, result, "InstanceProfile node")["role"])
	assert.Equal(t, roleARN, inputsOf(t, result, "AccessEntry node")["principalArn"])
	assert.Equal(t, list{roleARN, roleARN + "2"}, statement(result, "AllowPassingInstanceRole")["Resource"])
	assert.Subset(t, result.Outputs, obj{"nodeIamRoleName": "n", "nodeIamRoleArn": roleARN})
	assert.NotContains(t, result.Outputs, "nodeIamRoleUniqueId")
}

func TestIPv6PermissionsAreInline(t *testing.T) {
	policy := inputsOf(t, up(t, obj{"clusterIpFamily": "ipv6"}), "RolePolicy node-cni-ipv6")
	assert.Equal(t, "CniIpv6", policy["name"])
	assert.Contains(t, policy["policy"], "ec2:AssignIpv6Addresses")
}

func TestAPolicyIsAttachedOnceAndSurvivesARenamedKey(t *testing.T) {
	e := newEngine()
	first := ok(t, e.Up(prod(obj{"nodeIamRoleAdditionalPolicies": obj{
		"a": policyARN, "b": policyARN, "cni": "arn:aws:iam::aws:policy/AmazonEKS_CNI_Policy",
	}})))
	assert.Equal(t, []string{`nodeIamRoleAdditionalPolicies["b"]`, `nodeIamRoleAdditionalPolicies["cni"]`}, first.WarningPaths())
	renamed := ok(t, e.Up(prod(obj{"nodeIamRoleAdditionalPolicies": obj{"z": policyARN}})))
	assert.Equal(t, first.IDs(), renamed.IDs())
	assert.Equal(t, policyARN, inputsOf(t, renamed, "RolePolicyAttachment node-additional-a")["policyArn"])
}

func TestAnEditThatWouldCutRunningNodesOffIsRefused(t *testing.T) {
	named := obj{"nodeIamRoleName": "nodes"}
	existing := obj{"createNodeIamRole": false, "nodeIamRoleArn": roleARN}
	profile := obj{"createInstanceProfile": true}
	for _, tc := range []struct {
		name         string
		before, edit obj
		path         string
	}{
		{"entry type", nil, obj{"accessEntryType": "EC2_WINDOWS"}, "accessEntryType"},
		{"no entry", nil, obj{"createAccessEntry": false}, "createAccessEntry"},
		{"role name", nil, named, "nodeIamRoleName"},
		{"prefix to exact", obj{"nodeIamRoleName": "n"}, obj{"nodeIamRoleName": "n-", "nodeIamRoleUseNamePrefix": false}, "nodeIamRoleName"},
		{"role path", nil, obj{"nodeIamRolePath": "/a/"}, "nodeIamRolePath"},
		{"cluster", named, obj{"clusterName": "other"}, "clusterName"},
		{"region", nil, obj{"region": "eu-west-1"}, "region"},
		{"created to existing", nil, existing, "createNodeIamRole"},
		{"existing to created", existing, obj{"createNodeIamRole": true}, "createNodeIamRole"},
		{"another existing role", existing, obj{"nodeIamRoleArn": roleARN + "2"}, "nodeIamRoleArn"},
		{"no profile", profile, obj{"createInstanceProfile": false}, "createInstanceProfile"},
		{"profile name", prod(existing, profile), named, "nodeIamRoleName"},

		{"a new profile is harmless", nil, profile, ""},
		{"a new entry is harmless", obj{"createAccessEntry": false}, obj{"createAccessEntry": true}, ""},
		{"defaults written out are harmless", nil, obj{"nodeIamRoleName": "Karpenter-prod", "region": "us-east-1"}, ""},
		{"tags and the controller's role are harmless", nil, obj{"tags": obj{"a": "b"}, "iamRoleName": "other"}, ""},
		{"an unknown value waits for the update", nil, obj{"clusterName": stub.Unknown}, ""},
		{"a role of which nothing is ours may change", prod(existing, obj{"createAccessEntry": false}), obj{"nodeIamRoleArn": roleARN + "2"}, ""},
	} {
		t.Run(tc.name, func(t *testing.T) {
			e := newEngine()
			ok(t, e.Up(prod(tc.before)))
			result := e.Preview(prod(tc.before, tc.edit))
			if tc.path == "" {
				assert.NoError(t, result.Err)
				return
			}
			assert.Equal(t, []string{tc.path}, result.FaultPaths())
			assert.ErrorContains(t, result.Err, "running nodes")
			assert.Nil(t, result.Child("Role node"))
		})
	}
}
