package source

import (
	"errors"
	"unicode"
	"unicode/utf8"
)

// ErrOverLimit is behind the error for an input that is not read, since it would take too long or too much memory.
var ErrOverLimit = errors.New("over a limit")

// What a parser needs goes by the number of tokens, which is a quarter of the bytes in most files but can be all of them.
const (
	maxTokens = 3_000_000
	maxBytes  = 32 << 20
)

// A Budget counts what is parsed for one deployment. Once a limit is passed, it admits nothing more. Its zero
// value is ready.
type Budget struct{ bytes, tokens int }

// Admit counts a file that is about to be parsed, and returns an error if it must not be.
func (b *Budget) Admit(file *File) error {
	if err := b.Check(file.Range(0, 0)); err != nil {
		return err
	}
	b.Add(Budget{bytes: len(file.Text), tokens: CountTokens(file.Text)})
	return b.Check(file.Range(0, 0))
}

// Add counts all that another budget has counted.
func (b *Budget) Add(other Budget) {
	b.bytes += other.bytes
	b.tokens += other.tokens
}

// AddTokens counts other work, as the number of tokens that take as long.
func (b *Budget) AddTokens(tokens int) { b.tokens += tokens }

// Exhaust makes the budget admit nothing more.
func (b *Budget) Exhaust() { b.tokens = maxTokens + 1 }

// Check returns an error at a place if a limit has been passed.
func (b *Budget) Check(at Range) error {
	switch {
	case b.bytes > maxBytes:
		return at.OverLimitf("it passes the limit of %d MB of text for one deployment", maxBytes>>20)
	case b.tokens > maxTokens:
		return at.OverLimitf("it passes the limit of %d million words and signs for one deployment", maxTokens/1_000_000)
	}
	return nil
}

// OverLimitf is Errorf for an error that has ErrOverLimit behind it.
func (r Range) OverLimitf(format string, args ...any) *Error {
	fault := r.Errorf(format, args...)
	fault.Err = ErrOverLimit
	return fault
}

// CountTokens estimates the tokens in HCL, JSON or YAML: one for each word, sign and line end.
func CountTokens(text []byte) int {
	// Reading a number takes the square of its length, so a very long one counts as many.
	const freeDigits = 1000
	var tokens, digits int
	inWord := false
	for _, b := range text {
		isDigit := '0' <= b && b <= '9'
		if isDigit {
			digits++
			tokens += digits / freeDigits
		} else {
			digits = 0
		}
		wasInWord := inWord
		inWord = isDigit || isLetter(b)
		isBlank := b == ' ' || b == '\t' || b == '\r'
		continuesWord := wasInWord && inWord
		if !isBlank && !continuesWord {
			tokens++
		}
	}
	return tokens
}

// isLetter takes an underscore for a letter, and each byte of a character outside ASCII.
func isLetter(b byte) bool { return b == '_' || b >= utf8.RuneSelf || unicode.IsLetter(rune(b)) }
