// Package config parses the files of a Terraform or OpenTofu module into one syntax tree. It evaluates
// nothing, so a Module can be shared by every caller and goroutine.
package config

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/source"
)

// A Module is the configuration in one folder, with its override files merged in.
type Module struct {
	Dir string
	// Declarations are in the order of their files and lines.
	Declarations []*Declaration
	// Duplicates were left out, because their names were taken.
	Duplicates []*Declaration
	// Unchecked lists the files that may not be read, and the parts of the others that reading passes over.
	Unchecked []model.Unchecked
	// Imported has the addresses that import blocks spell out.
	Imported map[string]bool
	// Settings are the terraform blocks.
	Settings []*hclsyntax.Block
	Files    map[string]*source.File
	// VarFiles are loaded without being asked for, in this order.
	VarFiles []string
	// OtherVarFiles are loaded only when they are named.
	OtherVarFiles []string
	// Parsed counts what it took to read its files.
	Parsed source.Budget
	// StandsAt is set for an outline, which has no files: it is the call that the outline stands in for.
	StandsAt source.Range

	byKey map[string]*Declaration
}

// A Declaration is a named thing in a module.
type Declaration struct {
	// Keyword is resource, data, ephemeral, module, variable, output, provider or local.
	Keyword    string
	Type, Name string
	// Key is the name within the module: aws_iam_role.a, data.aws_region.b, var.c, provider.aws.d.
	Key string
	// Index is its place in Declarations.
	Index int
	// Body holds a local's expression as the argument "value".
	Body       *hclsyntax.Body
	At, Extent source.Range
}

// Lookup returns the declaration with a key, or nil.
func (m *Module) Lookup(key string) *Declaration { return m.byKey[key] }

// Range converts a range in one of the module's files.
func (m *Module) Range(r hcl.Range) source.Range {
	file, ok := m.Files[r.Filename]
	if !ok {
		return m.StandsAt
	}
	return file.Range(r.Start.Byte, r.End.Byte)
}

// Deployable reports whether the module looks like one that is applied as it stands, rather than called.
func (m *Module) Deployable() bool {
	for _, settings := range m.Settings {
		for _, block := range settings.Body.Blocks {
			if block.Type == "backend" || block.Type == "cloud" {
				return true
			}
		}
	}
	for _, declaration := range m.Declarations {
		if declaration.Keyword == "provider" {
			return true
		}
	}
	return len(m.VarFiles)+len(m.OtherVarFiles) > 0
}

// Argument returns the expression of an argument, or nil.
func (d *Declaration) Argument(name string) hclsyntax.Expression {
	if attribute, ok := d.Body.Attributes[name]; ok {
		return attribute.Expr
	}
	return nil
}

// Literal returns the value of an expression that is a plain string.
func Literal(expr hclsyntax.Expression) (string, bool) {
	template, ok := expr.(*hclsyntax.TemplateExpr)
	if !ok || !template.IsStringLiteral() {
		return "", false
	}
	value, diags := template.Value(nil)
	if diags.HasErrors() {
		return "", false
	}
	return value.AsString(), true
}

// Reference reads an expression that names something, bare or in quotes as Terraform 0.11 and JSON have it.
func Reference(expr hclsyntax.Expression) hcl.Traversal {
	if text, ok := Literal(expr); ok {
		traversal, _ := hclsyntax.ParseTraversalAbs([]byte(text), "", hcl.InitialPos) // Other text names nothing.
		return traversal
	}
	switch expr := expr.(type) {
	case *hclsyntax.ObjectConsKeyExpr:
		return Reference(expr.Wrapped)
	case *hclsyntax.TemplateWrapExpr:
		return Reference(expr.Wrapped)
	case *hclsyntax.IndexExpr:
		return Reference(expr.Collection)
	case *hclsyntax.ScopeTraversalExpr:
		return expr.Traversal
	}
	return nil
}
