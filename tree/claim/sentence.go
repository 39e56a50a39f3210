// Package claim compares what texts say, without a model: whether two are near
// copies, and whether they cannot both hold.
//
// Folding two different facts into one is the worst error, a false contradiction
// is next, and a miss is the least. So each rule is a rewriting that keeps the
// meaning, and none is a measure of likeness. The word lists are English; other
// languages are compared by their punctuation, numbers and commonest negations.
package claim

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"git-docmancer/tree/markdown"
)

// A word is one as it is compared: in lower case, without marks around it.
type word struct {
	text  string
	code  bool // whether it stands in backticks
	name  bool // whether it has a capital that no rule of spelling asks for
	comma bool // whether a pause follows
	colon bool // whether ":" or "=" follows

	passive bool // whether it is a participle that was moved before its subject
}

// A sentence ends at a full stop, a semicolon or a dash.
type sentence struct {
	words    []word
	passage  *passage
	verbatim bool
}

// A passage is a paragraph, an item of a list without its children, or a block of code.
type passage struct {
	text     string // its lines, as they stand
	indent   int
	listed   bool
	numbered bool
	fenced   bool
	lead     *passage // the item or paragraph that it stands under
}

// listMark returns the length of the bullet or number that starts a line.
func listMark(line string) (size int, numbered bool) {
	digits := len(line) - len(strings.TrimLeft(line, "0123456789"))
	switch rest := line[digits:]; {
	case digits > 0 && (strings.HasPrefix(rest, ". ") || strings.HasPrefix(rest, ") ")):
		return digits + 2, true
	case digits == 0 && len(rest) > 1 && rest[1] == ' ' && strings.ContainsAny(rest[:1], "-*+"):
		return 2, false
	}
	return 0, false
}

func passagesOf(text string) []*passage {
	var all []*passage
	var open *passage
	start, end, fence := 0, 0, ""
	for line := range strings.Lines(text) {
		end += len(line)
		trimmed := strings.TrimSpace(line)
		mark, numbered := listMark(trimmed)
		opensFence := fence == "" && (strings.HasPrefix(trimmed, "```") || strings.HasPrefix(trimmed, "~~~"))
		if fence == "" && trimmed == "" {
			open = nil
			continue
		}
		if fence == "" && (open == nil || open.fenced || opensFence || mark > 0 || trimmed[0] == '|' || trimmed[0] == '#') {
			open = &passage{indent: len(line) - len(strings.TrimLeft(line, " \t")), listed: mark > 0, numbered: numbered, fenced: opensFence}
			if len(all) > 0 {
				open.lead = open.leadFrom(all[len(all)-1])
			}
			all, start = append(all, open), end-len(line)
		}
		if open.text = strings.TrimRight(text[start:end], "\n"); opensFence {
			fence = trimmed[:3]
		} else if fence != "" && strings.HasPrefix(trimmed, fence) {
			fence = ""
		}
	}
	return all
}

// leadFrom finds what p stands under, among the passage before it and those above that.
func (p *passage) leadFrom(before *passage) *passage {
	for ; before != nil; before = before.lead {
		if !before.fenced && (before.indent < p.indent || p.listed && !before.listed) {
			break
		}
	}
	return before
}

func sentencesOf(text string) []sentence {
	var all []sentence
	for _, p := range passagesOf(norm.NFC.String(text)) {
		all = p.appendSentences(all)
	}
	return all
}

var spelling = strings.NewReplacer(
	"’", "'", "—", " ; ", "。", ". ", "；", ", ", "，", ", ", "、", ", ", "：", ": ", "（", " (", "）", ") ", "](", "] (",
	"不要", " not ", "禁止", " not ", "不得", " not ",
)

func (p *passage) appendSentences(all []sentence) []sentence {
	text := strings.TrimSpace(p.text)
	s := sentence{passage: p, verbatim: p.fenced || strings.HasPrefix(text, "|")}
	if s.verbatim {
		s.words = []word{{text: strings.Join(strings.Fields(text), " "), code: true}}
		return append(all, s)
	}
	mark, _ := listMark(text)
	text = spelling.Replace(text[mark:])
	code := codeWords(text)
	fields := strings.Fields(spaced(markdown.Plain(text)))
	for i, field := range fields {
		ends := s.add(field, code)
		if (ends || i == len(fields)-1) && len(s.words) > 0 {
			all, s = append(all, s), sentence{passage: p}
		}
	}
	return all
}

