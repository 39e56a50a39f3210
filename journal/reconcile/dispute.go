package reconcile

import (
	"reflect"
	"slices"

	"git-docmancer/tree"
	"git-docmancer/tree/claim"
)

// speaks reports whether an entry is a note that holds in its ledger's project.
func (e *entry) speaks() bool {
	return e.note != nil && e.note.Holds() && tree.ProjectOf(e.note.Path) == e.ledger.project.Name
}

// isReworded reports whether the merge has changed what an entry's note says.
func (e *entry) isReworded() bool { return e.note.Says() != e.said.Text }

// isNews reports whether the merge has changed what an entry says, where, or on whose word.
func (e *entry) isNews() bool {
	return e.opened && e.note != nil && (e.isReworded() || !reflect.DeepEqual(e.Backers, e.earlier))
}

// dispute marks the notes that contradict what is new in a ledger, and unmarks those that no longer do.
func (m *merge) dispute(l *ledger) error {
	news := slices.DeleteFunc(slices.Clone(l.entries), func(e *entry) bool { return !e.isNews() })
	if len(news) == 0 {
		return nil
	}
	var claims claim.Index[*entry]
	for _, e := range l.entries {
		if e.speaks() {
			claims.Add(e, claim.Of(e.note))
		}
	}
	for _, e := range news {
		var rivals []*entry
		for rival := range claims.Rivals(e) {
			if err := m.open(rival); err != nil {
				return err
			}
			if rival.note.Identify(rival.Note); tree.Dispute(e.note, rival.note) {
				m.result.Conflicts++
			}
			rivals = append(rivals, rival)
		}
		if err := m.reconsider(e, rivals); err != nil {
			return err
		}
	}
	return nil
}

// reconsider ends an entry's disputes with all but its rivals. One that arose
// because the user and an agent both changed a note waits for a ruling.
func (m *merge) reconsider(e *entry, rivals []*entry) error {
	for _, id := range e.note.Front.List(tree.ConflictsKey) {
		other := e.ledger.byNote[id]
		if other == nil || other.note == nil || slices.Contains(rivals, other) {
			continue
		}
		if err := m.open(other); err != nil {
			return err
		}
		if _, contradicted := claim.Contradict(e.said, other.said); contradicted || !e.userWorded && !other.userWorded {
			tree.Settle(e.note, other.note)
		}
	}
	return nil
}
