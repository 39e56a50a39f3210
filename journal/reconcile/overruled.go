package reconcile

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"git-docmancer/tree"
	"git-docmancer/tree/claim"
)

// This file keeps a ruling in force while the losing source goes on changing.

// isOverruled reports whether a note no longer holds, though its statements say that it does.
func (e *entry) isOverruled() bool {
	return e.note.Status() != tree.Active && summarize(e.Backers).status == tree.Active
}

// linkedFrom returns the entry whose note lists e's under a key, or nil.
func (e *entry) linkedFrom(key string) *entry {
	for _, other := range e.ledger.entries {
		if other.note != nil && other.note.Links(key, e.note) {
			return other
		}
	}
	return nil
}

// struck returns the sentences of an overruled note that were ruled against,
// and the note that has the rest, if there is one and the user has not reworded it.
func (e *entry) struck() ([]string, *entry) {
	sentences, rest := claim.Sentences(e.said.Text), e.linkedFrom(tree.RemainderKey)
	if rest == nil {
		return sentences, nil
	}
	sentences = slices.DeleteFunc(sentences, func(sentence string) bool { return strings.Contains(rest.note.Says(), sentence) })
	if claim.Without(e.said.Text, sentences...) != rest.note.Says() {
		return sentences, nil
	}
	return sentences, rest
}

// stillLoses reports whether a reworded statement says again what was ruled against, and nothing third.
func (e *entry) stillLoses(s said) bool {
	winner, now := e.linkedFrom(tree.SupersedesKey), claim.Text{Text: s.Text}
	if winner == nil {
		return false
	}
	if struck, rest := e.struck(); rest != nil && !slices.ContainsFunc(struck, func(sentence string) bool { return !strings.Contains(s.Text, sentence) }) {
		return true
	}
	_, loses := claim.Contradict(now, claim.Text{Text: winner.note.Says()})
	_, differs := claim.Contradict(now, claim.Text{Text: e.said.Text})
	return loses && !differs
}

// followRemainder keeps the undisputed part of an overruled note up with its source, and removes it with the last statement.
func (m *merge) followRemainder(e *entry) error {
	if !e.overruled || len(e.earlier) == 0 || len(e.Backers) > 0 && !e.isReworded() {
		return nil
	}
	struck, rest := e.struck()
	if rest == nil || len(rest.Backers) > 0 || !rest.note.Holds() {
		return nil
	}
	if err := m.open(rest); err != nil {
		return err
	}
	text := claim.Without(e.note.Says(), struck...)
	if winner := e.linkedFrom(tree.SupersedesKey); winner != nil {
		text = cmp.Or(claim.Remainder(text, winner.note.Says()), text)
	}
	asMade, title := isAsMade(rest.note, e.note), rest.note.Title()
	if len(e.Backers) == 0 || text == "" {
		if asMade {
			return m.remove(rest)
		}
		return nil
	}
	if rest.note.SetText(tree.Retitle(rest.note, text), text); asMade && rest.note.Title() != title {
		return m.refile(rest, path.Dir(rest.note.Path))
	}
	return nil
}

// isAsMade reports whether the user has neither moved a remainder, nor raised it, nor ruled for it.
func isAsMade(rest, loser *tree.Note) bool {
	return path.Dir(rest.Path) == path.Dir(loser.Path) && strings.HasPrefix(path.Base(rest.Path), tree.Slug(rest.Title())) &&
		rest.Authority() == loser.Authority() && !rest.Front.Has(tree.SupersedesKey) && !rest.Front.Has(tree.CoexistsKey)
}
