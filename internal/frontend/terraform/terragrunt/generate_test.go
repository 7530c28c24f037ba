package terragrunt

import (
	"strings"
	"testing"

	"github.com/rolecall/rolecall/internal/source"
)

func generate(t *testing.T, arguments, contents string, existing *source.File) (Generated, *Unit) {
	t.Helper()
	u := mustRead(t, "generate \"provider\" {\npath = \"a.tf\"\n"+arguments+"\ncontents = <<EOF\n"+contents+"\nEOF\n}")
	return u.Generate(func(string) *source.File { return existing }), u
}

func TestGenerateOverAFile(t *testing.T) {
	written := source.New("a.tf", []byte("locals {}\n"))
	generated := source.New("a.tf", []byte("# "+signature+"\nlocals {}\n"))
	for _, test := range []struct {
		arguments string
		existing  *source.File
		want      string
	}{
		{`if_exists = "skip"`, nil, "written"},
		{`if_exists = "skip"`, generated, "kept"},
		{`if_exists = "error"`, written, "kept"},
		{`if_exists = "overwrite"`, written, "written"},
		{`if_exists = "overwrite_terragrunt"`, written, "kept"},
		{`if_exists = "overwrite_terragrunt"`, generated, "written"},
		{`disable = true`, generated, "kept"},
		{"disable = true\nif_disabled = \"remove\"", written, "removed"},
		{"disable = true\nif_disabled = \"remove_terragrunt\"", written, "kept"},
	} {
		result, _ := generate(t, test.arguments, "locals {}", test.existing)
		got := "kept"
		if file, ok := result.Files["a.tf"]; file != nil {
			got = "written"
		} else if ok {
			got = "removed"
		}
		if got != test.want {
			t.Errorf("%s: the file is %s, want %s", test.arguments, got, test.want)
		}
	}
}

func TestGenerateWithUnknownParts(t *testing.T) {
	const provider = "provider \"aws\" {\n"
	// Each wants a part of the file, with single spaces, or "" if the file must not be read.
	for contents, want := range map[string]string{
		provider + "region = \"${get_env(\"A\")}\"\n}":                               `region = "${env.A}"`,
		provider + "allowed_account_ids = [${get_env(\"A\")}]\n}":                    `["${env.A}"]`,
		provider + "default_tags {\ntags = ${get_env(\"A\")}\n}\n}":                  `tags = "${env.A}"`,
		provider + "default_tags {\ntags = {\n${get_env(\"A\")}\n}\n}\n}":            `{ "<unknown>" = "<unknown>" }`,
		provider + "${get_env(\"A\")}\n}":                                            `dynamic "default_tags"`,
		provider + "%{ if get_env(\"A\") == \"\" ~}\nassume_role {}\n%{ endif ~}\n}": `dynamic "assume_role"`,
		"%{ if get_env(\"A\") == \"\" }\nlocals {}\n%{ endif }\n" + provider + "}":   `provider "aws" { }`,
		"resource \"aws_iam_role\" \"a\" {\n${get_env(\"A\")}\n}":                    "",
		"resource \"aws_iam_role\" \"${get_env(\"A\")}\" {}":                         "",
		provider: "",
	} {
		result, u := generate(t, "", contents, nil)
		file := result.Files["a.tf"]
		if want == "" {
			if file != nil || result.Provider == nil || !strings.Contains(skipped(u.Estate), "a generated file was not read") {
				t.Errorf("%s\nwas read, or is not listed", contents)
			}
		} else if file == nil {
			t.Errorf("%s\nwas not read: %s", contents, skipped(u.Estate))
		} else if got := strings.Join(strings.Fields(u.holes.Display(string(file.Text))), " "); !strings.Contains(got, want) {
			t.Errorf("%s\ngives %s, want %s", contents, got, want)
		}
	}
}
