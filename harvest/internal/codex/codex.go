// Package codex reads Codex, and owns AGENTS.md.
package codex

import (
	"slices"
	"strings"

	"git-docmancer/harvest/internal/agent"
	"git-docmancer/tree/markdown"
)

// Agent is Codex.
var Agent = agent.Agent{
	Name: "codex",
	Patterns: []agent.Pattern{
		{Glob: "AGENTS.md", Place: agent.Nested, Format: agent.Rules, Unless: []string{"AGENTS.override.md"}},
		{Glob: "AGENTS.override.md", Place: agent.Nested, Format: agent.Rules},
	},
	Files:       files,
	Transcripts: transcripts,
}

func root(env *agent.Env) string { return env.Dir("CODEX_HOME", ".codex") }

func files(env *agent.Env) []agent.File {
	const memories = "memories{,_v2}/"
	return slices.Concat(
		env.Files(root(env), "AGENTS{,.override}.md", agent.File{Format: agent.Rules}),
		env.Files(root(env), memories+"memory_summary.md", agent.File{Format: summary}),
		env.Files(root(env), memories+"MEMORY.md", agent.File{Format: handbook}),
		env.Files(root(env), memories+"rollout_summaries/*.md", agent.File{Format: rolloutSummary}),
		env.Files(root(env), memories+"extensions/ad_hoc/notes/*.md", agent.File{Format: agent.Memory}),
	)
}

// without drops the statements below any of the headings, which are in lower case.
func without(statements []agent.Statement, headings ...string) []agent.Statement {
	return slices.DeleteFunc(statements, func(s agent.Statement) bool {
		return slices.ContainsFunc(s.Section, func(heading string) bool {
			return slices.Contains(headings, strings.ReplaceAll(strings.ToLower(heading), "’", "'"))
		})
	})
}

// summary reads what Codex gives its model: a version line, the user's profile
// and preferences, and an index of the other files.
func summary(path string, doc markdown.Document) ([]agent.Statement, error) {
	if first, rest, _ := strings.Cut(strings.TrimSpace(doc.Body), "\n"); strings.HasPrefix(first, "v") && strings.Trim(first, "v0123456789 ") == "" {
		doc.Body = rest
	}
	statements, err := agent.Rules(path, doc)
	return without(statements, "what's in memory"), err
}

// handbook reads the older MEMORY.md: groups of tasks, each for one working folder.
func handbook(path string, doc markdown.Document) ([]agent.Statement, error) {
	var all []agent.Statement
	for i, group := range strings.Split("\n"+doc.Body, "\n# Task Group:") {
		var body strings.Builder
		var folder string
		for line := range strings.Lines(group) {
			if scope, found := strings.CutPrefix(line, "applies_to:"); found {
				_, folder, _ = strings.Cut(scope, "cwd=")
				folder, _, _ = strings.Cut(folder, ";")
			} else if !strings.HasPrefix(line, "scope:") {
				body.WriteString(line)
			}
		}
		if doc.Body = body.String(); i > 0 {
			doc.Body = "#" + doc.Body
		}
		statements, err := agent.Rules(path, doc)
		if err != nil {
			return nil, err
		}
		for _, statement := range without(statements, "rollout_summary_files", "keywords") {
			statement.Folder = strings.Trim(folder, " `\n")
			all = append(all, statement)
		}
	}
	return all, nil
}

// rolloutSummary reads the account of one session, which starts with keys that have no fences.
func rolloutSummary(_ string, doc markdown.Document) ([]agent.Statement, error) {
	if head, rest, _ := strings.Cut(strings.TrimSpace(doc.Body), "\n\n"); strings.HasPrefix(head, "thread_id:") {
		doc = markdown.Parse("---\n" + head + "\n---\n" + rest)
	}
	statement, ok := agent.Whole(markdown.CutTitle(doc.Body))
	if statement.Folder = doc.Front.Get("cwd"); !ok {
		return nil, nil
	}
	return []agent.Statement{statement}, nil
}
