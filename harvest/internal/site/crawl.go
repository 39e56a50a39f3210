package site

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"git-docmancer/harvest/internal/document"
)

// Limits on one crawl.
const (
	workers     = 4
	maxSiteSize = 1 << 30
	crawlTime   = 15 * time.Minute
)

// A Request says what to copy.
type Request struct {
	Start        *url.URL
	MaxPages     int
	AllowPrivate bool
	Takes        func(path string) bool // from the prefix
	Progress     func(done, total int64)
}

type crawl struct {
	Request
	client *Client
	copy   Copy
	prefix *url.URL
	known  map[string]Page // by the address that was asked for
	queue  []*url.URL
	seen   map[string]bool // addresses, and the hashes of bodies
	pages  []Page
	size   int
}

// Refresh brings the copy up to date. It returns the limit at which it stopped, if there was more.
// If the first page cannot be had, that is an error, and the copy stays as it was.
func (c Copy) Refresh(outer context.Context, request Request) (stopped string, err error) {
	ctx, cancel := context.WithTimeout(outer, crawlTime)
	defer cancel()
	cr := &crawl{Request: request, client: NewClient(request.Start, request.AllowPrivate), copy: c, known: map[string]Page{}, seen: map[string]bool{}}
	before := c.Pages()
	for _, p := range before {
		if _, err := os.Stat(c.Path(p)); err == nil && p.Hash != "" {
			cr.known[cmp.Or(p.Asked, p.URL)] = p
		}
	}
	first := cr.fetch(ctx, request.Start)
	if first.err != nil {
		return "", fmt.Errorf("%s: %w", request.Start, first.err)
	}
	followsLinks, err := cr.begin(ctx, first)
	if err != nil {
		return "", err
	}
	if stopped, err = cr.run(ctx, followsLinks); cmp.Or(outer.Err(), err) != nil {
		return "", cmp.Or(outer.Err(), err)
	}
	for _, p := range before { // what was not reached in time is not gone
		if stopped != "" && len(cr.pages) < cr.MaxPages && p.Hash != "" && !cr.seen[p.Hash] && !slices.ContainsFunc(cr.pages, func(q Page) bool { return q.URL == p.URL }) {
			cr.pages = append(cr.pages, p)
		}
	}
	return stopped, c.save(cr.pages)
}

// begin takes the first page, and finds how to reach the others.
func (c *crawl) begin(ctx context.Context, first fetched) (followsLinks bool, err error) {
	start := first.reply.URL
	c.prefix = &url.URL{Scheme: start.Scheme, Host: start.Host, Path: strings.TrimSuffix(start.Path, "/") + "/"}
	name := strings.ToLower(path.Base(start.Path))
	isMap := strings.HasPrefix(name, "sitemap") && strings.Contains(name, ".xml")
	if document.Type(name, "") != "" && !strings.HasSuffix(start.Path, "/") || isMap {
		c.prefix.Path = strings.TrimSuffix(path.Dir(start.Path), "/") + "/"
	}
	c.seen[c.Start.String()], c.seen[start.String()] = true, true
	switch {
	case isMap:
		c.enqueue(c.mapped(ctx, []*url.URL{start}))
		return false, nil
	case c.MaxPages == 1:
	case name == "llms.txt":
		c.enqueue(c.inside(document.Links(start, "text/markdown", first.reply.Body)))
	case document.Type(name, first.reply.MediaType) == "html":
		c.enqueue(c.listed(ctx))
		followsLinks = len(c.queue) == 0
	}
	return followsLinks, c.take(first, followsLinks)
}

