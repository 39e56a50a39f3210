package ops

import (
	"context"
	"errors"

	"git-docmancer/tree/library"
	"git-docmancer/tree/model"
	"git-docmancer/tree/recall"
)

// GetModel installs a model, puts it in use, and embeds what memory holds.
func (w *Workspace) GetModel(ctx context.Context, request model.Request) (model.Info, error) {
	if err := w.Home.CheckFormat(); err != nil {
		return model.Info{}, err
	}
	info, err := model.Get(ctx, w.Home, request)
	if err != nil {
		return model.Info{}, err
	}
	return info, w.reindex(ctx)
}

// RemoveModel deletes a model, or for "" the one in use, with its vectors. It returns its name.
func (w *Workspace) RemoveModel(ctx context.Context, name string) (string, error) {
	name, err := model.Remove(w.Home, name)
	if err != nil {
		return "", err
	}
	return name, w.reindex(ctx)
}

func (w *Workspace) reindex(ctx context.Context) error {
	collections, err := library.Collections(w.Home)
	if len(collections) > 0 {
		err = Library{Workspace: w}.mend(ctx)
	}
	return errors.Join(err, recall.Refresh(ctx, w.Home), recall.IndexTeam(ctx, w.Place))
}
