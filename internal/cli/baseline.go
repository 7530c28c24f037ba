package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rolecall/rolecall/internal/engine/baseline"
	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/report"
	"github.com/rolecall/rolecall/internal/source"
	"github.com/rolecall/rolecall/internal/text/term"
)

// baselineFlags read or write the findings that a team has accepted.
type baselineFlags struct {
	from, to string
	accepted *baseline.Baseline
}

func addBaselineFlags(cmd *cobra.Command) *baselineFlags {
	f := &baselineFlags{}
	cmd.Flags().StringVar(&f.from, "baseline", "", "show only the findings that this `FILE` does not hold")
	cmd.Flags().StringVar(&f.to, "write-baseline", "", "accept all of today's findings, and record them in a `FILE`")
	return f
}

// load finds what is wrong with the file before a long run does.
func (f *baselineFlags) load() (err error) {
	switch {
	case f.to != "" && holdsNothing(f.to):
		f.accepted = baseline.New(f.to)
	case f.to != "":
		f.accepted, err = baseline.ReadForUpdate(f.to)
	case f.from != "":
		f.accepted, err = readBaseline(f.from)
	}
	return err
}

func readBaseline(path string) (*baseline.Baseline, error) {
	file, err := source.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w; --write-baseline %s makes it", err, term.Quote(path))
	} else if err != nil {
		return nil, err
	}
	return baseline.Parse(file)
}

// holdsNothing reports whether a path has no entries to keep. What keeps a file from being seen will keep
// it from being written, and is told then.
func holdsNothing(path string) bool {
	info, err := os.Stat(path)
	return err != nil || info.Size() == 0 || isStream(path)
}

// unaccepted returns the findings that --fix may repair: with --write-baseline, all of them.
func (f *baselineFlags) unaccepted(findings []model.Finding) []model.Finding {
	if f.accepted == nil || f.to != "" {
		return slices.Clone(findings)
	}
	fresh, _ := f.accepted.Filter(findings, baseline.Scope{})
	return fresh
}

// apply sets aside the accepted findings, which with --write-baseline are all of them.
// trees are the folders that were searched to any depth.
func (f *baselineFlags) apply(cmd *cobra.Command, result *report.Check, trees []string) error {
	if f.accepted == nil {
		return nil
	}
	scope := baseline.Scope{Reaches: result.Reaches, Unchecked: result.Unchecked, Excluded: result.InExcludedPaths}
	if len(result.Errors) == 0 {
		scope.Trees = trees
	}
	if f.to != "" && len(result.Roots) > 0 {
		if err := f.write(result.Findings, scope); err != nil {
			return err
		}
		fmt.Fprintf(cmd.ErrOrStderr(), "Wrote %s. From now on, --baseline %s shows only new findings.\n",
			term.Safe(f.to), term.Quote(f.to))
	}
	found := len(result.Findings)
	result.Findings, result.Stale = f.accepted.Filter(result.Findings, scope)
	result.Baselined = found - len(result.Findings)
	return nil
}

// write accepts findings, in the file as it is by now: other runs may have written it since it was loaded.
func (f *baselineFlags) write(findings []model.Finding, scope baseline.Scope) (err error) {
	if !isStream(f.to) {
		f.accepted, err = baseline.Update(f.to, findings, scope)
		return err
	}
	f.accepted.Accept(findings, scope)
	text, err := f.accepted.Encode()
	if err != nil {
		return err
	}
	return save(f.to, text)
}
