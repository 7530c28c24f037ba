package cli

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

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
