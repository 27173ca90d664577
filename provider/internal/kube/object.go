// Package kube registers Helm releases and Kubernetes objects. It goes by token, because the SDK's
// typed packages would double the size of the plugin.
package kube

import (
	"fmt"
	"maps"
	"strings"

	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/utilities"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/kubenodes/pulumi-kubenodes/provider/internal/input"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/scope"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/to"
)

// Object is a Kubernetes object with an exact name. Absent values are left out.
type Object struct {
	APIVersion, Kind    string
	Name, Namespace     input.String
	Labels, Annotations input.StringMap
	Finalizers          input.Strings
	// Fields are what stands beside the metadata, such as spec.
	Fields pulumi.Map
}

// Create registers the object as a child.
func (o Object) Create(s *scope.Scope, suffix string, options ...pulumi.ResourceOption) (pulumi.Resource, error) {
	inputs := pulumi.Map{
		"apiVersion": pulumi.String(o.APIVersion),
		"kind":       pulumi.String(o.Kind),
		"metadata": pulumi.Map{
			"name":        to.String(o.Name),
			"namespace":   to.String(o.Namespace),
			"labels":      to.StringMap(o.Labels),
			"annotations": to.StringMap(input.Merge(o.Annotations, fieldManager(s))),
			"finalizers":  to.Strings(o.Finalizers),
		},
	}
	maps.Copy(inputs, o.Fields)
	module := o.APIVersion
	if !strings.Contains(module, "/") {
		module = "core/" + module
	}
	return register(s, "kubernetes:"+module+":"+o.Kind, suffix, inputs, options)
}

// fieldManager is one name for all runs of a stack. The provider's own is random, so an object that a killed
// update left would keep a second owner, with which every later edit conflicts.
func fieldManager(s *scope.Scope) input.StringMap {
	return input.Of(map[string]string{"pulumi.com/patchFieldManager": "kubenodes-" + s.StackID()})
}

// NewSecret creates an opaque Secret with the metadata of the object.
func NewSecret(
	s *scope.Scope, suffix string, object Object, data pulumi.StringMapInput, options ...pulumi.ResourceOption,
) (pulumi.Resource, error) {
	object.APIVersion, object.Kind = "v1", "Secret"
	object.Fields = pulumi.Map{"type": pulumi.String("Opaque"), "stringData": pulumi.ToSecret(data)}
	return object.Create(s, suffix, pulumi.AdditionalSecretOutputs([]string{"data", "stringData"}), pulumi.Composite(options...))
}

// register asks for the provider version of the SDK in go.mod, as the SDK's own constructors do.
func register(s *scope.Scope, token, suffix string, inputs pulumi.Map, options []pulumi.ResourceOption) (pulumi.Resource, error) {
	// An object's metadata lists the keys of all its maps, and a release names its objects after its values.
	options = append(options, s.Gathering("metadata", "status", "resourceNames", "manifest"))
	var child struct{ pulumi.CustomResourceState }
	if err := s.Ctx.RegisterResource(token, s.ChildName(suffix), inputs, &child,
		s.Child(utilities.PkgResourceDefaultOpts(options)...)); err != nil {
		return nil, fmt.Errorf("registering %s %s: %w", token, s.ChildName(suffix), err)
	}
	return &child, nil
}