// codeWords returns the words that stand in backticks.
func codeWords(text string) map[string]bool {
	if !strings.Contains(text, "`") {
		return nil
	}
	code := map[string]bool{}
	for i, span := range strings.Split(text, "`") {
		if i%2 == 1 {
			for field := range strings.FieldsSeq(span) {
				code[bare(field)] = true
			}
		}
	}
	return code
}

// spaced makes a word of each character of a script that has no spaces.
func spaced(text string) string {
	var b strings.Builder
	for _, r := range text {
		if r >= 0x3000 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) {
			b.WriteString(" " + string(r) + " ")
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// bare takes the punctuation from around a word, but for the brackets of a call and the dots of a path.
func bare(field string) string {
	field = strings.TrimLeft(field, `("'“‘`)
	for {
		shorter := strings.TrimRight(field, `"'”,;:!`)
		if stem := strings.TrimSuffix(shorter, "."); !strings.HasSuffix(stem, ".") && !strings.HasSuffix(stem, "/") || strings.HasSuffix(stem, "/") && len(stem) > 2 {
			shorter = stem
		}
		if strings.Count(shorter, ")") > strings.Count(shorter, "(") {
			shorter = strings.TrimSuffix(shorter, ")")
		}
		if shorter == field {
			return field
		}
		field = shorter
	}
}

// add appends a field of text, and reports whether the sentence ends with it.
func (s *sentence) add(field string, code map[string]bool) (ends bool) {
	text := bare(field)
	_, after, _ := strings.Cut(field, text)
	if last := len(s.words) - 1; strings.HasPrefix(field, "(") && last >= 0 {
		s.words[last].comma = true
	}
	switch {
	case (text == "-" || text == "–" || text == "--") && !code[text]:
		return true
	case text == "=":
		text, after = "", ":"
	case text == "" && code[""] && strings.HasPrefix(field, "."): // as in `git add .`
		text, after = ".", field[1:]
	}
	lower := strings.ToLower(text)
	w := word{text: lower, code: code[text]}
	if _, size := utf8.DecodeRuneInString(text); len(s.words) > 0 {
		w.name = lower != text
	} else {
		w.name = strings.ToLower(text[size:]) != text[size:]
	}
	if strings.HasPrefix(text, "-") || strings.Contains(text, "_") || len(text) > 4 && strings.HasSuffix(lower, "case") && w.name {
		w.text = text // -R is not -r, nor camelCase CamelCase
	}
	if verb, negated := contractions[lower]; negated {
		s.words, w = append(s.words, word{text: verb}), word{text: "not"}
	}
	if text != "" {
		s.words = append(s.words, w)
	}
	if last := len(s.words) - 1; last >= 0 {
		s.words[last].comma = s.words[last].comma || strings.Contains(after, ",")
		s.words[last].colon = s.words[last].colon || strings.Contains(after, ":")
	}
	return strings.ContainsAny(after, ".;!") && !abbreviations[lower]
}

// in reports whether a word of prose is one of a set.
func (w word) in(words set) bool { return !w.code && words[w.text] }

func indexIn(words []word, s set) int {
	return slices.IndexFunc(words, func(w word) bool { return w.in(s) })
}

func hasAny(words []word, s set) bool { return indexIn(words, s) >= 0 }

// startsWith returns the number of words of the first phrase that opens words, or 0.
func startsWith(words []word, phrases ...string) int {
next:
	for _, phrase := range phrases {
		size := 0
		for part := range strings.SplitSeq(phrase, " ") {
			if size == len(words) || words[size].code || words[size].text != part {
				continue next
			}
			size++
		}
		return size
	}
	return 0
}

// find returns where the first of the phrases starts and ends in words, or twice their length.
func find(words []word, phrases ...string) (start, end int) {
	for i := range words {
		if size := startsWith(words[i:], phrases...); size > 0 {
			return i, i + size
		}
	}
	return len(words), len(words)
}

func texts(words []word) []string {
	all := make([]string, len(words))
	for i, w := range words {
		all[i] = w.text
	}
	return all
}
