package gemini

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"git-docmancer/harvest/internal/agent"
	"git-docmancer/tree/evidence"
)

func transcripts(env *agent.Env) []agent.Transcript {
	var found []agent.Transcript
	eachFile(env, "chats/**/*.json{,l}", func(path, folder string) {
		found = append(found, env.Transcript(path, folder, func(r *agent.Recorder) error { return read(r, path, folder) }))
	})
	return found
}

// A chat is read whole whenever it changes, because later lines rewrite earlier messages.
type chat struct {
	*agent.Recorder
	tokens   map[string]evidence.Tokens // by message
	calls    map[string]bool
	said     map[string]bool // the texts before the last compaction, which repeats some under new ids
	replayed bool            // whether the messages are such repeats
}

func read(r *agent.Recorder, path, folder string) (err error) {
	r.Restart()
	c := &chat{Recorder: r, tokens: map[string]evidence.Tokens{}, calls: map[string]bool{}, said: map[string]bool{}}
	r.Folder = folder
	if parent := filepath.Base(filepath.Dir(path)); !strings.EqualFold(parent, "chats") {
		r.Parent = parent
	}
	if strings.EqualFold(filepath.Ext(path), ".json") {
		var document gjson.Result
		document, err = agent.Document(path)
		c.record(document)
	} else {
		err = r.Lines(path, c.record)
	}
	r.ID = cmp.Or(r.ID, agent.Stem(path))
	for _, tokens := range c.tokens {
		r.Tokens.Add(tokens)
	}
	return err
}

func (c *chat) record(line gjson.Result) {
	if set := line.Get("$set"); set.Exists() {
		line = set
	}
	if line.Get("id").Exists() {
		c.message(line)
		return
	}
	c.ID = cmp.Or(c.ID, line.Get("sessionId").Str)
	c.Saw(agent.Time(line.Get("startTime")))
	c.Entitle(line.Get("summary").Str)
	c.RewindTo(line.Get("$rewindTo").Str)
	for _, message := range line.Get("messages").Array() {
		c.message(message)
	}
}

func (c *chat) message(message gjson.Result) {
	turn := evidence.Turn{ID: message.Get("id").Str, Time: agent.Time(message.Get("timestamp")), Role: evidence.Assistant}
	turn.Text = cmp.Or(agent.Text(message.Get("displayContent")), agent.Text(message.Get("content")))
	switch kind := message.Get("type").Str; {
	case kind == "gemini":
		c.facts(turn.ID, message)
	case kind != "user":
		return
	case strings.Contains(turn.Text, "<state_snapshot>"):
		c.Compactions++
		c.replayed, c.said["Got it. Thanks for the additional context!"] = true, true
		turn.Role, turn.Text = evidence.Summary, agent.Between(turn.Text, "state_snapshot")
		c.Say(turn)
		return
	case c.Parent != "":
		turn.Role = evidence.Task
	default:
		turn.Role = evidence.User
	}
	text, _, _ := strings.Cut(turn.Text, "<hook_context>")
	text = strings.TrimSpace(text)
	if c.replayed = c.replayed && (text == "" || c.said[text]); !c.replayed {
		c.said[text] = true
		c.Say(turn)
	}
}

func (c *chat) facts(id string, message gjson.Result) {
	c.Model(message.Get("model").Str)
	if tokens := message.Get("tokens"); tokens.IsObject() {
		cached := tokens.Get("cached").Int()
		c.tokens[strings.Clone(id)] = evidence.Tokens{Input: tokens.Get("input").Int() - cached, Output: tokens.Get("output").Int(), CacheRead: cached}
	}
	for _, call := range slices.DeleteFunc(message.Get("toolCalls").Array(), func(call gjson.Result) bool { return c.calls[call.Get("id").Str] }) {
		c.calls[strings.Clone(call.Get("id").Str)] = true
		c.Tool(call.Get("name").Str, call.Get("args"))
	}
}
