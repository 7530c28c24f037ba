package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rolecall/rolecall/internal/report"
	"github.com/rolecall/rolecall/internal/source"
)

// outputFlags are --format and --output, for a command that has many formats.
type outputFlags[Result any] struct {
	formats []report.Format[Result]
	format  *string
	files   []outputFile
}

type outputFile struct{ format, path string }

func addOutputFlags[Result any](cmd *cobra.Command, formats []report.Format[Result]) *outputFlags[Result] {
	var names []string
	for _, format := range formats {
		names = append(names, format.Name)
	}
	f := &outputFlags[Result]{formats: formats, format: addChoice(cmd, "format", "text", "output format", names...)}
	cmd.Flags().Func("output", "also write a report to a file, as `FORMAT=FILE` (repeatable)", func(pair string) error {
		format, path, _ := strings.Cut(pair, "=")
		switch {
		case path == "":
			return errors.New("want FORMAT=FILE, such as json=report.json")
		case path == "-":
			return cmd.Flags().Set("format", format)
		case f.writesTo(path):
			return errors.New("another report goes to that file")
		}
		f.files = append(f.files, outputFile{format, path})
		return (&choice{allowed: names}).Set(format)
	})
	return f
}

// writesTo reports whether a report goes to a file.
func (f *outputFlags[Result]) writesTo(path string) bool {
	return slices.ContainsFunc(f.files, func(file outputFile) bool { return isSameOutput(file.path, path) })
}

// spare returns an error if a report would replace one of a command's inputs.
func (f *outputFlags[Result]) spare(cmd *cobra.Command, inputs *inputFiles) error {
	var paths []string
	for _, file := range f.files {
		paths = append(paths, file.path)
	}
	return inputs.refuseOverwriteByReport("--output", paths, cmd.InOrStdin())
}

// write writes every report, even if one of them cannot be written.
func (f *outputFlags[Result]) write(stdout io.Writer, result Result) error {
	return errors.Join(f.writeFiles(result), f.render(*f.format, stdout, result))
}

func (f *outputFlags[Result]) writeFiles(result Result) error {
	var faults []error
	for _, file := range f.files {
		var text bytes.Buffer
		err := f.render(file.format, &text, result)
		if err == nil {
			err = save(file.path, text.Bytes())
		}
		faults = append(faults, err)
	}
	return errors.Join(faults...)
}

func (f *outputFlags[Result]) render(name string, w io.Writer, result Result) error {
	i := slices.IndexFunc(f.formats, func(format report.Format[Result]) bool { return format.Name == name })
	return f.formats[i].Write(w, result)
}

// save replaces a file, making its folder if need be. A pipe or a device is only written to.
func save(path string, text []byte) error {
	if isStream(path) {
		stream, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		_, err = stream.Write(text)
		return errors.Join(err, stream.Close())
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return source.WriteAtomic(path, text)
}

// isStream knows /dev/stdout for one even where it leads to a file. /dev/shm holds ordinary files.
func isStream(path string) bool {
	info, err := os.Stat(path)
	if err != nil || info.IsDir() {
		return false
	}
	isDescriptor := strings.HasPrefix(path, "/dev/std") || strings.HasPrefix(path, "/dev/fd/")
	return isDescriptor || !info.Mode().IsRegular()
}
