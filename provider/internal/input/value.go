// Package input holds a component's inputs as ordinary Go values.
//
// The engine resolves every input before it asks for a component, so nothing here waits. A Value
// keeps what a Pulumi output would keep (unknown, secret, dependencies) and the path it came from.
package input

import (
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

const redacted = "[secret]"

// The kinds of Value that package to can send to a child.
//
//nolint:revive // A comment on each would only repeat its name.
type (
	String    = Value[string]
	Bool      = Value[bool]
	Int       = Value[int]
	Float     = Value[float64]
	Strings   = Value[[]string]
	Ints      = Value[[]int]
	StringMap = Value[map[string]string]
	Object    = Value[map[string]any]
)

// Marks are what a value passes on to everything that is made from it.
type Marks struct {
	Unknown bool
	Secret  bool
	Deps    []pulumi.Resource
}

// Join gives the marks of a value made from both.
func (m Marks) Join(other Marks) Marks {
	m.Unknown = m.Unknown || other.Unknown
	m.Secret = m.Secret || other.Secret
	for _, dep := range other.Deps {
		if !slices.Contains(m.Deps, dep) {
			m.Deps = append(slices.Clip(m.Deps), dep)
		}
	}
	return m
}

// Any is a Value of any type.
type Any interface {
	Path() Path
	Given() bool
	Present() bool
	Marks() Marks
	Untyped() Value[any]
}

type header struct {
	path       Path
	given      bool
	present    bool
	secretKeys bool
	marks      Marks
}

// Path is where the value, or the input that it was mapped from, stands in the caller's program.
func (h header) Path() Path { return h.path }

// Given reports whether the caller set the value. An unknown value counts; a default does not.
func (h header) Given() bool { return h.given }

// Present reports whether the value is given or has a default.
func (h header) Present() bool { return h.present }

// Marks are the value's marks.
func (h header) Marks() Marks { return h.marks }

// Value is an input, or something made from inputs. The zero Value is absent.
type Value[T any] struct {
	header
	value T
}

// Of is a known value with no marks.
func Of[T any](value T) Value[T] { return Marked(value, Marks{}) }

// Unknown is a value that a preview cannot know.
func Unknown[T any]() Value[T] {
	return Value[T]{header: header{present: true, marks: Marks{Unknown: true}}}
}

// Marked is a value with the given marks.
func Marked[T any](value T, marks Marks) Value[T] {
	result := Value[T]{header: header{present: true, marks: marks}}
	if !marks.Unknown {
		result.value = value
	}
	return result
}

// Get is the bare value, zero if absent or unknown. It is for plain inputs and for rules: whatever
// goes to a child must keep its marks, through Map or Read.
func (v Value[T]) Get() T { return v.value }

// Known is the bare value, and whether there is one that a rule can judge.
func (v Value[T]) Known() (T, bool) { return v.value, v.present && !v.marks.Unknown }

// Untyped is v for code that handles values of every type alike.
func (v Value[T]) Untyped() Value[any] { return Map(v, func(value T) any { return value }) }

// Or is v if present, else the fallback at v's path.
func (v Value[T]) Or(fallback Value[T]) Value[T] {
	if v.present {
		return v
	}
	fallback.given = false
	return fallback.At(v.path)
}

// At is v under another path.
func (v Value[T]) At(path Path) Value[T] {
	v.path = path
	return v
}

// With is v with more marks.
func (v Value[T]) With(marks Marks) Value[T] {
	v.marks = v.marks.Join(marks)
	if marks.Unknown {
		var zero T
		v.value = zero
	}
	return v
}

// Format lets a message quote a Value with any verb, and never shows a secret.
func (v Value[T]) Format(state fmt.State, verb rune) {
	switch {
	case v.marks.Secret:
		_, _ = fmt.Fprint(state, redacted)
	case v.marks.Unknown:
		_, _ = fmt.Fprint(state, "[unknown]")
	default:
		_, _ = fmt.Fprintf(state, fmt.FormatString(state, verb), v.value)
	}
}

// Map converts a known value. The path and marks stay, and so does being absent or unknown.
func Map[A, B any](v Value[A], convert func(A) B) Value[B] {
	result := Value[B]{header: v.header}
	if value, ok := v.Known(); ok {
		result.value = convert(value)
	}
	return result
}

// Items are the items of a known list, each with its own path and the list's marks.
func Items[T any](list Value[[]T]) []Value[T] {
	items := make([]Value[T], len(list.value))
	for i, item := range list.value {
		items[i] = Value[T]{list.header, item}.At(list.path.Index(i))
	}
	return items
}

// Entries yields the key and value of each entry of a known map, in key order. Both have the
// entry's path.
func Entries[T any](m Value[map[string]T]) iter.Seq2[String, Value[T]] {
	return func(yield func(String, Value[T]) bool) {
		for name, item := range Sorted(m.value) {
			value := Value[T]{m.header, item}.At(m.path.entry(name, m.secretKeys))
			key := String{value.header, name}
			key.marks.Secret = m.secretKeys
			if !yield(key, value) {
				return
			}
		}
	}
}

// Sorted yields a map in key order, so that equal inputs give equal children.
func Sorted[T any](m map[string]T) iter.Seq2[string, T] {
	return func(yield func(string, T) bool) {
		for _, key := range slices.Sorted(maps.Keys(m)) {
			if !yield(key, m[key]) {
				return
			}
		}
	}
}

// Merge joins maps; a later one wins by key. It is absent if all of them are.
func Merge[T any](sources ...Value[map[string]T]) Value[map[string]T] {
	merged := Derive(func(r *Reader) map[string]T {
		all := map[string]T{}
		for _, source := range sources {
			maps.Copy(all, source.Read(r))
		}
		return all
	})
	merged.present = slices.ContainsFunc(sources, Value[map[string]T].Present)
	merged.secretKeys = slices.ContainsFunc(sources, func(m Value[map[string]T]) bool { return m.secretKeys })
	return merged
}
