package faults_test

import (
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

type component struct {
	name  string
	start func(*testing.T) []cloud
	// needs maps the pattern of a fact that says something runs to the facts that it relies on.
	needs  map[string][]string
	phases []phase
}

type program = func(*pulumi.Context, []cloud) error

type phase struct {
	name string
	// before changes the clouds from outside the stack.
	before func([]cloud)
	// declare is nil for a destroy.
	declare program
	// steps counts the calls that change something. The throttled trip checks that none is missing.
	steps map[string]int
	// sharedIAM spares the IAM steps, which another row breaks while nothing runs either.
	sharedIAM bool
	// lookups are reads whose failure must not be taken for an empty answer.
	lookups []string
	// want is all that the clouds hold afterwards.
	want []string
}

// Karpenter is first because its queue keeps the provider waiting longest.
var components = []component{karpenter, controller, nodeGroup, fabric, autoscaler, argoManifest, argoHelm, nodePools}

func onAWS(t *testing.T) []cloud { return []cloud{startAccount(t)} }

func managedPolicies(names map[string]string) map[string]pulumi.StringInput {
	arns := map[string]pulumi.StringInput{}
	for key, name := range names {
		arns[key] = pulumi.String("arn:aws:iam::aws:policy/" + name)
	}
	return arns
}

const cni, ssm, logs = "AmazonEKS_CNI_Policy", "AmazonSSMManagedInstanceCore", "CloudWatchAgentServerPolicy"
