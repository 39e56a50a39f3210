package document

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"git-docmancer/tree/library"
)

// lettersOf is what two printings of a line have in common, whatever their numbers and spacing.
func lettersOf(line string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, line)
}

// dotLeader joins an entry of a table of contents or an index to its page.
var dotLeader = pattern(`(?:\. ?){5,} *[\divxlc, ]+$`)

// dropRunningLines takes out page numbers, tables of contents, and the headers and footers that most pages have.
func dropRunningLines(pages []string) {
	const fewPages = 4
	counts := map[string]int{}
	for _, page := range pages {
		first, _, _ := strings.Cut(page, "\n")
		if last := page[strings.LastIndexByte(page, '\n')+1:]; last != first {
			counts[lettersOf(first)]++
			counts[lettersOf(last)]++
		}
	}
	for i, page := range pages {
		lines := strings.Split(page, "\n")
		for _, edge := range []int{0, len(lines) - 1} {
			if count := counts[lettersOf(lines[edge])]; count >= fewPages && 3*count > len(pages) && len(lines) > 2 {
				lines[edge] = ""
			}
		}
		pages[i] = strings.Join(slices.DeleteFunc(lines, func(line string) bool {
			return line == "" || (strings.Contains(line, "....") || strings.Contains(line, ". . .")) && dotLeader().MatchString(line)
		}), "\n")
	}
}

// addPages makes a section of each bookmark, from the line that has its title. Without bookmarks each page is one.
func (b *builder) addPages(pages []string, bookmarks []library.Section) {
	level, hasBookmarks := 0, len(bookmarks) > 0
	for i, page := range pages {
		next := library.Section{Level: level, Place: library.Place{Page: i + 1}}
		if !hasBookmarks && page != "" {
			next.Level, next.Heading, next.Anchor = 1, "Page "+strconv.Itoa(i+1), "page="+strconv.Itoa(i+1)
		}
		lines := strings.Split(page, "\n")
		for ; len(bookmarks) > 0 && bookmarks[0].Page <= i+1; bookmarks = bookmarks[1:] {
			at, count := findTitle(lines, bookmarks[0].Heading)
			next.Text = strings.Join(lines[:at], "\n")
			b.open(next)
			next, level, lines = bookmarks[0], bookmarks[0].Level, lines[at+count:]
		}
		next.Text = strings.Join(lines, "\n")
		b.open(next)
	}
}

// findTitle returns the line at which a heading is printed, and how many it takes. Failing that it is the first, and none.
func findTitle(lines []string, title string) (at, count int) {
	want := lettersOf(title)
	for i, line := range lines {
		have := lettersOf(line)
		switch {
		case have == "" || want == "":
		case have == want:
			return i, 1
		case i+1 < len(lines) && strings.HasPrefix(want, have) && have+lettersOf(lines[i+1]) == want:
			return i, 2
		}
	}
	return max(slices.IndexFunc(lines, func(line string) bool { return want != "" && strings.HasPrefix(lettersOf(line), want) }), 0), 0
}
