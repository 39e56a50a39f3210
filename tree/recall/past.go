package recall

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"git-docmancer/git"
	"git-docmancer/tree"
)

// at returns the store at a revision, or for "" as it is read. It shares the Reader's objects.
func (r *Reader) at(revision string) (*tree.Snapshot, error) {
	store, err := r.snapshot()
	if err != nil || revision == "" {
		return store, err
	}
	var commit git.ID
	if store.Commit != "" {
		commit, err = r.home.Repo().Resolve(r.ctx, revision)
	}
	if commit == "" {
		return nil, cmp.Or(err, tree.Hint(fmt.Errorf("the store has no revision %q", revision), `"git docmancer timeline" shows the journal`))
	}
	return tree.At(store.Objects, commit)
}

// ReadAt is Read at a revision of the store.
func (r *Reader) ReadAt(reach Reach, name, revision string) (Item, error) {
	id, paths := strings.ToLower(strings.TrimPrefix(name, tree.AddressPrefix)), r.pathsFor(reach, name)
	if now, err := r.Find(reach, name); err == nil {
		id, paths = now.ID, nil
	} else if !errors.Is(err, ErrNoNote) {
		return Item{}, err
	}
	items, err := r.readBelow("", revision, func(note *tree.Note) bool {
		return len(id) >= minPrefix && strings.HasPrefix(note.ID(), id) || slices.Contains(paths, note.Path) || slices.Contains(paths, strings.TrimSuffix(note.Path, ".md"))
	})
	switch {
	case err != nil:
		return Item{}, err
	case len(items) == 0:
		return Item{}, fmt.Errorf("%w %q at %s", ErrNoNote, name, revision)
	case len(items) > 1:
		return Item{}, ambiguous(name, items)
	}
	return items[0], nil
}

// ReadFolder returns the notes below the folder that a name stands for, with their bodies.
func (r *Reader) ReadFolder(reach Reach, name, revision string) ([]Item, error) {
	for _, dir := range r.pathsFor(reach, name) {
		if items, err := r.readBelow(strings.TrimSuffix(dir, "."), revision, nil); len(items) > 0 || err != nil {
			return items, err
		}
	}
	return nil, nil
}

func (r *Reader) readBelow(dir, revision string, wanted func(*tree.Note) bool) ([]Item, error) {
	store, err := r.at(revision)
	if err != nil {
		return nil, err
	}
	var items []Item
	for note, err := range store.Notes(dir, nil) {
		if err != nil {
			return nil, err
		}
		if note.Says() == "" || wanted != nil && !wanted(note) {
			continue
		}
		data, err := store.Read(note.Path)
		if err != nil {
			return nil, err
		}
		item, err := NoteItem(note.Path, data)
		if err != nil {
			return nil, err
		}
		item.Revision, item.Body = store.Commit, strings.TrimLeft(note.Body, "\n")
		items = append(items, item)
	}
	return items, nil
}
