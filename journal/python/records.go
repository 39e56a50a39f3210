// Package python takes in what the Python docmancer left outside its tree: the
// records and tombstones of 0.6, and the journal, inbox and trash of 0.9. Its
// files are only ever read.
package python

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"git-docmancer/git"
	"git-docmancer/journal"
	"git-docmancer/tree"
	"git-docmancer/tree/markdown"
	"git-docmancer/tree/project"
	"git-docmancer/tree/redact"
)

func recordsDir(home tree.Home) string { return filepath.Join(string(home), "memories") }
func tombstonesFile(home tree.Home) string {
	return filepath.Join(string(home), "memory-tombstones.json")
}

func stamp(home tree.Home) (stamp string) {
	for _, path := range []string{recordsDir(home), tombstonesFile(home)} {
		if info, err := os.Stat(path); err == nil {
			stamp += tree.Stamp(info) + "\n"
		}
	}
	return stamp
}

// Pending reports whether there may be records or tombstones that TakeIn has not seen.
func Pending(home tree.Home) bool {
	now := stamp(home)
	if now == "" {
		return false
	}
	seen, _ := os.ReadFile(home.State("python"))
	return string(seen) != now || !home.HasStore()
}

// TakeIn commits the records, under their own ids, and the tombstones. Each is taken
// once, so what the user does to it afterwards stays.
func TakeIn(ctx context.Context, store journal.Store) ([]tree.Problem, error) {
	if !Pending(store.Home) {
		return nil, nil
	}
	seen := stamp(store.Home)
	var unread []tree.Problem
	problems, err := store.Update(ctx, func(tx *journal.Tx) error {
		m := &migration{ctx: ctx, tx: tx, dryRun: store.DryRun}
		err := m.takeTombstones()
		if err == nil {
			err = m.takeRecords()
		}
		if unread = m.problems; err != nil {
			return err
		}
		return tx.Commit(tx.User(), journal.Message("adopt", "Take in "+journal.Count(m.count, "record")+" of the Python docmancer"), "")
	})
	if err == nil && len(unread) == 0 && !store.DryRun {
		err = git.WriteFile(store.Home.State("python"), []byte(seen))
	}
	return append(problems, unread...), err
}

type migration struct {
	ctx       context.Context
	tx        *journal.Tx
	dryRun    bool
	forgotten []string // the ids of records
	count     int
	problems  []tree.Problem
}

func (m *migration) takeTombstones() error {
	var old []struct {
		Record string `json:"record_id"`
		Hash   string `json:"content_hash"`
	}
	file := tombstonesFile(m.tx.Home())
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err == nil {
		err = json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &old)
	}
	if err != nil { // going on would bring back what the user has had forgotten
		return tree.Hint(fmt.Errorf("%s cannot be read: %w", tree.Tilde(file), err), "mend it, or move it away to let go of what it keeps forgotten")
	}
	for _, o := range old {
		t := tree.Tombstone{ID: tree.PathID(o.Hash + o.Record)[:16], Kind: tree.ForgottenNote, Atoms: []string{o.Hash}}
		if o.Record != "" {
			t.Notes, m.forgotten = []string{o.Record}, append(m.forgotten, o.Record)
		}
		if first, err := m.tx.Once("python:"+t.ID, o.Record); err != nil {
			return err
		} else if first {
			m.tx.Put(t.Path(), tree.Record(t))
		}
	}
	return nil
}

func (m *migration) takeRecords() error {
	dir := recordsDir(m.tx.Home())
	files, _ := fs.Glob(os.DirFS(dir), "*.md") // the pattern is well formed
	for _, name := range files {
		record, err := readNote(filepath.Join(dir, name))
		var p project.Project
		if err == nil {
			p, err = m.projectOf(record)
		}
		if err != nil {
			m.problems = append(m.problems, tree.NewProblem(filepath.Join(dir, name), err))
			continue
		}
		id := record.ID()
		if first, err := m.tx.Once("python:"+id, id); err != nil {
			return err
		} else if !first || slices.Contains(m.forgotten, id) {
			continue
		}
		note := tree.NewNote(p.ID, record.Type(), record.Title(), record.Says())
		note.Identify(id)
		note.Front.SetList("tags", record.Front.List("tags"))
		for _, key := range []string{"origin", "created_at", "promoted_from"} {
			note.Front.Set(key, record.Front.Get(key))
		}
		if note.Path, err = m.tx.FreePath(tree.Folder(p.Name, note.Type(), tree.IsPersonal(note.Says(), "")), note.Title(), id); err != nil {
			return err
		}
		m.tx.Add(note)
		m.count++
	}
	return nil
}

func (m *migration) projectOf(record *tree.Note) (project.Project, error) {
	folder := record.Front.Get("project_path")
	if folder == "" || record.Front.Get("scope_kind") == "global" {
		return project.Project{}, nil
	}
	at, err := project.Locate(m.ctx, folder)
	registry, loadErr := project.Load(m.tx.Home())
	stored, storedErr := m.tx.Projects()
	if err := errors.Join(err, loadErr, storedErr); err != nil {
		return project.Project{}, err
	}
	p, err := registry.Add(m.ctx, project.Sighting{Location: at, Pointed: !project.HoldsHome(at.Folder), DryRun: m.dryRun}, stored)
	if err != nil {
		return p, err
	}
	return m.tx.Project(p)
}

// readNote returns a file as a note, with its secrets redacted.
func readNote(file string) (*tree.Note, error) {
	data, err := tree.ReadNoteFile(file)
	if err != nil {
		return nil, err
	}
	note, err := tree.ParseNote(filepath.Base(file), data)
	if err != nil {
		return nil, err
	}
	text, _ := redact.Text(note.String())
	if note.Document = markdown.Parse(text); note.Says() == "" {
		return nil, errors.New("says nothing")
	}
	return note, nil
}
