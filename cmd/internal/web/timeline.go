package web

import (
	"context"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/journal"
	"git-docmancer/tree/receipt"
)

type history struct {
	Note     string `json:"note,omitempty"`
	Revision string `json:"revision_id,omitempty"`
	Limit    int    `json:"limit"`
}

func timeline(ctx context.Context, w *ops.Workspace, args history) ([]journal.Event, error) {
	want := ops.History{Reach: reach(w), Note: args.Note, Revision: args.Revision, Limit: args.Limit, Most: 10}
	if args.Revision != "" {
		want.Most = 100
	}
	want.AllProjects = want.AllProjects || args.Note != "" || args.Revision != ""
	return w.Timeline(ctx, want)
}

type undoing struct {
	consent
	Revision string `json:"revision_id"`
}

func undo(ctx context.Context, w *ops.Workspace, args undoing) (reversal, error) {
	return args.reverse(func(dryRun bool) (journal.Undone, error) {
		w.DryRun = dryRun
		return w.Undo(ctx, journal.Undo{Revision: args.Revision})
	})
}

type limit struct {
	Limit int `json:"limit"`
}

func deliveries(ctx context.Context, w *ops.Workspace, args limit) ([]receipt.Receipt, error) {
	return w.Receipts(ctx, ops.Deliveries{AllProjects: reach(w).AllProjects, Limit: args.Limit})
}

func replay(_ context.Context, w *ops.Workspace, args identified) (receipt.Receipt, error) {
	return w.Replay(args.ID)
}
