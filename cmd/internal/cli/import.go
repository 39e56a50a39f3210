package cli

import (
	"context"

	"github.com/spf13/cobra"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/journal"
	"git-docmancer/tree"
	"git-docmancer/tree/redact"
)

func (a *app) importCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "import <path>...", Short: "Copy Markdown files, folders or a vault into the inbox for review", Args: cobra.MinimumNArgs(1),
		Long: "Copy Markdown files, folders or a vault into the inbox for review.\n\n" +
			"Nothing in the inbox is recalled until you move it out. A file that has changed since its import becomes a revision.",
		Example: "  git docmancer import ~/vault/shop\n  git docmancer list --inbox\n  git docmancer move 3f9c0a7e decisions/",
	}
	scope := scopeFlags(cmd, "the `scope` of the inbox")
	dryRun := cmd.Flags().BoolP("dry-run", "n", false, dryRunUsage)
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, args []string) error {
		w.DryRun = *dryRun
		finish := a.busy("Importing")
		report, err := w.Import(ctx, scope(), args)
		if finish(); err != nil {
			return err
		}
		counts := map[string]int{}
		for _, result := range report.Results {
			if counts[result.Status]++; result.Status == journal.SkippedImport {
				report.Problems = append(report.Problems, tree.Problem{Path: result.Source, Cause: result.Cause})
			}
			counts[redact.Mark] += result.Redacted
		}
		a.warn(report.Problems)
		err = a.show(ctx, report, func(p *page) {
			p.line(joined(", ", tally(counts[journal.NewImport], "new"), tally(counts[journal.RevisedImport], "revised"),
				tally(counts[journal.ProposedImport], "proposed as a revision"), tally(counts[journal.UnchangedImport], "unchanged"),
				tally(counts[journal.SkippedImport], "skipped"), tally(counts[redact.Mark], "redacted as secret")))
			if w.DryRun {
				p.line("This was a dry run: nothing was written.")
			}
		})
		if counts[journal.NewImport] > 0 && !a.json && !w.DryRun {
			a.hint("\"git docmancer list --inbox\" shows them; \"move\" accepts one, and \"forget\" drops it")
		}
		return err
	})
}
