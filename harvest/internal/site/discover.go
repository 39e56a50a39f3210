package site

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/xml"
	"io"
	"net/url"
	"slices"
	"strings"

	"git-docmancer/harvest/internal/document"
)

// listed returns the pages that the site names in its llms.txt, or else in its sitemaps.
func (c *crawl) listed(ctx context.Context) []*url.URL {
	var lists, maps []*url.URL
	for _, dir := range slices.Compact([]string{c.prefix.Path, "/"}) {
		lists = append(lists, c.prefix.ResolveReference(&url.URL{Path: dir + "llms.txt"}))
		maps = append(maps, c.prefix.ResolveReference(&url.URL{Path: dir + "sitemap.xml"}))
	}
	for _, list := range lists {
		// An application answers every address with its page.
		if reply, err := c.client.Get(ctx, list); err == nil && !strings.Contains(reply.MediaType, "html") {
			if pages := c.inside(document.Links(reply.URL, "text/markdown", reply.Body)); len(pages) > 0 {
				return pages
			}
		}
	}
	if rules, err := c.client.rules(ctx, c.prefix); err == nil {
		maps = append(maps, parseAll(c.prefix, rules.Sitemaps)...)
	}
	return c.mapped(ctx, maps)
}

// mapped returns the pages of sitemaps, and of those that they name.
func (c *crawl) mapped(ctx context.Context, maps []*url.URL) (pages []*url.URL) {
	const maxMaps = 50
	seen := map[string]bool{}
	for ; len(maps) > 0 && len(seen) < maxMaps && len(pages) <= c.MaxPages; maps = maps[1:] {
		if seen[maps[0].String()] || maps[0].Host != c.prefix.Host {
			continue
		}
		seen[maps[0].String()] = true
		reply, err := c.client.Get(ctx, maps[0])
		if err != nil {
			continue
		}
		var body io.Reader = bytes.NewReader(reply.Body)
		if unpacked, err := gzip.NewReader(bytes.NewReader(reply.Body)); err == nil {
			body = io.LimitReader(unpacked, 2*maxPageSize)
		}
		var sitemap struct {
			Pages []string `xml:"url>loc"`
			Maps  []string `xml:"sitemap>loc"`
		}
		_ = xml.NewDecoder(body).Decode(&sitemap) // what was read before any damage still counts
		pages, maps = append(pages, c.inside(parseAll(reply.URL, sitemap.Pages))...), append(maps, parseAll(reply.URL, sitemap.Maps)...)
	}
	return pages
}

func parseAll(base *url.URL, links []string) (parsed []*url.URL) {
	for _, link := range links {
		if u, err := base.Parse(strings.TrimSpace(link)); err == nil {
			parsed = append(parsed, u)
		}
	}
	return parsed
}
