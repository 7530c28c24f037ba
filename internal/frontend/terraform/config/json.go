package config

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"

	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/source"
)

// JSON is rewritten into the native syntax tree, so that there is one evaluator. Without the provider's
// schema a nested block cannot be told from an object, so it stays an object, which reads the same.

// nestedLabelCounts has the nested blocks that belong to the language, and so must be blocks.
var nestedLabelCounts = map[string]int{
	"dynamic": 1, "content": 0, "provisioner": 1, "lifecycle": 0, "backend": 1, "cloud": 0, "required_providers": 0,
}

// onlyInside has those of them whose names are plain arguments in any other block.
var onlyInside = map[string]string{"content": "dynamic", "backend": "terraform"}

type member struct {
	name  string
	key   hcl.Expression
	value hcl.Expression
}

func parseJSONObject(file *source.File, budget *source.Budget) ([]member, error) {
	if err := file.RequireText(); err != nil {
		return nil, err
	}
	if err := checkJSONLimits(file, budget); err != nil {
		return nil, err
	}
	root, diags := hcljson.ParseExpression(file.Text, file.Path)
	if diags.HasErrors() {
		return nil, syntaxError(file, diags)
	}
	members, ok := membersOf(root)
	if !ok {
		return nil, file.Range(0, 0).Errorf("the file must hold one JSON object")
	}
	return members, nil
}

func membersOf(expr hcl.Expression) ([]member, bool) {
	pairs, diags := hcl.ExprMap(expr)
	var members []member
	for _, pair := range pairs {
		name, _ := pair.Key.Value(nil) // A key is a literal string.
		if name.AsString() != "//" {
			members = append(members, member{name.AsString(), pair.Key, pair.Value})
		}
	}
	return members, !diags.HasErrors()
}

func (m *Module) parseJSONConfiguration(file *source.File) (*hclsyntax.Body, error) {
	members, err := parseJSONObject(file, &m.Parsed)
	if err != nil {
		return nil, err
	}
	body := &hclsyntax.Body{}
	converter := jsonFile{File: file, module: m, budget: &m.Parsed}
	for _, top := range members {
		if labels, ok := labelCounts[top.name]; ok {
			body.Blocks = append(body.Blocks, converter.blocks(headerOf(top, labels), top.value)...)
		} else {
			m.noteUnknownBlock(top.name, converter.keyOf(top))
		}
	}
	// The templates in its strings count too.
	return body, m.Parsed.Check(file.Range(0, 0))
}

// A jsonFile makes native syntax of the parts of a file.
type jsonFile struct {
	*source.File
	// module is told of what is dropped. It is nil for a file that is no part of a module.
	module *Module
	budget *source.Budget
}

func (f jsonFile) keyOf(m member) source.Range {
	return f.Range(m.key.Range().Start.Byte, m.key.Range().End.Byte)
}

// noteRepeats lists each member of an object that a later one replaces.
func (f jsonFile) noteRepeats(members []member) {
	latest := map[string]member{}
	for _, m := range members {
		if earlier, isRepeated := latest[m.name]; isRepeated && f.module != nil {
			f.module.skip(model.RepeatedKey(m.name, f.keyOf(earlier)))
		}
		latest[m.name] = m
	}
}

// A blockHeader is what is known of a block on the way down to its body: JSON has a level for each label.
type blockHeader struct {
	blockType     string
	labels        []string
	missingLabels int
	// at is the last key on the way.
	at hcl.Range
}

// headerOf starts the header of the blocks in a member, which take so many labels.
func headerOf(m member, labels int) blockHeader {
	return blockHeader{blockType: m.name, missingLabels: labels, at: m.key.Range()}
}

func (h blockHeader) withLabel(m member) blockHeader {
	h.labels = append(slices.Clone(h.labels), m.name)
	h.missingLabels--
	h.at = m.key.Range()
	return h
}

