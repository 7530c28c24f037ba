package explain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rolecall/rolecall/internal/explain/observed"
	"github.com/rolecall/rolecall/internal/facts/signature"
	"github.com/rolecall/rolecall/internal/model/seq"
)

// joinCalls folds each refused call into the errors that a tool printed for it. It returns the incidents that remain.
func joinCalls(incidents []*incident) []*incident {
	printed := seq.Filter(incidents, func(in *incident) bool { return in.isPrinted() })
	return slices.DeleteFunc(incidents, func(call *incident) bool {
		if call.Origin != observed.Call {
			return false
		}
		errors := seq.Filter(printed, func(in *incident) bool { return cameFrom(&in.failure, call) })
		for _, in := range errors {
			joinCall(in, call)
		}
		return len(errors) > 0
	})
}

// cameFrom reports whether a printed error tells of a refused call.
func cameFrom(printed *failure, call *incident) bool {
	if printed.RequestID != "" && printed.RequestID == call.RequestID {
		return true
	}
	typesDiffer := printed.Type != "" && call.Type != "" && printed.Type != call.Type
	bothRecognised := printed.recognised && call.recognised
	if typesDiffer || !bothRecognised || !mayBeSame(printed.Principal, call.Principal) {
		return false
	}
	sameOperation := printed.Operation == call.Operation
	sameType := printed.Type != "" && printed.Type == call.Type
	switch {
	case printed.verdict.Bare && printed.Operation != "" && sameOperation:
		// A trail often says why, where the answer to the caller did not.
		return call.verdict.Kind == signature.CallerDenied || isDeniedByPolicy(call.cause)
	case printed.verdict.Name != call.verdict.Name:
		return false
	case printed.denial.Action != "":
		return printed.denial.Action == call.denial.Action
	case printed.Operation != "" || sameOperation:
		return sameOperation
	}
	return !printed.verdict.Bare || sameType
}

// joinCall gives a printed error the time and the caller of a call behind it, and its reason if it had none.
func joinCall(in, call *incident) {
	if in.verdict.Bare && call.recognised && !call.verdict.Bare {
		in.verdict = call.verdict
		in.denial = call.denial
		in.action = call.action
		in.accept(blame(call.cause, call.confidence, call.alternatives...))
	}
	// The time of the first call replaces that of the printing, and later calls widen it.
	if !in.hasCalls || call.At.Before(in.At) {
		in.At = cmp.Or(call.At, in.At)
	}
	if !in.hasCalls || call.Last.After(in.Last) {
		in.Last = cmp.Or(call.Last, in.Last)
	}
	in.Principal = cmp.Or(in.Principal, call.Principal)
	in.Resource = cmp.Or(in.Resource, call.Resource)
	in.Role = cmp.Or(in.Role, call.Role)
	in.Subject = cmp.Or(in.Subject, call.Subject)
	in.Type = cmp.Or(in.Type, call.Type)
	in.SessionStart = cmp.Or(in.SessionStart, call.SessionStart)
	in.WorkedBefore = in.WorkedBefore || call.WorkedBefore
	in.hasCalls = true
	in.merged = append(in.merged, call)

	quote := call.Text
	if call.Message == in.Message && call.Operation != "" {
		quote = call.Operation + ": " + call.Code
	}
	in.accept(cite(call.Place, excerpt(quote)))
}

// joinStep ties a failure to the step that failed, which gives it its full address and its phase.
func joinStep(f *failure, log *observed.Log) {
	f.step = failedStep(f, log)
	if f.step == nil {
		return
	}
	f.Address = f.step.Address
	if f.Origin != observed.Stack {
		f.Phase = cmp.Or(f.Phase, f.step.Phase)
	}
}

// failedStep returns the step that a failure belongs to, or nil.
func failedStep(f *failure, log *observed.Log) *observed.Step {
	if f.Address == "" {
		isFromAWS := f.Origin == observed.Tool && (f.Code != "" || f.verdict.Bare)
		isOfResource := f.Type != "" || isFromAWS && !strings.Contains(f.Text, " state")
		if !isOfResource {
			return nil
		}
		return onlyUnfinished(log, func(step *observed.Step) bool { return f.Type == "" || step.Type == f.Type })
	}
	if step := log.Steps[f.Address]; step != nil || f.Origin != observed.Tool {
		return step
	}
	// Terraform 0.12 to 0.14 give an address without its module and keys.
	return onlyUnfinished(log, func(step *observed.Step) bool {
		return strings.HasSuffix("."+observed.BlockOf(step.Address), "."+f.Address)
	})
}

// onlyUnfinished returns the step that fits and never finished, or nil unless there is just one.
func onlyUnfinished(log *observed.Log, fits func(*observed.Step) bool) *observed.Step {
	var found *observed.Step
	for _, step := range log.Steps {
		if step.Done || !fits(step) {
			continue
		}
		if found != nil {
			return nil
		}
		found = step
	}
	return found
}
