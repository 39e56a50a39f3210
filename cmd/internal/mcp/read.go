package mcp

import (
	"cmp"
	"context"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/tree/evidence"
	"git-docmancer/tree/recall"
)

func reading(name, title, description string) *sdk.Tool {
	return &sdk.Tool{Name: name, Description: description, Annotations: &sdk.ToolAnnotations{Title: title, ReadOnlyHint: true, IdempotentHint: true}}
}

func (s *Server) addReadingTools() {
	addTool(s, reading("ask_memory", "Ask memory",
		"Search what the user's coding agents have learned about this project and the user: decisions and their reasons, conventions, "+
			"preferences, fixes and past sessions. Returns cited notes and quoted evidence, best first."), ask)
	addTool(s, reading("read_memory", "Read a note", "Read one note, or one turn of a past session, in full."), read)
	addTool(s, reading("decision_timeline", "Show the journal", "List the changes to notes, newest first: what changed, when, and by whom."), timeline)
	if s.AllTools {
		addTool(s, reading("common_memory", "Show agreements", "List what several of the user's agents have recorded independently."), common)
	}
	addTool(s, reading("context_delivery", "Show deliveries", "List what memory has recently told each agent in this project."), deliveries)
}

type askArgs struct {
	Task           string `json:"task" jsonschema:"The question or task, with the names and terms that matter"`
	TokenBudget    int    `json:"token_budget,omitempty" jsonschema:"At most this many tokens (2000)"`
	Limit          int    `json:"limit,omitempty" jsonschema:"At most this many items (8)"`
	IncludeHistory bool   `json:"include_history,omitempty" jsonschema:"Include superseded notes"`
	Agent          string `json:"agent,omitempty" jsonschema:"Not needed"`
	where
}

// An item is what an agent needs of one, in few tokens.
type item struct {
	Rank       int           `json:"rank"`
	Address    string        `json:"address"`
	Title      string        `json:"title"`
	Excerpt    string        `json:"excerpt"`
	Authority  string        `json:"authority"`
	Harness    string        `json:"harness,omitempty"`
	RecordedAt time.Time     `json:"recorded_at,omitzero"`
	Role       evidence.Role `json:"role,omitempty"`
	Labels     []string      `json:"labels,omitempty"`
	AppliesTo  []string      `json:"applies_to,omitempty"`
}

func brief(items []recall.Item) []item {
	briefs := make([]item, len(items))
	for i, it := range items {
		briefs[i] = item{it.Rank, it.Address, it.Title, it.Excerpt, it.Authority, it.Harness, it.RecordedAt.Truncate(time.Second), "", it.Labels(), it.AppliesTo}
		if it.Passage != nil {
			briefs[i].Role = it.Role
		}
	}
	return briefs
}

func ask(ctx context.Context, w *ops.Workspace, args askArgs) (result, error) {
	answer, err := w.Ask(ctx, ops.Question{
		Reach: ops.Reach{History: args.IncludeHistory}, Text: args.Task, Limit: cmp.Or(args.Limit, 8), TokenBudget: cmp.Or(args.TokenBudget, 2000),
	})
	value := map[string]any{
		"mandatory_policies": brief(answer.Mandatory), "curated_memory": brief(answer.Notes), "relevant_evidence": brief(answer.Evidence),
		"conflict_warnings": answer.Conflicts, "token_estimate": answer.Tokens, "token_budget": answer.Budget, "index_revision": answer.Commit,
	}
	if len(answer.Evidence) > 0 {
		value["notice"] = reference
	}
	return result{value, answer.Ranked}, err
}

type readArgs struct {
	Address string `json:"address" jsonschema:"An address from ask_memory, or a note's short id"`
	where
}

func read(ctx context.Context, w *ops.Workspace, args readArgs) (result, error) {
	found, err := w.Read(ctx, ops.Reach{}, args.Address)
	if err == nil && found.Note != nil {
		found.Excerpt = "" // the body has it
	}
	return result{found, []recall.Item{found}}, err
}

type timelineArgs struct {
	FileID    string `json:"file_id,omitempty" jsonschema:"Only this note's changes"`
	Operation string `json:"operation,omitempty" jsonschema:"Only one kind: harvest, remember, create, edit, move or delete"`
	Limit     int    `json:"limit,omitempty" jsonschema:"At most this many entries (20)"`
	where
}

func timeline(ctx context.Context, w *ops.Workspace, args timelineArgs) (result, error) {
	const maxChanges = 10 // of one entry: a first harvest has thousands
	events, err := w.Timeline(ctx, ops.History{Note: args.FileID, Operation: args.Operation, Limit: cmp.Or(args.Limit, 20)})
	for i, event := range events {
		events[i].Changes = event.Changes[:min(len(event.Changes), maxChanges)]
	}
	return result{value: map[string]any{"events": events}}, err
}

func deliveries(ctx context.Context, w *ops.Workspace, _ where) (result, error) {
	receipts, err := w.Receipts(ctx, ops.Deliveries{Limit: 10})
	return result{value: map[string]any{"deliveries": receipts}}, err
}

func common(ctx context.Context, w *ops.Workspace, _ where) (result, error) {
	const most = 50
	agreements, err := w.Common(ctx, ops.Reach{})
	var items []recall.Item
	for _, agreement := range agreements[:min(len(agreements), most)] {
		items = append(items, agreement.Item)
	}
	return result{map[string]any{"notes": brief(items)}, items}, err
}
