package nodegroup

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/kubenodes/pulumi-kubenodes/provider/internal/awsenv"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/input"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/to"
)

// tree holds a child's inputs by pulumi-aws's names. A branch is a tree or a []tree, and a leaf is
// an input.Value, a pulumi.Input or a bare value.
//
// The EC2 and Auto Scaling children are registered from trees, by token. Some two hundred fields
// then pass through without a line each, and the plugin is spared the SDK's largest package.
type tree = map[string]any

// mirror copies a block to a tree, leaving out what is unset. The tag aws:"name,text" gives a field's
// name where the provider's differs ("-" for none), and says that the provider wants it as text.
func mirror(block any) tree {
	mirrored, _ := mirrorValue(reflect.ValueOf(block)).(tree)
	if mirrored == nil {
		return tree{}
	}
	return mirrored
}

func mirrorValue(source reflect.Value) any {
	if source.Kind() == reflect.Pointer {
		if source.IsNil() {
			return nil
		}
		source = source.Elem()
	}
	if leaf, ok := source.Interface().(input.Any); ok {
		if untyped := leaf.Untyped(); untyped.Present() {
			return untyped
		}
		return nil
	}
	if source.Kind() != reflect.Struct {
		return mirrorItems(source)
	}
	mirrored := tree{}
	for _, field := range input.FieldsOf(source.Type()) {
		name, form, _ := strings.Cut(field.Tag.Get("aws"), ",")
		item := mirrorValue(source.FieldByIndex(field.Index))
		if item == nil || name == "-" {
			continue
		}
		if form == "text" {
			item = input.Map(item.(input.Value[any]), func(v any) any { return fmt.Sprint(v) })
		}
		if name == "" {
			name = field.Key
		}
		mirrored[name] = item
	}
	return mirrored
}

// mirrorItems makes a list of a list of blocks, or of a map of blocks in key order.
func mirrorItems(source reflect.Value) any {
	if source.Len() == 0 {
		return nil
	}
	var items []tree
	for _, item := range itemsOf(source) {
		items = append(items, mirror(item.Interface()))
	}
	return items
}

func itemsOf(collection reflect.Value) (items []reflect.Value) {
	if collection.Kind() == reflect.Slice {
		for _, item := range collection.Seq2() {
			items = append(items, item)
		}
		return items
	}
	keys := collection.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
	for _, key := range keys {
		items = append(items, collection.MapIndex(key))
	}
	return items
}

// isGiven reports whether the caller set an input, or anything in a block.
func isGiven(source reflect.Value) bool {
	switch source.Kind() {
	case reflect.Pointer:
		return !source.IsNil()
	case reflect.Slice, reflect.Map:
		return source.Len() > 0
	}
	if leaf, ok := source.Interface().(input.Any); ok {
		return leaf.Given()
	}
	return len(givenIn(source.Interface())) > 0
}

// givenIn lists the fields that the caller set in groups of top-level inputs.
func givenIn(groups ...any) (paths []input.Path) {
	for _, group := range groups {
		source := reflect.ValueOf(group)
		for _, field := range input.FieldsOf(source.Type()) {
			if isGiven(source.FieldByIndex(field.Index)) {
				paths = append(paths, input.Path(field.Key))
			}
		}
	}
	return paths
}

// with adds entries to a tree.
func with(base, more tree) tree {
	maps.Copy(base, more)
	return base
}

// bare reads a tree that has no pulumi.Input in it.
func bare(r *input.Reader, node any) any {
	switch node := node.(type) {
	case input.Any:
		return node.Untyped().Read(r)
	case []tree:
		items := make([]any, len(node))
		for i, item := range node {
			items[i] = bare(r, item)
		}
		return items
	case tree:
		entries := tree{}
		for key, item := range node {
			if read := bare(r, item); read != nil {
				entries[key] = read
			}
		}
		return entries
	}
	return node
}

// encode prefers literals, since each output costs a goroutine. It gives nil for what is absent.
func encode(node any) pulumi.Input {
	switch node := node.(type) {
	case pulumi.Input:
		return node
	case input.Any:
		leaf := node.Untyped()
		if marks := leaf.Marks(); leaf.Present() && (marks.Unknown || marks.Secret || len(marks.Deps) > 0) {
			return to.Output[pulumi.AnyOutput](leaf)
		}
		return encode(leaf.Get())
	case tree:
		entries := make(pulumi.Map, len(node))
		for key, item := range node {
			if encoded := encode(item); encoded != nil {
				entries[key] = encoded
			}
		}
		return entries
	case []tree:
		items := make(pulumi.Array, len(node))
		for i, item := range node {
			items[i] = encode(item)
		}
		return items
	}
	return literal(node)
}

func literal(leaf any) pulumi.Input {
	switch leaf := leaf.(type) {
	case nil:
		return nil
	case string:
		return pulumi.String(leaf)
	case bool:
		return pulumi.Bool(leaf)
	case int:
		return pulumi.Int(leaf)
	case float64:
		return pulumi.Float64(leaf)
	case []string:
		return pulumi.ToStringArray(leaf)
	case []int:
		return pulumi.ToIntArray(leaf)
	case map[string]string:
		return pulumi.ToStringMap(leaf)
	}
	return pulumi.Any(leaf)
}

// register creates an AWS child. state declares only the outputs that are read.
func (b *builder) register(token, suffix string, inputs tree, state pulumi.Resource, options ...pulumi.ResourceOption) error {
	options = append(options, pulumi.Version(awsenv.ProviderVersion))
	for name, repeatedIn := range input.Sorted(echoes) {
		if given, ok := inputs[name].(input.Any); ok {
			options = append(options, to.Echoing(given, repeatedIn...))
		}
	}
	if err := b.Ctx.RegisterResource(token, b.ChildName(suffix), encode(inputs), state, b.Child(options...)); err != nil {
		return fmt.Errorf("creating %s: %w", b.ChildName(suffix), err)
	}
	return nil
}

// echoes are the outputs in which the provider repeats an input under another name.
var echoes = map[string][]string{"name": {"arn", "namePrefix"}, "namePrefix": {"arn", "name"}}

// when is the value if a condition holds, and absent otherwise.
func when[T any](condition bool, v input.Value[T]) input.Value[T] {
	if condition {
		return v
	}
	return input.Value[T]{}.At(v.Path())
}
