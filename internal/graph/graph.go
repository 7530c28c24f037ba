package graph

import (
	"cmp"
	"slices"

	"github.com/rolecall/rolecall/internal/analysis"
	"github.com/rolecall/rolecall/internal/analysis/deployer"
	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/model/deploy"
	"github.com/rolecall/rolecall/internal/model/partial"
	"github.com/rolecall/rolecall/internal/policy/account"
)

// A SubjectKind says what grants are for.
type SubjectKind string

// The kinds.
const (
	Role SubjectKind = "role"
	// Target is a resource with a policy of its own.
	Target SubjectKind = "target"
	// Prerequisite is something that must only exist, such as a service-linked role.
	Prerequisite SubjectKind = "prerequisite"
)

// A Subject is a role or the like, with its grants and the blocks that need them.
type Subject struct {
	Kind SubjectKind
	// Block is nil for one that is defined elsewhere. Name is its address, or else what is known of it.
	Block  *deploy.Block
	Name   string
	Grants []*deploy.Block
	Users  []*User
}

// A User is a block that needs a subject.
type User struct {
	Block *deploy.Block
	// Orders has the subject and each of its grants that the block waits for, or should.
	Orders []Order
}

// A State is how a user stands to a grant.
type State string

// The states.
const (
	Ordered State = "ordered"
	// Racing is ordered, with too little time for the grant to spread.
	Racing  State = "racing"
	Missing State = "missing"
	// Circular is missing and cannot be added, since the grant waits for the user.
	Circular State = "circular"
)

// An Order is an edge from a user to a grant, that is there or is missing.
type Order struct {
	Grant *deploy.Block
	State State
	// Severity is that of the finding, or zero if there is none.
	Severity model.Severity
}

type pair struct{ user, grant string }

type builder struct {
	index    *analysis.Index
	subjects []*Subject
	byName   map[string]*Subject
	faults   map[pair]Order
}

// Graph returns the subjects of a deployment. An edge is missing only where one of its findings says so.
func Graph(index *analysis.Index, findings []model.Finding) []*Subject {
	b := builder{index: index, byName: map[string]*Subject{}, faults: faultsOf(findings)}
	for _, role := range index.Roles {
		b.subject(Role, role.Trust.By.Block, "").add(role.Grants)
	}
	for _, need := range index.ServiceNeeds() {
		s := b.subjectOf(need)
		if s == nil {
			continue
		}
		grants := need.Makers
		if need.Kind == analysis.NeedAccess || need.Kind == analysis.NeedPermission {
			grants = index.Bearing(need)
		}
		// A policy needs its role too, but is drawn as its user only if it may come first.
		if need.Kind != analysis.NeedExistence || b.isLate(need, grants) {
			s.add(grants)
			s.use(need.Resource.Block)
		}
	}
	for _, call := range deployer.NeedsToJudge(index) {
		if len(call.Caller.Grants) > 0 && call.Resource.Block.Kind != deploy.Provider {
			b.subjectOfCaller(call.Caller).use(call.Resource.Block)
		}
	}
	for _, s := range b.subjects {
		for _, user := range s.Users {
			b.order(s, user)
		}
	}
	return b.subjects
}

// subjectOf returns nil for a need of which there is nothing to draw.
func (b *builder) subjectOf(need *analysis.Need) *Subject {
	holes := b.index.Deployment.Holes
	if role := need.Role; role != nil {
		if role.Trust != nil {
			s := b.subject(Role, role.Trust.By.Block, "")
			s.add(role.Grants) // One that the account has is not among the index's roles.
			return s
		}
		if partial.Known(role.Name) || len(role.Grants) > 0 {
			s := b.subject(Role, nil, holes.Display(role.Name))
			s.add(role.Grants)
			return s
		}
	}
	if need.Kind == analysis.NeedAccess {
		if target := b.index.TargetOf(need); target != nil && target.Resource != nil {
			return b.subject(Target, target.Resource.Block, "")
		}
		if len(b.index.Bearing(need)) > 0 {
			return b.subject(Target, nil, holes.Display(need.On))
		}
	}
	if b.isLate(need, need.Makers) {
		return b.subject(Prerequisite, need.Makers[0].By.Block, "")
	}
	return nil
}

// subjectOfCaller returns the role or user that makes calls, and to which the deployment grants.
func (b *builder) subjectOfCaller(caller *analysis.Caller) *Subject {
	if caller.Role != nil {
		return b.subject(Role, caller.Role.Trust.By.Block, "")
	}
	_, name := account.ParsePrincipal(caller.Principal.ARN)
	s := b.subject(Role, nil, name)
	s.add(caller.Grants)
	return s
}

// faultsOf returns the gravest fault of order between each user and grant.
func faultsOf(findings []model.Finding) map[pair]Order {
	faults := map[pair]Order{}
	for _, finding := range findings {
		state := Missing
		if finding.Rule == model.PropagationRace {
			state = Racing
		}
		for _, repair := range finding.Repairs {
			for _, grant := range repair.After {
				if key := (pair{repair.User, grant}); finding.Severity > faults[key].Severity {
					faults[key] = Order{State: state, Severity: finding.Severity}
				}
			}
		}
	}
	return faults
}

func (b *builder) isLate(need *analysis.Need, grants []*analysis.Grant) bool {
	return slices.ContainsFunc(grants, func(grant *analysis.Grant) bool {
		return b.faults[pair{need.Resource.Block.Address, grant.By.Block.Address}].State != ""
	})
}

func (b *builder) subject(kind SubjectKind, block *deploy.Block, name string) *Subject {
	if block != nil {
		name = block.Address
	}
	key := string(kind) + " " + name
	if b.byName[key] == nil {
		b.byName[key] = &Subject{Kind: kind, Block: block, Name: name}
		b.subjects = append(b.subjects, b.byName[key])
	}
	return b.byName[key]
}

func (s *Subject) add(grants []*analysis.Grant) {
	for _, grant := range grants {
		if block := grant.By.Block; block != s.Block && !slices.Contains(s.Grants, block) {
			s.Grants = append(s.Grants, block)
		}
	}
}

func (s *Subject) use(block *deploy.Block) {
	if !slices.ContainsFunc(s.Users, func(u *User) bool { return u.Block == block }) {
		s.Users = append(s.Users, &User{Block: block})
	}
}

func (b *builder) order(s *Subject, user *User) {
	for _, grant := range append([]*deploy.Block{s.Block}, s.Grants...) {
		if grant == nil || grant == user.Block {
			continue
		}
		order := b.faults[pair{user.Block.Address, grant.Address}]
		if order.State == "" && !user.Block.WaitsFor(grant) {
			continue
		}
		if order.State == Missing && grant.WaitsFor(user.Block) && grant.UnreadBetween(user.Block) == nil {
			order.State = Circular
		}
		order.Grant = grant
		order.State = cmp.Or(order.State, Ordered)
		user.Orders = append(user.Orders, order)
	}
}

// Focus keeps what bears on a block, or on any block of a module: all of a subject or a grant, and of a
// user only that user.
func Focus(subjects []*Subject, focus *deploy.Block) []*Subject {
	matches := func(block *deploy.Block) bool { return block != nil && (block == focus || isPartOf(block, focus)) }
	var kept []*Subject
	for _, s := range subjects {
		narrowed := *s
		if !matches(s.Block) && !slices.ContainsFunc(s.Grants, matches) {
			narrowed.Users = slices.DeleteFunc(slices.Clone(s.Users), func(u *User) bool { return !matches(u.Block) })
			if len(narrowed.Users) == 0 {
				continue
			}
		}
		kept = append(kept, &narrowed)
	}
	return kept
}
