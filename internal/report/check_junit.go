package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/source/repository"
	"github.com/rolecall/rolecall/internal/text/term"
)

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
}

type junitSuite struct {
	junitCounts
	Skipped int         `xml:"skipped,attr"`
	Cases   []junitCase `xml:"testcase"`
	Output  string      `xml:"system-out"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Line    int           `xml:"line,attr,omitempty"`
	Failure *junitOutcome `xml:"failure"`
	Error   *junitOutcome `xml:"error"`
	Skipped *junitOutcome `xml:"skipped"`
}

type junitOutcome struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// checkJUnit writes a failed test for each finding, a passed one for each root without any, and a skipped
// one for each thing that was not checked, unless that fails the run.
func checkJUnit(w io.Writer, c Check) error {
	namer := repository.NewNamer(".")
	failing := len(c.FailingUnchecked())
	suite := junitSuite{
		junitCounts: junitCounts{Name: "rolecall", Failures: len(c.Findings) + failing, Errors: len(c.Errors)},
		Skipped:     len(c.Unchecked) - failing,
		Output:      c.summary(),
	}
	seen := map[[2]string]int{}
	add := func(test junitCase, name, path string, line int) {
		test.Name = term.Safe(name)
		test.File = term.Safe(namer.Name(path))
		test.Line = line
		test.Class = test.File
		// Readers keep only one of the tests that share a class and a name.
		key := [2]string{test.Class, test.Name}
		seen[key]++
		if seen[key] > 1 {
			test.Name += fmt.Sprintf(" (%d)", seen[key])
		}
		suite.Cases = append(suite.Cases, test)
	}
	cannotPass := map[string]bool{}
	for _, f := range c.Findings {
		failure := &junitOutcome{Message: term.Safe(f.Message), Type: f.Severity.String(), Text: fullText(f, namer)}
		add(junitCase{Failure: failure}, f.Rule+" "+f.Address, f.At.Path(), f.At.Line())
		for _, root := range f.Roots {
			cannotPass[root] = true
		}
	}
	for _, fault := range c.Errors {
		add(junitCase{Error: &junitOutcome{Message: term.Safe(fault.Cause)}}, "can be read", fault.Path, fault.Line)
	}
	for _, u := range c.Unchecked {
		if u.Kind == model.NothingRead {
			cannotPass[u.At.Path()] = true
		}
	}
	for _, root := range c.Roots {
		if !cannotPass[root] {
			add(junitCase{}, "has no findings", root, 0)
		}
	}
	for _, u := range c.Unchecked {
		outcome := &junitOutcome{Message: term.Safe(u.Reason)}
		test := junitCase{Skipped: outcome}
		if c.failsOn(u) {
			test = junitCase{Failure: outcome}
		}
		add(test, strings.TrimSpace(string(u.Kind)+" "+u.Address), u.At.Path(), u.At.Line())
	}
	suite.Tests = len(suite.Cases)
	text, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		junitCounts
		Suite junitSuite `xml:"testsuite"`
	}{junitCounts: suite.junitCounts, Suite: suite}, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}
