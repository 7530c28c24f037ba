package remote

import (
	"path/filepath"
	"slices"
	"strings"
)

// A Mapping says that a source is read from a folder.
type Mapping struct {
	Source Source
	Dir    string
}

// NewMapping takes a source as a configuration writes it, with or without its prefix.
func NewMapping(address, dir string) (Mapping, error) {
	// A slash is what is left of tfr:/// without its prefix.
	source, err := Parse(strings.TrimPrefix(address, "/"), "")
	if err != nil {
		// It may be a repository or an archive, less its scheme.
		source, err = Parse("https://"+address, "")
	}
	return Mapping{Source: source, Dir: dir}, err
}

// Mapped returns the last of the mappings that covers a source, and the module's folder by that one.
// A mapping that has a version or a subfolder covers only that.
func Mapped(mappings []Mapping, source Source) (mapping Mapping, dir string, ok bool) {
	for _, mapping := range slices.Backward(mappings) {
		coversVersion := mapping.Source.Version == "" || mapping.Source.Version == source.Version
		below, coversSubdir := strings.CutPrefix(withSlash(source.Subdir), withSlash(mapping.Source.Subdir))
		if mapping.Source.SamePackage(source) && coversVersion && coversSubdir {
			return mapping, filepath.Join(mapping.Dir, below), true
		}
	}
	return Mapping{}, "", false
}

func withSlash(subdir string) string { return strings.TrimPrefix(subdir+"/", "/") }
