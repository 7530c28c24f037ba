package fix

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/rolecall/rolecall/internal/frontend/terraform"
	"github.com/rolecall/rolecall/internal/frontend/terraform/config"
	"github.com/rolecall/rolecall/internal/model/deploy"
	"github.com/rolecall/rolecall/internal/source"
)

const (
	sleepType = "time_sleep"
	// sleepFile holds the waits of a module that is written in JSON.
	sleepFile = "time_sleep.tf"
)

// A sleep is a time_sleep that is to be added.
type sleep struct {
	scope, name string
	module      *config.Module
	// grants are what it depends on, and after that and what its triggers add.
	grants, after []string
	count         string
	triggers      []trigger
	// relays is the expression that it hands on, if it does.
	relays string
	// at is where it goes, and declaration what its provider needs.
	at          source.Range
	declaration []source.Edit
}

func (s *sleep) key() string { return sleepType + "." + s.name }

func (s *sleep) site() site { return site{s.scope, s.key()} }

// plannedSleeps are those that the steps so far refer to, in the order of their first use.
type plannedSleeps struct {
	byScope map[string][]*sleep
	byGrant map[site][]*sleep
	// uses counts the steps that refer to each.
	uses map[site]int
}

func (p plannedSleeps) use(s *sleep) {
	p.uses[s.site()]++
	if p.uses[s.site()] > 1 {
		return
	}
	p.byScope[s.scope] = append(p.byScope[s.scope], s)
	for _, grant := range s.grants {
		at := site{s.scope, grant}
		p.byGrant[at] = append(p.byGrant[at], s)
	}
}

// release undoes the last use.
func (p plannedSleeps) release(s *sleep) {
	p.uses[s.site()]--
	if p.uses[s.site()] > 0 {
		return
	}
	dropLast(p.byScope, s.scope)
	for _, grant := range s.grants {
		dropLast(p.byGrant, site{s.scope, grant})
	}
}

// settle makes the holder wait for a time_sleep: one that is there, one that is planned, or a new one.
func (p *planner) settle(r *root, place placement) *refusal {
	for _, block := range r.related().sleepsAfter(place.after) {
		length, _ := duration(block)
		if block.Module != place.after[0].Module || length < p.options.Wait || !isAlwaysThere(block) {
			continue
		}
		key := []string{keyOf(block)}
		if refused := p.take(r, &step{holder: place.holder, after: key, names: key, defers: place.defers}); refused == nil {
			return nil
		}
	}
	use := func(s *sleep) *refusal {
		return p.take(r, &step{holder: place.holder, after: s.after, names: []string{s.key()}, sleep: s, defers: place.defers})
	}
	for _, s := range p.sleeps(place) {
		// One that waits for more may be there when the user is not, but never the other way round.
		if containsAll(s.grants, keysOf(place.after)) && use(s) == nil {
			return nil
		}
	}
	s := p.newSleep(place)
	s.count = countOf(place.after)
	return use(s)
}

// relay passes a module's input through a time_sleep, which holds up only what uses that input.
func (p *planner) relay(r *root, place placement) *refusal {
	module, _ := terraform.Syntax(place.holder.Module)
	at := module.Range(relayed(place.holder).Range())
	if reason := p.bounds.forbids(place.holder.Module, at.File); reason != "" {
		return &refusal{obstacle: reason}
	}
	expression := string(at.Bytes())
	after := keysOf(place.after)
	for _, edge := range place.holder.Edges() {
		covers := func(grant *deploy.Block) bool { return grant == edge.To || grant.WaitsFor(edge.To) }
		if at.Contains(edge.At) && !slices.ContainsFunc(place.after, covers) {
			// For an output, its whole module stands in. That can only find a cycle too many.
			after = append(after, keyOf(standIn(edge.To, place.after[0].Module)))
		}
	}
	planned := p.sleeps(place)
	i := slices.IndexFunc(planned, func(s *sleep) bool {
		return slices.Equal(s.after, after) && (s.relays == "" || s.relays == expression)
	})
	if i < 0 {
		i = len(planned)
		planned = append(planned, p.newSleep(place))
	}
	s := planned[i]
	rewrite := source.Edit{Range: at, Text: s.key() + `.triggers["value"]`}
	refused := p.take(r, &step{holder: place.holder, after: after, sleep: s, rewrite: rewrite})
	if refused == nil && s.relays == "" {
		s.after = after
		s.count = ""
		s.relays = expression
		s.triggers = append(s.triggers, trigger{"value", expression})
	}
	return refused
}

// relayed returns what is passed for a module's input, if that is surely one string that a trigger can hold.
func relayed(input *deploy.Block) hclsyntax.Expression {
	_, call := terraform.Syntax(input.Module)
	passed, ok := call.Argument(input.Name).(*hclsyntax.ScopeTraversalExpr)
	if !ok || !isIdentifier(lastName(passed.Traversal)) || passed.Traversal.RootName() == "each" {
		return nil
	}
	// An instance that is named by its key may be absent when the module is, and the sleep never is.
	if slices.ContainsFunc(passed.Traversal, isIndex) {
		return nil
	}
	return passed
}

