package terragrunt

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/rolecall/rolecall/internal/frontend/terraform/expr"
	"github.com/rolecall/rolecall/internal/frontend/terraform/remote"
	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/model/partial"
	"github.com/rolecall/rolecall/internal/source"
)

// A testHost is files by their absolute paths. It is the host of an estate and of its evaluator.
type testHost struct {
	files fstest.MapFS
	// skipped has the reasons of what was listed.
	skipped []string
}

func (h *testHost) ReadUnitFile(path string) (*source.File, error) {
	text, err := h.files.ReadFile(path[1:])
	return source.New(path, text), err
}

func (h *testHost) Exists(path string) bool {
	_, err := h.files.Stat(path[1:])
	return err == nil
}

func (h *testHost) ReadDir(dir string) ([]fs.DirEntry, error) { return h.files.ReadDir(dir[1:]) }
func (h *testHost) Skip(unchecked model.Unchecked)            { h.skipped = append(h.skipped, unchecked.Reason) }

// Remote has only the registry's modules.
func (*testHost) Remote(address string) (string, error) {
	if strings.HasPrefix(address, "tfr://") {
		return "/registry", nil
	}
	return "", remote.ErrNotFetched
}

// Outputs gives the dependency's folder as the output "dir".
func (*testHost) Outputs(dir, _ string, _ source.Range) (cty.Value, bool) {
	return cty.ObjectVal(map[string]cty.Value{"dir": cty.StringVal(dir)}), true
}

func (*testHost) UseCopy(remote.Package)                               {}
func (*testHost) Account() string                                      { return "111111111111" }
func (*testHost) FileFunction(string) (function.Function, bool)        { return function.Function{}, false }
func (*testHost) Template(string, string) (hclsyntax.Expression, bool) { return nil, false }
func (*testHost) Rendered(string, hcl.Range)                           {}
func (*testHost) Unreadable(string, hcl.Range)                         {}
func (*testHost) OverLimit(hcl.Range, string)                          {}

func newTestEstate(files ...map[string]string) *Estate {
	host := &testHost{files: fstest.MapFS{}}
	for _, some := range files {
		for path, text := range some {
			host.files[path[1:]] = &fstest.MapFile{Data: []byte(text + "\n")}
		}
	}
	holes := &partial.Holes{}
	return NewEstate(host, expr.New(holes, host), holes, map[string]string{"STAGE": "prod"})
}

func skipped(e *Estate) string { return strings.Join(e.host.(*testHost).skipped, "\n") }

var neighbours = map[string]string{
	"/modules/app/main.tf":          ``,
	"/live/prod/app/a.tfvars":       `x = 1`,
	"/live/prod/env.hcl":            `locals { name = "prod" }`,
	"/live/prod/other.hcl":          `inputs = { x = "other" }`,
	"/live/prod/maps.hcl":           `inputs = { m = { c = "3" } }`,
	"/live/prod/mixed.hcl":          includeRoot + includeDeep("maps.hcl") + `inputs = { m = { b = "2" } }`,
	"/live/prod/needs.hcl":          `dependency "vpc" { config_path = "../vpc" }`,
	"/live/prod/skips.hcl":          dependsOnVPC(`skip_outputs = true`),
	"/live/prod/loop.hcl":           `locals { x = read_terragrunt_config("../loop.hcl").locals.x }`,
	"/live/prod/vpc/terragrunt.hcl": includeRoot + `inputs = { name = "main" }`,
	"/live/root.hcl": `terraform { source = "${get_parent_terragrunt_dir()}/../modules//${basename(get_terragrunt_dir())}" }
		inputs = { x = "root:${path_relative_to_include()}", m = { a = "1", b = "1" } }`,
}

func read(text string) (*Unit, error) {
	return newTestEstate(neighbours, map[string]string{"/live/prod/app/terragrunt.hcl": text}).Unit("/live/prod/app")
}

func mustRead(t *testing.T, text string) *Unit {
	t.Helper()
	u, err := read(text)
	if err != nil {
		t.Fatal(err)
	}
	return u
}

// dependsOnVPC spells a dependency block with more arguments.
func dependsOnVPC(arguments ...string) string {
	return "dependency \"vpc\" {\nconfig_path = \"../vpc\"\n" + strings.Join(arguments, "\n") + "\n}\n"
}

