package document

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"git-docmancer/tree/library"
)

var furnitureNames = sync.OnceValue(func() []string { return slices.Sorted(strings.FieldsSeq(furniture)) })

func isFurnitureName(name string) bool {
	_, found := slices.BinarySearch(furnitureNames(), strings.ToLower(name))
	return found
}

func readHTML(in *input) error {
	p, err := parsePage(in.data, in.mediaType)
	if err == nil {
		err = p.clean()
	}
	if err != nil {
		return err
	}
	in.Title = oneLine(cmp.Or(textOf(first(p.content, is(atom.H1))), textOf(first(p.root, is(atom.Title)))))
	in.addPage(p)
	return nil
}

func (b *builder) addPage(p page) {
	w := &htmlWriter{builder: b}
	w.children(p.content)
	w.flush()
}

// An htmlWriter turns elements into sections of plain Markdown. It is several times as
// fast as a faithful converter, and leaves out what nobody searches for, such as links' targets.
type htmlWriter struct {
	*builder
	line   []byte // of the current paragraph
	marker string // of the list item that it starts
	level  int    // of the current section
	lists  int    // how deep in them
	terms  int    // likewise, in definitions
}

const termLevel = 10 // below every heading

func (w *htmlWriter) flush() {
	if text := strings.TrimSpace(string(w.line)); text != "" {
		w.write(w.marker + text + "\n\n")
		w.marker = ""
	}
	w.line = w.line[:0]
}

func (w *htmlWriter) words(text string) {
	for i := range len(text) {
		if c := text[i]; c > ' ' {
			w.line = append(w.line, c)
		} else if len(w.line) > 0 && w.line[len(w.line)-1] > ' ' {
			w.line = append(w.line, ' ')
		}
	}
}

func (w *htmlWriter) children(n *html.Node) {
	for child := n.FirstChild; child != nil && w.err == nil; child = child.NextSibling {
		switch child.Type {
		case html.TextNode:
			w.words(child.Data)
		case html.ElementNode:
			w.element(child)
		}
	}
}

func (w *htmlWriter) element(n *html.Node) {
	switch n.DataAtom {
	case atom.Span, atom.A, atom.Em, atom.Strong, atom.B, atom.I, atom.U, atom.S, atom.Small, atom.Sub, atom.Sup, atom.Var, atom.Cite,
		atom.Abbr, atom.Dfn, atom.Mark, atom.Q, atom.Time, atom.Font, atom.Label, atom.Del, atom.Ins, atom.Wbr, atom.Ruby:
		w.children(n)
		return
	case atom.Code, atom.Tt, atom.Kbd, atom.Samp:
		w.words("`" + textOf(n) + "`")
		return
	case atom.Br:
		w.line = append(w.line, '\n')
		return
	case atom.Img:
		w.words(" " + attribute(n, "alt") + " ")
		return
	}
	w.flush()
	switch n.DataAtom {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		if heading := oneLine(textOf(n)); heading != "" {
			w.level = int(n.Data[1] - '0')
			w.open(library.Section{Level: w.level, Heading: heading, Anchor: anchorOf(n)})
		}
	case atom.Pre:
		w.write("```\n" + strings.Trim(textOf(n), "\n") + "\n```\n\n")
	case atom.Ul, atom.Ol:
		w.list(n)
	case atom.Dl:
		w.definitions(n)
	case atom.Table:
		w.table(n)
	default:
		w.children(n)
	}
	w.flush()
}

// anchorOf returns the id of a heading, of a link in it, or of the section that it starts.
func anchorOf(n *html.Node) string {
	name := func(n *html.Node) string { return cmp.Or(attribute(n, "id"), attribute(n, "name")) }
	if inner := first(n, func(n *html.Node) bool { return name(n) != "" }); name(n) == "" && inner != nil {
		return name(inner)
	} else if name(n) == "" && (n.Parent.DataAtom == atom.Section || hasClass(n.Parent, "section")) && first(n.Parent, is(n.DataAtom)) == n {
		return name(n.Parent)
	}
	return name(n)
}

func (w *htmlWriter) list(n *html.Node) {
	if w.lists == 0 && isIndex(n) {
		return
	}
	w.lists++
	number := 0
	for item := range n.ChildNodes() {
		if item.DataAtom == atom.Li {
			if number, w.marker = number+1, "- "; n.DataAtom == atom.Ol {
				w.marker = strconv.Itoa(number) + ". "
			}
		}
		if item.Type == html.ElementNode {
			w.element(item)
		}
	}
	w.lists, w.marker = w.lists-1, ""
}

// isIndex reports whether a list is many links and little else.
func isIndex(list *html.Node) bool {
	const manyLinks = 5
	links, linked := 0, 0
	for n := range list.Descendants() {
		if n.DataAtom == atom.A {
			links, linked = links+1, linked+len(oneLine(textOf(n)))
		}
	}
	return links >= manyLinks && 10*(linked+links) >= 9*len(oneLine(textOf(list)))
}

// definitions makes a section of each function, option or term that a list defines.
func (w *htmlWriter) definitions(list *html.Node) {
	term := first(list, is(atom.Dt))
	if term == nil || hasClass(list, "field-list footnote citation") || attribute(term, "id") == "" && w.terms+w.lists > 0 {
		w.children(list)
		return
	}
	outer := w.level
	w.terms++
	var next library.Section
	for n := range list.ChildNodes() {
		if n.DataAtom == atom.Dt { // several may share one definition
			text := oneLine(textOf(n))
			name, _, isCall := strings.Cut(text, "(")
			if isCall = isCall && name != "" && !strings.HasSuffix(name, " ") && attribute(n, "id")+next.Anchor != ""; isCall {
				next.Text += "`" + text + "`\n\n"
			} else {
				name = text
			}
			if !hasWord(strings.ReplaceAll(next.Heading, ",", ""), name) {
				next.Heading = strings.TrimPrefix(next.Heading+", "+name, ", ")
			}
			next.Anchor = cmp.Or(next.Anchor, anchorOf(n))
		} else if n.Type == html.ElementNode {
			if next.Heading != "" {
				w.level = termLevel + w.terms
				next.Level = w.level
				w.open(next)
			}
			next = library.Section{}
			w.element(n)
		}
	}
	w.terms, w.level = w.terms-1, outer
	w.open(library.Section{Level: outer, Text: next.Heading})
}

func (w *htmlWriter) table(n *html.Node) {
	if first(n, is(atom.Table, atom.Pre, atom.H1, atom.H2, atom.H3, atom.Dl, atom.Ul)) != nil { // it lays the page out
		w.children(n)
		return
	}
	w.paragraph(oneLine(textOf(first(n, is(atom.Caption)))))
	isFirst := true
	for tr := range n.Descendants() {
		if tr.DataAtom != atom.Tr {
			continue
		}
		var cells []string
		for cell := range tr.ChildNodes() {
			if cell.Type == html.ElementNode {
				cells = append(cells, textOf(cell))
			}
		}
		line := row(cells)
		if w.write(line); isFirst && line != "" {
			w.write(rule(len(cells)))
			isFirst = false
		}
	}
	w.write("\n")
}
