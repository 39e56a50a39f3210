package recall

import (
	"cmp"
	"slices"
	"strings"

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
	Keep func(Item, Match) bool
}

// A Match says how much of a question an item has. Each term counts by its
// rarity, up to 1, so the figures mean the same in a small memory and a large one.
type Match struct {
	Amount float64
	Share  float64 // Amount as a part of the whole question
}

// An Answer is the items that bear on a question, by rank.
type Answer struct {
	Items     []Item
	Tokens    int
	Truncated bool // whether the budget left out an item
	Commit    git.ID
}

// Tokens estimates what text costs a model.
func Tokens(text string) int { return (len(text) + 3) / 4 }

// citationTokens is about what an item's source, age and address cost.
const citationTokens = 12

// Ask returns the mandatory notes in reach, then the best matches.
func (r *Reader) Ask(question Question) (answer Answer, err error) {
	q := index.NewQuery(question.Text)
	focus := focusOf(question.Reach, question.Text)
	keep := func(item Item, match Match) bool {
		return focus.admits(item.AppliesTo) && (question.Keep == nil || question.Keep(item, match))
	}
	var binding, matches []Item
	err = r.try(func() error {
		if binding, err = r.groups(question.Reach, mandatory); err != nil {
			return err
		}
		for i := range binding {
			if binding[i], err = r.Once(question.Reach, binding[i]); err != nil {
				return err
			}
		}
		matches, err = r.search(q, question, keep)
		return err
	})
	if err != nil {
		return Answer{}, err
	}
	binding = slices.DeleteFunc(binding, func(item Item) bool { return !keep(item, Match{}) })
	slices.SortFunc(binding, func(a, b Item) int { return cmp.Compare(a.Path, b.Path) })
	binding = slices.CompactFunc(binding, func(a, b Item) bool { return a.Path == b.Path })

	answer.Commit = r.meta.Commit
	for i, item := range distinct(binding, matches) {
		if i >= len(binding)+question.Limit && !item.Disputes(answer.Items...) {
			break
		}
		item.Excerpt = item.Text // a binding rule is not cut
		if i >= len(binding) {
			item.Excerpt = excerpt(q, item.Text, cmp.Or(question.ExcerptSize, excerptSize))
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
		item.Excerpt = excerpt(q, item.Text, room)
	}
	item.Rank = len(a.Items) + 1
	a.Items, a.Tokens = append(a.Items, item), a.Tokens+overhead+Tokens(item.Excerpt)
	return true
}

func (r *Reader) search(q *index.Query, question Question, keep func(Item, Match) bool) ([]Item, error) {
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
		if err := r.openEvidence(question.Reach); err != nil {
			return nil, err
		}
		shards := []string{question.Project.ID}
		if question.All {
			shards = r.evidence.ShardNames()
		}
		scopes = append(scopes, index.Scope{Index: r.evidence, Shards: shards, Linked: true})
	}
	const spare = 30 // for what is turned down, or repeats a better item
	hits, err := index.Search(q, question.Limit+spare, scopes...)
	if err != nil {
		return nil, err
	}
	var items []Item
	for _, hit := range hits {
		item, err := itemOf(hit.Doc)
		if err != nil {
			return nil, err
		}
		if item.Kind == EvidenceKind {
			item.Project = r.projectName(item.Project)
		} else if item.Note != nil {
			if err = r.complete(item); err == nil && item.Status == tree.Active {
				item, err = r.Once(question.Reach, item)
			}
		}
		if err != nil {
			return nil, err
		}
		if !keep(item, Match{hit.Amount, hit.Share}) {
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
func distinct(binding, matches []Item) []Item {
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
	for _, item := range matches {
		text := string(item.Kind) + tree.Fingerprint(item.Text) + strings.Join(item.AppliesTo, ",")
		if seen[text] || seen[item.Address] {
			continue
		}
		seen[text], seen[item.Address] = true, true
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
	shared := 0
	for term := range note {
		if passage[term] {
			shared++
		}
	}
	return 4*shared >= 3*len(note) && 2*shared >= len(passage)
}
