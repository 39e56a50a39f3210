package recall

import (
	"slices"
	"strings"

	"git-docmancer/tree"
	"git-docmancer/tree/claim"
	"git-docmancer/tree/evidence"
	"git-docmancer/tree/internal/index"
)

// Newer is not better in general: an old session often has the reasons, and a new one only the
// words. So time decides only among statements of one rule.

// leaders is how many of the best items may be overtaken by a later statement.
const leaders = 5

// preferLatest moves the latest statement of the leading rule ahead of the others.
func preferLatest(q *index.Query, items []Item) {
	for _, statements := range []func(*index.Query, []Item) []int{answering, contradicting} {
		found := statements(q, items)
		if len(found) < 2 || found[0] >= leaders {
			continue
		}
		// An agent's remark does not overrule a note.
		if slices.ContainsFunc(found, func(i int) bool { return items[i].Note != nil }) {
			found = slices.DeleteFunc(found, func(i int) bool { return items[i].Passage != nil && items[i].Role != evidence.User })
		}
		latest := items[slices.MaxFunc(found, func(a, b int) int { return items[a].RecordedAt.Compare(items[b].RecordedAt) })]
		at := found[slices.IndexFunc(found, func(i int) bool { return sameOccasion(items[i], latest) })]
		if !slices.ContainsFunc(found, func(i int) bool { return items[i].RecordedAt.Before(items[at].RecordedAt) }) {
			continue
		}
		// A passage that ranks above them all only talks about the rule.
		to := slices.IndexFunc(items, func(item Item) bool { return item.Passage != nil || item.Address == items[found[0]].Address })
		winner := items[at]
		winner.Why.Latest, winner.Why.Relevant = true, winner.Why.Relevant || items[found[0]].Why.Relevant
		copy(items[to+1:at+1], items[to:at])
		items[to] = winner
		return
	}
}

// sameOccasion reports whether a is b, or the turn that b acknowledges.
func sameOccasion(a, b Item) bool {
	if a.Passage != nil && b.Passage != nil && b.Role != evidence.User {
		return a.Provenance[0].Session == b.Provenance[0].Session
	}
	return a.RecordedAt.Equal(b.RecordedAt)
}

// counts reports whether an item can state a rule: what is taken back, or may be a stranger's, cannot.
func (item Item) counts() bool {
	return !item.IsUnreviewed() && (item.Passage == nil || !item.Rewound) && (item.Note == nil || item.Status == tree.Active)
}

// answering returns the items that have the whole question in one sentence that lays something down.
func answering(q *index.Query, items []Item) []int {
	var loose, tight []int
	for i, item := range items {
		for sentence := range index.Sentences(item.Text) {
			if !item.counts() || !laysDown(sentence) {
				continue
			}
			if within, together := q.IsWithin(sentence); within && together {
				tight = append(tight, i)
			} else if within {
				loose = append(loose, i)
			}
		}
	}
	if len(tight) > 0 { // "function names" are not "function argument names"
		return slices.Compact(tight)
	}
	return slices.Compact(loose)
}

var directives = []string{
	"always", "never", "must", "should", "don't", "do not", "no longer", "instead",
	"from now on", "going forward", "make sure", "ensure", "want you to", "need you to", "like you to",
}

// laysDown reports whether a sentence gives an instruction, or quotes a value.
func laysDown(sentence string) bool {
	if index.IsQuestion(sentence) {
		return false
	}
	sentence = " " + strings.ToLower(sentence)
	return slices.ContainsFunc(directives, func(words string) bool { return strings.Contains(sentence, " "+words) }) ||
		slices.ContainsFunc([]string{"'", `"`, "`", "‘", "“"}, func(quote string) bool { return strings.Contains(sentence, " "+quote) })
}

// contradicting returns the first item, and those whose best sentence for the question cannot hold beside its own.
func contradicting(q *index.Query, items []Item) []int {
	const compared, longest = 12, 300 // items, and bytes of a sentence
	var claims claim.Index[int]
	for i, item := range items[:min(len(items), compared)] {
		best, most := "", 0.0
		for sentence := range index.Sentences(Opening(item.Text, passageSize)) {
			if len(sentence) > longest || index.IsQuestion(sentence) {
				continue
			}
			if weight := q.Weight(sentence); weight > most {
				best, most = sentence, weight
			}
		}
		if item.counts() {
			claims.Add(i, claim.Text{Text: best, AppliesTo: item.AppliesTo})
		}
	}
	found := []int{0}
	for rival := range claims.Rivals(0) {
		found = append(found, rival)
	}
	slices.Sort(found)
	return found
}
