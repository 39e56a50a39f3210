package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/hooks/connect"
)

func (a *app) doctorCommand() *cobra.Command {
	var fix bool
	cmd := &cobra.Command{
		Use: "doctor", Short: "Check the store, the index and each agent's connection", Args: cobra.NoArgs,
		Long:    "Check the store, the index and each agent's connection.\n\nEach fault comes with its fix. The exit status is 1 if something does not work.",
		Example: "  git docmancer doctor\n  git docmancer doctor --fix",
	}
	cmd.Flags().BoolVar(&fix, "fix", false, "repair what is safe to repair")
	consent := consentFlags(cmd)
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, _ []string) error {
		connector, err := connect.New(w.Home)
		if err != nil {
			return err
		}
		checks := w.Examine(ctx, connector)
		if fix {
			if err := a.repair(ctx, connector, checks, *consent); err != nil {
				return err
			}
			checks = w.Examine(ctx, connector)
		}
		return a.showChecks(ctx, checks)
	})
}

// repair mends the home, and installs again what is out of date once the user agrees.
func (a *app) repair(ctx context.Context, connector *connect.Connector, checks []ops.Check, c consent) error {
	var uses []connect.Use
	for _, check := range checks {
		if check.Repairable && check.Part != "" {
			uses = append(uses, connect.Use{Agent: check.Subject, Part: check.Part})
		} else if !c.dryRun {
			finish := a.busy("Repairing")
			err := check.Repair(ctx)
			if finish(); err != nil {
				return err
			}
		}
	}
	plan := connector.PlanRepair(uses)
	if len(plan.Changes) == 0 {
		return nil
	}
	if a.preview(c, func(p *page) { p.plan(plan) }); c.dryRun {
		return nil
	}
	if err := a.confirm(ctx, c, "Make these changes?"); err != nil {
		return err
	}
	return plan.Apply(ctx)
}

// showChecks prints checks, and returns errNo if any is a failure.
func (a *app) showChecks(ctx context.Context, checks []ops.Check) error {
	healthy := !slices.ContainsFunc(checks, func(check ops.Check) bool { return check.Level == connect.Failure })
	err := a.show(ctx, map[string]any{"healthy": healthy, "checks": checks}, func(p *page) {
		styles := map[connect.Level]style{connect.OK: green, connect.Warning: yellow, connect.Failure: red}
		var rows [][]string
		for _, check := range checks {
			rows = append(rows, []string{p.paint(styles[check.Level], string(check.Level)), p.paint(bold, check.Subject), p.paint(plain, check.Message)})
			if check.Fix != "" {
				rows = append(rows, []string{"", "", p.paint(dim, "fix: "+check.Fix)})
			}
		}
		p.width = 0 // a fix is for copying
		p.table("", rows)
	})
	if err == nil && !healthy {
		return errNo
	}
	return err
}
