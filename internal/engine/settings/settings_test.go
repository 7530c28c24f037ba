package settings

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/rolecall/rolecall/internal/frontend/terraform"
	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/policy/lint"
	"github.com/rolecall/rolecall/internal/source"
)

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

// Users have committed such files. Never edit testdata/v1: every later release must read it so.
func TestStoredVersion1KeepsItsMeaning(t *testing.T) {
	t.Chdir("testdata/v1")
	s, err := Read(source.Disk{}, FileName)
	if err != nil {
		t.Fatal(err)
	}
	same(t, "the flags", []string{s.MinSeverity, s.FailOn, s.Baseline}, []string{"note", "warning", "baseline.json"})
	same(t, "the quotas", s.Quotas, lint.Quotas{TrustPolicySize: 4096, PoliciesPerRole: 20, PoliciesPerUser: 15})
	same(t, "own and built-in knowledge", s.Knowledge.Lookup("acme_export") != nil && s.Knowledge.Lookup("aws_pipes_pipe") != nil, true)

	in := func(path string) source.Range { return source.New(path, nil).Range(0, 0) }
	result := model.Result{Findings: []model.Finding{
		{Rule: "unknown-action", Severity: model.Warning, At: in("main.tf")},
		{Rule: "dead-statement", Severity: model.Warning, At: in("main.tf")},
		{Rule: "iam-quota", Severity: model.Error, At: in("legacy/main.tf")},
		{Rule: "iam-quota", Severity: model.Error, At: in("modules/a/examples/b/main.tf")},
	}}
	same(t, "the findings dropped", s.Apply(&result), 3)
	same(t, "the severity", result.Findings[0].Severity, model.Error)

	options := terraform.Options{Assignments: []terraform.Assignment{{Name: "typed"}}}
	same(t, "the fault", s.Configure("envs/prod", "", &options), nil)
	region, accountID := s.Place("envs/prod", "")
	same(t, "the root", []string{string(options.Inputs), region, accountID}, []string{"defaults", "eu-north-1", "111122223333"})
	same(t, "the variables", options.Assignments, []terraform.Assignment{{File: "envs/common.tfvars"}, {File: "envs/prod/prod.tfvars"}, {Name: "typed"}})

	deployer := *s.For("envs/prod", "")[0].Deployer
	same(t, "the deployer", deployer, Deployer{
		At: deployer.At, Policies: []string{"./iam/deploy.json", "arn:aws:iam::aws:policy/ReadOnlyAccess"}, Boundary: []string{"./iam/boundary.json"},
		SessionPolicies: []string{"./iam/session.json"}, SCPs: [][]string{{"FullAWSAccess"}, {"./iam/regions.json"}},
		Account: "./iam/account.json", As: "deployer", SessionLifetime: time.Hour,
	})
}

func TestPatterns(t *testing.T) {
	for _, test := range []struct {
		pattern, path string
		want          bool
	}{
		{"legacy", "legacy/a/main.tf", true},
		{"/legacy/", "legacy", true},
		{"./legacy", "legacy", true},
		{"legacy", "legacy2", false},
		{"legacy", "a/legacy", false},
		{"**/legacy", "a/b/legacy/main.tf", true},
		{"envs/{dev,test}", "envs/test", true},
		{"*.yaml", "a.yaml", true},
		{".", ".", true},
		{"*", ".", false},
		{"**", "../beside", false},
	} {
		p, err := newPattern(".", test.pattern)
		if err != nil || p.matches(test.path) != test.want {
			t.Errorf("%s on %s: want %t; %v", test.pattern, test.path, test.want, err)
		}
	}
}

func TestFindTakesTheNearestWithinTheRepository(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, path := range []string{FileName, "bare/.git/HEAD", "repo/.git/HEAD", "repo/" + FileName, "repo/a/" + FileName, "repo/a/b/main.tf", "repo/c/main.tf"} {
		write(t, path, "")
	}
	t.Chdir("bare")
	for paths, want := range map[string]string{
		".": "", "../repo/a/b/main.tf": "../repo/a/" + FileName, "../repo/c": "../repo/" + FileName, "../repo/a/b ../repo/c": "../repo/" + FileName,
	} {
		same(t, paths, Find(source.Disk{}, strings.Fields(paths)), want)
	}
}

var faults = map[string]string{
	`fail_on = "error"`:                                                        ":1: the settings must state their format",
	`version = "one"`:                                                          "version = 1 only",
	"version = 1\nexclud = []":                                                 `:2: An argument named "exclud" is not expected here. Did you mean "exclude"?`,
	"version = 1\nexclude = \"a\"":                                             ":2: Unsuitable value",
	"version = 1\nexclude = [\"../a\"]":                                        `:2: "../a" is not a pattern`,
	"version = 1\nexclude = [null]":                                            ":2: ",
	"version = 1\nfail_on = var.level":                                         ":2: settings hold only quoted strings",
	"version = 1\nknowledge = [\"absent\"]":                                    "absent: no such file",
	"version = 1\nquotas { policies_per_role = 1e9 }":                          ":2: Unsuitable value",
	"version = 1\nroot \".\" { account_id = \"1\" }":                           ":2: account_id must be twelve digits",
	"version = 1\nroot \".\" {\ndeployer { session_lifetime = \"1 hour\" }\n}": ":3: session_lifetime takes a length of time",
	"version = 1\nrule \"iam-quota\" { severity = \"off\" }\nrule \"iam-quota\" { severity = \"off\" }": ":3: rule iam-quota is set twice",
}

func TestFaultsNameTheirLine(t *testing.T) {
	t.Chdir(t.TempDir())
	for text, want := range faults {
		write(t, FileName, text)
		if _, err := Read(source.Disk{}, FileName); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %q", text, err, want)
		}
	}
}

// Whatever the settings say, they name no file outside their repository.
func FuzzRead(f *testing.F) {
	stored, err := os.ReadFile("testdata/v1/" + FileName)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(strings.Replace(string(stored), `"knowledge"`, "", 1))
	for text := range faults {
		f.Add(text)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		write(t, filepath.Join(dir, FileName), text)
		s, err := Read(source.Disk{}, filepath.Join(dir, FileName))
		if err != nil {
			return
		}
		root := filepath.Join(dir, "envs", "prod")
		s.Excludes(root)
		var options terraform.Options
		if s.Configure(root, "", &options) != nil {
			return
		}
		for _, assignment := range options.Assignments {
			if !strings.HasPrefix(assignment.File, dir) {
				t.Errorf("%s is outside the folder", assignment.File)
			}
		}
	})
}
