package karpenter

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/iam"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/kubenodes/pulumi-kubenodes/provider/internal/awsenv"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/awsiam"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/iamdoc"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/input"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/to"
)

// policyGroup is one of the controller's policies. Statements are grouped by purpose and never by
// size, so that the same children exist whatever the names are, and whether they are known or not.
type policyGroup struct {
	key, nameSuffix string
	statements      func(permissions, *input.Reader) []iamdoc.Statement
	limit           int
	// grownBy is the input to blame if the policy is too large.
	grownBy input.Path
}

const inlineGroup, nodesGroup = "inline", "nodes"

// policyGroups come in the order of creation.
func (b *builder) policyGroups() []policyGroup {
	a := b.args
	if a.EnableInlinePolicy.Get() {
		return []policyGroup{{inlineGroup, "", permissions.allStatements, iamdoc.InlinePoliciesLimit, a.EnableInlinePolicy.Path()}}
	}
	longestList := a.AmiIDSsmParameterArns.Path()
	if 2*len(b.permissions.volumeKeys.Get()) > len(b.permissions.parameters.Get()) { // Each key is named twice.
		longestList = a.Prerequisites.EbsKmsKeyArns.Path()
	}
	groups := []policyGroup{
		{"iam", "-iam", permissions.iamStatements, iamdoc.ManagedPolicyLimit, a.Prerequisites.AdditionalNodeRoleArns.Path()},
		{"read", "-read", permissions.readStatements, iamdoc.ManagedPolicyLimit, longestList},
	}
	if len(a.IamPolicyStatements) > 0 {
		groups = append(groups, policyGroup{"extra", "-extra", permissions.extraStatements, iamdoc.ManagedPolicyLimit, "iamPolicyStatements"})
	}
	return append(groups, policyGroup{nodesGroup, "", permissions.nodeStatements, iamdoc.ManagedPolicyLimit, a.ClusterName.Path()})
}

func (g policyGroup) document(p permissions) input.String {
	return input.Derive(func(r *input.Reader) string { return iamdoc.Render(g.statements(p, r)...) })
}

func (a *Args) policyName(suffix string) awsenv.Name {
	return awsenv.Name{Base: a.IamPolicyName, UsePrefix: a.IamPolicyUseNamePrefix, Suffix: suffix}
}

// checkPolicySizes runs before the queue and the nodes' role exist, so it measures with names of the same length.
func (b *builder) checkPolicySizes() error {
	a, p := b.args, b.permissions
	if !a.CreateIamRole.Get() {
		return nil
	}
	if a.EnableSpotTermination.Get() {
		p.queueName = queueNames.Text(a.queueName())
	}
	p.nodeRole = a.NodeIamRoleArn
	if a.CreateNodeIamRole.Get() {
		p.nodeRole = input.Derive(func(r *input.Reader) string {
			name := awsiam.RoleName.Text(a.nodeRoleSpec().Name).Read(r)
			if a.NodeIamRoleUseNamePrefix.Read(r) {
				name += strings.Repeat("0", awsenv.GeneratedSuffixLength)
			}
			return p.iam(r, "role"+a.NodeIamRolePath.Read(r)+name)
		})
	}
	for _, group := range b.policyGroups() {
		if size := iamdoc.Size(group.document(p).Get()); size > group.limit {
			b.Fault(group.grownBy, "makes the controller's %s policy %d characters long, and IAM allows %d; "+
				"move some permissions to a policy of your own, and attach it with iamRolePolicies", group.key, size, group.limit)
		}
	}
	return nil
}

func (b *builder) controllerPolicies(role *awsiam.Role) error {
	for _, group := range b.policyGroups() {
		suffix, name := "controller-"+group.key, b.args.policyName(group.nameSuffix)
		if group.key == inlineGroup {
			return role.Inline(suffix, awsiam.PolicyName, name, b.liveDocument(group))
		}
		var after []pulumi.Resource
		if group.key == nodesGroup {
			// In a stack imported from Terraform this policy holds every permission, until the others take their share.
			after = slices.Clone(role.Grants)
		}
		exact, prefix := awsiam.PolicyName.Fields(name)
		policy, err := iam.NewPolicy(b.Ctx, b.ChildName(suffix), &iam.PolicyArgs{
			Name:        exact,
			NamePrefix:  prefix,
			Path:        to.String(b.args.IamPolicyPath),
			Description: to.String(b.args.IamPolicyDescription),
			Policy:      b.liveDocument(group),
			Tags:        to.StringMap(b.args.Tags),
		}, b.Child(pulumi.DeleteBeforeReplace(false), pulumi.DependsOn(after)))
		if err != nil {
			return fmt.Errorf("creating the controller's %s policy: %w", group.key, err)
		}
		b.foundation = append(b.foundation, policy)
		b.out.IamPolicyArns[group.key] = to.Spelling(policy.Arn, name.Base, b.args.IamPolicyPath)
		if err := role.Attach(suffix, b.out.IamPolicyArns[group.key]); err != nil {
			return err
		}
	}
	return nil
}

// liveDocument names the queue and the nodes' role as they are created, even if a transform renamed them.
func (b *builder) liveDocument(group policyGroup) pulumi.StringOutput {
	p, nodeRole, queueName := b.permissions, b.nodeRoleARN, b.out.QueueName
	return to.Later[pulumi.StringOutput](func() (input.String, error) {
		live, err := b.await(nodeRole, queueName)
		p.nodeRole, p.queueName = live[0], live[1]
		return group.document(p), err
	})
}
