package baseline

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/model/seq"
)

// A sighting says where an entry's finding was found, and with what. Only a check that has as much in hand can tell
// that the finding is gone from there.
type sighting struct {
	Root        string `json:"root"`
	Environment string `json:"environment,omitempty"`
	// Address is the finding's, if it is in a called module.
	Address string `json:"address,omitempty"`
	// Given has only what the finding may rest on.
	Given     []model.Given `json:"given,omitempty"`
	Variables string        `json:"variables,omitempty"`
	// IsPartial says that it was found although some file of the root was not read.
	IsPartial bool `json:"partial,omitempty"`
}

func (s sighting) key() string {
	return fmt.Sprintf("%q %q %q %q %q %t", s.Root, s.Environment, s.Address, s.Given, s.Variables, s.IsPartial)
}

func (s sighting) isOfPlan() bool { return slices.Contains(s.Given, model.GivenPlan) }

// sightings returns those of an entry, which need not spell out the usual one.
func (e entry) sightings() []sighting {
	if len(e.Seen) > 0 {
		return e.Seen
	}
	return []sighting{e.usualSighting()}
}

// usualSighting is that of a finding in a root's own files, with no more given than its rule needs.
func (e entry) usualSighting() sighting {
	usual := sighting{Root: e.Path}
	switch e.Rule {
	case model.DeployerDenied:
		usual.Given = []model.Given{model.GivenDeployer}
	case model.SessionTooShort:
		usual.Given = []model.Given{model.GivenSessionLifetime}
	}
	return usual
}

// withSightings returns the entry with other sightings.
func (e entry) withSightings(sightings []sighting) entry {
	byKey := map[string]sighting{}
	for _, seen := range sightings {
		byKey[seen.key()] = seen
	}
	e.Seen = nil
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		e.Seen = append(e.Seen, byKey[key])
	}
	if len(e.Seen) == 1 && e.Seen[0].key() == e.usualSighting().key() {
		e.Seen = nil
	}
	return e
}

// alsoSeen returns an entry's sightings with further ones. A plan's adds nothing to them, and nor does that of a
// module by itself to those of its callers.
func (e entry) alsoSeen(further []sighting) []sighting {
	known := e.sightings()
	hasCaller := slices.ContainsFunc(known, func(seen sighting) bool { return seen.Root != e.Path && !seen.isOfPlan() })
	further = seq.Filter(further, func(seen sighting) bool {
		isAlone := hasCaller && seen.Root == e.Path
		return !isAlone && !seen.isOfPlan()
	})
	return slices.Concat(known, further)
}

// readsOnlyText reports whether a rule looks at a policy's text, and at nothing around it.
func readsOnlyText(rule string) bool {
	return slices.Contains([]string{model.DeadStatement, model.InvalidPolicy, model.UnknownAction}, rule)
}

// mayRestOn reports whether a check might miss a finding for want of something.
func mayRestOn(finding model.Finding, given model.Given) bool {
	switch {
	case given == model.GivenPlan || finding.Rule == model.UnusedIgnore:
		return true
	case given == model.GivenDeployer:
		return finding.IsOfCaller || finding.Rule == model.DeployerDenied || finding.Rule == model.SessionTooLong
	case given == model.GivenSessionLifetime:
		return finding.Rule == model.SessionTooShort
	}
	return !readsOnlyText(finding.Rule)
}

// sightingOf describes a finding as one deployment had it. root is the deployment's, as the baseline names it.
func sightingOf(finding model.Finding, root string, in model.Reach) sighting {
	seen := sighting{Root: root, Environment: in.Environment, Variables: in.Variables, IsPartial: in.IsPartial}
	seen.Given = seq.Filter(in.Given, func(given model.Given) bool { return mayRestOn(finding, given) })
	if strings.HasPrefix(finding.Address, "module.") {
		seen.Address = finding.Address
	}
	return seen
}
