package ops

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"git-docmancer/journal"
	"git-docmancer/tree"
	"git-docmancer/tree/project"
	"git-docmancer/tree/recall"
)

// A Memo asks for a note.
type Memo struct {
	Text  string
	Scope string // "" for project inside one, and otherwise global
	journal.Keys
	Supersedes []string // names of notes

	Path   string // within its scope; "" to have it filed
	Expect string // the content hash of the note that is at Path; "" or "absent" if there is to be none
}

// Remember commits a note, unless one says the same already. With a path and a hash it replaces the note there.
func (w *Workspace) Remember(ctx context.Context, request Memo) (Changed, error) {
	keys, err := checkKeys(request.Keys)
	if err != nil {
		return Changed{}, err
	}
	memo := journal.Memo{Text: request.Text, Keys: keys, Path: withExtension(request.Path)}
	if request.Expect != "" && request.Expect != "absent" {
		if request.Path == "" {
			return Changed{}, Usagef("an expected hash needs a path")
		}
		return w.Edit(ctx, Edit{Named: Named{request.Path, request.Scope, request.Expect}, Text: request.Text, Keys: keys})
	}
	if request.Scope == string(tree.TeamScope) {
		if len(request.Supersedes) > 0 {
			return Changed{}, Usagef("a team note supersedes none; edit or forget the old one")
		}
		return w.writeTeam(ctx, memo)
	}
	err = w.read(ctx, Reach{Scope: request.Scope}, func(reader *recall.Reader, reach recall.Reach) (err error) {
		for _, name := range request.Supersedes {
			loser, err := reader.Find(reach, name)
			if err != nil {
				return err
			}
			if loser.Scope == tree.TeamScope {
				return fmt.Errorf("%s is a team note, which only the team's review replaces", loser.Path)
			}
			memo.Supersedes = append(memo.Supersedes, journal.TargetOf(loser))
		}
		if memo.Project, err = w.projectFor(ctx, reader, reach); reach.Project.Name != "" && memo.Project.ID != "" {
			memo.Path = strings.TrimPrefix(memo.Path, reach.Project.Dir()+"/")
		}
		return err
	})
	if err != nil {
		return Changed{}, err
	}
	if memo.Project.ID != "" {
		memo.Checkout = w.Root
	}
	store := w.store()
	if w.Agent != "" && (memo.Project.ID == "" || tree.ProjectOf(memo.Path) != "") {
		store.Grounds = &w.Grounds
	}
	return w.changed(store.Remember(ctx, memo))
}

// projectFor returns the project that a note of the reach's scope goes to, or none for a global note.
func (w *Workspace) projectFor(ctx context.Context, reader *recall.Reader, reach recall.Reach) (project.Project, error) {
	isHome := project.HoldsHome(w.Folder)
	switch {
	case reach.Scope == tree.TeamScope:
		return project.Project{}, Usagef("the scope must be global or project")
	case reach.Scope == tree.GlobalScope, reach.Scope == "" && w.Root == "" && (reach.Project.ID == "" || isHome):
		return project.Project{}, nil
	case isHome && reach.Project.ID == "":
		return project.Project{}, tree.Hint(errors.New("this folder is in no project"), "name one with --project, or use --scope global")
	}
	registry, err := project.Load(w.Home)
	if err != nil {
		return project.Project{}, err
	}
	return registry.Add(ctx, project.Sighting{Location: w.Location, Pointed: !isHome && reach.Project.ID == "", DryRun: w.DryRun}, reader.Projects())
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
