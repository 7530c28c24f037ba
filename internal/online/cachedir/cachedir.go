// Package cachedir says where downloads are kept.
package cachedir

import (
	"os"
	"path/filepath"

	"github.com/rolecall/rolecall/internal/source/repository"
)

// For returns the absolute folder for one kind of download, or "" if the user has no cache.
func For(kind string) string {
	if dir := os.Getenv("ROLECALL_CACHE"); dir != "" {
		return filepath.Join(repository.Abs(dir), kind)
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "rolecall", kind)
}
