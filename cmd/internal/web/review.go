package web

import (
	"cmp"
	"context"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/journal"
	"git-docmancer/tree/recall"
	"git-docmancer/tree/sessions"
)

// waiting is what the user has to settle: the first of each kind, and how many there are.
type waiting struct {
	Conflicts  []ops.Conflict       `json:"conflicts"`
	Proposals  []journal.Proposal   `json:"proposals"`
	Candidates []sessions.Candidate `json:"candidates"`
	Inbox      []recall.Item        `json:"inbox"`
	Counts     struct {
		Conflicts  int `json:"conflicts"`
		Proposals  int `json:"proposals"`
		Candidates int `json:"candidates"`
		Inbox      int `json:"inbox"`
	} `json:"counts"`
}

func listReview(ctx context.Context, w *ops.Workspace, _ none) (r waiting, _ error) {
	var errs [4]error
	inbox := reach(w)
	inbox.Inbox = true
	r.Conflicts, errs[0] = w.Conflicts(ctx, reach(w))
	r.Proposals, errs[1] = w.Proposals(ctx)
	r.Candidates, errs[2] = w.Candidates(ctx, reach(w).AllProjects)
	r.Inbox, errs[3] = w.List(ctx, ops.Listing{Reach: inbox})
	r.Counts.Conflicts, r.Counts.Proposals, r.Counts.Candidates, r.Counts.Inbox = cut(&r.Conflicts), len(r.Proposals), cut(&r.Candidates), cut(&r.Inbox)
	return r, cmp.Or(errs[:]...)
}

// cut keeps the first of a list, and returns how many there were.
func cut[T any](list *[]T) int {
	const shown = 200
	count := len(*list)
	*list = (*list)[:min(count, shown)]
	return count
}

type ruling struct {
	Notes []named `json:"notes"` // the one that holds goes first
	Both  bool    `json:"both,omitempty"`
	Truth string  `json:"truth,omitempty"`
}

func resolve(ctx context.Context, w *ops.Workspace, args ruling) (ops.Changed, error) {
	if len(args.Notes) == 0 {
		return ops.Changed{}, ops.Usagef("name a note")
	}
	ruling := ops.Ruling{Both: args.Both, Truth: args.Truth}
	for _, note := range args.Notes {
		ruling.Notes = append(ruling.Notes, ops.Named(note))
	}
	return w.Resolve(ctx, ruling)
}

type verdict struct {
	ID      string `json:"id"`
	Approve bool   `json:"approve"`
}

func judge(ctx context.Context, w *ops.Workspace, args verdict) (ops.Verdict, error) {
	if args.ID == "" {
		return ops.Verdict{}, ops.Usagef("name a proposal")
	}
	return w.Judge(ctx, args.ID, args.Approve)
}

type candidateVerdict struct {
	verdict
	Text string `json:"text,omitempty"` // in place of its own words
}

func settleCandidate(ctx context.Context, w *ops.Workspace, args candidateVerdict) (none, error) {
	found, err := w.FindCandidates(ctx, args.ID)
	if err == nil && args.Approve {
		_, err = w.Accept(ctx, found[0], ops.Memo{Text: args.Text})
	} else if err == nil {
		err = w.Dismiss(ctx, found...)
	}
	return none{}, err
}
