package cli

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"git-docmancer/cmd/internal/mcp"
	"git-docmancer/cmd/internal/ops"
	"git-docmancer/hooks/connect"
)

func (a *app) mcpCommand() *cobra.Command {
	options := mcp.Options{Version: version()}
	var address string
	cmd := &cobra.Command{
		Use: "mcp", Short: "Serve memory to an agent over MCP", Args: cobra.NoArgs,
		Long: "Serve memory to an agent over MCP.\n\nIt speaks on stdin and stdout and ends with its input, or with --http serves Streamable HTTP.\n" +
			"Any address but loopback needs a bearer token in " + mcp.TokenVariable + ".",
		Example: "  git docmancer mcp install\n  git docmancer mcp --read-only --project ~/work/shop-api --http=127.0.0.1:8931",
		RunE: func(cmd *cobra.Command, _ []string) error {
			server, err := mcp.New(cmd.Context(), options)
			if err != nil {
				return err
			}
			if address == "" {
				return server.ServeStdio(cmd.Context())
			}
			return server.Serve(cmd.Context(), address, os.Getenv(mcp.TokenVariable), func(url string) { fmt.Fprintln(a.stderr, "Serving MCP at", url) })
		},
	}
	cmd.Flags().StringVar(&options.Agent, "agent", "", "the `agent` that is served, for receipts and for projects' limits")
	cmd.Flags().StringVar(&options.Project, "project", "", "serve only the project in this `folder`")
	cmd.Flags().BoolVar(&options.ReadOnly, "read-only", false, "offer no tool that writes")
	cmd.Flags().BoolVar(&options.AllTools, "all-tools", false, "offer also the tools that few need")
	cmd.Flags().StringVar(&address, "http", "", "serve HTTP at this `address`")
	cmd.Flags().Lookup("http").NoOptDefVal = mcp.DefaultAddress
	cmd.AddCommand(a.mcpInstallCommand(), a.mcpDoctorCommand())
	return cmd
}

func (a *app) mcpInstallCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "install [<agent>...]", Short: "Add only the MCP entry to agents' settings", Example: "  git docmancer mcp install claude-desktop",
	}
	consent := consentFlags(cmd)
	return a.withConnector(cmd, func(ctx context.Context, c *connect.Connector, names []string) error {
		if len(names) == 0 {
			names = c.Detected()
		}
		plan, err := c.PlanInstall(names, connect.MCP)
		if err != nil {
			return err
		}
		return a.carryOut(ctx, plan, *consent)
	})
}

func (a *app) mcpDoctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "doctor", Short: "Start the server as an agent would, and check each agent's entry", Args: cobra.NoArgs, Example: "  git docmancer mcp doctor",
	}
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, _ []string) error {
		connector, err := connect.New(w.Home)
		if err != nil {
			return err
		}
		tools, err := mcp.Probe(ctx, w.Folder)
		server := ops.Check{Subject: "server", Level: connect.OK, Message: "answers, and offers " + strings.Join(tools, ", ")}
		if err != nil {
			server = ops.Check{Subject: "server", Level: connect.Failure, Message: err.Error(), Fix: `run "git docmancer doctor"`}
		}
		checks := []ops.Check{server}
		for _, check := range w.ExamineAgents(connector) {
			if check.Part == connect.MCP {
				checks = append(checks, check)
			}
		}
		return a.showChecks(ctx, checks)
	})
}
