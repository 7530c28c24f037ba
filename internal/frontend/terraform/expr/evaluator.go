// Package expr evaluates Terraform expressions of which parts are unknown.
//
// cty's own unknowns swallow whatever holds them, so they are not used. An unknown value of any type
// is a string of one hole (see package partial), and the Evaluator remembers what each hole is: a
// resource whose attributes are worked out on demand, one of several options, or an element that may
// be absent. cty's unknown marks only an expression that Terraform would reject, which try catches.
package expr

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/rolecall/rolecall/internal/model/partial"
)

// Limits, each far above real use. Past one, a value is unknown.
const (
	maxSteps  = 12_000_000
	maxDepth  = 10_000
	maxString = 8 << 20
	// maxItems bounds the values in one collection, nested ones included.
	maxItems = 1_000_000
	// maxOptions bounds the options that are kept apart.
	maxOptions = 16
)

// bytesPerStep is how much text can be made for one of maxSteps.
const bytesPerStep = 16

// stepsPerDecodedToken has the functions whose work goes by the text that they parse, and not by their result's length.
var stepsPerDecodedToken = map[string]int{"jsondecode": 1, "csvdecode": 1, "yamldecode": 4}

// stringTooLong is what the host is told when maxString is passed.
const stringTooLong = "a string is longer than 8 MB"

var (
	// failed is the result of an expression that Terraform would reject.
	failed = cty.DynamicVal
	null   = cty.NullVal(cty.DynamicPseudoType)
)

func isFailed(v cty.Value) bool { return !v.IsKnown() }

// A Host does for an Evaluator what needs the world outside expressions.
type Host interface {
	// FileFunction returns a function that reads files, such as file or fileset.
	FileFunction(name string) (function.Function, bool)
	// Template parses the file at a path, or text if path is empty.
	Template(path, text string) (hclsyntax.Expression, bool)
	// Rendered tells where text that looks like a policy was put together.
	Rendered(text string, at hcl.Range)
	// Unreadable tells of a file that a call names and that could not be read.
	Unreadable(path string, at hcl.Range)
	// OverLimit tells of an expression that was given up.
	OverLimit(at hcl.Range, limit string)
}

// An Evaluator serves one deployment. It is not safe for concurrent use.
type Evaluator struct {
	holes *partial.Holes
	host  Host
	// symbols has what is known about each hole.
	symbols map[string]*symbol
	// interned has the holes made so far by their identity, so that the same operation gives the same hole.
	interned map[string]cty.Value

	steps, depth int
	// at is the call or template being worked on.
	at hcl.Range
	// inTry is set inside try and can, where a failure must reach the top.
	inTry bool
	// risk tells try and can whether the value that they got could turn out to be an error during apply.
	risk failureRisk
}

// A failureRisk says whether an expression that has a value here might fail once the unknowns are known.
type failureRisk uint8

const (
	cannotFail failureRisk = iota
	// failsIfAbsent fails only if something with an unknown count is not created.
	failsIfAbsent
	mayFail
)

// New returns an Evaluator that takes its holes from holes.
func New(holes *partial.Holes, host Host) *Evaluator {
	return &Evaluator{holes: holes, host: host, symbols: map[string]*symbol{}, interned: map[string]cty.Value{}}
}

// Names resolves the references in an expression.
type Names interface {
	// Resolve returns the value of the first used steps of a reference, or used = 0 if it names nothing.
	Resolve(reference hcl.Traversal) (value cty.Value, used int)
}

// A Caller is Names that has functions of its own. It may change the arguments of a call that it declines.
type Caller interface {
	Call(name string, args []cty.Value) (result cty.Value, ok bool)
}

// Calling tells a Caller where the call in hand is, and whether it is inside try or can.
func (e *Evaluator) Calling() (at hcl.Range, isInTry bool) { return e.at, e.inTry }

// Failed is what a Caller returns for a call that is an error.
func Failed() cty.Value { return failed }

// A Scope is what an expression can refer to.
type Scope struct {
	names  Names
	parent *Scope
	name   string
	value  cty.Value
}

// NewScope returns a scope over names, which may be nil.
func NewScope(names Names) *Scope { return &Scope{names: names} }

// With returns s with one more name.
func (s *Scope) With(name string, value cty.Value) *Scope {
	return &Scope{names: s.names, parent: s, name: name, value: value}
}

func (s *Scope) resolve(reference hcl.Traversal) (cty.Value, int) {
	root := reference.RootName()
	for inner := s; inner != nil; inner = inner.parent {
		if inner.name == root {
			return inner.value, 1
		}
	}
	if s.names == nil {
		return failed, 0
	}
	return s.names.Resolve(reference)
}

// Eval returns the value of an expression. What cannot be evaluated is unknown.
func (e *Evaluator) Eval(expr hclsyntax.Expression, scope *Scope) cty.Value {
	// Eval is called again for each reference that an expression makes. An enclosing try does not catch
	// the failures of what is referred to.
	outer := *e
	e.inTry = false
	e.at = expr.StartRange()
	value := e.eval(expr, scope)
	e.inTry = outer.inTry
	e.risk = outer.risk
	// At the top, what is done with the value next is still this expression's work.
	if e.depth > 0 {
		e.at = outer.at
	}
	if isFailed(value) {
		return e.Unknown("")
	}
	return value
}

// spend accounts for work, and reports whether the deployment's allowance covers it.
func (e *Evaluator) spend(steps int) bool {
	if e.steps > maxSteps {
		return false
	}
	e.steps += steps
	if e.steps > maxSteps {
		e.host.OverLimit(e.at, "the configuration takes more than 12 million steps to evaluate")
	}
	return true
}

// giveUp reports that a limit was passed, and returns an unknown value in place of the result.
func (e *Evaluator) giveUp(limit string) cty.Value {
	e.host.OverLimit(e.at, limit)
	return e.Unknown("")
}
