package terraform

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/rolecall/rolecall/internal/frontend/terraform/config"
	"github.com/rolecall/rolecall/internal/frontend/terraform/plan"
	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/model/deploy"
	"github.com/rolecall/rolecall/internal/source"
)

// IsSavedPlan reports whether a regular file begins as a saved plan does.
func IsSavedPlan(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, len(plan.Magic))
	_, err = io.ReadFull(file, start)
	return err == nil && string(start) == plan.Magic
}

// LoadSavedPlan lays a saved plan over the source inside it. It runs the user's terraform or tofu, and
// so is only for a file that the user named.
func (l *Loader) LoadSavedPlan(ctx context.Context, path string) (*Root, error) {
	saved, err := plan.OpenSaved(l.options.FS, path)
	if err != nil {
		return nil, err
	}
	p, showErr := saved.Show(ctx)
	if showErr != nil {
		p = saved.State()
	}
	root, err := l.forPlan(p, saved).loadPlan(saved.Dir)
	if err == nil && showErr != nil {
		root.skipPlan(showErr.Error() + ", so only the source and the state in the plan were read: " +
			"variables are unknown, and updates and deletions unchecked")
	}
	return root, err
}

// LoadPlan reads the output of `show -json`. It lays it over the source beside it, or in the working
// directory, if that is what was planned. It runs nothing.
func (l *Loader) LoadPlan(file *source.File) (*Root, error) {
	p, err := plan.Parse(file)
	if err != nil {
		return nil, err
	}
	rebuilt, err := l.loadRebuilt(p)
	if err != nil {
		return nil, err
	}
	dir := plan.HomeOf(l.options.FS, file.Path)
	withSource, err := l.forPlan(p, l.options.FS.Narrow(dir)).loadPlan(dir)
	var why string
	switch {
	case errors.Is(err, config.ErrNoConfiguration):
		why = "there is no source beside the plan"
	case err != nil:
		why = "the source in " + dir + " cannot be read"
	case withSource.UnreadFile != "":
		why = withSource.UnreadFile + " is linked to a place outside the repository"
	default:
		differing := firstDifference(rebuilt, withSource)
		if differing == "" {
			return withSource, nil
		}
		why = "the source in " + dir + " is not what was planned, or not all installed (see " + differing + ")"
	}
	rebuilt.skipPlan(why + ", so locals, lifecycle and policies that hold a value known only after apply are unknown")
	rebuilt.markLostOrder()
	return rebuilt, nil
}

// loadRebuilt lays a plan over the configuration that can be rebuilt from the plan alone.
func (l *Loader) loadRebuilt(p *plan.Plan) (*Root, error) {
	modules, err := p.Modules()
	if err != nil {
		return nil, err
	}
	loader := l.forPlan(p, l.options.FS.Narrow(plan.HomeOf(l.options.FS, p.File.Path)))
	loader.plan.isRebuilt = true
	for dir, module := range modules {
		loader.called.Add(calledKey{dir: dir}, module)
	}
	return loader.loadPlan(filepath.Clean(p.File.Path))
}

// forPlan returns a loader for one plan, which has its own variables and so takes none of the user's.
func (l *Loader) forPlan(p *plan.Plan, tree source.FS) *Loader {
	options := l.options
	options.FS = tree
	options.Inputs = InputsDefaults
	options.Assignments = nil
	if _, isSaved := tree.(*plan.Saved); isSaved {
		options.Environ = nil
	}
	return &Loader{options: options, called: &calledModules{}, plan: indexPlan(p)}
}

func (l *Loader) loadPlan(dir string) (*Root, error) {
	root, err := l.load(dir, func(r *Root) (*config.Module, error) { return r.readCalled(l.options.FS, dir) })
	if err != nil {
		return nil, err
	}
	root.FromPlan = l.plan.File.Path
	root.addOrphans()
	root.applyPlanToStacks()
	if l.plan.Errored {
		root.skipPlan("planning failed, so the plan lacks some changes")
	}
	return root, nil
}

func (r *Root) skipPlan(reason string) {
	r.Skip(model.Unchecked{Kind: model.PartialPlan, At: r.loader.plan.File.Range(0, 0), Reason: reason})
}

