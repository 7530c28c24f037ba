package quote

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/rolecall/rolecall/internal/facts/catalog"
	"github.com/rolecall/rolecall/internal/facts/signature"
	"github.com/rolecall/rolecall/internal/text/lazy"
)

const (
	quotes = "\"'`"
	// principalKind is what IAM puts before a principal that it rejects, as in "AWS":"arn:…".
	principalKind = `(?:(?:AWS|SERVICE)":")?`
)

var (
	// identifier matches what can only be the name of something in AWS or in a deployment.
	identifier = anyOf(
		principalKind+`arn:aws[\w-]*:[\w:/+.@*<>${}\[\]#-]*`,
		`(?:AWS|Custom)(?:::\w+)+`,
		principalKind+`(?:[a-z0-9-]+\.)+amazonaws\.com`,
		`(?:module\.[\w-]+\.)*(?:data\.)?aws\w+\.[\w-]+`,
		`[A-Z_]+_(?:FAILED|COMPLETE|PROGRESS)`,
		`[1-5]\d\d`, // An HTTP status.
	)
	errorCode = anyOf(`[A-Za-z.]*[a-z0-9](?:Exception|Error|Fault|Denied|Exceeded|Exists|Conflict|NotFound|NotMatch)`,
		`(?:Client\.)?(?:Invalid|Malformed|NoSuch|Unauthorized|Expired)[A-Z][A-Za-z.]*`)
	// plain matches a word of prose, an abbreviation, or the name of an operation or an argument.
	plain = anyOf(
		`\pL\p{Ll}{0,14}(?:'[a-z]{1,2}|\(s)?`,
		`[A-Z]{1,5}s?\d{0,2}`,
		`[A-Z]{0,4}(?:[A-Z][a-z]{2,14}[A-Z]{0,3}){2,8}(?:20\d{6}(?:v\d)?)?`, // CloudTrail adds the API's date to some.
		`[a-z]{1,14}(?:_[a-z]{1,14})+`,
	)
	// measure matches a small number, a time, a network address and the like.
	measure = anyOf(
		`v?\d{1,5}(?:[.:/-]\d{1,5})*[A-Za-z%]{0,2}`,
		`(?:\d{1,4}[hms])+`,
		`\d{12}`,
		`\d{8}T\d{6}Z|\d{4}-\d\d-\d\dT[\d:.]+Z`,
		`[a-z]{2}(?:-[a-z]+)+-\d[a-z]?`,
		`(?:i|ami|vpc|subnet|sg|vol|snap|eni|lt)-[0-9a-f]{8,17}`,
		`(?:[a-z0-9-]+\.)+(?:com|io|net|org)(?::\d+)?`,
		`[\w./-]+\.(?:tf|hcl|tfvars|tfstate|json|ya?ml)(?::\d+)?`,
		`s3://[\w./-]+`,
	)
	name = anyOf(`[\w/*][\w.:/*-]{0,127}`)
	// data matches a flag, or a word with the punctuation of an assignment or a document.
	data = lazy.Regexp(`^--?\w|["={}<>\[:]`)
	// quoteStart matches the start of a quoted value, by itself or in an assignment or a document.
	quoteStart = lazy.Regexp(`(?:^|[=:,(\[{\\])("[^"]+|'[^']+|\x60[^\x60]+)$`)
	// quoteEnd matches a quotation mark that only punctuation follows.
	quoteEnd = lazy.Regexp(`[` + quotes + `]\W*$`)
	// url gives the scheme, and the host after any user and password.
	url        = lazy.Regexp(`^([a-z][a-z0-9+]*://)(?:.*@)?([\w.-]+\.[a-z]+(?::\d+)?)(?:[/?][^@]*)?$`)
	secretName = lazy.Regexp(`(?i)pass(?:w|ph|code|$)|pwd?$|secret|token|cred|key|signature|authorization|auth$|bearer|basic$|cookie|` +
		`external.?id|value$|pin$|otp$|jwt$|dsn$|salt$|seed$|licen[cs]e$|userdata|connection.?string|measured$`)
)

// nouns are followed by the name of a resource, an argument or a state, as in "role NAME".
var nouns = []string{
	"argument", "arn", "attribute", "bucket", "cluster", "function", "group", "location", "module", "name", "named",
	"parameter", "policy", "profile", "provider", "provisioner", "queue", "repository", "resource", "role", "service",
	"stack", "state", "table", "target", "topic", "type", "user", "variable",
}

func anyOf(patterns ...string) func() *regexp.Regexp {
	return lazy.Regexp(`^(?:` + strings.Join(patterns, "|") + `)$`)
}

