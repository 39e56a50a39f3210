package web

import (
	"cmp"
	"context"
	"fmt"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/hooks/connect"
	"git-docmancer/journal"
	"git-docmancer/journal/forget"
	"git-docmancer/journal/team"
	"git-docmancer/tree"
	"git-docmancer/tree/recall"
)

// named is a note, with the content hash that a change expects of it.
type named struct {
	Name  string `json:"name"`
	Scope string `json:"scope,omitempty"`
	Hash  string `json:"content_hash,omitempty"`
}

type folder struct {
	Path  string `json:"path"`
	Limit int    `json:"limit"`
}

func browse(ctx context.Context, w *ops.Workspace, args folder) (recall.Folder, error) {
	return w.Browse(ctx, args.Path, args.Limit)
}

type labelled struct {
	recall.Item
	Labels []string `json:"labels"`
}

func readNote(ctx context.Context, w *ops.Workspace, args named) (labelled, error) {
	item, err := w.Read(ctx, ops.Reach{Scope: args.Scope}, args.Name)
	return labelled{item, item.Labels()}, err
}

// A wording is a note's text, and the keys that the page sets.
type wording struct {
	Text      string    `json:"text"`
	Type      tree.Type `json:"type,omitempty"`
	Authority string    `json:"authority,omitempty"`
}

func (w wording) keys() journal.Keys { return journal.Keys{Type: w.Type, Authority: w.Authority} }

type memo struct {
	wording
	Scope string `json:"scope"`
}

func remember(ctx context.Context, w *ops.Workspace, args memo) (ops.Changed, error) {
	return w.Remember(ctx, ops.Memo{Text: args.Text, Scope: args.Scope, Keys: args.keys()})
}

type revision struct {
	named
	wording
}

func edit(ctx context.Context, w *ops.Workspace, args revision) (ops.Changed, error) {
	if args.Hash == "" || args.Text == "" {
		return ops.Changed{}, ops.Usagef("an edit needs a text, and the content hash of the note that it replaces")
	}
	return w.Edit(ctx, ops.Edit{Named: ops.Named(args.named), Text: args.Text, Keys: args.keys()})
}

type destination struct {
	named
	Path    string `json:"path"`
	ToScope string `json:"to_scope,omitempty"`
}

func move(ctx context.Context, w *ops.Workspace, args destination) (ops.Changed, error) {
	if args.Path == "" { // out of the inbox
		item, err := w.Read(ctx, ops.Reach{}, args.Name)
		if err != nil || item.Note == nil {
			return ops.Changed{}, cmp.Or(err, ops.Usagef("only a note moves"))
		}
		args.Path = tree.Folder(item.Project, item.Type, tree.IsPersonal(item.Text, "")) + "/"
	}
	return w.Move(ctx, ops.Named(args.named), ops.Destination{Path: args.Path, Scope: args.ToScope}, false)
}

type muting struct {
	Name  string `json:"name"`
	Muted bool   `json:"muted"`
}

func mute(ctx context.Context, w *ops.Workspace, args muting) (recall.Item, error) {
	return w.Mute(ctx, args.Name, args.Muted)
}

type promotion struct {
	consent
	Name         string `json:"name"`
	Instructions bool   `json:"instructions"`
}

func promote(ctx context.Context, w *ops.Workspace, args promotion) (planned, error) {
	change, err := w.PlanPromotion(ctx, []string{args.Name}, team.Promotion{Instructions: args.Instructions})
	if err != nil {
		return planned{}, err
	}
	return args.stage(ctx, w, change)
}

func (c consent) stage(ctx context.Context, w *ops.Workspace, change *ops.TeamChange) (planned, error) {
	p := planned{Notes: []string{"The files are staged, and not committed. To share them: git commit -m " + connect.Quote(change.Message)}}
	for _, file := range change.Changes {
		p.Files = append(p.Files, fileChange{file.Path, file.Action, file.Diff})
	}
	return c.carryOut(p, func() error { return w.ApplyTeam(ctx, change) })
}

type forgetting struct {
	consent
	named
}

func forgetNote(ctx context.Context, w *ops.Workspace, args forgetting) (planned, error) {
	if change, err := w.PlanTeamRemoval(ctx, ops.Named(args.named)); err != nil {
		return planned{}, err
	} else if change != nil {
		return args.stage(ctx, w, change)
	}
	plan, err := w.PlanForgetting(ctx, ops.Forgetting{Note: ops.Named(args.named)})
	if err != nil {
		return planned{}, err
	}
	p := planned{Notes: []string{"No harvest brings it back. You can restore it from Forgotten."}}
	for _, note := range plan.Notes {
		p.Files = append(p.Files, fileChange{Path: note.Path, Action: "forget"})
	}
	if len(plan.Evidence) > 0 {
		p.Notes = append(p.Notes, fmt.Sprintf("It is also hidden in %s of your sessions.", journal.Count(len(plan.Evidence), "turn")))
	}
	for _, file := range plan.Files {
		p.Notes = append(p.Notes, file+" still holds it, and is not edited.")
	}
	return args.carryOut(p, func() error { return w.Forget(ctx, plan) })
}

func forgotten(ctx context.Context, w *ops.Workspace, _ none) ([]forget.Grave, error) {
	return w.Graves(ctx)
}

type identified struct {
	ID string `json:"id"`
}

func restore(ctx context.Context, w *ops.Workspace, args identified) (journal.Undone, error) {
	return w.Restore(ctx, args.ID)
}
