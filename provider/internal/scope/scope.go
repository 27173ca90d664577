// Package scope is what a constructor works in: its faults, and the parent of its children.
package scope

import (
	"fmt"
	"slices"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/kubenodes/pulumi-kubenodes/provider/internal/check"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/names"
)

// Request is what the engine says about one component, apart from its inputs.
type Request struct {
	Token string
	// Name is the component's name in the program. It changes when the component is renamed, so
	// pin.Record any cloud name that is made from it.
	Name    string
	Options pulumi.ResourceOption
	// Providers holds a reference for each package whose provider the caller passed.
	Providers map[string]string
	// Config is the stack's whole configuration.
	Config map[string]string
	// Answers holds the lookups that the components of one preview share. It is nil in an update.
	Answers *sync.Map
	// HasSecrets reports whether any input holds a secret.
	HasSecrets bool
}

// Scope is one construction of one component.
type Scope struct {
	Request
	*check.Faults
	Ctx *pulumi.Context

	component *pulumi.ResourceState
	provider  pulumi.ProviderResource
	common    []pulumi.ResourceOption
}

// New is a scope with no faults and nothing registered.
func New(ctx *pulumi.Context, request Request) *Scope {
	return &Scope{Request: request, Faults: &check.Faults{}, Ctx: ctx}
}

// Register returns the faults found so far. If there are none, it registers the component, which
// lookups and children need as their parent.
func (s *Scope) Register() error {
	if err := s.Err(); err != nil {
		return err
	}
	s.component = &pulumi.ResourceState{}
	if err := s.Ctx.RegisterComponentResource(s.Token, s.Name, s.component, s.Options); err != nil {
		return fmt.Errorf("registering the component: %w", err)
	}
	return nil
}

// RegisterDisabled registers a component that is switched off, whatever its other inputs are.
func (s *Scope) RegisterDisabled() error {
	s.Faults = &check.Faults{}
	return s.Register()
}

// Component is the registered component, or nil.
func (s *Scope) Component() pulumi.Resource {
	if s.component == nil {
		return nil
	}
	return s.component
}

// UseProvider makes later children and lookups of the provider's package use it.
// No other component has that provider, so none shares its answers.
func (s *Scope) UseProvider(provider pulumi.ProviderResource) { s.provider, s.Answers = provider, nil }

// ChildName is a child's name in the stack. Starting with the component's name lets the engine
// carry the component's aliases over to it. Child names are public API.
func (s *Scope) ChildName(suffix string) string {
	if suffix == "" {
		return s.Name
	}
	return s.Name + "-" + suffix
}

// StackID tells this stack from the others of its backend. It changes when the stack is renamed.
func (s *Scope) StackID() string {
	return names.Hash(s.Ctx.Organization()+" "+s.Ctx.Project()+" "+s.Ctx.Stack(), 16)
}

// ForEveryChild adds an option to all later children.
func (s *Scope) ForEveryChild(option pulumi.ResourceOption) { s.common = append(s.common, option) }

// Child gives the options of a child: its parent and provider, and any others.
func (s *Scope) Child(options ...pulumi.ResourceOption) pulumi.ResourceOption {
	all := []pulumi.ResourceOption{pulumi.Parent(s.component)}
	if s.provider != nil {
		all = append(all, pulumi.Providers(s.provider))
	}
	return pulumi.Composite(slices.Concat(all, options, s.common)...)
}

// InvokeOptions make a lookup use the same provider as the children.
func (s *Scope) InvokeOptions() []pulumi.InvokeOption {
	options := []pulumi.InvokeOption{pulumi.Parent(s.component)}
	if s.provider != nil {
		options = append(options, pulumi.Provider(s.provider))
	}
	return options
}

// Info tells the user something that needs no action.
func (s *Scope) Info(format string, args ...any) {
	// A message that cannot be delivered is no reason to stop an update.
	_ = s.Ctx.Log.Info(fmt.Sprintf(format, args...), &pulumi.LogArgs{Resource: s.Component()})
}

// FlushWarnings shows the warnings recorded so far. The provider calls it when a constructor returns.
func (s *Scope) FlushWarnings() {
	for _, warning := range s.TakeWarnings() {
		_ = s.Ctx.Log.Warn(warning, &pulumi.LogArgs{Resource: s.Component()})
	}
}

// Run takes a constructor's steps in order, and stops at the first error or fault.
func (s *Scope) Run(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
		if err := s.Err(); err != nil {
			return err
		}
	}
	return nil
}
