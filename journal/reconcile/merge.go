package reconcile

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"git-docmancer/git"
	"git-docmancer/journal"
	"git-docmancer/tree"
)

const harvestAction = "harvest"

// A Result counts the notes that one agent's merge changed.
type Result struct {
	New       int `json:"new"`
	Changed   int `json:"changed"`
	Confirmed int `json:"confirmed"` // that gained this agent as one more source
	Removed   int `json:"removed"`
	Conflicts int `json:"conflicts"` // new notes that dispute the user's wording

	Merged bool   `json:"-"`
	Tip    git.ID `json:"-"` // of the agent's branch
}

// String lists the counts that are not zero.
func (r Result) String() string {
	var parts []string
	for _, part := range []struct {
		count int
		word  string
	}{{r.New, "new"}, {r.Changed, "changed"}, {r.Confirmed, "confirmed"}, {r.Removed, "removed"}} {
		if part.count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", part.count, part.word))
		}
	}
	if r.Conflicts > 0 {
		parts = append(parts, journal.Count(r.Conflicts, "conflict"))
	}
	if len(parts) == 0 {
		return "no change to notes"
	}
	return strings.Join(parts, ", ")
}

// Merge brings each agent's branch up to its upstream and merges it into main.
// The statements' projects must be enrolled. It returns the results by agent.
func Merge(ctx context.Context, tx *journal.Tx, upstreams []Upstream) (map[string]Result, error) {
	branches, err := openBranches(ctx, tx, upstreams)
	if err != nil {
		return nil, err
	}
	for i, b := range branches {
		if err := b.snapshot(tx, upstreams[i]); err != nil {
			return nil, err
		}
		if err := b.compare(tx.Main().Objects); err != nil {
			return nil, err
		}
	}
	additionsFirst(branches)
	results := map[string]Result{}
	for _, b := range branches {
		m := &merge{tx: tx, agent: b.agent, ledgers: map[string]*ledger{}, result: Result{Tip: b.tip, Merged: b.tip != b.merged}}
		if m.result.Merged {
			if err := m.run(b); err != nil {
				return nil, fmt.Errorf("merge %s: %w", b.agent, err)
			}
		}
		if results[b.agent] = m.result; b.tip != b.stored {
			tx.MoveBranch(git.RefUpdate{Ref: BranchPrefix + b.agent, Old: b.stored, New: b.tip})
		}
	}
	return results, nil
}

// A merge takes one branch into main.
type merge struct {
	tx      *journal.Tx
	agent   string
	ledgers map[string]*ledger // by project id
	changed []*entry
	result  Result
	body    []string
}

func (m *merge) run(b *branch) error {
	before, after := map[string]said{}, map[string]said{}
	for _, s := range b.before {
		before[s.ID] = s
	}
	for _, s := range b.after {
		after[s.ID] = s
	}
	former := map[string]*entry{}
	for _, old := range b.before {
		if now, kept := after[old.ID]; kept && m.same(old, now) {
			delete(after, old.ID)
			continue
		}
		l, err := m.ledger(old.Project)
		if err != nil {
			return err
		}
		if e := l.byStatement[old.ID]; e != nil {
			if err := m.open(e); err != nil {
				return err
			}
			e.Backers = slices.DeleteFunc(e.Backers, func(backer tree.Backer) bool { return backer.ID == old.ID })
			former[old.ID] = e
		}
	}
	// Those that still say the same go back first, so that no rewording takes their note.
	var others []said
	for _, s := range b.after {
		if _, changed := after[s.ID]; changed && former[s.ID] != nil && before[s.ID].fingerprint == s.fingerprint {
			m.attach(former[s.ID], s)
		} else if changed {
			others = append(others, s)
		}
	}
	for _, s := range others {
		if err := m.place(s, former[s.ID]); err != nil {
			return err
		}
	}
	if err := m.write(); err != nil {
		return err
	}
	message := git.Message{
		Subject: "Merge " + m.agent + ": " + m.result.String(), Body: m.body[:min(len(m.body), journal.MaxBodyLines)],
		Trailers: trailers(m.tx, harvestAction, m.agent),
	}
	return m.tx.Commit(author(m.agent), message, b.tip)
}

func (m *merge) same(a, b said) bool {
	return reflect.DeepEqual(a.Statement, b.Statement) && reflect.DeepEqual(m.backer(a), m.backer(b))
}

func (m *merge) backer(s said) tree.Backer {
	heading := ""
	if len(s.Section) > 0 {
		heading = s.Section[len(s.Section)-1]
	}
	return tree.Backer{
		ID: s.ID, Machine: m.tx.Home().Machine(), Source: tree.Cite(m.agent, s.source.Path, heading), Fingerprint: s.fingerprint,
		Status: s.Status, AppliesTo: s.AppliesTo, LoadedBy: s.source.LoadedBy,
	}
}

// attach makes a statement back a note. The note shows its wording if it did before, or has no other.
func (m *merge) attach(e *entry, s said) {
	if e.Shown == s.ID || len(e.Backers) == 0 {
		e.Shown, e.wording = s.ID, &s.Statement
	}
	e.Backers = append(e.Backers, m.backer(s))
	e.ledger.index(e, s.fingerprint)
}

// place finds the note for a new or reworded statement. former is the one that it backed before.
func (m *merge) place(s said, former *entry) error {
	l, err := m.ledger(s.Project)
	if err != nil {
		return err
	}
	backer := m.backer(s)
	home := l.twin(backer, s.Text)
	theirs := former != nil && former.note != nil && former.userWorded
	switch {
	case theirs && former.says(s): // the agent has caught up with the user
		home = former
	case home != nil:
		if err := m.open(home); err != nil {
			return err
		}
	case former != nil && len(former.Backers) == 0 && former.note != nil && !former.userWorded:
		home = former
	default:
		home = l.add(s.Statement)
		m.changed = append(m.changed, home)
	}
	if theirs && home != former && home.note != nil && !slices.Contains(home.note.Front.List("conflicts"), former.Note) {
		dispute(home.note, former.note)
		m.result.Conflicts++
	}
	if former != nil && former != home {
		former.heir = home
	}
	m.attach(home, s)
	return nil
}

func dispute(a, b *tree.Note) {
	a.Front.SetList("conflicts", append(a.Front.List("conflicts"), b.ID()))
	b.Front.SetList("conflicts", append(b.Front.List("conflicts"), a.ID()))
}
