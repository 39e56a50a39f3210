package index

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/unicode/norm"
)

// An Analyzer turns text into terms, for documents and questions alike. bleve's
// own analyzers lose what programmers search for, so this one keeps:
//
//   - an identifier, path or flag whole, as well as its parts
//   - the signs of C++ and C#
//   - negations, with "don't" and "cannot" as "not"
//   - Chinese, Japanese and Korean, as characters and pairs of characters
//
// It is not safe for concurrent use.
type Analyzer struct {
	terms map[string]string // by word; "" for a stop word
	env   *snowballstem.Env
}

// NewAnalyzer returns an Analyzer.
func NewAnalyzer() *Analyzer {
	a := &Analyzer{terms: make(map[string]string, 512), env: snowballstem.NewEnv("")}
	for word := range strings.FieldsSeq(stopWords) {
		a.terms[word] = ""
	}
	a.terms["cannot"] = "not"
	return a
}

const stopWords = `a about also am an and any are as at be been being but by can could did do does doing for from had has have having
	he her here hers him his how i if in into is it its just me my of on or our ours she should so some such than that the their
	theirs them then there these they this those to too us very was we were what when where which while who whom whose why will
	with would you your yours`

// maxTerm is the length in bytes of the longest term. Anything longer is data.
const maxTerm = 80

// A Term is a unit of search.
type Term struct {
	Text string
	Word int // which word of the text it comes from; stop words do not count
	// Whole marks a compound whose parts are terms too, and a single character
	// of a longer run. It says the same as they do.
	Whole bool
}

// Terms calls emit for each term of text, in order.
func (a *Analyzer) Terms(text string, emit func(Term)) {
	text = norm.NFKC.String(text)
	word, emitted := 0, false
	send := func(term string, whole bool) {
		if term != "" && len(term) <= maxTerm {
			emit(Term{term, word, whole})
			emitted = true
		}
	}
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		switch {
		case isCJK(r):
			size = pairs(text[at:], send)
		case isWordRune(r):
			size = a.compound(text[at:], send)
		}
		if at += size; emitted {
			word, emitted = word+1, false
		}
	}
}

func isCJK(r rune) bool {
	return r >= 0x1100 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul))
}

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
	}
	return unicode.In(r, unicode.L, unicode.N, unicode.Mc) && !isCJK(r) || unicode.Is(unicode.Mn, r) && !unicode.Is(unicode.Variation_Selector, r)
}

// pairs takes the run of unspaced script that starts text, and returns its length.
func pairs(text string, send func(term string, whole bool)) int {
	end := strings.IndexFunc(text, func(r rune) bool { return !isCJK(r) })
	if end < 0 {
		end = len(text)
	}
	previous := -1
	for at, r := range text[:end] {
		next := at + utf8.RuneLen(r)
		if alone := at == 0 && next == end; alone || unicode.In(r, unicode.Han, unicode.Hangul) { // one kana is no word
			send(text[at:next], !alone)
		}
		if previous >= 0 {
			send(text[previous:next], false)
		}
		previous = at
	}
	return end
}

// compound takes the words joined by "_", "-", "." or "/" that start text, and
// returns their length.
func (a *Analyzer) compound(text string, send func(term string, whole bool)) int {
	end, name, joints := 0, 0, 0 // name is where the last part of a path starts
	for {
		start := end
		end += wordLength(text[end:])
		word, rest := text[start:end], text[end:]
		if signs := languageSigns(word, rest); signs > 0 {
			send(strings.ToLower(text[start:end+signs]), false)
			return end + signs
		}
		if size, negated := contraction(rest); negated {
			send("not", false)
			return end + size
		} else if size > 0 {
			a.word(word, send)
			return end + size
		}
		a.word(word, send)
		next := rest[:min(len(rest), 2)]
		joint := len(next) - len(strings.TrimLeft(next, "_-./"))
		if joint == 0 || wordLength(rest[joint:]) == 0 || joint == 2 && rest[:2] != "__" && rest[:2] != "/." {
			break
		}
		if end, joints = end+joint, joints+1; rest[0] == '/' {
			name = end
		}
	}
	if joints > 0 && end <= maxTerm {
		send(strings.ToLower(text[:end]), true)
	}
	if name > 0 && wordLength(text[name:]) < end-name {
		send(strings.ToLower(text[name:end]), true)
	}
	return end
}

func wordLength(text string) int {
	for at, r := range text {
		if !isWordRune(r) {
			return at
		}
	}
	return len(text)
}

// languageSigns returns the length of the "++" or "#" that makes word a name of its own.
func languageSigns(word, rest string) int {
	switch {
	case strings.HasPrefix(rest, "++") && (len(word) == 1 || strings.EqualFold(word, "clang")):
		return 2
	case strings.HasPrefix(rest, "#") && len(word) == 1 && wordLength(rest[1:]) == 0:
		return 1
	}
	return 0
}

// contraction returns the length of the "'s" or "'t" that starts rest.
func contraction(rest string) (size int, negated bool) {
	after, found := strings.CutPrefix(rest, "'")
	if !found {
		after, found = strings.CutPrefix(rest, "’")
	}
	if found {
		switch ending := after[:wordLength(after)]; strings.ToLower(ending) {
		case "t", "s", "d", "m", "ll", "re", "ve":
			return len(rest) - len(after) + len(ending), ending == "t" || ending == "T"
		}
	}
	return 0, false
}

// word sends a run of letters and digits, and its parts if it is in camel case.
func (a *Analyzer) word(word string, send func(term string, whole bool)) {
	if len(word) > maxTerm {
		return
	}
	start := 0
	for i := 1; i < len(word); i++ {
		isLower := func(i int) bool { return i < len(word) && 'a' <= word[i] && word[i] <= 'z' }
		if 'A' <= word[i] && word[i] <= 'Z' && (isLower(i-1) || isLower(i+1) && isLower(i+2)) {
			send(a.term(word[start:i]), false)
			start = i
		}
	}
	send(a.term(word[start:]), false)
	if start > 0 {
		send(a.term(word), true)
	}
}

func (a *Analyzer) term(word string) string {
	term, known := a.terms[word]
	if known {
		return term
	}
	lower := strings.ToLower(word)
	if term, known = a.terms[lower]; !known {
		term = a.stem(withoutAccents(lower))
	}
	a.terms[strings.Clone(word)] = term
	return term
}

func (a *Analyzer) stem(word string) string {
	a.env.SetCurrent(word)
	english.Stem(a.env)
	return a.env.Current()
}

func withoutAccents(word string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if 0x300 <= r && r <= 0x36f {
			return -1
		}
		return r
	}, norm.NFD.String(word)))
}
