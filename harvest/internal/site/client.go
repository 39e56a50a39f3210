// Package site fetches pages of the web, politely and with no credentials.
package site

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"code.dny.dev/ssrf"
	"github.com/temoto/robotstxt"

	"git-docmancer/tree"
)

// Limits on one request.
const (
	maxPageSize  = 32 << 20
	requestTime  = time.Minute
	maxRedirects = 10
)

const agentName = "git-docmancer"

// A Client makes plain GET requests. It keeps no cookies, and reaches no private address.
type Client struct {
	trusted string // the one host and port that may be private
	open    http.RoundTripper
	guarded http.RoundTripper
	guard   *ssrf.Guardian

	robots sync.Map // by origin: a func that returns its rules
}

// NewClient returns a client for an address. With allowPrivate its host may be private, and still no other.
func NewClient(start *url.URL, allowPrivate bool) *Client {
	c := &Client{open: http.DefaultTransport, guard: ssrf.New(ssrf.WithAnyPort())}
	c.guarded = &http.Transport{ForceAttemptHTTP2: true, MaxIdleConnsPerHost: workers, DialContext: (&net.Dialer{Control: c.guard.Safe}).DialContext}
	if allowPrivate {
		c.trusted = strings.ToLower(start.Host)
	}
	return c
}

// Parse checks an address that a user gave.
func Parse(address string) (*url.URL, error) {
	u, err := url.Parse(address)
	switch {
	case err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https":
		return nil, errors.New("that is no http or https address")
	case u.User != nil:
		return nil, tree.Hint(errors.New("the address holds credentials, and none are ever sent"), "download the pages, and add their folder")
	}
	return canonical(u), nil
}

func canonical(u *url.URL) *url.URL {
	u.Fragment, u.RawFragment, u.User, u.Host, u.Path = "", "", nil, strings.ToLower(u.Host), cmp.Or(u.Path, "/")
	return u
}

// RoundTrip checks the address that is really dialled. Behind a proxy, which dials itself, it checks what the name resolves to here.
func (c *Client) RoundTrip(request *http.Request) (*http.Response, error) {
	if strings.ToLower(request.URL.Host) == c.trusted {
		return c.open.RoundTrip(request)
	}
	if proxy, _ := http.ProxyFromEnvironment(request); proxy == nil {
		return c.guarded.RoundTrip(request)
	}
	addresses, _ := net.DefaultResolver.LookupNetIP(request.Context(), "ip", request.URL.Hostname()) // perhaps only the proxy can
	for _, address := range addresses {
		if err := c.guard.SafeAddr(address.Unmap()); err != nil {
			return nil, err
		}
	}
	return c.open.RoundTrip(request)
}

// A Reply is a page as a server sent it.
type Reply struct {
	URL       *url.URL // after redirects
	MediaType string
	Body      []byte
	Validators
	Unchanged bool // since the validators that were given, and so without a body
}

// Validators tell a server which version of a page is known.
type Validators struct {
	ETag         string `json:"etag,omitempty"`
	LastModified string `json:"last_modified,omitempty"`
}

// A statusError is a server's refusal.
type statusError int

func (s statusError) Error() string {
	return fmt.Sprintf("the server answers %d %s", int(s), http.StatusText(int(s)))
}

var (
	errForbidden = errors.New("the site's robots.txt forbids it")
	errOutside   = errors.New("it redirects to outside the site")
)

// Get fetches one page, unless the site's robots.txt forbids it.
func (c *Client) Get(ctx context.Context, u *url.URL) (Reply, error) {
	return c.get(ctx, u, Validators{}, func(u *url.URL) error { return c.permit(ctx, u) })
}

// get asks check before the request, and before each redirect.
func (c *Client) get(ctx context.Context, u *url.URL, known Validators, check func(*url.URL) error) (Reply, error) {
	if err := check(u); err != nil {
		return Reply{}, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return Reply{}, err
	}
	for key, value := range map[string]string{"User-Agent": agentName, "If-None-Match": known.ETag, "If-Modified-Since": known.LastModified} {
		if value != "" {
			request.Header.Set(key, value)
		}
	}
	client := http.Client{Transport: c, Timeout: requestTime, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if len(via) > maxRedirects {
			return fmt.Errorf("it redirects more than %d times", maxRedirects)
		}
		return check(canonical(next.URL))
	}}
	response, err := client.Do(request)
	if err != nil {
		return Reply{}, explain(err)
	}
	defer response.Body.Close()
	reply := Reply{
		URL: response.Request.URL, MediaType: response.Header.Get("Content-Type"), Unchanged: response.StatusCode == http.StatusNotModified && known != Validators{},
		Validators: Validators{response.Header.Get("ETag"), response.Header.Get("Last-Modified")},
	}
	if response.StatusCode != http.StatusOK && !reply.Unchanged {
		return reply, statusError(response.StatusCode)
	}
	if response.ContentLength <= maxPageSize {
		reply.Body, err = io.ReadAll(io.LimitReader(response.Body, maxPageSize+1))
	}
	if response.ContentLength > maxPageSize || len(reply.Body) > maxPageSize {
		return reply, fmt.Errorf("it is larger than %d MiB", maxPageSize>>20)
	}
	return reply, explain(err)
}

func explain(err error) error {
	failed, ok := errors.AsType[*url.Error](err)
	switch {
	case !ok:
		return err
	case errors.Is(err, ssrf.ErrProhibitedIP):
		u, _ := url.Parse(failed.URL)
		return tree.Hint(fmt.Errorf("%s has a private address", cmp.Or(u, &url.URL{}).Host), "if you trust it, name that host in the URL and give --allow-private")
	case failed.Timeout():
		return errors.New("the server did not answer in time")
	}
	return failed.Err
}

// rules returns an origin's robots.txt. As RFC 9309 asks, one that is missing allows all, and one that cannot be had allows nothing.
func (c *Client) rules(ctx context.Context, u *url.URL) (*robotstxt.RobotsData, error) {
	file := &url.URL{Scheme: u.Scheme, Host: u.Host, Path: "/robots.txt"}
	load, _ := c.robots.LoadOrStore(file.String(), sync.OnceValues(func() (*robotstxt.RobotsData, error) {
		reply, err := c.get(ctx, file, Validators{}, func(*url.URL) error { return nil })
		if status, refused := errors.AsType[statusError](err); refused && status >= http.StatusInternalServerError {
			return nil, fmt.Errorf("for robots.txt %w", err)
		} else if err != nil && !refused {
			return nil, err
		}
		if rules, err := robotstxt.FromBytes(reply.Body); err == nil {
			return rules, nil
		}
		return robotstxt.FromBytes(nil)
	}))
	return load.(func() (*robotstxt.RobotsData, error))()
}

func (c *Client) permit(ctx context.Context, u *url.URL) error {
	rules, err := c.rules(ctx, u)
	if err == nil && !rules.TestAgent(u.RequestURI(), agentName) {
		return errForbidden
	}
	return err
}
