// Package cursor reads Cursor's rules, and the sessions of its agent and its editor.
package cursor

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"git-docmancer/harvest/internal/agent"
	"git-docmancer/tree/evidence"
)

// Agent is Cursor.
var Agent = agent.Agent{
	Name: "cursor",
	Patterns: []agent.Pattern{
		{Glob: ".cursor/rules/**/*.{mdc,md}", Place: agent.Nested, Format: agent.Rules},
		{Glob: ".cursorrules", Format: agent.Rules},
		{Glob: "rules/*.mdc", Format: agent.Rules, Unloaded: true},
		{Glob: "AGENTS.md", Place: agent.Nested},
	},
	Files: func(env *agent.Env) []agent.File {
		return env.Files(root(env), "rules/**/*.{mdc,md}", agent.File{Format: agent.Rules})
	},
	Transcripts: func(env *agent.Env) []agent.Transcript {
		found := fromAgent(env)
		return append(found, fromEditor(env, found)...)
	},
}

func root(env *agent.Env) string { return filepath.Join(env.Home, ".cursor") }

func dirName(folder string) string { return strings.TrimLeft(agent.Dashed(folder), "-") }

func fromAgent(env *agent.Env) []agent.Transcript {
	projects := filepath.Join(root(env), "projects")
	folders := map[string]string{}
	var found []agent.Transcript
	for _, path := range env.Glob(projects, "*/agent-transcripts/**/*.jsonl") {
		name := agent.Child(projects, path)
		if folders[name] == "" {
			folders[name] = env.DashedFolder(name, dirName)
		}
		found = append(found, env.Transcript(path, folders[name], func(r *agent.Recorder) error {
			parent := ""
			if dir := filepath.Dir(path); filepath.Base(dir) == "subagents" {
				parent = filepath.Base(filepath.Dir(dir))
			}
			err := r.Lines(path, func(line gjson.Result) { read(r, line, parent != "") })
			r.ID, r.Folder, r.Parent = agent.Stem(path), folders[name], parent
			if info, statErr := os.Stat(path); statErr == nil && r.Ended.IsZero() { // many have no time at all
				r.Saw(info.ModTime().UTC())
			}
			return err
		}))
	}
	return found
}

func read(r *agent.Recorder, line gjson.Result, isSubagent bool) {
	content := line.Get("message.content")
	turn := evidence.Turn{Text: agent.Text(content)}
	switch line.Get("role").Str {
	case "user":
		turn.Role, turn.Time, turn.Text = evidence.User, promptTime(turn.Text), agent.Between(turn.Text, "user_query")
		if isSubagent {
			turn.Role = evidence.Task
		}
	case "assistant": // the mark stands for reasoning that Cursor withholds
		turn.Role, turn.Time, turn.Text = evidence.Assistant, r.Ended, strings.TrimSuffix(strings.TrimSpace(turn.Text), "[REDACTED]")
		for _, call := range content.Get(`#(type=="tool_use")#`).Array() {
			r.Tool(call.Get("name").Str, call.Get("input"))
		}
	default:
		return
	}
	r.Say(turn)
}

// promptTime reads "<timestamp>Friday, Dec 25, 2026, 5:30 PM (UTC+5:30)</timestamp>".
func promptTime(prompt string) time.Time {
	local, zone, _ := strings.Cut(agent.Between(prompt, "timestamp"), " (UTC")
	when, err := time.Parse("Monday, Jan 2, 2006, 3:04 PM", local)
	if err != nil {
		return time.Time{}
	}
	hours, minutes, _ := strings.Cut(strings.TrimSuffix(zone, ")"), ":")
	offset, _ := time.ParseDuration(hours + "h0" + minutes + "m") // zero for plain UTC
	return when.Add(-offset)
}
