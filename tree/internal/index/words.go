package index

import (
	"math"
	"slices"
)

// Words are scored by BM25 at three widths. The answer to a question often stands
// next to the words of the question, and in a session that is about it.

// bm25 has its two parameters: how long a repeated term keeps counting, and how much length counts against.
type bm25 struct{ k1, b float64 }

var (
	passageBM25 = bm25{1.2, 0.6}
	sessionBM25 = bm25{2, 1} // a long session has every word once
)

const (
	windowReach = 2   // neighbours on each side
	minorWeight = 0.5 // of a compound beside its parts, and of a corrected typo
)

// weight returns that of a frequency in a text of a length, relative to the mean.
func (f bm25) weight(frequency, relativeLength float64) float64 {
	return frequency * (f.k1 + 1) / (frequency + f.k1*(1-f.b+f.b*relativeLength))
}

func idf(total, having float64) float64 { return math.Log(1 + (total-having+0.5)/(having+0.5)) }

type posting struct{ doc, frequency int32 }

// read makes a term the current one, and returns how many documents and linked groups have it.
func (c *corpus) read(term string) (docs, groups float64, err error) {
	err = c.eachPart(func(p *part) error {
		list, err := p.dictionary.PostingsList([]byte(term), nil, nil)
		if err != nil {
			return err
		}
		p.current, p.currentGroups = slices.Grow(p.current[:0], min(int(list.Count()), len(p.own))), 0
		last := int32(-1)
		return p.walk(list, func(doc, frequency int) {
			if p.current = append(p.current, posting{int32(doc), int32(frequency)}); p.shape != Apart && p.groupOf[doc] != last {
				p.currentGroups, last = p.currentGroups+1, p.groupOf[doc]
			}
		})
	})
	for _, p := range c.parts {
		docs, groups = docs+float64(len(p.current)), groups+float64(p.currentGroups)
	}
	return docs, groups, err
}

// score adds one term of the question to the scores of all documents.
func (c *corpus) score(q *Query, at int) error {
	term := &q.terms[at]
	docs, groups, err := c.read(term.Text)
	if docs == 0 && err == nil {
		var corrected bool
		if corrected, err = c.correct(q, at); corrected {
			docs, groups, err = c.read(term.Text)
		}
	}
	if err != nil {
		return err
	}
	weight := 1.0
	if term.Whole || term.corrected != "" {
		weight = minorWeight
	}
	if term.idf, term.unknown = weight*idf(c.docs, max(docs, 1)), docs == 0; !term.Whole {
		c.whole += term.idf
	}
	inGroups := weight * idf(c.groups, groups)
	return c.eachPart(func(p *part) error {
		for _, at := range p.current {
			p.own[at.doc] += float32(term.idf * passageBM25.weight(float64(at.frequency), float64(p.lengths[at.doc])*c.docs/c.length))
		}
		if p.shape == Apart {
			return nil
		}
		if p.shape == Dialogue {
			p.scoreWindows(term.idf, (2*windowReach+1)*c.linkedLength/c.linkedDocs)
		}
		p.scoreGroups(inGroups, c.linkedLength/c.groups)
		return p.postings(p.titles, term.Text, func(doc, _ int) { p.titled[p.groupOf[doc]] += float32(inGroups) })
	})
}

// window returns the documents around one, within its group.
func (s *segment) window(doc, reach int) (first, end int) {
	group := s.groupOf[doc]
	return max(doc-reach, s.starts[group]), min(doc+reach+1, s.starts[group+1])
}

func (p *part) scoreWindows(weight, meanLength float64) {
	for _, at := range p.current {
		for doc, end := p.window(int(at.doc), windowReach); doc < end; doc++ {
			p.windowCounts[doc] += float32(at.frequency)
		}
	}
	done := 0
	for _, at := range p.current {
		doc, end := p.window(int(at.doc), windowReach)
		for doc, done = max(doc, done), end; doc < end; doc++ {
			first, last := p.window(doc, windowReach)
			var length float32
			for _, l := range p.lengths[first:last] {
				length += l
			}
			p.windows[doc] += float32(weight * passageBM25.weight(float64(p.windowCounts[doc]), float64(length)/meanLength))
			p.windowCounts[doc] = 0
		}
	}
}

func (p *part) scoreGroups(weight, meanLength float64) {
	frequency := 0
	for i, at := range p.current {
		frequency += int(at.frequency)
		if group := p.groupOf[at.doc]; i+1 == len(p.current) || p.groupOf[p.current[i+1].doc] != group {
			p.groups[group] += float32(weight * sessionBM25.weight(float64(frequency), float64(p.groupLengths[group])/meanLength))
			frequency = 0
		}
	}
}
