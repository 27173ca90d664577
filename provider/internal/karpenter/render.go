package karpenter

import (
	"reflect"
	"strings"

	"github.com/kubenodes/pulumi-kubenodes/provider/internal/helmvalues"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/input"
)

type tree = helmvalues.Tree

// render writes a block as a chart or a CRD spells it. The tag key:"a.b" gives a field's place, and a
// field without it, or without a value, is left out.
func render(r *input.Reader, block any) tree {
	rendered, _ := renderValue(r, reflect.ValueOf(block)).(tree)
	return rendered
}

func renderValue(r *input.Reader, value reflect.Value) any {
	if marked, ok := value.Interface().(input.Any); ok {
		bare := marked.Untyped().Read(r)
		if bare == nil {
			return nil
		}
		value = reflect.ValueOf(bare)
	}
	switch value.Kind() {
	case reflect.Pointer:
		if value.IsNil() {
			return nil
		}
		return renderValue(r, value.Elem())
	case reflect.Slice:
		items := make([]any, value.Len())
		for i := range items {
			items[i] = renderValue(r, value.Index(i))
		}
		return items
	case reflect.Map:
		entries := tree{}
		for key, entry := range value.Seq2() {
			entries[key.String()] = entry.Interface()
		}
		return unlessEmpty(entries)
	case reflect.Struct:
		var fields []tree
		for _, field := range input.FieldsOf(value.Type()) {
			if place := strings.Split(field.Tag.Get("key"), "."); place[0] != "" {
				if rendered := renderValue(r, value.FieldByIndex(field.Index)); rendered != nil {
					fields = append(fields, helmvalues.At(rendered, place[0], place[1:]...))
				}
			}
		}
		return unlessEmpty(helmvalues.Merge(fields...))
	}
	return value.Interface()
}

// unlessEmpty drops an empty map, which a CRD's rules would count as a field that is set.
func unlessEmpty(entries tree) any {
	if len(entries) == 0 {
		return nil
	}
	return entries
}
