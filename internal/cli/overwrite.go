package cli

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/rolecall/rolecall/internal/frontend/terraform"
	"github.com/rolecall/rolecall/internal/report"
	"github.com/rolecall/rolecall/internal/source"
	"github.com/rolecall/rolecall/internal/source/repository"
)

// inputFiles are the files that a command reads, and so must not write over. It is safe for concurrent use.
type inputFiles struct {
	mutex sync.Mutex
	paths []string
}

// add takes names as flags have them. One that is no file's, such as a managed policy's, does no harm.
func (in *inputFiles) add(names ...string) {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	for _, name := range names {
		in.paths = append(in.paths, strings.TrimPrefix(name, "file://"))
	}
}

// refuseOverwrite returns an error if a file that a flag would write is an input, under any name. stdin is the
// command's, which the shell may have opened on a file.
func (in *inputFiles) refuseOverwrite(flag string, outputs []string, stdin io.Reader) error {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	for _, output := range outputs {
		old, err := os.Stat(output)
		if err != nil || old.IsDir() || isStream(output) {
			continue
		}
		isOutput := func(path string) bool { return leadsTo(path, old) }
		if slices.ContainsFunc(in.paths, isOutput) || isOpenOn(stdin, old) {
			return fmt.Errorf("%s would overwrite %s, which this command reads: name another file", flag, output)
		}
	}
	return nil
}

// refuseOverwriteByReport also spares a file that the configuration names, since an expression that no check needs
// is not evaluated, and reads nothing. An earlier report may be replaced all the same.
func (in *inputFiles) refuseOverwriteByReport(flag string, outputs []string, stdin io.Reader) error {
	if err := in.refuseOverwrite(flag, outputs, stdin); err != nil {
		return err
	}
	in.mutex.Lock()
	defer in.mutex.Unlock()
	for _, output := range outputs {
		if isStream(output) || !holdsOtherThanReport(output) {
			continue
		}
		for _, path := range slices.Compact(slices.Sorted(slices.Values(in.paths))) {
			if namesFile(path, output) {
				return fmt.Errorf("%s would overwrite %s, which %s names: name another file", flag, output, path)
			}
		}
	}
	return nil
}

func holdsOtherThanReport(path string) bool {
	old, err := os.ReadFile(path)
	return err == nil && len(bytes.TrimSpace(old)) > 0 && !report.Resembles(old)
}

// namesFile reports whether path is a Terraform or Terragrunt file that could read target, and has a string that ends in its name.
func namesFile(path, target string) bool {
	if !terraform.IsOwnFile(filepath.Base(path)) && filepath.Ext(path) != ".hcl" {
		return false
	}
	files := source.Disk{}.Narrow(filepath.Dir(path))
	if !source.Exists(files, target) {
		return false
	}
	file, err := files.Read(path)
	if err != nil {
		return false
	}
	endsInName := regexp.MustCompile(`["/]` + regexp.QuoteMeta(source.Clean(filepath.Base(target))) + `\\?"`)
	return endsInName.Match(file.Text)
}

func leadsTo(path string, file os.FileInfo) bool {
	info, err := os.Stat(path)
	return err == nil && os.SameFile(info, file)
}

func isOpenOn(stream io.Reader, file os.FileInfo) bool {
	opened, isFile := stream.(*os.File)
	if !isFile {
		return false
	}
	info, err := opened.Stat()
	return err == nil && os.SameFile(info, file)
}

// isSameOutput reports whether writing to one path would replace what was written to the other. Neither need exist.
func isSameOutput(a, b string) bool {
	if isStream(a) || isStream(b) {
		return repository.Abs(a) == repository.Abs(b)
	}
	if info, err := os.Stat(a); err == nil && leadsTo(b, info) {
		return true
	}
	return source.RealPath(a) == source.RealPath(b)
}
