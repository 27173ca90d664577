// Package awsenv is the AWS account and region that a component works in, and the rules that AWS
// has for names, ARNs and tags.
package awsenv

import (
	"fmt"
	"strings"
	"sync"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/kubenodes/pulumi-kubenodes/provider/internal/check"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/input"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/lookup"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/scope"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/to"
)

// ProviderVersion is the version of pulumi-aws in go.mod.
const ProviderVersion = "6.83.4"

// providerPath takes the blame for lookups that no input causes.
const providerPath = "providers.aws"

var regionName = check.Matches(`[a-z]+(-[a-z]+)+-\d+`, "is not an AWS region; write it like eu-west-1")

// Env is made before validation and connected after the component is registered. Partition, Region and
// AccountID each start their lookup at the first call; a component that has the answer as an input
// may replace one.
type Env struct {
	Partition, Region, AccountID func() lookup.Result[string]

	scope  *scope.Scope
	region input.String
	arns   []input.String
}

// New checks the component's region input.
func New(s *scope.Scope, region input.String) *Env {
	s.Check(region, regionName)
	if s.HasSecrets {
		s.ForEveryChild(hideTagsAll)
	}
	if region.Marks().Secret {
		s.ForEveryChild(pulumi.AdditionalSecretOutputs([]string{"arn", "accessEntryArn", "associationArn", "availabilityZones", "region"}))
	}
	env := &Env{scope: s, region: region}
	env.Partition = once(s, "the AWS partition", func(r aws.GetPartitionResult) string { return r.Partition },
		func(options ...pulumi.InvokeOption) pulumi.Output {
			return aws.GetPartitionOutput(s.Ctx, aws.GetPartitionOutputArgs{}, options...)
		})
	env.Region = once(s, "the AWS region", func(r aws.GetRegionResult) string { return r.Name },
		func(options ...pulumi.InvokeOption) pulumi.Output {
			return aws.GetRegionOutput(s.Ctx, aws.GetRegionOutputArgs{}, options...)
		})
	env.AccountID = once(s, "the AWS account", func(r aws.GetCallerIdentityResult) string { return r.AccountId },
		func(options ...pulumi.InvokeOption) pulumi.Output {
			return aws.GetCallerIdentityOutput(s.Ctx, aws.GetCallerIdentityOutputArgs{}, options...)
		})
	return env
}

func once[T any](
	s *scope.Scope, what string, pick func(T) string, call func(...pulumi.InvokeOption) pulumi.Output,
) func() lookup.Result[string] {
	return sync.OnceValue(func() lookup.Result[string] {
		return lookup.Field(lookup.Start[T](s, lookup.Query{Path: providerPath, What: what, Call: call, SharedAs: what}), pick)
	})
}

// Connect applies the region input, and checks the partition of every ARN given to CheckARN.
// Neither waits for a call to AWS.
func (e *Env) Connect() error {
	if e.region.Given() {
		if _, passed := e.scope.Providers["aws"]; passed {
			e.checkProviderRegion()
		} else if err := e.createProvider(); err != nil {
			return err
		}
		e.Region = func() lookup.Result[string] { return lookup.Ready(e.region) }
	}
	e.checkPartitions()
	return e.scope.Err()
}

// checkProviderRegion refuses a mismatch: the provider's credentials cannot be copied to another
// region, and a guess could act in another account.
func (e *Env) checkProviderRegion() {
	if len(e.arns) > 0 {
		e.Partition() // It is needed next, so it starts now.
	}
	actual := e.Region()()
	wanted, wantedKnown := e.region.Known()
	if name, known := actual.Known(); known && wantedKnown && name != wanted {
		e.scope.Fault(e.region.Path(), "%q differs from %q, the region of the AWS provider that you passed; "+
			"pass a provider for that region, or remove one of the two", e.region, actual)
	}
}

// createProvider starts from the same keys as the engine's default provider, so that profile, role,
// endpoints and default tags carry over.
func (e *Env) createProvider() error {
	settings := pulumi.Map{}
	for key, value := range e.scope.Config {
		if name, ok := strings.CutPrefix(key, "aws:"); ok {
			name = strings.TrimPrefix(name, "config:")
			credential := name == "accessKey" || name == "secretKey" || name == "token"
			settings[name] = to.String(input.Marked(value, input.Marks{Secret: credential || e.scope.Ctx.IsConfigSecret(key)}))
		}
	}
	settings["region"] = to.String(e.region)
	var provider pulumi.ProviderResourceState
	if err := e.scope.Ctx.RegisterResource("pulumi:providers:aws", e.scope.ChildName("aws"), settings, &provider,
		e.scope.Child(pulumi.Version(ProviderVersion))); err != nil {
		return fmt.Errorf("creating the provider for the region: %w", err)
	}
	e.scope.UseProvider(&provider)
	return nil
}
