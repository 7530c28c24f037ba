package model

import (
	"cmp"
	"errors"
	"path/filepath"

	"github.com/rolecall/rolecall/internal/source"
	"github.com/rolecall/rolecall/internal/text/spelling"
)

// Refused lists a file that was not read because of source.ErrOutside, where no line can be said to name it.
func Refused(path string, err error) Unchecked {
	if fault, ok := errors.AsType[*source.Error](err); ok {
		err = fault.Err
	}
	return Unchecked{Kind: MissingFile, Address: filepath.ToSlash(path), At: source.StartOf(path), Reason: err.Error()}
}

// Unreadable lists a file that gave err when it was read or parsed. Its text may be empty.
func Unreadable(file *source.File, err error) Unchecked {
	at := file.Range(0, 0)
	cause := err.Error()
	if fault, ok := errors.AsType[*source.Error](err); ok && fault.Path == file.Path {
		at = file.Range(file.LineStart(fault.Line), 0)
		cause = fault.Cause
	}
	return Unchecked{Kind: KindOfUnread(err), At: at, Reason: "it cannot be read (" + cause + "): mend it, or leave it out with --exclude"}
}

// KindOfUnread returns the kind for a file that gave err when it was read or parsed.
func KindOfUnread(err error) UncheckedKind {
	if errors.Is(err, source.ErrOverLimit) {
		return OverLimit
	}
	return MissingFile
}

// OverLimitFile lists a file or folder that was not read because of source.ErrOverLimit.
func OverLimitFile(path string, err error) Unchecked {
	return Unchecked{Kind: OverLimit, At: source.StartOf(path), Reason: "it was not read: " + err.Error()}
}

// RepeatedKey lists the value of a key that is given again later.
func RepeatedKey(key string, at source.Range) Unchecked {
	return Unchecked{Kind: Duplicate, At: at, Reason: key + " is given again below, and only the last was read: merge or rename them"}
}

// UnknownWord lists what stands under a word that is not among the known ones. what says what those are.
func UnknownWord(word, what string, known []string, at source.Range) Unchecked {
	advice := cmp.Or(spelling.Hint(word, known), ": mend its name or its place")
	return Unchecked{Kind: UnknownKeyword, At: at, Reason: word + " is not " + what + ", so it was not read" + advice}
}