const includeRoot = "include \"root\" { path = find_in_parent_folders(\"root.hcl\") }\n"

func includeDeep(path string) string {
	return "include \"deep\" {\npath = \"" + path + "\"\nmerge_strategy = \"deep\"\n}\n"
}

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
	{includeRoot + includeDeep("../other.hcl") + `inputs = { m = { b = "2" } }`, "m", "2"},
	{includeDeep("../../root.hcl") + `include "maps" { path = "../maps.hcl" }` + "\n" + `inputs = { m = { b = "2" } }`, "m", "1 2"},
	{includeRoot + includeDeep("../maps.hcl") + `inputs = { m = { b = "2" } }`, "m", "2 3"},
	{`inputs = read_terragrunt_config("../mixed.hcl").inputs`, "m", "2 3"},
	{includeDeep("../absent.hcl") + `inputs = { m = { b = "2" } }`, "m", "?"},
	{includeDeep("../absent.hcl") + `inputs = { x = "own" }`, "x", "own"},
	{`include { path = "../absent.hcl" }`, "x", "?"},
	{`inputs = { x = read_terragrunt_config(find_in_parent_folders("env.hcl")).locals.name }`, "x", "prod"},
	{`inputs = { x = read_terragrunt_config("absent.hcl", { locals = { name = "fallback" } }).locals.name }`, "x", "fallback"},
	{`inputs = { x = read_terragrunt_config("../loop.hcl").locals.x }`, "x", "?"},
	{`inputs = { x = dependency.vpc.outputs.id }`, "x", "?"},
	{`inputs = { x = get_env("HOME", "fallback") }`, "x", "fallback"},
	{`inputs = { x = get_env("STAGE", "fallback") }`, "x", "prod"},
	{`inputs = { x = get_env("HOME") }`, "x", "?"},
	{`inputs = { x = run_cmd("echo", "a") }`, "x", "?"},
	{`inputs = { x = yamldecode(sops_decrypt_file("a.tfvars")).x }`, "x", "?"},
	{`inputs = jsondecode(read_tfvars_file("a.tfvars"))`, "x", "1"},
	{`inputs = { x = try(read_terragrunt_config(find_in_parent_folders("absent.hcl")).locals.name, "none") }`, "x", "none"},
	{`inputs = read_terragrunt_config("../vpc").inputs`, "x", "root:prod/vpc"},
	{`inputs = { x = get_aws_account_id() }`, "x", "111111111111"},
	{"iam_role = \"arn:aws:iam::222222222222:role/a\"\n" + `inputs = { x = get_aws_account_id() }`, "x", "222222222222"},
	{"feature \"a\" { default = \"on\" }\n" + `inputs = { x = feature.a.value }`, "x", "on"},
	{dependsOnVPC(`mock_outputs = { dir = "mock" }`) + `inputs = { x = dependency.vpc.outputs.dir }`, "x", "/live/prod/vpc"},
	{dependsOnVPC(`mock_outputs = { dir = "mock" }`, `skip_outputs = true`) + `inputs = dependency.vpc.outputs`, "dir", "?"},
	{dependsOnVPC() + `include { path = "../skips.hcl" }` + "\ninputs = dependency.vpc.outputs", "dir", "/live/prod/vpc"},
	{dependsOnVPC() + includeDeep("../skips.hcl") + `inputs = dependency.vpc.outputs`, "dir", ""},
	{dependsOnVPC(`enabled = false`) + `inputs = { x = try(dependency.vpc.outputs.dir, "none") }`, "x", "none"},
	{dependsOnVPC(`enabled = get_env("A") == "a"`) + `inputs = { x = dependency.vpc.outputs.dir }`, "x", "?"},
	{dependsOnVPC() + `inputs = { x = dependency["vpc"].inputs.name }`, "x", "main"},
	{"include \"a\" { path = \"../needs.hcl\" }\n" + `inputs = { x = dependency.vpc.outputs.dir }`, "x", "/live/prod/vpc"},
	{`inputs = { x = read_terragrunt_config("../needs.hcl").dependency.vpc.outputs.dir }`, "x", "/live/vpc"},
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
		`"git::https://example.com/modules.git//app"`:                            "",
		`"git@example.com:team/modules.git//app"`:                                "",
		`"example.com/team/modules//app"`:                                        "",
		`"tfr:///team/app/aws?version=1.0.0"`:                                    "/registry",
		`"${get_env("MODULES", "/modules")}/app"`:                                "/modules/app",
		`get_env("STAGE") == "prod" ? "/modules/app" : "/other"`:                 "/modules/app",
		`get_env("A") == "a" ? "example.com/team/modules//app" : "/modules/app"`: "/modules/app",
		`"${get_env("A") == "a" ? "/absent" : "/modules"}//app"`:                 "/modules/app",
		`"${get_env("MODULES")}/app"`:                                            "",
	} {
		u, err := read(includeRoot + "terraform { source = " + address + " }")
		if err != nil || u.Module != want || (u.Unread.Kind != "") != (want == "") {
			t.Errorf("%s gives %+v, %v; want %q", address, u, err, want)
		}
	}
	if u, err := read(includeRoot); err != nil || u.Module != "/modules/app" {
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

func TestExtraArgumentsReplaceThoseOfTheirName(t *testing.T) {
	passing := func(name, file string) string {
		return fmt.Sprintf("extra_arguments %q {\ncommands = [\"apply\"]\nrequired_var_files = [%q]\n}\n", name, file)
	}
	u, err := newTestEstate(map[string]string{
		"/replaced.tfvars": "", "/kept.tfvars": "", "/own.tfvars": "",
		"/root.hcl":           "terraform {\n" + passing("a", "/replaced.tfvars") + passing("b", "/kept.tfvars") + "}",
		"/app/terragrunt.hcl": `include { path = "../root.hcl" }` + "\nterraform {\n" + passing("a", "/own.tfvars") + "}",
	}).Unit("/app")
	if err != nil {
		t.Fatal(err)
	}
	if paths, _ := u.VarFiles(); !slices.Equal(paths, []string{"/own.tfvars", "/kept.tfvars"}) {
		t.Errorf("got %v", paths)
	}
}

func TestWhatIsUnknownIsListed(t *testing.T) {
	for text, want := range map[string]string{
		`inputs = { x = get_env("TOKEN") }`:                                                   "pass --env TOKEN=VALUE",
		`inputs = { x = run_cmd("echo") }`:                                                    "nothing is run",
		`inputs = { x = sops_decrypt_file("a") }`:                                             "nothing is decrypted",
		`inputs = { x = read_tfvars_file("absent.tfvars") }`:                                  "absent.tfvars",
		`inputs = { x = values.x }`:                                                           "no stack",
		`terraform { source = get_terraform_command() == "plan" ? "/modules/app" : "/live" }`: "only one choice was read",
	} {
		u := mustRead(t, text)
		u.Input("x")
		if got := skipped(u.Estate); !strings.Contains(got, want) {
			t.Errorf("%s lists %q, want %q", text, got, want)
		}
	}
}

func TestExclusion(t *testing.T) {
	for text, want := range map[string]bool{
		`skip = true`:                                      true,
		`skip = get_env("A") == "a"`:                       false,
		"exclude {\nif = true\nactions = [\"all\"]\n}":     true,
		"exclude {\nif = true\nactions = [\"destroy\"]\n}": false,
		"exclude {\nif = false\nactions = [\"apply\"]\n}":  false,
	} {
		if _, got := mustRead(t, text).Exclusion(); got != want {
			t.Errorf("%s gives %t", text, got)
		}
	}
}

func TestJSON(t *testing.T) {
	for _, include := range []string{`{"path": "../../root.hcl"}`, `{"root": {"path": "../../root.hcl"}}`} {
		text := `{"include": ` + include + `, "locals": {"a": "b"}, "inputs": {"y": "${local.a}"}}`
		u, err := newTestEstate(neighbours, map[string]string{"/live/prod/app/terragrunt.hcl.json": text}).Unit("/live/prod/app")
		if err != nil {
			t.Fatal(err)
		}
		if got := u.Module + " " + spell(u, u.Input("y")); got != "/modules/app b" {
			t.Errorf("%s gives %s", text, got)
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
		u.State()
		u.Generate(func(string) *source.File { return nil })
	})
}
