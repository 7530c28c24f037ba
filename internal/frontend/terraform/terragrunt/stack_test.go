package terragrunt

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func componentText(kind, name, from, more string) string {
	return fmt.Sprintf("%s %q {\nsource = %q\npath = %q\n%s\n}\n", kind, name, from, name, more)
}

var stacked = map[string]string{
	"/live/root.hcl": `inputs = { key = path_relative_to_include() }`,
	"/live/terragrunt.stack.hcl": "locals { name = \"shop\" }\n" +
		componentText("unit", "db", "../units/app", `values = { name = local.name }`) +
		componentText("unit", "beside", "../units/app", `no_dot_terragrunt_stack = true`) +
		componentText("unit", "off", "../units/app", `enabled = false`) +
		componentText("unit", "far", "example.com/acme/catalog//app", "") +
		componentText("unit", "wired", "../units/app", "autoinclude {\n"+
			"dependency \"db\" { config_path = unit.db.path }\ninputs = { name = dependency.db.outputs.dir }\n}") +
		componentText("stack", "web", "../stacks/web", `values = { name = "${local.name}-web" }`+"\nautoinclude {\n"+
			componentText("unit", "added", "/units/app", `values = { name = local.name }`)+"}") +
		`include "more" { path = "../stacks/more.hcl" }`,
	"/stacks/more.hcl":                 componentText("unit", "included", "../units/app", `values = { name = local.name }`),
	"/stacks/web/terragrunt.stack.hcl": componentText("unit", "api", "/units/app", `values = { name = "${values.name}-api" }`),
	"/units/app/terragrunt.hcl":        includeRoot + `inputs = { name = try(values.name, "unnamed") }`,
	// Terragrunt generated this from an earlier source.
	"/live/.terragrunt-stack/db/terragrunt.hcl": `inputs = { name = "stale" }`,
}

func TestStack(t *testing.T) {
	stack, err := newTestEstate(stacked).Stack("/live")
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, dir := range stack.Units {
		// Each is read by its path alone.
		u, err := newTestEstate(stacked).Unit(dir)
		switch {
		case err != nil:
			t.Fatal(err)
		case u.Unread.Kind != "":
			got = append(got, dir+" "+string(u.Unread.Kind))
		default:
			got = append(got, spell(u, u.Input("key"))+" "+spell(u, u.Input("name")))
		}
	}
	want := []string{
		".terragrunt-stack/db shop",
		"beside unnamed",
		"/live/.terragrunt-stack/far remote-unit",
		".terragrunt-stack/wired /live/.terragrunt-stack/db",
		".terragrunt-stack/included shop",
		".terragrunt-stack/web/.terragrunt-stack/added shop",
		".terragrunt-stack/web/.terragrunt-stack/api shop-web-api",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestUnitBelowStacksThatGenerateThemselves(t *testing.T) {
	var stacks strings.Builder
	for _, name := range []string{"a", "b", "c", "d"} {
		fmt.Fprintf(&stacks, "stack %q {\nsource = \".\"\npath = \".\"\nno_dot_terragrunt_stack = true\n}\n", name)
	}
	files := map[string]string{"/live/terragrunt.stack.hcl": stacks.String(), "/live/app/terragrunt.hcl": ""}
	if u, err := newTestEstate(files).Unit("/live/app"); err != nil || u.Module != "/live/app" {
		t.Errorf("got %+v, %v; want the unit by itself", u, err)
	}
}

func TestStackThatNestsItself(t *testing.T) {
	nest := func(names ...string) (Stack, error) {
		var text strings.Builder
		for _, name := range names {
			text.WriteString(componentText("stack", name, "/live", ""))
		}
		return newTestEstate(map[string]string{"/live/terragrunt.stack.hcl": text.String()}).Stack("/live")
	}
	if stack, err := nest("a"); err != nil || len(stack.Units) != 1 {
		t.Errorf("once gives %v, %v; want the stack at the limit", stack.Units, err)
	}
	if _, err := nest("a", "b"); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("twice gives %v", err)
	}
}
