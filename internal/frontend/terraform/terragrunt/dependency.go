package terragrunt

import (
	"slices"
	"sync"

	"github.com/zclconf/go-cty/cty"
)

// dependency returns what dependency.NAME gives.
func (f *file) dependency(name string) (cty.Value, bool) {
	u := f.unit
	for _, layer := range append([]*file{f.subject}, f.subject.merged()...) {
		for _, block := range layer.blocks("dependency") {
			attribute, ok := block.Body.Attributes["config_path"]
			if !ok || !slices.Equal(block.Labels, []string{name}) {
				continue
			}
			path, ok := layer.knownText(attribute.Expr)
			if !ok {
				return cty.NilVal, false
			}
			key := f.subject.dir + " dependency." + name
			if _, seen := u.unknowns[key]; !seen {
				outputs := sync.OnceValue(func() cty.Value { return u.host.Outputs(f.subject.resolve(path), layer.rangeOf(block.DefRange())) })
				u.unknowns[key] = u.evaluator.Object("dependency."+name, func(attribute string) (cty.Value, bool) {
					if attribute == "outputs" {
						return outputs(), true
					}
					return u.evaluator.Input(attribute), true
				})
			}
			return u.unknowns[key], true
		}
	}
	return cty.NilVal, false
}
