package ops

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"git-docmancer/hooks"
	"git-docmancer/journal"
	"git-docmancer/tree"
	"git-docmancer/tree/recall"
)

// Changed is a note after a change.
type Changed struct {
	recall.Item
	DryRun     bool          `json:"dry_run,omitempty"`
	Proposal   string        `json:"proposal,omitempty"` // its id, if the change waits for the user
	Known      bool          `json:"already_known"`
	Staged     bool          `json:"staged,omitempty"`         // of a team note
	Message    string        `json:"commit_message,omitempty"` // that is suggested for it
	Redacted   int           `json:"secrets_redacted"`
	Diff       string        `json:"diff,omitempty"`
	Rivals     []recall.Item `json:"contradicted_by,omitempty"`
	Superseded []recall.Item `json:"superseded,omitempty"` // their sources still say the old thing

	Problems []tree.Problem `json:"-"`
}

func (w *Workspace) changed(out journal.Outcome, err error) (Changed, error) {
	if err != nil {
		return Changed{}, err
	}
	if !w.DryRun && w.Home.Repo().NeedsUpkeep() {
		hooks.RequestRefresh(w.Place, w.detach)
	}
	c := Changed{DryRun: w.DryRun, Proposal: out.Proposal, Known: out.Known, Redacted: out.Redacted, Diff: out.Diff, Problems: out.Problems}
	if c.Item, err = recall.NoteItem(out.Path, out.File); err == nil && !w.DryRun {
		c.Revision, c.RecordedAt = out.Commit, time.Now().UTC().Truncate(time.Second)
	}
	c.Rivals, c.Superseded = itemsOf(out.Rivals), itemsOf(out.Superseded)
	return c, err
}

func itemsOf(notes []*tree.Note) (items []recall.Item) {
	for _, note := range notes {
		if item, err := recall.NoteItem(note.Path, note.Bytes()); err == nil { // it has just been written
			items = append(items, item)
		}
	}
	return items
}

func checkKeys(keys journal.Keys) (journal.Keys, error) {
	keys.Type, keys.Status = tree.Type(strings.ToLower(string(keys.Type))), tree.Status(strings.ToLower(string(keys.Status)))
	switch keys.Authority = strings.ToLower(keys.Authority); {
	case keys.Type != "" && !slices.Contains(tree.Types(), keys.Type):
		return keys, Usagef("the type %q is none of %v", keys.Type, tree.Types())
	case !slices.Contains([]string{"", tree.Advisory, tree.Mandatory}, keys.Authority):
		return keys, Usagef("the authority %q is neither advisory nor mandatory", keys.Authority)
	case !slices.Contains([]tree.Status{"", tree.Active, tree.Superseded, tree.Archived}, keys.Status):
		return keys, Usagef("the status %q is none of active, superseded and archived", keys.Status)
	case keys.Confidence != nil && !(*keys.Confidence >= 0 && *keys.Confidence <= 1):
		return keys, Usagef("the confidence must be from 0 to 1")
	}
	return keys, nil
}

func withExtension(name string) string {
	if name = filepath.ToSlash(name); name != "" && path.Ext(name) == "" {
		name += ".md"
	}
	return strings.TrimPrefix(name, "./")
}

// Named is a note as a request names it.
type Named struct {
	Name  string
	Scope string // of a path or title; "" for any
	Hash  string // the content hash that it must have; "" for any
}

// target finds a note, and returns the store as the asker may change it.
func (w *Workspace) target(ctx context.Context, named Named) (recall.Item, journal.Target, journal.Store, error) {
	store := w.store()
	item, err := w.Read(ctx, Reach{Scope: named.Scope}, named.Name)
	if err == nil && item.Note == nil {
		err = errors.New("evidence cannot be changed, only forgotten")
	}
	if err != nil {
		return item, journal.Target{}, store, err
	}
	if w.Agent != "" {
		var isOwn bool
		if isOwn, err = w.isAgents(ctx, item); !isOwn {
			store.Grounds = &w.Grounds
		}
	}
	return item, journal.Target{ID: item.ID, Path: item.Path, Hash: named.Hash}, store, err
}

// isAgents reports whether a note is a project's, and only agents have had a hand in it.
func (w *Workspace) isAgents(ctx context.Context, item recall.Item) (bool, error) {
	if item.Project == "" || item.Authority == tree.Mandatory || len(item.Provenance) == 0 || item.Provenance[0].Path != tree.MCPSource {
		return false, nil
	}
	return journal.IsAgents(ctx, w.Home, item.Path, item.ContentHash)
}

