package agent

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"git-docmancer/tree"
	"git-docmancer/tree/evidence"
	"git-docmancer/tree/redact"
)

// Limits on what is kept of a session.
const (
	MaxTurnSize = 1 << 20 // a longer turn is pasted data, and is skipped
	maxPaths    = 2000
	maxNames    = 200 // of tools, and of models
	maxTitle    = 300
)

// A Recorder builds a session's evidence. All text goes in through its methods,
// which redact it.
type Recorder struct {
	*evidence.Session
	Unfinished bool // whether the last line was left for later

	ctx        context.Context
	exclusions tree.Exclusions
	byID       map[string]int // the turns
	byAfter    map[string]int // the last prompt that answers a record
	paths      map[string]bool
}

// NewRecorder goes on with a session, which may be empty but for its agent and source.
func NewRecorder(ctx context.Context, session *evidence.Session, exclusions tree.Exclusions) *Recorder {
	r := &Recorder{Session: session, ctx: ctx, exclusions: exclusions, byID: map[string]int{}, byAfter: map[string]int{}, paths: map[string]bool{}}
	for i, turn := range session.Turns {
		r.byID[turn.ID], r.byAfter[turn.After] = i, i
	}
	for _, path := range session.Paths {
		r.paths[path] = true
	}
	return r
}

// Restart forgets what has been read. A format that cannot be read in parts starts with it.
func (r *Recorder) Restart() {
	*r.Session = evidence.Session{Agent: r.Agent, Source: evidence.Position{Path: r.Source.Path, Rules: r.Source.Rules}}
	*r = *NewRecorder(r.ctx, r.Session, r.exclusions)
}

// Skip counts the current record as one that could not be used.
func (r *Recorder) Skip() {
	if r.Source.BadLines++; r.Source.FirstBad == 0 {
		r.Source.FirstBad = r.Source.Lines + 1
	}
}

// Note keeps a value for the parser, for when it goes on in a later harvest.
func (r *Recorder) Note(key, value string) {
	if r.Source.State == nil {
		r.Source.State = map[string]string{}
	}
	r.Source.State[key] = strings.Clone(value)
}

// Noted returns what Note kept.
func (r *Recorder) Noted(key string) string { return r.Source.State[key] }

// injected matches what programs put into a message, our own deliveries among it.
var injected = sync.OnceValue(func() *regexp.Regexp {
	var blocks []string
	for tag := range strings.FieldsSeq(`docmancer-recall system-reminder system_reminder hook_context session_context loaded_context
		environment_context user-prompt-submit-hook ide_selection ide_opened_file ide_diagnostics claude-mem-context`) {
		blocks = append(blocks, "<"+tag+">.*?</"+tag+">")
	}
	return regexp.MustCompile(`(?s)` + strings.Join(blocks, "|") + `|\x1b\[[0-9;?]*[A-Za-z]`)
})

// clean returns text as it may be stored, or "" if it may not.
func (r *Recorder) clean(text string) string {
	if strings.Contains(text, "</") || strings.Contains(text, "\x1b") {
		text = injected().ReplaceAllString(text, "")
	}
	if r.exclusions.Text(text) {
		return ""
	}
	text, secrets := redact.Text(strings.TrimSpace(strings.ToValidUTF8(strings.ReplaceAll(text, "\r\n", "\n"), "\ufffd")))
	r.Redacted += secrets
	return strings.Clone(text) // not a part of the whole record
}

// Say adds a turn, unless it says nothing. It replaces one of the same id. A
// prompt that answers the same record as an earlier one rewinds to there.
func (r *Recorder) Say(turn evidence.Turn) {
	if len(turn.Text) > MaxTurnSize {
		r.Skip()
		return
	}
	if turn.ID == "" {
		turn.ID = "line-" + strconv.Itoa(r.Source.Lines+1)
	}
	at, said := r.byID[turn.ID]
	redacted := r.Redacted
	if turn.Text = r.clean(turn.Text); turn.Text == "" {
		return
	}
	r.Saw(turn.Time)
	if said {
		r.Turns[at].Text, r.Redacted = turn.Text, redacted
		return
	}
	if from, answered := r.byAfter[turn.After]; answered && turn.After != "" {
		r.rewind(from)
	}
	turn.ID, turn.After, turn.Subagent = strings.Clone(turn.ID), strings.Clone(turn.After), strings.Clone(turn.Subagent)
	r.byID[turn.ID], r.byAfter[turn.After] = len(r.Turns), len(r.Turns)
	r.Turns = append(r.Turns, turn)
}

