package ops

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"git-docmancer/journal"
	"git-docmancer/tree"
	"git-docmancer/tree/project"
	"git-docmancer/tree/recall"
)

// A Memo asks for a note.
type Memo struct {
	Text  string
	Scope string // "" for project inside one, and otherwise global
	Type  string // "" to tell it from the text
	Agent string // who asks, if not the user
}

// Remembered is the note that holds a Memo.
type Remembered struct {
	recall.Item
	Known    bool           `json:"already_known"`
	Redacted int            `json:"secrets_redacted"`
	Problems []tree.Problem `json:"-"`
}

// Remember commits a note, unless one says the same already.
func (w *Workspace) Remember(ctx context.Context, request Memo) (Remembered, error) {
	memo := journal.Memo{Text: request.Text, Type: tree.Type(strings.ToLower(request.Type)), Agent: request.Agent}
	if memo.Type != "" && !slices.Contains(tree.Types(), memo.Type) {
		return Remembered{}, Usagef("the type %q is none of %v", request.Type, tree.Types())
	}
	err := w.read(ctx, Reach{Scope: request.Scope}, func(reader *recall.Reader, reach recall.Reach) (err error) {
		if memo.Project, err = w.projectFor(ctx, reader, reach); err != nil {
			return err
		}
		if reach.Scope = tree.ProjectScope; memo.Project.ID == "" {
			reach.Scope = tree.GlobalScope
		}
		_, text, _ := memo.Wording()
		memo.Twin, err = reader.Twin(reach, text)
		return err
	})
	if err != nil {
		return Remembered{}, err
	}
	done, err := w.store().Remember(ctx, memo)
	if err != nil {
		return Remembered{}, err
	}
	item, err := recall.NoteItem(done.Path, done.File)
	if err == nil {
		item.Revision, item.RecordedAt = done.Commit, time.Now().UTC().Truncate(time.Second)
	}
	return Remembered{item, done.Known, done.Redacted, done.Problems}, err
}

// projectFor returns the project that a note of the reach's scope goes to, or none for a global note.
func (w *Workspace) projectFor(ctx context.Context, reader *recall.Reader, reach recall.Reach) (project.Project, error) {
	isHome := project.HoldsHome(w.Folder)
	switch {
	case reach.Scope == tree.GlobalScope, reach.Scope == "" && w.Root == "" && (reach.Project.ID == "" || isHome):
		return project.Project{}, nil
	case isHome && reach.Project.ID == "":
		return project.Project{}, tree.Hint(errors.New("this folder is in no project"), "name one with --project, or use --scope global")
	}
	registry, err := project.Load(w.Home)
	if err != nil {
		return project.Project{}, err
	}
	return registry.Add(ctx, project.Sighting{Location: w.Location, Pointed: !isHome && reach.Project.ID == ""}, reader.Projects())
}

// Mute stops the delivery of a note by hooks, or with muted false lets it be delivered again.
func (w *Workspace) Mute(ctx context.Context, name string, muted bool) (recall.Item, error) {
	item, err := w.Read(ctx, Reach{}, name)
	if err != nil {
		return item, err
	}
	if item.Note == nil {
		return item, errors.New("only a note can be muted")
	}
	item.Muted, item.Body = muted, ""
	return item, w.store().Mute(ctx, item.ID, item.Title, muted)
}
