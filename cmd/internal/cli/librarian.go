package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"git-docmancer/cmd/internal/assistant"
	"git-docmancer/cmd/internal/ops"
)

func (a *app) librarianCommand() *cobra.Command {
	return group(&cobra.Command{Use: "librarian <command>", Short: "Have a model review notes, and propose changes"},
		a.librarianRunCommand(), a.librarianReportsCommand(), a.librarianDraftCommand(), a.librarianCheckCommand())
}

func (a *app) librarianRunCommand() *cobra.Command {
	var round assistant.Round
	cmd := &cobra.Command{
		Use: "run [<task>...]", Short: "Review what is new, by all tasks or by " + strings.Join(assistant.Tasks(), ", "),
		Example: "  git docmancer librarian run\n  git docmancer librarian run compare --limit 100",
	}
	cmd.Flags().IntVar(&round.Limit, "limit", assistant.DefaultRound, "review at most this many items in each task")
	cmd.Flags().BoolVar(&round.Again, "again", false, "also review what it has seen before")
	return a.assisted(cmd, func(ctx context.Context, helper assistant.Assistant, args []string) error {
		var finish func()
		round.Tasks = args
		round.Progress, finish = a.progress("Reviewing")
		report, err := helper.Tend(ctx, round)
		if finish(); err != nil {
			return err
		}
		if err := a.show(ctx, report, func(p *page) { p.librarianReport(report) }); err != nil || report.Failure == "" {
			return err
		}
		return errors.New(report.Failure)
	})
}

func (p *page) librarianReport(r assistant.Report) {
	var rows [][]string
	proposed := 0
	for _, f := range r.Findings {
		if f.Proposal != "" {
			proposed, rows = proposed+1, append(rows, []string{p.paint(yellow, f.Proposal), p.paint(plain, f.Subject)})
		} else {
			rows = append(rows, []string{p.paint(dim, "dropped"), p.paint(dim, f.Subject+": "+f.Dropped)})
		}
	}
	summary := fmt.Sprintf("reviewed %d, proposed %d", r.Reviewed, proposed)
	if r.More {
		summary += ", and more is left for the next run"
	}
	p.line(p.paint(bold, r.ID), " ", summary, " ", p.paint(dim, joined(" · ", r.Model, age(r.Time))))
	p.table("  ", rows)
}

func (a *app) librarianReportsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "reports [<id>]", Short: "Show what earlier runs found", Args: cobra.MaximumNArgs(1), Example: "  git docmancer librarian reports"}
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, args []string) error {
		reports, problems := assistant.Assistant{Workspace: w}.Reports(joined("", args...))
		if a.warn(problems); len(reports) == 0 && !a.json {
			fmt.Fprintln(a.stderr, "There is no such report.")
		}
		return a.show(ctx, map[string]any{"reports": reports}, func(p *page) {
			for _, report := range reports {
				p.librarianReport(report)
			}
		})
	})
}

func (a *app) librarianDraftCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "draft <topic>", Short: "Propose a note from what memory holds on a topic", Example: `  git docmancer librarian draft "how we release"`}
	scope := cmd.Flags().String("scope", "", "the note's `scope`: global or project")
	apply := applyFlag(cmd)
	return a.assisted(cmd, func(ctx context.Context, helper assistant.Assistant, args []string) error {
		topic, err := a.text(args)
		if err != nil {
			return err
		}
		action, err := helper.Draft(ctx, topic, *scope)
		if err != nil {
			return err
		}
		return a.showSettled(ctx, helper.Workspace, action, *apply)
	})
}

func (a *app) librarianCheckCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "check <statement> | <note>", Short: "Hold a statement against memory; exit 1 if it is contradicted",
		Example: `  git docmancer librarian check "We deploy on Heroku"`,
	}
	return a.assisted(cmd, func(ctx context.Context, helper assistant.Assistant, args []string) error {
		statement, err := a.text(args)
		if err != nil {
			return err
		}
		judgement, err := helper.Check(ctx, statement)
		if err != nil {
			return err
		}
		err = a.show(ctx, judgement, func(p *page) {
			p.line(p.paint(bold, judgement.Verdict))
			for _, q := range judgement.Quotes {
				p.block("  ", plain, "“"+oneLine(q.Quote)+"”")
				p.block("  ", dim, q.Title+" · "+q.Address)
			}
		})
		if err == nil && judgement.Verdict == "contradicted" {
			return errNo
		}
		return err
	})
}
