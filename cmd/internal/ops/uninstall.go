package ops

import (
	"context"
	"errors"
	"os"
	"slices"

	"git-docmancer/git"
	"git-docmancer/hooks/connect"
	"git-docmancer/hooks/githook"
	"git-docmancer/tree"
	"git-docmancer/tree/project"
)

// hookedState is the folder of a home's state that has a file for each checkout that got Git hooks.
const hookedState = "hooked"

// RecordHooks notes that the checkout has Git hooks of ours, though memory may never hear of it.
func (w *Workspace) RecordHooks() error {
	return git.WriteFile(w.Home.State(hookedState, tree.PathID(w.MainWorkTree())), []byte(w.MainWorkTree()))
}

// A Removal takes out all that was put into agents and projects.
type Removal struct {
	*connect.Plan
	Git     *githook.Plan `json:"git_hooks"`
	Applied bool          `json:"applied"`
}

// Size returns the number of changes.
func (r *Removal) Size() int { return len(r.Changes) + len(r.Git.Changes) }

// Apply makes them.
func (r *Removal) Apply(ctx context.Context) error {
	err := errors.Join(r.Plan.Apply(ctx), r.Git.Apply())
	r.Applied = err == nil
	return err
}

// PlanRemoval looks in every agent, and in every checkout that is known.
func (w *Workspace) PlanRemoval(ctx context.Context) (*Removal, error) {
	connector, err := connect.New(w.Home)
	if err != nil {
		return nil, err
	}
	r := &Removal{Plan: connector.PlanRemoveAll(), Git: &githook.Plan{Changes: []githook.Change{}}}
	folders := []string{w.Root}
	if registry, err := project.Load(w.Home); err == nil { // a damaged home must not keep anyone from leaving
		for _, checkout := range registry.Checkouts {
			folders = append(folders, checkout.Path)
		}
	}
	marks, _ := os.ReadDir(w.Home.State(hookedState))
	for _, mark := range marks {
		folder, _ := os.ReadFile(w.Home.State(hookedState, mark.Name()))
		folders = append(folders, string(folder))
	}
	seen := map[string]bool{"": true} // repositories, and none
	for _, folder := range slices.DeleteFunc(folders, func(folder string) bool { return ifFolder(folder) == "" }) {
		checkout, err := git.Guest(folder).Checkout(ctx)
		if err == nil && !seen[checkout.CommonDir] && checkout.Root != "" {
			seen[checkout.CommonDir], err = true, r.addHooks(ctx, checkout)
		}
		if err != nil {
			r.Problems = append(r.Problems, connect.Problem{Agent: "git", Problem: tree.NewProblem(folder, err), Hint: `run "git docmancer hooks remove" there`})
		}
	}
	return r, nil
}

func (r *Removal) addHooks(ctx context.Context, checkout git.Checkout) error {
	hooks, err := githook.Open(ctx, checkout)
	if err != nil {
		return err
	}
	plan, err := hooks.PlanRemove()
	if err != nil {
		return err
	}
	before := slices.Clone(r.Git.Changes)
	for _, change := range plan.Changes { // repositories may share a folder of hooks
		if !slices.ContainsFunc(before, func(other githook.Change) bool { return other.Path == change.Path }) {
			r.Git.Changes = append(r.Git.Changes, change)
		}
	}
	return nil
}
