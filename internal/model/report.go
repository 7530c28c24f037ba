package model

import "github.com/rolecall/rolecall/internal/source"

// A Report is the findings of everything that could be checked, and the faults of what could not.
type Report struct {
	Result
	// Roots are the folders and files that were checked, but for the policy files that were met among deployments.
	Roots  []string
	Errors []*source.Error
	// Reaches has one for each root, in each of its environments.
	Reaches []Reach
	// CouldRecurse says that folders or templates were checked without --recursive, which may find what they refer to.
	CouldRecurse bool
	// Excluded counts the findings that the settings turn off.
	Excluded int
	// InExcludedPaths are those of them that lie in an excluded path.
	InExcludedPaths []Finding
}

// ReadNothing reports whether no resource was read, in a run that was not one over policy files alone.
func (r *Report) ReadNothing() bool {
	isOverPolicies := r.PolicyFiles > 0 && r.Deployments == 0
	return r.Resources == 0 && !isOverPolicies
}
