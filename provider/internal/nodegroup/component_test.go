package nodegroup_test

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubenodes/pulumi-kubenodes/provider/internal/stub"
)

var update = flag.Bool("update", false, "rewrite the golden files")

var everyChild = efa(oneRule, autoscaled, obj{
	"drain": obj{}, "desiredSize": 2, "tags": obj{"team": "ml"}, "iamRoleAdditionalPolicies": obj{"extra": policyARN},
	"iamRolePolicyStatements": list{obj{"actions": list{"s3:GetObject"}, "resources": list{"*"}}},
})

// Child names, parents and inputs are the stack format: a change here replaces or rolls users' nodes.
func TestChildrenAreUnchanged(t *testing.T) {
	for name, inputs := range map[string]obj{"default": {"subnetIds": nil}, "every-child": everyChild} {
		result, children := up(t, inputs), obj{}
		assertFitsTheSDK(t, result)
		for _, child := range result.Children {
			children[child.URN] = child.Inputs
		}
		text, err := json.MarshalIndent(obj{"children": children, "outputs": result.Outputs}, "", "  ")
		require.NoError(t, err)
		path := "testdata/" + name + ".json"
		if *update {
			require.NoError(t, os.WriteFile(path, append(text, '\n'), 0o644))
		}
		golden, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.JSONEq(t, string(golden), string(text), name)
	}
}

func TestClusterNameAloneMakesAGroup(t *testing.T) {
	result := up(t, obj{"subnetIds": nil})
	assert.Equal(t, []string{"getAmiIds", "getCluster", "getParameter", "getPartition", "getRegion"}, calls(result))
	assert.Equal(t, []string{"subnetIds"}, result.WarningPaths())
	assert.Equal(t, list{"subnet-a1", "subnet-b1"}, result.Child(asg).Inputs["vpcZoneIdentifiers"])
	assert.Equal(t, list{"sg-cluster"}, result.Child(lt).Inputs["vpcSecurityGroupIds"])
	assert.Equal(t, "disabled", at(result.Child(lt).Inputs, "metadataOptions.instanceMetadataTags"))
	assert.Contains(t, userData(t, result), "apiServerEndpoint: https://api.example.com")
	assert.Equal(t, list{"eu-west-1a", "eu-west-1b"}, result.Outputs["autoscalingGroupAvailabilityZones"])
}

func TestGivenValuesAreNotLookedUp(t *testing.T) {
	result := up(t, obj{
		"partition": "aws-cn", "amiId": "ami-9", "clusterEndpoint": "https://own.example.com", "clusterAuthBase64": "T1dO\r\n",
		"clusterServiceCidr": "10.9.0.0/16", "clusterPrimarySecurityGroupId": "sg-own",
	})
	assert.Equal(t, []string{"getAmiIds"}, calls(result))
	assert.Contains(t, userData(t, result), "certificateAuthority: T1dO\n")
	assert.Equal(t, "arn:aws-cn:iam::aws:policy/AmazonEKS_CNI_Policy",
		result.Child("RolePolicyAttachment policy-AmazonEKS_CNI_Policy").Inputs["policyArn"])
	assert.NotContains(t, result.Outputs, "latestImageId")
}

func TestCreateFalseMakesNothing(t *testing.T) {
	result := newWorld(t).Up(obj{"create": false, "minSize": -1})
	require.NoError(t, result.Err)
	assert.True(t, result.Registered)
	assert.Empty(t, result.Children)
	assert.Empty(t, result.Calls)
	assert.Empty(t, result.Outputs)
}

func TestExistingRoleAndTemplate(t *testing.T) {
	result := up(t, existingRole, existingTemplate)
	assert.Equal(t, []string{"AccessEntry access", asg, "Record record"}, result.IDs())
	assert.Equal(t, obj{"id": "lt-1", "version": "3"}, result.Child(asg).Inputs["launchTemplate"])
	assert.Equal(t, roleARN, result.Child("AccessEntry access").Inputs["principalArn"])
	assert.Subset(t, result.Outputs, obj{"launchTemplateId": "lt-1", "iamRoleArn": roleARN, "iamInstanceProfileArn": profileARN})
	assert.NotContains(t, calls(result), "getCluster")
}

func TestAFirstPreviewShowsEveryChild(t *testing.T) {
	want := up(t, everyChild).IDs()
	unknown := obj{}
	for _, name := range strings.Fields(`name tags clusterName subnetIds labels instanceType minSize maxSize desiredSize
		vpcSecurityGroupIds kubernetesVersion amiRollToken preBootstrapUserData iamRoleName launchTemplateTags`) {
		unknown[name] = stub.Unknown
	}
	for name, inputs := range map[string]obj{"the cluster is not there yet": {}, "values are unknown": unknown} {
		w := newWorld(t)
		w.cluster = nil
		result := w.Preview(group(everyChild, inputs))
		require.NoError(t, result.Err, name)
		assert.Equal(t, want, result.IDs(), name)
		assert.Equal(t, stub.Unknown, result.Child(lt).Inputs["userData"], name)
		assert.Contains(t, strings.Join(result.Messages, ""), "A literal clusterIpFamily", name)
	}
}

func TestAFailedLookupStopsTheRun(t *testing.T) {
	w := newWorld(t)
	w.cluster = nil
	assert.Equal(t, []string{"clusterName"}, w.Preview(group()).WarningPaths())
	assert.Equal(t, []string{"clusterName"}, w.Up(group()).FaultPaths())

	for token, path := range map[string]string{getCluster: "clusterName", getImage: "amiType", listGroups: "desiredSize"} {
		w := newWorld(t)
		w.Functions[token] = func(obj) (obj, error) { return nil, errors.New("AccessDenied") }
		result := w.Preview(group())
		assert.Equal(t, []string{path}, result.FaultPaths())
		assert.Empty(t, result.Children)
	}
}

