// Package baseline records the findings that a team has accepted, so that only new ones show.
package baseline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/model/seq"
	"github.com/rolecall/rolecall/internal/source"
	"github.com/rolecall/rolecall/internal/source/repository"
)

const version = 1

type document struct {
	Version  int     `json:"rolecall_baseline"`
	Findings []entry `json:"findings"`
}

// A Baseline is a file of accepted findings.
type Baseline struct {
	namer   *repository.Namer
	entries []entry
}

// New returns an empty baseline, to be kept at path.
func New(path string) *Baseline {
	return &Baseline{namer: repository.NewNamer(filepath.Dir(path))}
}

// Parse reads a baseline.
func Parse(file *source.File) (*Baseline, error) {
	var parsed document
	err := json.Unmarshal(file.Text, &parsed)
	if fault, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, file.Range(int(fault.Offset)-1, int(fault.Offset)).Errorf("not a baseline: %v", fault)
	}
	switch {
	case parsed.Version > version:
		cause := fmt.Sprintf("the baseline has version %d, which needs a newer rolecall", parsed.Version)
		return nil, &source.Error{Path: file.Path, Cause: cause}
	case parsed.Version != version || err != nil:
		return nil, &source.Error{Path: file.Path, Cause: "not a baseline, as `rolecall check --write-baseline` makes them"}
	}
	b := New(file.Path)
	for i, e := range parsed.Findings {
		if _, ok := model.ParseSeverity(e.Severity); !ok || e.Rule == "" {
			return nil, &source.Error{Path: file.Path, Cause: fmt.Sprintf("finding %d of the baseline lacks its rule or its severity", i+1)}
		}
		e.Actions = sorted(e.Actions)
		e.Related = sorted(e.Related)
		b.entries = append(b.entries, e)
	}
	return b, nil
}

// Encode returns the file's content. It has a line for each value, so that changes merge.
func (b *Baseline) Encode() ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(document{version, append([]entry{}, b.entries...)})
	return text.Bytes(), err
}

// Filter returns the findings that are new, and counts the entries within the scope that no finding is left for.
func (b *Baseline) Filter(findings []model.Finding, scope Scope) (fresh []model.Finding, stale int) {
	b.moveToCalls(findings)
	fresh, unused := b.match(findings)
	// An entry whose finding has only grown is shown as that finding.
	grown := map[site]bool{}
	for _, finding := range fresh {
		grown[entryFor(finding, b.namer).site] = true
	}
	run := newView(scope, b.namer)
	mended := seq.Filter(unused, func(e entry) bool { return !grown[e.site] && len(run.outOfSight(e)) == 0 })
	return fresh, len(mended)
}

// Accept records findings. They replace the entries that the run could have found, and the others stay, so that
// nothing is lost by a run over a part of an estate, or with fewer flags, or that could not read everything.
func (b *Baseline) Accept(findings []model.Finding, scope Scope) {
	b.moveToCalls(findings)
	run := newView(scope, b.namer)
	kept := map[string][]entry{}
	for _, e := range b.entries {
		if sightings := run.outOfSight(e); len(sightings) > 0 {
			kept[e.sortKey()] = append(kept[e.sortKey()], e.withSightings(sightings))
		}
	}
	b.entries = nil
	for _, finding := range findings {
		e := entryFor(finding, b.namer)
		sightings := run.sightingsOf(finding)
		if same := kept[e.sortKey()]; len(same) > 0 {
			kept[e.sortKey()] = same[1:]
			sightings = same[0].alsoSeen(sightings)
		}
		b.entries = append(b.entries, e.withSightings(sightings))
	}
	for _, entries := range kept {
		b.entries = append(b.entries, entries...)
	}
	slices.SortStableFunc(b.entries, func(x, y entry) int { return cmp.Compare(x.sortKey(), y.sortKey()) })
}

// match pairs findings with entries, one to one, and returns what is left of each.
func (b *Baseline) match(findings []model.Finding) (fresh []model.Finding, unused []entry) {
	bySite := b.bySite()
	fresh = slices.Clone(findings)
	// Exact matches go first, lest a finding that shrank take the entry of one that did not.
	for _, exact := range []bool{true, false} {
		fresh = slices.DeleteFunc(fresh, func(finding model.Finding) bool {
			found := entryFor(finding, b.namer)
			i := slices.IndexFunc(bySite[found.unnested()], func(e entry) bool { return e.covers(found) && (!exact || found.covers(e)) })
			if i >= 0 {
				bySite[found.unnested()] = slices.Delete(bySite[found.unnested()], i, i+1)
			}
			return i >= 0
		})
	}
	for _, entries := range bySite {
		unused = append(unused, entries...)
	}
	return b.matchForeshadowed(fresh, unused)
}

// matchForeshadowed lets an entry that was written without a context, such as an environment, accept what each
// context makes of its finding.
func (b *Baseline) matchForeshadowed(fresh []model.Finding, unused []entry) ([]model.Finding, []entry) {
	bySite := b.bySite()
	used := map[string]bool{}
	fresh = slices.DeleteFunc(fresh, func(finding model.Finding) bool {
		found := entryFor(finding, b.namer)
		i := slices.IndexFunc(bySite[found.unnested()], func(e entry) bool { return e.foreshadows(found) })
		if i >= 0 {
			used[bySite[found.unnested()][i].key()] = true
		}
		return i >= 0
	})
	return fresh, slices.DeleteFunc(unused, func(e entry) bool { return used[e.key()] })
}

func (b *Baseline) bySite() map[site][]entry {
	bySite := map[site][]entry{}
	for _, e := range b.entries {
		bySite[e.unnested()] = append(bySite[e.unnested()], e)
	}
	return bySite
}
