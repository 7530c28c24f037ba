//go:build unix

package source

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner matters in a container, where root edits the files of a user outside.
func keepOwner(file *os.File, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(int(stat.Uid), int(stat.Gid)) // Only root may give a file away.
	}
}

// IsHardLinked reports whether a file has other names, which replacing it would leave with the old content.
func IsHardLinked(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && stat.Nlink > 1
}
