package plan

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// Values are the attributes of an instance at one time. A nil *Values has none.
type Values struct {
	attributes map[string]any
	// unknown and sensitive are masks over attributes.
	unknown, sensitive any
	secrets            *secrets
}

func newValues(attributes map[string]any, unknown, sensitive any, hidden *secrets) *Values {
	if attributes == nil {
		return nil
	}
	hidden.add(attributes, sensitive)
	return &Values{attributes, unknown, sensitive, hidden}
}

// Get returns an attribute. What is known only after apply is cty.DynamicVal, and so is text that holds
// a secret. What is marked sensitive is another unknown value, which IsSensitive recognises.
func (v *Values) Get(name string) (cty.Value, bool) {
	if v == nil {
		return cty.NilVal, false
	}
	raw, ok := v.attributes[name]
	unknown := maskOfMember(v.unknown, name)
	return v.secrets.convert(raw, unknown, maskOfMember(v.sensitive, name)), ok || unknown == true
}

// Text returns an attribute if it is known text, or "".
func (v *Values) Text(name string) string {
	if value, ok := v.Get(name); ok && value.IsKnown() && value.Type() == cty.String {
		return value.AsString()
	}
	return ""
}

// IsSensitive reports whether a value from Get stands for one that is marked sensitive.
func IsSensitive(v cty.Value) bool { return !v.IsKnown() && v.Type() == cty.String }

// Names lists the attributes, in order.
func (v *Values) Names() []string {
	if v == nil {
		return nil
	}
	return slices.Sorted(maps.Keys(withUnknown(v.attributes, v.unknown)))
}

// Changed lists the attributes that an update or a replacement may change, in order.
func (i *Instance) Changed() []string {
	if i.Before == nil || i.After == nil {
		return nil
	}
	return slices.DeleteFunc(i.After.Names(), func(name string) bool {
		before := i.Before.attributes[name]
		after := i.After.attributes[name]
		isSame := reflect.DeepEqual(before, after) || isEmpty(before) && isEmpty(after)
		return isSame && !anyMarked(maskOfMember(i.After.unknown, name))
	})
}

func isEmpty(raw any) bool {
	switch raw := raw.(type) {
	case []any:
		return len(raw) == 0
	case map[string]any:
		return len(raw) == 0
	}
	return raw == nil || raw == ""
}

// A mask has the shape of a value, with true where a part is marked. These two step into one.

func maskOfMember(mask any, name string) any {
	if members, ok := mask.(map[string]any); ok {
		return members[name]
	}
	return mask == true
}

func maskOfItem(mask any, i int) any {
	if items, ok := mask.([]any); ok && i < len(items) {
		return items[i]
	}
	return mask == true
}

func anyMarked(mask any) bool {
	switch mask := mask.(type) {
	case []any:
		return slices.ContainsFunc(mask, anyMarked)
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(mask)), anyMarked)
	}
	return mask == true
}

// withUnknown adds the members that a plan leaves out because they are unknown.
func withUnknown(members map[string]any, unknown any) map[string]any {
	all := map[string]any{}
	mask, _ := unknown.(map[string]any)
	for name, marked := range mask {
		if marked == true {
			all[name] = nil
		}
	}
	maps.Copy(all, members)
	return all
}

// minSecret is the shortest secret that is looked for inside other text.
const minSecret = 4

// secrets are the texts that are sensitive anywhere in a plan. Marks alone are not enough: providers
// copy a sensitive tag to tags_all, and a sensitive name to an ARN, without one.
type secrets struct {
	texts map[string]bool
	// remover takes the long ones out of a text in one pass. It is made when first needed.
	remover *strings.Replacer
}

// add remembers the texts in a decoded value that its mask marks.
func (s *secrets) add(raw, mask any) {
	if mask == nil || mask == false {
		return
	}
	switch raw := raw.(type) {
	case string:
		if s.texts == nil {
			s.texts = map[string]bool{}
		}
		if mask == true && raw != "" {
			s.texts[raw] = true
			s.remover = nil
		}
	case []any:
		for i, inner := range raw {
			s.add(inner, maskOfItem(mask, i))
		}
	case map[string]any:
		for name, inner := range raw {
			s.add(inner, maskOfMember(mask, name))
		}
	}
}

func (s *secrets) areIn(text string) bool {
	if s.remover == nil {
		var removals []string
		for secret := range s.texts {
			if len(secret) >= minSecret {
				removals = append(removals, secret, "")
			}
		}
		s.remover = strings.NewReplacer(removals...)
	}
	return s.texts[text] || s.remover.Replace(text) != text
}

// convert turns a decoded value into one in which nothing sensitive is left. See Values.Get.
func (s *secrets) convert(raw, unknown, sensitive any) cty.Value {
	switch {
	case unknown == true:
		return cty.DynamicVal
	case sensitive == true && !isEmpty(raw):
		return cty.UnknownVal(cty.String)
	}
	switch raw := raw.(type) {
	case string:
		if s.areIn(raw) {
			return cty.DynamicVal
		}
		return cty.StringVal(raw)
	case float64:
		return cty.NumberFloatVal(raw)
	case bool:
		return cty.BoolVal(raw)
	case []any:
		items := make([]cty.Value, len(raw))
		for i, inner := range raw {
			items[i] = s.convert(inner, maskOfItem(unknown, i), maskOfItem(sensitive, i))
		}
		return cty.TupleVal(items)
	case map[string]any:
		members := map[string]cty.Value{}
		for name, inner := range withUnknown(raw, unknown) {
			if s.texts[name] {
				return cty.DynamicVal
			}
			members[name] = s.convert(inner, maskOfMember(unknown, name), maskOfMember(sensitive, name))
		}
		return cty.ObjectVal(members)
	}
	return cty.NullVal(cty.DynamicPseudoType)
}
