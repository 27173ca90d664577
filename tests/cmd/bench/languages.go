//go:build linux

package main

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/kubenodes/pulumi-kubenodes/tests/cmd/bench/declared"
	"github.com/kubenodes/pulumi-kubenodes/tests/lab"
	"github.com/kubenodes/pulumi-kubenodes/tests/languages/userproject"
)

func languages() (failures error) {
	var c clouds
	defer c.close()
	if err := errors.Join(c.addAWS(), c.addGKE(), c.addKubernetes()); err != nil {
		return err
	}
	golang, goErr := c.program(goProgram)
	typeScript, typeScriptErr := c.script("examples/typescript", "bench.ts", (*userproject.Project).TypeScript)
	python, pythonErr := c.script("examples/python", "bench.py", (*userproject.Project).Python)
	yaml, yamlErr := c.program(lab.Options{Dir: home + "/testdata/yaml"})
	if err := errors.Join(goErr, typeScriptErr, pythonErr, yamlErr); err != nil {
		return err
	}
	yaml.write = writeYAML
	programs := []*program{golang, typeScript, python, yaml}

	// The first runs fill the caches of schemas and of compiled code.
	for i, p := range programs {
		if _, err := p.preview(workloads[i].resources(c.site, 1))(); err != nil {
			return err
		}
	}
	table("Each language", "Preview of", "Resources", "Go", "TypeScript", "Python", "YAML", "Target: 10×", "Rounds")
	for _, w := range workloads {
		failures = errors.Join(failures, c.inEach(programs, w))
	}
	return failures
}

// inEach prints a row for the usual size, and one for ten times it with how its time and memory grow.
func (c *clouds) inEach(programs []*program, w workload) error {
	var usual []sample
	for _, size := range []int{w.usual, 10 * w.usual} {
		var contenders []contender
		for _, p := range programs {
			contenders = append(contenders, p.preview(w.resources(c.site, size)))
		}
		got, count, err := inTurn(contenders...)
		if err != nil {
			return err
		}
		cells, linear := []any{w.name(size), programs[0].planned}, true
		for i, p := range programs {
			if p.planned != programs[0].planned {
				return fmt.Errorf("%s: one language plans %d resources, and another %d", w.name(size), programs[0].planned, p.planned)
			}
			cell := got[i].String()
			if usual != nil {
				cell += "; " + ratio(got[i].wall, usual[i].wall) + ", " + ratio(got[i].memory, usual[i].memory)
				linear = linear && got[i].wall <= 10*usual[i].wall && got[i].memory <= 10*usual[i].memory
			}
			cells = append(cells, cell)
		}
		target := ""
		if usual != nil {
			target = verdict(linear)
		}
		row(append(cells, target, count)...)
		usual = got
	}
	return nil
}

// script is a program of testdata, in an example's project.
func (c *clouds) script(example, file string, install func(*userproject.Project) (string, error)) (*program, error) {
	project, err := userproject.Copy(example)
	if err != nil {
		return nil, err
	}
	launch, err := install(project)
	if err := errors.Join(err, project.Add(file, home+"/testdata/"+file)); err != nil {
		return nil, err
	}
	p, err := c.program(lab.Options{Dir: example, Command: project.Command(launch + file)})
	if err == nil {
		p.write = func(_ string, resources []declared.Resource) error { return writeList(project.Dir, resources) }
	}
	return p, err
}

func writeYAML(dir string, resources []declared.Resource) error {
	byName := object{}
	for _, r := range resources {
		byName[r.Name] = object{"type": r.Type, "properties": r.Inputs}
	}
	return writeJSON(filepath.Join(dir, "Pulumi.yaml"), object{"name": "bench", "runtime": "yaml", "resources": byName})
}
