package faults_test

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	sqstypes "github.com/aws/aws-sdk-go-v2/service/sqs/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubenodes/pulumi-kubenodes/tests/lab"
	"github.com/kubenodes/pulumi-kubenodes/tests/lab/awsfront"
	"github.com/kubenodes/pulumi-kubenodes/tests/lab/labtest"
)

const clusterName = "prod"

// account is an AWS account with one EKS cluster.
type account struct {
	*lab.AWS
	t       *testing.T
	eks     *eks.Client
	sqs     *sqs.Client
	events  *eventbridge.Client
	subnets []string
}

func startAccount(t *testing.T) *account {
	aws := labtest.Start(t, lab.StartAWS)
	cluster := labtest.Cluster(t, aws, clusterName)
	require.NoError(t, errors.Join(aws.CreateOIDCProvider(cluster), aws.PrepareForKarpenter(cluster)))
	config := aws.Config(lab.Region)
	return &account{aws, t, eks.NewFromConfig(config), sqs.NewFromConfig(config), eventbridge.NewFromConfig(config), cluster.ResourcesVpcConfig.SubnetIds}
}

func (a *account) envFor(url string) []string { return redirected(a, url) }

var (
	awsRead       = regexp.MustCompile(`^(Get|List|Describe|GET )`)
	eksCollection = regexp.MustCompile(`access-entries|pod-identity-associations|addons|tags`)
)

func (a *account) parse(r *http.Request) call {
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	parsed := &awsfront.Call{Action: r.Method + " " + cmp.Or(eksCollection.FindString(r.URL.Path), "cluster")}
	if _, target, ok := strings.Cut(r.Header.Get("X-Amz-Target"), "."); ok {
		parsed.Action = target
	} else if form, _ := url.ParseQuery(string(body)); form.Has("Action") {
		parsed.Action, parsed.Form = form.Get("Action"), form
	}
	if strings.Contains(r.Header.Get("Authorization"), "/ec2/") {
		parsed.Service = "ec2"
	}
	return call{action: parsed.Action, step: !awsRead.MatchString(parsed.Action), refuse: func(w http.ResponseWriter, throttle bool) {
		if throttle {
			awsfront.Refuse(w, parsed, http.StatusBadRequest, "Throttling", "Rate exceeded")
		} else {
			awsfront.Refuse(w, parsed, http.StatusForbidden, "AccessDenied", "The test denies this call")
		}
	}}
}

// thing is something that the account holds, under the id that a stack would have for it.
type thing struct {
	id     string
	facts  []string
	nodes  int
	remove func()
}

func (a *account) observe(v *view) {
	for _, found := range a.things() {
		v.facts, v.running = append(v.facts, found.facts...), v.running+found.nodes
	}
}

func (a *account) repair(known func(string) bool, _ bool) {
	for _, found := range a.things() {
		if !known(found.id) {
			found.remove()
		}
	}
}

func (a *account) things() (all []thing) {
	identities, roleOfProfile := a.identities()
	for _, things := range [][]thing{a.groups(roleOfProfile), a.network(), a.access(), a.interruptions(), identities} {
		all = append(all, things...)
	}
	return all
}

func (a *account) query(service, action string, result any, parameters ...string) {
	assert.NoError(a.t, a.QueryAsClient(service, lab.Region, action, result, parameters...))
}

func (a *account) later(service, action string, parameters ...string) func() {
	return func() { a.query(service, action, nil, parameters...) }
}

// answer fails the test on an error, and then gives an empty answer. It is not on the test's goroutine.
func answer[In, Out, Option any](a *account, operation func(context.Context, *In, ...Option) (*Out, error), request In) *Out {
	out, err := operation(context.Background(), &request)
	if !assert.NoError(a.t, err) {
		return new(Out)
	}
	return out
}

