package baseline

import (
	"path"
	"slices"
	"strings"

	"github.com/rolecall/rolecall/internal/model"
)

// installedFolder is where `terraform init` puts a root's remote modules.
const installedFolder = ".terraform/modules/"

// moveToCalls takes an entry that has a finding inside an installed module, as some baselines do, to the call that
// the finding is placed on.
func (b *Baseline) moveToCalls(findings []model.Finding) {
	inInstalled := map[site][]int{}
	for i, e := range b.entries {
		at := installedSite(e.site)
		inInstalled[at] = append(inInstalled[at], i)
	}
	for _, finding := range findings {
		if finding.Inner.File == nil {
			continue
		}
		onCall := entryFor(finding, b.namer)
		inner := entryFor(finding.InModule(), b.namer)
		for _, root := range finding.Roots {
			// The module may have been fetched this time, and not installed.
			fetched := inner.site
			fetched.Path = path.Join(b.namer.Name(root), installedFolder)
			candidates := slices.Concat(inInstalled[installedSite(inner.site)], inInstalled[fetched])
			i := slices.IndexFunc(candidates, func(i int) bool { return b.entries[i].site != onCall.site && b.entries[i].covers(inner) })
			if i >= 0 {
				moved := &b.entries[candidates[i]]
				moved.site = onCall.site
				moved.Related = sorted(slices.Concat(moved.Related, onCall.Related))
			}
		}
	}
}

// installedSite leaves out which of a root's installed modules a site is in.
func installedSite(at site) site {
	if root, _, ok := strings.Cut(at.Path, installedFolder); ok {
		at.Path = path.Join(root, installedFolder)
	}
	return at
}
