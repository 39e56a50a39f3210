package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/journal"
	"git-docmancer/tree"
	"git-docmancer/tree/evidence"
	"git-docmancer/tree/sessions"
)

const heuristic = "These are picked by their wording, a heuristic: expect most to be passing talk."

func (a *app) candidatesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "candidates", Short: "List what was said in sessions that may deserve a note", Args: cobra.NoArgs,
		Example: "  git docmancer candidates\n  git docmancer candidates review\n  git docmancer candidates accept 5d41402a",
	}
	all := cmd.Flags().Bool("all-projects", false, "look in every project")
	limit := cmd.Flags().Int("limit", 0, "list at most this many (default: 20, and all with --json)")
	cmd.AddCommand(a.reviewCommand(), a.acceptCommand(), a.dismissCommand())
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, _ []string) error {
		if *limit < 0 {
			return ops.Usagef("the limit cannot be negative")
		} else if *limit == 0 && !a.json {
			*limit = 20
		}
		candidates, err := w.Candidates(ctx, *all)
		if err != nil {
			return err
		}
		total := len(candidates)
		if *limit > 0 {
			candidates = candidates[:min(total, *limit)]
		}
		err = a.show(ctx, map[string]any{"heuristic": true, "total": total, "candidates": candidates}, func(p *page) {
			for _, c := range candidates {
				p.candidate(c)
			}
		})
		switch {
		case a.json:
		case total == 0:
			fmt.Fprintln(a.stderr, "There are no candidates.")
		default:
			fmt.Fprintf(a.stderr, "%d of %d. %s\n", len(candidates), total, heuristic)
			a.hint(`"git docmancer candidates review" goes through them`)
		}
		return err
	})
}

func (p *page) candidate(c sessions.Candidate) {
	source, who := c.Provenance[0], "you"
	if c.Role != evidence.User {
		who = source.Agent
	}
	p.line(p.paint(yellow, c.ID[:8]), " ", p.paint(bold, strings.Join(c.Reasons, ", ")))
	p.block("    "+p.paint(dim, "│")+" ", plain, c.Quote)
	p.block("    ", dim, joined(" · ", who, c.Project, source.Agent+" session "+sessions.ShortID(source.Session), age(c.RecordedAt)))
	p.line()
}

func (a *app) acceptCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "accept <candidate> [<text>]", Short: "Make a note of a candidate, in its words or in yours", Args: cobra.MinimumNArgs(1),
		Example: "  git docmancer candidates accept 5d41402a\n  git docmancer candidates accept --scope global 5d41402a \"Use British spelling\"",
	}
	keys, scope := keyFlags(cmd), scopeFlags(cmd, "the note's `scope`, by default its session's project")
	return a.changing(cmd, "Remembered", func(ctx context.Context, w *ops.Workspace, args []string) (ops.Changed, error) {
		memo := ops.Memo{Keys: keys(), Scope: scope()}
		found, err := w.FindCandidates(ctx, args[0])
		if len(args) > 1 && err == nil {
			memo.Text, err = a.text(args[1:])
		}
		if err != nil {
			return ops.Changed{}, err
		}
		return w.Accept(ctx, found[0], memo)
	})
}

func (a *app) dismissCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "dismiss <candidate>...", Short: "Never offer these candidates again", Args: cobra.MinimumNArgs(1), Example: "  git docmancer candidates dismiss 5d41402a"}
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, args []string) error {
		found, err := w.FindCandidates(ctx, args...)
		if err == nil {
			err = w.Dismiss(ctx, found...)
		}
		if err != nil {
			return err
		}
		return a.show(ctx, map[string]any{"dismissed": found}, func(p *page) { p.line("Dismissed ", journal.Count(len(found), "candidate"), ".") })
	})
}

func (a *app) reviewCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "review", Short: "Accept, edit or dismiss each candidate in turn", Args: cobra.NoArgs, Example: "  git docmancer candidates review"}
	all := cmd.Flags().Bool("all-projects", false, "look in every project")
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, _ []string) error {
		if !isTerminal(a.stdin) || a.json {
			return tree.Hint(errors.New("a review needs a terminal, and prints no JSON"), `use "git docmancer candidates accept" and "dismiss"`)
		}
		candidates, err := w.Candidates(ctx, *all)
		if err != nil {
			return err
		}
		fmt.Fprintf(a.stderr, "%s. %s\n", journal.Count(len(candidates), "candidate"), heuristic)
		for i := 0; i < len(candidates); i++ {
			p := a.page(a.stdout)
			p.line()
			p.candidate(candidates[i])
			fmt.Fprint(a.stdout, p.String())
			answer, err := a.prompt(ctx, fmt.Sprintf("(%d/%d) [a]ccept, [g]lobal, [e]dit, [d]ismiss, [s]kip, [q]uit?", i+1, len(candidates)))
			if err != nil || strings.HasPrefix(answer, "q") {
				return ctx.Err()
			}
			if err := a.settleCandidate(ctx, w, candidates[i], answer); err != nil {
				a.fail(err)
				i-- // it is still to be settled
			}
		}
		return nil
	})
}

func (a *app) settleCandidate(ctx context.Context, w *ops.Workspace, c sessions.Candidate, answer string) error {
	accept := func(memo ops.Memo) error {
		note, err := w.Accept(ctx, c, memo)
		if err != nil {
			return err
		}
		return a.showChange(ctx, "Remembered", note)
	}
	switch answer {
	case "a", "accept", "y":
		return accept(ops.Memo{})
	case "g", "global":
		return accept(ops.Memo{Scope: string(tree.GlobalScope)})
	case "e", "edit":
		return a.inEditor(ctx, c.Quote+"\n", func(text string) error { return accept(ops.Memo{Text: text}) })
	case "d", "dismiss":
		return w.Dismiss(ctx, c)
	case "s", "skip", "n", "":
		return nil
	}
	return errors.New("answer with one of the letters")
}
