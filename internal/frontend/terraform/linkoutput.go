package terraform

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/rolecall/rolecall/internal/frontend/terraform/expr"
	"github.com/rolecall/rolecall/internal/model/estate"
	"github.com/rolecall/rolecall/internal/model/partial"
)

// Outputs cross between roots as plain cty values, whose strings are estate.Texts. A resource crosses as an object of
// its identifyingAttributes, and a module as one of its outputs, with openMark among them to say that it may have others.
const openMark = "\x00"

// maxCrossingValues bounds the values in one output, nested ones included. The rest are unknown.
const maxCrossingValues = 2_000

// exportOutputs has an unknown value for one that is sensitive, so that no other root can print them.
func (r *Root) exportOutputs() map[string]cty.Value {
	top := r.top.allInstances()[0]
	outputs := map[string]cty.Value{}
	for _, output := range r.top.config.Declarations {
		if output.Keyword == "output" {
			outputs[output.Name] = cty.StringVal(string(r.Links().Export(partial.Anonymous)))
		}
	}
	for name := range top.plainOutputs {
		x := outputExporter{Root: r, room: maxCrossingValues}
		outputs[name] = x.export(top.value(top.config.Lookup("output." + name)))
	}
	return outputs
}

type outputExporter struct {
	*Root
	room int
}

func (x *outputExporter) export(value cty.Value) cty.Value {
	x.room--
	switch {
	case x.room < 0 || !value.IsKnown():
		return x.text(partial.Anonymous)
	case value.IsNull():
		return cty.NullVal(cty.DynamicPseudoType)
	case x.evaluator.IsObject(value):
		return x.exportObject(value)
	case value.Type() == cty.String:
		return x.text(value.AsString())
	case value.Type().IsPrimitiveType():
		return value
	}
	return x.exportCollection(value)
}

func (x *outputExporter) text(text string) cty.Value {
	return cty.StringVal(string(x.Links().Export(text)))
}

func (x *outputExporter) exportObject(object cty.Value) cty.Value {
	names, isModule := x.outputNames[object.AsString()]
	if !isModule {
		names = slices.Values(identifyingAttributes)
	}
	members := map[string]cty.Value{openMark: cty.True}
	for name := range names {
		if member, _, ok := x.evaluator.Lookup(object, name); ok {
			members[name] = x.export(member)
		}
	}
	return cty.ObjectVal(members)
}

// exportCollection gives an unknown value unless it is sure which elements there are.
func (x *outputExporter) exportCollection(collection cty.Value) cty.Value {
	elements, _ := x.evaluator.Elements(collection)
	var items []cty.Value
	members := map[string]cty.Value{}
	for _, element := range elements {
		key, _ := expr.Text(element.Key)
		if element.Maybe || expr.IsMapping(collection) && !partial.Known(key) {
			return x.text(partial.Anonymous)
		}
		members[key] = x.export(element.Value)
		items = append(items, members[key])
	}
	if expr.IsMapping(collection) {
		return cty.ObjectVal(members)
	}
	return sequenceLike(collection, items)
}

// sequenceLike returns a set if the model is one and the items can be, and else a tuple.
func sequenceLike(model cty.Value, items []cty.Value) cty.Value {
	if model.Type().IsSetType() && len(items) > 0 && cty.CanSetVal(items) {
		return cty.SetVal(items)
	}
	return cty.TupleVal(items)
}

// importOutputs returns another root's outputs.
func (r *Root) importOutputs(entry *estate.Entry, label string) cty.Value {
	if entry.Outputs == nil {
		return r.evaluator.Input(label)
	}
	return r.importValue(cty.ObjectVal(entry.Outputs), entry.Root, label)
}

func (r *Root) importValue(value cty.Value, giver estate.Root, label string) cty.Value {
	switch {
	case value.IsNull():
		return value
	case value.Type() == cty.String && estate.Text(value.AsString()).IsOnlyAnonymous():
		return r.evaluator.Input(label)
	case value.Type() == cty.String:
		return cty.StringVal(r.Links().Read(estate.Text(value.AsString()), giver))
	case value.Type().IsPrimitiveType():
		return value
	case expr.IsMapping(value):
		return r.importMapping(value.AsValueMap(), giver, label)
	}
	var items []cty.Value
	for _, item := range value.Elements() {
		items = append(items, r.importValue(item, giver, label))
	}
	return sequenceLike(value, items)
}

func (r *Root) importMapping(members map[string]cty.Value, giver estate.Root, label string) cty.Value {
	for _, name := range slices.Sorted(maps.Keys(members)) {
		members[name] = r.importValue(members[name], giver, label+"."+name)
	}
	if _, isOpen := members[openMark]; !isOpen {
		return cty.ObjectVal(members)
	}
	return r.evaluator.Object(label, func(name string) (cty.Value, bool) {
		if _, ok := members[name]; !ok {
			members[name] = r.evaluator.Unknown(label + "." + name)
		}
		return members[name], true
	})
}
