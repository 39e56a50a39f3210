package journal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"git-docmancer/tree"
	"git-docmancer/tree/anchor"
	"git-docmancer/tree/project"
	"git-docmancer/tree/recall"
)

// A Target is the note that a change is to.
type Target struct {
	ID   string
	Path string // where it was last seen
	Hash string // the content hash that it must have; "" for any
}

// TargetOf returns an unguarded Target.
func TargetOf(item recall.Item) Target { return Target{ID: item.ID, Path: item.Path} }

// An opened note goes into the next commit, if it has changed by then.
type opened struct {
	*tree.Note
	path     string // where it was; "" for a new one
	original string
	removed  bool
}

// errEdited has a transaction built again, on top of the user's uncommitted edits.
var errEdited = errors.New("the store has uncommitted edits")

// ErrGone is the error for a Target that no longer exists.
var ErrGone = errors.New("is no longer in the store")

// read returns a file of main, unless the work tree has another version of it.
func (tx *Tx) read(path string) ([]byte, error) {
	blob, err := tx.main.Objects.Lookup(tx.main.Root, path)
	if err != nil {
		return nil, err
	}
	if _, taken := tx.taken[path]; tx.work != nil && tx.base != "" && !taken && tree.IsMarkdown(path) {
		base, err := tree.At(tx.main.Objects, tx.base)
		if err != nil {
			return nil, err
		}
		if was, err := base.Objects.Lookup(base.Root, path); err != nil || !tx.work.Holds(path, was, blob) {
			return nil, cmp.Or(err, errEdited)
		}
	} else if taken && !tx.work.Holds(path, tx.taken[path]) {
		return nil, tree.Hint(fmt.Errorf("%s has an edit that cannot be committed", path), `"git docmancer harvest" says why`)
	}
	return tx.main.Read(path)
}

// Open returns a note. What is changed in it goes into the next commit.
func (tx *Tx) Open(target Target) (*tree.Note, error) {
	if o := tx.notes[target.ID]; o != nil && !o.removed {
		return o.Note, nil
	} else if o != nil {
		return nil, fmt.Errorf("%s %w", o.path, ErrGone)
	}
	for _, path := range slices.Concat([]string{target.Path}, slices.Sorted(maps.Keys(tx.taken))) { // the user may just have moved it
		data, err := tx.read(path)
		if err != nil && path == target.Path {
			return nil, err
		}
		note, err := tree.ParseNote(path, data)
		if data == nil || err != nil || note.ID() != target.ID && tree.PathID(path) != target.ID {
			continue
		}
		if target.Hash != "" && !strings.EqualFold(target.Hash, tree.ContentHash(data)) {
			return nil, StaleHash(path)
		}
		note.Identify(target.ID)
		tx.notes[target.ID] = &opened{Note: note, path: path, original: note.String()}
		return note, nil
	}
	return nil, fmt.Errorf("%s %w", target.Path, ErrGone)
}

// Add puts a new note into the next commit.
func (tx *Tx) Add(note *tree.Note) { tx.notes[note.ID()] = &opened{Note: note} }

// Remove takes an opened note out of the next commit, and its marks off those that it disputed.
func (tx *Tx) Remove(note *tree.Note) error {
	err := tx.settleAll(note)
	tx.notes[note.ID()].removed = true
	return err
}

func (tx *Tx) putNotes() error {
	for _, o := range tx.notes {
		if o.path != "" && (o.removed || o.Path != o.path) {
			tx.Delete(o.path)
		}
	}
	for _, o := range tx.notes {
		switch file := o.String(); {
		case o.removed, file == o.original && o.Path == o.path:
		case len(file) > tree.MaxNoteSize:
			return errTooLong
		default:
			tx.Put(o.Path, []byte(file))
		}
	}
	clear(tx.notes)
	return nil
}

var errTooLong = tree.Hint(fmt.Errorf("the note would be larger than %d KiB", tree.MaxNoteSize>>10), "keep one fact to a note")

