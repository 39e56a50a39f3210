package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"git-docmancer/harvest"
	"git-docmancer/hooks/connect"
	"git-docmancer/journal"
	"git-docmancer/journal/forget"
	"git-docmancer/tree"
	"git-docmancer/tree/recall"
)

// A Forgetting names one thing to forget.
type Forgetting struct {
	Note    Named
	Session string
	Project bool // the workspace's
	Text    string
	Purge   bool
}

// Forgotten is a plan to forget, and then what came of it.
type Forgotten struct {
	*forget.Plan
	forget.Done
	Purge   bool `json:"purge"`
	Applied bool `json:"applied"`

	store journal.Store
}

// PlanForgetting finds what would go.
func (w *Workspace) PlanForgetting(ctx context.Context, what Forgetting) (_ *Forgotten, err error) {
	f := &Forgotten{Purge: what.Purge, store: w.store()}
	request := forget.Request{Session: what.Session, Text: what.Text, Purge: what.Purge}
	switch name := what.Note.Name; {
	case strings.HasPrefix(name, tree.SessionPrefix):
		request.Session = name
	case name != "":
		var item recall.Item
		if item, request.Note, f.store, err = w.target(ctx, what.Note); err == nil && item.Scope == tree.TeamScope {
			return nil, tree.Hint(fmt.Errorf("%s is in the project's repository", item.Path), "only the user removes it, with a plain forget; its history is beyond a purge")
		}
		if errors.Is(err, recall.ErrNoNote) && what.Purge {
			f.Plan, err = forget.PlanPurge(ctx, w.Home, name, err)
			return f, err
		}
	case what.Project:
		err = w.read(ctx, Reach{}, func(_ *recall.Reader, reach recall.Reach) error {
			if request.Project = reach.Project; reach.Project.ID == "" {
				return tree.Hint(errors.New("this folder is in no project that memory knows"), `"git docmancer status" lists the projects; name one with --project`)
			}
			return nil
		})
	}
	if err == nil {
		f.Plan, err = forget.NewPlan(ctx, w.Home, request)
	}
	if err == nil {
		gone := tree.Exclusions{}.With(f.Tombstone)
		f.Files = append(f.Files, connect.Exported(w.Home, func(id, text string) bool {
			return gone.Text(text) || slices.ContainsFunc(f.Notes, func(note recall.Item) bool { return note.ShortID() == id })
		})...)
	}
	if err == nil && what.Purge {
		f.Files = slices.Concat(f.Files, w.pythonsCopies(f.Tombstone))
	}
	if err == nil && w.Agent != "" && len(f.Notes)+len(f.Evidence) > 1 { // more than the agent's own note
		f.store.Grounds = &w.Grounds
	}
	return f, err
}

// Forget carries a plan out.
func (w *Workspace) Forget(ctx context.Context, f *Forgotten) (err error) {
	if f.Done, err = f.Apply(ctx, f.store); err == nil && f.Purge {
		err = harvest.Keeper{Place: w.Place}.Settle(ctx)
	}
	f.Applied = err == nil && f.Proposal == ""
	return err
}

// Graves returns what can be restored.
func (w *Workspace) Graves(ctx context.Context) ([]forget.Grave, error) {
	graves, err := forget.Graves(ctx, w.Home)
	leftovers, leftoversErr := w.leftovers(ctx)
	for _, leftover := range leftovers {
		graves = append(graves, leftover.Grave)
	}
	return graves, cmp.Or(err, leftoversErr)
}

// Restore brings back what was forgotten. An agent may restore only what an agent has had forgotten.
func (w *Workspace) Restore(ctx context.Context, name string) (journal.Undone, error) {
	if !w.Propose {
		if done, found, err := w.restoreLeftover(ctx, name); found || err != nil {
			return done, err
		}
	}
	return forget.Restore(ctx, w.store(), name)
}
