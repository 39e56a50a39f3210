package recall

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"git-docmancer/git"
	"git-docmancer/tree"
	"git-docmancer/tree/internal/index"
)

// A Question asks for what memory holds on any text.
type Question struct {
	Reach
	Text        string
	Limit       int // of items besides the mandatory ones
	TokenBudget int
	ExcerptSize int // in bytes; 0 for the default

	// Keep, if set, may turn an item down before it takes a place.
	Keep func(Item) bool
}

// An Answer is the items that bear on a question, by rank.
type Answer struct {
	Items     []Item
	Tokens    int
	Truncated bool // whether the budget left out an item
	Commit    git.ID
	Typos     map[string]string // words that memory lacks, each with the one that was searched in its place
	Model     string            // the name of the one that was used
}

// Tokens estimates what text costs a model.
func Tokens(text string) int { return (len(text) + 3) / 4 }

// citationTokens is about what an item's source, age and address cost.
const citationTokens = 12

// Ask returns the mandatory notes in reach, then the best matches.
func (r *Reader) Ask(question Question) (answer Answer, err error) {
	focus := focusOf(question.Reach, question.Text)
	keep := func(item Item) bool {
		return focus.admits(item.AppliesTo) && (question.Keep == nil || question.Keep(item))
	}
	var q *index.Query
	var binding, matches []Item
	err = r.try(func() error {
		q = index.NewQuery(question.Text, time.Now())
		if binding, err = r.groups(question.Reach, mandatory); err != nil {
			return err
		}
		for i := range binding {
			if binding[i], err = r.Once(question.Reach, binding[i]); err != nil {
				return err
			}
		}
		hits, err := r.search(q, question, &answer)
		if err == nil {
			matches, err = r.choose(q, question.Reach, hits, keep)
		}
		return err
	})
	if err != nil {
		return Answer{}, err
	}
	binding = slices.DeleteFunc(binding, func(item Item) bool { return !keep(item) })
	slices.SortFunc(binding, func(a, b Item) int { return cmp.Compare(a.Path, b.Path) })
	binding = slices.CompactFunc(binding, func(a, b Item) bool { return a.Path == b.Path })

	answer.Commit, answer.Typos = r.meta.Commit, q.Corrections()
	for i, item := range distinct(binding, matches, len(binding)+question.Limit) {
		if i >= len(binding)+question.Limit && !item.Disputes(answer.Items...) {
			break
		}
		item.Excerpt = item.Text // a binding rule is not cut
		if i >= len(binding) {
			item.Excerpt = q.Excerpt(item.Text, cmp.Or(question.ExcerptSize, excerptSize))
		}
		if !answer.add(q, item, question.TokenBudget) && i >= len(binding) {
			break
		}
	}
	r.MarkStale(question.Reach, answer.Items...)
	return answer, nil
}

// add appends item if the budget has room for it, or for a useful part of it.
func (a *Answer) add(q *index.Query, item Item, budget int) bool {
	const smallestPart = 80 // bytes
	overhead := Tokens(item.Title) + citationTokens
	if room := 4*(budget-a.Tokens-overhead) - len("…  …"); len(item.Excerpt) > room+len("…  …") {
		if a.Truncated = true; room < smallestPart {
			return false
		}
		item.Excerpt = q.Excerpt(item.Text, room)
	}
	item.Rank = len(a.Items) + 1
	a.Items, a.Tokens = append(a.Items, item), a.Tokens+overhead+Tokens(item.Excerpt)
	return true
}