// run fetches the queue, a few pages at once. They are taken in order, so a limit always cuts at the same page.
func (c *crawl) run(ctx context.Context, followsLinks bool) (stopped string, err error) {
	width, pause := workers, time.Duration(0)
	if rules, err := c.client.rules(ctx, c.prefix); err == nil && rules.FindGroup(agentName).CrawlDelay > 0 {
		width, pause = 1, rules.FindGroup(agentName).CrawlDelay
	}
	for asked := 0; len(c.queue) > 0; {
		select {
		case <-ctx.Done():
			return fmt.Sprint(crawlTime.Minutes(), " minutes"), nil
		case <-time.After(pause):
		}
		if len(c.pages) >= c.MaxPages || asked > 4*c.MaxPages { // broken links and copies count too, in the end
			return fmt.Sprint(c.MaxPages, " pages"), nil
		} else if c.size > maxSiteSize {
			return fmt.Sprint(maxSiteSize>>20, " MiB"), nil
		}
		batch := make([]fetched, min(width, len(c.queue), c.MaxPages-len(c.pages)))
		var wait sync.WaitGroup
		for i := range batch {
			wait.Go(func() { batch[i] = c.fetch(ctx, c.queue[i]) })
		}
		wait.Wait()
		c.queue, asked = c.queue[len(batch):], asked+len(batch)
		for _, f := range batch {
			if errors.Is(f.err, statusError(http.StatusTooManyRequests)) {
				return "the server's rate", nil
			} else if err := c.take(f, followsLinks); err != nil {
				return "", err
			}
		}
		c.Progress(int64(len(c.pages)), int64(c.MaxPages))
	}
	return "", nil
}

type fetched struct {
	asked string
	reply Reply
	err   error
}

func (c *crawl) fetch(ctx context.Context, u *url.URL) fetched {
	f := fetched{asked: u.String()}
	known := c.known[f.asked]
	f.reply, f.err = c.client.get(ctx, u, known.Validators, func(u *url.URL) error {
		if c.prefix != nil && !c.holds(u) {
			return errOutside
		}
		return c.client.permit(ctx, u)
	})
	if f.reply.Unchanged {
		f.reply.MediaType, f.reply.Validators = known.MediaType, known.Validators
		f.reply.Body, f.err = os.ReadFile(c.copy.Path(known))
	}
	return f
}

// take records what became of one address.
func (c *crawl) take(f fetched, followsLinks bool) (err error) {
	p, isKnown := c.known[f.asked]
	switch {
	case errors.Is(f.err, errOutside), errors.Is(f.err, statusError(http.StatusNotFound)), errors.Is(f.err, statusError(http.StatusGone)):
		return nil
	case f.err != nil && (!isKnown || errors.Is(f.err, errForbidden)):
		c.pages = append(c.pages, Page{URL: f.asked, Cause: "was not fetched: " + f.err.Error()})
		return nil
	case f.err != nil: // the copy serves until the server is well
		f.reply.URL, _ = url.Parse(p.URL)
		f.reply.MediaType = p.MediaType
		f.reply.Body, _ = os.ReadFile(c.copy.Path(p))
	case document.Type(f.reply.URL.Path, f.reply.MediaType) == "":
		return nil
	case !f.reply.Unchanged:
		if p, err = c.copy.put(f.reply); err != nil {
			return err
		}
	}
	if p.URL != f.asked {
		p.Asked = f.asked
	}
	if c.size += len(f.reply.Body); c.seen[p.Hash] || slices.ContainsFunc(c.pages, func(q Page) bool { return q.URL == p.URL }) {
		return nil
	}
	c.pages, c.seen[p.Hash], c.seen[p.URL] = append(c.pages, p), true, true
	if followsLinks && f.reply.URL != nil {
		links := document.Links(f.reply.URL, f.reply.MediaType, f.reply.Body)
		for _, link := range links { // there is no end to a site's searches and sortings
			link.RawQuery, link.ForceQuery = "", false
		}
		c.enqueue(c.inside(links))
	}
	return nil
}

func (c *crawl) holds(u *url.URL) bool {
	return u.Host == c.prefix.Host && (u.Scheme == "https" || u.Scheme == "http") && strings.HasPrefix(path.Clean(u.Path)+"/", c.prefix.Path)
}

// assets are the extensions of what a page links to, and is no documentation.
const assets = " css js json xml rss atom svg ico png jpg jpeg gif webp mp3 mp4 webm woff woff2 zip gz tgz bz2 xz exe msi dmg pkg deb rpm whl jar "

// inside returns the links that belong to the site.
func (c *crawl) inside(links []*url.URL) []*url.URL {
	return slices.DeleteFunc(links, func(u *url.URL) bool {
		extension := " " + strings.ToLower(strings.TrimPrefix(path.Ext(u.Path), ".")) + " "
		return !c.holds(canonical(u)) || strings.Contains(assets, extension) || !c.Takes(strings.TrimPrefix(u.Path, c.prefix.Path))
	})
}

func (c *crawl) enqueue(links []*url.URL) {
	for _, u := range links {
		if !c.seen[u.String()] {
			c.queue, c.seen[u.String()] = append(c.queue, u), true
		}
	}
}
