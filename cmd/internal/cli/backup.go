package cli

import (
	"context"

	"github.com/spf13/cobra"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/journal"
	"git-docmancer/journal/exchange"
)

func (a *app) backupCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "backup <command>", Short: "Keep the store and the evidence in one file",
	}
	create := &cobra.Command{Use: "create <file>", Short: "Write a backup, which is not encrypted", Example: "  git docmancer backup create memory.tar.gz"}
	noEvidence := create.Flags().Bool("no-evidence", false, "leave the sessions out")
	verify := &cobra.Command{Use: "verify <file>", Short: "Check that a backup is whole", Example: "  git docmancer backup verify memory.tar.gz"}
	restore := &cobra.Command{Use: "restore <file>", Short: "Merge a backup into memory; nothing newer is lost", Example: "  git docmancer backup restore memory.tar.gz"}
	return group(cmd,
		a.backingUp(create, consentFlags(create), "Wrote", func(ctx context.Context, w *ops.Workspace, file string) (exchange.Backup, error) {
			return w.CreateBackup(ctx, file, !*noEvidence)
		}),
		a.backingUp(verify, &consent{}, "Verified", func(ctx context.Context, _ *ops.Workspace, file string) (exchange.Backup, error) {
			return exchange.VerifyBackup(ctx, file)
		}),
		a.backingUp(restore, consentFlags(restore), "Restored", func(ctx context.Context, w *ops.Workspace, file string) (exchange.Backup, error) {
			return w.RestoreBackup(ctx, file)
		}),
	)
}

// backingUp asks nothing, since none of these commands replaces anything.
func (a *app) backingUp(cmd *cobra.Command, c *consent, verb string, run func(context.Context, *ops.Workspace, string) (exchange.Backup, error)) *cobra.Command {
	cmd.Args = cobra.ExactArgs(1)
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, args []string) error {
		if w.DryRun = c.dryRun; c.dryRun {
			verb = "This was a dry run with"
		}
		finish := a.busy("Going through the backup")
		b, err := run(ctx, w, args[0])
		finish()
		if a.warn(b.Problems); err != nil {
			return err
		}
		return a.show(ctx, b, func(p *page) {
			p.line(verb, " ", p.paint(bold, b.File), ": ", journal.Count(b.Notes, "note"), " and ", journal.Count(b.Sessions, "session"), " from ", joined(", ", p.paint(plain, b.Machine), age(b.Created)), ".")
			if b.Received != nil {
				p.line("Here: ", b.Received.String(), ".")
			}
		})
	})
}