func (a *account) identities() (things []thing, roleOfProfile map[string]string) {
	var found struct {
		Roles    []string `xml:"ListRolesResult>Roles>member>RoleName"`
		Policies []string `xml:"ListPoliciesResult>Policies>member>Arn"`
		Profiles []struct {
			Name string `xml:"InstanceProfileName"`
			Role string `xml:"Roles>member>RoleName"`
		} `xml:"ListInstanceProfilesResult>InstanceProfiles>member"`
	}
	a.query("iam", "ListRoles", &found)
	a.query("iam", "ListPolicies", &found, "Scope", "Local")
	a.query("iam", "ListInstanceProfiles", &found)
	roleOfProfile = map[string]string{}
	for _, profile := range found.Profiles {
		roleOfProfile[profile.Name] = profile.Role
		things = append(things, thing{id: profile.Name, facts: []string{"profile of " + profile.Role}, remove: func() {
			if profile.Role != "" {
				a.query("iam", "RemoveRoleFromInstanceProfile", nil, "InstanceProfileName", profile.Name, "RoleName", profile.Role)
			}
			a.query("iam", "DeleteInstanceProfile", nil, "InstanceProfileName", profile.Name)
		}})
	}
	for _, role := range found.Roles {
		var attached struct {
			Names []string `xml:"ListAttachedRolePoliciesResult>AttachedPolicies>member>PolicyName"`
		}
		a.query("iam", "ListAttachedRolePolicies", &attached, "RoleName", role)
		facts := []string{"role " + role}
		for _, name := range attached.Names {
			facts = append(facts, role+" has "+withoutSuffix(name))
		}
		things = append(things, thing{id: role, facts: facts, remove: a.later("iam", "DeleteRole", "RoleName", role)})
	}
	for _, arn := range found.Policies {
		things = append(things, thing{id: arn, facts: []string{"policy " + path.Base(arn)}, remove: a.later("iam", "DeletePolicy", "PolicyArn", arn)})
	}
	return things, roleOfProfile
}

func (a *account) access() (things []thing) {
	cluster := new(clusterName)
	for _, arn := range answer(a, a.eks.ListAccessEntries, eks.ListAccessEntriesInput{ClusterName: cluster}).AccessEntries {
		things = append(things, thing{id: clusterName + ":" + arn, facts: []string{"entry of " + path.Base(arn)}, remove: func() {
			answer(a, a.eks.DeleteAccessEntry, eks.DeleteAccessEntryInput{ClusterName: cluster, PrincipalArn: &arn})
		}})
	}
	for _, listed := range answer(a, a.eks.ListPodIdentityAssociations, eks.ListPodIdentityAssociationsInput{ClusterName: cluster}).Associations {
		id := listed.AssociationId
		found := answer(a, a.eks.DescribePodIdentityAssociation, eks.DescribePodIdentityAssociationInput{ClusterName: cluster, AssociationId: id})
		facts := []string{"pods have a role", "pods run as " + path.Base(*found.Association.RoleArn)}
		things = append(things, thing{id: *id, facts: facts, remove: func() {
			answer(a, a.eks.DeletePodIdentityAssociation, eks.DeletePodIdentityAssociationInput{ClusterName: cluster, AssociationId: id})
		}})
	}
	return things
}

func (a *account) interruptions() (things []thing) {
	for _, queue := range answer(a, a.sqs.ListQueues, sqs.ListQueuesInput{}).QueueUrls {
		facts := []string{"queue"}
		request := sqs.GetQueueAttributesInput{QueueUrl: &queue, AttributeNames: []sqstypes.QueueAttributeName{"All"}}
		if strings.Contains(answer(a, a.sqs.GetQueueAttributes, request).Attributes["Policy"], "events.amazonaws.com") {
			facts = append(facts, "queue takes events")
		}
		things = append(things, thing{id: "/" + path.Base(queue), facts: facts, remove: func() {
			answer(a, a.sqs.DeleteQueue, sqs.DeleteQueueInput{QueueUrl: &queue})
		}})
	}
	for _, rule := range answer(a, a.events.ListRules, eventbridge.ListRulesInput{}).Rules {
		targets := answer(a, a.events.ListTargetsByRule, eventbridge.ListTargetsByRuleInput{Rule: rule.Name}).Targets
		things = append(things, thing{id: *rule.Name, facts: []string{"rule with " + strconv.Itoa(len(targets)) + " target"}, remove: func() {
			answer(a, a.events.DeleteRule, eventbridge.DeleteRuleInput{Name: rule.Name})
		}})
	}
	return things
}
