// Package permissions_test holds the policy in docs/permissions.md against the calls that a deployment makes.
package permissions_test

import (
	"context"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/auto"
	"github.com/pulumi/pulumi/sdk/v3/go/auto/optup"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubenodes/pulumi-kubenodes/tests/lab"
	"github.com/kubenodes/pulumi-kubenodes/tests/lab/awsfront"
	"github.com/kubenodes/pulumi-kubenodes/tests/lab/labtest"
	"github.com/kubenodes/pulumi-kubenodes/tests/manual"
)

func TestTheDocumentedPolicyIsWhatADeployerUses(t *testing.T) {
	account, cluster, charts := labtest.Start(t, lab.StartAWS), labtest.Start(t, lab.StartKubernetes), labtest.Start(t, lab.StartCharts)
	demo := labtest.Cluster(t, account, "demo")
	require.NoError(t, account.CreateOIDCProvider(demo))
	require.NoError(t, charts.Add("tests/autoscaler/testdata/chart"))
	setUp := len(account.Calls())
	stack := labtest.Stack(t, lab.Options{
		Services: []lab.Service{account, cluster}, Dir: "tests/permissions/testdata/everything",
		Config: map[string]string{"chartMirror": charts.URL, "subnet": demo.ResourcesVpcConfig.SubnetIds[0]},
	})
	// moto fails on this group's update, and the provider would retry for many minutes. Only the size counts here.
	account.Intercept(func(w http.ResponseWriter, call *awsfront.Call) bool {
		if call.Action != "UpdateAutoScalingGroup" {
			return false
		}
		assert.NoError(t, account.Query("autoscaling", call.Region, "SetDesiredCapacity", nil,
			"AutoScalingGroupName", call.Form.Get("AutoScalingGroupName"), "DesiredCapacity", call.Form.Get("DesiredCapacity")))
		return awsfront.AnswerXML(w, http.StatusOK, "UpdateAutoScalingGroupResponse", struct{}{})
	})
	for _, edition := range []map[string]string{
		{"edition": "first", "size": "2", "port": "80", "seconds": "3600",
			"boundary": "arn:aws:iam::aws:policy/PowerUserAccess"},
		{"edition": "second", "size": "3", "port": "443", "seconds": "7200", "boundary": ""},
	} {
		config := auto.ConfigMap{}
		for key, value := range edition {
			config[key] = auto.ConfigValue{Value: value}
		}
		require.NoError(t, stack.Auto.SetAllConfig(context.Background(), config))
		labtest.OK(t, stack.Up(optup.Refresh()))
	}
	labtest.OK(t, stack.Destroy())

	var used []string
	for _, call := range account.Calls()[setUp:] {
		used = append(used, action(call))
	}
	slices.Sort(used)
	seen, unseen := documented(t)
	assert.Empty(t, without(slices.Compact(used), slices.Concat(seen, unseen)), "add these to the policy in docs/permissions.md")
	assert.Empty(t, without(seen, used), "remove these from docs/permissions.md, or move them to NotSeenInTheLab")
}

func without(all, others []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(item string) bool { return slices.Contains(others, item) })
}

func documented(t *testing.T) (seen, unseen []string) {
	blocks, err := manual.Blocks("docs/permissions.md")
	require.NoError(t, err)
	var policy struct {
		Statement []struct {
			Sid    string
			Action []string
		}
	}
	require.NoError(t, json.Unmarshal([]byte(blocks[0].Code), &policy))
	assert.LessOrEqual(t, len(strings.Join(strings.Fields(blocks[0].Code), "")), 6144, "IAM's limit for a managed policy")
	for _, statement := range policy.Statement {
		if strings.HasPrefix(statement.Sid, "NotSeenInTheLab") {
			unseen = append(unseen, statement.Action...)
		} else {
			seen = append(seen, statement.Action...)
		}
	}
	return seen, unseen
}

// EKS names its operations by method and path.
var eksActions = map[string]string{
	`GET /clusters/[^/]+`:                                 "DescribeCluster",
	`POST /clusters/[^/]+/access-entries`:                 "CreateAccessEntry",
	`GET /clusters/[^/]+/access-entries`:                  "ListAccessEntries",
	`GET /clusters/[^/]+/access-entries/.+`:               "DescribeAccessEntry",
	`DELETE /clusters/[^/]+/access-entries/.+`:            "DeleteAccessEntry",
	`POST /clusters/[^/]+/pod-identity-associations`:      "CreatePodIdentityAssociation",
	`GET /clusters/[^/]+/pod-identity-associations/.+`:    "DescribePodIdentityAssociation",
	`POST /clusters/[^/]+/pod-identity-associations/.+`:   "UpdatePodIdentityAssociation",
	`DELETE /clusters/[^/]+/pod-identity-associations/.+`: "DeletePodIdentityAssociation",
	`POST /tags/.+`:   "TagResource",
	`DELETE /tags/.+`: "UntagResource",
}

func action(call *awsfront.Call) string {
	for pattern, name := range eksActions {
		if call.Service == "eks" && regexp.MustCompile("^"+pattern+"$").MatchString(call.Action) {
			return "eks:" + name
		}
	}
	return call.Service + ":" + call.Action
}
