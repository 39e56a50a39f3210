package index

import (
	"iter"
	"slices"
)

// Bounds on correcting. Short words have too many neighbours that are other words.
const (
	maxTypos       = 4 // in a question
	shortestTypo   = 5 // letters
	shortestChange = 8 // for a letter that is wrong or too many, and not only moved, doubled or left out
	longestTypo    = 24
)

// slips yields the words that word may be a slip of the keyboard for. The first letter is taken to be right.
func slips(word string) iter.Seq[string] {
	return func(yield func(string) bool) {
		isLong := len(word) >= shortestChange
		for i := 1; i <= len(word); i++ {
			head, tail := word[:i], word[i:]
			if len(tail) > 1 && !yield(head+tail[1:2]+tail[:1]+tail[2:]) ||
				tail != "" && (isLong || tail[0] == head[i-1]) && !yield(head+tail[1:]) {
				return
			}
			for letter := 'a'; letter <= 'z'; letter++ {
				if !yield(head+string(letter)+tail) || isLong && tail != "" && !yield(head+string(letter)+tail[1:]) {
					return
				}
			}
		}
	}
}

// correct puts in the place of a term that no document has the commonest one
// that it may be a slip for, and reports whether there is any.
func (c *corpus) correct(q *Query, at int) (bool, error) {
	term := &q.terms[at]
	if len(term.word) < shortestTypo || len(term.word) > longestTypo || term.optional || c.typos == maxTypos {
		return false, nil
	}
	c.typos++
	best, most := "", 0.0
	for word := range slips(term.word) {
		stem := q.analyzer.stem(word)
		if _, asked := q.position[stem]; asked || !slices.ContainsFunc(c.parts, func(p *part) bool { return p.has(stem) }) {
			continue
		}
		docs, _, err := c.read(stem)
		if err != nil {
			return false, err
		}
		if docs > most {
			best, most, term.corrected = stem, docs, word
		}
	}
	if best != "" {
		term.Text, q.position[best] = best, at
	}
	return best != "", nil
}

func (p *part) has(term string) bool {
	found, _ := p.dictionary.Contains([]byte(term)) // damage shows when postings are read
	return found
}
