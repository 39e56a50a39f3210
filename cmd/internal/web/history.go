package web

import (
	"cmp"
	"context"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/journal"
	"git-docmancer/tree/receipt"
	"git-docmancer/tree/sessions"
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

type sessionList struct {
	Sessions []sessions.Summary `json:"sessions"`
	Omitted  int                `json:"omitted"`
}

func listSessions(ctx context.Context, w *ops.Workspace, args limit) (list sessionList, err error) {
	list.Sessions, list.Omitted, err = w.Sessions(ctx, ops.SessionListing{AllProjects: reach(w).AllProjects, Limit: args.Limit})
	return list, err
}

func readSession(ctx context.Context, w *ops.Workspace, args identified) (ops.Reading, error) {
	return w.ReadSession(ctx, args.ID, "", "")
}

func capsule(ctx context.Context, w *ops.Workspace, args identified) (ops.Capsule, error) {
	return w.Capsule(ctx, args.ID, sessions.Narrowing{})
}

type postures struct {
	Projects []ops.Posture  `json:"projects"`
	Activity []ops.Activity `json:"activity"`
}

func posture(ctx context.Context, w *ops.Workspace, _ none) (postures, error) {
	projects, err := w.Postures(ctx, reach(w).AllProjects)
	activity, activityErr := w.Activity(ctx)
	return postures{projects, activity}, cmp.Or(err, activityErr)
}

type day struct {
	Date string `json:"date"`
}

func diary(ctx context.Context, w *ops.Workspace, args day) (ops.Day, error) {
	return w.Diary(ctx, args.Date)
}

type fragment struct {
	day
	text
}

func addFragment(ctx context.Context, w *ops.Workspace, args fragment) (ops.Changed, error) {
	return w.AddFragment(ctx, args.Date, args.Text)
}
