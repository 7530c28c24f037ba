package environment

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rolecall/rolecall/internal/frontend/terraform/config"
	"github.com/rolecall/rolecall/internal/source"
)

const (
	rootModule = "variable \"a\" {}\nvariable \"b\" {}\nvariable \"region\" {}\nvariable \"bucket\" {}\n"
	setsA      = "a = 1"
	setsB      = "b = 1"
	setsBoth   = "a = 1\nb = 1"
	setsRegion = `region = "eu-west-1"`
	setsState  = "bucket = \"state\"\nkey = \"app\"\nregion = \"eu-west-1\""
)

// found lays out files around the root module in app, and gives each environment as "name: files ?undecided @backend".
func found(t *testing.T, files map[string]string) []string {
	t.Helper()
	t.Chdir(t.TempDir())
	files["main.tf"] = rootModule
	for name, text := range files {
		path := filepath.Join("app", name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	disk := source.OrDisk(nil)
	root, err := config.Read(disk, "app")
	if err != nil {
		t.Fatal(err)
	}
	short := func(file *File) string {
		return strings.TrimSuffix(strings.TrimPrefix(filepath.ToSlash(file.Source.Path), "app/"), ".tfvars")
	}
	var lines []string
	for _, in := range new(Finder).Find(disk, root) {
		line := in.Name + ":"
		for _, file := range in.Files {
			line += " " + short(file)
		}
		for _, file := range in.Undecided {
			line += " ?" + short(file)
		}
		if in.Backend != nil {
			line += " @" + short(in.Backend)
		}
		lines = append(lines, line)
	}
	slices.Sort(lines)
	return lines
}

func TestFind(t *testing.T) {
	type files = map[string]string
	cases := []struct {
		name  string
		files files
		want  []string
	}{
		{"only automatic files", files{"terraform.tfvars": setsA, "x.auto.tfvars": setsB}, nil},
		{"beside", files{"dev.tfvars": setsA, "prod.tfvars.json": `{"a": 1}`}, []string{"dev: dev", "prod: prod.tfvars.json"}},
		{"lone", files{"vars/acme.tfvars": setsA}, []string{"acme: vars/acme"}},
		{"stages that set different things", files{"dev.tfvars": "", "qa.tfvars": setsB, "prod.tfvars": setsA},
			[]string{"dev: dev", "prod: prod", "qa: qa"}},
		{"tenants", files{"acme.tfvars": setsA, "globex.tfvars": setsBoth}, []string{"acme: acme", "globex: globex"}},
		{"shared", files{"common.tfvars": setsBoth, "envs/global/x.tfvars": setsB, "envs/dev.tfvars": setsA},
			[]string{"dev: common envs/global/x envs/dev"}},
		{"only shared", files{"envs/common.tfvars": setsA}, []string{": ?envs/common"}},
		{"examples and other roots' files", files{
			"example.tfvars": setsA, "prod.sample.tfvars": setsA, "prod.tfvars.template": setsA, "envs/examples/dev.tfvars": setsA,
			"other.tfvars": "c = 1", "envs/qa/main.tf": "", "envs/qa/terraform.tfvars": setsA,
		}, nil},
		{"folders", files{
			"envs/dev/terraform.tfvars": setsA, "envs/prod/app.tfvars": setsA, "envs/prod/db.tfvars": setsB,
		}, []string{"dev: envs/dev/terraform", "prod: envs/prod/app envs/prod/db"}},
		{"folders in folders", files{
			"envs/prod/terraform.tfvars": setsA, "envs/prod/blue/main.tfvars": setsB, "envs/prod/green/main.tfvars": setsB,
		}, []string{"prod/blue: envs/prod/terraform envs/prod/blue/main", "prod/green: envs/prod/terraform envs/prod/green/main"}},
		{"backends", files{
			"dev.tfvars": setsA, "preprod.tfvars": setsA, "envs/prod/terraform.tfvars": setsA, "qa.tfvars": setsA,
			"backend/dev.tfvars": setsState, "backend-pre-prod.conf": setsState, "envs/prod/backend.tfvars": setsState,
			"qa.s3.tfbackend": setsState, "aws.tfvars": setsState,
		}, []string{
			"dev: dev @backend/dev", "preprod: preprod @backend-pre-prod.conf",
			"prod: envs/prod/terraform @envs/prod/backend", "qa: qa @qa.s3.tfbackend",
		}},
		{"a variable called bucket", files{"dev.tfvars": `bucket = "b"`}, []string{"dev: dev"}},
		{"a region and secrets", files{"prod.tfvars": setsA, "eu-west-1.tfvars": setsRegion, "secrets.tfvars": setsBoth},
			[]string{"prod: prod ?secrets ?eu-west-1"}},
		{"a layer of one stage", files{"dev.tfvars": setsBoth, "prod.tfvars": setsA, "prod-images.tfvars": setsB},
			[]string{"dev: dev", "prod: prod ?prod-images"}},
		{"a file that may go over another", files{"prod.tfvars": setsBoth, "prod-eu.tfvars": setsA},
			[]string{"prod-eu: prod-eu ?prod", "prod: prod"}},
		{"only layers", files{"network.tfvars": setsA, "sizes.tfvars": setsB}, []string{": ?network ?sizes"}},
		{"unreadable", files{"dev.tfvars": "a = {", "prod.tfvars": "\x00GITCRYPT", "odd.tfvars": "}"},
			[]string{"dev: dev ?odd", "prod: prod ?odd"}},
		{"terraform.tfvars is overridden by a lone file", files{"terraform.tfvars": setsA, "prod.tfvars": setsA},
			[]string{"default:", "prod: prod"}},
		{"terraform.tfvars is a stage of its own", files{"terraform.tfvars": `a = "dev"`, "qa.tfvars": setsA, "prod.tfvars": setsA},
			[]string{"default:", "prod: prod", "qa: qa"}},
		{"terraform.tfvars is a base", files{"terraform.tfvars": `a = "dev"`, "dev.tfvars": setsA, "prod.tfvars": setsA},
			[]string{"dev: dev", "prod: prod"}},
		{"a Makefile", files{
			"dev.tfvars": setsA, "prod.tfvars": setsA, "dev-keys.tfvars": setsB, "prod-keys.tfvars": setsB, "../all.tfvars": setsRegion,
			"Makefile": "plan:\n\tterraform plan -var-file=../all.tfvars -var-file=$(ENV).tfvars \\\n\t\t-var-file=\"$(ENV)-keys.tfvars\"\n",
		}, []string{"dev: all dev dev-keys", "prod: all prod prod-keys"}},
		{"a workflow", files{
			"dev.tfvars": setsA, "prod.tfvars": setsA, "eu-west-1.tfvars": setsRegion, "us-east-1.tfvars": setsRegion,
			"../.github/workflows/apply.yml": `
- run: >
    terraform apply -var-file ${{ github.workspace }}/app/prod.tfvars
    -var-file app/eu-west-1.tfvars
- run: terraform apply -var-file=prod.tfvars -var-file=us-east-1.tfvars
- run: terraform apply -var-file=${{ matrix.stage }}.tfvars -var-file=${{ matrix.region }}.tfvars
# terraform apply -var-file=dev.tfvars -var-file=us-east-1.tfvars`,
		}, []string{"dev: dev ?eu-west-1 ?us-east-1", "prod+eu-west-1: prod eu-west-1", "prod+us-east-1: prod us-east-1"}},
		{"a choice between files", files{
			"dev.tfvars": setsA, "prod.tfvars": setsA, "Jenkinsfile": `flag = live ? "-var-file=prod.tfvars" : "-var-file=dev.tfvars"`,
		}, []string{"dev: dev", "prod: prod"}},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			if diff := cmp.Diff(c.want, found(t, c.files)); diff != "" {
				t.Error(diff)
			}
		})
	}
}
