package main

import (
	"bytes"
	_ "embed"
	"text/template"

	dotnet "github.com/pulumi/pulumi-dotnet/pulumi-language-dotnet/v3/codegen"
	"github.com/pulumi/pulumi-java/pkg/codegen/java"
	gogen "github.com/pulumi/pulumi/pkg/v3/codegen/go"
	"github.com/pulumi/pulumi/pkg/v3/codegen/nodejs"
	"github.com/pulumi/pulumi/pkg/v3/codegen/python"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
)

const tool = "gensdk"

// files are contents by path.
type files = map[string][]byte

type language struct {
	dir string
	// generatedPart is the part of dir that is written anew, if that is not all of it.
	generatedPart string
	generate      func(*schema.Package) (files, error)
}

var languages = []language{
	{"go", "kubenodes", func(pkg *schema.Package) (files, error) { return gogen.GeneratePackage(tool, pkg, nil) }},
	{"nodejs", "", func(pkg *schema.Package) (files, error) {
		generated, err := nodejs.GeneratePackage(tool, pkg, nil, nil, false, nil)
		if err != nil {
			return nil, err
		}
		return generated, inNodeJS.skipUnset(pkg, generated)
	}},
	{"python", "", func(pkg *schema.Package) (files, error) {
		generated, err := python.GeneratePackage(tool, pkg, nil, nil)
		if err != nil {
			return nil, err
		}
		// pyproject.toml names this file, which the generator writes one level down.
		generated["README.md"] = generated["pulumi_"+pkg.Name+"/README.md"]
		return generated, inPython.skipUnset(pkg, generated)
	}},
	{"dotnet", "", func(pkg *schema.Package) (files, error) {
		pkg.LogoURL = "file:///docs/logo.png"
		return dotnet.GeneratePackage(tool, pkg, nil, nil)
	}},
	{"java", "", generateJava},
}

//go:embed pom.xml.tmpl
var pom string

// generateJava adds a Maven build, and the file from which Pulumi learns which plugin a jar needs.
func generateJava(pkg *schema.Package) (files, error) {
	needs, err := (&plugin.PulumiPluginJSON{
		Resource: true, Name: pkg.Name, Version: pkg.Version.String(), Server: pkg.PluginDownloadURL,
	}).JSON()
	if err != nil {
		return nil, err
	}
	if err := pkg.ImportLanguages(map[string]schema.Language{"java": java.Importer}); err != nil {
		return nil, err
	}
	var build bytes.Buffer
	if err := template.Must(template.New("pom").Parse(pom)).Execute(&build, pkg); err != nil {
		return nil, err
	}
	extra := files{"pom.xml": build.Bytes(), "src/main/resources/com/pulumi/" + pkg.Name + "/plugin.json": needs}
	return java.GeneratePackage(tool, pkg, extra, nil, false, false)
}
