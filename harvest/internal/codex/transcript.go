package codex

import (
	"cmp"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"git-docmancer/harvest/internal/agent"
	"git-docmancer/tree/evidence"
)

func transcripts(env *agent.Env) []agent.Transcript {
	titles := map[string]string{}
	for line := range strings.Lines(env.Text(filepath.Join(root(env), "session_index.jsonl"))) {
		titles[gjson.Get(line, "id").Str] = gjson.Get(line, "thread_name").Str
	}
	var found []agent.Transcript
	for _, file := range env.Glob(root(env), "{,archived_}sessions/**/rollout-*.jsonl{,.zst}") {
		const uuidLength = 36
		name := agent.Stem(file)
		id := name[max(len(name)-uuidLength, 0):]
		found = append(found, env.Transcript(file, titles[id], func(r *agent.Recorder) error {
			err := r.Lines(file, func(line gjson.Result) { read(r, line) })
			r.ID = cmp.Or(r.ID, id)
			r.Entitle(titles[id])
			return err
		}))
	}
	return found
}

func read(r *agent.Recorder, line gjson.Result) {
	kind, payload := line.Get("type").Str, line.Get("payload")
	turn := evidence.Turn{Time: agent.Time(line.Get("timestamp"))}
	if start, err := strconv.ParseInt(r.Noted("start"), 10, 64); err == nil && line.Get("ordinal").Int() < start {
		return // a subagent's file starts with a copy of its parent's
	}
	switch r.Saw(turn.Time); kind {
	case "session_meta":
		if r.ID == "" {
			describe(r, payload)
		}
	case "turn_context":
		r.Model(payload.Get("model").Str)
	case "compacted":
		r.Compactions++
		turn.Role, turn.Text = evidence.Summary, payload.Get("message").Str
		if first, rest, _ := strings.Cut(turn.Text, "\n"); strings.HasPrefix(first, "Another language model") && rest != "" {
			turn.Text = rest
		}
		r.Say(turn)
	case "event_msg":
		event(r, payload, turn)
	case "response_item": // its messages repeat the events, mixed with instructions and hook text
		if kind := payload.Get("type").Str; kind == "function_call" || kind == "custom_tool_call" {
			r.Tool(payload.Get("name").Str, gjson.Parse(payload.Get("arguments").Str))
			patched(r, payload.Get("input").Str)
		}
	}
}

func describe(r *agent.Recorder, meta gjson.Result) {
	r.ID, r.Folder = meta.Get("id").Str, meta.Get("cwd").Str
	r.Branch, r.Remote = meta.Get("git.branch").Str, meta.Get("git.repository_url").Str
	if !meta.Get("source").IsObject() {
		r.ForkOf = meta.Get("forked_from_id").Str
		return
	}
	r.Parent = cmp.Or(meta.Get("parent_thread_id").Str, meta.Get("source.subagent.thread_spawn.parent_thread_id").Str)
	r.Subagent = path.Base(cmp.Or(meta.Get("agent_role").Str, meta.Get("agent_path").Str, meta.Get("source.subagent").Str, "subagent"))
	r.Note("start", meta.Get("subagent_history_start_ordinal").Raw)
}

func event(r *agent.Recorder, payload gjson.Result, turn evidence.Turn) {
	kind := payload.Get("type").Str
	if turn.Text = payload.Get("message").Str; kind == "item_completed" {
		payload = payload.Get("item")
		kind, turn.ID, turn.Text = payload.Get("type").Str, payload.Get("id").Str, agent.Text(payload.Get("content"))
	}
	switch kind {
	case "UserMessage", "user_message":
		if turn.Role = evidence.User; r.Subagent != "" {
			turn.Role = evidence.Task
		}
		r.Say(turn)
	case "AgentMessage", "agent_message":
		turn.Role = evidence.Assistant
		r.Say(turn)
	case "McpToolCall":
		r.Tool("mcp__"+payload.Get("server").Str+"__"+payload.Get("tool").Str, gjson.Result{})
	case "CommandExecution":
		for _, file := range payload.Get(`parsed_cmd.#(type=="read")#.path`).Array() {
			r.Touch(file.Str)
		}
	case "FileChange":
		for _, file := range payload.Get("changes.@keys").Array() {
			r.Touch(file.Str)
		}
	case "token_count":
		if total := payload.Get("info.total_token_usage"); total.Exists() {
			cached := total.Get("cached_input_tokens").Int()
			r.Tokens = evidence.Tokens{
				Input: total.Get("input_tokens").Int() - cached, Output: total.Get("output_tokens").Int(),
				CacheRead: cached, CacheWrite: total.Get("cache_write_input_tokens").Int(),
			}
		}
	}
}

// patched notes the files that an apply_patch call names.
func patched(r *agent.Recorder, patch string) {
	for line := range strings.Lines(patch) {
		if _, file, found := strings.Cut(line, " File: "); found && strings.HasPrefix(line, "*** ") {
			r.Touch(strings.TrimSpace(file))
		}
	}
}
