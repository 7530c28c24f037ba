package model

// A Reach says how far a check could see into one deployment or policy file. A finding that is absent has been
// mended only if the check could have found it.
type Reach struct {
	// Root is as a finding names it. Environment is "" unless the root has several.
	Root, Environment string
	// HasAllEnvironments says that the check left out none of the root's.
	HasAllEnvironments bool
	// Given is what the check had besides the root's files.
	Given []Given
	// Variables is a digest of the values that the command line gave, or "".
	Variables string
	// Scopes are the module folders and template files that were read.
	Scopes []string
	// Unread has the addresses of the blocks of which a part was not read, such as a module's call. Undecided has
	// those with a need that had no definite answer.
	Unread, Undecided []string
	// IsPartial says that a file was not read which may bear on any block.
	IsPartial bool
}

// A Given is something that lets a check find more. Baselines hold these names.
type Given string

// What a check can be given.
const (
	GivenAccount         Given = "account"
	GivenDeployer        Given = "deployer"
	GivenPlan            Given = "plan"
	GivenSessionLifetime Given = "session-lifetime"
)
