package terraform

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/rolecall/rolecall/internal/frontend/terraform/expr"
	"github.com/rolecall/rolecall/internal/model/partial"
)

// A caller sees nothing of a sensitive output but the ARNs and names of resources in it. Those are no secret, and
// an output is often sensitive only for what else it holds.

// identifyingAttributes are those by which one resource names another, besides any that ends in "_arn".
var identifyingAttributes = []string{"arn", "id", "name", "bucket", "key_id", "url", "function_name"}

// referTo returns an attribute for a reference, and records it if it identifies a resource in AWS.
func (r *resource) referTo(name string) (cty.Value, bool) {
	value := r.attribute(name)
	identifies := slices.Contains(identifyingAttributes, name) || strings.HasSuffix(name, "_arn")
	if identifies && strings.HasPrefix(r.typeName(), "aws") {
		for _, option := range r.root.evaluator.Options(value) {
			if text, isText := expr.Text(option); isText {
				r.root.identifiers[text] = true
			}
		}
	}
	return value, true
}

// conceal makes each part of a value unknown, unless it is empty or identifies a resource.
func (r *Root) conceal(value cty.Value, label string) cty.Value {
	e := r.evaluator
	return e.Map(value, func(option cty.Value) cty.Value {
		text, isText := expr.Text(option)
		switch {
		case e.IsObject(option):
			return r.concealObject(option, label)
		case isEmpty(option), isText && r.isPrintable(text):
			return option
		case isText || !r.mayIdentify(option):
			return e.Input(label)
		}
		elements, _ := e.Elements(option)
		for i := range elements {
			elements[i].Value = r.conceal(elements[i].Value, "")
		}
		if expr.IsMapping(option) {
			return e.Mapping(elements)
		}
		return e.Tuple(elements)
	})
}

// concealObject conceals each attribute of a resource or a module when it is first asked for.
func (r *Root) concealObject(object cty.Value, label string) cty.Value {
	concealed := map[string]cty.Value{}
	return r.evaluator.Object(label, func(name string) (cty.Value, bool) {
		if value, isKnown := concealed[name]; isKnown {
			return value, true
		}
		value, _, ok := r.evaluator.Lookup(object, name)
		if ok {
			concealed[name] = r.conceal(value, "")
		}
		return concealed[name], ok
	})
}

// isPrintable reports whether text identifies a resource, or is a hole with no text behind it.
func (r *Root) isPrintable(text string) bool {
	return r.identifiers[text] || partial.Opaque(text) && r.Holes.Options(text) == nil
}

// mayIdentify reports whether a collection may hold a resource's ARN or name. If not, even its keys are concealed.
func (r *Root) mayIdentify(collection cty.Value) bool {
	elements, _ := r.evaluator.Elements(collection)
	return slices.ContainsFunc(elements, func(element expr.Element) bool {
		if text, isText := expr.Text(element.Value); isText {
			return r.identifiers[text] || partial.Opaque(text)
		}
		return r.mayIdentify(element.Value)
	})
}
