package cli

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/hooks/connect"
	"git-docmancer/tree"
)

func (a *app) agentCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "agent <command>", Short: "Connect coding agents to memory, or disconnect them",
		Long: "Connect coding agents to memory, or disconnect them.\n\nThe agents are " + strings.Join(connect.Names(), ", ") + ".",
	}
	return group(cmd, a.agentInstallCommand(), a.agentRemoveCommand(), a.agentListCommand())
}

func (a *app) agentInstallCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "install [<agent>...]", Short: "Add our hooks, skill and MCP entry to agents' settings",
		Long: "Add our hooks, skill and MCP entry to agents' settings.\n\n" +
			"Without a name it takes every agent that it detects, and without a part's flag every part.\n" +
			"It replaces what the Python docmancer installed, and backs up each file first.",
		Example: "  git docmancer agent install\n  git docmancer agent install --capture-hooks --yes codex",
	}
	var home tree.Home
	cmd.PostRun = func(*cobra.Command, []string) {
		if !home.HasStore() {
			a.hint("there is no memory to deliver yet; run \"git docmancer harvest\"")
		}
	}
	return a.planCommand(cmd, func(c *connect.Connector, names []string, parts []connect.Part) (*connect.Plan, error) {
		if home = c.Home(); len(names) == 0 {
			if names = c.Detected(); len(names) == 0 {
				return nil, tree.Hint(errors.New("no agent was detected"), "name one of "+strings.Join(connect.Names(), ", "))
			}
		}
		return c.PlanInstall(names, parts...)
	})
}

func (a *app) agentRemoveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "remove [<agent>...]", Short: "Take our entries out of agents' settings",
		Long: "Take our entries out of agents' settings.\n\n" +
			"Without a name it takes every agent, and without a part's flag every part. Memory stays as it is.",
		Example: "  git docmancer agent remove gemini\n  git docmancer agent remove --hooks",
	}
	return a.planCommand(cmd, func(c *connect.Connector, names []string, parts []connect.Part) (*connect.Plan, error) {
		if len(names) == 0 {
			names = connect.Names()
		}
		return c.PlanRemove(names, parts...)
	})
}

// planCommand makes a command that takes agents and parts, and carries out a plan for them.
func (a *app) planCommand(cmd *cobra.Command, plan func(*connect.Connector, []string, []connect.Part) (*connect.Plan, error)) *cobra.Command {
	consent := consentFlags(cmd)
	chosen := map[connect.Part]*bool{}
	for part, usage := range map[connect.Part]string{
		connect.Recall:  "the hooks that deliver memory to the agent",
		connect.Capture: "the hooks that harvest the agent's sessions",
		connect.Skill:   "the skill",
		connect.MCP:     "the MCP entry",
	} {
		chosen[part] = cmd.Flags().Bool(string(part), false, usage)
	}
	acceptFlags(cmd, nil, "project") // hooks serve every project
	cmd.ValidArgs = connect.Names()
	cmd.Args = func(_ *cobra.Command, names []string) error {
		for _, name := range names {
			if _, err := connect.Name(name); err != nil {
				return err
			}
		}
		return nil
	}
	return a.withConnector(cmd, func(ctx context.Context, c *connect.Connector, names []string) error {
		var parts, others []connect.Part
		for _, part := range connect.Parts() {
			if *chosen[part] {
				parts = append(parts, part)
			} else if !cmd.Flags().Changed(string(part)) { // --hooks=false must not come to mean "all"
				others = append(others, part)
			}
		}
		if len(parts) == 0 && len(others) < len(chosen) {
			if parts = others; len(parts) == 0 {
				return ops.Usagef("no part is left")
			}
		}
		p, err := plan(c, names, parts)
		if err != nil {
			return err
		}
		return a.carryOut(ctx, p, *consent)
	})
}

// withConnector is inWorkspace for commands that are about no project.
func (a *app) withConnector(cmd *cobra.Command, run func(ctx context.Context, c *connect.Connector, args []string) error) *cobra.Command {
	cmd.Flags().BoolVar(&a.json, "json", false, "print JSON")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		w, err := ops.Open(cmd.Context(), "")
		if err != nil {
			return err
		}
		a.configuredColor = w.Color
		c, err := connect.New(w.Home)
		if err != nil {
			return err
		}
		return run(cmd.Context(), c, args)
	}
	return cmd
}

func (a *app) agentListCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "list", Short: "Show which agents are detected, connected and in use", Args: cobra.NoArgs, Example: "  git docmancer agent list",
	}
	return a.withConnector(cmd, func(ctx context.Context, c *connect.Connector, _ []string) error {
		states := c.States()
		return a.show(ctx, map[string]any{"agents": states}, func(p *page) { p.agents(states) })
	})
}

func (p *page) agents(states []connect.State) {
	var head []string
	for _, title := range []string{"Agent", "Detected", "Recall", "Capture", "Skill", "MCP", "Approved", "Last hook"} {
		head = append(head, p.paint(bold, title))
	}
	rows := [][]string{head}
	styles := map[connect.Status]style{connect.Absent: dim, connect.Current: green, connect.OutOfDate: yellow, connect.Unreadable: red, "": dim}
	for _, state := range states {
		row := []string{state.Agent, p.yesOrNo(state.Detected, dim)}
		for _, part := range connect.Parts() {
			row = append(row, p.paint(styles[state.Parts[part]], cmp.Or(string(state.Parts[part]), "-")))
		}
		approved := p.paint(dim, "-")
		if state.Approved != nil {
			approved = p.yesOrNo(*state.Approved, red)
		}
		rows = append(rows, append(row, approved, cmp.Or(age(state.LastUsed), p.paint(dim, "never"))))
	}
	p.table("", rows)
}

func (p *page) yesOrNo(yes bool, no style) string {
	if yes {
		return p.paint(green, "yes")
	}
	return p.paint(no, "no")
}
