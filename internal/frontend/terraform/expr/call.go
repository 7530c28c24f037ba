package expr

import (
	"errors"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/rolecall/rolecall/internal/frontend/terraform/funcs"
	"github.com/rolecall/rolecall/internal/source"
)

func (e *Evaluator) call(expr *hclsyntax.FunctionCallExpr, scope *Scope) cty.Value {
	name := strings.TrimPrefix(expr.Name, "core::")
	// These take their arguments unevaluated.
	switch name {
	case "try":
		return e.try(expr.Args, scope)
	case "can":
		return e.can(expr.Args, scope)
	case "convert":
		if len(expr.Args) == 2 {
			return e.convert(expr.Args[0], expr.Args[1], scope)
		}
	case "sensitive":
		// Never holding a secret is the surest way never to print one.
		return e.Unknown("")
	}
	args, ok := e.evalParts(expr.Args, scope)
	if !ok {
		return failed
	}
	e.at = expr.Range()
	if expr.ExpandFinal && len(args) > 0 {
		elements, ok := e.Elements(args[len(args)-1])
		if !ok {
			return failed
		}
		args = args[:len(args)-1]
		for _, element := range elements {
			if element.Maybe && !takesOptionalArguments(name) {
				return e.Unknown("")
			}
			args = append(args, e.wrap(element))
		}
	}
	if caller, ok := scope.names.(Caller); ok {
		if result, ok := caller.Call(name, args); ok {
			return result
		}
	}
	result := e.apply(name, args)
	if name == "jsonencode" {
		e.noteRendered(result, expr.Range())
	}
	return result
}

// attempt evaluates an argument of try or can.
func (e *Evaluator) attempt(expr hclsyntax.Expression, scope *Scope) (cty.Value, failureRisk) {
	wasInTry := e.inTry
	outerRisk := e.risk
	e.inTry = true
	e.risk = cannotFail
	value := e.eval(expr, scope)
	risk := e.risk
	e.inTry = wasInTry
	e.risk = outerRisk
	return value, risk
}

// try returns a choice among the arguments, up to the first that cannot fail.
func (e *Evaluator) try(args []hclsyntax.Expression, scope *Scope) cty.Value {
	var options []cty.Value
	selector := presence
	for _, arg := range args {
		value, risk := e.attempt(arg, scope)
		if isFailed(value) {
			continue
		}
		options = append(options, value)
		if risk == cannotFail {
			break
		}
		if risk == mayFail {
			selector = "try"
		}
	}
	return e.choose(selector, options...)
}

func (e *Evaluator) can(args []hclsyntax.Expression, scope *Scope) cty.Value {
	if len(args) != 1 {
		return failed
	}
	value, risk := e.attempt(args[0], scope)
	if isFailed(value) || risk == cannotFail {
		return cty.BoolVal(!isFailed(value))
	}
	return e.derive("can", "", value)
}

// apply calls the function with a name on evaluated arguments.
func (e *Evaluator) apply(name string, args []cty.Value) cty.Value {
	if result, ok := e.applyDirect(name, args); ok {
		return result
	}
	hasHoles := false
	for _, arg := range args {
		hasHole, ok := e.inspect(arg)
		if !ok {
			return e.giveUp("a value has more than a million parts, or a number too large to write out")
		}
		hasHoles = hasHoles || hasHole
	}
	if hasHoles {
		return e.applyPartial(name, args)
	}
	return e.applyLibrary(name, args)
}

// Apply calls one of Terraform's functions. What it rejects is unknown.
func (e *Evaluator) Apply(name string, args ...cty.Value) cty.Value {
	if result := e.apply(name, args); !isFailed(result) {
		return result
	}
	return e.Unknown("")
}

func (e *Evaluator) applyLibrary(name string, args []cty.Value) cty.Value {
	f, ok := funcs.Lookup(name)
	if !ok {
		return e.applyFile(name, args)
	}
	if weight, isDecoder := stepsPerDecodedToken[name]; isDecoder && len(args) == 1 {
		text, _ := stringOf(args[0])
		e.spend(weight * source.CountTokens([]byte(text)))
	}
	result := e.invoke(f, args)
	if isSequence(result) || IsMapping(result) {
		e.spend(result.LengthInt())
	}
	if text, ok := stringOf(result); ok && (len(text) > maxString || !e.spend(len(text)/bytesPerStep)) {
		return e.giveUp(stringTooLong)
	}
	return result
}

// applyFile answers unknown for a file that cannot be read, since it may be generated before the apply,
// and for a function that is impure or newer than this library.
func (e *Evaluator) applyFile(name string, args []cty.Value) cty.Value {
	if f, ok := e.host.FileFunction(name); ok && len(args) > 0 {
		if result := e.invoke(f, args); !isFailed(result) {
			return result
		}
		if path, ok := Text(args[0]); ok && name == "file" {
			e.host.Unreadable(path, e.at)
		}
	}
	e.risk = mayFail
	return e.Unknown("")
}

// invoke converts the arguments as HCL does, and calls f.
func (e *Evaluator) invoke(f function.Function, args []cty.Value) cty.Value {
	const stepsPerCall = 4
	e.spend(stepsPerCall)
	args = slices.Clone(args)
	params := f.Params()
	for i := range args {
		param := f.VarParam()
		if i < len(params) {
			param = &params[i]
		}
		if param == nil {
			return failed
		}
		var err error
		if args[i], err = convert.Convert(args[i], param.Type); err != nil {
			return failed
		}
	}
	result, err := f.Call(args)
	if errors.Is(err, funcs.ErrLimit) {
		return e.giveUp(err.Error())
	}
	if err != nil {
		return failed
	}
	return result
}

// Render evaluates a template with the members of variables in scope.
func (e *Evaluator) Render(template hclsyntax.Expression, variables cty.Value) cty.Value {
	return e.Eval(template, NewScope(templateNames{e, variables}))
}

// renderFunction is templatefile and templatestring.
func (e *Evaluator) renderFunction(name string, args []cty.Value) cty.Value {
	if len(args) != 2 {
		return failed
	}
	at := e.at
	return e.Map(args[0], func(first cty.Value) cty.Value {
		text, ok := Text(first)
		switch {
		case !ok:
			return failed
		case name == "templatefile":
			return e.renderSource(text, "", args[1], at)
		}
		return e.renderSource("", text, args[1], at)
	})
}

// renderSource renders the file at path, or text if path is empty, for the call at a place.
func (e *Evaluator) renderSource(path, text string, variables cty.Value, at hcl.Range) cty.Value {
	template, ok := e.host.Template(path, text)
	if !ok {
		if path != "" {
			e.host.Unreadable(path, at)
		}
		e.risk = mayFail
		return e.Unknown("")
	}
	rendered := e.Render(template, variables)
	if result, ok := stringOf(rendered); ok && path != "" {
		e.host.Rendered(result, template.Range())
	}
	return rendered
}

// templateNames resolves the variables that are passed to a template.
type templateNames struct {
	evaluator *Evaluator
	variables cty.Value
}

func (n templateNames) Resolve(reference hcl.Traversal) (cty.Value, int) {
	if value, _, ok := n.evaluator.Lookup(n.variables, reference.RootName()); ok {
		return value, 1
	}
	return failed, 0
}
