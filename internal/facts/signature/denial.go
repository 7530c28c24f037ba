package signature

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/rolecall/rolecall/internal/model/arn"
	"github.com/rolecall/rolecall/internal/text/lazy"
)

// A Denial is the content of AWS's "User: P is not authorized to perform: A on resource: R because …".
type Denial struct {
	Principal string
	// Action is the one that was refused, which the because-clause may give as other than the call.
	Action string
	// Resource is an ARN, or IAM's "role NAME", which has lost its path.
	Resource string
	// Layer is the kind of policy that AWS blames, such as "service control policy". It names only one.
	Layer    string
	Explicit bool
	// Policy is the ARN of the policy that denies, which newer messages give.
	Policy string
}

// Text that is longer than these is not one ARN, but an ARN and more.
const (
	maxPrincipal = 300
	maxResource  = 400
)

// minColumn is the width of the narrowest column in which a table wraps an error.
const minColumn = 16

// afterName finds what cannot be part of a name: white space, punctuation, or an assignment that is joined on.
var afterName = lazy.Regexp(`[\s;"'(&|]|[,?][\w.-]+=`)

// notInName finds what the later lines of a wrapped name do not have: the marks of markup, a flag or a URL.
var notInName = lazy.Regexp(`[={\[]|</|://|^--`)

// A denialGrammar finds the parts of a denial. All but policy are matched with white space removed, since
// terminals and tables wrap lines anywhere.
type denialGrammar struct {
	verb, action, nextClause, because, layer, policy *regexp.Regexp
}

var grammar = sync.OnceValue(func() denialGrammar {
	return denialGrammar{
		verb:       regexp.MustCompile(`(?i)(?:is|are)?notauthori[sz]edto(?:perform|call):?(?:action:?)?`),
		action:     regexp.MustCompile(`^[\["']*([A-Za-z0-9-]+:[A-Za-z0-9*]+)`),
		nextClause: regexp.MustCompile(`onresource|because|withanexplicitdeny`),
		because:    regexp.MustCompile(`allowsthe([a-z0-9-]+:[A-Za-z0-9]+?)action`),
		layer:      regexp.MustCompile(`(?i)(?:becauseno|explicitdenyinan?)([a-z-]+?(?:policy|boundary))`),
		policy:     regexp.MustCompile(`(?:policy|boundary): (arn:aws[a-z-]*:(?:iam|organizations):[\w:/+=@.-]*\w)`),
	}
})

// packed is text without its white space. Positions are counted in that text.
type packed struct {
	original, text string
	// from holds where each byte of text stands in the original.
	from []int
}

func pack(s string) packed {
	var text []byte
	from := make([]int, 0, len(s)+1)
	for i := range len(s) {
		if s[i] > ' ' {
			text = append(text, s[i])
			from = append(from, i)
		}
	}
	return packed{original: s, text: string(text), from: append(from, len(s))}
}

// originalFrom returns the original from position i on.
func (p packed) originalFrom(i int) string { return p.original[p.from[i]:] }

// word returns the original from position i to the end of the name that starts there.
func (p packed) word(i int) string {
	word := p.originalFrom(i)
	if end := afterName().FindStringIndex(word); end != nil {
		word = word[:end[0]]
	}
	return word
}

// isWrappedName reports whether the text between two positions can be one name that was wrapped over lines. Other
// words, which may be anything that the request held, must not be joined to it.
func (p packed) isWrappedName(start, end int) bool {
	text := strings.TrimRight(p.text[start:end], `"'\.,;`)
	if afterName().MatchString(text) {
		return false
	}
	pieces := strings.Fields(p.original[p.from[start]:p.from[end]])
	if len(pieces) < 2 {
		return true
	}
	if notInName().MatchString(text[min(len(pieces[0]), len(text)):]) {
		return false
	}
	wholeLines := pieces[1 : len(pieces)-1]
	return !slices.ContainsFunc(wholeLines, func(piece string) bool { return len(piece) < minColumn })
}

