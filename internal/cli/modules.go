package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/rolecall/rolecall/internal/frontend/terraform/remote"
	"github.com/rolecall/rolecall/internal/online/cachedir"
	"github.com/rolecall/rolecall/internal/online/modules"
	"github.com/rolecall/rolecall/internal/source"
	"github.com/rolecall/rolecall/internal/text/term"
)

// moduleFlags say where remote modules come from.
type moduleFlags struct {
	pairs []string
	fetch bool
}

func addModuleFlags(cmd *cobra.Command) *moduleFlags {
	f := &moduleFlags{}
	cmd.Flags().StringArrayVar(&f.pairs, "module", nil, "read a remote module from a folder, as `SOURCE=DIR` (repeatable)")
	cmd.Flags().BoolVar(&f.fetch, "fetch-modules", false, "download the remote modules that are not installed or cached")
	return f
}

func (f *moduleFlags) mappings() ([]remote.Mapping, error) {
	var mappings []remote.Mapping
	for _, pair := range f.pairs {
		address, dir, ok := cutPath(pair)
		if !ok {
			return nil, errors.New("--module takes SOURCE=DIR")
		}
		mapping, err := remote.NewMapping(address, dir)
		if err != nil {
			return nil, fmt.Errorf("--module: %w", err)
		}
		// With no folder given, what was taken for one is the end of the source's query, which can be a token.
		if !source.IsDir(source.Disk{}, mapping.Dir) {
			return nil, fmt.Errorf("--module: the folder given for %s does not exist", mapping.Source.Name)
		}
		mappings = append(mappings, mapping)
	}
	return mappings, nil
}

func (f *moduleFlags) newStore(cmd *cobra.Command) *modules.Store {
	return modules.NewStore(modules.Options{CacheDir: cachedir.For("modules"), Download: f.fetch, Progress: showDownloads(cmd)})
}

// showDownloads keeps to one line on a terminal. A log gets a line for each package.
func showDownloads(cmd *cobra.Command) func(modules.Progress) {
	line := term.NewProgress(cmd.ErrOrStderr())
	isTerminal := term.IsTerminal(cmd.ErrOrStderr())
	return func(progress modules.Progress) {
		switch {
		case !isTerminal && progress.IsStart:
			warn(cmd, "fetching "+progress.Name)
		case progress.Ended == progress.Started:
			line.Clear()
		default:
			line.Show(fmt.Sprintf("fetched %d of %d modules: %s", progress.Ended, progress.Started, progress.Name))
		}
	}
}
