// Package mcp serves memory over the Model Context Protocol.
package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/hooks/connect"
	"git-docmancer/tree"
	"git-docmancer/tree/recall"
)

// Options say whom a server serves, and with what.
type Options struct {
	Version  string
	Agent    string // "" if it is not known
	Project  string // the folder of the only project that is served; "" for any
	Folder   string // of the project of a call that names none; "" for the working folder
	ReadOnly bool
	AllTools bool // also those that few need: every listed tool costs the agent context
}

// A Server offers the tools. Every call opens memory anew, so it holds no lock and no stale view.
type Server struct {
	Options
	sdk    *sdk.Server
	pinned *ops.Workspace
}

// New returns a server.
func New(ctx context.Context, options Options) (_ *Server, err error) {
	s := &Server{Options: options}
	if s.Agent != "" {
		if s.Agent, err = connect.Name(s.Agent); err != nil {
			return nil, err
		}
	}
	if s.Project != "" {
		if s.pinned, err = ops.Open(ctx, s.Project); err != nil {
			return nil, err
		}
	}
	s.sdk = sdk.NewServer(&sdk.Implementation{Name: connect.ServerName, Version: s.Version}, &sdk.ServerOptions{Instructions: connect.Policy})
	s.addReadingTools()
	s.addSessionTools()
	s.addLibraryTools()
	if !s.ReadOnly {
		s.addWritingTools()
	}
	return s, nil
}

// ServeStdio serves one client, until its input ends.
func (s *Server) ServeStdio(ctx context.Context) error {
	if err := s.sdk.Run(ctx, &sdk.StdioTransport{}); err != nil && !strings.HasSuffix(err.Error(), io.EOF.Error()) {
		return err
	}
	return nil
}

// agent returns the name under which the client is recorded.
func (s *Server) agent() string { return cmp.Or(s.Agent, "mcp") }

// where is the argument that every tool takes.
type where struct {
	ProjectPath string `json:"project_path,omitempty" jsonschema:"The project's folder, if it is not the working folder"`
}

func (w where) folder() string { return w.ProjectPath }

func (s *Server) open(ctx context.Context, folder string) (*ops.Workspace, error) {
	if s.pinned != nil {
		folder = cmp.Or(folder, s.pinned.Folder)
	}
	w, err := ops.Open(ctx, cmp.Or(folder, s.Folder))
	switch {
	case err != nil:
		return nil, err
	case s.pinned != nil && w.MainWorkTree() != s.pinned.MainWorkTree():
		return nil, errors.New("this connection serves only the project in " + s.pinned.Top())
	case !w.Allows(s.agent()):
		return nil, errors.New("the user has turned memory off for this agent in this project")
	}
	w.Agent = s.agent()
	return w, nil
}

// A result is what a tool returns as JSON, and the items of memory that this hands over.
type result struct {
	value any
	items []recall.Item
}

// addTool offers a tool that works in the project that its arguments name.
func addTool[Args interface{ folder() string }](s *Server, tool *sdk.Tool, run func(context.Context, *ops.Workspace, Args) (result, error)) {
	tool.Annotations.OpenWorldHint = new(false)
	sdk.AddTool(s.sdk, tool, func(ctx context.Context, _ *sdk.CallToolRequest, args Args) (*sdk.CallToolResult, any, error) {
		w, err := s.open(ctx, args.folder())
		var out result
		if err == nil {
			out, err = run(ctx, w, args)
		}
		if err != nil {
			return nil, nil, tree.WithHint(err)
		}
		var text strings.Builder
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(out.value); err != nil {
			return nil, nil, err
		}
		data := strings.ReplaceAll(strings.TrimSpace(text.String()), "</", `<\/`) // the same JSON, in which no tag ends
		_ = w.Record(ctx, s.agent(), tool.Name, data, out.items)                  // a home that cannot be written can still answer
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: data}}}, nil, nil
	})
}

// Probe starts this program's server in a folder, asks it a question, and returns the names of its tools.
func Probe(ctx context.Context, folder string) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, self, "mcp")
	cmd.Dir = folder
	session, err := sdk.NewClient(&sdk.Implementation{Name: "doctor"}, nil).Connect(ctx, &sdk.CommandTransport{Command: cmd}, nil)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	var names []string
	for tool, err := range session.Tools(ctx, nil) {
		if err != nil {
			return nil, err
		}
		names = append(names, tool.Name)
	}
	reply, err := session.CallTool(ctx, &sdk.CallToolParams{Name: "decision_timeline", Arguments: map[string]any{"limit": 1}})
	if err == nil && reply.IsError {
		err = errors.New(reply.Content[0].(*sdk.TextContent).Text)
	}
	return names, err
}
