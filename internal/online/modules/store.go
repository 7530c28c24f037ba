// Package modules gets the packages of remote Terraform modules: from the repository that is being read, from the cache,
// or from a registry, a git server or an archive's URL. It runs nothing that it gets.
package modules

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"sync"
	"time"

	"github.com/rolecall/rolecall/internal/frontend/terraform/remote"
	"github.com/rolecall/rolecall/internal/text/lazy"
)

const (
	maxParallel = 8
	// maxDownloads ends a chain of modules that each call new ones.
	maxDownloads = 2000
	// timeout is for one package.
	timeout = 5 * time.Minute
	// maxHops is for addresses that only name another.
	maxHops = 5
)

// Options say where packages are kept, and whether more may be had.
type Options struct {
	// CacheDir is "" if the user has none.
	CacheDir string
	// Download allows the use of the network.
	Download bool
	// Progress, if it is set, is told when a download starts and when it ends, by one goroutine at a time.
	Progress func(Progress)
}

// Progress is the state of the downloads, after that of the named package has started or ended.
type Progress struct {
	Name           string
	IsStart        bool
	Started, Ended int
}

// A Store gets each package once. It is safe for concurrent use.
type Store struct {
	cache      cache
	mayFetch   bool
	downloads  *downloads
	registries *registries

	checkouts lazy.Results[string, *checkout]
	commits   lazy.Results[commitKey, remote.Package]
	packages  lazy.Results[string, remote.Package]
}

// NewStore returns a Store. It reads nothing yet.
func NewStore(options Options) *Store {
	return &Store{
		cache:      cache{options.CacheDir},
		mayFetch:   options.Download,
		downloads:  &downloads{slots: make(chan struct{}, maxParallel), report: options.Progress},
		registries: &registries{settings: sync.OnceValues(readCLIConfig)},
	}
}

// Find returns the package of a source that the root in a folder calls. Its error is a reason to show, and holds no credentials.
func (s *Store) Find(ctx context.Context, wanted remote.Source, root string) (remote.Package, error) {
	if err := checkFetchable(wanted); err != nil {
		return remote.Package{}, fmt.Errorf("%w: use --module, or run terraform init", err)
	}
	pkg, ownErr := s.findInCheckout(ctx, wanted, root)
	if ownErr == nil {
		return pkg, nil
	}
	pkg, err := s.findElsewhere(ctx, wanted)
	switch {
	case err == nil:
		return pkg, nil
	case !errors.Is(err, remote.ErrNotFetched):
		return pkg, fmt.Errorf("%s could not be fetched: %w", wanted.Name, err)
	case !errors.Is(ownErr, errOtherRepository):
		return pkg, fmt.Errorf("%w: run git fetch, or add --fetch-modules", ownErr)
	}
	return pkg, err
}

func checkFetchable(wanted remote.Source) error {
	switch wanted.Kind {
	case remote.Registry, remote.HTTP:
		return nil
	case remote.Git:
		return checkGitSource(wanted)
	}
	return fmt.Errorf("%s sources are not fetched", wanted.Kind)
}

func (s *Store) findElsewhere(ctx context.Context, wanted remote.Source) (remote.Package, error) {
	if wanted.Kind != remote.Registry {
		key := fmt.Sprint(wanted.Kind, " ", withoutUser(wanted.URL), " ", wanted.Version)
		return s.cachedOrFetched(ctx, key, wanted.NameAt(wanted.Version), func(ctx context.Context, to *folder) error {
			return download(ctx, wanted, to, maxHops)
		})
	}
	version, err := s.chooseVersion(ctx, wanted)
	if err != nil {
		return remote.Package{}, err
	}
	key := fmt.Sprint(wanted.Kind, " ", wanted.Module, " ", version)
	return s.cachedOrFetched(ctx, key, wanted.NameAt(version), func(ctx context.Context, to *folder) error {
		location, err := s.registries.locate(ctx, wanted.Module, version)
		if err != nil {
			return err
		}
		return follow(ctx, location, to, maxHops)
	})
}

// chooseVersion keeps to the version that a constraint once led to, so that a later run needs no request.
func (s *Store) chooseVersion(ctx context.Context, wanted remote.Source) (string, error) {
	key := fmt.Sprint(wanted.Module, " ", wanted.Version)
	if version, ok := s.cache.chosenVersion(key); ok {
		return version, nil
	}
	if !s.mayFetch {
		return "", remote.ErrNotFetched
	}
	offered, err := s.registries.versions(ctx, wanted.Module)
	if err != nil {
		return "", err
	}
	version, err := remote.Newest(offered, wanted.Version)
	if err != nil {
		return "", err
	}
	return version, s.cache.keepVersion(key, version)
}

func (s *Store) cachedOrFetched(ctx context.Context, key, name string, fetch func(context.Context, *folder) error) (remote.Package, error) {
	return s.packages.Get(key, func() (remote.Package, error) {
		if pkg, ok := s.cache.find(key, name); ok {
			return pkg, nil
		}
		if !s.mayFetch {
			return remote.Package{}, remote.ErrNotFetched
		}
		if err := s.downloads.start(name); err != nil {
			return remote.Package{}, err
		}
		defer s.downloads.end(name)
		ctx, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		return s.cache.add(key, name, func(to *folder) error { return fetch(ctx, to) })
	})
}

// download fills a folder from a repository or a URL.
func download(ctx context.Context, from remote.Source, to *folder, hopsLeft int) error {
	if from.Kind == remote.Git {
		return fetchRepository(ctx, from, to)
	}
	if address, format := archiveAt(from.URL); format != "" {
		return fetchArchive(ctx, address, format, to)
	}
	location, err := askForLocation(ctx, from.URL)
	if err != nil {
		return err
	}
	return follow(ctx, location, to, hopsLeft-1)
}

// follow downloads from the address that a server gave, which is trusted no more than a source is.
func follow(ctx context.Context, location string, to *folder, hopsLeft int) error {
	from, err := remote.Parse(location, "")
	if err != nil || from.Kind == remote.Registry || hopsLeft == 0 {
		return errors.New("the server does not name a repository or an archive for it")
	}
	if err := checkFetchable(from); err != nil {
		return err
	}
	to.subdir = path.Join(from.Subdir, to.subdir)
	return download(ctx, from, to, hopsLeft)
}

// withoutUser lets one copy serve a URL whose credentials change from run to run.
func withoutUser(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address // It is in the style of scp, which has no password.
	}
	parsed.User = nil
	return parsed.String()
}
