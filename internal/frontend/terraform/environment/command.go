package environment

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/rolecall/rolecall/internal/frontend/terraform/config"
	"github.com/rolecall/rolecall/internal/model/seq"
	"github.com/rolecall/rolecall/internal/source"
	"github.com/rolecall/rolecall/internal/source/repository"
	"github.com/rolecall/rolecall/internal/text/lazy"
	"github.com/rolecall/rolecall/internal/text/phrase"
)

// scriptFolders hold pipelines and scripts, from the root or from any folder above it.
var scriptFolders = []string{".", ".github/workflows", ".circleci", ".buildkite", "scripts", "bin"}

var (
	scriptName = lazy.Regexp(`(?i)^(makefile|gnumakefile|justfile|jenkinsfile.*|.*\.(ya?ml|mk|sh))$`)
	comment    = lazy.Regexp(`(?m)^\s*#.*$`)
	// expansion matches a variable of a shell, of make or of a pipeline.
	expansion = lazy.Regexp(`\$?\{\{.*?\}\}|\$+\{[^}\n]*\}|\$+\([^)\n]*\)|\$+\w+`)
	// continuation matches the end of a line after which a command goes on: with a backslash, or with a flag.
	continuation = lazy.Regexp(`\\\r?\n|\n\s*(--?[a-z])`)
	commandEnd   = lazy.Regexp(`\n|;|&&|\|`)
	varFileFlag  = lazy.Regexp(`-var-file[=, ]+([^\s,\]]+)`)
)

// placeholder stands in a path for a variable of the script, which is taken to hold an environment's name.
const placeholder = "\x00"

// A command passes several variable files at once.
type command struct {
	// dir is the folder that the script belongs to.
	dir   string
	paths []string
}

// commandsFor returns the commands in a root's folder, and in those above it in the repository.
func (f *Finder) commandsFor(files source.FS, root string) []command {
	top, inRepository := repository.Top(root)
	if !inRepository {
		top = "."
	}
	var commands []command
	for dir := root; dir == root || repository.Inside(dir, top); dir = filepath.Join(dir, "..") {
		commands = append(commands, f.commands.Get(dir, func() []command { return commandsIn(files, dir) })...)
		if repository.Inside(top, dir) {
			break
		}
	}
	return commands
}

func commandsIn(files source.FS, dir string) []command {
	var commands []command
	for _, folder := range scriptFolders {
		names, _ := source.FileNames(files, filepath.Join(dir, folder)) // Most are not there.
		for _, name := range seq.Filter(names, scriptName().MatchString) {
			if script, err := files.Read(filepath.Join(dir, folder, name)); err == nil {
				commands = append(commands, parseCommands(dir, string(script.Text))...)
			}
		}
	}
	return commands
}

// parseCommands searches a script's text. It knows no language, so it gives up on what is not plain.
func parseCommands(dir, text string) []command {
	if strings.Count(text, "-var-file") < 2 {
		return nil
	}
	text = comment().ReplaceAllString(text, "")
	text = expansion().ReplaceAllString(text, placeholder)
	text = continuation().ReplaceAllString(text, " $1")
	text = strings.NewReplacer(`"`, "", `'`, "").Replace(text)
	var commands []command
	for _, line := range commandEnd().Split(text, -1) {
		found := command{dir: dir}
		for _, match := range varFileFlag().FindAllStringSubmatch(line, -1) {
			found.paths = append(found.paths, match[1])
		}
		if len(found.paths) > 1 {
			commands = append(commands, found)
		}
	}
	return commands
}

// A fileList is what one command passes to a root.
type fileList struct {
	files []*File
	// parts are the candidates that those files belong to, and main the one that names the environment.
	parts []*candidate
	main  *candidate
}

// label names the environment after its main file, and after the others too if that is passed in several ways.
func (list fileList) label(all []fileList) string {
	labels := []string{list.main.label}
	if len(seq.Filter(all, func(other fileList) bool { return other.main == list.main })) > 1 {
		for _, part := range list.parts {
			labels = append(labels, part.label)
		}
	}
	return strings.Join(phrase.Unique(labels), "+")
}

// passedTogether returns each list of files that the commands pass to this root, once.
func (l *layout) passedTogether(k kinds, commands []command) []fileList {
	names := []string{""}
	for _, c := range k.environments {
		names = append(names, c.label)
	}
	var lists []fileList
	for _, passed := range commands {
		for _, name := range names {
			list, ok := l.listOf(k, l.resolve(passed, name))
			isKnown := slices.ContainsFunc(lists, func(other fileList) bool { return slices.Equal(other.parts, list.parts) })
			if ok && !isKnown {
				lists = append(lists, list)
			}
		}
	}
	return lists
}

// resolve returns the files that a command passes for an environment's name, or none if any is not there.
func (l *layout) resolve(passed command, name string) []*File {
	var files []*File
	for _, written := range passed.paths {
		named := strings.ReplaceAll(written, placeholder, name)
		// A variable at the start may instead hold the root's folder, or the script's.
		below := strings.ReplaceAll(strings.TrimPrefix(written, placeholder+"/"), placeholder, name)
		paths := []string{filepath.Join(l.root.Dir, named), filepath.Join(l.root.Dir, below), filepath.Join(passed.dir, below)}
		i := slices.IndexFunc(paths, func(path string) bool { return config.IsVarFile(path) && source.Exists(l.files, path) })
		if i < 0 {
			return nil
		}
		files = append(files, l.read(paths[i]))
	}
	return files
}

// listOf returns false for files that are not one deployment of this root.
func (l *layout) listOf(k kinds, files []*File) (fileList, bool) {
	list := fileList{files: files}
	for _, c := range l.candidates {
		if slices.ContainsFunc(c.own, func(file *File) bool { return slices.Contains(files, file) }) {
			list.parts = append(list.parts, c)
		}
	}
	environments := seq.Filter(list.parts, func(c *candidate) bool { return slices.Contains(k.environments, c) })
	staged := seq.Filter(environments, func(c *candidate) bool { return c.name.stage() != "" })
	// Two variables that were both taken for the name give one file twice, and a choice between files gives two stages.
	hasRepeat := len(phrase.Unique(files)) < len(files)
	hasTwoStages := len(seq.GroupBy(staged, func(c *candidate) string { return c.name.stage() })) > 1
	if len(list.parts) == 0 || hasRepeat || hasTwoStages {
		return fileList{}, false
	}
	list.main = slices.Concat(staged, environments, list.parts)[0]
	return list, true
}
