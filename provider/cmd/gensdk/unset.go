package main

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/pulumi/pulumi/pkg/v3/codegen/python"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

// Pulumi's Python and Node.js runtimes make an output for every input that a constructor names, set or
// not, and Python's wait for them is quadratic. A node group has over a hundred, so its constructor is
// rewritten to name only those that are set.

// assignment is how a generated constructor passes an input on, and how it should. Both format the input's name.
type assignment struct {
	spell         func(string) string
	always, ifSet string
}

var (
	inPython = assignment{python.PyName, `__props__.__dict__["%[1]s"] = %[1]s`, `if %[1]s is not None: `}
	inNodeJS = assignment{func(name string) string { return name }, `resourceInputs["%[1]s"] = args?.%[1]s;`, `if (args?.%[1]s !== undefined) `}
)

// skipUnset leaves alone an input that is also an output, whose line declares both.
func (a assignment) skipUnset(pkg *schema.Package, generated files) error {
	for _, resource := range pkg.Resources {
		if !resource.IsComponent {
			continue
		}
		constructor, rewritten := regexp.MustCompile(`['"]`+resource.Token+`['"][,;]`), false
		for path, source := range generated {
			if !constructor.Match(source) {
				continue
			}
			for _, property := range resource.InputProperties {
				if slices.ContainsFunc(resource.Properties, func(output *schema.Property) bool { return output.Name == property.Name }) {
					continue
				}
				name := a.spell(property.Name)
				line := regexp.MustCompile(`(?m)` + regexp.QuoteMeta(fmt.Sprintf(a.always, name)) + `$`)
				rewritten = rewritten || line.Match(source)
				source = line.ReplaceAll(source, fmt.Appendf(nil, a.ifSet+"$0", name))
			}
			generated[path] = source
		}
		if !rewritten {
			return fmt.Errorf("the constructor of %s no longer has the form that unset.go rewrites", resource.Token)
		}
	}
	return nil
}
