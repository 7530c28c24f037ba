package deployer

import (
	"slices"
	"strings"
)

// A coverIndex finds the few permissions that may cover another, so that not every pair is compared. The text
// after a colon or slash of a pattern, up to a wildcard, must start some segment of whatever the pattern matches.
// Each permission is filed under the rarest such text that it has.
type coverIndex map[segmentStart][]Permission

type segmentStart struct{ action, text string }

func newCoverIndex(permissions []Permission) coverIndex {
	counts := map[segmentStart]int{}
	for _, p := range permissions {
		for _, start := range p.literalStarts() {
			counts[start]++
		}
	}
	index := coverIndex{}
	for _, p := range permissions {
		rarest := slices.MinFunc(p.literalStarts(), func(a, b segmentStart) int { return counts[a] - counts[b] })
		index[rarest] = append(index[rarest], p)
	}
	return index
}

// mayCover returns at least those that do cover a permission.
func (index coverIndex) mayCover(p Permission) []Permission {
	found := slices.Clone(index[segmentStart{p.Action, ""}])
	for _, segment := range p.segments() {
		for end := 1; end <= len(segment); end++ {
			found = append(found, index[segmentStart{p.Action, segment[:end]}]...)
		}
	}
	return found
}

func (p Permission) segments() []string {
	return strings.Split(strings.ReplaceAll(p.Resource+":"+p.Value, "/", ":"), ":")
}

func (p Permission) literalStarts() []segmentStart {
	var starts []segmentStart
	for _, segment := range p.segments() {
		if wildcard := strings.IndexAny(segment, "*?"); wildcard >= 0 {
			segment = segment[:wildcard]
		}
		starts = append(starts, segmentStart{p.Action, segment})
	}
	return starts
}
