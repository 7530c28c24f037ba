package model

import (
	"errors"
	"path/filepath"

	"github.com/rolecall/rolecall/internal/source"
)

// An Unchecked is something about which rolecall's silence means nothing.
type Unchecked struct {
	Kind    UncheckedKind
	Address string
	At      source.Range
	Reason  string
}

// An UncheckedKind groups what is unchecked by what the user can do about it.
type UncheckedKind string

// The kinds.
const (
	RemoteModule  UncheckedKind = "remote-module"
	RemoteUnit    UncheckedKind = "remote-unit"
	MissingModule UncheckedKind = "missing-module"
	MissingFile   UncheckedKind = "missing-file"
	OverLimit     UncheckedKind = "over-limit"
	Duplicate     UncheckedKind = "duplicate"
	// RemoteTemplate is a stack whose template was not read.
	RemoteTemplate UncheckedKind = "remote-template"
	// Macro is a template that code of the user's rewrites before it is deployed.
	Macro UncheckedKind = "macro"
	// PartialPlan is a plan of which the source, the values or some changes could not be had.
	PartialPlan UncheckedKind = "partial-plan"
	// ExternalRole is a role that is defined elsewhere.
	ExternalRole UncheckedKind = "external-role"
	// ExternalTarget is a resource that is defined elsewhere, and whose own policy must let a service in.
	ExternalTarget UncheckedKind = "external-target"
	// Undecided is a need whose answer turns on unknown values or on policies out of sight.
	Undecided UncheckedKind = "undecided"
)

// Refused lists a file that was not read because of source.ErrOutside, where no line can be said to name it.
func Refused(path string, err error) Unchecked {
	if fault, ok := errors.AsType[*source.Error](err); ok {
		err = fault.Err
	}
	return Unchecked{Kind: MissingFile, Address: filepath.ToSlash(path), At: source.New(path, nil).Range(0, 0), Reason: err.Error()}
}
