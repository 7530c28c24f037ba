// Package observed holds what is known to have happened in a deployment, whatever it was read from.
package observed

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rolecall/rolecall/internal/facts/catalog"
	"github.com/rolecall/rolecall/internal/facts/grants"
	"github.com/rolecall/rolecall/internal/facts/signature"
	"github.com/rolecall/rolecall/internal/model"
)

// These bound the memory that input of any size takes.
const (
	maxFailures = 10_000
	maxGrants   = 50_000
	maxSteps    = 50_000
	maxWarnings = 100
)

// A Place is a line of input. Line is 0 for what did not come from a file.
type Place struct {
	File string
	Line int
}

// An Origin says who reported a failure, and so whether it stopped anything.
type Origin uint8

// The origins.
const (
	// Call is one refused request, from a trail, a debug log or a recording. It may have been harmless.
	Call Origin = iota
	// Tool is an error that a deployment tool printed.
	Tool
	// Stack is a failed CloudFormation event.
	Stack
	// Prose is text that reads like an error but bears no mark of one.
	Prose
)

// A Failure is one error, or several that differ only in names and numbers. Any field may be missing.
type Failure struct {
	signature.Rejection
	Place  Place
	Origin Origin
	// Text is the error as printed, on one line. It may hold secrets: pass it through quote.Error.
	Text      string
	RequestID string

	// Address is Terraform's, or a stack's logical id. Type is the resource type in either spelling.
	Address, Type string
	Phase         model.Phase
	// Block is where Terraform said that the resource is declared.
	Block                  Place
	StackName, StackStatus string

	Principal, Resource string
	// Role names the role that the call handed to the service.
	Role string
	// Subject is that of the identity token that was refused.
	Subject string
	// ByService marks a call that an AWS service made with a role of the user's.
	ByService bool
	// SessionStart is when the caller's credentials were issued, or first seen to work.
	SessionStart time.Time

	// Recovered marks a call that passed when it was tried again.
	Recovered bool
	// Outlasted marks a call that `rolecall run` sent again until its deadline.
	Outlasted bool
	// WorkedBefore marks a call that had passed earlier for the same resource, as a poll does.
	WorkedBefore bool

	// At and Last are the times of the first and last occurrence.
	At, Last time.Time
	Count    int
	// Order ranks everything in a Log by when it was read.
	Order int
}

// A Step is the work on one resource.
type Step struct {
	Address, Type string
	Phase         model.Phase
	Start         Mark
	// Latest is the last that was heard of the step, and Elapsed how long it had run by then.
	Latest  Mark
	Elapsed time.Duration
	Done    bool
}

// A Mark is a moment in the input. At is zero where the input has no clock.
type Mark struct {
	Place Place
	At    time.Time
	Order int
}

// Happened is false for the zero Mark, which stands for a moment that the input does not hold.
func (m Mark) Happened() bool { return m.Order != 0 }

// A Grant is a finished change to who may do what.
type Grant struct {
	Mark
	// Name is a resource's address or an API operation.
	Name string
	// Role is the name of the role or user that gains, or an id that starts with it, where that is known.
	Role string
	Kind grants.Kind
	// Trusts lists the principals that a role's new trust policy allows, where that was seen.
	Trusts []string
}

// A Quote is a value found in the input.
type Quote struct {
	Place Place
	Text  string
}

// A Log gathers everything from all inputs. The zero Log is empty and ready for use.
type Log struct {
	Failures []*Failure
	Grants   []Grant
	Steps    map[string]*Step
	// First and Last bound the times of all calls, refused or not.
	First, Last time.Time
	// Began is when the first step began.
	Began time.Time
	// Unanswered is the last request of a debug log, if the log ends before its response.
	Unanswered Mark
	// WholeRun says that the input holds an apply from its beginning, so that what it lacks did not happen.
	WholeRun bool
	// StackStatus is the last status seen of a stack as a whole, and StackName that stack's name.
	StackStatus, StackName string
	// StackOperations holds the times at which a user began to create, update or delete a stack.
	StackOperations []time.Time

	// Tool is "tofu" or "terragrunt" where the output shows that, and otherwise empty.
	Tool string
	// UnsavedState is where the output says that state was left in errored.tfstate.
	UnsavedState *Place
	LockID       string
	// AllowedPolicies lists the values of a pasted iam:PolicyARN condition, and NamedPolicies the policy ARNs found elsewhere.
	AllowedPolicies, NamedPolicies []Quote

	// Files are those that were read.
	Files    []string
	Warnings []string

	order   int
	repeats map[string]*Failure
}

