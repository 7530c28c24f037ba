package report

import (
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/rolecall/rolecall/internal/engine/baseline"
	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/source"
	"github.com/rolecall/rolecall/internal/source/repository"
	"github.com/rolecall/rolecall/internal/text/term"
)

const sarifSchema = "https://json.schemastore.org/sarif-2.1.0.json"

type sarifWriter struct {
	namer *repository.Namer
	rules []sarifRule
	// plain keeps text from being read as one of SARIF's links or placeholders.
	plain *strings.Replacer
}

func checkSARIF(w io.Writer, c Check) error {
	s := sarifWriter{
		namer: repository.NewNamer("."),
		plain: strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}"),
		rules: listOf(c.Rules, func(r Rule) sarifRule {
			summary := sarifText{Text: r.Summary}
			return sarifRule{ID: r.Name, Short: summary, Full: summary, Help: sarifText{Text: r.Page, Markdown: r.Page}}
		}),
	}
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}, Invocations: []sarifInvocation{s.invocation(c)}}
	run.Tool.Driver = sarifDriver{Name: "rolecall", Version: c.Version, Rules: s.rules}
	for i, fingerprint := range baseline.Fingerprints(c.Findings, s.namer) {
		run.Results = append(run.Results, s.result(c.Findings[i], fingerprint))
	}
	return WriteJSON(w, sarifLog{Schema: sarifSchema, Version: "2.1.0", Runs: []sarifRun{run}})
}

func (s sarifWriter) text(text string) sarifText {
	return sarifText{Text: s.plain.Replace(term.Safe(text))}
}

func (s sarifWriter) invocation(c Check) sarifInvocation {
	notes := []sarifNotification{}
	for _, fault := range c.Errors {
		at := &sarifPhysical{sarifFile(s.namer.Name(fault.Path)), sarifRegion{StartLine: fault.Line}}
		notes = append(notes, sarifNotification{"error", s.text(fault.Cause), []sarifLocation{{Physical: at}}})
	}
	for _, u := range c.Unchecked {
		at := []sarifLocation{s.location(u.Address, u.At)}
		notes = append(notes, sarifNotification{c.severityOf(u).String(), s.text("Not checked: " + u.Reason), at})
	}
	return sarifInvocation{Successful: len(c.Errors) == 0, Notifications: notes}
}

func (s sarifWriter) result(f model.Finding, fingerprint string) sarifResult {
	result := sarifResult{
		RuleID: f.Rule, RuleIndex: slices.IndexFunc(s.rules, func(r sarifRule) bool { return r.ID == f.Rule }),
		Level: f.Severity.String(), Message: s.text(brief(f)), Locations: []sarifLocation{s.location(f.Address, f.At)},
		Fingerprints: map[string]string{"rolecall/v1": fingerprint},
		Properties:   sarifProperties{f.Confidence.String(), orEmpty(f.Actions), model.PhaseNames(f.Phases), f.Environments},
	}
	for i, related := range f.Related {
		location := s.location(related.Address, related.At)
		location.ID = i + 1
		location.Message = new(s.text(related.Address + " " + related.Message))
		result.Related = append(result.Related, location)
		// GitHub shows a related location only if the message links to it.
		if i < mostRelated && related.At.File != nil {
			result.Message.Text += fmt.Sprintf("\nSee [%s](%d).", s.text(related.Address).Text, location.ID)
		}
	}
	if len(f.Edits) > 0 {
		result.Fixes = []sarifFix{{s.text(f.Remedy), s.changes(f.Edits)}}
	}
	return result
}

func (s sarifWriter) changes(edits []source.Edit) []sarifChange {
	var changes []sarifChange
	for _, edit := range edits {
		artifact := sarifFile(s.namer.Name(edit.Path()))
		i := slices.IndexFunc(changes, func(c sarifChange) bool { return c.Artifact == artifact })
		if i < 0 {
			i = len(changes)
			changes = append(changes, sarifChange{Artifact: artifact})
		}
		changes[i].Replacements = append(changes[i].Replacements, sarifReplacement{regionOf(edit.Range), sarifText{Text: edit.Text}})
	}
	return changes
}

func (s sarifWriter) location(address string, at source.Range) sarifLocation {
	var location sarifLocation
	if address != "" {
		location.Logical = []sarifLogical{{term.Safe(address)}}
	}
	if at.File != nil {
		location.Physical = &sarifPhysical{sarifFile(fileName(s.namer, at)), regionOf(at)}
	}
	return location
}

func sarifFile(name string) sarifArtifact {
	// A colon in the first step would make that a scheme.
	uri := strings.ReplaceAll((&url.URL{Path: name}).EscapedPath(), ":", "%3A")
	return sarifArtifact{URI: uri, Base: "%SRCROOT%"}
}

func regionOf(at source.Range) sarifRegion {
	end := at.File.Range(at.End, at.End)
	return sarifRegion{at.Line(), at.Column(), end.Line(), end.Column()}
}
