// Package anchor ties what a text says to the code: it finds the paths and symbols
// that the text cites, and later tells whether they are gone or different.
//
// An anchor is "PATH", "PATH#SYMBOL" or "PATH#SYMBOL=VALUE", with PATH from the project's top.
package anchor

import (
	"bytes"
	"cmp"
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// A Citation is a path or a symbol that a text mentions.
type Citation struct {
	Path   string
	Symbol string
	Value  string // the number or Boolean that the text gives the symbol
}

// maxCitations bounds those of one text.
const maxCitations = 64

var patterns = sync.OnceValue(func() (p struct{ span, path, symbol *regexp.Regexp }) {
	p.span = regexp.MustCompile("`([^`\n]+)`(?: (?:is|=|is set to|defaults to) `?(\\d[\\d.]*\\d|\\d|true|false)\\b)?")
	p.path = regexp.MustCompile(`^[\w.@+-][\w.@+$/-]*$`)
	p.symbol = regexp.MustCompile(`^(?:\w+(?:\.|::))*([A-Za-z_]\w{4,})(\([^()]*\))?(?: ?= ?(\d[\d.]*|true|false))?$`)
	return p
})

// Cited returns what a text cites. A symbol counts only in backticks, and if it is spelled as no word is.
func Cited(text string) []Citation {
	var cited []Citation
	add := func(c Citation) {
		if len(cited) < maxCitations && !slices.Contains(cited, c) {
			cited = append(cited, c)
		}
	}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("`\"'()[],;|", r) }) {
		if word = strings.TrimRight(strings.TrimPrefix(strings.TrimPrefix(word, "**"), "mdc:"), ".:*!?"); strings.ContainsAny(word, "./") && !strings.Contains(word, "://") {
			word, _, _ = strings.Cut(strings.ReplaceAll(word, "#", ":"), ":") // a line, or a heading
			if word = strings.TrimPrefix(word, "./"); isPath(word) {
				add(Citation{Path: strings.TrimSuffix(word, "/")})
			}
		}
	}
	if !strings.Contains(text, "`") {
		return cited
	}
	for _, span := range patterns().span.FindAllStringSubmatch(text, -1) {
		if m := patterns().symbol.FindStringSubmatch(span[1]); m != nil && (m[2] != "" || isCoined(m[1])) && !strings.HasPrefix(m[1], "mcp__") { // an agent makes those names up
			add(Citation{Symbol: m[1], Value: cmp.Or(m[3], span[2])})
		}
	}
	return cited
}

func isPath(word string) bool {
	extension := strings.TrimPrefix(path.Ext(word), ".")
	isFile := extension != "" && len(extension) <= 8 && unicode.IsLower(rune(extension[0])) && len(word) > 3
	return (isFile || strings.Contains(word, "/")) && len(word) < 300 && patterns().path.MatchString(word) && !strings.Contains(word, "...")
}

// isCoined reports whether a name has an underscore or a capital inside it.
func isCoined(name string) bool {
	inner := strings.Trim(name, "_")
	return strings.Contains(inner, "_") || len(inner) > 1 && strings.ToLower(inner[1:]) != inner[1:] && strings.ToUpper(inner) != inner
}

// Split returns the parts of an anchor.
func Split(anchor string) Citation {
	file, rest, _ := strings.Cut(anchor, "#")
	symbol, value, _ := strings.Cut(rest, "=")
	return Citation{file, symbol, value}
}

// String returns the citation as an anchor.
func (c Citation) String() string {
	return strings.TrimSuffix(strings.TrimSuffix(c.Path+"#"+c.Symbol+"="+c.Value, "="), "#")
}

// Identifiers yields each run of letters, digits and underscores in code, with its offset.
func Identifiers(code []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		start := 0
		for i := 0; i <= len(code); i++ {
			if i < len(code) && (code[i] == '_' || code[i]-'0' < 10 || code[i]|0x20-'a' < 26) {
				continue
			}
			if i > start && !yield(start, code[start:i]) {
				return
			}
			start = i + 1
		}
	}
}

// lineAt returns what stands before and after a place, on its line.
func lineAt(code []byte, start, end int) (before, after string) {
	const reach = 200
	from, to := max(start-reach, 0), min(end+reach, len(code))
	rest, _, _ := bytes.Cut(code[end:to], []byte("\n"))
	return string(code[from+bytes.LastIndexByte(code[from:start], '\n')+1 : start]), string(rest)
}

// Holds reports whether code has a citation's symbol, and whether a line of that gives it the cited value, if any.
func (c Citation) Holds(code []byte) (symbol, value bool) {
	for at, name := range Identifiers(code) {
		if string(name) != c.Symbol {
			continue
		}
		_, after := lineAt(code, at, at+len(name))
		if symbol = true; c.Value == "" || givesValue(after, c.Value) {
			return true, true
		}
	}
	return symbol, false
}

func givesValue(after, value string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(after, func(r rune) bool { return r != '.' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }),
		func(word string) bool { return strings.EqualFold(word, value) })
}
