package modules

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rolecall/rolecall/internal/frontend/terraform/remote"
	"github.com/rolecall/rolecall/internal/source/repository"
)

var errOtherRepository = errors.New("the source names another repository")

// A checkout is the repository that a root is in. Git is only asked to read it.
type checkout struct {
	git     gitDir
	remotes []gitRemote
}

type gitRemote struct {
	name   string
	source remote.Source
	// defaultBranches has more than one if the checkout does not say which it is.
	defaultBranches []string
}

// A commitKey is a ref of a checkout, by the name that a source gives the repository.
type commitKey struct{ top, name, ref string }

// findInCheckout serves a source that names the root's own repository. For any other its error is errOtherRepository.
func (s *Store) findInCheckout(ctx context.Context, wanted remote.Source, root string) (remote.Package, error) {
	if wanted.Kind != remote.Git {
		return remote.Package{}, errOtherRepository
	}
	top, ok := repository.Top(root)
	if !ok {
		return remote.Package{}, errOtherRepository
	}
	own, err := s.checkouts.Get(top, func() (*checkout, error) { return openCheckout(ctx, top) })
	if err != nil {
		return remote.Package{}, errOtherRepository
	}
	i := slices.IndexFunc(own.remotes, func(r gitRemote) bool { return r.source.SamePackage(wanted) })
	if i < 0 {
		return remote.Package{}, errOtherRepository
	}
	if own.remotes[i].isDefault(wanted.Version) {
		return remote.Package{Dir: top, Name: wanted.Name, IsWorkingTree: true}, nil
	}
	return s.commits.Get(commitKey{top, wanted.Name, wanted.Version}, func() (remote.Package, error) {
		return s.findInHistory(ctx, own.git, own.remotes[i].name, wanted)
	})
}

func (s *Store) findInHistory(ctx context.Context, git gitDir, remoteName string, wanted remote.Source) (remote.Package, error) {
	ref := wanted.Version
	// The server's branch comes before the user's own, since it is the one that Terraform would get.
	commit, ok := git.commit(ctx, "refs/tags/"+ref, "refs/remotes/"+remoteName+"/"+ref, ref)
	if !ok {
		return remote.Package{}, fmt.Errorf("the source names this repository, whose local history lacks %s", ref)
	}
	key := "commit " + commit
	if pkg, ok := s.cache.find(key, wanted.NameAt(ref)); ok {
		return pkg, nil
	}
	pkg, err := s.cache.add(key, wanted.NameAt(ref), func(to *folder) error { return git.export(ctx, commit, to) })
	if err != nil {
		return pkg, fmt.Errorf("%s could not be read from this repository's history (%w)", ref, err)
	}
	return pkg, nil
}

// openCheckout fails if there is no git, or no remote.
func openCheckout(ctx context.Context, top string) (*checkout, error) {
	own := &checkout{git: gitDir{path: filepath.Join(top, ".git"), transports: "none"}}
	listing, err := own.git.run(ctx, "config", "--local", "--get-regexp", `^remote\..*\.url$`)
	if err != nil {
		return nil, err
	}
	for line := range strings.SplitSeq(listing, "\n") {
		key, address, _ := strings.Cut(line, " ")
		name := strings.TrimSuffix(strings.TrimPrefix(key, "remote."), ".url")
		if source, err := remote.Parse("git::"+address, ""); err == nil {
			own.remotes = append(own.remotes, gitRemote{name, source, defaultBranches(ctx, own.git, name)})
		}
	}
	return own, nil
}

// defaultBranches goes by custom where the checkout does not know the remote's HEAD, as in most pipelines.
func defaultBranches(ctx context.Context, git gitDir, remoteName string) []string {
	prefix := "refs/remotes/" + remoteName + "/"
	if head, err := git.run(ctx, "symbolic-ref", "--quiet", prefix+"HEAD"); err == nil {
		return []string{strings.TrimPrefix(head, prefix)}
	}
	if _, ok := git.commit(ctx, prefix+"main", "refs/heads/main"); ok {
		return []string{"main"}
	}
	return []string{"main", "master"}
}

func (r gitRemote) isDefault(ref string) bool {
	return ref == "" || ref == "HEAD" || slices.Contains(r.defaultBranches, strings.TrimPrefix(ref, "refs/heads/"))
}
