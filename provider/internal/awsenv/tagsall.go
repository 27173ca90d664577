package awsenv

import (
	"reflect"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// hideTagsAll keeps secret tags secret. pulumi-aws copies them, bare, into an output tagsAll and, in v6,
// into an input of that name. The engine makes a provider's input secret if ours of the same name was, so
// ours is a secret null, which the provider takes for unset.
var hideTagsAll = pulumi.Composite(
	pulumi.AdditionalSecretOutputs([]string{"tagsAll"}),
	pulumi.Transformations([]pulumi.ResourceTransformation{
		func(child *pulumi.ResourceTransformationArgs) *pulumi.ResourceTransformationResult {
			if !strings.HasPrefix(child.Type, "aws:") {
				return nil
			}
			inputs := byName(child.Props)
			if inputs["tags"] != nil {
				inputs["tagsAll"] = pulumi.ToSecret((*string)(nil))
			}
			return &pulumi.ResourceTransformationResult{Props: inputs, Opts: child.Opts}
		},
	}),
)

// byName turns an SDK's args, which have no field for tagsAll, into a map.
func byName(args pulumi.Input) pulumi.Map {
	if inputs, ok := args.(pulumi.Map); ok {
		return inputs
	}
	inputs, fields := pulumi.Map{}, reflect.ValueOf(args).Elem()
	for field := range args.ElementType().Fields() {
		if value, set := fields.FieldByName(field.Name).Interface().(pulumi.Input); set {
			inputs[field.Tag.Get("pulumi")] = value
		}
	}
	return inputs
}
