package report

import (
	"strings"

	"github.com/rolecall/rolecall/internal/text/lazy"
)

// signOfReport matches something that each format writes.
var signOfReport = lazy.Regexp(strings.Join([]string{
	`rolecall`,                // SARIF, HTML, JUnit and a baseline
	`^\{\s*"schema": \d`,      // JSON
	`^\[\]\s*$|"check_name":`, // GitLab
	`(?:findings|errors?|warnings?|notes?) in \d+ (?:resource|policy file)`, // The tally
	`Nothing was checked|No resource was read|Not checked: `,
	`:\d+: (?:error|warning|note)[:\[]`, // A finding
	`^::(?:error|warning|notice) `,      // GitHub
	`^(?:digraph|flowchart) `,
}, "|"))

// Resembles reports whether text seems to be a report or a graph that an earlier run wrote.
func Resembles(text []byte) bool { return signOfReport().Match(text) }
