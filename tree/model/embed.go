package model

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"git-docmancer/tree/internal/vector"
)

// maxTokens is how much of a text counts, as in Model2Vec.
const maxTokens = 512

// spelling is how a model's BERT tokenizer reads text.
type spelling struct {
	Lowercase    bool `json:"lowercase"`
	StripAccents bool `json:"strip_accents"`
	SplitHan     bool `json:"split_han"`
	MaxWord      int  `json:"max_word"` // in characters
}

// An Embedder remembers the words that it has seen. It is not safe for concurrent use.
type Embedder struct {
	model  *Model
	known  map[string][]int32 // the rows of each run of text without spaces
	tokens []int32
}

// Embedder returns a new one.
func (m *Model) Embedder() *Embedder { return &Embedder{model: m, known: map[string][]int32{}} }

// Embed writes the direction of text to into, which has the model's Width: a unit
// vector, or zeros if the model knows none of its words.
func (e *Embedder) Embed(text string, into []float32) {
	clear(into)
	for _, row := range e.tokenize(text) {
		vector.Add(into, e.model.rows[int(row)*len(into):])
	}
	vector.Normalize(into)
}

// Embed is an Embedder's for a single text. It keeps next to nothing of the model in memory.
func (m *Model) Embed(text string) ([]float32, error) {
	sum, row := make([]float32, m.Width()), make([]byte, 4*m.Width())
	for _, token := range m.Embedder().tokenize(text) {
		if _, err := m.file.ReadAt(row, int64(headerSize+8*m.Tokens)+int64(token)*int64(len(row))); err != nil {
			return nil, unusable(m.Name, err)
		}
		vector.Add(sum, vector.View[float32](row))
	}
	vector.Normalize(sum)
	return sum, nil
}

func (e *Embedder) tokenize(text string) []int32 {
	const maxKnown = 1 << 16
	e.tokens = e.tokens[:0]
	for field := range strings.FieldsSeq(text) {
		rows, seen := e.known[field]
		if !seen {
			if rows = e.model.rowsOf(field); len(e.known) < maxKnown {
				e.known[strings.Clone(field)] = rows
			}
		}
		if e.tokens = append(e.tokens, rows...); len(e.tokens) >= maxTokens {
			return e.tokens[:maxTokens]
		}
	}
	return e.tokens
}

// rowsOf splits a field at its punctuation, and each part into tokens.
func (m *Model) rowsOf(field string) (rows []int32) {
	field = m.normalize(field)
	start := 0
	for at, r := range field {
		if isPunctuation(r) || m.SplitHan && isIdeograph(r) {
			end := at + utf8.RuneLen(r)
			rows, start = m.appendPieces(m.appendPieces(rows, field[start:at]), field[at:end]), end
		}
	}
	return m.appendPieces(rows, field[start:])
}

func (s spelling) normalize(text string) string {
	if s.StripAccents {
		text = norm.NFD.String(text)
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r < ' ' || r > '~' && (r == utf8.RuneError || unicode.Is(unicode.C, r) || s.StripAccents && unicode.Is(unicode.Mn, r)):
			return -1
		case s.Lowercase:
			return unicode.ToLower(r)
		}
		return r
	}, text)
}

func isPunctuation(r rune) bool {
	return unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r)
}

func isIdeograph(r rune) bool { return r >= 0x3400 && unicode.Is(unicode.Han, r) }

// appendPieces is WordPiece: the longest known start of a word, again and again.
// A word with an unknown piece counts for nothing.
func (m *Model) appendPieces(rows []int32, word string) []int32 {
	if utf8.RuneCountInString(word) > m.MaxWord {
		return rows
	}
	before := len(rows)
	for seed := wordStart; word != ""; seed = wordRest {
		for end := len(word); ; end-- {
			if end == 0 {
				return rows[:before]
			}
			if row, found := slices.BinarySearch(m.hashes, hashOf(seed, word[:end])); found {
				rows, word = append(rows, int32(row)), word[end:]
				break
			}
		}
	}
	return rows
}

// A token is known by its FNV-1a hash, from one seed if it starts a word and from another if not.
const (
	wordStart uint64 = 14695981039346656037
	wordRest         = ^wordStart
)

func hashOf(hash uint64, piece string) uint64 {
	for i := range len(piece) {
		hash = (hash ^ uint64(piece[i])) * 1099511628211
	}
	return hash
}
