package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rolecall/rolecall/internal/frontend/terraform/remote"
	"github.com/rolecall/rolecall/internal/source"
	"github.com/rolecall/rolecall/internal/source/repository"
)

// moduleFlags say where remote modules come from.
type moduleFlags struct {
	pairs []string
}

func addModuleFlags(cmd *cobra.Command) *moduleFlags {
	f := &moduleFlags{}
	cmd.Flags().StringArrayVar(&f.pairs, "module", nil, "read a remote module from a folder, as `SOURCE=DIR` (repeatable)")
	return f
}

// mappings does not repeat a source in its errors, since that may hold a token.
func (f *moduleFlags) mappings() ([]remote.Mapping, error) {
	var mappings []remote.Mapping
	for _, pair := range f.pairs {
		// A source's query holds equals signs too.
		i := strings.LastIndexByte(pair, '=')
		if i <= 0 || i == len(pair)-1 {
			return nil, errors.New("--module takes SOURCE=DIR")
		}
		mapping, err := remote.NewMapping(pair[:i], repository.Relative(pair[i+1:]))
		if err != nil {
			return nil, fmt.Errorf("--module: %w", err)
		}
		if !source.IsDir(source.Disk{}, mapping.Dir) {
			return nil, fmt.Errorf("--module: there is no folder for %s at the path given", mapping.Source.Name)
		}
		mappings = append(mappings, mapping)
	}
	return mappings, nil
}
