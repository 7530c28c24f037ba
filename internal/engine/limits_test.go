package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rolecall/rolecall/internal/model"
)

func policyOf(expression string) string {
	return "provider \"aws\" {}\nresource \"aws_iam_policy\" \"this\" {\n  policy = " + expression + "\n}\n"
}

func doubling(first, step string) string {
	text := policyOf("jsonencode(local.x45)") + "locals {\n  x0 = " + first + "\n"
	for i := range 45 {
		text += fmt.Sprintf("  x%d = %s\n", i+1, strings.ReplaceAll(step, "X", fmt.Sprint("local.x", i)))
	}
	return text + "}\n"
}

// numbered returns so many lines, each with its number in a format.
func numbered(count int, format string) string {
	var lines strings.Builder
	for i := range count {
		fmt.Fprintf(&lines, format+"\n", i)
	}
	return lines.String()
}

func newEngine(t testing.TB, options Options) *Engine {
	t.Helper()
	e, err := New(options)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func check(t testing.TB, options Options) *model.Report {
	t.Helper()
	checked, err := newEngine(t, options).Check(t.Context(), CheckOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return checked.Report
}

// complaints are all that a run says of its input, each after its place.
func complaints(report *model.Report) string {
	var lines []string
	for _, fault := range report.Errors {
		lines = append(lines, fault.Error())
	}
	for _, unchecked := range report.Unchecked {
		lines = append(lines, unchecked.At.String()+": "+unchecked.Reason)
	}
	for _, finding := range report.Findings {
		lines = append(lines, finding.At.String()+": "+finding.Message)
	}
	return strings.Join(lines, "\n")
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestPastALimitTheAnswerNamesTheFile(t *testing.T) {
	const deep = 20_000
	for name, test := range map[string]struct{ file, text, want string }{
		"brackets":        {"main.tf", policyOf(strings.Repeat("[", deep) + strings.Repeat("]", deep)), "nests more deeply"},
		"hidden brackets": {"main.tf", policyOf(strings.Repeat(`["]",`, deep)), "nests more deeply"},
		"negations":       {"main.tf", policyOf("(" + strings.Repeat("!\n", deep) + "true)"), "nests more deeply"},
		"splats":          {"main.tf", policyOf("local.a" + strings.Repeat("[*]", deep)), "nests more deeply"},
		"directives":      {"main.tf", policyOf(`"` + strings.Repeat("%{if true}", deep) + `"`), "nests more deeply"},
		"json":            {"main.tf.json", strings.Repeat("[", deep), "nests more deeply"},
		"count":           {"main.tf", `resource "aws_iam_role" "this" { count = 2000000000 }`, "limit of 60000 instances"},
		"string":          {"main.tf", doubling(`"a"`, `"${X}${X}"`), "longer than 8 MB"},
		"list":            {"main.tf", doubling(`["a"]`, `[X, X]`), "more than a million parts"},
		"number":          {"main.tf", policyOf("upper(1e600000000)"), "too large to write out"},
		"line ends":       {"main.tf", "# Roles\rlocals {}\r", "bare carriage return"},
		"recursion":       {"main.tf", `module "again" { source = "./" }`, "calls the module that it is in"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			write(t, filepath.Join(dir, test.file), test.text)
			if said := complaints(check(t, Options{Paths: []string{dir}})); !strings.Contains(said, test.file+":") || !strings.Contains(said, test.want) {
				t.Errorf("got %q, want %q in %s", said, test.want, test.file)
			}
		})
	}
}

func TestWhatIsTooLargeInAFolderIsListed(t *testing.T) {
	// comment takes most of a deployment's budget, and is quick to parse.
	comment := "#" + strings.Repeat(",", 1_600_000) + "\n"
	wildcards := strings.Repeat(`"ec2:*",`, 10_000)
	const (
		calls = `module "a" { source = "./a" }` + "\n" + `module "b" { source = "./b" }`
		roles = `resource "aws_iam_role" "this" {
  count               = 250
  managed_policy_arns = [for i in range(1000) : "arn:aws:iam::111122223333:policy/p${i}"]
}`
		sharedRole = `resource "aws_iam_role" "this" { name = "shared" }
resource "aws_iam_role_policy" "this" {
  count  = 100
  role   = aws_iam_role.this.name
  policy = jsonencode({ Statement = [for i in range(50) : { Effect = "Allow", Action = "sqs:SendMessage", Resource = "arn:aws:sqs:r:1:q${i}" }] })
}
resource "aws_lambda_function" "this" {
  count = 100
  role  = aws_iam_role.this.arn
  dead_letter_config { target_arn = "arn:aws:sqs:r:1:q1" }
}`
		stack = "Resources:\n  Inner: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: inner/t.yaml}}\n"
	)
	manyCalls := numbered(101, `module "m%d" { source = "./a" }`)
	manyLocals := "locals {\n" + numbered(1000, "a%d = 1") + "}\n"
	for name, test := range map[string]struct {
		files map[string]string
		want  string
	}{
		"blocks":       {map[string]string{"main.tf": manyCalls, "a/main.tf": manyLocals}, "limit of 100000 blocks"},
		"one file":     {map[string]string{"main.tf": comment + comment}, "main.tf:1: it passes the limit of 3 million words"},
		"two files":    {map[string]string{"a.tf": comment, "b.tf": comment}, "b.tf:1: it passes the limit"},
		"two modules":  {map[string]string{"main.tf": calls, "a/main.tf": comment, "b/main.tf": comment}, "main.tf:2: the module was not read"},
		"variables":    {map[string]string{"main.tf": comment, "terraform.tfvars": comment}, "terraform.tfvars:1: it passes the limit"},
		"templatefile": {map[string]string{"main.tf": policyOf(`templatefile("t", {})`), "t": comment + comment}, "t:1: it passes the limit"},
		"heredoc":      {map[string]string{"main.tf": policyOf("<<END\n" + strings.Repeat("a line\n", 50_000) + "END")}, "template is too long"},
		"number":       {map[string]string{"main.tf": policyOf(strings.Repeat("1", 100_000))}, "it passes the limit"},
		"grants":       {map[string]string{"main.tf": roles}, "200000 roles and policies"},
		"needs":        {map[string]string{"main.tf": sharedRole}, "pairs of an action and a statement"},
		"template":     {map[string]string{"t.yaml": stack + comment + comment}, "it passes the limit"},
		"nested stack": {map[string]string{"t.yaml": stack + comment, "inner/t.yaml": stack + comment}, "its template was not read"},
		"policy":       {map[string]string{"p.json": `{"Statement": {"Effect": "Allow", "Action": [` + wildcards + `"*"]}}`}, "million actions"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			for path, text := range test.files {
				write(t, filepath.Join(dir, path), text)
			}
			report := check(t, Options{Paths: []string{dir}})
			isListed := slices.ContainsFunc(report.Unchecked, func(u model.Unchecked) bool { return u.Kind == model.OverLimit })
			if said := complaints(report); !isListed || len(report.Errors) > 0 || !strings.Contains(said, test.want) {
				t.Errorf("got %q, want %q listed as over a limit", said, test.want)
			}
		})
	}
}

func TestALongFlatFileIsWithinTheLimits(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "main.tf"), "locals {\n  a = ["+strings.Repeat("[-1, !true], ", 6_000)+"]\n  b = \""+strings.Repeat("%{if true}%{endif}", 6_000)+"\"\n}\n")
	if said := complaints(check(t, Options{Paths: []string{dir}})); strings.Contains(said, "main.tf") {
		t.Error(said)
	}
}

