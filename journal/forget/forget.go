package forget

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"git-docmancer/git"
	"git-docmancer/journal"
	"git-docmancer/tree"
	"git-docmancer/tree/recall"
)

// Done says what became of a Plan.
type Done struct {
	Token    string         `json:"restore_token,omitempty"`
	Proposal string         `json:"proposal,omitempty"`
	Problems []tree.Problem `json:"-"`
}

// Apply commits the plan's tombstone, and removes its notes. A purge is whole only after Purge.
func (p *Plan) Apply(ctx context.Context, store journal.Store) (done Done, err error) {
	done.Problems, err = store.Update(ctx, func(tx *journal.Tx) error {
		if err := tx.TakeInEdits(); err != nil {
			return err
		}
		t := p.Tombstone
		var trailers []git.Trailer
		for _, item := range p.Notes {
			target := journal.TargetOf(item)
			if item.ID == p.guard.ID {
				target, trailers = p.guard, []git.Trailer{{Key: journal.NoteTrailer, Value: item.ID}}
			}
			if err := remove(tx, &t, target); err != nil && (target.Hash != "" || !errors.Is(err, journal.ErrGone)) {
				return err
			}
		}
		if err := removeBackings(tx, &t); err != nil {
			return err
		}
		tx.Put(t.Path(), tree.Record(t))
		done.Proposal, err = tx.Offer(journal.Message("forget", p.subject(), trailers...), nil)
		return err
	})
	if err != nil || done.Proposal != "" {
		return done, err
	}
	if !p.Tombstone.Purged {
		done.Token = p.Tombstone.ID
	}
	return done, recall.Reconsider(ctx, store.Home)
}

// subject says what is forgotten without repeating it.
func (p *Plan) subject() string {
	switch t := p.Tombstone; t.Kind {
	case tree.ForgottenNote:
		return "Forget note " + t.Notes[0][:min(len(t.Notes[0]), 8)]
	case tree.ForgottenSession:
		return "Forget session " + t.Sessions[0]
	case tree.ForgottenProject:
		return "Forget project " + t.Scope
	default:
		return "Forget a text in " + journal.Count(len(p.Notes), "note")
	}
}

func remove(tx *journal.Tx, t *tree.Tombstone, target journal.Target) error {
	note, err := tx.Open(target)
	if err != nil {
		return err
	}
	t.Notes = append(slices.Clip(t.Notes), slices.DeleteFunc(note.Front.List("aliases"), func(alias string) bool { return len(alias) != len(target.ID) || !tree.IsID(alias) })...)
	return tx.Remove(note)
}

// removeBackings deletes those of the tombstone's notes. The statements behind a
// note are forgotten with it, also where the user has worded it otherwise.
func removeBackings(tx *journal.Tx, t *tree.Tombstone) error {
	files, err := tx.Main().Files(tree.BackingsDir)
	forgotten := tree.Exclusions{}.With(*t)
	for _, file := range files {
		project, id := path.Base(path.Dir(file.Path)), strings.TrimSuffix(path.Base(file.Path), ".json")
		if !forgotten.Note(id) {
			continue
		}
		backing, err := tx.Main().Backing(project, id)
		if err != nil {
			return err
		}
		for _, backer := range backing.Backers {
			if t.Kind != tree.ForgottenProject {
				t.Gists = append(slices.Clip(t.Gists), backer.Gist)
			}
		}
		tx.Delete(file.Path)
	}
	t.Gists = slices.Compact(slices.Sorted(slices.Values(t.Gists)))
	return err
}
