package modules

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/rolecall/rolecall/internal/text/lazy"
)

const (
	maxRedirects  = 10
	answerTimeout = time.Minute
	// maxAnswerBytes is for all but archives. A list of versions with their inputs runs to a few megabytes.
	maxAnswerBytes = 32 << 20
)

var errNoURL = errors.New("its address is no URL")

// A statusError is an answer that is not a success.
type statusError struct {
	host string
	code int
}

func (e statusError) Error() string {
	return fmt.Sprintf("%s answered %d %s", e.host, e.code, http.StatusText(e.code))
}

// get sends the token, unless that is "". Its error names a host and no more of a URL, which can hold a secret.
func get(ctx context.Context, address, token string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, errNoURL
	}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	client := http.Client{CheckRedirect: checkRedirect}
	response, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, fmt.Errorf("%s: %s", request.URL.Host, withoutURLs(failure.Err.Error()))
	}
	if err != nil {
		return nil, err
	}
	if response.StatusCode/100 != 2 {
		response.Body.Close()
		return nil, statusError{response.Request.URL.Host, response.StatusCode}
	}
	return response, nil
}

func checkRedirect(next *http.Request, via []*http.Request) error {
	first := via[0].URL
	next.Header.Del("Referer") // It would hold the query.
	// By itself, Go passes a token on to a subdomain or another port.
	if next.URL.Host != first.Host {
		next.Header.Del("Authorization")
	}
	switch {
	case first.Scheme == "https" && next.URL.Scheme != "https":
		return errors.New("it redirects to an address that is not HTTPS")
	case len(via) > maxRedirects:
		return errors.New("it redirects too often")
	}
	return nil
}

var anyURL = lazy.Regexp(`( for)? ?['"]?\w+://[^\s'"]*['"]?`)

// withoutURLs makes the message of a library, or of git, fit to show.
func withoutURLs(message string) string { return anyURL().ReplaceAllString(message, "") }

// An answer is a short response, read whole.
type answer struct {
	// from is the URL that answered, after any redirects.
	from   *url.URL
	header http.Header
	body   []byte
}

func ask(ctx context.Context, address, token string) (answer, error) {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	response, err := get(ctx, address, token)
	if err != nil {
		return answer{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes))
	return answer{from: response.Request.URL, header: response.Header, body: body}, err
}

var metaLocation = lazy.Regexp(`(?i)<meta\s+name=["']terraform-get["']\s+content=["']([^"']+)`)

// location returns the source address that the answer points to. Terraform's registries give it in a header,
// OpenTofu's in JSON, and a web page in a meta element.
func (a answer) location() (string, error) {
	var body struct{ Location string }
	_ = json.Unmarshal(a.body, &body) // The other kinds of answer are not JSON.
	location := cmp.Or(body.Location, a.header.Get("X-Terraform-Get"))
	if match := metaLocation().FindSubmatch(a.body); location == "" && match != nil {
		location = html.UnescapeString(string(match[1]))
	}
	if location == "" {
		return "", fmt.Errorf("%s gives neither an archive nor the address of one", a.from.Host)
	}
	isRelative := strings.HasPrefix(location, "/") || strings.HasPrefix(location, "./") || strings.HasPrefix(location, "../")
	if !isRelative {
		return location, nil
	}
	absolute, err := a.from.Parse(location)
	if err != nil {
		return "", errNoURL
	}
	return absolute.String(), nil
}

// askForLocation reads a URL that stands for another source address.
func askForLocation(ctx context.Context, address string) (string, error) {
	separator := "?"
	if strings.Contains(address, "?") {
		separator = "&"
	}
	reply, err := ask(ctx, address+separator+"terraform-get=1", "")
	if err != nil {
		return "", err
	}
	return reply.location()
}
