package modules

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/rolecall/rolecall/internal/frontend/terraform/remote"
	"github.com/rolecall/rolecall/internal/text/lazy"
)

// networkTransports leave out file, which reads this machine, and ext, which runs a command.
var networkTransports = []string{"https", "http", "ssh", "git"}

var (
	// plainRef matches nothing that git would take for an option, a refspec or an expression.
	plainRef = lazy.Regexp(`^[\pL\pN_][\pL\pN_./+@=,#-]*$`)
	commitID = lazy.Regexp(`^[0-9a-fA-F]{4,64}$`)
)

// checkGitSource refuses a source that would have git do anything but fetch from a server.
func checkGitSource(from remote.Source) error {
	if from.Version != "" && !plainRef().MatchString(from.Version) {
		return errors.New("the source's ref is not the name of a branch, a tag or a commit")
	}
	if !strings.Contains(from.URL, "://") {
		return nil // It is in the style of scp, and starts with a letter or a digit.
	}
	target, err := url.Parse(from.URL)
	if err != nil || !slices.Contains(networkTransports, target.Scheme) {
		return errors.New("git sources are fetched only over HTTPS, HTTP, SSH and git's own protocol")
	}
	startsLikeOption := strings.HasPrefix(target.Host, "-") || strings.HasPrefix(target.User.Username(), "-")
	if target.Host == "" || startsLikeOption {
		return errors.New("the source does not name a git server")
	}
	return nil
}

// fetchRepository uses the user's own git, and so their credential helpers, keys and url.insteadOf.
func fetchRepository(ctx context.Context, from remote.Source, to *folder) error {
	// Git's own data stays out of the cache, since it records the URL.
	scratch, err := os.MkdirTemp("", "rolecall-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	git := gitDir{path: scratch, transports: strings.Join(networkTransports, ":")}
	if _, err := git.run(ctx, "init", "--quiet", "--bare", "--template="); err != nil {
		return err
	}
	revision, err := fetchRef(ctx, git, from.URL, cmp.Or(strings.TrimPrefix(from.Version, "origin/"), "HEAD"))
	if err != nil {
		return err
	}
	commit, ok := git.commit(ctx, revision)
	if !ok {
		return fmt.Errorf("it has no commit %s", from.Version)
	}
	return git.export(ctx, commit, to)
}

// fetchRef fetches as little as it can, and returns the name that the ref then has.
func fetchRef(ctx context.Context, git gitDir, address, ref string) (revision string, err error) {
	fetch := func(args ...string) error {
		_, err := git.run(ctx, append([]string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules"}, args...)...)
		return err
	}
	err = fetch("--depth=1", "--", address, ref)
	switch {
	case err == nil:
		return "FETCH_HEAD", nil
	case commitID().MatchString(ref):
		// No server gives a commit by a short id, and some do not by a whole one.
		return ref, fetch("--", address, "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")
	case strings.Contains(err.Error(), "shallow"):
		// A plain file server cannot leave history out.
		return "FETCH_HEAD", fetch("--", address, ref)
	}
	return "", err
}
