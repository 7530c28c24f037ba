package terragrunt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/rolecall/rolecall/internal/model/partial"
)

// A generated file is a string, and so may have holes. One inside quotes parses as it is. One that stands bare, as in
// `port = ${local.port}` or for a whole `%{ if }`, is rewritten here so that the rest of the file can be read.

// A filledText is a generated file without bare holes.
type filledText struct {
	text string
	// hasGaps says that whole arguments or blocks are unknown.
	hasGaps bool
	// isLost says that what is left could mislead, as a resource without some of its arguments would.
	isLost bool
}

// A bracket is what an opening bracket encloses.
type bracket uint8

const (
	blockBody bracket = iota
	objectItems
	expression
)

// A filler goes through the tokens of a generated file.
type filler struct {
	filledText
	holes *partial.Holes
	// open has the brackets round the current token, after one for the file's own body.
	open []bracket
	// topBlock is the type of the outermost block that the token is in.
	topBlock string
	previous hclsyntax.TokenType
}

func fillHoles(text string, holes *partial.Holes) filledText {
	if partial.Known(text) {
		return filledText{text: text}
	}
	f := filler{holes: holes, open: []bracket{blockBody}, previous: hclsyntax.TokenNewline}
	tokens, _ := hclsyntax.LexConfig([]byte(text), "", hcl.InitialPos) // Each bare hole is an invalid token.
	var filled strings.Builder
	copied := 0
	for i, token := range tokens {
		if hole := string(token.Bytes); token.Type == hclsyntax.TokenInvalid && !partial.Known(hole) {
			filled.WriteString(text[copied:token.Range.Start.Byte])
			filled.WriteString(f.fill(hole, tokens[i+1].Type))
			copied = token.Range.End.Byte
		}
		f.pass(token)
	}
	f.text = filled.String() + text[copied:]
	return f.filledText
}

// pass keeps track of where in the file the next token is.
func (f *filler) pass(token hclsyntax.Token) {
	switch token.Type {
	case hclsyntax.TokenIdent:
		if len(f.open) == 1 && f.isBetweenItems() {
			f.topBlock = string(token.Bytes)
		}
	case hclsyntax.TokenOBrace:
		followsHeader := f.previous == hclsyntax.TokenIdent || f.previous == hclsyntax.TokenCQuote
		if followsHeader && f.innermost() == blockBody {
			f.open = append(f.open, blockBody)
		} else {
			f.open = append(f.open, objectItems)
		}
	case hclsyntax.TokenOBrack, hclsyntax.TokenOParen, hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
		f.open = append(f.open, expression)
	case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
		f.open = f.open[:max(1, len(f.open)-1)]
	}
	f.previous = token.Type
}

func (f *filler) innermost() bracket { return f.open[len(f.open)-1] }

// itemEnds are the tokens after which no value is due. A template's ~ can remove the newline between two items.
var itemEnds = []hclsyntax.TokenType{
	hclsyntax.TokenNewline, hclsyntax.TokenComment, hclsyntax.TokenComma, hclsyntax.TokenOBrace, hclsyntax.TokenCBrace,
	hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenCQuote, hclsyntax.TokenInvalid,
}

func (f *filler) isBetweenItems() bool {
	return f.innermost() != expression && slices.Contains(itemEnds, f.previous)
}

// fill returns what to write for a bare hole.
func (f *filler) fill(hole string, next hclsyntax.TokenType) string {
	isKey := next == hclsyntax.TokenEqual || next == hclsyntax.TokenColon
	switch {
	case isKey || !f.isBetweenItems():
		return f.asValue(hole)
	case f.innermost() == objectItems:
		unknown := `"` + f.holes.New(partial.Anything, "") + `"`
		return "\n" + unknown + " = " + unknown + "\n"
	}
	f.hasGaps = true
	switch {
	case len(f.open) == 1 || f.topBlock == "terraform":
	case len(f.open) == 2 && f.topBlock == "provider":
		return f.hiddenInProvider(hole)
	default:
		f.isLost = true
	}
	return "\n"
}

// asValue quotes a hole. A choice is among pieces of HCL, which are not the values that they spell.
func (f *filler) asValue(hole string) string {
	if f.holes.Options(hole) != nil {
		hole = f.holes.New(partial.Anything, "")
	}
	return `"` + hole + `"`
}

// hiddenInProvider returns unknown blocks for those that a hole in a provider may hold, and that bear on its calls.
func (f *filler) hiddenInProvider(hole string) string {
	options := strings.Join(f.holes.Options(hole), "")
	blocks := "\n"
	if options == "" || strings.Contains(options, "default_tags") {
		blocks += unknownBlock("default_tags", "tags")
	}
	if strings.Contains(options, "assume_role") {
		blocks += unknownBlock("assume_role", "role_arn")
	}
	return blocks
}

// unknownBlock spells a nested block that may be absent, and whose one argument is unknown.
func unknownBlock(name, argument string) string {
	return fmt.Sprintf("\ndynamic %q {\nfor_each = unknown\ncontent {\n%s = unknown\n}\n}\n", name, argument)
}
