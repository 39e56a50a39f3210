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
	"git-docmancer/tree/claim"
	"git-docmancer/tree/receipt"
)

const harvestAction = "harvest"

// A Result counts the notes that one agent's merge changed.
type Result struct {
	New       int `json:"new"`
	Changed   int `json:"changed"`
	Confirmed int `json:"confirmed"` // that gained this agent as one more source
	Removed   int `json:"removed"`
	Conflicts int `json:"conflicts"` // pairs of notes that now dispute each other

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
	if len(upstreams) == 0 {
		return nil, nil
	}
	branches, err := openBranches(ctx, tx, upstreams)
	if err != nil {
		return nil, err
	}
	for i, b := range branches {
		if err := b.snapshot(tx, upstreams[i]); err != nil {
			return nil, err
		}
		if err := b.compare(tx); err != nil {
			return nil, err
		}
	}
	additionsFirst(branches)
	results, harvest := map[string]Result{}, tree.NewID(8)
	for _, b := range branches {
		m := &merge{tx: tx, agent: b.agent, harvest: harvest, ledgers: map[string]*ledger{}, result: Result{Tip: b.tip, Merged: b.tip != b.merged}}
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
	harvest string
	ledgers map[string]*ledger // by project id
	changed []*entry
	result  Result
	body    []string

	delivered map[string]bool // the addresses that the agent has been given; nil until it is needed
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
		if now, kept := after[old.ID]; kept && same(old, now) {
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
		old, existed := before[s.ID]
		switch _, changed := after[s.ID]; {
		case !changed:
		case !existed || old.fact() != s.fact():
			others = append(others, s)
		case former[s.ID] != nil: // otherwise the user has undone its harvest
			m.attach(former[s.ID], s, m.backer(s))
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
		Trailers: append(trailers(m.tx, harvestAction, m.agent), git.Trailer{Key: journal.HarvestTrailer, Value: m.harvest}),
	}
	return m.tx.Commit(journal.Agent(m.agent), message, b.tip)
}

func same(a, b said) bool {
	return reflect.DeepEqual(a.Statement, b.Statement) && a.source.Path == b.source.Path && slices.Equal(a.source.LoadedBy, b.source.LoadedBy)
}

func (m *merge) backer(s said) tree.Backer {
	heading := ""
	if len(s.Section) > 0 {
		heading = s.Section[len(s.Section)-1]
	}
	return tree.Backer{
		ID: s.ID, Machine: m.tx.Home().Machine(), Source: tree.Cite(m.agent, s.source.Path, heading), Fingerprint: s.fingerprint,
		Gist: claim.Gist(s.Text), Status: s.Status, AppliesTo: s.AppliesTo, LoadedBy: s.source.LoadedBy,
	}
}

// attach makes a statement back a note. The note shows its wording if it did before, or has no other.
func (m *merge) attach(e *entry, s said, backer tree.Backer) {
	e.Backers = slices.DeleteFunc(e.Backers, func(other tree.Backer) bool { // its earlier self, which came back with the note
		return other.Machine == backer.Machine && other.Source == backer.Source && other.Fingerprint == backer.Fingerprint
	})
	if e.Shown == s.ID || len(e.Backers) == 0 {
		e.Shown, e.wording = s.ID, &s.Statement
	}
	backer.Echo = backer.Echo || slices.ContainsFunc(e.earlier, func(other tree.Backer) bool { return other.ID == s.ID && other.Echo })
	e.Backers = append(e.Backers, backer)
	e.ledger.index(e, backer.Gist)
}

// place finds the note for a new or reworded statement. former is the one that it backed before.
func (m *merge) place(s said, former *entry) error {
	l, err := m.ledger(s.Project)
	if err != nil {
		return err
	}
	backer := m.backer(s)
	home := l.twin(backer, s.Text)
	isLive := former != nil && former.note != nil
	theirs := isLive && former.userWorded && !former.overruled
	switch {
	case theirs && claim.Same(former.said.Text, s.Text): // the agent has caught up with the user
		home = former
	case home != nil:
		if err := m.open(home); err != nil {
			return err
		}
		if backer.Echo, err = m.wasDelivered(home); err != nil {
			return err
		}
	case isLive && former.overruled && former.stillLoses(s),
		isLive && !former.overruled && !former.userWorded && len(former.Backers) == 0:
		home = former
	default:
		home = l.add(s.Statement)
		m.changed = append(m.changed, home)
	}
	if theirs && home != former && home.note != nil && home.note.Status() == tree.Active && tree.Dispute(home.note, former.note) {
		m.result.Conflicts++
	}
	if former != nil && former != home {
		former.heir = home
	}
	m.attach(home, s, backer)
	return nil
}

// wasDelivered reports whether the agent may only be repeating what we told it.
func (m *merge) wasDelivered(e *entry) (_ bool, err error) {
	if m.delivered == nil {
		m.delivered, err = receipt.Delivered(m.tx.Home(), m.agent)
	}
	return m.delivered[tree.AddressPrefix+e.Note], err
}
