package journal

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"

	"git-docmancer/tree"
	"git-docmancer/tree/claim"
	"git-docmancer/tree/markdown"
	"git-docmancer/tree/recall"
	"git-docmancer/tree/redact"
)

// reconcile relates a note that was just written to the others: it replaces those
// that it supersedes or that have its key, and disputes those that contradict it.
// before is nil for a new note. A proposal is reconciled when it is approved.
func (tx *Tx) reconcile(note, before *tree.Note, supersedes []Target, out *Outcome) error {
	if tx.store.Grounds != nil {
		return nil
	}
	reader, err := tx.Reader()
	if err == nil && before != nil {
		err = tx.reconsider(note, before)
	}
	if err != nil || !note.Holds() {
		return err
	}
	project := tree.ProjectOf(note.Path)
	var losers []*tree.Note
	if key := note.Front.Get("key"); key != "" && tx.store.Agent == "" {
		losers, err = tx.openAll(reader.Keyed(project, key))
	}
	for i := 0; i < len(supersedes) && err == nil; i++ {
		var loser *tree.Note
		loser, err = tx.Open(supersedes[i])
		losers = append(losers, loser)
	}
	if err == nil {
		err = tx.supersede(note, losers, out)
	}
	if err != nil {
		return err
	}
	near, err := reader.Near(project, note.Says())
	var claims claim.Index[int]
	claims.Add(-1, claim.Of(note))
	for i, item := range near {
		if item.ID != note.ID() && !slices.ContainsFunc(losers, func(loser *tree.Note) bool { return loser.ID() == item.ID }) {
			claims.Add(i, item.Claim())
		}
	}
	var found []recall.Item
	for i := range claims.Rivals(-1) {
		found = append(found, near[i])
	}
	rivals, err := tx.openAll(found, err)
	for _, rival := range rivals {
		if rival.Holds() && claim.Contradicts(note, rival) && (tree.Dispute(note, rival) || note.Links(tree.ConflictsKey, rival)) {
			out.Rivals = append(out.Rivals, rival)
		}
	}
	return err
}

// rivals opens the notes that dispute one.
func (tx *Tx) rivals(note *tree.Note) ([]*tree.Note, error) {
	var rivals []*tree.Note
	for _, id := range note.Front.List(tree.ConflictsKey) {
		rival, err := tx.openID(id)
		if err != nil {
			return nil, err
		}
		if rival != nil && rival != note {
			rivals = append(rivals, rival)
		}
	}
	return rivals, nil
}

// reconsider ends the disputes that a change to a note has settled.
func (tx *Tx) reconsider(note, before *tree.Note) error {
	rivals, err := tx.rivals(note)
	for _, rival := range rivals {
		apart := !note.Holds() || tree.ProjectOf(note.Path) != tree.ProjectOf(rival.Path)
		if apart || claim.Same(note.Says(), rival.Says()) || claim.Contradicts(before, rival) && !claim.Contradicts(note, rival) {
			tree.Settle(note, rival)
		}
	}
	return err
}

func (tx *Tx) settleAll(note *tree.Note) error {
	rivals, err := tx.rivals(note)
	for _, rival := range rivals {
		tree.Settle(note, rival)
	}
	return err
}

// supersede has a note replace others. What a loser says besides the disputed sentence lives on in a new note.
func (tx *Tx) supersede(winner *tree.Note, losers []*tree.Note, out *Outcome) error {
	sides := []string{winner.Says()}
	for _, loser := range losers {
		sides = append(sides, loser.Says())
	}
	for _, loser := range losers {
		if loser == winner || slices.Contains(out.Superseded, loser) {
			continue
		}
		if err := tx.settleAll(loser); err != nil {
			return err
		}
		if text := claim.Remainder(loser.Says(), sides...); text != "" && loser.Holds() {
			rest := &tree.Note{Document: loser.Document}
			rest.Disown(tree.NewID(32))
			rest.Link(tree.RemainderKey, loser)
			rest.SetText(tree.Retitle(loser, text), text)
			var err error
			if rest.Path, err = tx.FreePath(path.Dir(loser.Path), rest.Title(), rest.ID()); err != nil {
				return err
			}
			tx.Add(rest)
		}
		loser.Front.Set("status", string(tree.Superseded))
		winner.Link(tree.SupersedesKey, loser)
		out.Superseded = append(out.Superseded, loser)
	}
	return nil
}

// A Ruling settles a note's conflicts. By default the note is kept, and the others are superseded.
type Ruling struct {
	Note   Target
	Others []Target // none for all that dispute it
	Both   bool     // all of them hold
	Truth  string   // none of them holds, and this does
}

// Resolve commits a ruling. Its outcome is about the note that holds.
func (s Store) Resolve(ctx context.Context, ruling Ruling) (Outcome, error) {
	return s.change(ctx, "Resolve", func(tx *Tx, out *Outcome) (*tree.Note, error) {
		note, others, err := tx.parties(ruling)
		switch {
		case err != nil:
			return nil, err
		case ruling.Both:
			for _, other := range others {
				tree.Settle(note, other)
				note.Link(tree.CoexistsKey, other)
				other.Link(tree.CoexistsKey, note)
			}
			return note, nil
		case ruling.Truth != "":
			others = append(others, note)
			if note, err = tx.truth(ruling.Truth, others, out); err != nil {
				return nil, err
			}
		case note.Status() != tree.Active: // the user has changed their mind
			note.Front.Set("status", string(tree.Active))
			for _, other := range others {
				other.Unlink(tree.SupersedesKey, note)
			}
		}
		targets := make([]Target, len(others))
		for i, other := range others {
			targets[i] = Target{ID: other.ID()}
		}
		return note, tx.reconcile(note, nil, targets, out)
	})
}

func (tx *Tx) parties(ruling Ruling) (note *tree.Note, others []*tree.Note, err error) {
	if note, err = tx.Open(ruling.Note); err == nil && len(ruling.Others) == 0 {
		others, err = tx.rivals(note)
		others = slices.DeleteFunc(others, func(other *tree.Note) bool { return !other.Holds() })
	}
	for i := 0; i < len(ruling.Others) && err == nil; i++ {
		var other *tree.Note
		if other, err = tx.Open(ruling.Others[i]); other != note {
			others = append(others, other)
		}
	}
	if err == nil && len(others) == 0 {
		err = tree.Hint(fmt.Errorf("no note disputes %s", note.Path), `"git docmancer conflicts" lists those that are disputed`)
	}
	return note, others, err
}

// truth returns the note that says what the user has written in place of the sides: one of them, or a new one like the last.
func (tx *Tx) truth(text string, sides []*tree.Note, out *Outcome) (note *tree.Note, err error) {
	var secrets redact.Counter
	title, text, err := wording(text, &secrets)
	if out.Redacted = int(secrets); err != nil {
		return nil, err
	}
	if at := slices.IndexFunc(sides, func(side *tree.Note) bool { return side.Holds() && claim.Same(side.Says(), text) }); at >= 0 {
		return sides[at], nil
	}
	model := sides[len(sides)-1]
	note = tree.NewNote(model.Front.Get("project_id"), model.Type(), cmp.Or(title, markdown.Title(text)), text)
	note.Front.Set("authority", model.Authority())
	note.Front.SetList("applies_to", model.Front.List("applies_to"))
	note.Path, err = tx.FreePath(path.Dir(model.Path), note.Title(), note.ID())
	tx.Add(note)
	return note, err
}
