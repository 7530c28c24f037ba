package terragrunt

import (
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/rolecall/rolecall/internal/frontend/terraform/expr"
	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/model/partial"
	"github.com/rolecall/rolecall/internal/source"
)

// An estate is files by their absolute paths. It is the host of a unit and of its evaluator.
type estate map[string]string

func (e estate) ReadUnitFile(path string) (*source.File, error) {
	if !e.Exists(path) {
		return nil, fs.ErrNotExist
	}
	return source.New(path, []byte(e[path])), nil
}

func (estate) Outputs(string, source.Range) cty.Value               { return cty.StringVal(partial.Anonymous) }
func (e estate) Exists(path string) bool                            { return e[path] != "" }
func (estate) Skip(model.Unchecked)                                 {}
func (estate) FileFunction(string) (function.Function, bool)        { return function.Function{}, false }
func (estate) Template(string, string) (hclsyntax.Expression, bool) { return nil, false }
func (estate) Rendered(string, hcl.Range)                           {}
func (estate) Unreadable(string, hcl.Range)                         {}
func (estate) OverLimit(hcl.Range, string)                          {}

func read(text string) (*Unit, error) {
	files := estate{
		"/live/prod/app/terragrunt.hcl": text + "\n",
		"/live/prod/app/a.tfvars":       `x = 1`,
		"/live/prod/env.hcl":            `locals { name = "prod" }`,
		"/live/prod/other.hcl":          `inputs = { x = "other" }`,
		"/live/prod/loop.hcl":           `locals { x = read_terragrunt_config("../loop.hcl").locals.x }`,
		"/live/root.hcl": `terraform { source = "${get_parent_terragrunt_dir()}/../modules//${basename(get_terragrunt_dir())}" }
			inputs = { x = "root:${path_relative_to_include()}", m = { a = "1", b = "1" } }`,
	}
	return Read("/live/prod/app", expr.New(&partial.Holes{}, files), files)
}

const includeRoot = "include \"root\" { path = find_in_parent_folders(\"root.hcl\") }\n"

// spell gives "?" for what is unknown, and "" for null.
func spell(u *Unit, value cty.Value) string {
	if value.IsNull() {
		return ""
	}
	if text, ok := expr.Text(value); ok && partial.Known(text) {
		return text
	} else if ok {
		return "?"
	}
	elements, _ := u.evaluator.Elements(value)
	var items []string
	for _, element := range elements {
		items = append(items, spell(u, element.Value))
	}
	return strings.Join(items, " ")
}

var inputs = []struct{ text, name, want string }{
	{``, "x", ""},
	{includeRoot, "x", "root:prod/app"},
	{includeRoot + `inputs = { x = "own" }`, "x", "own"},
	{includeRoot + `include "other" { path = "../other.hcl" }`, "x", "other"},
	{includeRoot + `inputs = { m = { b = "2" } }`, "m", "2"},
	{"include {\npath = \"../../root.hcl\"\nmerge_strategy = \"deep\"\n}\n" + `inputs = { m = { b = "2" } }`, "m", "1 2"},
	{"include {\npath = \"../../root.hcl\"\nmerge_strategy = \"no_merge\"\n}", "x", ""},
	{`include { path = "../absent.hcl" }`, "x", "?"},
	{`inputs = { x = read_terragrunt_config(find_in_parent_folders("env.hcl")).locals.name }`, "x", "prod"},
	{`inputs = { x = read_terragrunt_config("absent.hcl", { locals = { name = "fallback" } }).locals.name }`, "x", "fallback"},
	{`inputs = { x = read_terragrunt_config("../loop.hcl").locals.x }`, "x", "?"},
	{`inputs = { x = dependency.vpc.outputs.id }`, "x", "?"},
	{`inputs = { x = get_env("HOME", "fallback") }`, "x", "?"},
	{includeRoot + `inputs = merge({ y = 1 }, dependency.vpc.outputs)`, "x", "?"},
}

func TestInputs(t *testing.T) {
	for _, test := range inputs {
		u, err := read(test.text)
		if err != nil {
			t.Fatal(err)
		}
		if got := spell(u, u.Input(test.name)); got != test.want {
			t.Errorf("%s\n%s is %q, want %q", test.text, test.name, got, test.want)
		}
	}
}

func TestSource(t *testing.T) {
	for address, want := range map[string]string{
		`"../../../modules//app"`:      "/modules/app",
		`"."`:                          "/live/prod/app",
		`"modules/app"`:                "/live/prod/app/modules/app",
		`"file:///modules/app?ref=v1"`: "/modules/app",
		`"git::https://example.com/modules.git//app"`: "",
		`"git@example.com:team/modules.git//app"`:     "",
		`"example.com/team/modules//app"`:             "",
		`"tfr:///team/app/aws?version=1.0.0"`:         "",
		`"${get_env("MODULES")}/app"`:                 "",
	} {
		u, err := read(includeRoot + "terraform { source = " + address + " }")
		if err != nil || u.Source != want || u.Elsewhere != (want == "") {
			t.Errorf("%s gives %+v, %v; want %q", address, u, err, want)
		}
	}
	if u, err := read(includeRoot); err != nil || u.Source != "/modules/app" {
		t.Errorf("an included source gives %+v, %v", u, err)
	}
}

func TestVarFiles(t *testing.T) {
	found := []string{"/live/prod/app/a.tfvars"}
	for arguments, want := range map[string]struct {
		paths    []string
		complete bool
	}{
		`optional_var_files = ["a.tfvars", "absent.tfvars"]`: {found, true},
		`arguments = ["-lock=false", "-var-file=a.tfvars"]`:  {found, true},
		`required_var_files = ["absent.tfvars"]`:             {nil, false},
		`arguments = ["-var", "x=1"]`:                        {nil, false},
		`env_vars = { TF_VAR_x = "1" }`:                      {nil, false},
	} {
		u, err := read("terraform {\nextra_arguments \"a\" {\ncommands = [\"apply\"]\n" + arguments + "\n}\n}")
		if err != nil {
			t.Fatal(err)
		}
		if paths, complete := u.VarFiles(); !slices.Equal(paths, want.paths) || complete != want.complete {
			t.Errorf("%s gives %v, %t", arguments, paths, complete)
		}
	}
}

// FuzzRead fails by a panic, or by an error without a place.
func FuzzRead(f *testing.F) {
	for _, test := range inputs {
		f.Add(test.text)
	}
	f.Add("terraform {\nsource = \"a\"\nextra_arguments \"a\" {\ncommands = [\"apply\"]\narguments = [\"-var-file=a\"]\n}\n}")
	f.Fuzz(func(t *testing.T, text string) {
		u, err := read(text)
		if err != nil {
			if !strings.Contains(err.Error(), ".hcl") {
				t.Errorf("the error names no file: %v", err)
			}
			return
		}
		u.Input("x")
		u.Input("m")
		u.VarFiles()
	})
}