// An Edit changes a note's text, its keys, or with File all of it.
type Edit struct {
	Named
	journal.Keys
	Text, File string
	Confirm    bool // that it holds for the code as it is now
}

// Edit commits one.
func (w *Workspace) Edit(ctx context.Context, edit Edit) (Changed, error) {
	keys, err := checkKeys(edit.Keys)
	if err != nil {
		return Changed{}, err
	}
	item, target, store, err := w.target(ctx, edit.Named)
	if err != nil {
		return Changed{}, err
	}
	change := journal.Edit{Target: target, Keys: keys, Text: edit.Text, File: edit.File, Confirm: edit.Confirm}
	err = w.read(ctx, Reach{}, func(_ *recall.Reader, reach recall.Reach) error {
		if item.Scope == tree.TeamScope || item.Project != "" && item.Project == reach.Project.Name {
			change.Checkout = w.Root
		}
		if edit.Confirm && change.Checkout == "" {
			return tree.Hint(errors.New("a note is confirmed against its project's code"), "run this in its checkout")
		}
		return nil
	})
	if err != nil {
		return Changed{}, err
	} else if item.Scope == tree.TeamScope {
		return w.editTeam(ctx, change)
	}
	return w.changed(store.Edit(ctx, change))
}

// A Destination is a path within a scope: that of the note, unless it says otherwise. A folder keeps the file's name.
type Destination struct{ Path, Scope string }

// Move gives a note another path, or with keep makes a copy there. A copy needs no path.
func (w *Workspace) Move(ctx context.Context, named Named, to Destination, keep bool) (Changed, error) {
	item, target, store, err := w.target(ctx, named)
	if err != nil {
		return Changed{}, err
	}
	if item.Scope == tree.TeamScope && to.Scope == "" {
		return w.moveTeam(ctx, target, to.Path, keep)
	} else if item.Scope == tree.TeamScope || to.Scope == string(tree.TeamScope) {
		return Changed{}, tree.Hint(errors.New("a note does not move between you and the team"), `"git docmancer promote" shares one`)
	}
	name, err := w.destination(ctx, item, to)
	if err != nil {
		return Changed{}, err
	}
	if w.Agent != "" && keep && !w.Propose {
		store.Grounds = nil
	}
	if w.Agent != "" && (item.Project == "" || name != "" && tree.ProjectOf(name) != item.Project) {
		store.Grounds = &w.Grounds
	}
	if keep {
		return w.changed(store.Duplicate(ctx, target, name))
	}
	return w.changed(store.Move(ctx, target, name))
}

func (w *Workspace) destination(ctx context.Context, item recall.Item, to Destination) (name string, err error) {
	if to.Path == "" {
		return "", nil
	}
	if inner, inside := tree.Within(w.Home.Tree(), tree.Untilde(to.Path)); inside {
		to = Destination{inner, string(tree.GlobalScope)}
	}
	err = w.read(ctx, Reach{Scope: to.Scope}, func(_ *recall.Reader, reach recall.Reach) error {
		folder := item.Project
		switch name = filepath.ToSlash(to.Path); {
		case reach.Scope == tree.GlobalScope, strings.HasPrefix(name, tree.ProjectsDir+"/"):
			folder = ""
		case reach.Scope == tree.ProjectScope && reach.Project.Name == "":
			return tree.Hint(errors.New("this folder is in no project that memory knows"), "name one with --project, or harvest first")
		case reach.Scope == tree.ProjectScope:
			folder = reach.Project.Name
		}
		if folder != "" {
			name = path.Join(tree.ProjectsDir, folder) + "/" + strings.TrimPrefix(name, "./")
		}
		if info, err := os.Stat(filepath.Join(w.Home.Tree(), name)); strings.HasSuffix(name, "/") || err == nil && info.IsDir() || tree.IsScaffold(path.Base(name)) {
			name = strings.TrimSuffix(name, "/") + "/" + path.Base(item.Path)
		}
		return nil
	})
	return withExtension(name), err
}

// Undo takes a journal entry back.
func (w *Workspace) Undo(ctx context.Context, undo journal.Undo) (journal.Undone, error) {
	return w.store().Undo(ctx, undo)
}

// File returns a note's whole file, for an editor.
func (w *Workspace) File(ctx context.Context, named Named) (string, recall.Item, error) {
	item, _, _, err := w.target(ctx, named)
	if err != nil {
		return "", recall.Item{Note: &recall.Note{}}, err
	}
	dir := w.Home.Tree()
	if item.Scope == tree.TeamScope {
		dir = w.Top()
	}
	data, err := tree.ReadNoteFile(filepath.Join(dir, item.Path))
	return string(data), item, err
}
