package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"git-docmancer/cmd/internal/ops"
)

func (s *Server) addWritingTools() {
	addTool(s, &sdk.Tool{
		Name:        "write_memory",
		Description: "Save one lasting fact, decision, rule or workflow, with its reason, for all the user's agents. Call it only when the user asks you to remember something.",
		Annotations: &sdk.ToolAnnotations{Title: "Save a note", DestructiveHint: new(false), IdempotentHint: true},
	}, s.write)
}

// writeArgs have no authority: an agent cannot make a note mandatory.
type writeArgs struct {
	Text  string `json:"text" jsonschema:"The note in Markdown; it must make sense alone"`
	Type  string `json:"memory_type,omitempty" jsonschema:"fact, decision, preference, constraint, workflow, warning, command or status"`
	Scope string `json:"scope,omitempty" jsonschema:"project (the default inside one), or global for what holds in every project"`
	where
}

func (s *Server) write(ctx context.Context, w *ops.Workspace, args writeArgs) (result, error) {
	note, err := w.Remember(ctx, ops.Memo{Text: args.Text, Type: args.Type, Scope: args.Scope, Agent: s.agent()})
	return result{value: note}, err
}
