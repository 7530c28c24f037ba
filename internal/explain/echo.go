package explain

import (
	"slices"
	"strings"

	"github.com/rolecall/rolecall/internal/explain/observed"
	"github.com/rolecall/rolecall/internal/text/lazy"
)

// echo matches the errors that say only that something else failed.
var echo = lazy.Regexp(`(?i)resource \w+ cancell?ed|following resource\(s\) failed|embedded stack .* was not successfully|` +
	`(exit|exited with|exit with) (code|status)|context canceled|execution halted|request cancell?ed|operation was canceled|` +
	`persist state to backend|the stack named .* failed|failed to create/update the stack|stack operations failed|^\W*error\W*$`)

// readFailures returns an incident for each failure that has a cause of its own, and quotes what was only cancelled.
func readFailures(failures []*observed.Failure) (incidents []*incident, cancelled []Evidence) {
	var failedStacks []Evidence
	for _, seen := range failures {
		in := newIncident(seen)
		namesResource := in.Origin == observed.Stack || in.Address != "" || strings.Contains(in.Text, "resource(s) failed")
		switch {
		case !isEcho(&in.failure):
			incidents = append(incidents, in)
		case namesResource:
			cancelled = append(cancelled, quoteCancelled(&in.failure))
		case strings.Contains(strings.ToLower(in.Text), "stack"):
			failedStacks = append(failedStacks, quoteCancelled(&in.failure))
		}
	}
	if len(incidents) == 0 && len(cancelled) == 0 {
		return nil, failedStacks
	}
	return incidents, cancelled
}

func isEcho(f *failure) bool {
	saysWhy := f.recognised || f.Code != "" || strings.Contains(f.Text, "provisioner")
	if saysWhy || !echo().MatchString(f.Text) {
		return false
	}
	// Terraform and CDK follow a stack's status with the reasons of all its failed events, in quotes.
	_, reasons, _ := strings.Cut(f.Text, "ROLLBACK_COMPLETE")
	return !slices.ContainsFunc(strings.Split(reasons, `"`), func(reason string) bool {
		isSentence := strings.Count(reason, " ") > 3
		return isSentence && !echo().MatchString(reason)
	})
}

func quoteCancelled(f *failure) Evidence {
	quote := f.quote()
	if f.Address != "" {
		quote.Text = f.Address + ": " + quote.Text
	}
	return quote
}
