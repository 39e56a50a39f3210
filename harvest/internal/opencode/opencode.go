// Package opencode reads OpenCode.
package opencode

import (
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"git-docmancer/harvest/internal/agent"
	"git-docmancer/tree/evidence"
)

// Agent is OpenCode.
var Agent = agent.Agent{
	Name: "opencode",
	Patterns: []agent.Pattern{
		{Glob: "AGENTS.md", Place: agent.Nested},
		{Glob: "CLAUDE.md", Place: agent.Nested, Unless: []string{"AGENTS.md"}},
	},
	Files: func(env *agent.Env) []agent.File {
		if own := env.Files(env.Dir("XDG_CONFIG_HOME", ".config"), "opencode/AGENTS.md", agent.File{Format: agent.Rules}); len(own) > 0 {
			return own
		}
		return env.Files(env.Home, ".claude/CLAUDE.md", agent.File{})
	},
	Transcripts: func(env *agent.Env) []agent.Transcript {
		data := filepath.Join(env.Dir("XDG_DATA_HOME", ".local/share"), "opencode")
		found := fromDatabase(env, filepath.Join(data, "opencode.db"))
		return append(found, fromFiles(env, filepath.Join(data, "storage"), found)...)
	},
}

// message records one, given as its data and that of its parts.
func message(r *agent.Recorder, id string, data gjson.Result, parts []gjson.Result) {
	turn := evidence.Turn{ID: id, Time: agent.Time(data.Get("time.created"))}
	var texts []string
	for _, part := range parts {
		switch part.Get("type").Str {
		case "text":
			if !part.Get("synthetic").Bool() && !part.Get("ignored").Bool() {
				texts = append(texts, part.Get("text").Str)
			}
		case "tool":
			r.Tool(part.Get("tool").Str, part.Get("state.input"))
		case "compaction":
			r.Compactions++
		}
	}
	turn.Text = strings.Join(texts, "\n\n")
	switch role := data.Get("role").Str; {
	case role == "assistant":
		if turn.Role = evidence.Assistant; data.Get("summary").Type == gjson.True {
			turn.Role = evidence.Summary
		}
		r.Model(data.Get("modelID").Str)
		r.Tokens.Add(evidence.Tokens{
			Input: data.Get("tokens.input").Int(), Output: data.Get("tokens.output").Int(),
			CacheRead: data.Get("tokens.cache.read").Int(), CacheWrite: data.Get("tokens.cache.write").Int(),
		})
	case role != "user":
		r.Skip()
		return
	case r.Parent != "":
		turn.Role, r.Subagent = evidence.Task, data.Get("agent").Str
	default:
		turn.Role = evidence.User
		if inner, err := strconv.Unquote(turn.Text); err == nil && turn.Text[0] == '"' { // "opencode run" quotes its argument
			turn.Text = inner
		}
	}
	r.Say(turn)
}
