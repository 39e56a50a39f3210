package document

import (
	"fmt"
	"slices"
	"strings"

	"git-docmancer/tree/library"
)

// A builder gathers an outline, section by section.
type builder struct {
	library.Outline
	text strings.Builder // of the last section
	size int
	err  error // once there is too much, and nothing more is taken
}

func (b *builder) take(size int) bool {
	if b.size += size; b.size > maxText && b.err == nil {
		b.err = fmt.Errorf("holds more than %d MiB of text; split it", maxText>>20)
	}
	return b.err == nil
}

// open ends the last section, and starts another.
func (b *builder) open(s library.Section) {
	const overhead = 64 // a million empty headings are no cheaper than their size in text
	if b.take(len(s.Heading) + overhead) {
		b.close()
		b.Sections = append(b.Sections, s)
		b.write(s.Text)
	}
}

func (b *builder) close() {
	if len(b.Sections) > 0 {
		b.Sections[len(b.Sections)-1].Text = b.text.String()
	}
	b.text.Reset()
}

func (b *builder) write(text string) {
	if len(b.Sections) == 0 {
		b.Sections = append(b.Sections, library.Section{})
	}
	if b.take(len(text)) {
		b.text.WriteString(text)
	}
}

// paragraph writes text with a blank line after it, unless it is blank itself.
func (b *builder) paragraph(text string) {
	if text = strings.TrimSpace(text); text != "" {
		b.write(text + "\n\n")
	}
}

// row returns cells as a line of a Markdown table.
func row(cells []string) string {
	for i, cell := range cells {
		cells[i] = oneLine(cell)
	}
	if !slices.ContainsFunc(cells, func(cell string) bool { return cell != "" }) {
		return ""
	}
	return "| " + strings.Join(cells, " | ") + " |\n"
}

// rule returns the line below the first row of a Markdown table.
func rule(cells int) string { return "|" + strings.Repeat("---|", cells) + "\n" }

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// outline returns the result. Its title, if none was set, is a heading that all others are within.
func (b *builder) outline() library.Outline {
	b.close()
	headed := slices.DeleteFunc(slices.Clone(b.Sections), func(s library.Section) bool { return s.Heading == "" })
	if b.Title == "" && len(headed) > 0 && headed[0].Level == 1 && !library.IsCode(b.Type) &&
		!slices.ContainsFunc(headed[1:], func(s library.Section) bool { return s.Level <= 1 }) {
		b.Title = headed[0].Heading
	}
	return b.Outline
}

// A mark is where a section starts in a text that keeps its lines.
type mark struct {
	line    int // from 0
	skip    int // how many lines there are the heading, and no text
	level   int
	heading string
	anchor  string
}

// divide makes sections of lines, at marks that are in order.
func (b *builder) divide(lines []string, marks []mark) {
	marks = slices.Insert(marks, 0, mark{})
	for i, m := range marks {
		end := len(lines)
		if i+1 < len(marks) {
			end = marks[i+1].line
		}
		for m.heading == "" && m.line < end && strings.TrimSpace(lines[m.line]) == "" {
			m.line++
		}
		if m.heading != "" || m.line < end {
			b.open(library.Section{Level: m.level, Heading: m.heading, Anchor: m.anchor, Place: library.Place{Line: m.line + 1}})
			b.write(strings.Repeat("\n", m.skip) + strings.Join(lines[min(m.line+m.skip, end):end], "\n"))
		}
	}
}
