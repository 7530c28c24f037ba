package fix

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/rolecall/rolecall/internal/frontend/terraform"
	"github.com/rolecall/rolecall/internal/frontend/terraform/config"
	"github.com/rolecall/rolecall/internal/model/deploy"
	"github.com/rolecall/rolecall/internal/model/seq"
	"github.com/rolecall/rolecall/internal/source"
	"github.com/rolecall/rolecall/internal/text/phrase"
)

// render returns the edits that take some steps, whether or not the others are taken.
func (p *planner) render(steps []*step) []source.Edit {
	var (
		edits   []source.Edit
		holders []*deploy.Block
		sleeps  []*sleep
	)
	names := map[site][]string{}
	for _, s := range steps {
		if s.sleep != nil {
			sleeps = append(sleeps, s.sleep)
		}
		if s.names == nil {
			edits = append(edits, s.rewrite)
			continue
		}
		at := p.siteOf(s.holder)
		if names[at] == nil {
			holders = append(holders, s.holder)
		}
		names[at] = append(names[at], s.names...)
	}
	for _, holder := range holders {
		awaited := phrase.Unique(names[p.siteOf(holder)])
		if written := writtenAt(holder); written.Language == deploy.CloudFormation {
			edits = append(edits, templateDependsOn(written, awaited)...)
		} else {
			edits = append(edits, p.dependsOn(written, awaited)...)
		}
	}
	sleeps = phrase.Unique(sleeps)
	for _, s := range sleeps {
		edits = append(edits, s.edit(p.options.Wait, p.quotesNames(s.module)))
	}
	for _, s := range sleeps {
		edits = append(edits, s.declaration...)
	}
	return p.withoutRepeats(edits)
}

// withoutRepeats keeps the first of the edits that write the same at one place, by whatever path.
func (p *planner) withoutRepeats(edits []source.Edit) []source.Edit {
	type writing struct {
		path, text string
		start      int
	}
	return seq.UniqueBy(edits, func(edit source.Edit) writing {
		return writing{path: p.bounds.resolve(edit.Path()), text: edit.Text, start: edit.Start}
	})
}

// dependsOnFile returns the file in which a block's depends_on is, or would be.
func dependsOnFile(block *deploy.Block) *source.File {
	module, declaration := terraform.Syntax(block)
	if argument := declaration.Argument("depends_on"); argument != nil {
		return module.Range(argument.Range()).File
	}
	return block.Extent.File
}

func (p *planner) dependsOn(block *deploy.Block, names []string) []source.Edit {
	module, declaration := terraform.Syntax(block)
	file := dependsOnFile(block)
	existing := declaration.Argument("depends_on")
	list, isList := existing.(*hclsyntax.TupleConsExpr)
	switch {
	case existing == nil && isJSON(file):
		member := `"depends_on": [` + strings.Join(quoted(names), ", ") + "]"
		return []source.Edit{appendJSON(module.Range(declaration.Body.SrcRange), member)}
	case existing == nil:
		return appendToBody(braces(file.Range(block.At.End, block.Extent.End)), true, func(indent string) []string {
			return dependsOnLines(indent, names, p.quotesNames(module))
		})
	case !isList:
		return nil // Terraform takes nothing but a list.
	}
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return slices.ContainsFunc(list.Exprs, func(item hclsyntax.Expression) bool {
			return strings.Trim(string(module.Range(item.Range()).Bytes()), `"`) == name
		})
	})
	switch {
	case len(names) == 0:
		return nil
	case isJSON(file):
		return []source.Edit{appendJSON(module.Range(list.SrcRange), quoted(names)...)}
	}
	var (
		last  source.Range
		items []string
	)
	for _, item := range list.Exprs {
		last = module.Range(item.Range())
		items = append(items, string(last.Bytes()))
	}
	if bytes.HasPrefix(last.Bytes(), []byte(`"`)) {
		names = quoted(names)
	}
	at := module.Range(list.SrcRange)
	items = append(items, names...)
	if len(items) > 1 && outgrowsLine(at, names) {
		indent := indentAt(file, at.Start)
		return []source.Edit{replace(at, "[\n"+indent+"  "+strings.Join(items, ",\n"+indent+"  ")+",\n"+indent+"]")}
	}
	return appendToList(at, last, names)
}

// width is the longest line that is written where there is a choice.
const width = 100

// outgrowsLine reports whether a list on one line, with no comment inside, is too long with more items.
func outgrowsLine(list source.Range, more []string) bool {
	length := list.End - lineStart(list.File, list.Start) + len(", "+strings.Join(more, ", "))
	return length > width && !bytes.ContainsAny(list.Bytes(), "\n#/")
}

func dependsOnLines(indent string, names []string, quote bool) []string {
	if quote {
		names = quoted(names)
	}
	if line := indent + "depends_on = [" + strings.Join(names, ", ") + "]"; len(names) == 1 || len(line) <= width {
		return []string{line}
	}
	lines := []string{indent + "depends_on = ["}
	for _, name := range names {
		lines = append(lines, indent+"  "+name+",")
	}
	return append(lines, indent+"]")
}

// quotesNames reports whether every depends_on in a module is written as Terraform 0.11 demands.
func (p *planner) quotesNames(module *config.Module) bool {
	if _, ok := p.quoting[module]; !ok {
		p.quoting[module] = hasOnlyQuotedNames(module)
	}
	return p.quoting[module]
}

func hasOnlyQuotedNames(module *config.Module) bool {
	found := false
	for _, declaration := range module.Declarations {
		list, ok := declaration.Argument("depends_on").(*hclsyntax.TupleConsExpr)
		if !ok || len(list.Exprs) == 0 || isJSON(declaration.At.File) {
			continue
		}
		if _, isQuoted := config.Literal(list.Exprs[0]); !isQuoted {
			return false
		}
		found = true
	}
	return found
}

// quoted needs no escapes, since names are identifiers.
func quoted(names []string) []string {
	items := make([]string, len(names))
	for i, name := range names {
		items[i] = `"` + name + `"`
	}
	return items
}
