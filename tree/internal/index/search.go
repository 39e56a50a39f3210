package index

import (
	"bytes"
	"cmp"
	"math"
	"slices"

	segmentapi "github.com/blevesearch/scorch_segment_api/v2"
)

// A document's score is BM25 at three widths, plus a little for word pairs. The
// answer to a question often stands next to the words of the question, and in a
// session that is about it.
const (
	k1 = 1.2
	b  = 0.6

	windowWeight = 1.0 // the document with its neighbours
	groupWeight  = 1.0 // its whole group
	pairWeight   = 0.3
	wholeWeight  = 0.5 // a compound's, beside its parts

	windowReach = 2 // neighbours on each side
)

// A Scope is shards of one index to search.
type Scope struct {
	Index  *Index
	Shards []string
	Linked bool // whether a group's documents are a sequence; otherwise each stands alone
}

// A Hit is a document that has terms of the question.
type Hit struct {
	Doc
	Linked bool
	Score  float64

	// Amount is how many of the question's terms the document has, each counted
	// by its rarity: 1 for a term that no other document has. Share is that as a
	// part of the whole question. Unlike Score, they mean the same in any index.
	Amount, Share float64
}

// part is a segment during one search.
type part struct {
	*segment
	linked     bool
	dictionary segmentapi.TermDictionary

	scores, groupScores []float64
	groupLengths        []float64
	matched             []bool
	windowCounts        []float64 // of the current term, by document
	current             []posting // the postings of the current term
}

type posting struct{ doc, frequency int }

// corpus holds the totals over all the parts of a search. BM25 needs the mean
// lengths, which bleve's own scorer gets wrong.
type corpus struct {
	parts                []*part
	docs, length         float64
	groups, linkedLength float64 // of linked parts
	linkedDocs           float64
}

// Search returns the best documents of the scopes, best first.
func Search(q *Query, limit int, scopes ...Scope) (hits []Hit, err error) {
	err = guard(func() error {
		var c corpus
		for _, scope := range scopes {
			for _, shard := range scope.Shards {
				segments, err := scope.Index.open(shard)
				if err != nil {
					return err
				}
				for _, s := range segments {
					if err := c.add(s, scope.Linked); err != nil {
						return err
					}
				}
			}
		}
		for i := range q.terms {
			if err := c.score(&q.terms[i]); err != nil {
				return err
			}
		}
		hits, err = c.best(q, limit)
		return err
	})
	return hits, err
}

func (c *corpus) add(s *segment, linked bool) error {
	dictionary, err := s.zap.Dictionary(termsField)
	if err != nil {
		return err
	}
	p := &part{segment: s, linked: linked, dictionary: dictionary, scores: make([]float64, len(s.lengths)), matched: make([]bool, len(s.lengths))}
	p.groupScores, p.groupLengths = make([]float64, len(s.starts)), make([]float64, len(s.starts))
	length := 0.0
	for doc, group := range s.groupOf {
		if group >= 0 {
			p.groupLengths[group] += float64(s.lengths[doc])
			length += float64(s.lengths[doc])
		}
	}
	c.docs, c.length = c.docs+float64(s.Docs), c.length+length
	if linked {
		p.windowCounts = make([]float64, len(s.lengths))
		c.groups += float64(len(s.starts) - 1 - len(s.Deleted))
		c.linkedDocs, c.linkedLength = c.linkedDocs+float64(s.Docs), c.linkedLength+length
	}
	c.parts = append(c.parts, p)
	return nil
}

func idf(total, having float64) float64 { return math.Log(1 + (total-having+0.5)/(having+0.5)) }

// saturate is BM25's weight of a frequency in a text of a length, relative to the mean.
func saturate(frequency, relativeLength float64) float64 {
	return frequency * (k1 + 1) / (frequency + k1*(1-b+b*relativeLength))
}

