package claude

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"git-docmancer/harvest/internal/agent"
	"git-docmancer/tree/evidence"
	"git-docmancer/tree/markdown"
)

func transcripts(env *agent.Env) []agent.Transcript {
	projects := filepath.Join(root(env), "projects")
	var found []agent.Transcript
	for _, path := range slices.Concat(env.Glob(projects, "*/*.jsonl"), env.Glob(projects, "*/*/subagents/**/agent-*.jsonl")) {
		found = append(found, env.Transcript(path, "", func(r *agent.Recorder) error { return read(r, path, agent.Child(projects, path)) }))
	}
	return found
}

func read(r *agent.Recorder, path, dir string) error {
	id := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	isSubagent := strings.HasPrefix(id, "agent-")
	err := r.Lines(path, func(line gjson.Result) { parse(line).apply(r, isSubagent) })
	r.ID, r.Folder = id, cmp.Or(r.Folder, dir)
	if !isSubagent {
		return err
	}
	if meta, metaErr := agent.Document(strings.TrimSuffix(path, filepath.Ext(path)) + ".meta.json"); metaErr == nil {
		r.Subagent = meta.Get("agentType").Str
		r.Entitle(meta.Get("description").Str)
	}
	if len(r.Turns) > 0 && r.Turns[0].Text == "Warmup" { // older versions start these to fill a cache
		r.Turns = nil
	}
	return err
}

// A record is a line of a transcript. Most of a line is tool output, so its keys are gone through once.
type record struct {
	kind, subtype, id, parent, session, folder, branch, title, origin string
	meta, summary, sidechain, failed                                  bool
	time, message                                                     gjson.Result
}

func parse(line gjson.Result) record {
	var rec record
	line.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "type":
			rec.kind = value.Str
		case "subtype":
			rec.subtype = value.Str
		case "uuid":
			rec.id = value.Str
		case "parentUuid":
			rec.parent = value.Str
		case "sessionId":
			rec.session = value.Str
		case "cwd":
			rec.folder = value.Str
		case "gitBranch":
			rec.branch = value.Str
		case "customTitle", "aiTitle":
			rec.title = value.Str
		case "origin":
			rec.origin = value.Get("kind").Str
		case "isMeta":
			rec.meta = value.Bool()
		case "isCompactSummary":
			rec.summary = value.Bool()
		case "isSidechain":
			rec.sidechain = value.Bool()
		case "isApiErrorMessage":
			rec.failed = value.Bool()
		case "timestamp":
			rec.time = value
		case "message":
			rec.message = value
		}
		return true
	})
	return rec
}

func (rec record) apply(r *agent.Recorder, isSubagent bool) {
	turn := evidence.Turn{ID: rec.id, Time: agent.Time(rec.time)}
	r.Saw(turn.Time)
	if r.Folder == "" {
		r.Folder = strings.Clone(rec.folder)
	}
	if rec.branch != "" && rec.branch != r.Branch {
		r.Branch = strings.Clone(rec.branch)
	}
	if isSubagent && r.Parent == "" {
		r.Parent = strings.Clone(rec.session)
	} else if rec.sidechain && !isSubagent {
		turn.Subagent = "sidechain"
	}
	switch {
	case rec.kind == "custom-title", rec.kind == "ai-title" && r.Title == "":
		r.Entitle(rec.title)
	case rec.kind == "system" && rec.subtype == "compact_boundary":
		r.Compactions++
	case rec.kind == "user" && !rec.meta:
		rec.prompt(r, turn, isSubagent || rec.sidechain)
	case rec.kind == "assistant" && !rec.failed:
		rec.reply(r, turn)
	}
}

// notTyped starts the messages that Claude Code writes in the user's name.
var notTyped = []string{"<command-name>", "<command-message>", "<local-command-", "<bash-", "<task-notification>", "[Request interrupted"}

func (rec record) prompt(r *agent.Recorder, turn evidence.Turn, byModel bool) {
	content := rec.message.Get("content")
	if content.IsArray() && content.Get("0.type").Str == "tool_result" {
		return
	}
	turn.Text = strings.TrimSpace(agent.Text(content))
	switch {
	case rec.summary:
		turn.Role = evidence.Summary
		if first, rest, _ := strings.Cut(turn.Text, "\n"); strings.HasPrefix(first, "This session is being continued") && rest != "" {
			turn.Text = rest
		}
	case slices.ContainsFunc(notTyped, func(prefix string) bool { return strings.HasPrefix(turn.Text, prefix) }):
		return
	case byModel:
		turn.Role = evidence.Task
	case rec.origin == "" || rec.origin == "human":
		turn.Role, turn.After = evidence.User, rec.parent
		if plan, found := strings.CutPrefix(turn.Text, "Implement the following plan:"); found { // a plan that was approved in another session
			turn.Text, _, _ = strings.Cut(turn.Text, "If you need specific details from before exiting plan mode")
			if heading, _ := markdown.CutTitle(strings.TrimSpace(plan)); r.Title == "" && len(r.Turns) == 0 {
				r.Entitle(heading)
			}
		}
	default:
		return
	}
	r.Say(turn)
}

func (rec record) reply(r *agent.Recorder, turn evidence.Turn) {
	var id, model, content, usage gjson.Result
	rec.message.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "id":
			id = value
		case "model":
			model = value
		case "content":
			content = value
		case "usage":
			usage = value
		}
		return true
	})
	if model.Str == "<synthetic>" {
		return
	}
	r.Model(model.Str)
	count(r, id.Str, usage)
	texts := []string{content.Str}
	for _, block := range content.Array() {
		switch block.Get("type").Str {
		case "text":
			texts = append(texts, block.Get("text").Str)
		case "tool_use":
			name, input := block.Get("name").Str, block.Get("input")
			if r.Tool(name, input); name == "ExitPlanMode" { // the plan is said to the user
				texts = append(texts, input.Get("plan").Str)
			}
		}
	}
	turn.Role, turn.Text = evidence.Assistant, strings.Join(texts, "\n\n")
	r.Say(turn)
}

// count adds a reply's tokens. Each of its blocks is a record that repeats them, with the output so far.
func count(r *agent.Recorder, reply string, usage gjson.Result) {
	output := usage.Get("output_tokens").Int()
	if reply != "" && reply == r.Noted("reply") {
		counted, _ := strconv.ParseInt(r.Noted("output"), 10, 64)
		r.Tokens.Output -= counted
	} else {
		r.Tokens.Input += usage.Get("input_tokens").Int()
		r.Tokens.CacheRead += usage.Get("cache_read_input_tokens").Int()
		r.Tokens.CacheWrite += usage.Get("cache_creation_input_tokens").Int()
	}
	r.Tokens.Output += output
	r.Note("reply", reply)
	r.Note("output", strconv.FormatInt(output, 10))
}
