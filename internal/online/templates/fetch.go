// Package templates downloads the templates of stacks, over HTTPS or from S3, and keeps them in a cache.
package templates

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"

	"github.com/rolecall/rolecall/internal/online/cachedir"
	"github.com/rolecall/rolecall/internal/source"
)

const (
	// maxSize is the most that CloudFormation takes, with room for its way of counting.
	maxSize      = 1<<20 + 1<<16
	maxFetches   = 200
	maxRedirects = 5
	timeout      = 30 * time.Second
)

// A Fetcher downloads each template once. It is safe for concurrent use.
type Fetcher struct {
	// Transport is http.DefaultTransport if it is nil.
	Transport http.RoundTripper
	// CacheDir is "" for no cache.
	CacheDir string
	// Credentials, if it is set, signs a second request to S3 when the first is refused.
	Credentials aws.CredentialsProvider

	mutex   sync.Mutex
	fetched map[string]func() (*source.File, error)
}

// NewFetcher returns a Fetcher with the user's cache and AWS credentials. It looks for those only when a
// bucket refuses to be read without.
func NewFetcher() *Fetcher {
	load := sync.OnceValues(func() (aws.Config, error) { return config.LoadDefaultConfig(context.Background()) })
	fetcher := &Fetcher{Credentials: aws.CredentialsProviderFunc(func(ctx context.Context) (aws.Credentials, error) {
		settings, err := load()
		if err != nil {
			return aws.Credentials{}, err
		}
		return settings.Credentials.Retrieve(ctx)
	})}
	fetcher.CacheDir = cachedir.For("templates")
	return fetcher
}

// Fetch returns the template at an https:// or s3:// address. Neither the file's path nor an error
// holds the address's query or user, which can be secrets.
func (f *Fetcher) Fetch(ctx context.Context, address string) (*source.File, error) {
	f.mutex.Lock()
	fetch, ok := f.fetched[address]
	if !ok && len(f.fetched) < maxFetches {
		if f.fetched == nil {
			f.fetched = map[string]func() (*source.File, error){}
		}
		fetch = sync.OnceValues(func() (*source.File, error) { return f.fetch(ctx, address) })
		f.fetched[address] = fetch
	}
	f.mutex.Unlock()
	if fetch == nil {
		return nil, fmt.Errorf("the limit of %d templates was reached", maxFetches)
	}
	return fetch()
}

func (f *Fetcher) fetch(ctx context.Context, address string) (*source.File, error) {
	target, err := url.Parse(address)
	if err != nil {
		return nil, errors.New("its address is no URL")
	}
	if target.Scheme == "s3" {
		target = fromS3(target)
	}
	name := (&url.URL{Scheme: target.Scheme, Host: target.Host, Path: target.Path}).String()
	if target.Scheme != "https" {
		return nil, fmt.Errorf("%s: only https:// and s3:// addresses are fetched", name)
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	text, err := f.download(ctx, target)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return source.New(name, text), nil
}

// download asks whether the cached copy is current, and makes do with it if the server is out of reach.
func (f *Fetcher) download(ctx context.Context, target *url.URL) ([]byte, error) {
	cache := cacheEntry{f.CacheDir, target.String()}
	cached, isCached := cache.read()
	response, err := f.get(ctx, target, cached.ETag, "")
	if err == nil && f.shouldSign(target, response.StatusCode) {
		_ = response.Body.Close() // Nothing is read from it.
		region := cmp.Or(response.Header.Get("X-Amz-Bucket-Region"), regionOf(target))
		response, err = f.get(ctx, inRegion(target, region), cached.ETag, region)
	}
	if err != nil {
		if isCached {
			return cached.Text, nil
		}
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode == http.StatusNotModified && isCached {
		return cached.Text, nil
	}
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	text, err := io.ReadAll(io.LimitReader(response.Body, maxSize+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxSize {
		return nil, errors.New("it is larger than the 1 MB that CloudFormation takes")
	}
	cache.write(response.Header.Get("ETag"), text)
	return text, nil
}

// shouldSign reports whether S3 may answer a signed request for what it has refused or redirected.
func (f *Fetcher) shouldSign(target *url.URL, status int) bool {
	isPresigned := target.RawQuery != ""
	if f.Credentials == nil || !isS3(target) || isPresigned {
		return false
	}
	return status == http.StatusForbidden || status == http.StatusMovedPermanently
}

// get signs the request if it is given a region.
func (f *Fetcher) get(ctx context.Context, target *url.URL, etag, region string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, target.String(), nil)
	if err != nil {
		return nil, err
	}
	if etag != "" {
		request.Header.Set("If-None-Match", etag)
	}
	if region != "" {
		if err := sign(request, f.Credentials, region); err != nil {
			return nil, fmt.Errorf("it is not public, and no credentials were found: %w", err)
		}
	}
	client := http.Client{Transport: f.Transport, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		next.Header.Del("Referer") // It would hold the query.
		switch {
		case region != "":
			return http.ErrUseLastResponse // A session token must not travel on.
		case next.URL.Scheme != "https":
			return errors.New("it redirects to an address that is not https://")
		case len(via) > maxRedirects:
			return errors.New("it redirects too often")
		}
		return nil
	}}
	return client.Do(request)
}