func TestNodesWaitForAllThatTheyNeed(t *testing.T) {
	result := up(t, everyChild)
	for _, child := range result.Children {
		kind, _, _ := strings.Cut(child.ID, " ")
		grant := strings.HasPrefix(kind, "RolePolicy")
		if grant || kind == "AccessEntry" || strings.HasSuffix(kind, "gressRule") || child.ID == lt {
			assert.True(t, result.Child(asg).DependsOn(child), child.ID)
		}
		if grant || kind == "InstanceProfile" || kind == "SecurityGroup" || kind == "PlacementGroup" {
			assert.True(t, result.Child(lt).DependsOn(child), child.ID)
		}
	}
}

func TestASecretInIsASecretOut(t *testing.T) {
	const secret = "hunter2"
	for name, inputs := range map[string]obj{
		"pre":      {"preBootstrapUserData": stub.Secret("echo " + secret)},
		"post":     {"postBootstrapUserData": stub.Secret("echo " + secret)},
		"part":     {"cloudinitPostNodeadm": list{obj{"content": stub.Secret(secret)}}},
		"label":    {"labels": obj{"a": stub.Secret(secret)}, "clusterAutoscaler": obj{}},
		"template": {"userDataTemplate": stub.Secret("a: " + secret)},
		"override": {"userDataOverride": stub.Secret(secret)},
	} {
		result := up(t, inputs)
		assert.True(t, result.Child(lt).Secret("userData"), name)
		assert.True(t, result.Child("Pin launch-tags").Secret("key"), name)
		assert.True(t, result.SecretOutput("userData"), name)
		assert.False(t, result.SecretOutput("imageId"), name)
		for _, child := range result.Children {
			for field, value := range child.Inputs {
				assert.True(t, child.Secret(field) || !strings.Contains(fmt.Sprint(value), secret), "%s: %s %s", name, child.ID, field)
			}
		}
	}
	assert.False(t, up(t).SecretOutput("userData"))
	named := up(t, obj{"launchTemplateName": stub.Secret(secret), "tags": obj{"a": stub.Secret(secret)}})
	assert.Equal(t, []string{"arn", "name", "tagsAll"}, named.Child(lt).Request.GetAdditionalSecretOutputs())
	assert.True(t, named.Child(lt).Secret("tagSpecifications") && named.Child(asg).Secret("tags"))
	for _, inputs := range []obj{
		{"amiType": "BOTTLEROCKET_x86_64", "bootstrapExtraArgs": stub.Secret("a = " + secret)},
		{"userDataTemplate": stub.Secret("${" + secret + "}")},
		{"userDataTemplate": stub.Secret("a: *" + secret)},
		{"clusterEndpoint": stub.Secret(secret)},
	} {
		err := newWorld(t).Up(group(inputs)).Err
		require.Error(t, err)
		assert.NotContains(t, err.Error(), secret)
	}
}

func TestOverrideIsTheWholeUserData(t *testing.T) {
	result := up(t, autoscaled, obj{"amiType": "CUSTOM", "amiId": "ami-9", "userDataOverride": "${x}", "labels": obj{"a": "b"}})
	assert.Equal(t, base64.StdEncoding.EncodeToString([]byte("${x}")), result.Outputs["userData"])
	assert.Equal(t, []string{"labels"}, result.WarningPaths())
	assert.Equal(t, "b", tagValues(result.Child(asg).Inputs)["k8s.io/cluster-autoscaler/node-template/label/a"])
}

func TestTemplateFile(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("node.tpl", []byte("\ufeff#!/bin/sh\r\njoin ${cluster_name} ${cluster_dns_ips}"), 0o600))
	result := up(t, obj{"amiType": "CUSTOM", "amiId": "ami-9", "userDataTemplatePath": "node.tpl"})
	assert.Equal(t, "#!/bin/sh\njoin prod [\"10.7.0.10\"]", userData(t, result))
}

func TestRegion(t *testing.T) {
	result := up(t, obj{"region": "us-west-2"})
	provider := result.Child("aws aws")
	require.NotNil(t, provider)
	assert.Contains(t, result.Child(asg).Request.GetProvider(), provider.URN)
	for _, call := range result.Calls {
		assert.Contains(t, call.Provider, provider.URN, call.Token)
	}

	w := newWorld(t)
	w.Request = func(request *rpc.ConstructRequest) {
		request.Providers = map[string]string{"aws": "urn:pulumi:stack::project::pulumi:providers:aws::own::id"}
	}
	assert.Equal(t, []string{"region"}, w.Up(group(obj{"region": "us-west-2"})).FaultPaths())
}

func TestSecretTagsSendASecretNullForTheProvidersCopy(t *testing.T) {
	result := up(t, obj{"tags": obj{"token": stub.Secret("a")}})
	for _, id := range []string{"Role role", "InstanceProfile profile", "AccessEntry access", lt} {
		child := result.Child(id)
		assert.True(t, child.Secret("tagsAll"), id)
		assert.Nil(t, child.Inputs["tagsAll"], "%s: pulumi-aws v7 takes no value here", id)
	}
	assert.NotContains(t, up(t, obj{"tags": obj{"team": "a"}}).Child(lt).Inputs, "tagsAll")
}
