package index

import (
	"slices"
	"strings"
)

// Bounds on a question. Of a longer one, such as a pasted log, the start and the
// end are searched: that is where people ask.
const (
	maxQuestion = 8 << 10 // bytes
	maxTerms    = 400
)

// A Query is a question, as terms.
type Query struct {
	terms    []queryTerm
	position map[string]int  // of each text in terms
	pairs    map[[2]int]bool // terms that follow each other
	analyzer *Analyzer
}

type queryTerm struct {
	Term
	idf float64 // set by Search
}

// NewQuery reads any text as a question.
func NewQuery(text string) *Query {
	if len(text) > maxQuestion {
		text = strings.ToValidUTF8(text[:maxQuestion/2]+"\n"+text[len(text)-maxQuestion/2:], "")
	}
	q := &Query{position: map[string]int{}, pairs: map[[2]int]bool{}, analyzer: NewAnalyzer()}
	var terms []Term
	q.analyzer.Terms(text, func(term Term) { terms = append(terms, term) })
	if len(terms) > maxTerms {
		terms = slices.Delete(terms, maxTerms/2, len(terms)-maxTerms/2)
	}
	previous := -1
	for _, term := range terms {
		at, seen := q.position[term.Text]
		if !seen {
			at = len(q.terms)
			q.position[term.Text], q.terms = at, append(q.terms, queryTerm{Term: term, idf: 1})
		}
		if !term.Whole {
			if previous >= 0 && previous != at {
				q.pairs[[2]int{previous, at}] = true
			}
			previous = at
		}
	}
	return q
}

// match returns which terms text has, and the weight of the pairs that stand
// as close together there as in the question.
func (q *Query) match(text string) (found []bool, pairs float64) {
	const reach = 2
	found = make([]bool, len(q.terms))
	counted := map[[2]int]bool{}
	previous, distance := -1, 0
	q.analyzer.Terms(text, func(term Term) {
		at, ok := q.position[term.Text]
		if ok {
			found[at] = true
		}
		if term.Whole {
			return
		}
		if distance++; !ok {
			return
		}
		if pair := [2]int{previous, at}; distance <= reach && q.pairs[pair] && !counted[pair] {
			counted[pair] = true
			pairs += (q.terms[previous].idf + q.terms[at].idf) / 2
		}
		previous, distance = at, 0
	})
	return found, pairs
}

// Weight returns how much of the question text has, by the rarity of its terms
// in the last search.
func (q *Query) Weight(text string) float64 {
	found, weight := q.match(text)
	for i, term := range q.terms {
		if found[i] {
			weight += term.idf
		}
	}
	return weight
}
