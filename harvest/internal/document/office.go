package document

import (
	"cmp"
	"strconv"
	"strings"

	"git-docmancer/tree/library"
)

// A flow gathers the paragraphs and tables that Word and PowerPoint files have in common.
type flow struct {
	*builder
	line      strings.Builder
	cells     []string
	tables    int // how deep in them
	rows      int
	paragraph func(text string) // takes one that is in no table
}

func (f *flow) start(name string, e element) {
	switch name {
	case "tbl":
		if f.tables++; f.tables == 1 {
			f.rows = 0
		}
	case "br", "cr":
		f.line.WriteByte('\n')
	case "tab":
		if len(e.Attr) == 0 { // otherwise it sets a stop
			f.line.WriteByte('\t')
		}
	case "noBreakHyphen":
		f.line.WriteByte('-')
	}
}

func (f *flow) end(name, text string) {
	switch {
	case name == "t":
		f.line.WriteString(text)
	case name == "p" && f.tables > 0:
		f.line.WriteByte(' ')
	case name == "p":
		f.paragraph(strings.TrimSpace(f.line.String()))
		f.line.Reset()
	case name == "tc" && f.tables == 1:
		f.cells = append(f.cells, f.line.String())
		f.line.Reset()
	case name == "tr" && f.tables == 1:
		if line := row(f.cells); line != "" {
			if f.write(line); f.rows == 0 {
				f.write(rule(len(f.cells)))
			}
			f.rows++
		}
		f.cells = nil
	case name == "tbl":
		if f.tables--; f.tables == 0 {
			f.write("\n")
		}
	}
}

// The levels of paragraph styles, besides those of headings.
const (
	titleStyle    = -1
	contentsStyle = -2
)

// styleLevel goes by the names that Word gives its own styles in every language.
func styleLevel(name string) int {
	name = strings.ToLower(strings.TrimSpace(name))
	if digit, found := strings.CutPrefix(name, "heading "); found {
		level, _ := strconv.Atoi(digit)
		return max(level, 0)
	} else if name == "title" {
		return titleStyle
	} else if strings.HasPrefix(name, "toc ") || strings.HasPrefix(name, "contents ") {
		return contentsStyle
	}
	return 0
}

func outlineLevel(value string) int {
	const bodyText = 9
	if level, err := strconv.Atoi(value); err == nil && level >= 0 && level < bodyText {
		return level + 1
	}
	return 0
}

// styled writes a paragraph as its level asks.
func (b *builder) styled(level int, text string) {
	switch {
	case text == "" || level == contentsStyle:
	case level > 0:
		b.open(library.Section{Level: level, Heading: text})
	case level == titleStyle && len(b.Sections) <= 1:
		b.Title = text
		fallthrough
	default:
		b.paragraph(text)
	}
}

func readDOCX(in *input, a archive) error {
	main, related, err := a.office(in)
	if err != nil {
		return err
	}
	levels, parents, style := map[string]int{}, map[string]string{}, ""
	err = a.scanIfThere(related["styles"], scanner{start: func(name string, e element) {
		switch name {
		case "style":
			style = e.get("styleId")
		case "name":
			levels[style] = styleLevel(e.get("val"))
		case "basedOn":
			parents[style] = e.get("val")
		case "outlineLvl":
			levels[style] = cmp.Or(levels[style], outlineLevel(e.get("val")))
		}
	}})
	level, marker := 0, ""
	f := &flow{builder: &in.builder, paragraph: func(text string) {
		if level == 0 && text != "" {
			text = marker + text
		}
		in.styled(level, text)
	}}
	s := scanner{end: f.end, start: func(name string, e element) {
		switch f.start(name, e); name {
		case "p":
			level, marker = 0, ""
		case "pStyle":
			level = cmp.Or(levels[e.get("val")], max(levels[parents[e.get("val")]], 0))
		case "outlineLvl":
			level = cmp.Or(level, outlineLevel(e.get("val")))
		case "numPr":
			marker = "- "
		}
	}}
	if err = cmp.Or(err, a.scan(main, s)); err != nil {
		return err
	}
	for _, notes := range []string{"Footnotes", "Endnotes", "Comments"} {
		opened := false
		f.paragraph = func(text string) {
			if !opened && text != "" {
				in.open(library.Section{Level: 2, Heading: notes})
				opened = true
			}
			in.paragraph(text)
		}
		err = cmp.Or(err, a.scanIfThere(related[strings.ToLower(notes)], s))
	}
	return err
}

func readPPTX(in *input, a archive) error {
	main, related, err := a.office(in)
	if err != nil {
		return err
	}
	var slides []string
	seen := map[string]bool{}
	err = a.scan(main, scanner{start: func(name string, e element) {
		if slide := related[e.reference()]; name == "sldId" && !seen[slide] {
			slides, seen[slide] = append(slides, slide), true
		}
	}})
	for i, slide := range slides {
		if err = cmp.Or(err, in.err, in.ctx.Err()); err != nil {
			return err
		}
		in.open(library.Section{Level: 1, Place: library.Place{Page: i + 1}})
		var title, role string
		f := &flow{builder: &in.builder, paragraph: func(text string) {
			if role == "title" || role == "ctrTitle" {
				title += " " + text
			} else if !hasWord("sldNum dt ftr hdr", role) {
				in.paragraph(text)
			}
		}}
		s := scanner{end: f.end, start: func(name string, e element) {
			if f.start(name, e); name == "sp" || name == "ph" {
				role = e.get("type")
			}
		}}
		var parts map[string]string
		if parts, err = a.relations(slide); err == nil {
			err = cmp.Or(a.scan(slide, s), a.scanIfThere(parts["notesSlide"], s))
		}
		in.Sections[len(in.Sections)-1].Heading = cmp.Or(oneLine(title), "Slide "+strconv.Itoa(i+1))
		in.Title = cmp.Or(in.Title, oneLine(title))
	}
	return err
}
