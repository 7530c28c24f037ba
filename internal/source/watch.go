package source

// A watched is an FS that tells of each file that it is asked for.
type watched struct {
	FS
	onRead func(path string)
}

// Watch returns files, which calls onRead before each Read. onRead must be safe for concurrent use, or be nil.
func Watch(files FS, onRead func(path string)) FS {
	if onRead == nil {
		return files
	}
	return watched{files, onRead}
}

// Read implements FS.
func (w watched) Read(path string) (*File, error) {
	w.onRead(path)
	return w.FS.Read(path)
}

// Narrow implements FS.
func (w watched) Narrow(dir string) FS { return watched{w.FS.Narrow(dir), w.onRead} }
