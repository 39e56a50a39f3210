package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/harvest"
	"git-docmancer/tree"
	"git-docmancer/tree/evidence"
	"git-docmancer/tree/recall"
)

func reachFlags(cmd *cobra.Command, reach *ops.Reach) {
	cmd.Flags().BoolVar(&reach.AllProjects, "all-projects", false, "look in every project")
	cmd.Flags().StringVar(&reach.Scope, "scope", "", "look only at one `scope`: global, project or team")
	cmd.Flags().BoolVar(&reach.History, "history", false, "include superseded and archived notes")
}

func (a *app) askCommand() *cobra.Command {
	var question ops.Question
	var fresh bool
	cmd := &cobra.Command{
		Use:     "ask <question>",
		Short:   "Find the notes and session passages that answer a question",
		Example: "  git docmancer ask \"Why did we choose Railway?\"\n  git docmancer ask --fresh --all-projects pnpm",
	}
	reachFlags(cmd, &question.Reach)
	cmd.Flags().IntVar(&question.Limit, "limit", ops.DefaultLimit, "show at most this many items, besides mandatory notes")
	cmd.Flags().IntVar(&question.TokenBudget, "token-budget", ops.DefaultBudget, "keep the items within this many tokens")
	cmd.Flags().BoolVar(&fresh, "fresh", false, "harvest first")
	cmd.Flags().BoolVar(&question.Explain, "explain", false, "show why each item ranks where it does")
	cmd.Flags().Bool("no-answer", false, "show the items only, and ask no model")
	acceptFlags(cmd, []string{"answer", "debug", "no-cite", "no-stream", "read-only"}, "mode", "agent")
	apply := cmd.Flags().Bool("apply", false, "")
	_ = cmd.Flags().MarkHidden("apply")
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, args []string) (err error) {
		if *apply {
			return tree.Hint(errors.New("ask changes nothing"), `use "git docmancer remember", "edit" or "forget"`)
		}
		if question.Text, err = a.text(args); err != nil {
			return err
		}
		if fresh {
			if _, err := a.harvest(ctx, w, harvest.Options{OnlyHere: !question.AllProjects}); err != nil {
				return err
			}
		}
		answer, err := w.Ask(ctx, question)
		if err != nil {
			return err
		}
		if answer.Fault != nil {
			a.report("warning", yellow, answer.Fault)
		}
		if err := a.show(ctx, answer, func(p *page) { p.items(answer.Ranked, question.AllProjects) }); err != nil || a.json {
			return err
		}
		for _, typo := range slices.Sorted(maps.Keys(answer.Typos)) {
			a.hint("memory has no %q, so %q was searched for", typo, answer.Typos[typo])
		}
		if len(answer.Ranked) == 0 {
			fmt.Fprintln(a.stderr, "Memory holds nothing on that.")
			a.suggestReach(w, question.Reach)
		} else if answer.Truncated {
			a.hint("there is more; raise --token-budget to see it")
		}
		return nil
	})
}

// suggestReach says where else to look after finding nothing.
func (a *app) suggestReach(w *ops.Workspace, reach ops.Reach) {
	if !w.Home.HasStore() {
		a.hint("run \"git docmancer harvest\" to collect what your agents know")
	} else if !reach.AllProjects {
		a.hint("--all-projects looks in your other projects too")
	}
}

func (p *page) items(items []recall.Item, withProject bool) {
	const indent = "    "
	for i, item := range items {
		if i > 0 {
			p.line()
		}
		rank := p.paint(dim, fmt.Sprint(item.Rank)) + strings.Repeat(" ", max(len(indent)-len(fmt.Sprint(item.Rank)), 1))
		prefix, text := indent, item.Excerpt
		if item.Passage != nil {
			p.table("", [][]string{{rank + joined(" ", p.paint(bold, speaker(item)), "in", p.paint(plain, "“"+item.Title+"”"), p.paint(red, labels(item)))}})
			prefix += p.paint(dim, "│") + " "
		} else {
			p.table("", [][]string{{rank + joined(" ", p.paint(bold, item.Title), p.paint(red, labels(item)))}})
		}
		if item.Passage != nil || tree.Fingerprint(text) != tree.Fingerprint(item.Title) {
			p.block(prefix, plain, strings.ReplaceAll(text, "\n\n", "\n"))
		}
		project := ""
		if withProject {
			project = item.Project
		}
		p.block(indent, dim, joined(" · ", append([]string{project}, citation(item)...)...))
		if item.Why != nil {
			p.block(indent, yellow, explanation(item.Why))
		}
	}
}

func explanation(why *recall.Explanation) string {
	var sum []string
	for _, reason := range why.Reasons {
		sum = append(sum, fmt.Sprintf("%s %+.2f", reason.Name, reason.Points))
	}
	parts := []string{fmt.Sprintf("score %.2f: %s", why.Score, strings.Join(sum, ", "))}
	if why.Latest {
		parts = append(parts, "moved up as the latest statement of its rule")
	}
	floor := map[bool]string{true: "enough", false: "too little"}[why.Relevant]
	return strings.Join(append(parts, fmt.Sprintf("fit %.2f, %s for a hook", why.Fit, floor)), " · ")
}

func speaker(item recall.Item) string {
	return map[evidence.Role]string{
		evidence.User: "You, to " + item.Harness + ",", evidence.Assistant: item.Harness,
		evidence.Task: item.Harness + ", to a subagent,", evidence.Summary: item.Harness + "'s summary",
	}[item.Role]
}

// labels returns what sets a note apart from a current piece of advice.
func labels(item recall.Item) string {
	if found := item.Labels(); len(found) > 0 {
		return "[" + strings.Join(found, ", ") + "]"
	}
	return ""
}

// citation returns where an item applies, where it was learned, when, and its short id.
func citation(item recall.Item) []string {
	if item.Passage != nil {
		return []string{"session " + item.ShortID(), age(item.RecordedAt), elsewhere(item)}
	}
	var parts []string
	if item.Note != nil {
		parts = append(parts, string(item.Type))
	}
	if item.Note != nil && item.Scope == tree.TeamScope {
		parts = append(parts, "team "+item.Path)
	}
	if len(item.AppliesTo) > 0 {
		parts = append(parts, "for "+strings.Join(item.AppliesTo, ", "))
	}
	const shown = 3
	for _, source := range item.Provenance[:min(len(item.Provenance), shown)] {
		parts = append(parts, joined(" ", source.Agent, source.Path))
	}
	if len(item.Provenance) > shown {
		parts = append(parts, countOf(len(item.Provenance)-shown, "more source"))
	}
	if item.Note != nil {
		parts = append(parts, item.Stale...)
	}
	return append(parts, age(item.RecordedAt), elsewhere(item), item.ShortID())
}

func elsewhere(item recall.Item) string {
	if name := item.Elsewhere(); name != "" {
		return "on " + name
	}
	return ""
}
