package recall

import (
	"strings"

	"git-docmancer/tree/internal/index"
)

// Sizes in bytes.
const (
	passageSize = 900
	excerptSize = 600
)

// cut divides text into parts of about the same size, none above size.
func cut(text string, size int) []string {
	var parts []string
	for text != "" {
		even := len(text) / (1 + (len(text)-1)/size)
		end := index.BreakBefore(text, min(size, even+size/4))
		if part := strings.TrimSpace(text[:end]); part != "" {
			parts = append(parts, part)
		}
		text = text[end:]
	}
	return parts
}

// Opening returns the start of text, in about size bytes.
func Opening(text string, size int) string { return index.Opening(text, size) }

// excerpt returns the part of text, of about size bytes, that answers: it starts at a sentence
// with words of the question, since what follows them is the answer more often than what precedes.
func excerpt(q *index.Query, text string, size int) string {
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
	for sentence := range index.Sentences(text) {
		for rest := sentence; rest != ""; {
			end := index.BreakBefore(rest, size/2)
			weight := q.Weight(rest[:end])
			if index.IsQuestion(sentence) {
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