// score adds one term to the scores of all documents.
func (c *corpus) score(term *queryTerm) error {
	var docs, groups float64
	for _, p := range c.parts {
		p.current = p.current[:0]
		last := int32(-1)
		err := p.postings(p.dictionary, term.Text, func(doc, frequency int) {
			p.current = append(p.current, posting{doc, frequency})
			if docs++; p.linked && p.groupOf[doc] != last {
				groups, last = groups+1, p.groupOf[doc]
			}
		})
		if err != nil {
			return err
		}
	}
	weight := 1.0
	if term.Whole {
		weight = wholeWeight
	}
	term.idf = weight * idf(c.docs, max(docs, 1))
	for _, p := range c.parts {
		alone := 1.0
		if !p.linked {
			alone += windowWeight + groupWeight // it is its own window and group
		}
		for _, at := range p.current {
			p.matched[at.doc] = true
			p.scores[at.doc] += alone * term.idf * saturate(float64(at.frequency), float64(p.lengths[at.doc])*c.docs/c.length)
		}
		if p.linked {
			p.scoreWindows(windowWeight*term.idf, float64(2*windowReach+1)*c.linkedLength/c.linkedDocs)
			p.scoreGroups(groupWeight*weight*idf(c.groups, groups), c.linkedLength/c.groups)
		}
	}
	return nil
}

// window returns the documents around one, within its group.
func (p *part) window(doc int) (first, end int) {
	group := p.groupOf[doc]
	return max(doc-windowReach, p.starts[group]), min(doc+windowReach+1, p.starts[group+1])
}

func (p *part) scoreWindows(weight, meanLength float64) {
	var touched []int
	for _, at := range p.current {
		for doc, end := p.window(at.doc); doc < end; doc++ {
			if p.windowCounts[doc] == 0 {
				touched = append(touched, doc)
			}
			p.windowCounts[doc] += float64(at.frequency)
		}
	}
	for _, doc := range touched {
		first, end := p.window(doc)
		var length float32
		for _, l := range p.lengths[first:end] {
			length += l
		}
		p.scores[doc] += weight * saturate(p.windowCounts[doc], float64(length)/meanLength)
		p.windowCounts[doc] = 0
	}
}

func (p *part) scoreGroups(weight, meanLength float64) {
	frequency := 0
	for i, at := range p.current {
		frequency += at.frequency
		if group := p.groupOf[at.doc]; i+1 == len(p.current) || p.groupOf[p.current[i+1].doc] != group {
			p.groupScores[group] += weight * saturate(float64(frequency), p.groupLengths[group]/meanLength)
			frequency = 0
		}
	}
}

type candidate struct {
	part  *part
	doc   int
	score float64
}

// perGroup is how many documents of one group may be hits, so that one long
// session does not crowd out the rest.
const perGroup = 3

func (c *corpus) candidates() []candidate {
	var all []candidate
	byScore := func(a, b candidate) int { return cmp.Or(cmp.Compare(b.score, a.score), a.doc-b.doc) }
	for _, p := range c.parts {
		for group, start := range p.starts[:len(p.starts)-1] {
			first := len(all)
			for doc := start; doc < p.starts[group+1]; doc++ {
				if p.matched[doc] {
					all = append(all, candidate{p, doc, p.scores[doc] + p.groupScores[group]})
				}
			}
			if len(all) > first+perGroup {
				slices.SortFunc(all[first:], byScore)
				all = all[:first+perGroup]
			}
		}
	}
	slices.SortFunc(all, byScore)
	return all
}

// best reads the leading candidates and ranks them with their word pairs.
func (c *corpus) best(q *Query, limit int) ([]Hit, error) {
	rarest, whole := idf(c.docs, 1), 0.0
	for _, term := range q.terms {
		if !term.Whole {
			whole += term.idf
		}
	}
	candidates := c.candidates()
	// Take those that tie with the last too: which of them come first depends on
	// the order in which they were indexed, and the result must not.
	end := min(limit, len(candidates))
	for end > 0 && end < min(10*limit, len(candidates)) && candidates[end].score == candidates[end-1].score {
		end++
	}
	hits := make([]Hit, end)
	for i, candidate := range candidates[:end] {
		_, doc, err := candidate.part.doc(candidate.doc)
		if err != nil {
			return nil, err
		}
		found, pairs := q.match(doc.Heading + "\n" + doc.Text)
		amount := 0.0
		for i, term := range q.terms {
			if found[i] && !term.Whole {
				amount += term.idf
			}
		}
		hits[i] = Hit{doc, candidate.part.linked, candidate.score + pairWeight*pairs, amount / rarest, amount / whole}
	}
	slices.SortFunc(hits, func(a, b Hit) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Text, b.Text), bytes.Compare(a.Data, b.Data))
	})
	return hits[:min(limit, len(hits))], nil
}
