package index

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// Sentences yields the sentences and lines of text, each with the space after it. Joined, they are text.
func Sentences(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for start, at := 0, 0; start < len(text); {
			end := len(text)
			if mark := strings.IndexAny(text[at:], ".?!\n。？！"); mark >= 0 {
				r, size := utf8.DecodeRuneInString(text[at+mark:])
				at += mark + size
				if end = len(text) - len(strings.TrimLeft(text[at:], " \t\r\n")); end == at && end < len(text) && r != '\n' && size == 1 {
					continue // as in "v1.2"
				}
			}
			if !yield(text[start:end]) {
				return
			}
			start, at = end, end
		}
	}
}

// IsQuestion reports whether text ends by asking something.
func IsQuestion(text string) bool {
	text = strings.TrimRight(text, " \t\r\n)*_")
	return strings.HasSuffix(text, "?") || strings.HasSuffix(text, "？")
}

// BreakBefore returns the best place to end a part of text that has at most
// size bytes: after a paragraph, else a line, a sentence or a word.
func BreakBefore(text string, size int) int {
	if len(text) <= size {
		return len(text)
	}
	for _, mark := range []string{"\n\n", "\n", ". ", "。", " "} {
		if at := strings.LastIndex(text[:size], mark); at >= size/2 {
			return at + len(mark)
		}
	}
	for size > 1 && !utf8.RuneStart(text[size]) {
		size--
	}
	return size
}

// Opening returns the start of text, in about size bytes.
func Opening(text string, size int) string {
	if end := BreakBefore(text, size); end < len(text) {
		return strings.TrimSpace(text[:end]) + " …"
	}
	return text
}