// plannedInputs takes the root variables from the plan. One that it does not show is unknown.
func (r *Root) plannedInputs(top *config.Module) *inputs {
	in := newInputs()
	for _, declaration := range top.Declarations {
		if declaration.Keyword != "variable" {
			continue
		}
		in.setElsewhere[declaration.Name] = true
		if value, ok := r.loader.plan.Variables[declaration.Name]; ok {
			in.given[declaration.Name] = &hclsyntax.LiteralValueExpr{Val: r.fillUnknowns(value, nil, declaration.Key)}
		}
	}
	return in
}

// addOrphans adds the blocks that the plan deletes because they are gone from the source.
func (r *Root) addOrphans() {
	declared := map[string]bool{}
	for _, block := range r.Blocks {
		declared[block.Address] = true
	}
	for _, address := range slices.Sorted(maps.Keys(r.loader.plan.deleted)) {
		if declared[address] {
			continue
		}
		first := r.loader.plan.deleted[address][0]
		fixed := &deploy.Fixed{DeployedBy: traits}
		block := r.Add(&deploy.Block{
			Kind: deploy.Managed, Address: address, Type: first.Type, Name: first.Name,
			At: first.At, Extent: first.At, OrderLost: true, Expander: fixed,
		})
		fixed.Resources = r.withDeleted(block, nil)
	}
}

// applyPlanToStacks marks what is inside a CloudFormation stack that the plan does not create: it is
// deleted with the stack, or else kept.
func (r *Root) applyPlanToStacks() {
	creates := func(i *deploy.Resource) bool { return i.Change.Creates() }
	deletes := func(i *deploy.Resource) bool { return i.Change.Deletes() }
	for _, block := range r.Blocks {
		host := block.Host()
		for host != nil && host.Host() != nil {
			host = host.Host()
		}
		if host == nil || block.Kind != deploy.Managed || slices.ContainsFunc(host.Instances(), creates) {
			continue
		}
		action := deploy.Keep
		if slices.ContainsFunc(host.Instances(), deletes) {
			action = deploy.Delete
		}
		for _, instance := range block.Instances() {
			instance.Change.Action = action
			instance.Unchanged = action == deploy.Keep
		}
	}
}

// firstDifference names a block in which the source is not what the plan says it was, or returns "".
// Values are not compared, since the plan's are laid over them.
func firstDifference(rebuilt, withSource *Root) string {
	planned := rebuilt.comparableDeclarations()
	written := withSource.comparableDeclarations()
	for _, address := range slices.Concat(slices.Sorted(maps.Keys(planned)), slices.Sorted(maps.Keys(written))) {
		if !sameDeclaration(planned[address], written[address]) {
			return address
		}
	}
	return ""
}

// comparableDeclarations returns, by address, the declarations of the kinds that plan JSON shows.
func (r *Root) comparableDeclarations() map[string]*config.Declaration {
	found := map[string]*config.Declaration{}
	for _, block := range r.Blocks {
		_, declaration := Syntax(block)
		if declaration == nil || block.Unread {
			continue
		}
		switch declaration.Keyword {
		case "resource", "module", "output":
			found[block.Address] = declaration
		}
	}
	return found
}

// sameDeclaration reports whether both are there, and refer to the same things.
func sameDeclaration(planned, written *config.Declaration) bool {
	if planned == nil || written == nil || !sameReferences(planned.Argument("depends_on"), written.Argument("depends_on")) {
		return false
	}
	for name, argument := range written.Body.Attributes {
		// The plan has the references of an argument that is written as blocks in another form, or not at all.
		if other := planned.Argument(name); other != nil && name != "provider" && !sameReferences(other, argument.Expr) {
			return false
		}
	}
	return true
}

func sameReferences(a, b hclsyntax.Expression) bool {
	names := func(expression hclsyntax.Expression) map[string]bool {
		found := map[string]bool{}
		if expression == nil {
			return found
		}
		references := hclsyntax.Variables(expression)
		for _, reference := range references {
			if len(reference) > 1 {
				found[reference.RootName()+"."+cmp.Or(stepName(reference[1]), "*")] = true
			}
		}
		return found
	}
	return maps.Equal(names(a), names(b))
}
