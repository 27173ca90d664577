package karpenter

import (
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/kubenodes/pulumi-kubenodes/provider/internal/awsenv"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/awsiam"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/iamdoc"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/input"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/to"
)

func (a *Args) controllerRoleSpec() awsiam.RoleSpec {
	return awsiam.RoleSpec{
		Name:                awsenv.Name{Base: a.IamRoleName, UsePrefix: a.IamRoleUseNamePrefix},
		Path:                a.IamRolePath,
		Description:         a.IamRoleDescription,
		PermissionsBoundary: a.IamRolePermissionsBoundaryArn,
		MaxSessionDuration:  a.IamRoleMaxSessionDuration,
		Tags:                input.Merge(a.Tags, a.IamRoleTags),
	}
}

func (a *Args) usesPodIdentity() bool {
	return a.CreateIamRole.Get() && a.CreatePodIdentityAssociation.Or(input.Of(a.Irsa == nil)).Get()
}

func (b *builder) validateControllerRole() {
	a := b.args
	if !a.CreateIamRole.Get() {
		b.validateAbsentControllerRole()
		return
	}
	spec := a.controllerRoleSpec()
	spec.Check(b.Scope, b.env)
	awsenv.CheckTags(b.Faults, a.IamRoleTags)
	awsiam.CheckTags(b.Faults, a.Tags, a.IamRoleTags)
	b.checkAttachments("iamRolePolicies", a.IamRolePolicies, a.managedPolicyCount())
	awsiam.PolicyName.Check(b.Faults, a.policyName(""))
	if a.EnableInlinePolicy.Get() {
		b.Ignored("on an inline policy", a.IamPolicyPath, a.IamPolicyDescription)
	} else {
		b.Check(a.IamPolicyPath, awsiam.Path)
		b.Check(a.IamPolicyDescription, awsiam.Description)
	}
	awsiam.CheckRolePolicy(b.Faults, a.IamPolicyStatements, ownSids()...)
	b.env.CheckARN(parameterARN, input.Items(a.AmiIDSsmParameterArns)...)
	b.env.CheckARN(awsenv.KeyARN, input.Items(a.Prerequisites.EbsKmsKeyArns)...)
	b.env.CheckARN(awsenv.RoleARN, input.Items(a.Prerequisites.AdditionalNodeRoleArns)...)
	if a.Irsa != nil {
		b.env.CheckARN(awsenv.OIDCProviderARN, a.Irsa.OidcProviderArn)
	}
	b.validateTrust()
}

var parameterARN = awsenv.ARNKind{What: "an SSM parameter", Service: "ssm", Resource: "parameter/"}

func (a *Args) managedPolicyCount() int {
	if a.EnableInlinePolicy.Get() {
		return 0
	}
	return 3 + min(len(a.IamPolicyStatements), 1)
}

func (b *builder) validateAbsentControllerRole() {
	const reason = "while createIamRole is false"
	a := b.args
	if a.Irsa != nil {
		b.Fault("irsa", "edits the trust policy of the controller's role, and createIamRole is false; "+
			"remove irsa, and let your own role trust the service account")
	}
	b.Ignored(reason, a.IamRoleName, a.IamRoleUseNamePrefix, a.IamRolePath, a.IamRoleDescription, a.IamRoleMaxSessionDuration,
		a.IamRolePermissionsBoundaryArn, a.IamRoleTags, a.IamRoleSourceAssumePolicyDocuments, a.IamRoleOverrideAssumePolicyDocuments,
		a.EnableInlinePolicy, a.IamPolicyName, a.IamPolicyUseNamePrefix, a.IamPolicyPath, a.IamPolicyDescription,
		a.AmiIDSsmParameterArns, a.Prerequisites.EbsKmsKeyArns, a.Prerequisites.AdditionalNodeRoleArns)
	b.ignoredIf(len(a.IamRolePolicies) > 0, "iamRolePolicies", reason)
	b.ignoredIf(len(a.IamPolicyStatements) > 0, "iamPolicyStatements", reason)
	if a.CreatePodIdentityAssociation.Get() {
		b.Ignored(reason, a.CreatePodIdentityAssociation)
	}
	if a.Prerequisites.SpotServiceLinkedRole.Get() == "grant" {
		b.Ignored(reason, a.Prerequisites.SpotServiceLinkedRole)
	}
}

