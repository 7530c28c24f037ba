package terragrunt

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/rolecall/rolecall/internal/frontend/terraform/config"
	"github.com/rolecall/rolecall/internal/frontend/terraform/expr"
	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/model/partial"
	"github.com/rolecall/rolecall/internal/source"
)

// A run is one evaluation of a unit or a stack, which all the files that it reads share.
type run struct {
	*Estate
	// dir is where Terragrunt runs.
	dir string
	// component is the block of a stack that generates dir, or nil.
	component *component
	// opened has, by path, the files that are evaluated on their own behalf.
	opened map[string]*file
	// role is the unit's iam_role, once that is worked out.
	role string
	// emptyDefaults has the environment variables for which get_env gave an empty default.
	emptyDefaults []string
	// faults joins the syntax errors of the files.
	faults error
}

func (e *Estate) newRun(dir string, generatedBy *component) *run {
	return &run{Estate: e, dir: dir, component: generatedBy, opened: map[string]*file{}}
}

// A file is one Terragrunt configuration, in the setting in which it is evaluated.
type file struct {
	*run
	// folder is the one that Terragrunt finds it in.
	folder string
	text   *source.File
	body   *hclsyntax.Body
	// subject is the file on whose behalf it is evaluated: the one that includes it, or itself.
	subject *file
	// name and strategy are those of the include block that brought it in.
	name, strategy string
	includes       []*file
	// autoinclude is what the stack that generates it lays over it, or nil. In that, overlaid is this file.
	autoinclude, overlaid *file
	// incomplete says that an included file could not be read.
	incomplete bool
	// lacksDeepInclude says that such a file is merged deeply, and so may add to any list or map.
	lacksDeepInclude bool

	locals       map[string]func() cty.Value
	values       map[hclsyntax.Expression]cty.Value
	dependencies map[string]cty.Value
}

// The values of merge_strategy, besides the default, which is shallow.
const (
	deepStrategy    = "deep"
	noMergeStrategy = "no_merge"
)

// open reads a file that is evaluated on its own behalf, with those that it includes.
func (r *run) open(path string) (*file, error) {
	if f, ok := r.opened[path]; ok {
		return f, nil
	}
	f, err := r.parse(path)
	if err != nil {
		return nil, err
	}
	r.opened[path] = f
	// Terragrunt allows one level of includes.
	for _, block := range f.blocks("include") {
		f.include(block)
	}
	return f, nil
}

func (r *run) parse(path string) (*file, error) {
	text, err := r.read(path)
	if err != nil {
		return nil, err
	}
	body, err := parseBody(text)
	if err != nil {
		if filepath.Ext(path) == ".hcl" {
			r.faults = errors.Join(r.faults, err)
		}
		return nil, err
	}
	f := &file{
		run: r, folder: filepath.Dir(path), text: text, body: body,
		locals:       map[string]func() cty.Value{},
		values:       map[hclsyntax.Expression]cty.Value{},
		dependencies: map[string]cty.Value{},
	}
	f.subject = f
	for _, block := range f.blocks("locals") {
		for name, attribute := range block.Body.Attributes {
			f.locals[name] = func() cty.Value { return f.eval(attribute.Expr) }
		}
	}
	return f, nil
}

func parseBody(text *source.File) (*hclsyntax.Body, error) {
	if filepath.Ext(text.Path) != ".json" {
		return config.ParseNative(text)
	}
	labelCounts := map[string]int{"locals": 0, "terraform": 0, "exclude": 0, "include": 1, "dependency": 1, "feature": 1}
	body, err := config.ParseJSON(text, labelCounts)
	if err != nil || slices.ContainsFunc(body.Blocks, func(block *hclsyntax.Block) bool { return block.Type == "include" }) {
		return body, err
	}
	labelCounts["include"] = 0 // Its label may be left out.
	return config.ParseJSON(text, labelCounts)
}

func (f *file) include(syntax *hclsyntax.Block) {
	include := block{f, syntax}
	strategy, _ := knownText(include.argument("merge_strategy"))
	included, err := f.parseIncluded(include.argument("path"))
	if err != nil {
		f.incomplete = true
		f.lacksDeepInclude = f.lacksDeepInclude || strategy == deepStrategy
		f.skip(model.MissingFile, include.at(), "an included file was not read: "+err.Error())
		return
	}
	included.subject = f
	included.name = include.label()
	included.strategy = strategy
	f.includes = append(f.includes, included)
}

func (f *file) parseIncluded(path cty.Value) (*file, error) {
	name, ok := knownText(path)
	if !ok {
		return nil, errors.New("its path cannot be worked out, or no such file lies above the unit")
	}
	return f.parse(f.resolve(name))
}

// layers returns the file and those that are merged with it, the one that wins first.
func (f *file) layers() []*file {
	var layers []*file
	if f.autoinclude != nil {
		layers = append(layers, f.autoinclude)
	}
	return slices.Concat(layers, []*file{f}, f.mergedIncludes())
}

// mergedIncludes returns the included files that are merged with it, the one that wins first.
func (f *file) mergedIncludes() []*file {
	var merged []*file
	for _, included := range slices.Backward(f.includes) {
		if included.strategy != noMergeStrategy {
			merged = append(merged, included)
		}
	}
	return merged
}

func (f *file) blocks(kind string) []*hclsyntax.Block {
	return slices.DeleteFunc(slices.Clone(f.body.Blocks), func(block *hclsyntax.Block) bool { return block.Type != kind })
}

func (f *file) rangeOf(at hcl.Range) source.Range { return f.text.Range(at.Start.Byte, at.End.Byte) }

func (f *file) resolve(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(f.folder, path)
}

func isAbsent(err error) bool { return errors.Is(err, fs.ErrNotExist) }

func (f *file) eval(expression hclsyntax.Expression) cty.Value {
	if _, done := f.values[expression]; !done {
		f.values[expression] = cty.StringVal(partial.Anonymous) // What a cycle sees.
		f.values[expression] = f.evaluator.Eval(expression, expr.NewScope(f))
	}
	return f.values[expression]
}