func TestFilesOutsideTheRepositoryStayOutOfReports(t *testing.T) {
	const secret = `{"Statement": [{"Effect": "Allow", "Action": "s3:GetOject", "Resource": "*"}]}`
	outside := t.TempDir()
	repository := filepath.Join(outside, "repository")
	write(t, filepath.Join(outside, "secret.json"), secret)
	write(t, filepath.Join(repository, ".git", "config"), secret)
	write(t, filepath.Join(repository, "policies", "inside.json"), secret)
	if err := os.Symlink(filepath.Join(outside, "secret.json"), filepath.Join(repository, "link.json")); err != nil {
		t.Skip(err)
	}
	for expression, isRead := range map[string]bool{
		`file("../policies/inside.json")`:          true,
		`file("../../secret.json")`:                false,
		`templatefile("../../secret.json", {})`:    false,
		`file("../link.json")`:                     false,
		`file("../.git/config")`:                   false,
		`base64decode(filebase64("../link.json"))`: false,
		fmt.Sprintf("file(%q)", os.DevNull):        false,
		`file("${path.module}/../../secret.json")`: false,
	} {
		write(t, filepath.Join(repository, "root", "main.tf"), policyOf(expression))
		if said := complaints(check(t, Options{Paths: []string{filepath.Join(repository, "root")}})); strings.Contains(said, "GetOject") != isRead {
			t.Errorf("%s: %s", expression, said)
		}
	}
}

func TestALinkLoopEnds(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "main.tf"), `module "again" { source = "./loop" }`)
	if err := os.Symlink(".", filepath.Join(dir, "loop")); err != nil {
		t.Skip(err)
	}
	if report := check(t, Options{Paths: []string{dir}, Recursive: true}); len(report.Errors) != 1 {
		t.Errorf("got %q", complaints(report))
	}
}
