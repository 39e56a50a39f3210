package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/tree"
)

func (a *app) uninstallCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "uninstall", Short: "Take every trace out of your agents and projects", Args: cobra.NoArgs,
		Long: "Take every trace out of your agents and projects.\n\nHooks, skills, MCP entries, exported blocks, Git hooks and the merge driver go.\n" +
			"Your memory stays, and so do team notes and their instructions, which are the project's.",
		Example: "  git docmancer uninstall --dry-run",
	}
	consent := consentFlags(cmd)
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, _ []string) error {
		removal, err := w.PlanRemoval(ctx)
		if err != nil {
			return err
		}
		a.preview(*consent, func(p *page) {
			p.plan(removal.Plan)
			p.gitHooks(removal.Git)
		})
		outcome := "There is no trace."
		if removal.Size() > 0 && consent.dryRun {
			outcome = "This was a dry run: nothing was changed."
		} else if removal.Size() > 0 {
			if outcome, err = "Removed.", a.confirm(ctx, *consent, "Make these changes?"); err == nil {
				err = removal.Apply(ctx)
			}
		}
		if err != nil {
			return err
		}
		err = a.show(ctx, removal, func(p *page) {
			p.line(outcome)
			p.steps(removal.Steps)
		})
		if removal.Applied && !a.json {
			a.hint("your memory is still in %s, and your settings under docmancer.* in Git's configuration", tree.Tilde(string(w.Home)))
		}
		return cmp.Or(err, a.reportPlan(removal.Plan))
	})
}
