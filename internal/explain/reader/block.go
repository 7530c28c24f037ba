package reader

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/rolecall/rolecall/internal/explain/observed"
	"github.com/rolecall/rolecall/internal/facts/signature"
	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/text/lazy"
)

const (
	// A block ends after maxLines, or after maxBoxedLines where a box or "caused by" shows that it goes on.
	maxLines      = 12
	maxBoxedLines = 60
	// seamLength is how much of a block's end is searched again with a new line, for what was wrapped.
	seamLength = 100
	// A code that stands within a line's first codeReach bytes starts an error.
	codeReach = 60
	// A line shorter than minWrapped was not wrapped.
	minWrapped = 30
)

var (
	errorStart = lazy.Regexp(`^(?:[*-] )?(?:Error\b|ERROR\b|error[: ]|Failed to |[Ff]atal\b|FATAL\b|An error occurred|AWS Error:|` +
		`[\w.]+(?:Error|Exception): |[\w/-]+(?: \(\S+\))? failed: )`)
	// sourceCode matches a line of a plan, a configuration, a script or a stack trace.
	sourceCode = lazy.Regexp(`^(?:[-+~#] |[-+]/[-+] |<= |[\[\]{}(),]+$|(?:export |set )?"?[\w.:$-]+"? *=|` +
		`(?:resource|data|module|provider|variable|output) "|at \S+ \(|at /|File "|Traceback |\$ )`)

	// Terraform says where an error is with these three kinds of line.
	withAddress = lazy.Regexp(`^with (` + addressPattern + `|(?:module\.\S+\.)?provider\[\S+),?$`)
	onLine      = lazy.Regexp(`^on (.+) line (\d+)(?:, in (?:(resource|data) "([^"]+)" "([^"]+)"?|.*))?:$`)
	snippetLine = lazy.Regexp(`^\d+:(?: |$)`)

	// serverlessID is the logical id in an error of the Serverless Framework.
	serverlessID = lazy.Regexp(`^An error occurred: (\w+) - `)
)

// A block is the lines of one error, or of a paragraph that may turn out to be one.
type block struct {
	first line
	text  string
	lines int
	// announced marks a block that began as an error or a warning does.
	announced, isWarning bool
	// fromAWS says that isAWSError holds of the text. The other two say why.
	fromAWS, hasDenial, hasCode bool
	// afterGap is set by an empty line, and inSnippet by the source lines that Terraform quotes.
	afterGap, inSnippet bool

	address, resourceType string
	phase                 model.Phase
	declared              observed.Place
}

// newError returns a block that is known to be an error.
func newError(first line) *block {
	b := &block{first: first, announced: true}
	b.add(first.text)
	return b
}

// isError reports whether a block is certainly a tool's error, and not only prose.
func (b *block) isError() bool { return b.announced || b.fromAWS }

// isVague reports whether the block has yet to say what went wrong.
func (b *block) isVague() bool {
	if b.fromAWS {
		return false
	}
	_, recognised := signature.Classify(signature.Rejection{Message: observed.WithoutNames(b.text)})
	return !recognised
}

func (b *block) add(text string) {
	seam := b.text[max(len(b.text)-seamLength, 0):] + " " + text
	b.hasDenial = b.hasDenial || hasDenial(seam)
	b.hasCode = b.hasCode || observed.HasCode(seam)
	if b.hasDenial || b.hasCode || isFromHandler(seam) {
		b.fromAWS = true
	}
	if b.text != "" {
		b.text += " "
	}
	b.text = observed.Shorten(b.text+text, observed.MaxError)
	b.afterGap = false
	b.lines++
}

// readLocation takes the lines with which Terraform says where an error is, and reports whether this was one.
// The source and the values that Terraform quotes are dropped, since they may hold secrets.
func (b *block) readLocation(l line) bool {
	if m := withAddress().FindStringSubmatch(l.text); m != nil {
		if !strings.Contains(m[1], "provider[") {
			b.address = m[1]
		}
		b.announced = true
		return true
	}
	m := onLine().FindStringSubmatch(l.text)
	if m == nil {
		return b.inSnippet && continuesSnippet(l)
	}
	file, number, mode, resourceType, name := m[1], m[2], m[3], m[4], m[5]
	b.declared = observed.Place{File: file}
	b.declared.Line, _ = strconv.Atoi(number) // A number too large for an int is no line.
	b.resourceType = resourceType
	if b.address == "" && mode != "" {
		b.address = strings.TrimPrefix(mode+"."+resourceType+"."+name, "resource.")
	}
	b.announced = true
	b.inSnippet = true
	return true
}

func continuesSnippet(l line) bool {
	if l.text == "" {
		// A rule parts the source from its values.
		return l.edge == '─'
	}
	isSetOff := l.edge != 0 || l.indent > 0 || snippetLine().MatchString(l.text)
	return isSetOff && !errorStart().MatchString(l.text)
}

// wraps reports whether a line that looks like source code is only the next line of an error.
func (b *block) wraps(l line) bool {
	isListItem := !b.afterGap && strings.HasPrefix(l.text, "- ")
	return b.announced && (l.edge != 0 || isListItem)
}

// isContinuedBy decides whether a line belongs to the block.
func (b *block) isContinuedBy(l line) bool {
	switch {
	case strings.HasPrefix(strings.ToLower(l.text), "caused by: "):
		return b.lines < maxBoxedLines
	case startsError(l):
		// These begin a wrapped line as readily as an error.
		isWrapped := strings.HasPrefix(l.text, "Error Code:") || strings.HasPrefix(l.text, "error ") && l.edge != 0
		return isWrapped && !b.afterGap
	case b.announced && l.edge != 0:
		return b.lines < maxBoxedLines
	case b.lines >= maxLines, b.hasDenial && hasDenial(l.text):
		return false
	case b.afterGap:
		return b.announced && !b.isWarning && b.isVague()
	case !b.isError() && isAWSError(l.text):
		// The line starts an error of its own, unless it is the second half of a wrapped one.
		startsOwn := observed.HasCode(l.text[:min(len(l.text), codeReach)]) || strings.Contains(l.text, "User: ")
		return !startsOwn && len(b.text) > minWrapped && !strings.HasSuffix(b.text, ".")
	case b.hasCode && observed.HasCode(l.text) && l.indent == 0:
		return false
	}
	// A denial ends with "… allows the s3:GetObject action".
	isFinished := strings.HasSuffix(b.text, ".") || strings.HasSuffix(b.text, " action")
	return l.indent > b.first.indent || !b.fromAWS || !isFinished
}

func startsError(l line) bool { return l.level == "ERROR" || errorStart().MatchString(l.text) }

var unescape = strings.NewReplacer(`\"`, `"`, `\n`, " ", `\t`, " ", "%0A", " ")

func (b *block) failure(origin observed.Origin) observed.Failure {
	f := observed.Parse(unescape.Replace(b.text))
	f.Origin = origin
	f.Place = b.first.place
	f.At = b.first.at
	f.Block = b.declared
	f.Address = b.address
	f.Type = cmp.Or(b.resourceType, observed.TypeOf(b.address))
	f.Phase = cmp.Or(b.phase, phaseOfError(b.text))
	if m := serverlessID().FindStringSubmatch(b.text); m != nil {
		f.Address = m[1]
	}
	return f
}
