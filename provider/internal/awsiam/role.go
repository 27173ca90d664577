// Package awsiam makes the IAM and EKS access resources that the EKS components have in common.
package awsiam

import (
	"fmt"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/iam"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/kubenodes/pulumi-kubenodes/provider/internal/awsenv"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/check"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/iamdoc"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/input"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/pin"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/scope"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/to"
)

const namePunctuation = "+=,.@_-"

// IAM's rules for names, paths and descriptions.
var (
	RoleName    = awsenv.NameRule{Limit: 64, Punctuation: namePunctuation}
	PolicyName  = awsenv.NameRule{Limit: 128, Punctuation: namePunctuation}
	ProfileName = awsenv.NameRule{Limit: 128, Punctuation: namePunctuation}

	Path = check.Matches(`/|/[\x21-\x7e]{1,510}/`,
		"is not an IAM path; begin and end it with /, and use at most 512 ASCII characters without spaces")
	Description     = check.MaxLength(1000)
	roleDescription = check.Matches(`[\t\n\r\x20-\x7e\xa1-\xff]*`,
		"has a character that IAM rejects in a role's description; use Latin-1 only, with no curly quotes or long dashes")
)

// RoleSpec describes a role. Absent values are left out.
type RoleSpec struct {
	Name                awsenv.Name
	Path                input.String
	Description         input.String
	PermissionsBoundary input.String
	MaxSessionDuration  input.Int
	Tags                input.StringMap
}

// Check refuses what IAM would, apart from the tags.
func (spec RoleSpec) Check(s *scope.Scope, env *awsenv.Env) {
	RoleName.Check(s.Faults, spec.Name)
	s.Check(spec.Path, Path)
	s.Check(spec.Description, Description, roleDescription)
	env.CheckARN(awsenv.PolicyARN, spec.PermissionsBoundary)
}

// Role is a role and what grants it permissions.
type Role struct {
	*iam.Role
	// Grants are the attachments and inline policies so far. Whatever uses the role should depend on them.
	Grants []pulumi.Resource

	scope *scope.Scope
}

// NewRole creates a role with this trust policy.
func NewRole(s *scope.Scope, suffix string, spec RoleSpec, trust pulumi.StringInput, options ...pulumi.ResourceOption) (*Role, error) {
	name, prefix := RoleName.Fields(spec.Name)
	role, err := iam.NewRole(s.Ctx, s.ChildName(suffix), &iam.RoleArgs{
		Name:                name,
		NamePrefix:          prefix,
		Path:                to.String(spec.Path),
		Description:         to.String(spec.Description),
		AssumeRolePolicy:    trust,
		MaxSessionDuration:  to.Int(spec.MaxSessionDuration),
		PermissionsBoundary: to.String(spec.PermissionsBoundary),
		ForceDetachPolicies: pulumi.Bool(true),
		Tags:                to.StringMap(spec.Tags),
	}, s.Child(spec.Name.Replacement(), pulumi.Composite(options...),
		to.Echoing(spec.Path, "arn"), s.Gathering("inlinePolicies", "managedPolicyArns")))
	if err != nil {
		return nil, fmt.Errorf("creating role %s: %w", s.ChildName(suffix), err)
	}
	role.Name, role.Arn = to.Spelling(role.Name, spec.Name.Base), to.Spelling(role.Arn, spec.Name.Base, spec.Path)
	return &Role{Role: role, scope: s}, nil
}

// Attach attaches one managed policy.
func (r *Role) Attach(suffix string, policyARN pulumi.StringInput, options ...pulumi.ResourceOption) error {
	attachment, err := iam.NewRolePolicyAttachment(r.scope.Ctx, r.scope.ChildName(suffix),
		&iam.RolePolicyAttachmentArgs{Role: r.Name, PolicyArn: policyARN}, r.scope.Child(options...))
	if err != nil {
		return fmt.Errorf("attaching policy %s: %w", r.scope.ChildName(suffix), err)
	}
	r.Grants = append(r.Grants, attachment)
	return nil
}

// AttachAll attaches the caller's map of policies as children named <suffix>-<key>. A policy whose key
// is renamed stays attached, and one that is repeated, or is among attached, is attached once.
func (r *Role) AttachAll(suffix string, policies map[string]input.String, attached ...input.String) error {
	distinct := map[string]input.String{}
	repeated := RepeatedPolicies(policies, attached...)
	for key, policy := range policies {
		if _, skip := repeated[key]; !skip {
			distinct[key] = policy
		}
	}
	if len(distinct) == 0 {
		return nil
	}
	slots, err := pin.Slots(r.scope, suffix, distinct)
	if err != nil {
		return err
	}
	for key, policy := range input.Sorted(distinct) {
		if err := r.Attach(suffix+"-"+slots[key], to.String(policy)); err != nil {
			return err
		}
	}
	return nil
}

// RepeatedPolicies are the entries whose ARN an earlier key has, or that are among attached.
func RepeatedPolicies(policies map[string]input.String, attached ...input.String) map[string]input.String {
	seen, repeated := map[string]bool{}, map[string]input.String{}
	for _, policy := range attached {
		seen[policy.Get()] = true
	}
	for key, policy := range input.Sorted(policies) {
		if arn, known := policy.Known(); known {
			if seen[arn] {
				repeated[key] = policy
			}
			seen[arn] = true
		}
	}
	return repeated
}

// Inline adds an inline policy, whose name must fit the rule.
func (r *Role) Inline(suffix string, rule awsenv.NameRule, name awsenv.Name, document pulumi.StringInput) error {
	exact, prefix := rule.Fields(name)
	policy, err := iam.NewRolePolicy(r.scope.Ctx, r.scope.ChildName(suffix),
		&iam.RolePolicyArgs{Name: exact, NamePrefix: prefix, Role: r.Name, Policy: document},
		r.scope.Child(pulumi.DeleteBeforeReplace(false)))
	if err != nil {
		return fmt.Errorf("creating inline policy %s: %w", r.scope.ChildName(suffix), err)
	}
	r.Grants = append(r.Grants, policy)
	return nil
}

// ManagedPolicy is the ARN of a policy that AWS manages.
func ManagedPolicy(partition input.String, name string) input.String {
	return input.Map(partition, func(p string) string { return iamdoc.ARN(p, "iam", "", "aws", "policy/"+name) })
}