// A word is what stands between spaces.
type word struct {
	// text is opening, core and closing together. The first and the last are punctuation.
	text, opening, core, closing string
	// isIdentifier marks an ARN, an action or the like, and isKnown a word of the vocabulary. Neither can be a secret.
	isIdentifier, isKnown bool
}

// split takes the denial that the text holds, whose names may have been wrapped into several words.
func split(text string, denial signature.Denial) []word {
	denied := strings.Join([]string{denial.Principal, denial.Action, denial.Resource}, " ")
	var words []word
	for field := range strings.FieldsSeq(text) {
		opened := strings.TrimLeft(field, quotes+`([\`)
		w := word{text: field, opening: field[:len(field)-len(opened)], core: strings.TrimRight(opened, quotes+`)]\.,:;!?`)}
		w.closing = opened[len(w.core):]
		isDenied := len(w.core) > len("role") && strings.Contains(denied, w.core)
		w.isIdentifier = isDenied || identifier().MatchString(w.core) || isAction(w.core)
		w.isKnown = isKnown(w.core) || errorCode().MatchString(w.core)
		words = append(words, w)
	}
	return words
}

// isAction also recognises a condition key.
func isAction(text string) bool {
	service, action, found := strings.Cut(text, ":")
	isNoLetter := func(r rune) bool { return !unicode.IsLetter(r) && r != '*' }
	if !found || strings.ContainsFunc(action, isNoLetter) {
		return false
	}
	return service == "aws" || catalog.LookupService(service) != nil
}

func (w word) isLabel() bool   { return strings.HasSuffix(w.closing, ":") }
func (w word) isQuoted() bool  { return strings.ContainsAny(w.opening, quotes) }
func (w word) isPlain() bool   { return plain().MatchString(w.core) }
func (w word) isMeasure() bool { return measure().MatchString(w.core) }
func (w word) isURL() bool     { return url().MatchString(w.core) }

func (w word) isInBrackets() bool { return w.opening == "(" && strings.HasPrefix(w.closing, ")") }

// introducesMessage reports whether quotes after the word hold an error's wording, as in CloudFormation's events.
func (w word) introducesMessage() bool { return w.isLabel() && strings.EqualFold(w.core, "message") }

// unclosedQuote returns the quotation mark that the word opens and does not close, or "".
func (w word) unclosedQuote() string {
	m := quoteStart().FindStringSubmatch(w.text)
	if m == nil {
		return ""
	}
	mark := m[1][:1]
	if w.closes(mark) {
		return ""
	}
	return mark
}

// closes reports whether the word ends what a quotation mark began. An apostrophe inside it does not.
func (w word) closes(mark string) bool {
	return mark != "" && strings.Contains(quoteEnd().FindString(w.text), mark)
}

// origin returns a URL without its user, path and query, any of which may be a secret.
func (w word) origin() string {
	m := url().FindStringSubmatch(w.core)
	return w.opening + m[1] + m[2] + "/" + omission + w.closing
}

// isErrorCode reports whether the word is a code that introduces a message.
func (w word) isErrorCode() bool {
	return (w.isLabel() || w.opening == "(") && errorCode().MatchString(w.core)
}

func (w word) namesSecret() bool {
	return !w.isIdentifier && !w.isErrorCode() && secretName().MatchString(w.core)
}

// endsOwnWording reports whether the word starts the end of a denial, or the output of a command.
func (w word) endsOwnWording() bool { return w.text == "perform:" || w.text == "Output:" }

// isNameAfter reports whether the word before says that this one is a name. Terraform writes "IAM Role (NAME)".
func (w word) isNameAfter(previous word) bool {
	if w.isInBrackets() {
		isAfterType := previous.closing == "" && strings.ContainsFunc(previous.core, unicode.IsUpper)
		isAfterCodeOrAction := previous.isIdentifier || errorCode().MatchString(previous.core)
		return isAfterType && !isAfterCodeOrAction && name().MatchString(w.core)
	}
	isAfterNoun := slices.Contains(nouns, strings.ToLower(previous.core)) && strings.Trim(previous.closing, ":") == ""
	return isAfterNoun && name().MatchString(w.core) && !w.startsData()
}

// startsData reports whether the word begins an assignment, a flag, a document, or a value of several words.
func (w word) startsData() bool {
	if data().MatchString(w.core) && !w.isMeasure() {
		return true
	}
	// A message in quotes or a list of logical ids starts with a capital.
	startsWithCapital := w.core != "" && unicode.IsUpper(rune(w.core[0]))
	switch {
	case w.isQuoted() && !strings.ContainsAny(w.closing, quotes):
		return !startsWithCapital || !w.isKnown
	case strings.Contains(w.opening, "["):
		return !startsWithCapital
	}
	return false
}
