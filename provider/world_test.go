package provider_test

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/kubenodes/pulumi-kubenodes/provider/internal/serve"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/stub"
)

type (
	obj  = stub.Map
	list = []any
)

const (
	placeholder = "MARK"
	// The two texts that stand for the placeholder fit names, ids and base64 alike.
	publicText = "abcdefabcdef"
	secretText = "facade0ddba1"
)

func shortName(component serve.Component) string { return string(tokens.Type(component.Token).Name()) }

// samples are valid inputs of a component, with the placeholder in them.
func samples(t testing.TB, component serve.Component) (all []obj) {
	text, err := os.ReadFile("testdata/" + shortName(component) + ".yaml")
	require.NoError(t, err)
	require.NoError(t, yaml.Unmarshal(text, &all))
	return all
}

// rewrite copies a tree, changing its keys and its strings.
func rewrite(node any, key, text func(string) string) any {
	switch node := node.(type) {
	case string:
		return text(node)
	case list:
		items := make(list, len(node))
		for i, item := range node {
			items[i] = rewrite(item, key, text)
		}
		return items
	case obj:
		entries := obj{}
		for name, entry := range node {
			entries[key(name)] = rewrite(entry, key, text)
		}
		return entries
	}
	return node
}

func replacing(old, with string) func(string) string {
	return func(text string) string { return strings.ReplaceAll(text, old, with) }
}

func fill[T any](node T, text string) T {
	return rewrite(node, replacing(placeholder, text), replacing(placeholder, text)).(T)
}

// newEngine works in an account that has all that the samples name. Every answer that can holds the account's id.
func newEngine(component serve.Component, account string) *stub.Engine {
	iam := "arn:aws:iam::" + account + ":"
	functions := stub.AWS("aws", "eu-west-1")
	for token, answer := range map[string]obj{
		"aws:index/getCallerIdentity:getCallerIdentity": {"accountId": account},
		"aws:eks/getCluster:getCluster": {
			"endpoint": "https://" + account + ".example.com", "version": "1.33", "certificateAuthorities": list{obj{"data": account}},
			"kubernetesNetworkConfigs": list{obj{"ipFamily": "ipv4", "serviceIpv4Cidr": "10.7.0.0/16"}},
			"vpcConfig":                obj{"clusterSecurityGroupId": "sg-" + account, "vpcId": "vpc-" + account, "subnetIds": list{"subnet-" + account}},
			"identities":               list{obj{"oidcs": list{obj{"issuer": "https://oidc.example.com/" + account}}}},
		},
		"aws:eks/getAddon:getAddon":                                   {"id": "agent"},
		"aws:iam/getOpenIdConnectProvider:getOpenIdConnectProvider":   {"arn": iam + "oidc-provider/oidc.example.com/" + account},
		"aws:kms/getKey:getKey":                                       {"arn": "arn:aws:kms:eu-west-1:" + account + ":key/1"},
		"aws:ssm/getParameter:getParameter":                           {"value": stub.Secret("ami-" + account)},
		"aws:ec2/getInstances:getInstances":                           {"id": "all", "ids": list{"i-" + account}},
		"aws:ec2/getAmi:getAmi":                                       {"id": "ami-" + account},
		"aws:ec2/getSubnet:getSubnet":                                 {"vpcId": "vpc-" + account, "availabilityZone": "zone-a"},
		"aws:ec2/getSubnets:getSubnets":                               {"id": "all", "ids": list{"subnet-" + account}},
		"aws:ec2/getSecurityGroups:getSecurityGroups":                 {"id": "all", "ids": list{"sg-" + account}},
		"aws:ec2/getInstanceType:getInstanceType":                     {"supportedArchitectures": list{"x86_64"}, "efaSupported": true, "maximumNetworkCards": 2},
		"gcp:compute/getInstanceGroupManager:getInstanceGroupManager": {"selfLink": "group", "targetSize": 2},
		"gcp:container/getCluster:getCluster": {"location": "europe-west1", "nodePools": list{obj{
			"name": "k", "instanceGroupUrls": list{"https://example.com/projects/" + account + "/zones/a/instanceGroupManagers/k"},
		}}},
	} {
		functions[token] = stub.Answer(answer)
	}
	// A replacement is under way, since that takes the most lookups.
	var groupID atomic.Value
	functions["aws:autoscaling/getAmiIds:getAmiIds"] = func(args obj) (obj, error) {
		groupID.Store(args["filters"].(list)[0].(obj)["values"].(list)[0])
		return obj{"id": "all", "names": list{"old", "test-" + strings.Repeat("0", 26)}}, nil
	}
	functions["aws:autoscaling/getGroup:getGroup"] = func(args obj) (obj, error) {
		return obj{"name": args["name"], "desiredCapacity": 2, "tags": list{
			obj{"key": "kubernetes.io/cluster/" + publicText, "value": "owned"}, obj{"key": "kubenodes/group-id", "value": groupID.Load()},
		}}, nil
	}
	return &stub.Engine{Component: component, Functions: functions, Outputs: func(child *stub.Child) obj {
		outputs := obj{}
		for name, value := range derivedOutputs(child, account) {
			if outputs[name] = value; isSecretOutput(child, name) {
				outputs[name] = stub.Secret(value)
			}
		}
		return outputs
	}}
}

// isSecretOutput follows the engine.
func isSecretOutput(child *stub.Child, name string) bool {
	return child.Secret(name) || strings.Contains(fmt.Sprintf("%q", child.Request.GetAdditionalSecretOutputs()), `"`+name+`"`)
}

func kindOf(child *stub.Child) string { return string(tokens.Type(child.Request.GetType()).Name()) }

// derivedOutputs are what the providers make from a child's inputs, under other names.
func derivedOutputs(child *stub.Child, account string) obj {
	text := func(name string) string {
		value, _ := child.Inputs[name].(string)
		return value
	}
	name, outputs := stub.Name(child), obj{}
	if strings.HasPrefix(child.Request.GetType(), "aws:") {
		outputs = obj{"name": name, "arn": "arn:aws:any::" + account + ":" + kindOf(child) + cmp.Or(text("path"), "/") + name}
		if tags, ok := child.Inputs["tags"].(obj); ok {
			outputs["tagsAll"] = tags
		}
	}
	switch kindOf(child) {
	case "Queue":
		outputs["url"] = "https://example.com/" + name
	case "LaunchTemplate":
		maps.Copy(outputs, obj{"latestVersion": 1, "defaultVersion": 1})
	case "AccessEntry":
		outputs["accessEntryArn"] = text("clusterName") + "/" + text("principalArn")
	case "Account":
		outputs["email"], outputs["project"] = text("accountId")+"@"+account+".iam.gserviceaccount.com", cmp.Or(text("project"), account)
	case "Release":
		outputs["status"] = obj{"chart": text("chart"), "version": text("version")}
		outputs["resourceNames"] = fmt.Sprint(child.Inputs["values"])
	case "NodePool":
		if config, ok := child.Inputs["nodeConfig"].(obj); ok {
			outputs["managedInstanceGroupUrls"] = list{fmt.Sprint(child.Inputs["nodeLocations"])}
			outputs["instanceGroupUrls"] = outputs["managedInstanceGroupUrls"]
			if config["taints"] != nil {
				outputs["nodeConfig"] = obj{"effectiveTaints": config["taints"]}
			}
		}
	}
	return outputs
}
