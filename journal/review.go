package journal

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"time"

	"git-docmancer/git"
	"git-docmancer/tree"
	"git-docmancer/tree/claim"
	"git-docmancer/tree/markdown"
	"git-docmancer/tree/project"
	"git-docmancer/tree/sessions"
)

// Accept makes a note of a candidate, in the wording of memo if that has one.
func (s Store) Accept(ctx context.Context, c sessions.Candidate, memo Memo) (Outcome, error) {
	if memo.Text == "" {
		memo.Text, memo.Said = c.Quote, c.RecordedAt
	}
	memo.Sources, memo.accepts = append(citationsOf(c), memo.Sources...), c.Marks
	return s.Remember(ctx, memo)
}

func citationsOf(c sessions.Candidate) (sources []string) {
	const most = 5
	for _, p := range c.Provenance[:min(len(c.Provenance), most)] {
		sources = append(sources, tree.SessionPrefix+p.Agent+"/"+p.Session+"#"+p.Turn)
	}
	return sources
}

// mark records that candidates have been reviewed. It holds digests, and no content.
func (tx *Tx) mark(dir string, marks []string) {
	for _, mark := range marks {
		tx.Put(path.Join(dir, mark), []byte{})
	}
}

// Dismiss keeps candidates from being offered again, on any machine.
func (s Store) Dismiss(ctx context.Context, candidates ...sessions.Candidate) error {
	_, err := s.Update(ctx, func(tx *Tx) error {
		for _, c := range candidates {
			tx.mark(tree.DismissedDir, c.Marks)
		}
		return tx.Commit(tx.User(), Message("dismiss", "Dismiss "+Count(len(candidates), "candidate")), "")
	})
	return err
}

// Learn makes notes of the candidates that are certain, in one commit, and returns how many are new.
func (s Store) Learn(ctx context.Context, candidates []sessions.Candidate) (learned int, err error) {
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(c sessions.Candidate) bool { return !c.Certain })
	if len(candidates) == 0 {
		return 0, nil
	}
	_, err = s.Update(ctx, func(tx *Tx) error {
		var notes []*tree.Note
		claims := map[string]*claim.Index[*tree.Note]{} // by project; the reader knows only the notes that were there before
		for _, c := range candidates {
			note, err := tx.learn(c)
			if err != nil {
				return err
			} else if note == nil {
				continue
			}
			claims[c.ProjectID], notes = cmp.Or(claims[c.ProjectID], &claim.Index[*tree.Note]{}), append(notes, note)
			claims[c.ProjectID].Add(note, claim.Of(note))
			for rival := range claims[c.ProjectID].Rivals(note) {
				tree.Dispute(note, rival)
			}
		}
		m := Message("learn", "Keep "+Count(len(notes), "standing instruction"))
		for _, note := range notes[:min(len(notes), MaxBodyLines)] {
			m.Body = append(m.Body, note.Title())
		}
		if learned = len(notes); learned == 1 {
			m = Message("learn", "Keep: "+notes[0].Title(), git.Trailer{Key: NoteTrailer, Value: notes[0].ID()})
		}
		return tx.Commit(Program, m, "")
	})
	return learned, err
}

// learn returns the new note, or nil if memory says so already or has been told not to.
func (tx *Tx) learn(c sessions.Candidate) (*tree.Note, error) {
	known, err := tx.Projects()
	at := slices.IndexFunc(known, func(p project.Project) bool { return p.Is(c.ProjectID) })
	if at < 0 {
		return nil, err
	}
	p := known[at]
	tx.mark(tree.AcceptedDir, c.Marks)
	if twin, err := tx.twin(p, c.Quote); twin != nil || err != nil {
		return nil, err
	}
	if exclusions, err := tx.main.Exclusions(); err != nil || claim.IsExcluded(exclusions, p.ID, c.Quote) {
		return nil, err
	}
	kind := tree.Classify(c.Quote, "")
	if kind == tree.Fact || kind == tree.Progress {
		kind = tree.Constraint
	}
	note, err := tx.newNote(p, Memo{Keys: Keys{Type: kind}, Said: c.RecordedAt}, markdown.Title(c.Quote), c.Quote)
	if err != nil {
		return nil, err
	}
	note.Front.SetList("sources", citationsOf(c))
	return note, errors.Join(tx.Furnish(p), tx.reconcile(note, nil, nil, &Outcome{}))
}

func setTime(note *tree.Note, key string, when time.Time) {
	if !when.IsZero() {
		note.Front.Set(key, when.Truncate(time.Second).Format(time.RFC3339))
	}
}
