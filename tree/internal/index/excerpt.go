package index

import (
	"unicode/utf8"
)

// Excerpt returns the part of text, of about size bytes, that answers: it starts at a sentence
// with words of the question, since what follows them is the answer more often than what precedes.
func (q *Query) Excerpt(text string, size int) string {
	if len(text) <= size {
		return text
	}
	const askingWeight = 0.5 // of a sentence that only asks
	type piece struct {
		start, end int
		weight     float64
	}
	var pieces []piece
	start := 0
	for sentence := range Sentences(text) {
		for rest := sentence; rest != ""; {
			end := BreakBefore(rest, size/2)
			weight := q.Weight(rest[:end])
			if IsQuestion(sentence) {
				weight *= askingWeight
			}
			pieces, rest, start = append(pieces, piece{start, start + end, weight}), rest[end:], start+end
		}
	}
	best, most := 0, 0.0
	for i, first := range pieces {
		weight, strongest := 0.0, 0.0
		for j := i; (first.weight > 0 || i == 0) && j < len(pieces) && pieces[j].end-first.start <= size; j++ {
			weight, strongest = weight+pieces[j].weight, max(strongest, pieces[j].weight)
		}
		if weight += 2 * strongest; weight > most {
			best, most = first.start, weight
		}
	}
	if best == 0 {
		return Opening(text, size)
	}
	return "… " + Opening(text[best:], size)
}

// A Span is a stretch of text that is of the question, or is not.
type Span struct {
	Text  string `json:"text"`
	Match bool   `json:"match,omitempty"`
}

// Spans divides text at the words that the question has too.
func (q *Query) Spans(text string) []Span {
	var spans []Span
	start, matchEnd := 0, 0
	for at := 0; at < len(text); {
		size, matched := q.matchAt(text[at:])
		matchEnd = max(matchEnd, at+matched)
		if match := at < matchEnd; len(spans) == 0 || spans[len(spans)-1].Match != match {
			spans, start = append(spans, Span{Match: match}), at
		}
		at += size
		spans[len(spans)-1].Text = text[start:at]
	}
	return spans
}

// matchAt returns the size of the word or character that starts text, and how much from there is of the question.
func (q *Query) matchAt(text string) (size, matched int) {
	r, size := utf8.DecodeRuneInString(text)
	switch {
	case isCJK(r):
		_, next := utf8.DecodeRuneInString(text[size:])
		for _, end := range []int{size, size + next} {
			if at, found := q.position[text[:end]]; found && !q.terms[at].Whole {
				matched = end
			}
		}
	case isWordRune(r):
		size = wordLength(text)
		q.analyzer.Terms(text[:size], func(term Term) {
			if _, found := q.position[term.Text]; found {
				matched = size
			}
		})
	}
	return size, matched
}
