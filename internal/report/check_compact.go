package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/rolecall/rolecall/internal/text/term"
)

// checkCompact writes a line for each finding and each pressing unchecked item, as editors read a compiler's.
func checkCompact(w io.Writer, c Check) error {
	var out strings.Builder
	for _, f := range c.Findings {
		fmt.Fprintf(&out, "%s:%d:%d: %s: %s [%s]\n",
			term.Safe(f.At.Path()), max(f.At.Line(), 1), max(f.At.Column(), 1), f.Severity, brief(f), f.Rule)
	}
	for _, u := range c.pressing() {
		fmt.Fprintf(&out, "%s:%d:%d: %s: %s [%s]\n",
			term.Safe(u.At.Path()), max(u.At.Line(), 1), max(u.At.Column(), 1), c.severityOf(u), briefUnchecked(u), u.Kind)
	}
	_, err := io.WriteString(w, term.Inert(out.String()))
	return err
}
