package journal

import (
	"context"
	"errors"
	"slices"

	"git-docmancer/git"
	"git-docmancer/tree"
	"git-docmancer/tree/redact"
)

// Assistant is the name under which a provider's model proposes.
const Assistant = "assistant"

// Relate commits that two notes of one scope cannot both hold, or with same that they say one
// thing. Then the first takes the second's sources, and supersedes it.
func (s Store) Relate(ctx context.Context, first, second Target, same bool) (Outcome, error) {
	verb := "Dispute"
	if same {
		verb = "Fold"
	}
	return s.change(ctx, verb, func(tx *Tx, out *Outcome) (*tree.Note, error) {
		note, err := tx.Open(first)
		if err != nil {
			return nil, err
		}
		other, err := tx.Open(second)
		switch {
		case err != nil:
			return nil, err
		case note == other || tree.ProjectOf(note.Path) != tree.ProjectOf(other.Path):
			return nil, errors.New("those are not two notes of one scope")
		case !same:
			tree.Dispute(note, other)
			return note, nil
		case other.Authority() != note.Authority() || !slices.Equal(note.Front.List("applies_to"), other.Front.List("applies_to")):
			return nil, errors.New("they differ in their authority or in where they apply")
		}
		Keys{Sources: other.Front.List("sources")}.set(note, new(redact.Counter))
		other.Front.Set("status", string(tree.Superseded))
		note.Link(tree.SupersedesKey, other)
		out.Superseded = append(out.Superseded, other)
		return note, tx.settleAll(other)
	})
}

// Rewind commits the reverse of every entry after a commit, or for "" of all. With none it changes nothing.
func (s Store) Rewind(ctx context.Context, commit git.ID) (Undone, error) {
	if !s.DryRun && s.Home.HasStore() { // or an edit that is not committed would outlast it
		if _, err := s.Update(ctx, func(tx *Tx) error { return tx.TakeInEdits() }); err != nil {
			return Undone{}, err
		}
	}
	var entries []git.LogEntry
	found := commit == ""
	for entry, err := range History(ctx, s.Home) {
		if err != nil {
			return Undone{}, err
		} else if entry.ID == commit || entry.Parent == "" {
			found = found || entry.ID == commit
			break
		}
		entries = append(entries, entry)
	}
	if !found {
		return Undone{}, tree.Hint(errors.New("the journal no longer has that moment, as after a purge"), `"git docmancer undo" takes back single entries`)
	}
	unchanged := Undone{Changes: []NoteChange{}, Kept: []tree.Problem{}}
	if !slices.ContainsFunc(entries, isUsers) {
		return unchanged, nil
	}
	done, err := s.Revert(ctx, entries, "", Message("rewind", "Rewind "+Count(len(entries), "change")))
	if errors.Is(err, errNothingLeft) {
		return unchanged, nil
	}
	return done, err
}
