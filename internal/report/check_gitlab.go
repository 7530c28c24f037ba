package report

import (
	"io"

	"github.com/rolecall/rolecall/internal/engine/baseline"
	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/source/repository"
	"github.com/rolecall/rolecall/internal/text/term"
)

type gitlabIssue struct {
	Description string `json:"description"`
	CheckName   string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
		} `json:"lines"`
	} `json:"location"`
}

// checkGitLab writes a GitLab code quality report.
func checkGitLab(w io.Writer, c Check) error {
	namer := repository.NewNamer(".")
	issues := []gitlabIssue{}
	add := func(issue gitlabIssue, path string, line int) {
		issue.Location.Path = namer.Name(path)
		issue.Location.Lines.Begin = max(line, 1)
		issues = append(issues, issue)
	}
	severities := []string{model.Note: "info", model.Warning: "minor", model.Error: "major"}
	for i, fingerprint := range baseline.Fingerprints(c.Findings, namer) {
		f := c.Findings[i]
		issue := gitlabIssue{Description: brief(f), CheckName: f.Rule, Fingerprint: fingerprint, Severity: severities[f.Severity]}
		add(issue, f.At.Path(), f.At.Line())
	}
	for _, fault := range c.Errors {
		cause := term.Safe(fault.Cause)
		add(gitlabIssue{
			Description: "rolecall could not check this: " + cause, CheckName: "input-error",
			Fingerprint: namer.Name(fault.Path) + ": " + cause, Severity: "blocker",
		}, fault.Path, fault.Line)
	}
	for _, u := range c.pressing() {
		add(gitlabIssue{
			Description: briefUnchecked(u), CheckName: string(u.Kind),
			Fingerprint: namer.Name(u.At.Path()) + ": " + briefUnchecked(u), Severity: severities[c.severityOf(u)],
		}, u.At.Path(), u.At.Line())
	}
	return WriteJSON(w, issues)
}
