// Package evidence is the format of what we keep of a session: its prompts,
// replies and summaries and the facts about it, redacted, and never tool output.
// Evidence stays on this machine and is never committed.
package evidence

import (
	"slices"
	"strings"
	"time"

	"git-docmancer/tree"
	"git-docmancer/tree/internal/index"
)

// Version is the format of the files that this program writes.
const Version = 1

// A Session is one conversation. It holds all that has to outlive the transcript.
type Session struct {
	Version int    `json:"version"`
	Agent   string `json:"agent"`
	ID      string `json:"id"` // the agent's own
	Project string `json:"project_id"`
	Folder  string `json:"folder"`
	Branch  string `json:"branch,omitempty"`
	Remote  string `json:"remote,omitempty"`
	Title   string `json:"title,omitempty"`
	Machine string `json:"machine,omitempty"` // the name of the one that it was synced from

	Parent    string `json:"parent,omitempty"`    // the session that ran this one as a subagent
	Subagent  string `json:"subagent,omitempty"`  // the kind of subagent
	ForkOf    string `json:"fork_of,omitempty"`   // the session that this one branched from
	Inherited int    `json:"inherited,omitempty"` // how many leading turns are copies of that session's

	Started     time.Time      `json:"started,omitzero"`
	Ended       time.Time      `json:"ended,omitzero"`
	Models      []string       `json:"models,omitempty"`
	Tokens      Tokens         `json:"tokens,omitzero"`
	Compactions int            `json:"compactions,omitempty"`
	Tools       map[string]int `json:"tools,omitempty"` // calls by name
	Paths       []string       `json:"paths,omitempty"` // files that tools touched
	Redacted    int            `json:"redacted,omitempty"`

	Source Position `json:"source"`
	Turns  []Turn   `json:"-"`
}

// Tokens are a session's totals. Input leaves out what the cache served.
type Tokens struct {
	Input      int64 `json:"input,omitempty"`
	Output     int64 `json:"output,omitempty"`
	CacheRead  int64 `json:"cache_read,omitempty"`
	CacheWrite int64 `json:"cache_write,omitempty"`
}

// Add adds other to the totals.
func (t *Tokens) Add(other Tokens) {
	t.Input += other.Input
	t.Output += other.Output
	t.CacheRead += other.CacheRead
	t.CacheWrite += other.CacheWrite
}

// A Position says how far the source has been read, and by what.
type Position struct {
	Path     string            `json:"path"`
	Offset   int64             `json:"offset,omitempty"`
	Digest   string            `json:"digest,omitempty"` // tells an appended source from a rewritten one
	Rules    string            `json:"rules"`            // the versions of parser, redactor and exclusions
	State    map[string]string `json:"state,omitempty"`  // what the parser needs to go on
	Lines    int               `json:"lines,omitempty"`
	BadLines int               `json:"bad_lines,omitempty"`
	FirstBad int               `json:"first_bad_line,omitempty"`
}

// A Role says who spoke.
type Role string

// The roles.
const (
	User      Role = "user"      // a person, never a program
	Assistant Role = "assistant" // the model
	Task      Role = "task"      // a model's brief to a subagent
	Summary   Role = "summary"   // what a compaction left
)

// A Turn is one message.
type Turn struct {
	ID       string    `json:"id"`
	Role     Role      `json:"role"`
	Time     time.Time `json:"timestamp,omitzero"`
	After    string    `json:"after,omitempty"`    // the record that a prompt answers, where the agent says
	Subagent string    `json:"subagent,omitempty"` // who spoke, where subagents share the transcript
	Rewound  bool      `json:"rewound,omitempty"`  // whether the user went back to before it
	Text     string    `json:"text"`
}

// Address returns the session's, to which "#" and its id add a turn.
func (s *Session) Address() string { return tree.SessionPrefix + s.Name() }

// Without returns what is left to show of a session under exclusions, which may be no turn at all.
// One without a title gets the start of what is said in it.
func (s Session) Without(exclusions tree.Exclusions) *Session {
	isHidden := func(turn Turn) bool { return exclusions.Turn(s.Project, turn.Text) }
	if exclusions.Path(tree.Untilde(s.Source.Path), s.Folder) || exclusions.Session(s.Project, s.Agent, s.ID) {
		s.Turns = nil
	}
	inherited := min(max(s.Inherited, 0), len(s.Turns))
	before, own := slices.DeleteFunc(slices.Clone(s.Turns[:inherited]), isHidden), slices.DeleteFunc(slices.Clone(s.Turns[inherited:]), isHidden)
	s.Turns, s.Inherited = slices.Concat(before, own), len(before)
	s.Paths = slices.DeleteFunc(slices.Clone(s.Paths), func(path string) bool { return exclusions.Text(path) || exclusions.Path(path) })
	if exclusions.Turn(s.Project, s.Title) {
		s.Title = ""
	}
	if exclusions.Text(s.Branch) {
		s.Branch = ""
	}
	if s.Title == "" && len(s.Turns) > 0 {
		s.Title = index.Opening(strings.Join(strings.Fields(index.Opening(s.Turns[s.Inherited%len(s.Turns)].Text, 400)), " "), 80)
	}
	return &s
}

// Own returns the turns that are no copies of another session's, in a session that has passed Without.
func (s *Session) Own() []Turn { return s.Turns[s.Inherited:] }
