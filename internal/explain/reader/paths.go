package reader

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rolecall/rolecall/internal/explain/observed"
	"github.com/rolecall/rolecall/internal/source"
	"github.com/rolecall/rolecall/internal/text/phrase"
)

// StandardInput is the name under which "-" is reported.
const StandardInput = "stdin"

// ReadPaths reads files, the logs in folders, and "-" for stdin. As it goes it calls progress with the
// bytes read so far and in all; the total is 0 where that is not known. An input that is not a log gives a warning,
// so that it does not hide the others. It is an error if there are no others, and it was named.
func ReadPaths(log *observed.Log, paths []string, stdin io.Reader, progress func(done, total int64)) error {
	var files []string
	counter := &counter{progress: progress}
	for _, path := range paths {
		found, size, err := filesIn(log, path)
		if err != nil {
			return err
		}
		files = append(files, found...)
		counter.total += size
	}
	log.Files = append(log.Files, files...)
	var unread []error
	for _, path := range files {
		err := readFile(log, path, stdin, counter)
		if errors.Is(err, errUnreadable) {
			log.Warn("%v", err)
			unread = append(unread, err)
		} else if err != nil {
			return err
		}
	}
	if len(unread) == len(files) && slices.Equal(files, paths) {
		return errors.Join(unread...)
	}
	return nil
}

func readFile(log *observed.Log, path string, stdin io.Reader, counter *counter) error {
	if path == "-" {
		counter.from = stdin
		return Read(log, StandardInput, counter)
	}
	file, err := os.Open(path)
	if err != nil {
		return pathError(path, err)
	}
	defer file.Close()
	counter.from = file
	return Read(log, path, counter)
}

func filesIn(log *observed.Log, root string) (files []string, size int64, err error) {
	if root == "-" {
		return []string{root}, 0, nil
	}
	info, err := os.Stat(root)
	if err != nil {
		return nil, 0, pathError(root, err)
	}
	if !info.IsDir() {
		return []string{root}, info.Size(), nil
	}
	search := folderSearch{log: log, root: filepath.Clean(root), files: source.Disk{}.Narrow(root)}
	// The separator makes the walk follow a root that is a link.
	if err := filepath.WalkDir(root+string(filepath.Separator), search.visit); err != nil {
		return nil, 0, err
	}
	if len(search.logs) == 0 {
		log.Warn("%s: the folder holds no logs", root)
	}
	if len(search.passedOver) > 0 {
		log.Warn("%s: passed over %s; name a file or folder to have it read", root, phrase.Brief(search.passedOver, "and"))
	}
	return search.logs, search.size, nil
}

// A folderSearch finds the logs below a folder.
type folderSearch struct {
	log  *observed.Log
	root string
	// files refuses a link that leads out of the repository.
	files source.FS

	logs []string
	size int64
	// passedOver has the files and folders whose names are not those of logs.
	passedOver []string
}

func (s *folderSearch) visit(path string, entry fs.DirEntry, err error) error {
	if err != nil {
		return pathError(path, err)
	}
	if entry.IsDir() {
		if filepath.Clean(path) == s.root || mayHoldLogs(entry.Name()) {
			return nil
		}
		s.passedOver = append(s.passedOver, path)
		return filepath.SkipDir
	}
	info, err := s.files.Stat(path)
	switch {
	case err != nil:
		s.log.Warn("%v", err)
	case info.Mode().IsRegular() && mayBeLog(entry.Name()):
		s.logs = append(s.logs, path)
		s.size += info.Size()
	default:
		s.passedOver = append(s.passedOver, path)
	}
	return nil
}

func mayHoldLogs(folder string) bool {
	return folder[0] != '.' && folder != "node_modules" && folder != "CloudTrail-Digest"
}

// mayBeLog passes over the source, state and programs in a folder.
func mayBeLog(name string) bool {
	extension := strings.ToLower(filepath.Ext(strings.TrimSuffix(name, ".gz")))
	switch extension {
	case "", ".log", ".txt", ".out", ".err", ".json", ".jsonl", ".ndjson", ".csv", ".tsv":
		return name[0] != '.'
	}
	// A rotated log ends in a number.
	return strings.Trim(extension, ".0123456789") == ""
}

func pathError(path string, err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return &source.Error{Path: path, Cause: err.Error(), Err: err}
}

// A counter counts the bytes that pass through it, and tells progress if that is set.
type counter struct {
	from        io.Reader
	done, total int64
	progress    func(done, total int64)
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.from.Read(p)
	c.done += int64(n)
	if c.progress != nil {
		c.progress(c.done, c.total)
	}
	return n, err
}
