// Package team changes the notes in a project's repository. It writes and stages
// their files, and never commits: a person does, and others review that.
package team

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"git-docmancer/git"
	"git-docmancer/journal"
	"git-docmancer/tree"
	"git-docmancer/tree/project"
	"git-docmancer/tree/team"
)

// A Change is one file of a Draft.
type Change struct {
	Path   string `json:"path"`
	Action string `json:"action"` // create, update or delete
	Diff   string `json:"diff"`

	before, after []byte // nil for no file
	staged        []byte // what the index gets, if not after
}

// A Draft is changes to a checkout that have yet to be made.
type Draft struct {
	Changes []Change `json:"changes"`
	Message string   `json:"commit_message"` // that is suggested

	ctx   context.Context
	place project.Place
	notes map[string]*tree.Note // as they will be, by path
	files map[string][]byte     // the notes as they are
}

// NewDraft starts one.
func NewDraft(ctx context.Context, place project.Place) (*Draft, error) {
	if place.Root == "" || place.Gone {
		return nil, tree.Hint(errors.New("team notes need a Git repository"), "run this in the project's checkout, or name it with --project")
	}
	if command := place.Unfinished(); command != "" {
		return nil, tree.Hint(fmt.Errorf("the project is in the middle of a %s", command), "finish or abort it first")
	}
	checkout, err := team.Open(ctx, place.Home, place.Location)
	if err != nil {
		return nil, err
	}
	defer checkout.Close()
	d := &Draft{Changes: []Change{}, ctx: ctx, place: place, notes: checkout.Notes(), files: map[string][]byte{}}
	for _, file := range checkout.Files {
		d.files[file.Path], _ = checkout.Read(file) // one that cannot be read is not replaced
	}
	return d, nil
}

// Open returns the note at a path, which must have a content hash unless that is "". Put takes it back.
func (d *Draft) Open(name, hash string) (*tree.Note, error) {
	switch {
	case d.notes[name] == nil:
		return nil, fmt.Errorf("%s is no team note", name)
	case hash != "" && !strings.EqualFold(hash, tree.ContentHash(d.files[name])):
		return nil, journal.StaleHash(name)
	}
	note := *d.notes[name]
	note.Identify(note.ID())
	return &note, nil
}

// Place gives a new note a path within the team's folder, or for "" one by its type and title.
func (d *Draft) Place(note *tree.Note, name string) error {
	isFree := func(name string) bool {
		return !slices.ContainsFunc(slices.Concat(slices.Collect(maps.Keys(d.files)), slices.Collect(maps.Keys(d.notes))), func(other string) bool {
			return strings.EqualFold(other, path.Join(team.Dir, name))
		})
	}
	if name = strings.TrimPrefix(name, team.Dir+"/"); name == "" {
		stem := path.Join(path.Base(tree.Folder("team", note.Type(), false)), tree.Slug(note.Title()))
		if name = stem + ".md"; !isFree(name) || journal.CheckPath(name) != nil {
			name = stem + "-" + note.ID()[:4] + ".md"
		}
	}
	if err := journal.CheckPath(name); err != nil {
		return err
	}
	if note.Path = path.Join(team.Dir, name); !isFree(name) {
		return tree.Hint(fmt.Errorf("%s exists already", note.Path), "choose another path, or edit that note")
	}
	return nil
}

// Put writes a note, and ties it to what it cites if its text is new.
func (d *Draft) Put(note *tree.Note) error {
	if old := d.notes[note.Path]; old == nil || old.Says() != note.Says() {
		journal.Tie(d.ctx, d.place.Root, note)
	}
	if len(note.String()) > tree.MaxNoteSize {
		return fmt.Errorf("the note would be larger than %d KiB", tree.MaxNoteSize>>10)
	}
	d.notes[note.Path] = note
	return d.set(note.Path, func([]byte) []byte { return note.Bytes() })
}

// Remove deletes the note at a path.
func (d *Draft) Remove(name string) error {
	delete(d.notes, name)
	return d.set(name, func([]byte) []byte { return nil })
}

