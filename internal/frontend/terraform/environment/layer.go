package environment

import (
	"slices"

	"github.com/rolecall/rolecall/internal/model/seq"
)

// kinds are a root's candidates, sorted into those that are passed in place of one another and those that are added to them.
type kinds struct{ environments, layers []*candidate }

func classify(candidates []*candidate) kinds {
	var sorted kinds
	var rest []*candidate
	for _, c := range candidates {
		isNamedAsLayer := c.name.hasAny(secretWords) || c.name.hasAny(overrideWords)
		if isNamedAsLayer || slices.ContainsFunc(candidates, c.complements) {
			sorted.layers = append(sorted.layers, c)
		} else {
			rest = append(rest, c)
		}
	}
	staged := seq.Filter(rest, func(c *candidate) bool { return c.name.stage() != "" })
	for _, c := range rest {
		var isEnvironment bool
		switch {
		case c.name.stage() != "":
			isEnvironment = true
		case len(rest) == 1:
			isEnvironment = len(c.variables) > 0
		case len(staged) > 0:
			isEnvironment = !c.name.isRegion() && slices.ContainsFunc(staged, c.canReplace)
		default:
			isEnvironment = slices.ContainsFunc(rest, c.canReplace)
		}
		if isEnvironment {
			sorted.environments = append(sorted.environments, c)
		} else {
			sorted.layers = append(sorted.layers, c)
		}
	}
	return sorted
}

// complements reports whether c is named as a part of what another is, and sets other variables. So prod-images
// complements prod, and prod-app and prod-db complement each other.
func (c *candidate) complements(other *candidate) bool {
	if len(c.variables) == 0 || c.overlap(other) > 0 {
		return false
	}
	if other.name.extends(c.name) {
		// Of two with one name, as envs/prod and vars/prod, the one that kept it as its label is the environment.
		return c.name.extends(other.name) && len(c.label) > len(other.label)
	}
	isSameStage := c.name.stage() != "" && c.name.stage() == other.name.stage()
	isOtherPart := len(other.variables) > 0 && !other.name.hasAny(secretWords)
	return c.name.extends(other.name) || isSameStage && isOtherPart
}

// canReplace reports whether c sets at least half of what another does.
func (c *candidate) canReplace(other *candidate) bool {
	common := c.overlap(other)
	return c != other && common > 0 && 2*common >= len(other.variables)
}

// overlap counts the variables that both set.
func (c *candidate) overlap(other *candidate) int {
	count := 0
	for variable := range c.variables {
		if other.variables[variable] {
			count++
		}
	}
	return count
}

// undecidedFor returns the files that may or may not be passed with an environment's own.
func (k kinds) undecidedFor(c *candidate) []*File {
	var files []*File
	for _, layer := range k.layers {
		if stage := layer.name.stage(); stage == "" || stage == c.name.stage() {
			files = append(files, layer.own...)
		}
	}
	for _, other := range k.environments {
		mayBeBase := c.name.extends(other.name) && !other.name.extends(c.name)
		// A tenant's file and a region's are each one of several, and may be passed together.
		namesNoStage := c.name.stage() == "" && other.name.stage() == ""
		mayBeAnotherAxis := namesNoStage && len(other.variables) > 0 && c.overlap(other) == 0
		if mayBeBase || mayBeAnotherAxis {
			files = append(files, other.own...)
		}
	}
	return files
}

// environments returns those that commands put together, and one for each other candidate that is no layer.
func (l *layout) environments(k kinds, lists []fileList) []Environment {
	isUnlisted := func(file *File) bool {
		return !slices.ContainsFunc(lists, func(list fileList) bool { return slices.Contains(list.files, file) })
	}
	var environments []Environment
	for _, list := range lists {
		under := seq.Filter(l.shared, func(file *File) bool { return !slices.Contains(list.files, file) })
		environments = append(environments, Environment{
			Name:      list.label(lists),
			Files:     slices.Concat(under, list.files),
			Undecided: seq.Filter(slices.Concat(k.undecidedFor(list.main), list.main.inherited, list.main.own), isUnlisted),
		})
	}
	for _, c := range k.environments {
		if !slices.ContainsFunc(lists, func(list fileList) bool { return slices.Contains(list.parts, c) }) {
			files := slices.Concat(l.shared, c.inherited, c.own)
			environments = append(environments, Environment{Name: c.label, Files: files, Undecided: k.undecidedFor(c)})
		}
	}
	if len(environments) > 0 {
		return environments
	}
	undecided := slices.Clone(l.shared)
	for _, layer := range k.layers {
		undecided = slices.Concat(undecided, layer.inherited, layer.own)
	}
	return []Environment{{Undecided: undecided}}
}
