// Package cli holds the commands: their flags, wiring and exit codes.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rolecall/rolecall/internal/text/term"
)

const (
	// exitFailure is the exit code when rolecall could not do its job.
	exitFailure = 2
	// exitInterrupted is what a shell reports of a program that Ctrl-C ended.
	exitInterrupted = 130
)

// An exitCode ends a command that has already said all it has to say.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// Main runs the command line and returns its exit code.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRootCommand()
	root.SetArgs(args)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error { return explainFlagError(cmd, args, err) })
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)

	err := root.Execute()
	if err == nil {
		return 0
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	if errors.Is(err, context.Canceled) {
		return exitInterrupted
	}
	printError(stderr, err)
	return exitFailure
}

// untilInterrupted returns a context that Ctrl-C cancels. Once stop is called, Ctrl-C ends the program at once
// again, so it goes only round work that heeds the context.
func untilInterrupted(cmd *cobra.Command) (ctx context.Context, stop context.CancelFunc) {
	return signal.NotifyContext(cmd.Context(), os.Interrupt)
}

// warn says on standard error what does not stop the command.
func warn(cmd *cobra.Command, warnings ...string) {
	for _, warning := range warnings {
		fmt.Fprintln(cmd.ErrOrStderr(), term.Inert("rolecall: "+term.Safe(warning)))
	}
}

func printError(w io.Writer, err error) {
	prefix := "rolecall: "
	for line := range strings.SplitSeq(strings.TrimSpace(err.Error()), "\n") {
		fmt.Fprintln(w, term.Inert(prefix+term.Safe(line)))
		prefix = "  "
	}
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "rolecall",
		Short: "Find, repair and explain the IAM failures of AWS deployments",
		Example: `  rolecall check              # what will fail, before the apply
  rolecall check --fix        # repair it
  rolecall explain apply.log  # why it failed, afterwards`,
		PersistentPreRun: warnOfEmptyFlags,
		SilenceUsage:     true,
		SilenceErrors:    true,
		Version:          version(),
	}
	root.AddCommand(
		newCheckCommand(),
		newWhyCommand(),
		newGraphCommand(),
		newCanCommand(),
		newSnapshotCommand(),
		newPolicyCommand(),
		newRulesCommand(),
		newVersionCommand(),
		newRunCommand(),
		newExplainCommand(),
	)
	for _, cmd := range root.Commands() {
		cmd.SetUsageFunc(printUsage)
	}
	return root
}
