package model

import "github.com/rolecall/rolecall/internal/source"

// A Report is the findings of everything that could be checked, and the faults of what could not.
type Report struct {
	Result
	// Roots are the folders and files that were checked.
	Roots  []string
	Errors []*source.Error
	// Reaches has one for each root, in each of its environments.
	Reaches []Reach
	// Excluded counts the findings that the settings turn off.
	Excluded int
}
