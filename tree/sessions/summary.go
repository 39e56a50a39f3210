// Package sessions reads evidence as whole conversations: what each was, what in
// it may deserve a note, and what somebody needs in order to take it over.
package sessions

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"git-docmancer/tree"
	"git-docmancer/tree/evidence"
)

// A Summary is the facts about a session.
type Summary struct {
	Address   string `json:"address"`
	Agent     string `json:"agent"`
	ID        string `json:"id"`
	ProjectID string `json:"project_id"`
	Project   string `json:"project,omitempty"` // its name
	Title     string `json:"title"`
	Folder    string `json:"folder"`
	Branch    string `json:"branch,omitempty"`
	Machine   string `json:"machine,omitempty"` // if it is another
	Source    string `json:"source"`

	Parent   string `json:"parent,omitempty"`
	Subagent string `json:"subagent,omitempty"` // its kind
	ForkOf   string `json:"fork_of,omitempty"`

	Started     time.Time       `json:"started,omitzero"`
	Ended       time.Time       `json:"ended,omitzero"`
	Turns       int             `json:"turns"`
	Prompts     int             `json:"prompts"`
	Models      []string        `json:"models,omitempty"`
	Tokens      evidence.Tokens `json:"tokens"`
	Tools       map[string]int  `json:"tools,omitempty"`
	Files       []string        `json:"files,omitempty"`
	Compactions int             `json:"compactions"`

	// Set by Inspect.
	Expired bool      `json:"expired,omitempty"` // whether only our evidence is left
	Expires time.Time `json:"expires,omitzero"`  // when its agent deletes it, as far as we know

	// Set by Nest.
	Subagents []Summary `json:"subagents,omitempty"`
	Forks     []Summary `json:"forks,omitempty"`
}

// A Digest is all that lists and reviews need of a session, so that none has to read one.
type Digest struct {
	Summary
	Active  []int64  `json:"active"` // the quarters of an hour since 1970 in which anything was said
	Remarks []remark `json:"remarks,omitempty"`
}

const quarter = 15 * 60 // seconds; every time zone is a whole number of them off

// DigestOf sums up a session that has passed its Without.
func DigestOf(s *evidence.Session) Digest {
	d := Digest{Summary: summarize(s), Remarks: remarksOf(s)}
	for _, turn := range s.Own() {
		if when := cmp.Or(turn.Time, s.Ended); !when.IsZero() {
			d.Active = append(d.Active, when.Unix()/quarter)
		}
	}
	d.Active = slices.Compact(d.Active)
	return d
}

// WasActive reports whether anything was said from start up to end.
func (d Digest) WasActive(start, end time.Time) bool {
	return slices.ContainsFunc(d.Active, func(at int64) bool { return at >= start.Unix()/quarter && at < end.Unix()/quarter })
}

// summarize returns the facts about a session.
func summarize(s *evidence.Session) Summary {
	summary := Summary{
		Address: s.Address(), Agent: s.Agent, ID: s.ID, ProjectID: s.Project, Title: s.Title, Folder: s.Folder, Branch: s.Branch,
		Machine: s.Machine, Source: s.Source.Path, Parent: s.Parent, Subagent: s.Subagent, ForkOf: s.ForkOf,
		Started: s.Started, Ended: s.Ended, Turns: len(s.Turns), Models: s.Models, Tokens: s.Tokens, Tools: s.Tools, Files: s.Paths, Compactions: s.Compactions,
	}
	for _, turn := range s.Turns {
		if turn.Role == evidence.User {
			summary.Prompts++
		}
	}
	return summary
}

// ShortID returns enough of the id to name the session, as a rule.
func (s Summary) ShortID() string { return ShortID(s.ID) }

// ShortID returns the start of an id: eight characters after a prefix such as "agent-". Codex's
// and OpenCode's start with the time, and differ only once that is complete.
func ShortID(id string) string {
	size := 8
	prefix := strings.IndexAny(id[:min(len(id), size-1)], "-_") + 1
	if isVersion7 := len(id) == 36 && id[13:15] == "-7"; isVersion7 || strings.HasPrefix(id, "ses_") {
		size = 13
	}
	return strings.ToValidUTF8(id[:min(len(id), prefix+size)], "")
}

