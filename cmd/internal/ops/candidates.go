package ops

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"git-docmancer/journal"
	"git-docmancer/tree"
	"git-docmancer/tree/project"
	"git-docmancer/tree/recall"
	"git-docmancer/tree/sessions"
)

// Candidates returns the passages that may deserve a note, best first.
func (w *Workspace) Candidates(ctx context.Context, allProjects bool) (candidates []sessions.Candidate, err error) {
	err = w.read(ctx, Reach{AllProjects: allProjects}, func(reader *recall.Reader, reach recall.Reach) error {
		digests, err := reader.Digests(w.widened(reach))
		if err == nil {
			candidates, err = reader.Candidates(digests)
		}
		return err
	})
	return candidates, err
}

// FindCandidates returns those of any project that ids, or their starts, stand for.
func (w *Workspace) FindCandidates(ctx context.Context, ids ...string) ([]sessions.Candidate, error) {
	const fewestDigits = 4
	all, err := w.Candidates(ctx, true)
	if err != nil {
		return nil, err
	}
	var found []sessions.Candidate
	for _, id := range ids {
		named := slices.DeleteFunc(slices.Clone(all), func(c sessions.Candidate) bool {
			return len(id) < fewestDigits || !strings.HasPrefix(c.ID, strings.ToLower(id))
		})
		if len(named) != 1 {
			return nil, tree.Hint(fmt.Errorf("%q names %s", id, journal.Count(len(named), "candidate")), `"git docmancer candidates" shows the ids`)
		}
		found = append(found, named[0])
	}
	return found, nil
}

// Accept makes a note of a candidate: in its project unless the scope is global, and in its own words unless there is a text.
func (w *Workspace) Accept(ctx context.Context, c sessions.Candidate, request Memo) (Changed, error) {
	keys, err := checkKeys(request.Keys)
	if err != nil {
		return Changed{}, err
	}
	memo := journal.Memo{Text: request.Text, Keys: keys}
	err = w.read(ctx, Reach{Scope: request.Scope}, func(reader *recall.Reader, reach recall.Reach) error {
		switch at := slices.IndexFunc(reader.Projects(), func(p project.Project) bool { return p.Is(c.ProjectID) }); {
		case reach.Scope == tree.TeamScope:
			return Usagef("the scope must be global or project; promote the note afterwards")
		case reach.Scope == tree.GlobalScope:
		case at < 0:
			return tree.Hint(fmt.Errorf("the store does not know the project of %s", c.ID), `run "git docmancer harvest"`)
		default:
			if memo.Project = reader.Projects()[at]; memo.Project.ID == reach.Project.ID {
				memo.Checkout = w.Root
			}
		}
		return nil
	})
	if err != nil {
		return Changed{}, err
	}
	return w.changed(w.store().Accept(ctx, c, memo))
}

// Dismiss keeps candidates from being offered again.
func (w *Workspace) Dismiss(ctx context.Context, candidates ...sessions.Candidate) error {
	return w.store().Dismiss(ctx, candidates...)
}
