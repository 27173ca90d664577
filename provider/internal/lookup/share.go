package lookup

import (
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/kubenodes/pulumi-kubenodes/provider/internal/input"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/scope"
)

// question is all that an answer depends on.
type question struct {
	answer reflect.Type
	text   string
}

// ask makes a query's call, unless another component of this preview has. It returns the wait for the answer.
func ask[T any](s *scope.Scope, query Query, after []pulumi.Resource) func() (input.Value[T], error) {
	options := append(s.InvokeOptions(), pulumi.DependsOn(after))
	own := sync.OnceValue(func() pulumi.Output { return query.Call(options...) })
	call, borrowed := any(own), false
	if key, shared := questionOf[T](s, query, after); shared {
		call, borrowed = s.Answers.LoadOrStore(key, own)
	}
	output := call.(func() pulumi.Output)()
	return func() (input.Value[T], error) {
		answer, err := input.Await[T](s.Ctx.Context(), output)
		switch {
		case !borrowed:
			return answer, err
		case err != nil:
			// The call also fails when the component that made it ends early.
			return input.Await[T](s.Ctx.Context(), own())
		}
		marks := answer.Marks()
		marks.Deps = after
		return input.Marked(answer.Get(), marks), nil
	}
}

func questionOf[T any](s *scope.Scope, query Query, after []pulumi.Resource) (key question, shared bool) {
	if s.Answers == nil || query.SharedAs == "" {
		return key, false
	}
	var arguments, urns []string
	for _, argument := range query.Arguments {
		arguments = append(arguments, argument.Get())
	}
	// The engine answers with an unknown value while one of these is still to be created.
	for _, resource := range after {
		urn, err := input.Await[pulumi.URN](s.Ctx.Context(), resource.URN())
		if err != nil {
			return key, false
		}
		urns = append(urns, string(urn.Get()))
	}
	slices.Sort(urns)
	return question{reflect.TypeFor[T](), fmt.Sprintf("%q %q %q %q", query.SharedAs, arguments, urns, s.Providers)}, true
}

// Pooled gives the components of a preview the answer of one wide search, which they must not change. The
// narrow search, for this component alone, serves in an update and when another's wide one has failed.
func Pooled[T any](s *scope.Scope, sharedAs string, wide, narrow func() Result[T]) Result[T] {
	key, shared := questionOf[Result[T]](s, Query{SharedAs: sharedAs}, nil)
	if !shared {
		return narrow()
	}
	start, borrowed := s.Answers.LoadOrStore(key, sync.OnceValue(wide))
	result := start.(func() Result[T])()
	return sync.OnceValue(func() input.Value[T] {
		if borrowed && result().Marks().Unknown {
			return narrow()()
		}
		return result()
	})
}