// ByUse returns the names of the tools, the most used first.
func (s Summary) ByUse() []string {
	return slices.SortedFunc(maps.Keys(s.Tools), func(a, b string) int { return cmp.Or(s.Tools[b]-s.Tools[a], cmp.Compare(a, b)) })
}

// Nest returns the primary sessions, by project and the latest first, each with its subagents
// and forks. A session whose origin is not among them is primary.
func Nest(all []Summary) []Summary {
	all = slices.SortedFunc(slices.Values(all), func(a, b Summary) int {
		return cmp.Or(cmp.Compare(a.Project, b.Project), b.Ended.Compare(a.Ended), cmp.Compare(a.Address, b.Address))
	})
	index, children := map[string]int{}, map[int][]int{}
	for i, s := range all {
		index[s.Agent+"/"+s.ID] = i
	}
	var roots, rest []int
	for i, s := range all {
		if origin, known := index[s.Agent+"/"+cmp.Or(s.Parent, s.ForkOf)]; known {
			children[origin], rest = append(children[origin], i), append(rest, i)
		} else {
			roots = append(roots, i)
		}
	}
	// Forks of forks stand side by side, so a long line of them does not nest deeply.
	placed := make([]bool, len(all))
	var gather func(*Summary, int)
	gather = func(into *Summary, at int) {
		placed[at] = true
		for _, child := range children[at] {
			if placed[child] {
				continue
			}
			member := all[child]
			if member.Parent != "" {
				into.Subagents = append(into.Subagents, member)
			} else {
				into.Forks = append(into.Forks, member)
			}
			gather(into, child)
		}
	}
	primaries := []Summary{}
	for _, at := range append(roots, rest...) { // of the rest, only those that name each other are left
		if !placed[at] {
			primary := all[at]
			gather(&primary, at)
			primaries = append(primaries, primary)
		}
	}
	slices.SortStableFunc(primaries, func(a, b Summary) int {
		return cmp.Or(cmp.Compare(a.Project, b.Project), b.lastActive().Compare(a.lastActive()))
	})
	return primaries
}

// lastActive returns when the session, or the last of its forks, ended.
func (s Summary) lastActive() time.Time {
	last := s.Ended
	for _, fork := range s.Forks {
		if fork.Ended.After(last) {
			last = fork.Ended
		}
	}
	return last
}

// Find returns the one session that a name stands for: an address, "agent/id", an id or its start.
func Find(all []Summary, name string) (Summary, error) {
	name, _, _ = strings.Cut(strings.TrimPrefix(strings.TrimSpace(name), tree.SessionPrefix), "#")
	id := strings.ToLower(name[strings.LastIndexByte(name, '/')+1:])
	var exact, started []Summary
	for _, s := range all {
		if agent, _, named := strings.Cut(name, "/"); named && agent != s.Agent {
			continue
		}
		if strings.EqualFold(s.ID, id) {
			exact = append(exact, s)
		} else if id != "" && strings.HasPrefix(strings.ToLower(s.ID), id) {
			started = append(started, s)
		}
	}
	if exact != nil {
		started = exact
	}
	switch len(started) {
	case 1:
		return started[0], nil
	case 0:
		return Summary{}, tree.Hint(fmt.Errorf("no session is named %q", name), nearest(all, id))
	}
	return Summary{}, tree.Hint(fmt.Errorf("%q names %d sessions", name, len(started)), nearest(started, id))
}

// nearest lists the sessions whose ids have most characters in the places where id has them.
func nearest(all []Summary, id string) string {
	const shown = 5
	if len(all) == 0 {
		return `"git docmancer harvest" reads your agents' sessions`
	}
	likeness := func(s Summary) (same int) {
		for i := range min(len(id), len(s.ID)) {
			if id[i] == s.ID[i] {
				same++
			}
		}
		if strings.Contains(strings.ToLower(s.ID+" "+s.Title), id) {
			same += len(id)
		}
		return same
	}
	all = slices.SortedFunc(slices.Values(all), func(a, b Summary) int { return cmp.Or(likeness(b)-likeness(a), b.Ended.Compare(a.Ended)) })
	hint := "the nearest are:"
	for _, s := range all[:min(len(all), shown)] {
		hint += "\n  " + s.Agent + "/" + s.ID + "  " + oneLine(s.Title)
	}
	return hint
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
