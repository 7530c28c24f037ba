package explain

import (
	"cmp"
	"slices"

	"github.com/rolecall/rolecall/internal/explain/observed"
	"github.com/rolecall/rolecall/internal/facts/signature"
	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/source"
)

// maxEvidence is how many lines are quoted for one diagnosis.
const maxEvidence = 4

// A conclusion is what some evidence shows about a failure. Each kind of evidence has a function that
// weighs it and returns one; the zero conclusion says that it showed nothing.
type conclusion struct {
	// cause is "" if the evidence does not bear on it. Confidence and alternatives go with it.
	cause        signature.Cause
	confidence   model.Confidence
	alternatives []signature.Cause
	// decided says that the evidence tells a race from a lasting fault.
	decided bool
	// explained says that the deployer's policies show why a call was refused, where the error did not.
	explained bool
	// layer is the kind of policy that refused the call, such as "permissions boundary".
	layer string

	reasons  []string
	evidence []Evidence
	timeline []Moment
	related  []Evidence

	remedy []string
	// remedyIsComplete says that no general advice should follow the remedy.
	remedyIsComplete bool
}

// blame returns the conclusion that a failure has a cause, or else one of the alternatives.
func blame(cause signature.Cause, confidence model.Confidence, alternatives ...signature.Cause) conclusion {
	return conclusion{cause: cause, confidence: confidence, alternatives: without(alternatives, cause)}
}

// remark returns a conclusion that gives a reason and leaves the cause as it is.
func remark(reason string) conclusion { return conclusion{reasons: []string{reason}} }

// suggest returns a conclusion that only gives remedies.
func suggest(remedies ...string) conclusion { return conclusion{remedy: remedies} }

// because returns c with one more reason.
func (c conclusion) because(reason string) conclusion { return c.and(remark(reason)) }

// and returns what c and a later conclusion show together. Where they differ the later one holds.
func (c conclusion) and(later conclusion) conclusion {
	if later.cause != "" {
		c.cause = later.cause
		c.confidence = later.confidence
		c.alternatives = later.alternatives
	}
	if later.timeline != nil {
		c.timeline = later.timeline
	}
	c.decided = c.decided || later.decided
	c.explained = c.explained || later.explained
	c.layer = cmp.Or(later.layer, c.layer)
	c.reasons = slices.Concat(c.reasons, later.reasons)
	c.evidence = appendEvidence(slices.Clip(c.evidence), later.evidence...)
	c.related = slices.Concat(c.related, later.related)
	c.remedy = slices.Concat(c.remedy, later.remedy)
	c.remedyIsComplete = c.remedyIsComplete || later.remedyIsComplete
	return c
}

// withoutReasoning returns c without its reasons and timeline, for when better evidence has overruled them.
func (c conclusion) withoutReasoning() conclusion {
	c.reasons = nil
	c.timeline = nil
	return c
}

// appendEvidence leaves out repeats, and all past maxEvidence.
func appendEvidence(list []Evidence, more ...Evidence) []Evidence {
	for _, e := range more {
		repeated := slices.ContainsFunc(list, func(have Evidence) bool { return have.Text == e.Text })
		if len(list) < maxEvidence && !repeated {
			list = append(list, e)
		}
	}
	return list
}

// cite returns a conclusion that only quotes a line of the input.
func cite(place observed.Place, text string) conclusion {
	return conclusion{evidence: []Evidence{quoteAt(place, text)}}
}

func quoteAt(place observed.Place, text string) Evidence {
	return Evidence{File: place.File, Line: place.Line, Text: text}
}

func placeOf(at source.Range) observed.Place {
	return observed.Place{File: at.Path(), Line: at.Line()}
}
