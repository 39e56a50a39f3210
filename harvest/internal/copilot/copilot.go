// Package copilot reads GitHub Copilot's instructions, and the sessions of its CLI.
package copilot

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"git-docmancer/harvest/internal/agent"
	"git-docmancer/tree/evidence"
	"git-docmancer/tree/markdown"
)

const importDepth = 7

// Agent is GitHub Copilot.
var Agent = agent.Agent{
	Name: "copilot",
	Patterns: []agent.Pattern{
		{Glob: ".github/copilot-instructions.md", Format: agent.Rules, Imports: importDepth},
		{Glob: ".github/instructions/**/*.instructions.md", Format: agent.Rules},
		{Glob: "instructions/*.instructions.md", Format: agent.Rules, Unloaded: true},
		{Glob: "{AGENTS,CLAUDE}.md", Imports: importDepth},
		{Glob: "GEMINI.md"},
		{Glob: ".claude/rules/**/*.md"},
	},
	Files: func(env *agent.Env) []agent.File {
		return slices.Concat(
			env.Files(root(env), "copilot-instructions.md", agent.File{Format: agent.Rules, Imports: importDepth}),
			env.Files(root(env), "instructions/**/*.instructions.md", agent.File{Format: agent.Rules}),
		)
	},
	Transcripts: transcripts,
}

func root(env *agent.Env) string { return env.Dir("COPILOT_HOME", ".copilot") }

func transcripts(env *agent.Env) []agent.Transcript {
	sessions := filepath.Join(root(env), "session-state")
	var found []agent.Transcript
	for _, path := range slices.Concat(env.Glob(sessions, "*/events.jsonl"), env.Glob(sessions, "*.jsonl")) {
		id := agent.Stem(agent.Child(sessions, path))
		workspace := markdown.Parse("---\n" + env.Text(filepath.Join(sessions, id, "workspace.yaml")) + "\n---\n").Front
		title := cmp.Or(workspace.Get("name"), workspace.Get("summary"))
		found = append(found, env.Transcript(path, title, func(r *agent.Recorder) error {
			err := r.Lines(path, func(event gjson.Result) { read(r, event) })
			r.ID, r.Folder, r.Branch = id, cmp.Or(r.Folder, workspace.Get("cwd")), cmp.Or(r.Branch, workspace.Get("branch"))
			r.Entitle(title)
			return err
		}))
	}
	return found
}

func read(r *agent.Recorder, event gjson.Result) {
	data := event.Get("data")
	turn := evidence.Turn{ID: event.Get("id").Str, Time: agent.Time(event.Get("timestamp"))}
	subagent := event.Get("agentId").Str
	if subagent != "" {
		turn.Subagent = cmp.Or(r.Noted(subagent), subagent)
	}
	switch r.Saw(turn.Time); event.Get("type").Str {
	case "session.start":
		r.Folder, r.Branch = data.Get("context.cwd").Str, data.Get("context.branch").Str
	case "subagent.started":
		r.Note(strings.Clone(subagent), data.Get("agentName").Str)
	case "user.message": // transformedContent has the hooks' text too
		if turn.Role, turn.Text = evidence.User, data.Get("content").Str; subagent != "" {
			turn.Role = evidence.Task
		}
	case "assistant.message":
		turn.Role, turn.Text = evidence.Assistant, data.Get("content").Str
		r.Model(data.Get("model").Str)
	case "tool.execution_start":
		r.Tool(data.Get("toolName").Str, data.Get("arguments"))
	case "session.usage_record":
		usage := data.Get("usage")
		cached := usage.Get("cacheReadTokens").Int()
		r.Tokens.Add(evidence.Tokens{
			Input: max(usage.Get("inputTokens").Int()-cached, 0), Output: usage.Get("outputTokens").Int(),
			CacheRead: cached, CacheWrite: usage.Get("cacheWriteTokens").Int(),
		})
	case "session.compaction_complete":
		if turn.Role, turn.Text = evidence.Summary, agent.Between(data.Get("summaryContent").Str, "summary"); turn.Text != "" {
			r.Compactions++
		}
	}
	r.Say(turn)
}
