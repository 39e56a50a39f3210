package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/harvest"
	"git-docmancer/journal"
	"git-docmancer/tree"
)

func (a *app) harvestCommand() *cobra.Command {
	var options harvest.Options
	cmd := &cobra.Command{
		Use: "harvest", Short: "Collect what your agents know into the store", Args: cobra.NoArgs,
		Long: "Collect what your agents know into the store.\n\nMemory, instruction and rule files become notes, and sessions become evidence.\n" +
			"Secrets are redacted, and no agent's file is changed.",
		Example: "  git docmancer harvest\n  git docmancer harvest --dry-run --agent codex",
	}
	cmd.Flags().StringArrayVar(&options.Projects, "project", nil, "also read this project's `folder`, now and later; may be repeated")
	cmd.Flags().StringSliceVar(&options.Agents, "agent", nil, "read only this `agent`: "+strings.Join(harvest.Agents(), ", "))
	cmd.Flags().BoolVarP(&options.DryRun, "dry-run", "n", false, dryRunUsage)
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, _ []string) error {
		report, err := a.harvest(ctx, w, options)
		if err != nil {
			return err
		}
		return a.show(ctx, report, func(p *page) { p.harvested(report, w.Home) })
	})
}

// harvest runs one, and names what it skipped.
func (a *app) harvest(ctx context.Context, w *ops.Workspace, options harvest.Options) (harvest.Report, error) {
	report, err := a.withProgress(ctx, w, options)
	a.warn(report.Problems)
	return report, err
}

// withProgress runs a harvest with a progress bar on a terminal.
func (a *app) withProgress(ctx context.Context, w *ops.Workspace, options harvest.Options) (harvest.Report, error) {
	var bar *progressbar.ProgressBar
	if isTerminal(a.stderr) {
		bar = a.progressBar(1, "Reading sessions")
		options.Progress = func(done, total int64) {
			const afterwards = 5 // merging and indexing take about a fifth as long again
			if bar.ChangeMax64(total + total/afterwards + 1); done == total {
				bar.Describe("Merging and indexing")
			}
			_ = bar.Set64(done)
		}
	}
	report, err := w.Harvest(ctx, options)
	if bar != nil {
		_ = bar.Clear()
	}
	return report, err
}

func (p *page) harvested(report harvest.Report, home tree.Home) {
	if len(report.Agents) == 0 {
		p.line("Found no agent's files or sessions.")
		return
	}
	var rows [][]string
	redacted, changed := 0, false
	for _, agent := range report.Agents {
		news := ""
		if agent.Notes.Merged {
			news = "notes: " + agent.Notes.String()
		}
		if agent.SessionsRead > 0 {
			news = joined("; ", news, journal.Count(agent.SessionsRead, "session")+" read")
		}
		outcome := p.paint(dim, "nothing new")
		if news != "" {
			outcome, changed = p.paint(green, news), true
		}
		rows = append(rows, []string{p.paint(bold, agent.Agent), sourceCounts(agent.Sources), outcome})
		redacted += agent.Redacted
	}
	if p.table("", rows); report.Learned > 0 {
		p.line("Kept ", journal.Count(report.Learned, "standing instruction"), " from your sessions.")
	}
	p.line()
	switch {
	case report.DryRun:
		p.line("This was a dry run: nothing was written.")
	case changed && redacted > 0:
		p.line(fmt.Sprintf("Memory is in %s, with %s redacted.", p.paint(plain, tree.Tilde(home.Tree())), journal.Count(redacted, "secret")))
	case changed:
		p.line("Memory is in ", p.paint(plain, tree.Tilde(home.Tree())), ".")
	default:
		p.line("Already up to date.")
	}
}

func sourceCounts(sources harvest.Sources) string {
	return joined(", ", countOf(sources.Files, "file"), countOf(sources.Sessions, "session"))
}
