package ops

import (
	"context"
	"slices"
	"strings"

	"git-docmancer/journal"
	"git-docmancer/journal/forget"
	"git-docmancer/journal/python"
	"git-docmancer/tree"
	"git-docmancer/tree/project"
	"git-docmancer/tree/recall"
)

// This file reaches what the Python docmancer left beside the store and in the project.

func (w *Workspace) leftovers(ctx context.Context) ([]python.Leftover, error) {
	store, err := w.Home.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer store.Objects.Close()
	return python.Leftovers(store, w.Home, w.Top())
}

// restoreLeftover reports whether a name is that of one, and restores it if so.
func (w *Workspace) restoreLeftover(ctx context.Context, name string) (done journal.Undone, found bool, err error) {
	const shortest = 4
	leftovers, err := w.leftovers(ctx)
	leftovers = slices.DeleteFunc(leftovers, func(l python.Leftover) bool { return len(name) < shortest || !strings.HasPrefix(l.Token, name) })
	if err != nil || len(leftovers) != 1 || w.Agent != "" {
		return done, false, err
	}
	var p project.Project
	if !leftovers[0].IsGlobal() {
		err = w.read(ctx, Reach{Scope: string(tree.ProjectScope)}, func(reader *recall.Reader, reach recall.Reach) error {
			p, err = w.projectFor(ctx, reader, reach)
			return err
		})
	}
	if err == nil {
		done, err = leftovers[0].Restore(ctx, w.store(), p)
	}
	return done, true, err
}

// pythonsCopies returns those of its files that hold what a tombstone names. We delete none of them.
func (w *Workspace) pythonsCopies(t tree.Tombstone) []string {
	files := forget.Holders(tree.Exclusions{}.With(t), python.Files(w.Home, w.Top())...)
	for i, file := range files {
		files[i] = tree.Tilde(file)
	}
	return files
}
