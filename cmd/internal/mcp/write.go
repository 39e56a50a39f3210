package mcp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/journal"
	"git-docmancer/journal/forget"
	"git-docmancer/tree"
)

const proposed = " A change to a note of the user's, and any global note, waits as a proposal for the user's approval; tell them so."

func writing(name, title, description string, destructive bool) *sdk.Tool {
	return &sdk.Tool{Name: name, Description: description, Annotations: &sdk.ToolAnnotations{Title: title, DestructiveHint: &destructive, IdempotentHint: true}}
}

func (s *Server) addWritingTools() {
	addTool(s, writing("write_memory", "Save a note",
		"Save one lasting fact, decision, rule or workflow, with its reason, for all the user's agents. Call it only when the user asks you to remember something.", false), write)
	addTool(s, writing("edit_memory", "Edit a note", "Replace a note's text, when the user asks you to correct it."+proposed, true), edit)
	addTool(s, writing("trash_memory", "Forget a note", "Forget a note, when the user asks you to. It can be restored.", true), trash)
	if s.AllTools {
		addTool(s, writing("move_memory", "Move a note", "Give a note another path. Its address stays.", false), move(false))
		addTool(s, writing("duplicate_memory", "Copy a note", "Copy a note to another path, under an id of its own.", false), move(true))
		addTool(s, writing("restore_memory", "Restore a note", "Bring back what trash_memory has forgotten.", false), restore)
	}
}

// grounds are what the user sees beside a proposal.
type grounds struct {
	Reason  string   `json:"reason,omitempty" jsonschema:"Why, in a sentence"`
	Sources []string `json:"sources,omitempty" jsonschema:"What supports it: addresses from ask_memory, files or URLs"`
}

func (g grounds) give(w *ops.Workspace) error {
	const maxSources, maxSize = 20, 2000
	if len(g.Sources) > maxSources || slices.ContainsFunc(append(slices.Clip(g.Sources), g.Reason), func(text string) bool { return len(text) > maxSize }) {
		return fmt.Errorf("give at most %d sources, and at most %d bytes for each and for the reason", maxSources, maxSize)
	}
	w.Grounds = journal.Grounds{Reason: g.Reason, Citations: append([]string{tree.Cite(w.Agent, tree.MCPSource, "")}, g.Sources...)}
	return nil
}

// writeArgs have no authority: an agent cannot make a note mandatory.
type writeArgs struct {
	Text   string   `json:"text" jsonschema:"The note in Markdown; it must make sense alone"`
	Type   string   `json:"memory_type,omitempty" jsonschema:"fact, decision, preference, constraint, workflow, warning, command or status"`
	Scope  string   `json:"scope,omitempty" jsonschema:"project (the default inside one), or global for what holds in every project"`
	Path   string   `json:"relative_path,omitempty" jsonschema:"Not needed: notes are filed by their type"`
	Expect string   `json:"expect,omitempty" jsonschema:"To replace the note at relative_path: its content_hash"`
	Tags   []string `json:"tags,omitempty"`
	grounds
	where
}

func write(ctx context.Context, w *ops.Workspace, args writeArgs) (result, error) {
	if err := args.give(w); err != nil {
		return result{}, err
	}
	keys := journal.Keys{Type: tree.Type(args.Type), Tags: args.Tags, Sources: args.Sources}
	return changed(w.Remember(ctx, ops.Memo{Text: args.Text, Scope: args.Scope, Keys: keys, Path: args.Path, Expect: args.Expect}))
}

func changed(note ops.Changed, err error) (result, error) {
	note.Diff = "" // the agent knows what it wrote
	return result{value: note}, err
}

type guardedArgs struct {
	Address string `json:"address" jsonschema:"The note's address or short id"`
	Hash    string `json:"expected_hash" jsonschema:"Its content_hash, from read_memory"`
	grounds
	where
}

func (args guardedArgs) named(w *ops.Workspace) (ops.Named, error) {
	if args.Hash == "" || strings.HasPrefix(args.Address, tree.SessionPrefix) {
		return ops.Named{}, errors.New("name a note, with the content_hash that read_memory gives")
	}
	return ops.Named{Name: args.Address, Hash: args.Hash}, args.give(w)
}

type editArgs struct {
	Text string `json:"text" jsonschema:"The whole new text in Markdown"`
	guardedArgs
}

func edit(ctx context.Context, w *ops.Workspace, args editArgs) (result, error) {
	named, err := args.named(w)
	if err != nil {
		return result{}, err
	}
	return changed(w.Edit(ctx, ops.Edit{Named: named, Text: args.Text}))
}

type moveArgs struct {
	Path string `json:"new_relative_path" jsonschema:"Within the note's scope, such as decisions/hosting.md"`
	guardedArgs
}

func move(keep bool) func(context.Context, *ops.Workspace, moveArgs) (result, error) {
	return func(ctx context.Context, w *ops.Workspace, args moveArgs) (result, error) {
		named, err := args.named(w)
		if err != nil {
			return result{}, err
		}
		return changed(w.Move(ctx, named, ops.Destination{Path: args.Path}, keep))
	}
}

func trash(ctx context.Context, w *ops.Workspace, args guardedArgs) (result, error) {
	named, err := args.named(w)
	if err != nil {
		return result{}, err
	}
	plan, err := w.PlanForgetting(ctx, ops.Forgetting{Note: named})
	if err == nil {
		err = w.Forget(ctx, plan)
	}
	if err != nil {
		return result{}, err
	}
	return result{value: struct {
		Trashed bool   `json:"trashed"`
		Address string `json:"address"`
		forget.Done
	}{plan.Applied, plan.Notes[0].Address, plan.Done}}, nil
}

type restoreArgs struct {
	Token string `json:"restore_token" jsonschema:"From trash_memory"`
	where
}

func restore(ctx context.Context, w *ops.Workspace, args restoreArgs) (result, error) {
	done, err := w.Restore(ctx, args.Token)
	return result{value: done}, err
}
