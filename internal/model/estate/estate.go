package estate

import (
	"cmp"
	"maps"
	"slices"
)

// An Estate is the summaries of a run's roots at one moment. It is safe for concurrent use.
type Estate struct {
	// summaries are in the order of their roots, so that no answer depends on which was read first.
	summaries []*Summary
	// isWhole says that the run searched a folder, and was not given a choice of its roots.
	isWhole bool

	entries map[key][]*published
	states  []*published
	// openExports has those whose names have holes, by their last words.
	openExports map[string][]*published

	// reads has the roots whose values each root reads, and cycles a number that the roots of one cycle share.
	reads  map[Root][]Root
	cycles map[Root]int
	// doubted has the roots whose outputs another may read without being linked to them.
	doubted map[Root]bool
}

type key struct {
	kind Kind
	name Text
}

// New returns the estate of some summaries.
func New(summaries []*Summary, isWhole bool) *Estate {
	e := &Estate{
		summaries: slices.SortedFunc(slices.Values(summaries), func(a, b *Summary) int { return a.Root.Compare(b.Root) }),
		isWhole:   isWhole,
		entries:   map[key][]*published{}, openExports: map[string][]*published{},
		reads: map[Root][]Root{}, doubted: map[Root]bool{},
	}
	for _, summary := range e.summaries {
		for _, entry := range summary.entries {
			e.add(entry)
		}
	}
	for _, summary := range e.summaries {
		e.follow(summary)
	}
	e.cycles = findCycles(e.reads)
	for root, number := range e.cycles {
		e.doubted[root] = e.doubted[root] || number != 0
	}
	return e
}

// Compare orders roots by their paths, and then by their environments.
func (r Root) Compare(other Root) int {
	return cmp.Or(cmp.Compare(r.Path, other.Path), cmp.Compare(r.Environment, other.Environment))
}

func (e *Estate) add(entry *published) {
	k := key{entry.Kind, entry.Name}
	e.entries[k] = append(e.entries[k], entry)
	if entry.Kind == State {
		e.states = append(e.states, entry)
	}
	if entry.Kind != Export || entry.Name.isKnown() {
		return
	}
	if word := lastWord(entry.Name); word != "" {
		e.openExports[word] = append(e.openExports[word], entry)
	}
}

// follow records whose values a root reads.
func (e *Estate) follow(summary *Summary) {
	e.doubted[summary.Root] = e.doubted[summary.Root] || summary.IsOutside
	producers := map[Root]bool{}
	for question := range summary.asked {
		if !question.Kind.givesValue() {
			continue
		}
		answer := e.answer(summary.Root, question)
		if entry := answer.Only(); entry != nil {
			producers[entry.Root] = true
		}
		for _, entry := range answer.doubted {
			e.doubted[entry.Root] = true
		}
	}
	e.reads[summary.Root] = slices.SortedFunc(maps.Keys(producers), Root.Compare)
}

func (e *Estate) areInCycle(a, b Root) bool { return e.cycles[a] != 0 && e.cycles[a] == e.cycles[b] }

// Stale returns the roots that would be answered otherwise if they were read again. It leaves out those
// that read values from another such root, since they would only have to be read once more.
func (e *Estate) Stale(isGivenUp func(Root) bool) []Root {
	isStale := map[Root]bool{}
	for _, summary := range e.summaries {
		isStale[summary.Root] = !isGivenUp(summary.Root) && e.isStale(summary)
	}
	var ready []Root
	for _, summary := range e.summaries {
		root := summary.Root
		mustWait := func(producer Root) bool { return isStale[producer] && !e.areInCycle(root, producer) }
		if isStale[root] && !slices.ContainsFunc(e.reads[root], mustWait) {
			ready = append(ready, root)
		}
	}
	return ready
}

func (e *Estate) isStale(summary *Summary) bool {
	for question, answer := range summary.asked {
		if !answer.equal(e.answer(summary.Root, question)) {
			return true
		}
	}
	return false
}

// MissingUnits returns the folders of the Terragrunt units that a root depends on, and that are not in the estate.
func (e *Estate) MissingUnits() []string {
	missing := map[string]bool{}
	for _, summary := range e.summaries {
		for question := range summary.asked {
			isForUnit := question.Kind == Unit && !question.IsBlind
			if isForUnit && e.entries[key{Unit, question.Name}] == nil {
				missing[string(question.Name)] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(missing))
}
