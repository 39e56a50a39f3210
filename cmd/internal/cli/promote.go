package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/hooks/connect"
	"git-docmancer/journal"
	"git-docmancer/journal/team"
)

func (a *app) promoteCommand() *cobra.Command {
	var promotion team.Promotion
	cmd := &cobra.Command{
		Use: "promote <note>...", Short: "Stage notes in the project's repository, for the team to review",
		Long: "Stage notes in the project's repository, for the team to review.\n\n" +
			"Each becomes a file under .docmancer/tree, without home paths and session ids. Nothing is committed.",
		Example: "  git docmancer promote 3f9c0a7e\n  git docmancer promote --instructions --reason \"npm rewrites the lockfile\" 3f9c0a7e",
	}
	consent := consentFlags(cmd)
	noStage := cmd.Flags().Bool("no-stage", false, "write the files, and do not stage them")
	cmd.Flags().BoolVar(&promotion.Instructions, "instructions", false, "write them into AGENTS.md or rule files too, so that they need nothing installed")
	cmd.Flags().StringVar(&promotion.Reason, "reason", "", "tell the reviewer why, in this `text`")
	acceptFlags(cmd, []string{"team"})
	export := a.exportFlags(cmd, consent)
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, args []string) error {
		if slices.ContainsFunc([]string{"target", "text", "from", "replace"}, cmd.Flags().Changed) {
			return export(ctx, w, args)
		}
		if w.NoStage = *noStage; len(args) == 0 && !promotion.Instructions {
			return ops.Usagef("name a note")
		}
		change, err := w.PlanPromotion(ctx, args, promotion)
		if err != nil {
			return err
		}
		if agreed, _ := cmd.Flags().GetBool("team"); agreed { // which was how the Python docmancer was told so
			consent.yes = true
		}
		return a.stage(ctx, w, change, *consent)
	})
}

// stage shows a change to the project's files, asks, and makes it.
func (a *app) stage(ctx context.Context, w *ops.Workspace, change *ops.TeamChange, c consent) error {
	differs := false
	for _, file := range change.Changes {
		differs = differs || file.Diff != ""
	}
	a.preview(c, func(p *page) {
		for _, file := range change.Changes {
			if file.Diff != "" {
				p.line(p.paint(bold, file.Action+" "+file.Path))
				p.hunks(file.Diff)
				p.line()
			}
		}
	})
	if w.DryRun = c.dryRun; !c.dryRun && len(change.Changes) > 0 {
		if err := a.confirm(ctx, c, "Write these files?"); err != nil {
			return err
		}
	}
	if err := w.ApplyTeam(ctx, change); err != nil {
		return err
	}
	return a.show(ctx, change, func(p *page) {
		switch {
		case !differs:
			p.line("The project's files say so already.")
		case !change.Applied:
			p.line("This was a dry run: nothing was written.")
		case change.Staged:
			p.suggestCommit(change.Message)
		default:
			p.line("Wrote ", journal.Count(len(change.Changes), "file"), ", and staged none.")
		}
	})
}

func (p *page) suggestCommit(message string) {
	p.line("Staged. To share it: ", p.paint(bold, "git commit -m "+connect.Quote(message)))
}
