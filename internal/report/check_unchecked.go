package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/model/seq"
	"github.com/rolecall/rolecall/internal/text/phrase"
	"github.com/rolecall/rolecall/internal/text/term"
)

// FailingUnchecked returns the unchecked items that fail the run.
func (c Check) FailingUnchecked() []model.Unchecked { return seq.Filter(c.Unchecked, c.failsOn) }

func (c Check) failsOn(u model.Unchecked) bool { return slices.Contains(c.FailOnUnchecked, u.Kind) }

// whyFailing explains an exit code that no finding does, or is "".
func (c Check) whyFailing() string {
	n := len(c.FailingUnchecked())
	if n == 0 {
		return ""
	}
	return phrase.Count(n, "unchecked item fails", "unchecked items fail") + " the run (--fail-on-unchecked)."
}

// severityOf grades an unchecked item, for the formats that show it like a finding.
func (c Check) severityOf(u model.Unchecked) model.Severity {
	switch {
	case c.failsOn(u):
		return model.Error
	case u.Kind == model.NothingRead && c.ReadNothing():
		return model.Warning
	}
	return model.Note
}

// pressing returns the items that every format shows: those that fail the run, or say that it read nothing.
func (c Check) pressing() []model.Unchecked {
	return seq.Filter(c.Unchecked, func(u model.Unchecked) bool { return c.severityOf(u) > model.Note })
}

// listed returns the items that the text spells out.
func (c Check) listed() []model.Unchecked {
	if c.ListUnchecked {
		return c.Unchecked
	}
	return c.FailingUnchecked()
}

// briefUnchecked is an unchecked item in one line.
func briefUnchecked(u model.Unchecked) string { return "Not checked: " + describeUnchecked(u) }

func describeUnchecked(u model.Unchecked) string {
	return term.Safe(strings.TrimPrefix(u.Address+": "+u.Reason, ": "))
}

func (t checkText) unchecked(report Check) {
	listed := report.listed()
	for _, u := range listed {
		place := u.At.String()
		if u.Kind == model.NothingRead {
			place = u.At.Path() // It may be a folder.
		}
		fmt.Fprintf(t, "%s: %s %s\n", term.Safe(place), t.palette.Dim("unchecked"), describeUnchecked(u))
	}
	if len(listed) > 0 {
		t.WriteString("\n")
	}
}
