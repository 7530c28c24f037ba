package cli

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/rolecall/rolecall/internal/report"
)

// decoyWords show that a decoy was read. The first is in the decoys' text, and in no file of a case. A state
// machine's definition is never quoted, so the second is the rule that only the decoy's definition needs.
var decoyWords = regexp.MustCompile(`(?i)Swordfish|StepFunctionsGetEventsForECSTaskRule`)

// A decoyCase is a repository whose folder app reaches for a decoy. testdata/decoys.txtar describes the format.
type decoyCase struct {
	name  string
	files []txtar.File
	// arguments are the flags that every command gets, and then the path to read.
	arguments []string
}

func readDecoyCases(t *testing.T) (decoys []txtar.File, cases []*decoyCase) {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/decoys.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		name, below, _ := strings.Cut(file.Name, "/")
		file.Name = below
		if name == "decoys" {
			decoys = append(decoys, file)
			continue
		}
		if len(cases) == 0 || cases[len(cases)-1].name != name {
			cases = append(cases, &decoyCase{name: name, arguments: []string{"app"}})
		}
		if last := cases[len(cases)-1]; below == "arguments" {
			last.arguments = strings.Fields(string(file.Data))
		} else {
			last.files = append(last.files, file)
		}
	}
	return decoys, cases
}

// enter makes the case's repository the working directory. It puts the decoys in a folder, given from there,
// and returns that folder.
func (c *decoyCase) enter(t *testing.T, decoys []txtar.File, place string) string {
	t.Helper()
	top := filepath.Join(t.TempDir(), "repo")
	if err := os.MkdirAll(filepath.Join(top, ".git"), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Chdir(top)
	dir := filepath.Join(top, place)
	fill := strings.NewReplacer("{absolute}", filepath.ToSlash(dir), "{relative}", "../"+place)
	plant(t, dir, decoys, fill)
	plant(t, top, c.files, fill)
	return dir
}

func plant(t *testing.T, dir string, files []txtar.File, fill *strings.Replacer) {
	t.Helper()
	for _, file := range files {
		name, target, isLink := strings.Cut(file.Name, " -> ")
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if !isLink {
			if err := os.WriteFile(path, []byte(fill.Replace(string(file.Data))), 0o644); err != nil {
				t.Fatal(err)
			}
		} else if err := os.Symlink(filepath.FromSlash(fill.Replace(target)), path); err != nil {
			t.Skip("no symbolic links here:", err)
		}
	}
}

// run returns all that a command line prints for the case, and its exit code.
func (c *decoyCase) run(line string) (string, int) {
	last := len(c.arguments) - 1
	line = strings.Replace(line, "PATH", c.arguments[last], 1)
	const failure = "Error: creating IAM Policy (p): AccessDenied: User: arn:aws:iam::111122223333:user/ci is not authorized " +
		"to perform: iam:CreatePolicy on resource: policy p\n\n  with aws_iam_policy.p,\n"
	var output bytes.Buffer
	code := Main(slices.Concat(strings.Fields(line), c.arguments[:last]), strings.NewReader(failure), &output, &output)
	return output.String(), code
}

const checkEverything = "check PATH --unchecked --min-severity note --fail-on never"

// everyReadingCommand returns a command line for each command and format that reads a configuration.
func everyReadingCommand() []string {
	lines := []string{
		"check --recursive --unchecked --min-severity note",
		"check PATH --diff",
		"check PATH --fix --write-baseline written.json",
		"policy PATH", "policy PATH --format hcl", "policy PATH --format text",
		"why --dir PATH aws_iam_policy.p aws_iam_policy.q",
		"can s3:GetObject --dir PATH --as worker", "can s3:GetObject --dir PATH --as worker --format json",
	}
	for _, format := range report.CheckFormats() {
		lines = append(lines, checkEverything+" --format "+format.Name)
	}
	for _, format := range report.GraphFormats() {
		lines = append(lines, "graph PATH --format "+format.Name)
	}
	for _, format := range report.ExplainFormats() {
		lines = append(lines, "explain --dir PATH --format "+format.Name)
	}
	return lines
}

// This shows that the cases reach their decoys, and so that the next test can fail.
func TestEachDecoyShowsFromInsideTheRepository(t *testing.T) {
	decoys, cases := readDecoyCases(t)
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			c.enter(t, decoys, ".decoys")
			shows := func(line string) bool {
				output, _ := c.run(line)
				return decoyWords.MatchString(output)
			}
			if !shows(checkEverything) && !slices.ContainsFunc(everyReadingCommand(), shows) {
				output, _ := c.run(checkEverything)
				t.Errorf("no output holds the decoy:\n%s", output)
			}
		})
	}
}

func TestNoDecoyShowsFromOutsideTheRepository(t *testing.T) {
	decoys, cases := readDecoyCases(t)
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			dir := c.enter(t, decoys, "../decoys")
			before := contentsOf(t, dir)
			c.expectRefusal(t)
			for _, line := range everyReadingCommand() {
				if output, _ := c.run(line); decoyWords.MatchString(output) {
					t.Fatalf("%s shows the decoy:\n%s", line, output)
				}
			}
			if decoyWords.MatchString(contentsOf(t, ".")) || contentsOf(t, dir) != before {
				t.Error("a decoy was copied into the repository, or was changed")
			}
		})
		t.Run(c.name+" in .git", func(t *testing.T) {
			c.enter(t, decoys, ".git/decoys")
			c.expectRefusal(t)
		})
	}
}

// expectRefusal demands that check says what it did not read. Only settings that cannot be used are an error.
func (c *decoyCase) expectRefusal(t *testing.T) {
	t.Helper()
	wantCode := 0
	if strings.HasPrefix(c.name, "settings") {
		wantCode = exitFailure
	}
	output, code := c.run(checkEverything)
	words := strings.Join(strings.Fields(output), " ")
	isTold := strings.Contains(words, "outside the repository") || strings.Contains(words, "not a relative path inside")
	if code != wantCode || decoyWords.MatchString(output) || !isTold {
		t.Errorf("check must tell of the refusal alone, and exit %d, not %d:\n%s", wantCode, code, output)
	}
}

// contentsOf joins the names and texts of the regular files below a folder.
func contentsOf(t *testing.T, dir string) string {
	t.Helper()
	var all strings.Builder
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		text, err := os.ReadFile(path)
		all.WriteString(path + "\n" + string(text))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all.String()
}
