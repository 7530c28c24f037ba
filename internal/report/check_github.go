package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/source/repository"
	"github.com/rolecall/rolecall/internal/text/term"
)

// checkGitHub writes the workflow commands that GitHub Actions turns into annotations.
func checkGitHub(w io.Writer, c Check) error {
	var out strings.Builder
	namer := repository.NewNamer(".")
	data := strings.NewReplacer("%", "%25", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	annotate := func(severity model.Severity, path string, line, column int, title, text string) {
		fmt.Fprintf(&out, "::%s file=%s,line=%d,col=%d,title=%s::%s\n", strings.Replace(severity.String(), "note", "notice", 1),
			property.Replace(term.Safe(namer.Name(path))), max(line, 1), max(column, 1), property.Replace(title), data.Replace(text))
	}
	for _, fault := range c.Errors {
		annotate(model.Error, fault.Path, fault.Line, 1, "rolecall could not check this", term.Safe(fault.Cause))
	}
	// GitHub shows only a step's first few.
	for _, f := range gravestFirst(c.Findings) {
		annotate(f.Severity, f.At.Path(), f.At.Line(), f.At.Column(), "rolecall "+f.Rule, fullText(f, namer))
	}
	for _, u := range c.pressing() {
		annotate(c.severityOf(u), u.At.Path(), u.At.Line(), u.At.Column(), "rolecall "+string(u.Kind), briefUnchecked(u))
	}
	_, err := fmt.Fprintln(w, out.String()+c.summary())
	return err
}
