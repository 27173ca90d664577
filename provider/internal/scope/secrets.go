package scope

import "github.com/pulumi/pulumi/sdk/v3/go/pulumi"

// The engine makes a child's output secret only if the input of the same name is. Providers also
// repeat inputs under other names, and a refresh reads one child's inputs into another's outputs.

// Gathering is an option for a child whose outputs of these names gather what many inputs or other
// children say. They are secret if any input of the component is.
func (s *Scope) Gathering(names ...string) pulumi.ResourceOption {
	if !s.HasSecrets {
		names = nil
	}
	return pulumi.AdditionalSecretOutputs(names)
}
