package library

import (
	"cmp"
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"git-docmancer/tree/internal/index"
	"git-docmancer/tree/redact"
)

// An Outline is a document of any format, as its sections in their order.
type Outline struct {
	Title    string // "" if it has only the name of its file
	Type     string // such as "html" or "go"
	Sections []Section
}

// A Section is a heading, class or function with its own text. Those of a higher level that follow
// are within it. One without a heading goes on with the last that has at most its level.
type Section struct {
	Level   int
	Heading string
	Anchor  string // the document's own name for it, if it has one
	Text    string
	Place   // where Text starts
}

// A Place is where something stands in a document. Either number may be 0, for unknown.
type Place struct {
	Line int `json:"line,omitempty"` // of a spreadsheet: the row
	Page int `json:"page,omitempty"` // of a presentation: the slide
}

// In says a place as people do for a type of document: "page 3", or "" if it is unknown.
func (p Place) In(documentType string) string {
	switch {
	case p.Page > 0 && documentType == "pptx":
		return "slide " + strconv.Itoa(p.Page)
	case p.Page > 0:
		return "page " + strconv.Itoa(p.Page)
	case p.Line > 0 && documentType == "xlsx":
		return "row " + strconv.Itoa(p.Line)
	case p.Line > 0:
		return "line " + strconv.Itoa(p.Line)
	}
	return ""
}

// after returns the place that is reached at the end of text.
func (p Place) after(text string) Place {
	if p.Line > 0 {
		p.Line += strings.Count(text, "\n")
	}
	return p
}

// A Document is one that the library holds.
type Document struct {
	Source     string `json:"source"` // an absolute path, or a URL
	Title      string `json:"title"`
	Type       string `json:"type"`
	Collection string `json:"collection,omitempty"`
}

// Sizes in bytes.
const (
	passageSize = 2000
	volumeSize  = 1 << 20 // a longer document is several groups of the index, which bounds the memory of indexing
	headingSize = 200
)

// A passage is a section, or a part of a long one, as the index holds it.
type passage struct {
	Anchor string `json:"anchor,omitempty"` // of its section
	Starts bool   `json:"starts,omitempty"` // whether it is the first of its section
	Place

	headings []string // outermost first
	text     string   // with the blank lines around it, which count as lines
}

// The prefixes of a group's names.
const (
	sourceName = "s"
	typeName   = "t"
)

func passageOf(doc index.Doc) passage {
	p := passage{text: doc.Text, headings: []string{}}
	_ = json.Unmarshal(doc.Data, &p) // ours; at worst it has no place
	if doc.Heading != "" {
		p.headings = strings.Split(doc.Heading, "\n")
	}
	return p
}

// fragment returns what, after a "#", leads Read to the passage.
func (p passage) fragment() string {
	switch {
	case p.Starts:
		return p.Anchor
	case p.Page > 0:
		return "page=" + strconv.Itoa(p.Page)
	case p.Line > 0:
		return "L" + strconv.Itoa(p.Line)
	}
	return cmp.Or(p.Anchor, top)
}

// top is the anchor of what precedes the first heading.
const top = "top"

func (o Outline) passages() (passages []passage) {
	type open struct {
		level           int
		heading, anchor string
	}
	var stack []open
	taken := map[string]int{top: 1}
	for _, s := range o.Sections {
		heading := tidyHeading(s.Heading)
		stack = slices.DeleteFunc(stack, func(above open) bool { return above.level > s.Level || above.level == s.Level && heading != "" })
		if heading != "" {
			anchor, _ := redact.Text(s.Anchor)
			anchor = cmp.Or(anchor, slug(heading))
			if taken[anchor]++; taken[anchor] > 1 {
				anchor += "-" + strconv.Itoa(taken[anchor]-1)
			}
			stack = append(stack, open{s.Level, heading, anchor})
		} else if strings.TrimSpace(s.Text) == "" {
			continue
		}
		p := passage{Anchor: top, Starts: heading != "" || len(passages) == 0, Place: s.Place}
		for _, above := range stack {
			p.headings, p.Anchor = append(p.headings, above.heading), above.anchor
		}
		text, _ := redact.Text(s.Text)
		for rest := strings.TrimRightFunc(text, unicode.IsSpace); ; p.Starts, p.Place = false, p.after(p.text) {
			even := len(rest) / (1 + max(len(rest)-1, 0)/passageSize)
			end := index.BreakBefore(rest, min(passageSize, even+passageSize/4))
			p.text, rest = rest[:end], rest[end:]
			if passages = append(passages, p); rest == "" {
				break
			}
		}
	}
	return passages
}

func tidyHeading(heading string) string {
	heading, _ = redact.Text(strings.Join(strings.Fields(heading), " "))
	return index.Opening(heading, headingSize)
}

// slug is the anchor that GitHub gives a heading.
func slug(heading string) string {
	return cmp.Or(strings.Map(func(r rune) rune {
		if r == ' ' {
			return '-'
		} else if r == '-' || r == '_' || unicode.In(r, unicode.L, unicode.N, unicode.M) {
			return unicode.ToLower(r)
		}
		return -1
	}, heading), "section")
}

// String returns the document as Markdown, or code as it stands, with its secrets redacted.
func (o Outline) String() string { return render(o.passages(), o.Type) }

// groups returns a document as the index holds it, with its secrets redacted.
func (o Outline) groups(e Entry) (groups []index.Group) {
	name := path.Base(filepath.ToSlash(e.Source))
	document := Document{Source: e.Source, Title: cmp.Or(tidyHeading(o.Title), name), Type: o.Type}
	data, _ := json.Marshal(document) // strings always encode
	size := volumeSize
	passages := o.passages()
	for _, p := range passages {
		if size >= volumeSize {
			size, groups = 0, append(groups, index.Group{
				Key: volumeKey(e.Source, len(groups)), Stamp: e.Stamp, Names: []string{sourceName + e.Source, typeName + o.Type},
				Title: document.Title + "\n" + strings.TrimSuffix(name, path.Ext(name)) + "\n" + lead(passages), Data: data,
			})
		}
		doc := index.Doc{Heading: strings.Join(p.headings, "\n"), Text: p.text}
		doc.Data, _ = json.Marshal(p)
		last := &groups[len(groups)-1]
		last.Docs, size = append(last.Docs, doc), size+len(doc.Heading)+len(doc.Text)+len(doc.Data)
	}
	return groups
}

// lead returns the first paragraph of prose, which says what a document is about more often than not.
func lead(passages []passage) string {
	const reach, fewWords = 3, 4
	for _, p := range passages[:min(len(passages), reach)] {
		for paragraph := range strings.SplitSeq(p.text, "\n\n") {
			if len(strings.Fields(paragraph)) >= fewWords && !strings.Contains(paragraph, "```") {
				return index.Opening(paragraph, headingSize)
			}
		}
	}
	return ""
}

// volumeKey sorts a document's groups into their order.
func volumeKey(source string, number int) string {
	return source + "\x00" + strconv.Itoa(100000+number)
}

func sourceOf(key string) string {
	source, _, _ := strings.Cut(key, "\x00")
	return source
}
