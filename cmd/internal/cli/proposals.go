package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/journal"
)

func (a *app) proposalsCommand() *cobra.Command {
	cmd := a.listProposals(&cobra.Command{
		Use: "proposals [<command>]", Short: "Review the changes that agents have proposed",
		Example: "  git docmancer proposals\n  git docmancer proposals show 5be1\n  git docmancer proposals approve 5be1",
	})
	show := &cobra.Command{Use: "show <id>", Short: "Show a proposal with its grounds and diff", Args: cobra.ExactArgs(1), Example: "  git docmancer proposals show 5be1"}
	cmd.AddCommand(
		a.listProposals(&cobra.Command{Use: "list", Short: "List the proposals that wait", Example: "  git docmancer proposals list"}),
		a.inWorkspace(show, func(ctx context.Context, w *ops.Workspace, args []string) error {
			proposal, err := w.Proposal(ctx, args[0])
			if err != nil {
				return err
			}
			return a.show(ctx, proposal, func(p *page) { p.proposal(proposal) })
		}),
		a.judgeCommand("approve", "Merge a proposal, unless its note has changed since", "Approved"),
		a.judgeCommand("reject", "Drop a proposal", "Rejected"))
	return cmd
}

func (a *app) listProposals(cmd *cobra.Command) *cobra.Command {
	cmd.Args = cobra.NoArgs
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, _ []string) error {
		proposals, err := w.Proposals(ctx)
		if err != nil {
			return err
		}
		if len(proposals) == 0 && !a.json {
			fmt.Fprintln(a.stderr, "No proposal is waiting.")
		}
		return a.show(ctx, map[string]any{"proposals": proposals}, func(p *page) {
			var rows [][]string
			for _, proposal := range proposals {
				rows = append(rows, p.proposalRow(proposal))
			}
			p.table("", rows)
		})
	})
}

func (p *page) proposalRow(proposal journal.Proposal) []string {
	subject := p.paint(bold, proposal.Subject)
	if proposal.Stale {
		subject += " " + p.paint(red, "[conflict: the note has changed since]")
	}
	return []string{p.paint(yellow, proposal.ID), age(proposal.Time), p.paint(dim, cmp.Or(proposal.Agent, "you")), subject}
}

func (p *page) proposal(proposal journal.Proposal) {
	p.table("", [][]string{p.proposalRow(proposal)})
	if proposal.Reason != "" {
		p.block("  ", plain, proposal.Reason)
	}
	for _, citation := range proposal.Citations {
		p.line("  ", p.paint(dim, "cites "+citation))
	}
	for _, change := range proposal.Changes {
		p.line("  ", p.paint(dim, change.Operation+" "+strings.Join(slices.Compact(strings.Fields(change.Before+" "+change.After)), " to ")))
	}
	p.line()
	p.hunks(proposal.Diff)
}

func (a *app) judgeCommand(name, short, verb string) *cobra.Command {
	cmd := &cobra.Command{Use: name + " <id>", Short: short, Args: cobra.ExactArgs(1), Example: "  git docmancer proposals " + name + " 5be1"}
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, args []string) error {
		verdict, err := a.judge(ctx, w, args[0], name == "approve")
		if err != nil {
			return err
		}
		return a.show(ctx, verdict, func(p *page) { p.line(verb, " ", p.paint(yellow, verdict.ID), " ", p.paint(bold, verdict.Subject)) })
	})
}

func (a *app) judge(ctx context.Context, w *ops.Workspace, id string, approve bool) (ops.Verdict, error) {
	verdict, err := w.Judge(ctx, id, approve)
	if a.warn(verdict.Problems); len(verdict.Changes) > 0 {
		a.warnOfRivals(fmt.Sprintf("%.8s", verdict.Changes[0].ID), verdict.Rivals)
	}
	return verdict, err
}
