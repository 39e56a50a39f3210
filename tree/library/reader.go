package library

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"

	"git-docmancer/tree"
	"git-docmancer/tree/internal/index"
)

// ErrBehind means that the index lacks a collection, or is damaged, or was replaced
// while it was being read. Open it again, and failing that let package collect mend it.
var ErrBehind = index.ErrUnusable

// A Reader sees some collections as they were when it was opened. It takes no
// lock and writes nothing. It is not safe for concurrent use.
type Reader struct {
	home        tree.Home
	index       *index.Index
	indexed     summaries
	collections []Collection
}

// Open starts reading the collections that inReach accepts.
func Open(home tree.Home, inReach func(Collection) bool) (*Reader, error) {
	collections, err := Collections(home)
	if err != nil {
		return nil, err
	}
	r := &Reader{home: home, collections: slices.DeleteFunc(collections, func(c Collection) bool { return !inReach(c) })}
	r.index, _ = index.Open(indexDir(home), schema, &r.indexed)
	for _, c := range r.collections {
		if _, found := r.indexed[c.ID()]; !found {
			return nil, errors.Join(ErrBehind, errors.New("it lacks "+c.Name))
		}
	}
	return r, nil
}

// Close releases the index.
func (r *Reader) Close() { r.index.Close() }

// A Holding is a collection with what the index has of it.
type Holding struct {
	Collection
	Summary
}

// Holdings returns the collections, in order of name.
func (r *Reader) Holdings() []Holding {
	holdings := make([]Holding, len(r.collections))
	for i, c := range r.collections {
		holdings[i] = Holding{c, r.indexed[c.ID()]}
	}
	return holdings
}

// Contents returns the documents of a collection and the sources that were skipped, each in order.
func (r *Reader) Contents(c Collection) (documents []Document, skipped []tree.Problem, err error) {
	documents, skipped = []Document{}, []tree.Problem{}
	err = r.index.Walk([]string{c.ID(), skippedShard(c.ID())}, 1, func(group index.Group) bool {
		if source := sourceOf(group.Key); source == group.Key {
			skipped = append(skipped, tree.Problem{Path: tree.Tilde(source), Cause: string(group.Docs[0].Data)})
		} else if group.Key == volumeKey(source, 0) {
			documents = append(documents, documentOf(group, c))
		}
		return true
	})
	slices.SortFunc(documents, func(a, b Document) int { return cmp.Compare(a.Source, b.Source) })
	slices.SortFunc(skipped, func(a, b tree.Problem) int { return cmp.Compare(a.Path, b.Path) })
	return documents, skipped, err
}

func documentOf(group index.Group, c Collection) Document {
	d := Document{Collection: c.Name}
	_ = json.Unmarshal(group.Data, &d) // ours; at worst it has no title
	return d
}
