package connect

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"git-docmancer/hooks/connect/internal/draft"
)

// A Status says how a part is installed.
type Status string

// The statuses.
const (
	Absent     Status = "absent"
	Current    Status = "current"
	OutOfDate  Status = "out-of-date" // installing again would change it, as when the binary has moved
	Unreadable Status = "unreadable"
)

func (s Status) installed() bool { return s == Current || s == OutOfDate }

// A State says how far an agent is connected.
type State struct {
	Agent    string          `json:"agent"`
	Detected bool            `json:"detected"`
	Parts    map[Part]Status `json:"parts"`              // those that it can take
	Approved *bool           `json:"approved,omitempty"` // nil unless it has hooks of ours that need approval
	LastUsed time.Time       `json:"last_used,omitzero"` // when it last ran a hook
}

// Connected reports whether any part is installed.
func (s State) Connected() bool {
	for _, status := range s.Parts {
		if status.installed() {
			return true
		}
	}
	return false
}

// States returns the state of every agent.
func (c *Connector) States() []State {
	files := draft.New(c.home)
	states := make([]State, len(agents))
	for i, a := range agents {
		states[i] = c.target(a).state(files)
	}
	return states
}

func (t target) state(files *draft.Set) State {
	state := State{Agent: t.name, Detected: t.detected(t.layout), Parts: map[Part]Status{}, Approved: t.approved(files)}
	for _, part := range Parts() {
		for i, e := range t.entries(part) {
			status, _ := t.status(files, part, e)
			if others := state.Parts[part]; i > 0 && status != others && status != Unreadable {
				status = OutOfDate
			}
			state.Parts[part] = status
		}
	}
	if seen, err := os.Stat(t.home.State("seen", t.name)); err == nil {
		state.LastUsed = seen.ModTime()
	}
	return state
}

// status tries both of an entry's edits. The error goes with Unreadable.
func (t target) status(files *draft.Set, part Part, e entry) (Status, error) {
	f, err := files.Open(e.path)
	if err != nil {
		return Unreadable, err
	}
	var users []string
	if e.whole {
		users = t.usersOf(files, f)
	}
	switch removed, err := f.Try(e.remove); {
	case err != nil:
		return Unreadable, err
	case removed.Content == f.Content, len(users) > 0 && !slices.Contains(users, t.user(part)):
		return Absent, nil
	}
	switch added, err := f.Try(e.add); {
	case err != nil:
		return Unreadable, err
	case added.Content != f.Content:
		return OutOfDate, nil
	}
	return Current, nil
}

// usersOf returns who needs what we put in a file. For a skill of which there
// is no record, as when it came with the user's dotfiles, those are the agents
// that read it and have another part of ours.
func (c *Connector) usersOf(files *draft.Set, f *draft.File) []string {
	if len(f.Users) > 0 || filepath.Base(f.Path) != skillFile || !strings.Contains(f.Text, signature) {
		return f.Users
	}
	var users []string
	for _, a := range agents {
		t := c.target(a)
		reads := slices.ContainsFunc(t.entries(Skill), func(e entry) bool { return e.path == f.Path })
		if reads && (t.has(files, Recall) || t.has(files, Capture) || t.has(files, MCP)) {
			users = append(users, t.user(Skill))
		}
	}
	return users
}

func (t target) has(files *draft.Set, part Part) bool {
	return slices.ContainsFunc(t.entries(part), func(e entry) bool {
		status, _ := t.status(files, part, e)
		return status.installed()
	})
}
