package recall

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"git-docmancer/tree"
	"git-docmancer/tree/internal/index"
)

// complete adds to a note what its file does not say. It also drops the conflicts
// with notes that are gone or no longer hold, however that came about.
func (r *Reader) complete(item Item) error {
	item.Muted = r.meta.Muted[item.ID]
	if item.Machine != "" && item.Machine != r.machine {
		item.LearnedOn = cmp.Or(r.meta.Machines[item.Machine], "another machine")
	}
	rivals, err := r.linked(item, item.Conflicts, mandatory, advisory)
	item.Conflicts = []string{}
	for _, rival := range rivals {
		if item.Status == tree.Active {
			item.Conflicts = append(item.Conflicts, rival.ID)
		}
	}
	return err
}

// linked returns the notes of the classes, in an item's project, that ids stand for.
func (r *Reader) linked(item Item, ids []string, classes ...class) ([]Item, error) {
	var found []Item
	if item.Scope == tree.TeamScope { // it has no say about the user's own notes
		return nil, nil
	}
	for _, id := range ids {
		for _, c := range classes {
			items, err := itemsOf(r.notes.Find(byID+id, c.shard(item.Project)))
			if err != nil {
				return nil, err
			}
			for _, other := range items {
				other.Muted, found = r.meta.Muted[other.ID], append(found, other)
			}
		}
	}
	return found, nil
}

// Disputes reports whether a note is in conflict with any of the others.
func (item Item) Disputes(others ...Item) bool {
	return item.Note != nil && slices.ContainsFunc(others, func(other Item) bool { return other.Note != nil && slices.Contains(other.Conflicts, item.ID) })
}

// Rivals returns the notes that dispute one.
func (r *Reader) Rivals(item Item) (rivals []Item, err error) {
	if item.Note == nil || len(item.Conflicts) == 0 {
		return nil, nil
	}
	err = r.try(func() error {
		rivals, err = r.linked(item, item.Conflicts, mandatory, advisory)
		return err
	})
	return rivals, err
}

// Superseded returns the notes that one has replaced, and those that they had replaced.
func (r *Reader) Superseded(item Item) (losers []Item, err error) {
	if item.Note == nil || len(item.Supersedes) == 0 {
		return nil, nil
	}
	err = r.try(func() error {
		losers = nil
		for ids := item.Supersedes; len(ids) > 0; {
			found, err := r.linked(item, ids, history)
			if err != nil {
				return err
			}
			ids = nil
			for _, loser := range found {
				if !slices.ContainsFunc(losers, func(known Item) bool { return known.ID == loser.ID }) {
					losers, ids = append(losers, loser), append(ids, loser.Supersedes...)
				}
			}
		}
		return nil
	})
	return losers, err
}

// Near returns the active notes of a project, by its name, or the global ones for
// "", that are most like a text, in words or meaning. Its copies and rivals are among them.
func (r *Reader) Near(project, text string) (items []Item, err error) {
	const candidates = 40
	err = r.try(func() error {
		scope := index.Scope{Index: r.notes, Shards: []string{mandatory.shard(project), advisory.shard(project)}}
		result, err := index.Search(index.NewQuery(text, time.Now()), r.openModel(), candidates, scope)
		items = make([]Item, len(result.Hits))
		for i := 0; i < len(items) && err == nil; i++ {
			items[i], err = itemOf(result.Hits[i].Doc)
		}
		return err
	})
	return items, err
}

// Keyed is Near for the notes that have a key.
func (r *Reader) Keyed(project, key string) (items []Item, err error) {
	err = r.try(func() error {
		items, err = itemsOf(r.notes.Find(byKey+strings.ToLower(key), mandatory.shard(project), advisory.shard(project)))
		return err
	})
	return items, err
}

// WithID returns the note that has exactly an id, in any project, and whether there is one.
func (r *Reader) WithID(id string) (item Item, found bool, err error) {
	err = r.try(func() error {
		items, err := r.itemsOf(r.notes.Find(byID+id, r.notes.ShardNames()...))
		if found = len(items) > 0; found {
			item = items[0]
		}
		return err
	})
	return item, found, err
}
