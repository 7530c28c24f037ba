package terragrunt

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/rolecall/rolecall/internal/frontend/terraform/expr"
	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/model/partial"
	"github.com/rolecall/rolecall/internal/source"
	"github.com/rolecall/rolecall/internal/source/repository"
)

// A Unit is a terragrunt.hcl with all that it includes. Its folders are absolute.
type Unit struct {
	// Files is the folder of the unit's own files. For a unit of a stack, that is the one that the stack copies.
	Files string
	// Module is the folder of the module that it deploys, which is Files if it names none.
	Module string
	// IsFromCache says that Module is Terragrunt's own copy of a remote source, in which it has run before.
	IsFromCache bool
	// Initialised is the folder of Terragrunt's cache in which Terraform has installed the modules that it calls, or "".
	Initialised string
	// Unread says why the unit or its module could not be read. Its Kind is "" if they could.
	Unread model.Unchecked
	// At is the line of the user's own that names the module, or the unit that names it.
	At source.Range
	// Role is its iam_role, or nil.
	Role *Role
	// InStack says that a stack generates it.
	InStack bool

	*run
	// own is nil if the unit could not be read.
	own *file
}

// A Role is one that Terragrunt assumes before it runs Terraform.
type Role struct {
	ARN string
	At  source.Range
	// Duration is in seconds, or null.
	Duration   cty.Value
	DurationAt source.Range
	// ByWebIdentity says that a token is exchanged for it, so it takes no other credentials.
	ByWebIdentity bool
}

// A State is where a unit's remote_state keeps the state.
type State struct {
	Backend string
	// Config has the arguments of the backend.
	Config map[string]cty.Value
	At     source.Range
}

// Unit reads the unit in a folder, which a stack may have yet to generate. It returns nil if there is none.
func (e *Estate) Unit(dir string) (*Unit, error) {
	u, err := e.openUnit(dir)
	if isAbsent(err) {
		return nil, nil
	}
	if err != nil || u.own == nil {
		return u, err
	}
	// A fault in a file that the source needs is an error. One that is met later is listed where it is met.
	address := u.own.blockStack("terraform", "").setting("source")
	if u.faults != nil && !u.InStack {
		return nil, u.faults
	}
	u.findRole()
	u.findModule(address)
	return u, nil
}

// openUnit parses a unit and what it includes. One that a stack generates, and that cannot be had, is only Unread.
func (e *Estate) openUnit(dir string) (*Unit, error) {
	if u, ok := e.units[dir]; ok {
		return u, nil
	}
	generatedBy := e.componentAt(dir)
	u := &Unit{run: e.newRun(dir, generatedBy), InStack: generatedBy != nil}
	if u.InStack && generatedBy.err != nil {
		u.giveUp(generatedBy.ownPlace(), generatedBy.err)
		return u, nil //nolint:nilerr // The unit holds the reason.
	}
	e.units[dir] = u
	path := e.unitFileIn(dir)
	u.Files = filepath.Dir(e.locate(path))
	own, err := u.open(path)
	switch {
	case err != nil && u.InStack:
		u.giveUp(generatedBy.ownPlace(), err)
		return u, nil
	case err != nil && !isAbsent(err) && filepath.Base(path) == jsonFileName:
		u.giveUp(source.New(repository.Relative(path), nil).Range(0, 0), err)
		return u, nil
	case err != nil:
		delete(e.units, dir)
		return nil, err
	}
	u.own = own
	if u.InStack {
		own.autoinclude = generatedBy.autoinclude(own)
	}
	return u, nil
}

// giveUp records why the unit or its module is not to be had.
func (u *Unit) giveUp(at source.Range, cause error) {
	kind := model.RemoteUnit
	if _, isOfFile := errors.AsType[*source.Error](cause); isOfFile || errors.Is(cause, errUnknownPath) {
		kind = model.MissingModule
	}
	u.Unread = model.Unchecked{Kind: kind, At: at, Reason: u.holes.Display(cause.Error())}
}

func (u *Unit) findRole() {
	given := u.own.attribute("iam_role")
	u.role, _ = expr.Text(given.value)
	if u.role == "" {
		return
	}
	duration := u.own.attribute("iam_assume_role_duration")
	u.Role = &Role{ARN: u.role, At: given.at, Duration: duration.value, DurationAt: duration.at}
	// The token is a secret, and so is not evaluated.
	for _, layer := range u.own.layers() {
		if layer.body.Attributes["iam_web_identity_token"] != nil {
			u.Role.ByWebIdentity = true
		}
	}
}

// MayBeOnlyIncluded reports whether the file has nothing that marks it as a unit's own: no source, no include,
// and no resource in a generate block.
func (u *Unit) MayBeOnlyIncluded() bool {
	isMarkedAsUnit := u.InStack || u.Module != u.Files || len(u.own.blocks("include")) > 0
	return !isMarkedAsUnit && !mentionsResource(u.own.text.Text)
}

// State returns the unit's remote_state, or nil.
func (u *Unit) State() *State {
	given := u.own.remoteState()
	if !given.isGiven() {
		return nil
	}
	backend, ok := knownText(u.member(given.value, "backend"))
	if !ok {
		u.skip(model.UnknownValue, given.at, "the backend of remote_state cannot be worked out")
		return nil
	}
	state := &State{Backend: backend, Config: map[string]cty.Value{}, At: given.at}
	arguments, _ := u.evaluator.Elements(u.member(given.value, "config"))
	for _, argument := range arguments {
		name, ok := knownText(argument.Key)
		if ok && argument.Maybe {
			state.Config[name] = u.evaluator.Either(argument.Value, null)
		} else if ok {
			state.Config[name] = argument.Value
		}
	}
	return state
}

// Exclusion returns the place that certainly keeps the unit from being applied with the others, if there is one.
func (u *Unit) Exclusion() (source.Range, bool) {
	if u.own == nil {
		return source.Range{}, false
	}
	// An included file sets skip so as not to be run itself, which says nothing of the units that include it.
	if skip := u.own.settingIn(u.own.body, "skip"); flag(skip.value, false) == partial.Yes {
		return skip.at, true
	}
	exclude := u.own.blockStack("exclude", "")
	if flag(exclude.setting("if").value, false) != partial.Yes {
		return source.Range{}, false
	}
	actions, _ := u.evaluator.Elements(exclude.setting("actions").value)
	return exclude[0].at(), slices.ContainsFunc(actions, func(action expr.Element) bool {
		name, _ := expr.Text(action.Value)
		return !action.Maybe && slices.Contains([]string{"apply", "all", "all_except_output"}, name)
	})
}