// Reader returns memory as it stood when the transaction began. It only finds notes: Open has the last word.
func (tx *Tx) Reader() (_ *recall.Reader, err error) {
	if tx.reader == nil {
		tx.reader, err = recall.Open(tx.ctx, tx.Home())
	}
	return tx.reader, err
}

// openID is Open for the note with an id. It returns nil if there is none.
func (tx *Tx) openID(id string) (*tree.Note, error) {
	reader, err := tx.Reader()
	if err != nil {
		return nil, err
	}
	item, found, err := reader.WithID(id)
	target := Target{ID: id}
	if found {
		target.Path = item.Path
	}
	var note *tree.Note
	if err == nil {
		note, err = tx.Open(target)
	}
	if errors.Is(err, ErrGone) {
		return nil, nil
	}
	return note, err
}

// openAll opens those of the items that are still there.
func (tx *Tx) openAll(items []recall.Item, err error) ([]*tree.Note, error) {
	var notes []*tree.Note
	for i := 0; i < len(items) && err == nil; i++ {
		var note *tree.Note
		if note, err = tx.Open(TargetOf(items[i])); err == nil {
			notes = append(notes, note)
		} else if errors.Is(err, ErrGone) {
			err = nil
		}
	}
	return notes, err
}

// place gives a note a path that the user chose, and the keys that go with it.
func (tx *Tx) place(note *tree.Note, name string) error {
	if name == note.Path {
		return nil
	}
	if err := CheckPath(name); err != nil {
		return err
	}
	id, scope := "", tree.GlobalScope
	if folder := tree.ProjectOf(name); folder != "" {
		projects, err := tx.Projects()
		at := slices.IndexFunc(projects, func(p project.Project) bool { return p.Name == folder })
		if err != nil || at < 0 {
			return cmp.Or(err, tree.Hint(fmt.Errorf("no project is named %q", folder), `"git docmancer status" lists the projects`))
		}
		id, scope = projects[at].ID, tree.ProjectScope
	}
	if free, err := tx.reserve(name); err != nil || !free {
		return cmp.Or(err, tree.Hint(fmt.Errorf("%s exists already", name), "choose another path, or edit that note"))
	}
	if note.Path == "" || tree.ProjectOf(name) != tree.ProjectOf(note.Path) {
		note.Front.Set("scope", string(scope))
		note.Front.Set("project_id", id)
	}
	note.Path = name
	return nil
}

// CheckPath refuses a path that leads out of a tree, that some system cannot hold, or that an agent would load as its instructions.
func CheckPath(name string) error {
	if !filepath.IsLocal(name) || name != path.Clean(name) || !tree.IsNotePath(name) || isSpecialName(name) ||
		strings.ContainsFunc(name, func(r rune) bool { return unicode.IsControl(r) || strings.ContainsRune(`\:*?"<>|`, r) }) ||
		slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return len(part) > 255 }) {
		return tree.Hint(fmt.Errorf("%q cannot be the path of a note", name), "give a path inside the tree, such as decisions/hosting.md")
	}
	return nil
}

// StaleHash is the error for a note that no longer has the content hash that was expected.
func StaleHash(path string) error {
	return tree.Hint(fmt.Errorf("%s has changed since you read it", path), "read it again, then repeat the change with its new content hash")
}

// Tie sets a note's anchors to what it cites that a checkout has now. For no checkout it keeps those that it still cites.
func Tie(ctx context.Context, top string, note *tree.Note) {
	anchors := slices.DeleteFunc(note.Front.List("anchors"), func(a string) bool {
		c := anchor.Split(a)
		return !strings.Contains(note.Says(), cmp.Or(c.Symbol, path.Base(c.Path)))
	})
	if top != "" {
		anchors = anchor.Tie(ctx, top, anchor.Text{Text: note.Says(), Folder: anchor.FolderOf(note.Front.List("applies_to"))})[0]
	}
	if !slices.Equal(anchors, note.Front.List("anchors")) {
		note.Front.SetList("anchors", anchors)
	}
}
