package library

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"git-docmancer/tree"
	"git-docmancer/tree/internal/index"
	"git-docmancer/tree/model"
	"git-docmancer/tree/redact"
)

// schema changes when the same source would be indexed differently.
const schema = 100 + redact.Version

func indexDir(home tree.Home) string { return home.Cache("library") }

// Each collection has a shard of documents, and one of the sources that were skipped.
func skippedShard(id string) string { return "skipped/" + id }

// A Summary is what the index holds of a collection.
type Summary struct {
	Documents int       `json:"documents"`
	Sections  int       `json:"sections"`
	Skipped   int       `json:"skipped"`
	Changed   time.Time `json:"updated_at,omitzero"`
}

type summaries map[string]Summary // by collection id

// A Writer changes the library.
type Writer struct {
	// Collections are all that there are. What is left here at the end is saved, and the rest leaves the index.
	Collections []Collection

	ctx     context.Context
	index   *index.Index
	indexed summaries
	changed bool
}

// Update lets change work on the library, and publishes the result. Writers take turns.
// If the index turns out to be damaged, change runs again on an empty one.
func Update(ctx context.Context, home tree.Home, change func(*Writer) error) error {
	m, _ := model.Open(home) // a search goes by words without, and says why
	defer m.Close()
	return index.Update(ctx, indexDir(home), schema, m, func(x *index.Index, indexed *summaries) (bool, error) {
		before, err := Collections(home)
		if err != nil {
			return false, err
		}
		if *indexed == nil {
			*indexed = summaries{}
		}
		w := &Writer{Collections: slices.Clone(before), ctx: ctx, index: x, indexed: *indexed}
		if err := change(w); err != nil {
			return false, err
		}
		for id := range w.indexed {
			if !slices.ContainsFunc(w.Collections, func(c Collection) bool { return c.ID() == id }) {
				x.Drop(id)
				x.Drop(skippedShard(id))
				delete(w.indexed, id)
				w.changed = true
			}
		}
		if string(tree.Record(before)) != string(tree.Record(w.Collections)) {
			err = saveCollections(home, w.Collections)
		}
		return w.changed, err
	})
}

// DiscardIfDamaged checks every byte of the index, and withdraws it if one is wrong.
func DiscardIfDamaged(ctx context.Context, home tree.Home) error {
	return index.DiscardIfDamaged(ctx, indexDir(home), schema)
}

// Has reports whether the index knows a collection.
func (w *Writer) Has(c Collection) bool {
	_, found := w.indexed[c.ID()]
	return found
}

// An Entry is one source of a collection.
type Entry struct {
	Source string
	Stamp  string // changes when it does
}

// ErrForNow marks a cause for skipping that may pass though the source stays as it is.
var ErrForNow = errors.New("for now")

// A Change is what Sync did.
type Change struct {
	Summary
	Added    int            `json:"added"`
	Updated  int            `json:"updated"`
	Removed  int            `json:"removed"`
	Problems []tree.Problem `json:"problems"` // of what was read this time
}

type held struct {
	stamp   string
	volumes int // 0 if it was skipped
}

// Sync makes the index hold a collection's entries, and no others. It calls read, from
// several goroutines, for those that are new or changed. One that fails is skipped.
func (w *Writer) Sync(c Collection, entries []Entry, read func(Entry) (Outline, error), progress func(done, total int64)) (Change, error) {
	id, change := c.ID(), Change{Problems: []tree.Problem{}}
	stale, err := w.held(id)
	if err != nil {
		return change, err
	}
	var todo []Entry
	for _, e := range entries {
		if had, found := stale[e.Source]; !found || had.stamp != e.Stamp {
			todo = append(todo, e)
		} else if delete(stale, e.Source); had.volumes > 0 {
			change.Documents++
		}
	}
	for source, had := range stale { // before anything is added, or each removal would close a segment
		err = cmp.Or(err, w.index.Remove(source, skippedShard(id)))
		for volume := range had.volumes {
			err = cmp.Or(err, w.index.Remove(volumeKey(source, volume), id))
		}
		change.Removed += min(had.volumes, 1)
	}
	if err != nil {
		return change, err
	}
	var skipped []index.Group
	err = w.readAll(todo, read, func(e Entry, groups []index.Group, cause error) error {
		progress(int64(change.Added+change.Updated+len(skipped)+1), int64(len(todo)))
		switch {
		case cause != nil:
			if _, isIO := errors.AsType[*fs.PathError](cause); isIO || errors.Is(cause, ErrForNow) {
				e.Stamp = "again"
			}
			problem := tree.NewProblem(e.Source, cause)
			change.Problems, skipped = append(change.Problems, problem), append(skipped, index.Group{Key: e.Source, Stamp: e.Stamp, Docs: []index.Doc{{Data: []byte(problem.Cause)}}})
		case stale[e.Source].volumes > 0:
			change.Updated, change.Removed = change.Updated+1, change.Removed-1
		default:
			change.Added++
		}
		return w.addAll(id, groups)
	})
	if err = cmp.Or(err, w.addAll(skippedShard(id), skipped)); err != nil {
		return change, err
	}
	slices.SortFunc(change.Problems, func(a, b tree.Problem) int { return cmp.Compare(a.Path, b.Path) })
	change.Documents += change.Added + change.Updated
	change.Sections, change.Skipped, change.Changed = w.index.Count(id), w.index.Count(skippedShard(id)), w.indexed[id].Changed
	if change.Added+change.Updated+change.Removed > 0 {
		change.Changed = time.Now().UTC().Truncate(time.Second)
	}
	w.changed = w.changed || !w.Has(c) || len(todo)+len(stale) > 0
	w.indexed[id] = change.Summary
	return change, w.index.Consolidate(id)
}

// held returns what the index has of a collection, by source.
func (w *Writer) held(id string) (map[string]held, error) {
	all := map[string]held{}
	return all, w.index.Walk([]string{id, skippedShard(id)}, 1, func(group index.Group) bool {
		source := sourceOf(group.Key)
		had := held{group.Stamp, all[source].volumes}
		if source != group.Key {
			had.volumes++
		}
		all[source] = had
		return true
	})
}

func (w *Writer) addAll(shard string, groups []index.Group) error {
	for _, group := range groups {
		if err := w.index.Add(shard, group); err != nil {
			return err
		}
	}
	return nil
}

// readAll reads entries on every core, and hands them to take one at a time.
func (w *Writer) readAll(entries []Entry, read func(Entry) (Outline, error), take func(Entry, []index.Group, error) error) error {
	const mostWorkers = 8 // each holds a whole document
	workers, ctx := errgroup.WithContext(w.ctx)
	workers.SetLimit(min(runtime.GOMAXPROCS(0), mostWorkers))
	var turn sync.Mutex
	for _, e := range entries {
		if ctx.Err() != nil {
			break
		}
		workers.Go(func() error {
			groups, cause := readOne(e, read)
			turn.Lock()
			defer turn.Unlock()
			return take(e, groups, cause)
		})
	}
	return cmp.Or(workers.Wait(), w.ctx.Err())
}

func readOne(e Entry, read func(Entry) (Outline, error)) (groups []index.Group, err error) {
	defer func() { // the parsers of a dozen formats read strangers' files, and one file must not end the rest
		if cause := recover(); cause != nil {
			groups, err = nil, fmt.Errorf("is damaged: %v", cause)
		}
	}()
	outline, err := read(e)
	if err != nil {
		return nil, err
	}
	if groups = outline.groups(e); len(groups) == 0 {
		return nil, errors.New("holds no text")
	}
	return groups, nil
}
