package reader

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rolecall/rolecall/internal/explain/observed"
	"github.com/rolecall/rolecall/internal/text/lazy"
)

const eventMembers = `LogicalResourceId|ResourceStatus|ResourceStatusReason|ResourceType|PhysicalResourceId|StackName|Timestamp|` +
	`errorCode|errorMessage|eventName|eventSource|eventTime`

// The first two give a member's name, its value, and the value's closing quote if it has one.
var (
	quotedMember = lazy.Regexp(`"(` + eventMembers + `|arn|invokedBy|creationDate|userName|requestID|roleName)"` +
		`\s*:\s*"((?:[^"\\]|\\.)*)("?)`)
	bareMember  = lazy.Regexp(`^(?:- )?(` + eventMembers + `)\s*[:|]\s+(.*)()`)
	otherMember = lazy.Regexp(`^(?:"[^"]+"\s*:|[\[\]{},.… ]+$|(?:- )?(?:EventId|StackId|ClientRequestToken|ResourceProperties)\b)`)
)

// repeatedMembers stand several times in one event. Any other, seen again, starts the next event.
var repeatedMembers = []string{"arn", "userName", "roleName"}

// A fragmentReader reads trail and stack events whose members come one by one: JSON that was trimmed by hand
// or has a prefix on each line, YAML, or the AWS CLI's upright table.
type fragmentReader struct {
	log    *observed.Log
	events *stackEvents
	prose  *proseReader

	// members is nil between events.
	members map[string]string
	place   observed.Place
	// unfinished is the member that a wrapped line continues, or "".
	unfinished string
}

// read reports whether the line belongs to an event.
func (f *fragmentReader) read(l line) bool {
	var found [][]string
	if strings.Contains(l.text, `"`) {
		found = quotedMember().FindAllStringSubmatch(l.text, -1)
	}
	if found == nil {
		found = bareMember().FindAllStringSubmatch(l.text, 1)
	}
	if found == nil {
		return f.continueEvent(l)
	}
	f.prose.endBlock()
	for _, m := range found {
		f.addMember(m[1], m[2], m[3] != "", l.place)
	}
	return true
}

func (f *fragmentReader) addMember(name, value string, closed bool, place observed.Place) {
	if _, seen := f.members[name]; seen {
		if slices.Contains(repeatedMembers, name) {
			return
		}
		f.flush()
	}
	if f.members == nil {
		f.members = map[string]string{}
	}
	if unquoted, err := strconv.Unquote(`"` + value + `"`); err == nil {
		value = unquoted
	}
	f.members[name] = strings.Trim(value, "'")

	isMessage := name == "errorMessage" || name == "ResourceStatusReason"
	if isMessage || f.place.Line == 0 {
		f.place = place
	}
	f.unfinished = ""
	if isMessage && !closed {
		f.unfinished = name
	}
}

func (f *fragmentReader) continueEvent(l line) bool {
	switch {
	case f.members == nil:
		return false
	case l.text == "", otherMember().MatchString(l.text):
		f.unfinished = ""
		return !isAWSError(l.text)
	case f.unfinished != "":
		message := f.members[f.unfinished] + " " + strings.TrimRight(l.text, `",`)
		f.members[f.unfinished] = observed.Shorten(message, observed.MaxError)
		return true
	}
	f.flush()
	return false
}

func (f *fragmentReader) flush() {
	switch {
	case f.members == nil:
		return
	case f.members["ResourceStatusReason"] != "" || f.members["ResourceStatus"] != "":
		f.events.add(stackEventOf(f.members, f.place))
	default:
		trailEventOf(f.members).addTo(f.log, f.place)
	}
	f.members = nil
	f.place = observed.Place{}
	f.unfinished = ""
}

func stackEventOf(members map[string]string, place observed.Place) StackEvent {
	return StackEvent{
		Place:      place,
		At:         parseTime(members["Timestamp"]),
		Stack:      members["StackName"],
		LogicalID:  members["LogicalResourceId"],
		PhysicalID: members["PhysicalResourceId"],
		Type:       members["ResourceType"],
		Status:     members["ResourceStatus"],
		Reason:     members["ResourceStatusReason"],
	}
}

func trailEventOf(members map[string]string) *trailEvent {
	e := &trailEvent{
		Time:       members["eventTime"],
		Source:     members["eventSource"],
		Name:       members["eventName"],
		Code:       members["errorCode"],
		Message:    members["errorMessage"],
		RequestID:  members["requestID"],
		Parameters: roleParameters(members["roleName"]),
	}
	for name, value := range members {
		e.Identity.fill(strings.ToLower(name), value)
	}
	return e
}
