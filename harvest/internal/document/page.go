package document

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A page is HTML, with what is its own told from what every page of its site has.
type page struct {
	root    *html.Node
	content *html.Node
}

func parsePage(data []byte, mediaType string) (page, error) {
	text, err := decode(data, mediaType)
	if err != nil {
		return page{}, err
	}
	if strings.Count(text, "<") > maxTags {
		return page{}, fmt.Errorf("has more than %d tags; split it", maxTags)
	}
	root, err := html.Parse(strings.NewReader(text))
	if err != nil {
		return page{}, fmt.Errorf("is not readable as HTML: %w", err)
	}
	return page{root: root}, nil
}

func attribute(n *html.Node, key string) string {
	for _, a := range n.Attr {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}

func hasClass(n *html.Node, classes string) bool {
	for class := range strings.FieldsSeq(attribute(n, "class")) {
		if hasWord(classes, class) {
			return true
		}
	}
	return false
}

func first(n *html.Node, accept func(*html.Node) bool) *html.Node {
	for d := range n.Descendants() {
		if d.Type == html.ElementNode && accept(d) {
			return d
		}
	}
	return nil
}

func is(tags ...atom.Atom) func(*html.Node) bool {
	return func(n *html.Node) bool { return slices.Contains(tags, n.DataAtom) }
}

func textOf(n *html.Node) string {
	if n == nil {
		return ""
	}
	var b strings.Builder
	for d := range n.Descendants() {
		if d.Type == html.TextNode {
			b.WriteString(d.Data)
		} else if d.DataAtom == atom.Br || d.DataAtom == atom.P || d.DataAtom == atom.Li {
			b.WriteByte('\n')
		}
	}
	return b.String()
}

// errNeedsScripts is the cause for a page that a browser would fill.
var errNeedsScripts = errors.New("is empty without JavaScript; look for the site's llms.txt or its Markdown source")

// clean finds the page's own content, and takes navigation and footers out of it.
func (p *page) clean() error {
	hasScripts := first(p.root, is(atom.Script)) != nil
	p.content = first(p.root, func(n *html.Node) bool { return n.DataAtom == atom.Main || attribute(n, "role") == "main" })
	inMain := p.content != nil
	if !inMain {
		if p.content = first(p.root, is(atom.Body)); p.content == nil {
			return errors.New("is a frame set; add the pages in its frames")
		}
	}
	prune(p.content, inMain)
	const fewWords, fewBytes = 5, 40 // "Loading…", or a plea to turn scripts on
	size := 0
	for n := range p.content.Descendants() {
		if n.Type == html.TextNode {
			if size += len(strings.TrimSpace(n.Data)); size > fewBytes {
				return nil
			}
		}
	}
	if hasScripts && len(strings.Fields(textOf(p.content))) < fewWords {
		return errNeedsScripts
	}
	return nil
}

// furniture is what sites and their generators call the parts around the content.
const furniture = "nav navbar navigation navheader navfooter menu sidebar sphinxsidebar related footer site-footer site-header page-footer " +
	"breadcrumb breadcrumbs toc table-of-contents toctree-wrapper pagination pagination-nav cookie-banner " +
	"headerlink hash-link header-anchor skip-link sr-only viewcode-link copybutton linenos"

func prune(parent *html.Node, inContent bool) {
	for n := parent.FirstChild; n != nil; {
		next := n.NextSibling
		if n.Type == html.ElementNode && isFurniture(n, inContent) {
			parent.RemoveChild(n)
		} else if n.FirstChild != nil {
			prune(n, inContent || n.DataAtom == atom.Article || n.DataAtom == atom.Section)
		}
		n = next
	}
}

func isFurniture(n *html.Node, inContent bool) bool {
	switch n.DataAtom {
	case atom.Script, atom.Style, atom.Noscript, atom.Template, atom.Svg, atom.Iframe, atom.Button, atom.Select, atom.Dialog, atom.Nav, atom.Footer:
		return true
	case atom.Aside, atom.Header:
		if !inContent && first(n, is(atom.H1)) == nil {
			return true
		}
	}
	for _, a := range n.Attr {
		switch a.Key {
		case "role":
			if hasWord("navigation banner contentinfo search", a.Val) {
				return true
			}
		case "aria-hidden":
			if a.Val == "true" {
				return true
			}
		case "class", "id": // a section may have its heading for an id
			isNamed := a.Key == "class" || n.DataAtom == atom.Div && !hasClass(n, "section")
			if isNamed && slices.ContainsFunc(strings.Fields(a.Val), isFurnitureName) && first(n, is(atom.H1, atom.Article)) == nil {
				return true
			}
		}
	}
	return false
}

// Markdown returns a page's own content as Markdown, with its links.
func (p *Parser) Markdown(ctx context.Context, address *url.URL, mediaType string, data []byte) (string, error) {
	if Type(address.Path, mediaType) != "html" {
		outline, err := p.Parse(ctx, address.Path, mediaType, data)
		return outline.String(), err
	}
	parsed, err := parsePage(data, mediaType)
	if err == nil {
		err = parsed.clean()
	}
	if err != nil {
		return "", err
	}
	plugins := converter.WithPlugins(base.NewBasePlugin(), commonmark.NewCommonmarkPlugin(), table.NewTablePlugin())
	text, err := converter.NewConverter(plugins).ConvertNode(parsed.content, converter.WithDomain(address.String()))
	return string(text), err
}

var markdownLink = pattern(`\]\(([^)\s]+)|(?m)^(?:- )?(https?://\S+)`)

// Links returns where a page of HTML or Markdown leads, its navigation included.
func Links(address *url.URL, mediaType string, data []byte) (links []*url.URL) {
	add := func(link string) {
		if resolved, err := address.Parse(strings.TrimSpace(link)); err == nil && link != "" {
			links = append(links, resolved)
		}
	}
	switch Type(address.Path, mediaType) {
	case "markdown":
		for _, found := range markdownLink().FindAllSubmatch(data, -1) {
			add(string(found[1]) + string(found[2]))
		}
	case "html":
		p, err := parsePage(data, mediaType)
		if err != nil {
			return nil
		}
		for n := range p.root.Descendants() {
			if declared, err := address.Parse(attribute(n, "href")); n.DataAtom == atom.Base && err == nil {
				address = declared
			} else if n.DataAtom == atom.A && !hasWord(attribute(n, "rel"), "nofollow") {
				add(attribute(n, "href"))
			}
		}
	}
	return links
}
