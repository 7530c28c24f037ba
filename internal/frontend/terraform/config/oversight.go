package config

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/rolecall/rolecall/internal/facts/catalog/tfaws"
	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/source"
	"github.com/rolecall/rolecall/internal/text/spelling"
)

// inertBlocks are the top-level blocks of Terraform and OpenTofu that declare nothing which is checked.
var inertBlocks = []string{"import", "moved", "removed", "check", "action", "language", "atlas"}

// noteUnknownBlock lists a top-level block, unless the language has its type.
func (m *Module) noteUnknownBlock(blockType string, at source.Range) {
	if !slices.Contains(inertBlocks, blockType) {
		known := slices.Concat(slices.Sorted(maps.Keys(labelCounts)), inertBlocks)
		m.skip(model.UnknownWord(blockType, "a type of block", known, at))
	}
}

// noteStrayArguments lists the arguments that stand outside every block, as after a brace too many.
func (m *Module) noteStrayArguments(file *hclsyntax.Body) {
	for _, argument := range Arguments(file) {
		m.skip(model.UnknownWord(argument.Name, "a block", nil, m.Range(argument.NameRange)))
	}
}

// noteMisspeltType lists a resource whose type is one slip from one of the AWS provider's. Any other type may
// only be newer than the catalogue.
func (m *Module) noteMisspeltType(d *Declaration) {
	if d.Keyword != "resource" {
		return
	}
	provider, _, _ := strings.Cut(d.Type, "_")
	mayBeAWS := provider == "aws" || spelling.OneSlipFrom(provider, []string{"aws"}) != ""
	if !mayBeAWS || tfaws.Has(d.Type) {
		return
	}
	if meant := spelling.OneSlipFrom(d.Type, resourceTypes()); meant != "" {
		m.skip(model.UnknownWord(d.Type, "a known type of resource", []string{meant}, d.At))
	}
}

var resourceTypes = sync.OnceValue(tfaws.Types)

func (m *Module) skip(unchecked model.Unchecked) { m.Unchecked = append(m.Unchecked, unchecked) }
