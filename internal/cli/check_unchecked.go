package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/rolecall/rolecall/internal/model"
)

// uncheckedFlags say what becomes of that which could not be checked.
type uncheckedFlags struct {
	list bool
	// failing are the kinds that make the run exit 1.
	failing []model.UncheckedKind
}

func addUncheckedFlags(cmd *cobra.Command) *uncheckedFlags {
	const name = "fail-on-unchecked"
	f := &uncheckedFlags{}
	cmd.Flags().BoolVar(&f.list, "unchecked", false, "list what could not be checked")
	cmd.Flags().Func(name, "exit 1 if anything of these `KINDS` went unchecked, such as remote-module,macro or any", f.add)
	// This fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(model.UncheckedChoices(), cobra.ShellCompDirectiveNoFileComp))
	return f
}

func (f *uncheckedFlags) add(list string) error {
	for name := range strings.SplitSeq(list, ",") {
		kinds, err := model.ParseUncheckedKinds(strings.TrimSpace(name))
		if err != nil {
			return err
		}
		f.failing = append(f.failing, kinds...)
	}
	return nil
}
