package estate

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/rolecall/rolecall/internal/model/seq"
)

// fillerWords are in the names of many templates.
var fillerWords = []string{"template", "stack", "cloudformation", "cfn", "sam", "main", "aws"}

// fitsExport reports whether an import means an export whose name has unknown parts. It does if it has the same
// parameters in the same places. Where the export starts with its stack's name, it may instead have a word of the
// exporter's file there, as ${NetworkStack}-VpcId has of network.yaml.
func (q Question) fitsExport(export *published) bool {
	imported := strings.ToLower(q.Name.labelled())
	exported := strings.ToLower(export.Name.labelled())
	ending, startsWithStack := strings.CutPrefix(exported, "aws::stackname")
	if !startsWithStack {
		return !q.Name.isAnonymous() && imported == exported && export.Name.blurred() == q.Name.blurred()
	}
	stack, ok := strings.CutSuffix(imported, ending)
	return ok && slices.ContainsFunc(templateWords(export.Root.Path), func(word string) bool { return strings.Contains(stack, word) })
}

// templateWords returns those that tell a template from others: its file's, or for iam/template.yaml, its folder's.
func templateWords(path string) []string {
	const shortest = 3
	isTelling := func(word string) bool { return len(word) >= shortest && !slices.Contains(fillerWords, word) }
	path = strings.ToLower(path)
	if words := seq.Filter(wordsIn(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))), isTelling); len(words) > 0 {
		return words
	}
	return seq.Filter(wordsIn(filepath.Base(filepath.Dir(path))), isTelling)
}

// lastWord returns "" if the name ends in a hole.
func lastWord(name Text) string {
	parts := strings.Split(string(name), holeMark)
	words := wordsIn(parts[len(parts)-1])
	if len(words) == 0 {
		return ""
	}
	return words[len(words)-1]
}