// set changes a file. No link is followed on the way to it: a clone may have brought that.
func (d *Draft) set(name string, change func(before []byte) []byte) error {
	for part := name; part != "."; part = path.Dir(part) {
		if info, err := os.Lstat(filepath.Join(d.place.Root, part)); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return tree.Hint(fmt.Errorf("%s is a symbolic link", part), "nothing is written through one; make it a file or a folder")
		}
	}
	before, err := tree.ReadNoteFile(filepath.Join(d.place.Root, name))
	if errors.Is(err, fs.ErrNotExist) {
		before, err = d.files[name], nil // a sparse checkout may leave it out
	}
	if err != nil {
		return fmt.Errorf("%s: %s", name, tree.NewProblem(name, err).Cause)
	}
	c := Change{Path: name, Action: "update", before: before, after: change(before)}
	from, to := "a/"+name, "b/"+name
	if before == nil {
		c.Action, from = "create", "/dev/null"
	} else if c.after == nil {
		c.Action, to = "delete", "/dev/null"
	}
	const context = 3
	d.Changes = slices.DeleteFunc(d.Changes, func(other Change) bool { return other.Path == name })
	if c.Diff = git.Patch(from, to, string(before), string(c.after), context); before != nil || c.after != nil {
		d.Changes = append(d.Changes, c)
	}
	return nil
}

// Instruct brings the agents' instruction files up to the notes that are to be in them.
func (d *Draft) Instruct() error {
	block, rules := team.Instructions(d.notes)
	for _, dir := range team.RuleDirs() {
		names, _ := fs.Glob(os.DirFS(d.place.Root), dir+"/*") // the pattern is well formed
		for _, name := range names {
			if data, _ := tree.ReadNoteFile(filepath.Join(d.place.Root, name)); team.IsRuleFile(name, data) && rules[name] == "" {
				rules[name] = ""
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(rules)) {
		if err := d.setText(name, func(string) string { return rules[name] }); err != nil {
			return err
		}
	}
	return d.instructAll(block)
}

// setText is set for a file that goes when it is empty, and is left out of the draft if it does not change.
func (d *Draft) setText(name string, change func(string) string) error {
	err := d.set(name, func(before []byte) []byte {
		if text := change(string(before)); text != "" || before != nil && len(before) == 0 {
			return []byte(text)
		}
		return nil
	})
	d.Changes = slices.DeleteFunc(d.Changes, func(c Change) bool { return c.Path == name && c.Diff == "" })
	return err
}

// instructAll sets the block in the file that all agents read. What else the user has changed there stays unstaged.
func (d *Draft) instructAll(block string) error {
	name := team.AgentsFile
	if target, err := os.Readlink(filepath.Join(d.place.Root, name)); err == nil && tree.IsMarkdown(target) && filepath.Base(target) == target {
		name = target // many make it a link to CLAUDE.md
	}
	data, _ := tree.ReadNoteFile(filepath.Join(d.place.Root, name))
	if block == "" && tree.TeamBlock.Put(string(data), "") == string(data) {
		return nil
	} else if !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return fmt.Errorf("%s is not UTF-8 text; save it as that", name)
	}
	if err := d.setText(name, func(file string) string { return tree.TeamBlock.Put(file, block) }); err != nil {
		return err
	}
	if last := len(d.Changes) - 1; last >= 0 && d.Changes[last].Path == name && d.Changes[last].before != nil {
		staged, _ := git.Guest(d.place.Root).Output(d.ctx, "cat-file", "blob", ":"+name) // of an untracked file, only the block is staged
		if text := tree.TeamBlock.Put(staged, block); text != "" {
			d.Changes[last].staged = []byte(text)
		}
	}
	return nil
}

// Apply writes the files, and with stage stages them and nothing else.
func (d *Draft) Apply(stage bool) error {
	root, err := os.OpenRoot(d.place.Root)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, c := range d.Changes {
		if now, err := root.ReadFile(c.Path); err == nil && !bytes.Equal(now, c.before) {
			return tree.Hint(fmt.Errorf("%s has changed since the preview", c.Path), "run the command again")
		}
	}
	for _, c := range d.Changes {
		if err := git.WriteShared(root, c.Path, c.after); err != nil {
			return err
		}
		if c.staged == nil {
			c.staged = c.after
		}
		if stage {
			if err := git.Guest(d.place.Root).Stage(d.ctx, c.Path, c.staged); err != nil {
				return fmt.Errorf("%s is written, and could not be staged: %w", c.Path, err)
			}
		}
	}
	return nil
}
