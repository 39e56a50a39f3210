package index

import "math"

// Floor is the Fit from which a hit is worth an agent's attention, in a memory of any size.
//
// A term counts by its rarity, with 1 for one that a single document has. Terms that add up
// to more than 1 are then expected together in less than one document by chance, however many
// there are. To that amount Fit adds the share of the question that it is, and it takes away
// for signs that the question is about something else.
const Floor = 1.75

const (
	optionalRarity = 0.15 // at most
	choreRarity    = 0.5  // likewise
	unknownCost    = 0.5  // of a word that memory has never seen
	nameCost       = 0.5  // of a name that the document lacks
	lengthCost     = 0.25 // of what it lacks past freeLength: a long text meets more by chance
	freeLength     = 3
	usualCosine    = 0.45
	cosineGain     = 1 // for more than that, or a loss for less
)

func (c *corpus) fit(q *Query, o overlap, p *part, doc int) float64 {
	// Most words are new to a small memory, and few to one of a million.
	surprise := math.Pow(min(math.Log(1+c.length)/math.Log(1e6), 1), 2)
	var amount, lacking, cost float64
	hasSubject := false
	for i, term := range q.terms {
		if term.Whole {
			continue
		}
		rarity := term.idf / idf(c.docs, 1)
		if term.optional {
			rarity = min(rarity, optionalRarity)
		} else if term.isChore {
			rarity = min(rarity, choreRarity)
		}
		if o.found[i] {
			amount, hasSubject = amount+rarity, hasSubject || !term.optional && !term.isChore
			continue
		}
		if lacking += rarity; term.isName {
			cost += nameCost * rarity
		}
		if term.unknown {
			cost += unknownCost * surprise * rarity
		}
	}
	if !hasSubject { // a large memory has every "commit and push" word for word
		return 0
	}
	// The share is of at least one rare word, so that a common one alone is never enough.
	fit := amount + amount/max(amount+lacking, 1) - cost - lengthCost*max(lacking-freeLength, 0)
	if p.cosines != nil {
		fit += cosineGain * (float64(p.cosines[doc]) - usualCosine)
	}
	return fit
}
