package terragrunt

import (
	"crypto/sha1"
	"encoding/base64"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rolecall/rolecall/internal/frontend/terraform/remote"
	"github.com/rolecall/rolecall/internal/model/partial"
	"github.com/rolecall/rolecall/internal/model/seq"
)

// Terragrunt keeps a unit's source in .terragrunt-cache/UNIT/SOURCE. UNIT is a hash of the unit's absolute path,
// and so differs between machines. SOURCE is a hash of the source's address without its query, and a file
// there holds a hash of the query. Entries for other paths and earlier sources are never removed.
const (
	cacheName       = ".terragrunt-cache"
	versionFileName = ".terragrunt-source-version"
)

// cachedModule returns the folder of a remote module that Terragrunt has downloaded.
func (u *Unit) cachedModule(address string) (string, bool) {
	wanted, err := remote.Parse(address, "")
	if err != nil || !partial.Known(address) {
		return "", false
	}
	location, query, _ := strings.Cut(address, "?")
	parameters, _ := url.ParseQuery(query) // Terragrunt too leaves out one that cannot be read.
	entries := seq.Filter(u.cacheEntries(), func(entry string) bool { return u.holdsVersion(entry, hash(parameters.Encode())) })
	pkg := strings.TrimSuffix(strings.TrimSuffix(location, "/"), "//"+wanted.Subdir)
	entries = preferring(entries, func(entry string) bool { return filepath.Base(entry) == hash(pkg) })
	entry, ok := u.ownEntry(entries, wanted.Subdir)
	if !ok {
		return "", false
	}
	u.host.UseCopy(remote.Package{Dir: entry, Name: wanted.NameAt(wanted.Version)})
	return filepath.Join(entry, wanted.Subdir), true
}

// initialisedCopy returns the copy of a source in which Terragrunt has had Terraform install modules, or "".
func (u *Unit) initialisedCopy(address string) string {
	_, subdir, _ := strings.Cut(address, "//")
	if wanted, err := remote.Parse(address, ""); err == nil && isRemote(address) {
		subdir = wanted.Subdir
	}
	entries := seq.Filter(u.cacheEntries(), func(entry string) bool {
		return u.host.Exists(filepath.Join(entry, subdir, ".terraform", "modules"))
	})
	if entry, ok := u.ownEntry(entries, subdir); ok {
		return filepath.Join(entry, subdir)
	}
	return ""
}

// ownEntry picks the entry that was filled for the unit, with its module in a subfolder.
func (u *Unit) ownEntry(entries []string, subdir string) (string, bool) {
	entries = seq.Filter(entries, func(entry string) bool { return u.wasCopiedFrom(filepath.Join(entry, subdir)) })
	entries = preferring(entries, func(entry string) bool { return filepath.Base(filepath.Dir(entry)) == hash(u.dir) })
	// Entries of one name hold one source. Of several sources, none can be told to be the unit's.
	isOtherSource := func(entry string) bool { return filepath.Base(entry) != filepath.Base(entries[0]) }
	if len(entries) == 0 || slices.ContainsFunc(entries, isOtherSource) {
		return "", false
	}
	return entries[0], true
}

func (u *Unit) cacheEntries() []string {
	if dir, ok := knownText(u.own.attribute("download_dir").value); ok && dir != "" {
		// Units share such a folder, so only this unit's part of it will do.
		return u.subfolders(filepath.Join(u.own.resolve(dir), hash(u.dir)))
	}
	var entries []string
	for _, dir := range u.subfolders(filepath.Join(u.dir, cacheName)) {
		entries = append(entries, u.subfolders(dir)...)
	}
	return entries
}

func (e *Estate) subfolders(dir string) []string {
	entries, _ := e.host.ReadDir(dir) // Most units have no cache.
	var dirs []string
	for _, entry := range entries {
		if entry.IsDir() {
			dirs = append(dirs, filepath.Join(dir, entry.Name()))
		}
	}
	return dirs
}

// holdsVersion is false only if the entry says that it holds another.
func (e *Estate) holdsVersion(entry, version string) bool {
	recorded, err := e.host.ReadUnitFile(filepath.Join(entry, versionFileName))
	return err != nil || strings.TrimSpace(string(recorded.Text)) == version
}

// wasCopiedFrom reports whether a folder in the cache may have been filled for the unit as it is now. Terragrunt copies the
// unit's file there, so the source that the copy names must be written as the unit's is.
func (u *Unit) wasCopiedFrom(dir string) bool {
	if !u.host.Exists(dir) {
		return false
	}
	// A run of its own keeps the copy's faults from being the unit's.
	copied, err := u.newRun(dir, nil).parse(u.unitFileIn(dir))
	return err != nil || copied.writtenSource() == u.own.writtenSource()
}

// writtenSource returns the text of the file's own source argument, or "".
func (f *file) writtenSource() string {
	for _, settings := range f.blocks("terraform") {
		if attribute, ok := settings.Body.Attributes["source"]; ok {
			return string(f.rangeOf(attribute.Expr.Range()).Bytes())
		}
	}
	return ""
}

// preferring returns the entries that pass a test, or all if none does.
func preferring(entries []string, test func(string) bool) []string {
	if preferred := seq.Filter(entries, test); len(preferred) > 0 {
		return preferred
	}
	return entries
}

// hash is Terragrunt's, for the names in its cache.
func hash(text string) string {
	sum := sha1.Sum([]byte(text)) //nolint:gosec // It only has to match Terragrunt's.
	return base64.RawURLEncoding.EncodeToString(sum[:])
}
