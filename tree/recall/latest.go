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
	if q.HasDate() { // the rule as it stood then is wanted
		return
	}
	for _, statements := range []func(*index.Query, []Item) []int{answering, revising} {
		found := statements(q, items)
		if len(found) < 2 || found[0] >= leaders {
			continue
		}
		at := latestOf(items, found)
		if !slices.ContainsFunc(found, func(i int) bool { return !items[i].RecordedAt.Equal(items[at].RecordedAt) }) {
			continue
		}
		// A passage that ranks above them all only talks about the rule.
		to := slices.IndexFunc(items, func(item Item) bool { return item.session() != "" || item.Address == items[found[0]].Address })
		winner := items[at]
		winner.Why.Latest, winner.Why.Relevant = true, winner.Why.Relevant || items[found[0]].Why.Relevant
		copy(items[to+1:at+1], items[to:at])
		items[to] = winner
		return
	}
}

// latestOf returns the statement that holds. An agent's remark does not overrule a note, unless that only quotes a session itself.
func latestOf(items []Item, found []int) int {
	if slices.ContainsFunc(found, func(i int) bool { return items[i].session() == "" }) {
		found = slices.DeleteFunc(slices.Clone(found), func(i int) bool { return items[i].Passage != nil && items[i].Role != evidence.User })
	}
	latest := items[slices.MaxFunc(found, func(a, b int) int { return items[a].RecordedAt.Compare(items[b].RecordedAt) })]
	return found[slices.IndexFunc(found, func(i int) bool { return sameOccasion(items[i], latest) })]
}

// sameOccasion reports whether a is b, or the turn that b acknowledges.
func sameOccasion(a, b Item) bool {
	if b.Passage != nil && b.Role != evidence.User {
		return a.session() == b.session()
	}
	return a.RecordedAt.Unix() == b.RecordedAt.Unix()
}

// counts reports whether an item can state a rule: what is taken back, may be a stranger's,
// or comes from somebody else than the question names, cannot.
func (item Item) counts() bool {
	return !item.Why.otherSpeaker && !item.IsUnreviewed() && (item.Passage == nil || !item.Rewound) && (item.Note == nil || item.Status == tree.Active)
}

// answering returns the items that have the whole question in one sentence that lays something down.
func answering(q *index.Query, items []Item) []int {
	var loose, tight []int
	for i, item := range items {
		if i == leaders && len(loose)+len(tight) == 0 {
			break
		}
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

// revising returns the first item, and those whose best sentence for the question contradicts
// its own, or is the same but for one word that the question does not have.
func revising(q *index.Query, items []Item) []int {
	const compared = 8
	found := []int{0}
	if len(items) < 2 || !items[0].counts() {
		return nil
	}
	first, weight := bestSentence(q, items[0].Text)
	var claims claim.Index[int]
	claims.Add(0, claim.Text{Text: first})
	for i := 1; i < min(len(items), compared); i++ {
		if !items[i].counts() || !slices.Equal(items[i].AppliesTo, items[0].AppliesTo) {
			continue
		}
		if sentence, itsWeight := bestSentence(q, items[i].Text); itsWeight == weight && differInOneWord(first, sentence) {
			found = append(found, i)
		} else {
			claims.Add(i, claim.Text{Text: sentence})
		}
	}
	for rival := range claims.Rivals(0) {
		found = append(found, rival)
	}
	slices.Sort(found)
	return found
}

func bestSentence(q *index.Query, text string) (best string, most float64) {
	const longest = 300 // bytes
	for sentence := range index.Sentences(Opening(text, passageSize)) {
		if len(sentence) > longest || index.IsQuestion(sentence) {
			continue
		}
		if weight := q.Weight(sentence); weight > most {
			best, most = sentence, weight
		}
	}
	return best, most
}

func differInOneWord(a, b string) bool {
	ours, theirs := strings.Fields(a), strings.Fields(b)
	differences := 0
	for i := range min(len(ours), len(theirs)) {
		if !strings.EqualFold(ours[i], theirs[i]) {
			differences++
		}
	}
	return differences == 1 && len(ours) == len(theirs) && len(ours) > 2
}
