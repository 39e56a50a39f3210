package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"git-docmancer/cmd/internal/assistant"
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
		Use:   "ask <question>",
		Short: "Find the notes and session passages that answer a question",
		Long: "Find the notes and session passages that answer a question.\n\n" +
			"With a provider, a model words the answer from them.\nAn order such as \"Remember that…\" or \"Update NOTE to…\" becomes a proposal, which you are asked about.",
		Example: "  git docmancer ask \"Why did we choose Railway?\"\n  git docmancer ask --fresh --all-projects pnpm",
	}
	reachFlags(cmd, &question.Reach)
	cmd.Flags().IntVar(&question.Limit, "limit", ops.DefaultLimit, "show at most this many items, besides mandatory notes")
	cmd.Flags().IntVar(&question.TokenBudget, "token-budget", ops.DefaultBudget, "keep the items within this many tokens")
	cmd.Flags().BoolVar(&fresh, "fresh", false, "harvest first")
	cmd.Flags().BoolVar(&question.Explain, "explain", false, "show why each item ranks where it does")
	var flags answerFlags
	flags.addTo(cmd)
	acceptFlags(cmd, []string{"debug"}, "agent")
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, args []string) (err error) {
		if question.Text, err = a.text(args); err != nil {
			return err
		}
		if fresh {
			if _, err := a.harvest(ctx, w, harvest.Options{OnlyHere: !question.AllProjects}); err != nil {
				return err
			}
		}
		return a.ask(ctx, w, question, flags)
	})
}

func (a *app) ask(ctx context.Context, w *ops.Workspace, question ops.Question, flags answerFlags) (err error) {
	var r reply
	helper := assistant.Assistant{Workspace: w}
	if !flags.noAnswer {
		if helper, err = a.openAssistant(w, flags.modelFlags); err != nil && (flags.preset != "" || flags.showRequest) {
			return err
		} else if err != nil { // a preset that is set wrongly leaves the evidence
			a.report("warning", yellow, err)
		}
	}
	if r.Action, err = a.obey(ctx, helper, question, flags); err != nil || r.Action != nil && !a.json {
		return err
	}
	if r.Answer, err = w.Ask(ctx, question); err != nil {
		return err
	} else if r.Fault != nil {
		a.report("warning", yellow, r.Fault)
	}
	if r.Action == nil && !flags.noAnswer && (helper.Model != nil || flags.answer) {
		if err := a.word(ctx, helper, &r, flags); err != nil {
			return err
		}
	}
	err = a.show(ctx, r, func(p *page) {
		if r.Grounding != nil {
			p.grounding(r.Grounding, !flags.noCite)
		}
		if r.Grounding == nil || question.Explain {
			p.items(r.Ranked, question.AllProjects)
		}
	})
	if err == nil && !a.json {
		a.advise(w, question, r)
	}
	return err
}

func (a *app) advise(w *ops.Workspace, question ops.Question, r reply) {
	for _, typo := range slices.Sorted(maps.Keys(r.Typos)) {
		a.hint("memory has no %q, so %q was searched for", typo, r.Typos[typo])
	}
	switch {
	case len(r.Ranked) == 0:
		fmt.Fprintln(a.stderr, "Memory holds nothing on that.")
		a.suggestReach(w, question.Reach)
	case r.Grounding != nil && !r.Grounding.Known:
		a.hint("--no-answer shows what was found")
	case r.Truncated && r.Grounding == nil:
		a.hint("there is more; raise --token-budget to see it")
	}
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
