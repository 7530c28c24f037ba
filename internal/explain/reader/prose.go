package reader

import (
	"slices"
	"strings"

	"github.com/rolecall/rolecall/internal/explain/observed"
	"github.com/rolecall/rolecall/internal/model"
	"github.com/rolecall/rolecall/internal/text/lazy"
)

const (
	// maxParagraphs is how many paragraphs from each end of an input are tried against the signatures.
	// Trying them all would make a long log slow.
	maxParagraphs = 100
	// maxDetail is how many lines of advice may stand between an error's summary and the error behind it.
	maxDetail = 12
)

var (
	// Before 0.12, Terraform printed a count of errors, and then each as a bullet with its address.
	errorCount = lazy.Regexp(`^(?:[*-] |[Ee]rror: )*` +
		`(?:\d+ errors?(?:\(s\))? occurred:|Error (?:applying|running) plan:|Error refreshing state:$)\s*`)
	errorBullet = lazy.Regexp(`^(?:Error: |[*-] )(` + addressPattern + `)( \(destroy\))?: (.*)`)
	// innerError starts the detail of a diagnostic, though it reads like an error of its own.
	innerError = lazy.Regexp(`^(?:AWS Error:|Error message:|Error: (?:operation error|failed to refresh|NoCredential))`)
	// complaint matches a paragraph that reads like an error.
	complaint = lazy.Regexp(`\wException\b|^(?:[A-Z][a-z]+){2,}: \w+ \w+ |validation errors? detected|` +
		`(?:^|\s)(?i:error|fatal|failed|failure)[:!] |\bnpm ERR!`)
)

// A proseReader gathers the lines that are of no other format into blocks, and adds those that are errors to the log.
type proseReader struct {
	log    *observed.Log
	events *stackEvents

	// block is being gathered, and held is an error that says too little, which a later block may complete. Either may be nil.
	block, held *block
	// inBox is set between the top and the bottom of Terraform's box.
	inBox bool
	// fullAddress is what Terraform 0.11 prints on a line of its own, before an error with the short address.
	fullAddress string
	// paragraphs bear no mark of an error, and are judged at the end.
	paragraphs []*block
}

// isInsideError reports whether a line is one of a boxed error's.
func (p *proseReader) isInsideError(l line) bool {
	return p.inBox && l.edge == boxSide && p.block != nil
}

func (p *proseReader) read(l line) {
	leavesBox := p.inBox && l.edge == 0 && l.text == ""
	if l.edge == boxTop || l.edge == boxBottom || leavesBox {
		p.flush()
		p.inBox = l.edge == boxTop
	}
	b := p.block
	if b != nil && b.readLocation(l) {
		return
	}
	if p.readBullet(l) {
		return
	}
	l.text = withoutCount(l.text)
	isBoxed := p.inBox && l.edge != 0
	switch {
	case l.text == "" && b == nil:
	case l.text == "":
		b.afterGap = true
		b.inSnippet = false
	case b != nil && b.announced && isBoxed:
		b.add(l.text)
	case strings.HasPrefix(l.text, "Warning: "):
		p.endBlock()
		p.block = &block{first: l, announced: true, isWarning: true}
	case isSourceCode(l) && (b == nil || !b.wraps(l)):
		p.endBlock()
	case b != nil && b.isContinuedBy(l):
		b.add(l.text)
	default:
		p.endBlock()
		p.block = &block{first: l, announced: startsError(l)}
		p.block.add(l.text)
	}
}

func withoutCount(text string) string { return text[len(errorCount().FindString(text)):] }

func isSourceCode(l line) bool {
	return sourceCode().MatchString(l.text) && !startsError(l) && !isAWSError(l.text)
}

// readBullet begins an error as Terraform printed them before 0.12, and reports whether the line was such.
func (p *proseReader) readBullet(l line) bool {
	m := errorBullet().FindStringSubmatch(l.text)
	if m == nil {
		return false
	}
	p.endBlock()
	address, destroy, message := m[1], m[2], m[3]
	l.text = withoutCount(message)
	switch {
	case l.text != message:
		p.fullAddress = address
	case strings.Contains(p.fullAddress, strings.TrimRight(address, ".0123456789")):
		address = p.fullAddress
		p.fullAddress = ""
	}
	if l.text == "" {
		return true
	}
	p.block = newError(l)
	p.block.address = address
	if destroy != "" {
		p.block.phase = model.Delete
	}
	return true
}

func (p *proseReader) endBlock() {
	b := p.block
	p.block = nil
	switch {
	case b == nil || b.isWarning:
	case p.held != nil && completes(b, p.held):
		p.held.text += " " + b.text
		p.release()
	case p.held != nil && !b.isError() && p.held.lines < maxDetail:
		p.held.lines += b.lines + 1
		p.add(b)
	case b.announced && !b.fromAWS:
		p.release()
		p.held = b
	default:
		p.release()
		p.add(b)
	}
}

// completes reports whether a block is the error behind a summary that was held back.
func completes(b, held *block) bool {
	hasOwnLocation := b.address != "" || b.declared.File != ""
	if hasOwnLocation || !b.isError() || len(held.text) >= observed.MaxError {
		return false
	}
	return innerError().MatchString(b.text) || held.isVague() && !b.isVague()
}

// release stops waiting for what would complete the held error.
func (p *proseReader) release() {
	if p.held != nil {
		p.add(p.held)
		p.held = nil
	}
}

func (p *proseReader) flush() {
	p.endBlock()
	p.release()
}

// add puts an error in the log, and keeps any other block for the end.
func (p *proseReader) add(b *block) {
	if b.fromAWS {
		// A tool prints a stack's events before its own error, and the log must keep that order.
		p.events.flush()
	}
	if b.isError() {
		p.log.Add(b.failure(observed.Tool))
		return
	}
	p.paragraphs = append(p.paragraphs, b)
	if len(p.paragraphs) > 2*maxParagraphs {
		p.paragraphs = slices.Delete(p.paragraphs, maxParagraphs, maxParagraphs+1)
	}
}

// finish adds the paragraphs that read like errors.
func (p *proseReader) finish() {
	for _, b := range p.paragraphs {
		if complaint().MatchString(b.text) || !b.isVague() {
			p.log.Add(b.failure(observed.Prose))
		}
	}
}