func (b *builder) validateTrust() {
	a := b.args
	sourceSids := map[string]bool{}
	for _, document := range input.Items(a.IamRoleSourceAssumePolicyDocuments) {
		for _, statement := range b.checkTrustDocument(document) {
			if statement.Sid != "" && sourceSids[statement.Sid] {
				b.Fault(document.Path(), "repeats the Sid %q; give each statement of the source documents its own",
					input.Marked(statement.Sid, document.Marks()))
			}
			sourceSids[statement.Sid] = true
		}
	}
	for _, document := range input.Items(a.IamRoleOverrideAssumePolicyDocuments) {
		b.checkTrustDocument(document)
	}
	if size := iamdoc.Size(a.trustPolicy().Get()); size > iamdoc.TrustPolicyQuota {
		path := a.IamRoleSourceAssumePolicyDocuments.Path()
		if a.IamRoleOverrideAssumePolicyDocuments.Given() {
			path = a.IamRoleOverrideAssumePolicyDocuments.Path()
		}
		b.Warn(path, "makes the trust policy %d characters long, and an account allows %d by default; "+
			"shorten it, or have the quota raised", size, iamdoc.TrustPolicyQuota)
	}
}

func (b *builder) checkTrustDocument(document input.String) []iamdoc.Statement {
	statements, err := iamdoc.Parse(document.Get())
	if err != nil {
		b.Fault(document.Path(), "%v; pass a JSON policy", err)
	}
	for i, statement := range statements {
		if len(statement.Principal) == 0 || len(statement.Resource)+len(statement.NotResource) > 0 {
			b.Fault(document.Path(), "is not a trust policy; give statement %d a Principal and no Resource", i+1)
		}
	}
	return statements
}

// trustPolicy merges as Terraform's aws_iam_policy_document does: sources, then ours, then overrides.
func (a *Args) trustPolicy() input.String {
	return input.Derive(func(r *input.Reader) string {
		var own []iamdoc.Statement
		if a.Irsa == nil || a.usesPodIdentity() {
			own = append(own, iamdoc.PodIdentityTrust())
		}
		if a.Irsa != nil {
			own = append(own, iamdoc.IRSATrust(a.Irsa.OidcProviderArn.Read(r), a.Namespace.Read(r), a.ServiceAccount.Read(r)))
		}
		sources, overrides := statementsOf(a.IamRoleSourceAssumePolicyDocuments.Read(r)), statementsOf(a.IamRoleOverrideAssumePolicyDocuments.Read(r))
		return iamdoc.Render(iamdoc.Override(append(sources, own...), overrides...)...)
	})
}

func statementsOf(documents []string) (all []iamdoc.Statement) {
	for _, document := range documents {
		statements, _ := iamdoc.Parse(document) // validateTrust reports the error.
		all = append(all, statements...)
	}
	return all
}

func (b *builder) controllerRole() error {
	a := b.args
	if !a.CreateIamRole.Get() {
		return nil
	}
	spec := a.controllerRoleSpec()
	role, err := awsiam.NewRole(b.Scope, "controller", spec, to.String(a.trustPolicy()), pulumi.DeleteBeforeReplace(false))
	if err != nil {
		return err
	}
	if err := b.controllerPolicies(role); err != nil {
		return err
	}
	if err := role.AttachAll("controller-additional", a.IamRolePolicies); err != nil {
		return err
	}
	ready := slices.Clone(role.Grants)
	if a.usesPodIdentity() {
		association, err := awsiam.PodIdentity{
			Cluster: a.ClusterName, Namespace: a.Namespace, ServiceAccount: a.ServiceAccount, RoleARN: role.Arn, Tags: a.Tags,
		}.Associate(b.Scope, "pod-identity", role.Grants)
		if err != nil {
			return err
		}
		ready = append(ready, association)
	}
	b.foundation = append(append(b.foundation, role.Role), ready...)
	b.out.IamRoleName = to.After(role.Name, ready...)
	b.out.IamRoleArn = to.After(role.Arn, ready...)
	b.out.IamRoleUniqueID = role.UniqueId
	return nil
}
