package cli

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/journal"
)

const purgeWarning = "A purge rewrites the store's history, and cannot be undone. Clones and backups that you made are beyond it."

func (a *app) forgetCommand() *cobra.Command {
	var what ops.Forgetting
	cmd := &cobra.Command{
		Use: "forget (<note> | --session <id> | --matching <text> | --whole-project)", Short: "Take something out of memory, and keep it out", Args: cobra.MaximumNArgs(1),
		Long: "Take something out of memory, and keep it out.\n\nNear copies and the turns that repeat it go too, and no harvest brings it back. No source is edited.\n" +
			"\"restore\" brings it back, unless --purge has deleted it from all history, evidence, receipts and caches.",
		Example: "  git docmancer forget --dry-run 3f9c0a7e\n  git docmancer forget --purge --matching \"Project Nightingale\"\n  git docmancer forget --whole-project --project old-shop",
	}
	consent, scope := consentFlags(cmd), scopeFlags(cmd, "the `scope` to look in")
	noStage := cmd.Flags().Bool("no-stage", false, "delete a team note's file, and do not stage that")
	cmd.Flags().StringVar(&what.Session, "session", "", "the session with this `id`, and its subagents'")
	cmd.Flags().StringVar(&what.Text, "matching", "", "every note and turn that has this `text`, in any project")
	cmd.Flags().BoolVar(&what.Project, "whole-project", false, "the project's notes and sessions, those to come too")
	cmd.Flags().BoolVar(&what.Purge, "purge", false, "delete every trace; also of what is forgotten already")
	cmd.Flags().StringVar(&what.Note.Hash, "expected-hash", "", "the content `hash` that the note must still have")
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, args []string) error {
		what.Note.Name, what.Note.Scope = strings.Join(args, ""), scope()
		if named := slices.DeleteFunc([]bool{what.Note.Name != "", what.Session != "", what.Text != "", what.Project}, func(b bool) bool { return !b }); len(named) != 1 {
			return ops.Usagef("name one note, session, text or project")
		}
		if w.NoStage = *noStage; what.Note.Name != "" && !what.Purge {
			if change, err := w.PlanTeamRemoval(ctx, what.Note); err != nil {
				return err
			} else if change != nil {
				return a.stage(ctx, w, change, *consent)
			}
		}
		plan, err := w.PlanForgetting(ctx, what)
		if err != nil {
			return err
		}
		if a.preview(*consent, func(p *page) { p.forgetting(plan) }); !consent.dryRun {
			if err := a.confirm(ctx, *consent, "Forget this?"); err != nil {
				return err
			}
			finish := a.busy("Forgetting")
			err := w.Forget(ctx, plan)
			if finish(); err != nil {
				return err
			}
		}
		a.warn(plan.Problems)
		return a.show(ctx, plan, func(p *page) {
			switch {
			case !plan.Applied:
				p.line("This was a dry run: nothing was forgotten.")
			case plan.Purge:
				p.line("Purged.")
			default:
				p.line("Forgotten. ", p.paint(bold, "git docmancer restore "+plan.Token[:8]), " brings it back.")
			}
		})
	})
}

func (p *page) forgetting(plan *ops.Forgotten) {
	section := func(title string, count int, row func(int) []string) {
		const shown = 20
		var rows [][]string
		for i := range min(count, shown) {
			rows = append(rows, row(i))
		}
		if count > shown {
			rows = append(rows, []string{p.paint(dim, "and "+strconv.Itoa(count-shown)+" more, which --json lists")})
		}
		if count > 0 {
			p.line(p.paint(bold, title))
			p.table("  ", rows)
		}
	}
	section("Notes", len(plan.Notes), func(i int) []string {
		return []string{p.paint(yellow, plan.Notes[i].ShortID()), p.paint(plain, plan.Notes[i].Title), p.paint(dim, plan.Notes[i].Project)}
	})
	section("Sessions", len(plan.Sessions), func(i int) []string { return []string{p.paint(plain, plan.Sessions[i])} })
	section("Turns of sessions", len(plan.Evidence), func(i int) []string {
		return []string{p.paint(yellow, plan.Evidence[i].ShortID()), p.paint(plain, plan.Evidence[i].Excerpt)}
	})
	section("Other tools' files that still hold it, and are not edited", len(plan.Files), func(i int) []string { return []string{p.paint(plain, plan.Files[i])} })
	if len(plan.Notes)+len(plan.Sessions)+len(plan.Evidence) == 0 {
		p.line("Recall finds none of this now. It is kept out from here on.")
	}
	if plan.Purge {
		p.block("", yellow, purgeWarning)
	}
}

func (a *app) restoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "restore [<id>]", Short: "Bring back what was forgotten or deleted, or list it", Args: cobra.MaximumNArgs(1),
		Example: "  git docmancer restore\n  git docmancer restore 3f9c0a7e",
	}
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, args []string) error {
		if len(args) > 0 {
			done, err := w.Restore(ctx, args[0])
			return a.showUndone(ctx, done, err)
		}
		graves, err := w.Graves(ctx)
		if err != nil {
			return err
		}
		if len(graves) == 0 && !a.json {
			fmt.Fprintln(a.stderr, "There is nothing to restore.")
		}
		return a.show(ctx, map[string]any{"forgotten": graves}, func(p *page) {
			var rows [][]string
			for _, grave := range graves {
				rows = append(rows, []string{p.paint(yellow, fmt.Sprintf("%.8s", grave.Token)), age(grave.Time), p.paint(dim, string(grave.Kind)), p.paint(plain, grave.Title)})
			}
			p.table("", rows)
		})
	})
}

func (a *app) undoCommand() *cobra.Command {
	var undo journal.Undo
	cmd := &cobra.Command{
		Use: "undo [<revision>]", Short: "Take back an entry of the journal", Args: cobra.MaximumNArgs(1),
		Long: "Take back an entry of the journal, with a new one.\n\nWithout a revision it takes the last that is not undone, and a harvest as a whole.\n" +
			"A note that has been changed since stays as it is, and is named.",
		Example: "  git docmancer undo\n  git docmancer undo --harvest\n  git docmancer undo 5be1c07",
	}
	cmd.Flags().BoolVar(&undo.Harvest, "harvest", false, "the whole harvest that the revision belongs to, or the last")
	dryRun := cmd.Flags().BoolP("dry-run", "n", false, dryRunUsage)
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, args []string) error {
		undo.Revision, w.DryRun = strings.Join(args, ""), *dryRun
		done, err := w.Undo(ctx, undo)
		if w.DryRun {
			done.Commit, done.Subject = "", "Would be: "+done.Subject
		}
		return a.showUndone(ctx, done, err)
	})
}

func (a *app) showUndone(ctx context.Context, done journal.Undone, err error) error {
	if err != nil {
		return err
	}
	a.warn(done.Problems)
	return a.show(ctx, done, func(p *page) {
		p.line(joined(" ", p.paint(yellow, done.Commit.Short()), p.paint(bold, done.Subject)))
		p.noteChanges(done.Changes)
		for _, kept := range done.Kept {
			p.line("  ", p.paint(yellow, "kept"), " ", p.paint(plain, kept.Path+", which "+kept.Cause))
		}
	})
}
