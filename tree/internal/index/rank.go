package index

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
)

// What each reason counts for. One set serves every kind of memory.
const (
	ownWeight    = 1.0
	windowWeight = 1.0
	groupWeight  = 1.0
	promptWeight = 0.5
	titleWeight  = 1.0
	nearWeight   = 0.2
	phraseWeight = 1.0 // for what the question has in quotation marks
	dateWeight   = 1.0

	outlineTitleWeight = 2 * titleWeight // since its author chose it

	cosineWeight       = 1.6
	windowCosineWeight = 1.0
	ownWithModel       = 0.6 // of ownWeight, since a cosine counts the same words again

	// leastCosine is what a document needs that has no word of the question.
	leastCosine = 0.3
)

// perGroup is how many documents of one group may be hits by default, so that one
// long session does not crowd out the rest.
const perGroup = 3

// reasons returns those that need no text, and whether there is any to show the document.
func (c *corpus) reasons(q *Query, p *part, doc int) (r Reasons, bears bool) {
	bears = p.own[doc] > 0 || p.cosines != nil && float64(p.cosines[doc]) >= leastCosine
	if c.dated && p.minutes[doc] > 0 {
		nearness := q.period.nearness(timeOf(p.minutes[doc]))
		r.Date, bears = dateWeight*nearness, bears || nearness == 1
	}
	if !bears || p.only != nil && !p.only.ContainsInt(doc) {
		return r, false
	}
	share := func(score float32) float64 { return float64(score) / c.whole }
	own := ownWeight
	if p.cosines != nil {
		own, r.Meaning = ownWithModel*ownWeight, cosineWeight*float64(p.cosines[doc])+windowCosineWeight*p.windowCosine(doc)
	}
	if p.shape == Apart { // it is its own window and group
		r.Words = (own + windowWeight + groupWeight) * share(p.own[doc])
		return r, true
	}
	r.Session, r.Title = groupWeight*share(p.groups[p.groupOf[doc]]), titleWeight*share(p.titled[p.groupOf[doc]])
	if p.shape == Outline { // it is its own window
		r.Words, r.Title = (own+windowWeight)*share(p.own[doc]), outlineTitleWeight*share(p.titled[p.groupOf[doc]])
		return r, true
	}
	r.Words, r.Neighbours = own*share(p.own[doc]), windowWeight*share(p.windows[doc])
	if prompt := p.prompts[doc]; prompt > noPrompt {
		r.Prompt = promptWeight * share(p.own[prompt-1])
	}
	return r, true
}

// bound returns a little more than the best score by words in a group of an Outline.
func (c *corpus) bound(p *part, group int) float64 {
	var own float32
	for _, score := range p.own[p.starts[group]:p.starts[group+1]] {
		own = max(own, score)
	}
	const rounding = 1.0001
	return rounding * float64((ownWeight+windowWeight)*own+groupWeight*p.groups[group]+outlineTitleWeight*p.titled[group]) / c.whole
}

type candidate struct {
	part  *part
	doc   int
	score float64
}

func byScore(a, b candidate) int { return cmp.Or(cmp.Compare(b.score, a.score), a.doc-b.doc) }

// candidates returns the leading documents, and those that tie with the last too: which
// of them come first depends on the order in which they were indexed, and the result must not.
func (c *corpus) candidates(q *Query, limit int) ([]candidate, error) {
	err := c.eachPart(func(p *part) error {
		byWordsAlone, least := p.cosines == nil && !c.dated, -1.0
		for group, start := range p.starts[:len(p.starts)-1] {
			if p.groupOf[start] < 0 || byWordsAlone && p.groups != nil && p.groups[group] == 0 {
				continue
			}
			if byWordsAlone && p.shape == Outline && c.bound(p, group) < least {
				continue
			}
			first := len(p.leaders)
			for doc := start; doc < p.starts[group+1]; doc++ {
				if byWordsAlone && p.own[doc] == 0 {
					continue
				}
				reasons, bears := c.reasons(q, p, doc)
				if score := reasons.sum(); bears && score >= least {
					p.leaders = append(p.leaders, candidate{p, doc, score})
				}
			}
			if len(p.leaders) > first+q.PerGroup {
				slices.SortFunc(p.leaders[first:], byScore)
				p.leaders = p.leaders[:first+q.PerGroup]
			}
			if len(p.leaders) > (maxTies+2)*limit {
				p.leaders = leading(p.leaders, limit)
				least = p.leaders[limit-1].score
			}
		}
		p.leaders = leading(p.leaders, limit)
		return nil
	})
	var all []candidate
	for _, p := range c.parts {
		all = append(all, p.leaders...)
	}
	return leading(all, limit), err
}

const maxTies = 10 // times the limit

func leading(all []candidate, limit int) []candidate {
	if slices.SortFunc(all, byScore); len(all) <= limit {
		return all
	}
	least := all[limit-1].score
	return slices.DeleteFunc(all[:min(len(all), maxTies*limit)], func(c candidate) bool { return c.score < least })
}

// best reads the leading candidates, and ranks them with what only their text shows.
func (c *corpus) best(q *Query, limit int) ([]Hit, error) {
	if c.whole == 0 {
		return nil, nil
	}
	candidates, err := c.candidates(q, limit)
	if err != nil {
		return nil, err
	}
	var hits []Hit
	for _, candidate := range candidates {
		p := candidate.part
		_, doc, err := p.doc(candidate.doc)
		if err != nil {
			return nil, err
		}
		text := doc.Heading + "\n" + doc.Text
		o := q.overlap(text)
		reasons, _ := c.reasons(q, p, candidate.doc)
		reasons.Phrase = nearWeight * o.near / c.whole
		if len(q.phrases) > 0 {
			text = plain(text)
		}
		for _, phrase := range q.phrases {
			if strings.Contains(text, phrase) {
				reasons.Phrase += phraseWeight / float64(len(q.phrases))
			}
		}
		group := int(p.groupOf[candidate.doc])
		hit := Hit{Doc: doc, Shard: p.shard, Number: candidate.doc - p.starts[group], Score: reasons.sum(), Reasons: reasons, Fit: c.fit(q, o, p, candidate.doc)}
		if p.shape == Outline {
			if hit.Group, err = p.group(group, 1); err != nil {
				return nil, err
			}
			hit.Group.Docs = nil
		}
		hits = append(hits, hit)
	}
	slices.SortFunc(hits, func(a, b Hit) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Text, b.Text), bytes.Compare(a.Data, b.Data), cmp.Compare(a.Group.Key, b.Group.Key))
	})
	return hits[:min(limit, len(hits))], nil
}
