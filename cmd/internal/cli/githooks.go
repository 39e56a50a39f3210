package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/hooks"
	"git-docmancer/hooks/check"
	"git-docmancer/hooks/githook"
)

func (a *app) hooksCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "hooks <command>", Short: "Have Git check commits, and keep recall up with the checkout",
		Long: "Have Git check commits, and keep recall up with the checkout.\n\n" +
			"The hooks are pre-commit, post-checkout, post-merge and post-rewrite. They live beside those that you have.",
	}
	install := &cobra.Command{Use: "install", Short: "Add the hooks to this repository", Example: "  git docmancer hooks install --merge-driver"}
	withDriver := install.Flags().Bool("merge-driver", false, "also merge team notes' front matter by key")
	remove := &cobra.Command{Use: "remove", Short: "Take the hooks and the merge driver out", Example: "  git docmancer hooks remove"}
	return group(cmd,
		a.changingHooks(install, func(h *githook.Hooks) (*githook.Plan, error) { return h.PlanInstall(*withDriver) }),
		a.changingHooks(remove, (*githook.Hooks).PlanRemove),
		a.hooksStatusCommand(), a.hooksRunCommand(),
		&cobra.Command{
			Use: "merge <base> <ours> <theirs>", Short: "Merge a team note; Git runs this", Hidden: true, Args: cobra.ExactArgs(3),
			RunE: func(cmd *cobra.Command, args []string) error {
				clean, err := githook.Merge(cmd.Context(), args[0], args[1], args[2])
				if err == nil && !clean {
					return errNo
				}
				return err
			},
		})
}

func (a *app) changingHooks(cmd *cobra.Command, makePlan func(*githook.Hooks) (*githook.Plan, error)) *cobra.Command {
	cmd.Args = cobra.NoArgs
	consent := consentFlags(cmd)
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, _ []string) error {
		hooks, err := githook.Open(ctx, w.Checkout)
		if err != nil {
			return err
		}
		plan, err := makePlan(hooks)
		if err != nil {
			return err
		}
		a.preview(*consent, func(p *page) { p.gitHooks(plan) })
		outcome := "Nothing to change."
		if len(plan.Changes) > 0 && consent.dryRun {
			outcome = "This was a dry run: nothing was changed."
		} else if len(plan.Changes) > 0 {
			if outcome, err = "Done.", a.confirm(ctx, *consent, "Make these changes?"); err == nil {
				err = cmp.Or(w.RecordHooks(), plan.Apply())
			}
		}
		if err != nil {
			return err
		}
		return a.show(ctx, plan, func(p *page) { p.line(outcome) })
	})
}

func (p *page) gitHooks(plan *githook.Plan) {
	for i, change := range plan.Changes {
		if i == 0 || change.Path != plan.Changes[i-1].Path {
			p.line(p.paint(bold, change.Path))
		}
		p.hunks(change.Diff)
	}
	if plan.Notice != "" {
		p.block("", yellow, plan.Notice)
	}
}

func (a *app) hooksStatusCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "status", Short: "Show which hooks are installed, and where", Args: cobra.NoArgs, Example: "  git docmancer hooks status"}
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, _ []string) error {
		hooks, err := githook.Open(ctx, w.Checkout)
		if err != nil {
			return err
		}
		states := hooks.States()
		return a.show(ctx, map[string]any{"hooks": states}, func(p *page) {
			var rows [][]string
			for _, state := range states {
				where := p.paint(green, state.Where)
				if state.Where == "" {
					where = p.paint(dim, "not installed")
				} else if !state.Runs {
					where = p.paint(red, state.Where+", where this git does not run it; install again")
				}
				rows = append(rows, []string{state.Event, where})
			}
			p.table("", rows)
		})
	})
}

// hooksRunCommand fails only for a finding that blocks. No fault of ours keeps the user from committing.
func (a *app) hooksRunCommand() *cobra.Command {
	return &cobra.Command{
		Use: "run <event>", Short: "Answer one of Git's hooks; Git runs this", Hidden: true, Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			var report check.Report
			w, err := ops.Open(cmd.Context(), "")
			if err == nil && args[0] == githook.PreCommit {
				report, err = w.Check(cmd.Context(), check.Request{})
			} else if err == nil {
				err = hooks.RequestCatchUp(w.Place, ops.Detach)
			}
			if err != nil {
				a.say("warning", yellow, "git docmancer: "+err.Error())
			}
			p := a.page(a.stderr)
			p.findings(report)
			if fmt.Fprint(a.stderr, p.String()); report.Errors > 0 {
				a.hint("mend that, or commit with --no-verify")
				return errNo
			}
			return nil
		},
	}
}
