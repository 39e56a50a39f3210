package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/journal"
)

func (a *app) postureCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "posture", Short: "Show who knows what in a project, and what is at risk", Args: cobra.NoArgs,
		Example: "  git docmancer posture\n  git docmancer posture --all-projects",
	}
	all := cmd.Flags().Bool("all-projects", false, "look at every project")
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, _ []string) error {
		postures, err := w.Postures(ctx, *all)
		if err != nil {
			return err
		}
		if len(postures) == 0 && !a.json {
			fmt.Fprintln(a.stderr, "No project is known.")
			a.suggestReach(w, ops.Reach{AllProjects: true})
		}
		return a.show(ctx, map[string]any{"projects": postures}, func(p *page) {
			for i, posture := range postures {
				if i > 0 {
					p.line()
				}
				p.posture(posture)
			}
		})
	})
}

func (p *page) posture(posture ops.Posture) {
	coverage := ""
	if posture.Coverage != nil {
		coverage = fmt.Sprintf("coverage about %.0f%% (an estimate)", 100**posture.Coverage)
	}
	p.line(p.paint(bold, posture.Project), "  ", joined(" · ", journal.Count(posture.Notes, "note"), journal.Count(posture.Sessions, "session"), coverage))
	var heads []string
	for _, head := range []string{"agent", "memory", "instructions", "sessions", "only it knows", "it lacks", ""} {
		heads = append(heads, p.paint(dim, head))
	}
	rows := [][]string{heads}
	for _, a := range posture.Agents {
		row := []string{p.paint(plain, a.Agent)}
		for _, count := range []int{a.Memory, a.Instructions, a.Sessions, a.Alone, a.Lacks} {
			row = append(row, fmt.Sprint(count))
		}
		rows = append(rows, append(row, p.paint(green, map[bool]string{true: "connected"}[a.Connected])))
	}
	if len(posture.Agents) > 0 {
		p.line()
		p.table("  ", rows)
	}
	for _, finding := range posture.Findings {
		p.line()
		p.block("  ", yellow, finding.Message)
		p.line("    ", printable(finding.Command))
	}
	if len(posture.Findings) == 0 {
		p.line("\n  Nothing needs attention.")
	}
}
