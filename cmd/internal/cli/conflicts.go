package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/tree/claim"
)

func (a *app) conflictsCommand() *cobra.Command {
	var reach ops.Reach
	cmd := &cobra.Command{
		Use: "conflicts", Short: "Show where your agents, or you and they, disagree", Args: cobra.NoArgs, Example: "  git docmancer conflicts --all-projects",
	}
	cmd.Flags().BoolVar(&reach.AllProjects, "all-projects", false, "look in every project")
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, _ []string) error {
		conflicts, err := w.Conflicts(ctx, reach)
		if err == nil {
			err = a.show(ctx, map[string]any{"conflicts": conflicts}, func(p *page) { p.conflicts(conflicts) })
		}
		if err != nil || a.json {
			return err
		}
		if len(conflicts) == 0 {
			fmt.Fprintln(a.stderr, "Nothing is disputed here.")
		} else {
			a.hint("settle one with \"git docmancer resolve\" and --keep ID, --keep-both ID or --truth TEXT ID")
		}
		return nil
	})
}

func (p *page) conflicts(conflicts []ops.Conflict) {
	names := map[claim.Kind]string{claim.Value: "Another value", claim.Version: "Another version", claim.Negation: "Yes and no", claim.Order: "Another order"}
	for i, conflict := range conflicts {
		if i > 0 {
			p.line()
		}
		p.line(p.paint(bold, cmp.Or(names[conflict.Kind], "Changed on both sides")), " ", p.paint(dim, conflict.Sides[0].Project))
		for _, side := range conflict.Sides {
			facts := citation(side.Item)
			if len(side.Provenance) == 0 {
				facts[0] = "yours"
			}
			p.line("  ", p.paint(yellow, side.ShortID()), " ", p.paint(dim, joined(" · ", facts[:len(facts)-1]...)))
			p.block("    ", plain, side.Says)
		}
	}
}

func (a *app) resolveCommand() *cobra.Command {
	var ruling ops.Ruling
	var keep, patch bool
	cmd := &cobra.Command{
		Use: "resolve (--keep | --keep-both | --truth <text>) <note> [<other>...]", Short: "Rule on a conflict",
		Long: "Rule on a conflict: between a note and the others named, or all that dispute it.\n\n" +
			"What loses becomes superseded, and stays so through every harvest. No agent's file is edited:\n" +
			"--patch prints a diff that corrects those that still say the old thing.",
		Example: "  git docmancer resolve --keep 3f9c0a7e\n  git docmancer resolve --truth \"The API listens on port 8080\" 3f9c0a7e\n" +
			"  git docmancer resolve --patch | git apply\n  git docmancer resolve --patch --global | git -C ~ apply",
	}
	cmd.Flags().BoolVar(&keep, "keep", false, "the note holds, and the others do not")
	cmd.Flags().BoolVar(&ruling.Both, "keep-both", false, "all of them hold")
	cmd.Flags().StringVar(&ruling.Truth, "truth", "", "none of them holds, and this `text` does")
	cmd.Flags().BoolVar(&patch, "patch", false, "print the diff for all rulings so far, for git apply at the project's top")
	inHome := cmd.Flags().Bool("global", false, "with --patch: for the files in your home folder")
	cmd.MarkFlagsMutuallyExclusive("keep", "keep-both", "truth")
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, args []string) error {
		if rules := keep || ruling.Both || ruling.Truth != ""; rules != (len(args) > 0) || !rules && !patch {
			return ops.Usagef("name a note, and say --keep, --keep-both or --truth")
		}
		for _, name := range args {
			ruling.Notes = append(ruling.Notes, ops.Named{Name: name})
		}
		if len(args) > 0 {
			note, err := w.Resolve(ctx, ruling)
			if err != nil {
				return err
			}
			if !patch {
				return a.showChange(ctx, "Kept", note)
			}
		}
		return a.printPatch(ctx, w, *inHome)
	})
}

func (a *app) printPatch(ctx context.Context, w *ops.Workspace, inHome bool) error {
	patch, err := w.Patch(ctx, inHome)
	switch {
	case err != nil:
		return err
	case a.json:
		return a.show(ctx, patch, nil)
	case patch.Diff == "":
		fmt.Fprintln(a.stderr, "No file here needs correcting.")
	case isTerminal(a.stdout):
		patch.Diff = printable(strings.ReplaceAll(patch.Diff, "\r\n", "\n"))
	}
	if a.warn(patch.Problems); len(patch.Elsewhere) > 0 && !inHome {
		a.hint("for %s, run \"git docmancer resolve --patch --global | git -C ~ apply\"", strings.Join(patch.Elsewhere, ", "))
	}
	_, err = a.stdout.WriteString(patch.Diff)
	return err
}

func (a *app) commonCommand() *cobra.Command {
	var reach ops.Reach
	cmd := &cobra.Command{
		Use: "common", Short: "Show what several agents recorded independently", Args: cobra.NoArgs, Example: "  git docmancer common",
	}
	cmd.Flags().BoolVar(&reach.AllProjects, "all-projects", false, "look in every project")
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, _ []string) error {
		agreements, err := w.Common(ctx, reach)
		if err != nil {
			return err
		}
		if len(agreements) == 0 && !a.json {
			fmt.Fprintln(a.stderr, "No two agents have recorded the same thing here, apart from copies of one file.")
		}
		return a.show(ctx, agreements, func(p *page) {
			var rows [][]string
			for _, agreement := range agreements {
				rows = append(rows, []string{p.paint(yellow, agreement.ShortID()), p.paint(dim, strings.Join(agreement.Agents, " + ")), p.paint(plain, agreement.Title)})
			}
			p.table("", rows)
		})
	})
}
