package ops

import (
	"context"
	"slices"

	"git-docmancer/git"
	"git-docmancer/journal"
	"git-docmancer/tree/recall"
)

// Neighbours yields each of notes with the two that are most like it, each pair once, the one that
// comes first in notes first. Those that dispute each other already are left out.
func (w *Workspace) Neighbours(ctx context.Context, notes []recall.Item, yield func(first, second recall.Item) bool) error {
	const nearest = 2
	order, seen := map[string]int{}, map[[2]int]bool{}
	for i, note := range notes {
		order[note.ID] = i
	}
	return w.read(ctx, Reach{}, func(reader *recall.Reader, _ recall.Reach) error {
		for i, note := range notes {
			near, err := reader.Near(note.Project, note.Text)
			if err != nil {
				return err
			}
			near = slices.DeleteFunc(near, func(other recall.Item) bool { return other.ID == note.ID })
			for _, other := range near[:min(len(near), nearest)] {
				j, listed := order[other.ID]
				if pair := [2]int{min(i, j), max(i, j)}; listed && !seen[pair] && !note.Disputes(notes[j]) {
					if seen[pair] = true; !yield(notes[pair[0]], notes[pair[1]]) {
						return nil
					}
				}
			}
		}
		return ctx.Err()
	})
}

// Relate commits that two notes cannot both hold, or with same that the first says what the second does.
func (w *Workspace) Relate(ctx context.Context, first, second Named, same bool) (Changed, error) {
	_, a, store, err := w.target(ctx, first)
	if err != nil {
		return Changed{}, err
	}
	_, b, _, err := w.target(ctx, second)
	if err != nil {
		return Changed{}, err
	}
	return w.changed(store.Relate(ctx, a, b, same))
}

// Rewind puts memory back as it was at a commit.
func (w *Workspace) Rewind(ctx context.Context, commit git.ID) (journal.Undone, error) {
	return w.store().Rewind(ctx, commit)
}

// ProjectName returns the store's name for the workspace's project, or "" if it has none.
func (w *Workspace) ProjectName(ctx context.Context) (name string, err error) {
	err = w.read(ctx, Reach{}, func(_ *recall.Reader, reach recall.Reach) error {
		name = reach.Project.Name
		return nil
	})
	return name, err
}