// lengthen returns the step that makes a wait which is in the right place long enough, or nil.
func (p *planner) lengthen(r *root, user *deploy.Block, grants []*deploy.Block) *step {
	for _, block := range r.related().sleepsAfter(grants) {
		length, at := duration(block)
		isTooShort := at.File != nil && length < p.options.Wait
		if !isTooShort || !user.WaitsFor(block) {
			continue
		}
		if isAlwaysThere(block) && p.bounds.allows(block, at.File) {
			return &step{holder: block, rewrite: source.Edit{Range: at, Text: `"` + spell(p.options.Wait) + `"`}}
		}
	}
	return nil
}

func isAlwaysThere(sleep *deploy.Block) bool {
	_, declaration := terraform.Syntax(sleep)
	return !isRepeated(declaration) || slices.ContainsFunc(sleep.Instances(), func(r *deploy.Resource) bool { return !r.Maybe })
}

// duration returns a sleep's length and where it is written, if that is a literal.
func duration(sleep *deploy.Block) (time.Duration, source.Range) {
	module, declaration := terraform.Syntax(sleep)
	argument := declaration.Argument("create_duration")
	text, _ := config.Literal(argument)
	length, err := time.ParseDuration(text)
	if err != nil {
		return 0, source.Range{}
	}
	return length, module.Range(argument.Range())
}

// spell writes a duration as time_sleep takes it: one number and one unit.
func spell(d time.Duration) string {
	if d%time.Minute == 0 {
		return fmt.Sprintf("%dm", d/time.Minute)
	}
	return fmt.Sprintf("%ds", (d+time.Second-1)/time.Second)
}

// sleeps returns those that are planned after the first of a placement's grants.
func (p *planner) sleeps(place placement) []*sleep {
	return slices.Clip(p.planned.byGrant[site{p.siteOf(place.holder).scope, keyOf(place.after[0])}])
}

func (p *planner) newSleep(place placement) *sleep {
	module, _ := terraform.Syntax(place.after[0])
	s := &sleep{
		scope:    p.siteOf(place.holder).scope,
		name:     sleepName(place),
		module:   module,
		grants:   keysOf(place.after),
		after:    keysOf(place.after),
		triggers: triggersOf(place),
	}
	isTaken := func() bool { return module.Lookup(s.key()) != nil || p.planned.uses[s.site()] > 0 }
	// A role's second wait is named after its grant.
	if isTaken() {
		s.name = place.after[0].Name
	}
	for n := 2; isTaken(); n++ {
		s.name = fmt.Sprintf("%s_%d", place.after[0].Name, n)
	}
	s.at = p.roomForSleep(place, module)
	if planned := p.planned.byScope[s.scope]; len(planned) > 0 {
		s.declaration = planned[0].declaration
	} else {
		s.declaration = p.declareProvider(place.after[0], s.at.File)
	}
	return s
}

func sleepName(place placement) string {
	if roles := sourcesOfType(place.after, roleType); len(roles) > 0 {
		return roles[0].Name
	}
	return place.after[0].Name
}

// roomForSleep is the end of the last grant, or else of the holder, or else of a file of its own.
func (p *planner) roomForSleep(place placement, module *config.Module) source.Range {
	written := writtenAt(place.holder)
	last := slices.MaxFunc(place.after, func(a, b *deploy.Block) int { return a.Extent.Start - b.Extent.Start })
	for _, block := range []*deploy.Block{last, written} {
		// Terraform does not read a .tofu file, so a wait goes in one only beside what refers to it.
		file := block.Extent.File
		isSeenByUser := block == written || strings.HasSuffix(file.Path, ".tf")
		if !isJSON(file) && isSeenByUser && p.bounds.allows(block, file) {
			end := lineEnd(file, block.Extent.End)
			return file.Range(end, end)
		}
	}
	path := filepath.Join(module.Dir, sleepFile)
	if file := module.Files[path]; file != nil {
		end := textEnd(file)
		return file.Range(end, end)
	}
	return source.New(path, nil).Range(0, 0)
}

// edit returns the sleep as `terraform fmt` would have it.
func (s *sleep) edit(wait time.Duration, quotesNames bool) source.Edit {
	lines := []string{fmt.Sprintf("resource %q %q {", sleepType, s.name)}
	if s.count != "" {
		lines = append(lines, "  count = "+s.count, "")
	}
	lines = append(lines, `  create_duration = "`+spell(wait)+`"`, "")
	if len(s.triggers) > 0 {
		width := len(slices.MaxFunc(s.triggers, func(a, b trigger) int { return len(a.key) - len(b.key) }).key)
		lines = append(lines, "  # AWS takes a while to spread a grant. Wait again whenever it changes.", "  triggers = {")
		for _, t := range s.triggers {
			lines = append(lines, fmt.Sprintf("    %-*s = %s", width, t.key, t.expression))
		}
		lines = append(lines, "  }", "")
	}
	lines = append(lines, dependsOnLines("  ", s.grants, quotesNames)...)
	return blockAfter(s.at, append(lines, "}"))
}
