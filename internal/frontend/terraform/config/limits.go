package config

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/rolecall/rolecall/internal/source"
)

// The parser recurses for each bracket and operator. These limits are far above real code, and far below what
// would exhaust the stack.
const (
	maxFileSize = 16 << 20
	maxNesting  = 10_000
)

// MaxBlocks bounds the blocks and local values of a root, with those of the modules that it calls.
const MaxBlocks = 100_000

type lexer func(src []byte, filename string, start hcl.Pos) (hclsyntax.Tokens, hcl.Diagnostics)

// admit counts a file against a budget.
func admit(file *source.File, budget *source.Budget) error {
	if len(file.Text) > maxFileSize {
		return file.Range(0, 0).Errorf("larger than the limit of %d MB for a configuration file", maxFileSize>>20)
	}
	return budget.Admit(file)
}

// checkLimits is for a file in HCL's own syntax, or a template.
func checkLimits(file *source.File, lex lexer, budget *source.Budget) error {
	if err := admit(file, budget); err != nil {
		return err
	}
	return checkTokens(file, lex, budget)
}

// checkTokens lexes only a file with enough tokens to pass a limit, which few have.
func checkTokens(file *source.File, lex lexer, budget *source.Budget) error {
	if len(file.Text) <= maxNesting || source.CountTokens(file.Text) <= maxNesting {
		return nil
	}
	tokens, _ := lex(file.Text, file.Path, hcl.InitialPos) // The parser reports what is wrong.
	if err := checkNesting(file, tokens); err != nil {
		return err
	}
	return chargeForStrings(file, tokens, budget)
}

// chargeForStrings counts what the parser copies as it joins the pieces of a string, which end at each line and
// each $ or %. For every join it copies the text so far, and moves all the later pieces, so the time is quadratic.
func chargeForStrings(file *source.File, tokens hclsyntax.Tokens, budget *source.Budget) error {
	const (
		bytesPerPiece = 16
		// bytesPerToken can be copied in the time that it takes to parse a token.
		bytesPerToken = 4 << 10
	)
	var depth, joins, joinedLength int
	// A template has no quotes of its own, and those inside it do not end it.
	if isTemplatePart(tokens[0].Type) {
		depth = 1
	}
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenQuotedLit, hclsyntax.TokenStringLit:
			if joinedLength > 0 {
				joins++
			}
			joinedLength += len(token.Bytes)
		case hclsyntax.TokenOQuote, hclsyntax.TokenOHeredoc:
			depth++
		case hclsyntax.TokenCQuote, hclsyntax.TokenCHeredoc:
			depth--
			joinedLength = 0
			if depth == 0 {
				joins = 0
			}
		default:
			joinedLength = 0
		}
		budget.AddTokens((joinedLength + joins*bytesPerPiece) / bytesPerToken)
		if at := file.Range(token.Range.Start.Byte, 0); budget.Check(at) != nil {
			return at.OverLimitf("a string or template is too long: the limit is about 20,000 lines for one deployment")
		}
	}
	return nil
}

func isTemplatePart(token hclsyntax.TokenType) bool {
	return token == hclsyntax.TokenStringLit || token == hclsyntax.TokenTemplateInterp || token == hclsyntax.TokenTemplateControl
}

func checkNesting(file *source.File, tokens hclsyntax.Tokens) error {
	counter := nestingCounter{floors: []int{0}}
	for i, token := range tokens {
		if token.Type == hclsyntax.TokenTemplateControl && i+1 < len(tokens) {
			counter.depth += directiveNesting[string(tokens[i+1].Bytes)]
		}
		counter.add(token.Type)
		if counter.depth > maxNesting {
			return tooDeep(file, token.Range.Start.Byte)
		}
	}
	return nil
}

// directiveNesting has what each directive of a template does to the depth.
var directiveNesting = map[string]int{"if": 1, "for": 1, "endif": -1, "endfor": -1}

// A nestingCounter estimates from tokens how deeply the parser would recurse.
type nestingCounter struct {
	// depth counts the open brackets, and the operators in the item that each is in the middle of.
	depth int
	// floors has the depth just inside each open bracket, where every item in it starts.
	floors []int
}

func (c *nestingCounter) add(token hclsyntax.TokenType) {
	innermost := len(c.floors) - 1
	switch token {
	case hclsyntax.TokenOParen, hclsyntax.TokenOBrack, hclsyntax.TokenOBrace,
		hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
		c.depth = max(c.depth, c.floors[innermost]) + 1
		c.floors = append(c.floors, c.depth)
	case hclsyntax.TokenCParen, hclsyntax.TokenCBrack, hclsyntax.TokenCBrace, hclsyntax.TokenTemplateSeqEnd:
		if innermost > 0 {
			c.depth = c.floors[innermost]
			c.floors = c.floors[:innermost]
		}
		// An index or a splat wraps what came before it, so its bracket goes on counting.
		if token != hclsyntax.TokenCBrack {
			c.depth = max(c.depth-1, 0)
		}
	case hclsyntax.TokenComma, hclsyntax.TokenEqual:
		c.depth = c.floors[innermost]
	case hclsyntax.TokenMinus, hclsyntax.TokenPlus, hclsyntax.TokenStar, hclsyntax.TokenSlash, hclsyntax.TokenPercent,
		hclsyntax.TokenBang, hclsyntax.TokenQuestion, hclsyntax.TokenAnd, hclsyntax.TokenOr,
		hclsyntax.TokenEqualOp, hclsyntax.TokenNotEqual,
		hclsyntax.TokenLessThan, hclsyntax.TokenLessThanEq, hclsyntax.TokenGreaterThan, hclsyntax.TokenGreaterThanEq:
		c.depth++
	}
}

func checkJSONLimits(file *source.File, budget *source.Budget) error {
	if err := admit(file, budget); err != nil {
		return err
	}
	depth := 0
	inString := false
	for i := 0; i < len(file.Text); i++ {
		switch b := file.Text[i]; {
		case b == '"':
			inString = !inString
		case b == '\n':
			inString = false
		case inString && b == '\\':
			i++
		case !inString && (b == '[' || b == '{'):
			depth++
			if depth > maxNesting {
				return tooDeep(file, i)
			}
		case !inString && (b == ']' || b == '}'):
			depth = max(depth-1, 0)
		}
	}
	return nil
}

func tooDeep(file *source.File, offset int) error {
	return file.Range(offset, offset).Errorf(
		"an expression nests more deeply than the limit of %d brackets and operators", maxNesting)
}
