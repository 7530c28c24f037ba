package observed

import "strings"

// MaxError bounds the text of one error, in bytes.
const MaxError = 8 << 10

// cutMark stands where text was taken out.
const cutMark = " [……] "

// refusalMarks are what the telling part of an error has, from the most telling down.
var refusalMarks = []string{"not authorized", "AccessDenied", "Access Denied", "handler returned", "api error ", "Exception"}

// Shorten returns at most limit bytes of an error: its start, which says what failed, and the part that tells of a
// refusal. Where no part does, that is the end, since a tool puts its own words before the cause.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	headLength := limit / 4
	partLength := limit - headLength - len(cutMark)
	start := len(text) - partLength
	for _, mark := range refusalMarks {
		if i := strings.Index(text, mark); i >= 0 {
			// The code and the caller come before the mark.
			start = min(start, max(i-partLength/3, headLength))
			break
		}
	}
	if start == headLength {
		return wholeWords(text, 0, limit-len(cutMark)) + cutMark
	}
	return wholeWords(text, 0, headLength) + cutMark + wholeWords(text, start, start+partLength)
}

// wholeWords returns text[start:end] without the words that its ends cut through.
func wholeWords(text string, start, end int) string {
	part := text[start:end]
	if end < len(text) {
		part = part[:max(strings.LastIndexByte(part, ' '), 0)]
	}
	if start > 0 {
		_, part, _ = strings.Cut(part, " ")
	}
	return part
}
