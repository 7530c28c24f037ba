package config

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/rolecall/rolecall/internal/source"
)

// labelCounts has every top-level block that declares something.
var labelCounts = map[string]int{
	"resource": 2, "data": 2, "ephemeral": 2, "module": 1, "variable": 1, "output": 1, "provider": 1,
	"locals": 0, "terraform": 0,
}

func (m *Module) declareAll(file *hclsyntax.Body, override bool) error {
	m.noteStrayArguments(file)
	for _, block := range file.Blocks {
		labels, ok := labelCounts[block.Type]
		switch {
		case block.Type == "import":
			m.noteImport(block)
		case !ok:
			m.noteUnknownBlock(block.Type, m.Range(block.TypeRange))
		case len(block.Labels) != labels:
			return m.Range(block.TypeRange).Errorf(
				"a %s block takes %d labels, and this has %d", block.Type, labels, len(block.Labels))
		case block.Type == "terraform":
			m.Settings = append(m.Settings, block)
		case block.Type == "locals":
			for _, attribute := range Arguments(block.Body) {
				m.declare(&Declaration{
					Keyword: "local", Name: attribute.Name, Key: "local." + attribute.Name,
					Body: &hclsyntax.Body{Attributes: hclsyntax.Attributes{"value": attribute}},
					At:   m.Range(attribute.NameRange), Extent: m.Range(attribute.SrcRange),
				}, override)
			}
		default:
			declaration := m.declarationOf(block)
			m.noteMisspeltType(declaration)
			m.declare(declaration, override)
		}
	}
	return nil
}

func (m *Module) noteImport(block *hclsyntax.Block) {
	if to, ok := block.Body.Attributes["to"]; ok && block.Body.Attributes["for_each"] == nil {
		if m.Imported == nil {
			m.Imported = map[string]bool{}
		}
		m.Imported[string(m.Range(to.Expr.Range()).Bytes())] = true
	}
}

func (m *Module) declarationOf(block *hclsyntax.Block) *Declaration {
	d := &Declaration{
		Keyword: block.Type, Name: block.Labels[len(block.Labels)-1], Body: block.Body,
		At: m.Range(block.DefRange()), Extent: m.Range(block.Range()),
	}
	switch block.Type {
	case "resource":
		d.Type = block.Labels[0]
		d.Key = d.Type + "." + d.Name
	case "data", "ephemeral":
		d.Type = block.Labels[0]
		d.Key = block.Type + "." + d.Type + "." + d.Name
	case "variable":
		d.Key = "var." + d.Name
	case "provider":
		d.Type = d.Name
		if alias, ok := Literal(d.Argument("alias")); ok {
			d.Name += "." + alias
		}
		d.Key = "provider." + d.Name
	default:
		d.Key = block.Type + "." + d.Name
	}
	return d
}

// declare adds a declaration, or for one in an override file, merges it into the one that it overrides.
func (m *Module) declare(d *Declaration, override bool) {
	earlier := m.byKey[d.Key]
	switch {
	case earlier == nil:
		d.Index = len(m.Declarations)
		m.byKey[d.Key] = d
		m.Declarations = append(m.Declarations, d)
	case override:
		earlier.Body = overridden(earlier.Body, d.Body)
	default:
		m.Duplicates = append(m.Duplicates, d)
	}
}

// overridden replaces arguments by name, and all nested blocks of a type by the override's.
func overridden(base, override *hclsyntax.Body) *hclsyntax.Body {
	merged := &hclsyntax.Body{Attributes: maps.Clone(base.Attributes), SrcRange: base.SrcRange, EndRange: base.EndRange}
	maps.Copy(merged.Attributes, override.Attributes)
	for _, block := range base.Blocks {
		name := BlockName(block)
		replaced := slices.ContainsFunc(override.Blocks, func(other *hclsyntax.Block) bool { return BlockName(other) == name })
		if name == "lifecycle" || !replaced && override.Attributes[name] == nil {
			merged.Blocks = append(merged.Blocks, block)
		}
	}
	for _, block := range override.Blocks {
		delete(merged.Attributes, BlockName(block))
		merged.Blocks = append(merged.Blocks, block)
	}
	return merged
}

// BlockName is a nested block's type, or for a dynamic block, the type that it generates.
func BlockName(block *hclsyntax.Block) string {
	if block.Type == "dynamic" && len(block.Labels) == 1 {
		return block.Labels[0]
	}
	return block.Type
}

// Arguments returns a body's arguments in the order in which they are written.
func Arguments(body *hclsyntax.Body) []*hclsyntax.Attribute {
	return slices.SortedFunc(maps.Values(body.Attributes), func(a, b *hclsyntax.Attribute) int {
		return a.SrcRange.Start.Byte - b.SrcRange.Start.Byte
	})
}

// FromSyntax makes a module of blocks that were not parsed. Their ranges are in file.
func FromSyntax(dir string, file *source.File, blocks []*hclsyntax.Block) (*Module, error) {
	module := &Module{Dir: dir, Files: map[string]*source.File{file.Path: file}, byKey: map[string]*Declaration{}}
	return module, module.declareAll(&hclsyntax.Body{Blocks: blocks}, false)
}
