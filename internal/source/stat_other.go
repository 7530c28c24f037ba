//go:build !unix

package source

import (
	"io/fs"
	"os"
)

func keepOwner(*os.File, fs.FileInfo) {}

// IsHardLinked is false here, where a file's description does not count its names.
func IsHardLinked(fs.FileInfo) bool { return false }