// search looks in all that is in reach, and tells answer which model it used.
func (r *Reader) search(q *index.Query, question Question, answer *Answer) ([]index.Hit, error) {
	unreviewed, err := r.unreviewed(question.Reach)
	if err != nil {
		return nil, err
	}
	defer unreviewed.Close()
	teams, err := r.teamScope(question.Reach, advisory, history)
	if err != nil {
		return nil, err
	}
	scopes := []index.Scope{
		teams,
		{Index: r.notes, Shards: r.shards(question.Reach, advisory, history)},
		{Index: unreviewed, Shards: []string{unreviewedShard}},
	}
	if question.Scope == "" || question.Scope == tree.ProjectScope {
		shards, err := r.evidenceShards(question.Reach)
		if err != nil {
			return nil, err
		}
		scopes = append(scopes, index.Scope{Index: r.evidence, Shards: shards, Shape: index.Dialogue})
	}
	const spare = 40 // for what is turned down, repeats a better item, or overtakes one
	m := r.openModel()
	result, err := index.Search(q, m, question.Limit+spare, scopes...)
	if r.behind = r.behind || result.Unembedded; m != nil && !result.Unembedded {
		answer.Model = m.Name
	}
	return result.Hits, err
}

// choose makes ranked items of hits.
func (r *Reader) choose(q *index.Query, reach Reach, hits []index.Hit, keep func(Item) bool) ([]Item, error) {
	var ranked []Item
	asked := speakerIn(q.Text)
	for _, hit := range hits {
		item, err := itemOf(hit.Doc)
		if err != nil {
			return nil, err
		}
		if item.Kind == EvidenceKind {
			item.Project = r.projectName(item.Project)
		} else if item.Note != nil {
			if err = r.complete(item); err == nil && item.Status == tree.Active {
				item, err = r.Once(reach, item)
			}
		}
		if err != nil {
			return nil, err
		}
		item.Why = explain(hit, item, asked)
		ranked = append(ranked, item)
	}
	rank(q, ranked)
	var items []Item
	for _, item := range ranked {
		if !keep(item) {
			continue
		}
		if items = append(items, item); item.Note != nil { // a dispute is told whole
			rivals, err := r.linked(item, item.Conflicts, mandatory, advisory)
			if err != nil {
				return nil, err
			}
			items = append(items, rivals...)
		}
	}
	return items, nil
}

// distinct joins the lists without what repeats an earlier item. A note takes
// the place of evidence that says the same, and the evidence follows it.
// Evidence is left out once there are enough items.
func distinct(binding, matches []Item, enough int) []Item {
	items := slices.Clone(binding)
	analyzer := index.NewAnalyzer()
	seen := map[string]bool{}
	for _, item := range binding {
		seen[item.Address] = true
	}
	terms := map[string]map[string]bool{}
	termsOf := func(item Item) map[string]bool {
		if terms[item.Address] == nil {
			terms[item.Address] = map[string]bool{}
			analyzer.Terms(item.Text, func(term index.Term) { terms[item.Address][term.Text] = true })
		}
		return terms[item.Address]
	}
	// Resumed sessions and pasted plans say a long passage again, almost word for word.
	repeats := func(item, other Item) bool {
		const long = 200 // bytes
		return len(item.Text) > long && 10*min(len(item.Text), len(other.Text)) > 9*max(len(item.Text), len(other.Text)) &&
			20*shared(termsOf(item), termsOf(other)) >= 19*len(termsOf(item))
	}
	for _, item := range matches {
		if item.Passage != nil && len(items) >= enough {
			continue
		}
		text := string(item.Kind) + tree.Fingerprint(item.Text) + strings.Join(item.AppliesTo, ",")
		if seen[text] || seen[item.Address] {
			continue
		}
		seen[text], seen[item.Address] = true, true
		if item.Passage != nil && slices.ContainsFunc(items, func(other Item) bool { return other.Passage != nil && repeats(item, other) }) {
			continue
		}
		at := len(items)
		if item.Kind == NoteKind {
			if echo := slices.IndexFunc(items, func(other Item) bool {
				return other.Kind == EvidenceKind && covers(termsOf(other), termsOf(item))
			}); echo >= 0 {
				at = echo
			}
		}
		items = slices.Insert(items, at, item)
	}
	return items
}

// covers reports whether a passage says what a note does, and not much more.
func covers(passage, note map[string]bool) bool {
	both := shared(passage, note)
	return 4*both >= 3*len(note) && 2*both >= len(passage)
}

func shared(a, b map[string]bool) (count int) {
	for term := range a {
		if b[term] {
			count++
		}
	}
	return count
}
