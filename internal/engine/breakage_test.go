package engine

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"
)

// A breakage spoils a file in one way. It returns the new text, and false if the file has nothing of that kind to spoil.
type breakage struct {
	name  string
	apply func(t *rapid.T, path, text string) (string, bool)
	// mayLookWhole says that what is left can be a sound file, so that only the counts show the loss.
	mayLookWhole bool
}

var (
	// keyword matches what gives a file its structure.
	keyword = regexp.MustCompile(`\b(Resources|Parameters|Type|Properties|QueueName|TemplateURL|AWS::\w+::\w+|` +
		`Statement|Effect|Action|resource|locals|provider|aws_\w+)\b`)
	// entry matches a line that is a whole key and value.
	entry = regexp.MustCompile(`(?m)^ *"?\w+"? ?[:=] [^{\[\n]*[^{\[\n,]\n|^ *"\w+": "[^"\n]*",\n`)
	// lastPart matches the start of what a file cannot lose without losing a resource or a policy.
	lastPart = regexp.MustCompile(`Last|resource|Statement|HeadNode`)
)

// drawMatch returns the bounds of one of a pattern's matches.
func drawMatch(t *rapid.T, pattern *regexp.Regexp, text string) (start, end int, ok bool) {
	matches := pattern.FindAllStringIndex(text, -1)
	if len(matches) == 0 {
		return 0, 0, false
	}
	match := rapid.SampledFrom(matches).Draw(t, "match")
	return match[0], match[1], true
}

var breakages = []breakage{
	{name: "empty", mayLookWhole: true, apply: func(*rapid.T, string, string) (string, bool) { return "", true }},
	{name: "truncate", mayLookWhole: true, apply: func(t *rapid.T, _, text string) (string, bool) {
		start, _, ok := drawMatch(t, lastPart, text)
		return text[:rapid.IntRange(0, start).Draw(t, "length")], ok
	}},
	{name: "corrupt", apply: func(t *rapid.T, _, text string) (string, bool) {
		start, _, ok := drawMatch(t, regexp.MustCompile(`(?m)^.`), text)
		junk := rapid.SampledFrom([]string{"\x00", "}]\n", "<<<<<<< HEAD\n", "{% if prod %}\n"}).Draw(t, "junk")
		return text[:start] + junk + text[start:], ok
	}},
	{name: "repeat a key", apply: func(t *rapid.T, path, text string) (string, bool) {
		start, end, ok := drawMatch(t, entry, text)
		line := text[start:end]
		if strings.HasSuffix(path, ".json") {
			line = strings.TrimRight(line, ",\n") + ",\n"
		}
		return text[:start] + line + text[start:], ok
	}},
	{name: "misspell", apply: func(t *rapid.T, _, text string) (string, bool) {
		start, end, ok := drawMatch(t, keyword, text)
		if !ok {
			return "", false
		}
		i := rapid.IntRange(start, end-1).Draw(t, "letter")
		return text[:i] + "x" + text[i+1:], text[i] != 'x'
	}},
	{name: "add a document", apply: func(_ *rapid.T, path, text string) (string, bool) {
		return text + "---\n" + text, strings.HasSuffix(path, ".yaml")
	}},
}

// outcome is all that a run over the working directory says, and how much it read.
func outcome(t *testing.T) (said, counts string) {
	report := check(t, Options{Recursive: true})
	return complaints(report), fmt.Sprint(report.Roots, report.Resources, report.PolicyFiles)
}

func writeSoundTree(t *testing.T) []txtar.File {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/sound.txtar")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	for _, file := range archive.Files {
		write(t, file.Name, string(file.Data))
	}
	return archive.Files
}

func TestABrokenFileNeverPassesInSilence(t *testing.T) {
	defaults := map[string]string{"rapid.seed": "1", "rapid.checks": "300", "rapid.nofailfile": "true", "rapid.shrinktime": "2s"}
	for name, value := range defaults {
		if given := flag.Lookup(name); given.Value.String() == given.DefValue {
			_ = given.Value.Set(value) // The values are constants.
		}
	}
	files := writeSoundTree(t)
	soundSaid, soundCounts := outcome(t)
	rapid.Check(t, func(rt *rapid.T) {
		file := files[rapid.IntRange(0, len(files)-1).Draw(rt, "file")]
		how := breakages[rapid.IntRange(0, len(breakages)-1).Draw(rt, "breakage")]
		broken, ok := how.apply(rt, file.Name, string(file.Data))
		if !ok {
			return
		}
		write(t, file.Name, broken)
		defer write(t, file.Name, string(file.Data))
		said, counts := outcome(t)
		saysMore := slices.ContainsFunc(strings.Split(said, "\n"), func(line string) bool { return !strings.Contains(soundSaid, line) })
		showsLoss := how.mayLookWhole && counts != soundCounts
		if !saysMore && !showsLoss {
			rt.Fatalf("%s: %s gives only:\n%s\nfor:\n%s", how.name, file.Name, said, broken)
		}
	})
}

func TestAnUnreadableFileIsNamed(t *testing.T) {
	for _, file := range writeSoundTree(t) {
		// A link to nothing is unreadable even for root.
		if err := errors.Join(os.Remove(file.Name), os.Symlink("absent", file.Name)); err != nil {
			t.Skip(err)
		}
		if said, _ := outcome(t); !strings.Contains(said, file.Name+":") || !strings.Contains(said, "no such file") {
			t.Errorf("%s gives only:\n%s", file.Name, said)
		}
		if err := os.Remove(file.Name); err != nil {
			t.Fatal(err)
		}
		write(t, file.Name, string(file.Data))
	}
}
