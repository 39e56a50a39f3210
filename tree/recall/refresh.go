package recall

import (
	"context"
	"errors"
	"os"

	"git-docmancer/tree"
	"git-docmancer/tree/evidence"
	"git-docmancer/tree/internal/index"
	"git-docmancer/tree/model"
)

// update is index.Update with the model that is in use. One that cannot be used counts as none.
func update[Meta any](ctx context.Context, home tree.Home, dir string, change func(*index.Index, *Meta) (bool, error)) error {
	m, _ := model.Open(home) // readers name the fault
	defer m.Close()
	return index.Update(ctx, dir, schema, m, change)
}

// Refresh publishes indexes that are whole and up to date.
func Refresh(ctx context.Context, home tree.Home) error {
	if err := home.CheckFormat(); err != nil || !home.HasStore() {
		return err
	}
	for _, dir := range []string{notesDir(home), evidenceDir(home)} {
		if err := index.DiscardIfDamaged(ctx, dir, schema); err != nil {
			return err
		}
	}
	if err := IndexNotes(ctx, home); err != nil {
		return err
	}
	return Reconsider(ctx, home)
}

// Rebuild publishes indexes that are made from nothing, and so hold no trace of what has been deleted.
func Rebuild(ctx context.Context, home tree.Home) error {
	err := errors.Join(index.Discard(ctx, notesDir(home)), index.Discard(ctx, evidenceDir(home)), os.RemoveAll(home.Cache("unreviewed")))
	if err != nil {
		return err
	}
	return Refresh(ctx, home)
}

// IndexIsCurrent reads the published indexes whole, and reports whether they are sound and up to main.
func IndexIsCurrent(ctx context.Context, home tree.Home) bool {
	var meta notesMeta
	notes, _ := index.Open(notesDir(home), schema, &meta)
	passages, published := index.Open(evidenceDir(home), schema, &evidenceMeta{})
	stamps, _ := evidence.List(home)
	tip, _ := home.Tip(ctx)
	m, _ := model.Open(home)
	defer m.Close()
	return meta.Commit == tip && notes.IsEmbedded(m) && passages.IsEmbedded(m) &&
		(published || len(stamps) == 0) && notes.Verify() == nil && passages.Verify() == nil
}
