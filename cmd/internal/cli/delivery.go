package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/journal"
	"git-docmancer/tree/receipt"
)

func (a *app) deliveryCommand() *cobra.Command {
	var want ops.Deliveries
	cmd := &cobra.Command{
		Use: "delivery", Short: "Show what agents were told, or would be told now", Args: cobra.NoArgs,
		Example: "  git docmancer delivery --agent codex\n  git docmancer delivery show 5be1\n  git docmancer delivery preview codex \"Where do we deploy?\"",
	}
	cmd.Flags().BoolVar(&want.AllProjects, "all-projects", false, "look in every project")
	cmd.Flags().StringVar(&want.Agent, "agent", "", "show only this `agent`'s")
	cmd.Flags().StringVar(&want.Session, "session", "", "show only the session with this `id`")
	cmd.Flags().IntVar(&want.Limit, "limit", 20, "show at most this many; 0 for all")
	cmd.AddCommand(a.replayCommand(), a.previewCommand())
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, _ []string) error {
		receipts, err := w.Receipts(ctx, want)
		if err != nil {
			return err
		}
		if len(receipts) == 0 && !a.json {
			fmt.Fprintln(a.stderr, "Nothing has been delivered here.")
		}
		return a.show(ctx, map[string]any{"deliveries": receipts}, func(p *page) {
			var rows [][]string
			for _, r := range receipts {
				rows = append(rows, p.receipt(r))
			}
			p.table("", rows)
		})
	})
}

func (p *page) receipt(r receipt.Receipt) []string {
	return []string{
		p.paint(yellow, r.ID), age(r.Time), p.paint(bold, r.Agent), p.paint(plain, r.Event),
		journal.Count(len(r.Items), "item") + ", " + journal.Count(r.Tokens, "token"), p.paint(dim, "at "+r.Commit.Short()),
	}
}

// showText prints a delivery exactly as an agent gets it.
func (a *app) showText(ctx context.Context, r receipt.Receipt) error {
	return a.show(ctx, r, func(p *page) {
		if p.width = 0; r.Text != "" {
			p.block("", plain, r.Text)
		}
	})
}

func (a *app) replayCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "show <id>", Short: "Replay a delivery from its receipt", Args: cobra.ExactArgs(1), Example: "  git docmancer delivery show 5be1",
	}
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, args []string) error {
		r, err := w.Replay(args[0])
		if err != nil {
			return err
		}
		return a.showText(ctx, r)
	})
}

func (a *app) previewCommand() *cobra.Command {
	var session string
	cmd := &cobra.Command{
		Use: "preview <agent> [<prompt>]", Short: "Show what an agent would get now, at its start or for a prompt", Args: cobra.MinimumNArgs(1),
		Example: "  git docmancer delivery preview codex\n  git docmancer delivery preview codex \"Where do we deploy?\"",
	}
	cmd.Flags().StringVar(&session, "session", "", "leave out what the session with this whole `id` has been told")
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, args []string) error {
		r, err := w.Preview(ctx, args[0], session, strings.Join(args[1:], " "))
		if err != nil {
			return err
		}
		if r.Text == "" && !a.json {
			fmt.Fprintf(a.stderr, "%s would be told nothing.\n", r.Agent)
		}
		return a.showText(ctx, r)
	})
}