func (f jsonFile) blocks(header blockHeader, expr hcl.Expression) []*hclsyntax.Block {
	var blocks []*hclsyntax.Block
	if items, diags := hcl.ExprList(expr); !diags.HasErrors() {
		for _, item := range items {
			blocks = append(blocks, f.blocks(header, item)...)
		}
		return blocks
	}
	members, ok := membersOf(expr)
	if !ok {
		return nil
	}
	if header.missingLabels > 0 {
		for _, m := range members {
			blocks = append(blocks, f.blocks(header.withLabel(m), m.value)...)
		}
		return blocks
	}
	return []*hclsyntax.Block{{
		Type: header.blockType, Labels: header.labels, Body: f.body(header.blockType, members, expr.Range()),
		TypeRange: header.at, OpenBraceRange: header.at, CloseBraceRange: expr.Range(),
	}}
}

func (f jsonFile) body(blockType string, members []member, extent hcl.Range) *hclsyntax.Body {
	body := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}, SrcRange: extent}
	var arguments []member
	for _, m := range members {
		if blocks := f.nestedBlocks(blockType, m); blocks != nil {
			body.Blocks = append(body.Blocks, blocks...)
			continue
		}
		arguments = append(arguments, m)
		body.Attributes[m.name] = &hclsyntax.Attribute{
			Name: m.name, Expr: f.expression(m.value, blockType == "variable"),
			NameRange: m.key.Range(), SrcRange: hcl.RangeBetween(m.key.Range(), m.value.Range()),
		}
	}
	f.noteRepeats(arguments)
	return body
}

// nestedBlocks returns a member of a block as blocks, or nil if it is to be an argument.
func (f jsonFile) nestedBlocks(parentType string, m member) []*hclsyntax.Block {
	switch parentType {
	case "locals", "variable", "output", "module":
		return nil
	}
	labels, isBlock := nestedLabelCounts[m.name]
	if parent, restricted := onlyInside[m.name]; isBlock && (!restricted || parent == parentType) {
		return f.blocks(headerOf(m, labels), m.value)
	}
	// A dynamic block is expanded only inside a block.
	if parentType != "dynamic" && bytes.Contains(m.value.Range().SliceBytes(f.Text), []byte(`"dynamic"`)) {
		return f.blocks(headerOf(m, 0), m.value)
	}
	return nil
}

// expression converts a value. Its strings are templates, unless literal is set.
func (f jsonFile) expression(expr hcl.Expression, literal bool) hclsyntax.Expression {
	at := expr.Range()
	switch f.Text[at.Start.Byte] {
	case '[':
		tuple := &hclsyntax.TupleConsExpr{SrcRange: at}
		items, _ := hcl.ExprList(expr) // It is an array.
		for _, item := range items {
			tuple.Exprs = append(tuple.Exprs, f.expression(item, literal))
		}
		return tuple
	case '{':
		object := &hclsyntax.ObjectConsExpr{SrcRange: at}
		members, _ := membersOf(expr)
		f.noteRepeats(members)
		for _, m := range members {
			item := hclsyntax.ObjectConsItem{KeyExpr: f.expression(m.key, literal), ValueExpr: f.expression(m.value, literal)}
			object.Items = append(object.Items, item)
		}
		return object
	}
	value, _ := expr.Value(nil) // Without a context, JSON is literal.
	constant := &hclsyntax.LiteralValueExpr{Val: value, SrcRange: at}
	if value.Type() != cty.String {
		return constant
	}
	if text := value.AsString(); !literal && strings.ContainsAny(text, "$%") {
		return f.template(text, at)
	}
	return &hclsyntax.TemplateExpr{Parts: []hclsyntax.Expression{constant}, SrcRange: at}
}

// template parses the string at a place. One that cannot be parsed is unknown.
func (f jsonFile) template(text string, at hcl.Range) hclsyntax.Expression {
	unknown := &hclsyntax.LiteralValueExpr{Val: cty.DynamicVal, SrcRange: at}
	if checkTokens(source.New(f.Path, []byte(text)), hclsyntax.LexTemplate, f.budget) != nil {
		return unknown
	}
	afterQuote := hcl.Pos{Line: at.Start.Line, Column: at.Start.Column + 1, Byte: at.Start.Byte + 1}
	template, diags := hclsyntax.ParseTemplate([]byte(text), f.Path, afterQuote)
	if diags.HasErrors() {
		return unknown
	}
	return template
}
