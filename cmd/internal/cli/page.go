package cli

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"git-docmancer/journal"
)

// A page is text for people. Whatever a user or an agent wrote goes onto it
// through paint or block, which take out what would steer a terminal.
type page struct {
	strings.Builder
	width   int // 0 where lines may be of any length
	colored bool
}

// A style is the parameter of a terminal's graphic rendition.
type style string

const (
	plain  style = ""
	bold   style = "1"
	dim    style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	cyan   style = "36"
)

// printable replaces control characters, and those that reverse the direction of text.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || 0x202a <= r && r <= 0x202e || 0x2066 <= r && r <= 0x2069) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func oneLine(text string) string { return printable(strings.Join(strings.Fields(text), " ")) }

// paint returns text on one line, in a style.
func (p *page) paint(s style, text string) string {
	if text = oneLine(text); !p.colored || s == plain || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[m"
}

// line writes painted parts and ends the line.
func (p *page) line(parts ...string) {
	p.WriteString(strings.TrimRight(strings.Join(parts, ""), " ") + "\n")
}

// block writes text of any length, wrapped, with a painted prefix on each line.
func (p *page) block(prefix string, s style, text string) {
	text = strings.ReplaceAll(printable(text), "\t", "    ")
	if room := p.width - ansi.StringWidth(prefix); room >= 20 {
		text = ansi.Wrap(text, room, "")
	}
	for line := range strings.SplitSeq(text, "\n") {
		if s != plain {
			line = p.paint(s, line)
		}
		p.line(prefix, line)
	}
}

// table writes rows of painted cells in columns, and cuts what is wider than the page.
func (p *page) table(indent string, rows [][]string) {
	var widths []int
	for _, row := range rows {
		widths = append(widths, make([]int, max(len(row)-len(widths), 0))...)
		for i, cell := range row[:max(len(row)-1, 0)] {
			widths[i] = max(widths[i], ansi.StringWidth(cell))
		}
	}
	for _, row := range rows {
		text := indent
		for i, cell := range row {
			text += cell + strings.Repeat(" ", max(widths[i]-ansi.StringWidth(cell), 0)+2)
		}
		if text = strings.TrimRight(text, " "); p.width > 0 {
			text = ansi.Truncate(text, p.width, "…")
		}
		p.line(text)
	}
}

// joined lists the parts that are not empty.
func joined(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

// countOf is journal.Count, but says nothing of none.
func countOf(n int, noun string) string {
	if n == 0 {
		return ""
	}
	return journal.Count(n, noun)
}

// age says how long ago a time was, or nothing if it is not known.
func age(when time.Time) string {
	const day = 24 * time.Hour
	ago := func(unit time.Duration, name string) string {
		return fmt.Sprintf("%s ago", journal.Count(int(time.Since(when)/unit), name))
	}
	switch since := time.Since(when); {
	case when.IsZero():
		return ""
	case since < -time.Hour || since >= 60*day:
		return when.Local().Format("2 Jan 2006")
	case since < time.Minute:
		return "just now"
	case since < time.Hour:
		return ago(time.Minute, "minute")
	case since < 2*day:
		return ago(time.Hour, "hour")
	default:
		return ago(day, "day")
	}
}
