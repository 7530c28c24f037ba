package baseline

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/rolecall/rolecall/internal/frontend/terraform/config"
	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/model/seq"
	"github.com/rolecall/rolecall/internal/source/repository"
)

// A Scope is what a run checked.
type Scope struct {
	Reaches []model.Reach
	// Trees are the folders in which everything was checked, to any depth, but for the files in Unchecked.
	Trees     []string
	Unchecked []model.Unchecked
	// Excluded were found in paths that the user left out. Their entries stay as they are.
	Excluded []model.Finding
}

// A view is a Scope with its paths named as a baseline has them. It tells what the run could have found.
type view struct {
	namer *repository.Namer
	all   []model.Reach
	// byRoot has the deployments by their roots, and callers by the module folders and templates that they read.
	byRoot, callers map[string][]model.Reach
	trees           []string
	// passedOver has the files, modules and units that are listed as unchecked.
	passedOver map[string]bool
	excluded   map[site]bool
}

func newView(scope Scope, namer *repository.Namer) *view {
	v := &view{
		namer: namer, all: scope.Reaches, byRoot: map[string][]model.Reach{},
		callers: map[string][]model.Reach{}, passedOver: map[string]bool{}, excluded: map[site]bool{},
	}
	for _, reach := range scope.Reaches {
		root := namer.Name(reach.Root)
		v.byRoot[root] = append(v.byRoot[root], reach)
		for _, read := range reach.Scopes {
			name := namer.Name(read)
			v.callers[name] = append(v.callers[name], reach)
		}
	}
	for _, tree := range scope.Trees {
		v.trees = append(v.trees, namer.Name(tree))
	}
	for _, unchecked := range scope.Unchecked {
		file := namer.Name(unchecked.At.Path())
		v.passedOver[file] = true
		if config.IsFile(path.Base(file)) {
			v.passedOver[path.Dir(file)] = true
		}
		if unchecked.Kind == model.ExcludedUnit {
			v.passedOver[namer.Name(unchecked.Address)] = true
		}
	}
	for _, finding := range scope.Excluded {
		v.excluded[entryFor(finding, namer).site] = true
	}
	return v
}

// sightingsOf returns one for each deployment that has a finding.
func (v *view) sightingsOf(finding model.Finding) []sighting {
	var sightings []sighting
	for _, named := range finding.Roots {
		root := v.namer.Name(named)
		for _, in := range v.byRoot[root] {
			if in.Environment == "" || slices.Contains(finding.Environments, in.Environment) {
				sightings = append(sightings, sightingOf(finding, root, in))
			}
		}
	}
	return sightings
}

// outOfSight returns the sightings of an entry that the run could not have made again.
func (v *view) outOfSight(e entry) []sighting {
	return seq.Filter(e.sightings(), func(seen sighting) bool { return v.excluded[e.site] || !v.couldRepeat(e, seen) })
}

func (v *view) couldRepeat(e entry, seen sighting) bool {
	checked, isChecked := v.byRoot[seen.Root]
	if !isChecked {
		if !v.hasSearched(seen.Root) {
			return false
		}
		checked = v.callers[seen.Root]
	}
	if len(checked) == 0 {
		checked = v.all // The root is gone, or it is a file that one of the others reads.
	}
	alike := seq.Filter(checked, func(in model.Reach) bool {
		hasEnvironment := in.HasAllEnvironments || in.Environment == seen.Environment
		return hasEnvironment && hasAsMuch(in, seen)
	})
	return len(alike) > 0 && !slices.ContainsFunc(alike, func(in model.Reach) bool { return isBlindTo(in, e, seen) })
}

// hasSearched reports whether the run would have read a root, were it there.
func (v *view) hasSearched(root string) bool {
	isInTree := slices.ContainsFunc(v.trees, func(tree string) bool { return repository.Inside(root, tree) })
	if !isInTree || len(v.callers[root]) > 0 {
		return isInTree
	}
	return !v.passedOver[root] && !slices.ContainsFunc(strings.Split(root, "/"), mayBeAbsent)
}

// mayBeAbsent recognises a folder that a search passes over, or that is there only after a tool has run.
func mayBeAbsent(name string) bool {
	isHidden := strings.HasPrefix(name, ".") && strings.Trim(name, ".") != ""
	return isHidden || slices.Contains([]string{"cdk.out", "cdktf.out", "node_modules"}, name)
}

// hasAsMuch reports whether a check was given all that a sighting was made with.
func hasAsMuch(in model.Reach, seen sighting) bool {
	sameVariables := seen.Variables == "" || seen.Variables == in.Variables
	asWhole := seen.IsPartial || !in.IsPartial
	return sameVariables && asWhole && isSubset(seen.Given, in.Given)
}

// isBlindTo reports whether a check lists an entry's block, or a module or stack that holds it, as unchecked.
func isBlindTo(in model.Reach, e entry, seen sighting) bool {
	isItsBlock := func(address string) bool { return withoutModules(address) == e.Block }
	holdsItsBlock := func(address string) bool {
		return isItsBlock(address) || strings.HasPrefix(cmp.Or(seen.Address, e.Block), address+".")
	}
	if slices.ContainsFunc(in.Unread, holdsItsBlock) {
		return true
	}
	return !readsOnlyText(e.Rule) && slices.ContainsFunc(in.Undecided, isItsBlock)
}
