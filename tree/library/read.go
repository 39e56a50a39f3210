package library

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"git-docmancer/tree"
	"git-docmancer/tree/internal/index"
)

// A Reading is a document's outline, or a part of its text.
type Reading struct {
	Document
	Address  string    `json:"address"`
	Outline  []Heading `json:"outline,omitempty"`
	Headings []string  `json:"headings,omitempty"` // above the text, outermost first
	Place
	Text string `json:"text,omitempty"` // Markdown, or code as it stands
}

// Contents returns the outline as text, with an anchor on each line.
func (r Reading) Contents() string {
	var b strings.Builder
	for _, h := range r.Outline {
		b.WriteString(strings.Repeat("  ", h.Depth-1) + h.Heading + " #" + h.Anchor + "\n")
	}
	return b.String()
}

// A Heading is an entry of an outline.
type Heading struct {
	Depth   int    `json:"depth"` // from 1
	Heading string `json:"heading"`
	Anchor  string `json:"anchor"`
	Place
}

// Read returns what an address names. That is a source, any end of one, or its path from the
// folder dir; then "#" and an anchor, a heading, "L" and a line, or "page=" and a number.
// Without a "#" it returns the outline, with the text too if whole is set or there is no heading.
func (r *Reader) Read(dir, address string, whole bool) (Reading, error) {
	at, fragment, err := r.find(dir, address)
	if err != nil {
		return Reading{}, err
	}
	passages, _, err := r.passages(at.Source, at.shard)
	if err != nil {
		return Reading{}, err
	}
	reading := Reading{Document: at.Document, Address: at.Source}
	if fragment != "" {
		if passages = section(passages, fragment); len(passages) == 0 {
			return Reading{}, tree.Hint(fmt.Errorf("%s has no section %q", tree.Tilde(at.Source), fragment), `without "#" you get its outline`)
		}
		reading.Address, reading.Headings, reading.Place = at.Source+"#"+passages[0].fragment(), passages[0].headings, passages[0].Place
	}
	for _, p := range passages {
		if fragment == "" && p.Starts && len(p.headings) > 0 {
			reading.Outline = append(reading.Outline, Heading{len(p.headings), p.headings[len(p.headings)-1], p.Anchor, p.Place})
		}
	}
	if whole || len(reading.Outline) == 0 {
		reading.Text = render(passages, at.Type)
	}
	return reading, nil
}

// passages returns those of a document, and for the key of each of its groups how many come before.
func (r *Reader) passages(source, shard string) (passages []passage, before map[string]int, err error) {
	groups, err := r.index.Whole(sourceName+source, shard)
	slices.SortFunc(groups, func(a, b index.Group) int { return cmp.Compare(a.Key, b.Key) })
	before = map[string]int{}
	for _, group := range groups {
		before[group.Key] = len(passages)
		for _, doc := range group.Docs {
			passages = append(passages, passageOf(doc))
		}
	}
	return passages, before, err
}

type shelved struct {
	Document
	shard string
}

// find returns the document of an address. A "#" may be part of a file's name, and of a heading.
func (r *Reader) find(dir, address string) (_ shelved, fragment string, _ error) {
	for end := 1; end <= len(address); end++ {
		if end < len(address) && address[end] != '#' {
			continue
		}
		switch found, err := r.named(dir, address[:end]); {
		case err != nil:
			return shelved{}, "", err
		case len(found) == 1:
			return found[0], address[min(end+1, len(address)):], nil
		case len(found) > 1:
			return shelved{}, "", tree.Hint(fmt.Errorf("%d documents are called %s", len(found), address[:end]),
				"name one, such as "+tree.Tilde(found[0].Source)+" or "+tree.Tilde(found[1].Source))
		}
	}
	return shelved{}, "", tree.Hint(fmt.Errorf("the library has no document %s", address), `"git docmancer docs list" shows what it holds`)
}

// named returns the documents that a name may stand for.
func (r *Reader) named(dir, name string) (found []shelved, _ error) {
	path := tree.Untilde(name)
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	end := "/" + strings.ToLower(filepath.ToSlash(name))
	for _, lookup := range []func(shard string) ([]index.Group, error){
		func(shard string) ([]index.Group, error) { return r.index.Find(sourceName+name, shard) },
		func(shard string) ([]index.Group, error) { return r.index.Find(sourceName+path, shard) },
		func(shard string) ([]index.Group, error) {
			return r.index.FindIf(sourceName, func(source string) bool { return strings.HasSuffix(strings.ToLower(filepath.ToSlash(source)), end) }, shard)
		},
	} {
		for _, c := range r.collections {
			groups, err := lookup(c.ID())
			if err != nil {
				return nil, err
			}
			for _, group := range groups {
				found = append(found, shelved{documentOf(group, c), c.ID()})
			}
		}
		if len(found) > 0 {
			break
		}
	}
	slices.SortStableFunc(found, func(a, b shelved) int { return cmp.Compare(a.Source, b.Source) })
	return slices.CompactFunc(found, func(a, b shelved) bool { return a.Source == b.Source }), nil
}

// section returns the passages that a fragment names: a section with those within it, a page, or the rest of a section from a line.
func section(passages []passage, fragment string) []passage {
	number := func(prefix string) int {
		digits, found := strings.CutPrefix(fragment, prefix)
		if n, err := strconv.Atoi(digits); found && err == nil {
			return n
		}
		return 0
	}
	if page := number("page="); page > 0 {
		return slices.DeleteFunc(passages, func(p passage) bool { return p.Page != page })
	}
	line, lower := number("L"), strings.ToLower(fragment)
	heading := func(p passage) string {
		return strings.ToLower(strings.Join(p.headings[max(len(p.headings)-1, 0):], ""))
	}
	for _, matches := range []func(passage) bool{
		func(p passage) bool { return p.Anchor == fragment },
		func(p passage) bool { return line > 0 && line <= p.after(strings.TrimSuffix(p.text, "\n")).Line },
		func(p passage) bool { return heading(p) == lower },
		func(p passage) bool { return strings.Contains(heading(p), lower) },
	} {
		if start := slices.IndexFunc(passages, matches); start >= 0 {
			first, end := passages[start], start+1
			for end < len(passages) && (passages[end].Anchor == first.Anchor || len(first.headings) > 0 && len(passages[end].headings) > len(first.headings)) {
				end++
			}
			return passages[start:end]
		}
	}
	return nil
}

// IsCode reports whether the text of a type of document has its headings in it, and is no Markdown.
func IsCode(documentType string) bool {
	return !slices.Contains(strings.Fields("markdown rst text rtf html pdf docx pptx xlsx csv epub mail image"), documentType)
}

func render(passages []passage, documentType string) string {
	var b strings.Builder
	for i, p := range passages {
		if i > 0 && !p.Starts && strings.TrimRight(passages[i-1].text, " \n") != passages[i-1].text { // they were cut apart
			b.WriteString(p.text)
			continue
		}
		if depth := len(p.headings); p.Starts && depth > 0 && !IsCode(documentType) {
			b.WriteString("\n\n" + strings.Repeat("#", min(depth, 6)) + " " + p.headings[depth-1])
		}
		if text := strings.TrimLeft(p.text, "\n"); text != "" {
			b.WriteString("\n\n" + text)
		}
	}
	return trimLines(b.String())
}
