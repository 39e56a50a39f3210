package cli

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/journal"
	"git-docmancer/tree"
)

func (a *app) statusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "status", Short: "Sum up the notes, their sources and the index", Args: cobra.NoArgs, Example: "  git docmancer status",
	}
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, _ []string) error {
		status, err := w.Status(ctx)
		if err != nil {
			return err
		}
		if err := a.show(ctx, status, func(p *page) { p.status(status) }); err != nil || a.json {
			return err
		}
		if a.warn(status.Problems); !status.Exists {
			a.suggestReach(w, ops.Reach{})
		}
		return nil
	})
}

func (p *page) status(status ops.Status) {
	store := p.paint(plain, tree.Tilde(status.Store))
	if !status.Exists {
		p.line("There is no store in ", store, " yet.")
		return
	}
	counts := status.Notes
	notes := joined(", ", strconv.Itoa(counts.Active)+" active", tally(counts.Mandatory, "of them mandatory"), tally(counts.Inactive, "superseded or archived"),
		tally(counts.Team, "of the team"), tally(counts.Inbox, "in the inbox"), tally(status.Proposals, "proposed"))
	p.table("", [][]string{
		{p.paint(bold, "Store"), store + " at " + p.paint(yellow, status.Commit.Short())},
		{p.paint(bold, "Harvest"), cmp.Or(age(status.Time), "none yet") + ", " + journal.Count(status.Redacted, "secret") + " redacted"},
		{p.paint(bold, "Index"), status.Index},
		{p.paint(bold, "Agents"), cmp.Or(strings.Join(status.Connected, ", "), "none is connected")},
		{p.paint(bold, "Sync"), p.link(status.Sync)},
		{p.paint(bold, "Notes"), notes},
	})
	rows := [][]string{{"global", strconv.Itoa(counts.Global)}}
	for _, name := range slices.Sorted(maps.Keys(counts.Projects)) {
		row := []string{p.paint(plain, name), strconv.Itoa(counts.Projects[name])}
		if name == status.Project {
			row[1] += " " + p.paint(green, "(here)")
		}
		rows = append(rows, row)
	}
	p.table("  ", rows)
	if rows = nil; len(status.Agents) > 0 {
		p.line(p.paint(bold, "Sources"))
	}
	for _, sources := range status.Agents {
		rows = append(rows, []string{sources.Agent, sourceCounts(sources)})
	}
	p.table("  ", rows)
}

func tally(n int, words string) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n) + " " + words
}