// Mark returns the next moment.
func (l *Log) Mark(place Place, at time.Time) Mark {
	l.order++
	return Mark{Place: place, At: at, Order: l.order}
}

// Warn notes, once, that some input was not read in full.
func (l *Log) Warn(format string, args ...any) {
	warning := fmt.Sprintf(format, args...)
	if len(l.Warnings) < maxWarnings && !slices.Contains(l.Warnings, warning) {
		l.Warnings = append(l.Warnings, warning)
	}
}

// Saw widens the span of the log to include a call made at that time.
func (l *Log) Saw(at time.Time) {
	if at.IsZero() {
		return
	}
	if l.First.IsZero() || at.Before(l.First) {
		l.First = at
	}
	if at.After(l.Last) {
		l.Last = at
	}
}

// Add records a failure, or counts it as a repeat. It returns the record, or nil if the log is full.
func (l *Log) Add(f Failure) *Failure {
	f.Text = Shorten(f.Text, MaxError)
	f.Message = Shorten(f.Message, MaxError)
	if strings.Contains(f.Text, cutMark) {
		l.Warn("%s:%d: the error is longer than %d KB, and only part of it was read", f.Place.File, f.Place.Line, MaxError>>10)
	}
	f.Count = max(f.Count, 1)
	if f.Last.IsZero() {
		f.Last = f.At
	}
	key := f.repeatKey()
	if known := l.repeats[key]; known != nil {
		known.absorb(f)
		return known
	}
	// Refused calls, which come by the million, must not crowd out the error that ended the run.
	limit := maxFailures
	if f.Origin == Tool || f.Origin == Stack {
		limit *= 2
	}
	if len(l.Failures) >= limit {
		l.Warn("the input holds more than %d different errors, and later ones were left out", maxFailures)
		return nil
	}
	if l.repeats == nil {
		l.repeats = map[string]*Failure{}
	}
	f.Order = l.Mark(f.Place, f.At).Order
	l.repeats[key] = &f
	l.Failures = append(l.Failures, &f)
	return &f
}

// absorb counts a repeat. The earlier of the two is the one that is quoted.
func (f *Failure) absorb(repeat Failure) {
	known := *f
	if !repeat.At.IsZero() && repeat.At.Before(known.At) {
		*f = repeat
	}
	f.Order = known.Order
	f.Recovered = repeat.Recovered
	f.Count = known.Count
	if repeat.RequestID == "" || repeat.RequestID != known.RequestID {
		f.Count += repeat.Count
	}
	f.Last = known.Last
	if repeat.Last.After(known.Last) {
		f.Last = repeat.Last
	}
	if f.Block.File == "" {
		f.Block = repeat.Block
	}
}

// repeatKey is the same for failures that differ only in the names and numbers in their messages.
func (f *Failure) repeatKey() string {
	var key strings.Builder
	key.WriteByte(byte(f.Origin))
	for _, part := range []string{
		f.Address, f.Type, string(f.Phase), f.StackName, f.Service, f.Operation, f.Code, Name(f.Principal), f.Role, f.Subject,
	} {
		key.WriteString(part)
		key.WriteByte(0)
	}
	for word := range strings.FieldsSeq(f.Message) {
		isPrincipal := strings.Contains(word, ":assumed-role/") || strings.Contains(word, ":user/") || strings.Contains(word, ":role/")
		isAction := strings.Count(word, ":") == 1 && !strings.Contains(word, "/")
		switch {
		case isPrincipal:
			key.WriteString(Name(word))
		case isAction || !strings.ContainsAny(word, "/0123456789"):
			key.WriteString(word)
		}
	}
	return key.String()
}

// AddCall records the grant that a successful call makes, if it makes one. The role may be "".
func (l *Log) AddCall(operation, role string, place Place, at time.Time) {
	if kind, ok := GrantOperation(operation); ok {
		l.AddGrant(Grant{Mark: l.Mark(place, at), Name: operation, Kind: kind, Role: role})
	}
}

// AddGrant records a grant.
func (l *Log) AddGrant(g Grant) {
	if len(l.Grants) >= maxGrants {
		l.Warn("the input holds more than %d changes to IAM, and later ones were left out", maxGrants)
		return
	}
	l.Grants = append(l.Grants, g)
}

// Name returns the name of the role or user that an ARN stands for, without path or session.
func Name(principal string) string {
	if _, session, ok := strings.Cut(principal, ":assumed-role/"); ok {
		name, _, _ := strings.Cut(session, "/")
		return name
	}
	return catalog.LastSegment(principal)
}
