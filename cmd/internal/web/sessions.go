package web

import (
	"cmp"
	"context"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/tree/sessions"
)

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
