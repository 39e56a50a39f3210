package reconcile

import (
	"reflect"
	"slices"

	"git-docmancer/tree"
	"git-docmancer/tree/claim"
)

// speaks reports whether an entry is a note that holds in its ledger's project.
func (e *entry) speaks() bool {
	return e.note != nil && e.note.Status() == tree.Active && tree.ProjectOf(e.note.Path) == e.ledger.project.Name && !tree.InInbox(e.note.Path)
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
	for _, e := range news {
		if err := m.followRemainder(e); err != nil {
			return err
		}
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

// winner returns the note that has superseded an entry's, or nil.
func (e *entry) winner() *entry {
	for _, other := range e.ledger.entries {
		if other.note != nil && other.note.Links(tree.SupersedesKey, e.note) {
			return other
		}
	}
	return nil
}

// stillLoses reports whether a reworded statement says again what was ruled against, and nothing third.
func (e *entry) stillLoses(s said) bool {
	winner, now := e.winner(), claim.Text{Text: s.Text}
	if winner == nil {
		return false
	}
	_, loses := claim.Contradict(now, claim.Text{Text: winner.note.Says()})
	_, differs := claim.Contradict(now, claim.Text{Text: e.said.Text})
	return loses && !differs
}

// followRemainder keeps the undisputed part of an overruled note up with its source, unless the user has reworded that part.
func (m *merge) followRemainder(e *entry) error {
	if !e.overruled || e.winner() == nil {
		return nil
	}
	truth := claim.Text{Text: e.winner().note.Says()}
	was, now := claim.Remainder(claim.Text{Text: e.said.Text}, truth), claim.Remainder(claim.Text{Text: e.note.Says()}, truth)
	for _, rest := range e.ledger.entries {
		if now != "" && rest.note != nil && rest.note.Links(tree.RemainderKey, e.note) && rest.note.Says() == was {
			err := m.open(rest)
			rest.note.SetText(rest.note.Title(), now)
			return err
		}
	}
	return nil
}