// RewindTo marks a turn and all after it as abandoned.
func (r *Recorder) RewindTo(id string) {
	if from, said := r.byID[id]; said {
		r.rewind(from)
	}
}

func (r *Recorder) rewind(from int) {
	for i := range r.Turns[from:] {
		r.Turns[from+i].Rewound = true
	}
}

// Saw extends the session's span to a time. The first that it sees is its start.
func (r *Recorder) Saw(when time.Time) {
	if r.Started.IsZero() {
		r.Started = when
	}
	if when.After(r.Ended) {
		r.Ended = when
	}
}

// Entitle sets the session's title, unless the new one is empty.
func (r *Recorder) Entitle(title string) {
	redacted := r.Redacted // a title repeats a prompt, and is set at every reading
	if title = r.clean(title); title != "" {
		r.Title = strings.ToValidUTF8(title[:min(len(title), maxTitle)], "")
	}
	r.Redacted = redacted
}

// Model notes a model that took part.
func (r *Recorder) Model(name string) {
	if name != "" && len(r.Models) < maxNames && !slices.Contains(r.Models, name) {
		r.Models = append(r.Models, strings.Clone(name))
	}
}

var pathKeys = []string{"file_path", "filePath", "path", "notebook_path", "absolute_path", "target_file"}

// Tool counts a call, and notes the file that its input names.
func (r *Recorder) Tool(name string, input gjson.Result) {
	if r.Tools == nil {
		r.Tools = map[string]int{}
	}
	if name != "" && (r.Tools[name] > 0 || len(r.Tools) < maxNames) {
		r.Tools[strings.Clone(name)]++
	}
	input.ForEach(func(key, value gjson.Result) bool {
		isPath := slices.Contains(pathKeys, key.Str)
		if isPath {
			r.Touch(value.Str)
		}
		return !isPath
	})
}

// Touch notes a file that a tool used.
func (r *Recorder) Touch(path string) {
	if rel, inside := tree.Within(r.Folder, path); inside {
		path = rel
	}
	if r.paths[path] || len(r.Paths) >= maxPaths || len(path) > 1024 || r.exclusions.Path(path) {
		return
	}
	r.paths[strings.Clone(path)] = true
	if path = r.clean(path); path != "" && !slices.Contains(r.Paths, path) {
		r.Paths = append(r.Paths, path)
	}
}

// Scrub applies today's redaction and exclusions to evidence whose source is gone.
func (r *Recorder) Scrub() {
	for i := range r.Turns {
		r.Turns[i].Text = r.clean(r.Turns[i].Text)
	}
	isGone := func(turn evidence.Turn) bool { return turn.Text == "" }
	r.Inherited = len(slices.DeleteFunc(slices.Clone(r.Turns[:min(max(r.Inherited, 0), len(r.Turns))]), isGone))
	r.Turns = slices.DeleteFunc(r.Turns, isGone)
	r.Title = r.clean(r.Title)
	r.Paths = slices.DeleteFunc(r.Paths, r.exclusions.Text)
}

// Text joins a message's text, whether it is a string or a list of parts. Parts
// of other kinds, such as thoughts and tool output, are left out.
func Text(content gjson.Result) string {
	if !content.IsArray() {
		return content.Str
	}
	var texts []string
	for _, part := range content.Array() {
		if text := part.Get("text").Str + part.Str; text != "" && !part.Get("thought").Bool() {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n\n")
}

// Time reads a time in RFC 3339 or in milliseconds. It is zero for anything else.
func Time(value gjson.Result) time.Time {
	when, _ := time.Parse(time.RFC3339Nano, value.Str)
	if value.Type == gjson.Number && value.Int() > 0 {
		when = time.UnixMilli(value.Int())
	}
	if when = when.UTC(); when.Year() < 1970 || when.Year() > 9999 {
		return time.Time{}
	}
	return when
}

// Between returns what stands between a tag and its end, or all of text if it has no such tag.
func Between(text, tag string) string {
	_, inner, found := strings.Cut(text, "<"+tag+">")
	if !found {
		return text
	}
	if end := strings.LastIndex(inner, "</"+tag+">"); end >= 0 {
		return inner[:end]
	}
	return inner
}