// ParseDenial reads the first denial in message.
func ParseDenial(message string) (Denial, bool) {
	g := grammar()
	p := pack(message[:min(len(message), maxMessage)])
	for _, verb := range g.verb.FindAllStringIndex(p.text, -1) {
		rest := p.text[verb[1]:]
		if !g.action.MatchString(rest) {
			continue
		}
		d := Denial{Principal: p.principalBefore(verb[0]), Explicit: strings.Contains(rest, "explicitdeny")}
		d.Action, d.Resource = p.callAt(verb[1])
		if m := g.because.FindStringSubmatch(rest); m != nil {
			d.Action = m[1]
		}
		if m := g.layer.FindStringSubmatch(rest); m != nil {
			d.Layer = layerName(m[1])
		}
		if m := g.policy.FindStringSubmatch(p.original); m != nil {
			d.Policy = m[1]
		}
		if strings.Contains(d.Action, ":") {
			return d, true
		}
	}
	return Denial{}, false
}

// callAt reads "ACTION on resource: RESOURCE". There must be an action at that position.
func (p packed) callAt(position int) (action, resource string) {
	g := grammar()
	rest := p.text[position:]
	match := g.action.FindStringSubmatchIndex(rest)
	start, end := match[2], match[3]
	clause := g.nextClause.FindStringIndex(rest)
	clauseEndsAction := clause != nil && clause[0] > start && clause[0] <= end+1
	if !clauseEndsAction {
		// Only the white space shows where the action ends.
		return g.action.FindString(strings.Replace(p.originalFrom(position+start), ": ", ":", 1)), ""
	}
	if rest[clause[0]:clause[1]] == "onresource" {
		resource = p.resourceAt(position + clause[1])
	}
	return rest[start:min(clause[0], end)], resource
}

func (p packed) principalBefore(end int) string {
	start := strings.LastIndex(p.text[:end], arn.Prefix)
	if start < 0 || end-start > maxPrincipal {
		return ""
	}
	principal := strings.Trim(p.text[start:end], `"'\`)
	isIdentity := strings.Contains(principal, ":iam:") || strings.Contains(principal, ":sts:")
	if !isIdentity || strings.ContainsAny(principal, `()"'`) {
		return ""
	}
	// Without "User:" before it, nothing says that the ARN reaches as far as the verb.
	isIntroduced := strings.HasSuffix(strings.ToLower(strings.TrimRight(p.text[:start], `:"\`)), "user")
	if !isIntroduced || !p.isWrappedName(start, end) {
		return strings.TrimRight(p.word(start), `"'\.,:`)
	}
	return principal
}

// entities are the words with which IAM names a resource that it gives no ARN for, as in "role NAME".
var entities = []string{"role", "user", "group", "policy", "instance profile"}

func (p packed) resourceAt(start int) string {
	for start < len(p.text) && strings.IndexByte(`:"'\[`, p.text[start]) >= 0 {
		start++
	}
	entity := ""
	for _, word := range entities {
		if strings.HasPrefix(p.originalFrom(start), word+" ") {
			entity = word
		}
	}
	name := p.nameAt(start + len(strings.ReplaceAll(entity, " ", "")))
	if entity != "" && name != "" && !arn.HasPrefix(name) {
		name = entity + " " + name
	}
	return strings.TrimRight(name, `"'\.,;)]`)
}

// nameAt reads up to the next clause, which joins a name that was wrapped. With no clause in reach it reads one word.
func (p packed) nameAt(start int) string {
	rest := p.text[start:]
	clause := grammar().nextClause.FindStringIndex(rest)
	if clause == nil || clause[0] >= maxResource {
		return p.word(start)
	}
	if !p.isWrappedName(start, start+clause[0]) {
		return p.word(start)
	}
	return rest[:clause[0]]
}

func layerName(folded string) string {
	for _, name := range []string{
		"identity-based policy", "resource-based policy", "service control policy", "resource control policy",
		"permissions boundary", "session policy", "VPC endpoint policy", "role trust policy",
	} {
		if strings.EqualFold(strings.ReplaceAll(name, " ", ""), folded) {
			return name
		}
	}
	return ""
}
