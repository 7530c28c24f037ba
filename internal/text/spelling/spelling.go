// Package spelling guesses what a mistyped name was meant to be.
package spelling

import (
	"strings"
	"unicode/utf8"

	"github.com/agext/levenshtein"
)

// Nearest returns the candidate that a few slips would turn into name, or else the shortest that holds
// it, or "".
func Nearest(name string, candidates []string) string {
	name = strings.ToLower(name)
	best := ""
	limit := min(1+len(name)/4, 3)
	for _, candidate := range candidates {
		if slips := levenshtein.Distance(name, strings.ToLower(candidate), nil); slips <= limit {
			best = candidate
			limit = slips - 1
		}
	}
	if best != "" || len(name) < 3 {
		return best
	}
	for _, candidate := range candidates {
		if strings.Contains(strings.ToLower(candidate), name) && (best == "" || len(candidate) < len(best)) {
			best = candidate
		}
	}
	return best
}

// OneSlipFrom returns the first candidate that differs from name by one letter, or "".
func OneSlipFrom(name string, candidates []string) string {
	length := utf8.RuneCountInString(name)
	for _, candidate := range candidates {
		// Lengths are quick to compare.
		if longer := utf8.RuneCountInString(candidate) - length; longer < -1 || longer > 1 {
			continue
		}
		if levenshtein.Distance(strings.ToLower(name), strings.ToLower(candidate), nil) == 1 {
			return candidate
		}
	}
	return ""
}

// Hint returns "; did you mean X?" to end a message with, or "".
func Hint(name string, candidates []string) string {
	if meant := Nearest(name, candidates); meant != "" {
		return "; did you mean " + meant + "?"
	}
	return ""
}
