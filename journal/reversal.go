package journal

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"git-docmancer/git"
	"git-docmancer/tree"
	"git-docmancer/tree/claim"
	"git-docmancer/tree/markdown"
	"git-docmancer/tree/project"
)

// A reversal takes back the difference between two commits, note by note. It is a
// three-way merge whose base is the later of them.
type reversal struct {
	*Tx
	only       string
	notes      map[string]*reversed // by id
	files      []git.Change         // that are neither notes nor backings
	exclusions tree.Exclusions      // as they are afterwards
	kept       []tree.Problem
}

// reversed is a note before and after the entry, where it existed.
type reversed struct {
	before, after *tree.Note
	backing       git.Change
}

func (r *reversal) note(id string) *reversed {
	r.notes[id] = cmp.Or(r.notes[id], &reversed{})
	return r.notes[id]
}

func (r *reversal) load(from, to git.ID) error {
	objects := r.main.Objects
	before, err := objects.TreeOf(from)
	after, afterErr := objects.TreeOf(to)
	changes, diffErr := objects.Diff(before, after)
	if err := errors.Join(err, afterErr, diffErr); err != nil {
		return err
	}
	for _, change := range changes {
		was, err := noteAt(objects, change.Path, change.Old)
		became, newErr := noteAt(objects, change.Path, change.New)
		if err := errors.Join(err, newErr); err != nil {
			return err
		}
		if was != nil && became != nil && !was.Front.Has("memory_id") {
			was.Identify(became.ID())
		}
		if was != nil {
			r.note(was.ID()).before = was
		}
		if became != nil {
			r.note(became.ID()).after = became
		}
		switch {
		case was != nil || became != nil, change.Path == tree.VersionPath, path.Dir(change.Path) == project.RecordsDir:
		case path.Dir(change.Path) == tree.AcceptedDir: // or the next harvest would make the note again
		case path.Dir(path.Dir(change.Path)) == tree.BackingsDir:
			r.note(strings.TrimSuffix(path.Base(change.Path), ".json")).backing = change
		case r.only == "":
			r.files = append(r.files, change)
		}
	}
	return nil
}

func (r *reversal) run() error {
	if err := r.revertFiles(); err != nil {
		return err
	}
	for _, id := range slices.Sorted(maps.Keys(r.notes)) {
		if r.only == "" || id == r.only {
			if err := r.revertNote(id, r.notes[id]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *reversal) revertFiles() error {
	tombstones, err := r.main.Tombstones()
	if err != nil {
		return err
	}
	for _, change := range r.files {
		at := slices.IndexFunc(tombstones, func(t tree.Tombstone) bool { return t.Path() == change.Path })
		switch blob, err := r.main.Objects.Lookup(r.main.Root, change.Path); {
		case err != nil:
			return err
		case at >= 0 && tombstones[at].Purged, path.Dir(change.Path) == tree.PurgesDir:
			return errors.New("what was purged cannot be brought back")
		case blob == change.New && change.Old == "" && at >= 0:
			tombstones = slices.Delete(tombstones, at, at+1)
			fallthrough
		case blob == change.New:
			r.edits[change.Path] = change.Old
		case blob != change.Old:
			r.keep(change.Path, "has been changed since")
		}
	}
	r.exclusions = tree.Exclusions{}.With(tombstones...)
	return nil
}

func (r *reversal) keep(path, cause string) {
	r.kept = append(r.kept, tree.Problem{Path: path, Cause: cause})
}

func (r *reversal) revertNote(id string, n *reversed) error {
	backing, err := r.revertedBacking(n.backing)
	if err != nil {
		return err
	}
	note, err := r.openID(id)
	if err == nil && note == nil && n.after != nil && n.after.Says() == "" { // a page that says nothing is in no index
		if note, err = r.Open(Target{ID: id, Path: n.after.Path}); errors.Is(err, ErrGone) {
			return nil
		}
	}
	done := true
	switch {
	case err != nil:
	case n.before != nil && r.isForgotten(id, n.before):
		r.keep(n.before.Path, "has been forgotten since")
		done = false
	case n.before == nil && n.after == nil:
		done = note != nil || !r.exclusions.Note(id)
	case note == nil && n.after == nil:
		err = r.revive(n.before)
	case note == nil || n.after == nil: // it has gone, or come back, since
		done = n.before == nil
	case n.before == nil:
		done, err = r.retract(note, n, backing)
	default:
		done, err = r.merge(note, n)
	}
	if done && n.backing.Path != "" && len(backing.Backers) == 0 {
		r.Delete(n.backing.Path)
	} else if done && n.backing.Path != "" {
		r.Put(n.backing.Path, tree.Record(backing))
	}
	return err
}

func (r *reversal) isForgotten(id string, note *tree.Note) bool {
	return r.exclusions.Note(id) || claim.IsExcluded(r.exclusions, note.Front.Get("project_id"), note.Says(), note.Title())
}

// revive brings a deleted note back, beside any that has taken its path.
func (r *reversal) revive(note *tree.Note) error {
	free, err := r.reserve(note.Path)
	if err == nil && !free {
		note.Identify(note.ID())
		note.Path, err = r.FreePath(path.Dir(note.Path), note.Title(), note.ID())
	}
	r.Add(note)
	return err
}

// retract removes a note that the entry made, unless it has been changed or another agent has come to say it.
func (r *reversal) retract(note *tree.Note, n *reversed, backing tree.Backing) (bool, error) {
	switch {
	case note.Body != n.after.Body || note.Status() != n.after.Status() || note.Authority() != n.after.Authority():
		r.keep(note.Path, "has been changed since")
		return false, nil
	case len(backing.Backers) > 0:
		same := func(source string) string { return source }
		note.Front.SetList("sources", markdown.MergeLists(n.after.Front.List("sources"), note.Front.List("sources"), nil, same))
		r.keep(note.Path, "has another source too")
		return true, nil
	}
	return true, r.Remove(note)
}

func (r *reversal) merge(note *tree.Note, n *reversed) (bool, error) {
	merged := *note
	if !merged.Merge(n.after, n.before) {
		r.keep(note.Path, "has been changed since")
		return false, nil
	}
	if merged.Path != note.Path {
		if free, err := r.reserve(merged.Path); err != nil {
			return false, err
		} else if !free {
			merged.Path = note.Path
		}
	}
	merged.Identify(note.ID())
	*note = merged
	return true, nil
}

// revertedBacking returns a backing without the statements that a change added, and with those that it removed.
func (r *reversal) revertedBacking(change git.Change) (tree.Backing, error) {
	if change.Path == "" {
		return tree.Backing{}, nil
	}
	current, err := r.main.Objects.Lookup(r.main.Root, change.Path)
	var versions [3]tree.Backing
	for i, blob := range []git.ID{change.Old, change.New, current} {
		if blob != "" && err == nil {
			var data []byte
			if data, err = r.main.Objects.Read(blob); err == nil {
				err = json.Unmarshal(data, &versions[i])
			}
		}
	}
	before, after, now := versions[0], versions[1], versions[2]
	if current == change.New || err != nil {
		return before, err
	}
	if current == "" {
		now = before
		now.Backers = nil
	} else if change.Old != "" && now.Written.Text == after.Written.Text {
		now.Written.Text, now.Written.Title = before.Written.Text, before.Written.Title
	}
	now.Backers = markdown.MergeLists(after.Backers, now.Backers, before.Backers, func(b tree.Backer) string { return b.ID + b.Fingerprint })
	return now, nil
}
