package report

import (
	"slices"
	"strings"

	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/text/phrase"
)

// uncheckedWordings count each kind of thing that was not checked, and say how to let it be.
var uncheckedWordings = []struct {
	kind              model.UncheckedKind
	one, many, advice string
}{
	{model.RemoteModule, "remote module", "remote modules", "run terraform init"},
	{model.RemoteTemplate, "stack whose template was not read", "stacks whose templates were not read",
		"pass --template or --fetch-templates"},
	{model.Macro, "macro", "macros", ""},
	{model.RemoteUnit, "Terragrunt unit with a remote source", "Terragrunt units with remote sources", "add --fetch-modules"},
	{model.ExcludedUnit, "excluded Terragrunt unit", "excluded Terragrunt units", ""},
	{model.UnknownValue, "value that only Terragrunt can work out", "values that only Terragrunt can work out", ""},
	{model.MissingModule, "missing module", "missing modules", ""},
	{model.MissingFile, "unreadable file", "unreadable files", ""},
	{model.Unrendered, "file that must be rendered first", "files that must be rendered first", "check the result"},
	{model.SkippedFile, "deployment beside a Terraform module", "deployments beside Terraform modules", "add --recursive"},
	{model.UnknownKeyword, "part under an unknown keyword", "parts under unknown keywords", "mend the spelling"},
	{model.VariableFile, "variable file of no known environment", "variable files of no known environment",
		"pass --var-file, or declare environments in the settings"},
	{model.PartialPlan, "plan read only in part", "plans read only in part", ""},
	{model.Duplicate, "block declared twice", "blocks declared twice", ""},
	{model.OverLimit, "value over a limit", "values over a limit", ""},
	{model.ExternalRole, "resource whose role is defined elsewhere", "resources whose roles are defined elsewhere",
		"pass --account or --live"},
	{model.ExternalTarget, "resource whose target is defined elsewhere", "resources whose targets are defined elsewhere", ""},
	{model.Undecided, "resource with a need that cannot be decided", "resources with needs that cannot be decided", ""},
}

// Tally says how many findings there are of each severity, and in how much.
func Tally(report *model.Report) string {
	if len(report.Roots) == 0 {
		return "Nothing was checked."
	}
	var parts []string
	for _, severity := range []model.Severity{model.Error, model.Warning, model.Note} {
		n := 0
		for _, finding := range report.Findings {
			if finding.Severity == severity {
				n++
			}
		}
		if n > 0 {
			parts = append(parts, phrase.Count(n, severity.String(), severity.String()+"s"))
		}
	}
	tally := strings.Join(parts, ", ")
	if tally == "" {
		tally = "No findings"
	}
	if report.Deployments > 0 {
		tally += " in " + phrase.Count(report.Resources, "resource", "resources")
	}
	if len(report.Roots) > 1 {
		tally += " across " + phrase.Count(len(report.Roots), "root", "roots")
	}
	return tally + "."
}

// NotChecked says what silence does not cover, or "" if it covers everything.
func NotChecked(report *model.Report) string {
	counts := map[model.UncheckedKind]int{}
	for _, unchecked := range report.Unchecked {
		counts[unchecked.Kind]++
	}
	var parts []string
	if n := len(report.Errors); n > 0 {
		parts = append(parts, phrase.Count(n, "input with an error", "inputs with errors")+": mend, or leave out with --exclude")
	}
	for _, wording := range uncheckedWordings {
		if n := counts[wording.kind]; n > 0 {
			parts = append(parts, strings.TrimSuffix(phrase.Count(n, wording.one, wording.many)+": "+wording.advice, ": "))
		}
	}
	if parts == nil {
		return ""
	}
	return "Not checked: " + strings.Join(parts, "; ") + "."
}

func (t checkText) summary(report Check) {
	if len(report.Roots) == 0 && len(report.Errors) > 0 {
		return
	}
	t.WriteString(t.palette.Bold(Tally(report.Report)))
	for _, sentence := range report.setAside() {
		t.WriteString(" " + sentence)
	}
	if slices.ContainsFunc(report.Findings, func(f model.Finding) bool { return f.Fixable }) {
		t.WriteString(" --diff shows the repairs that --fix would make.")
	}
	t.WriteString("\n")
	if line := NotChecked(report.Report); line != "" {
		if len(report.Unchecked) > 0 && !report.ListUnchecked {
			line += " --unchecked lists them."
		}
		t.WriteString(line + "\n")
	}
}
