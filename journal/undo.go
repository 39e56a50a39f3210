package journal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"git-docmancer/git"
	"git-docmancer/tree"
	"git-docmancer/tree/recall"
)

// An Undo chooses the journal entry to take back.
type Undo struct {
	Revision string // "" for the last that is not undone, with the rest of its harvest
	Harvest  bool   // the whole harvest that the entry belongs to; without a revision, the last
}

// Undone says what was taken back.
type Undone struct {
	Subject  string         `json:"subject"`
	Commit   git.ID         `json:"revision_id"`
	Changes  []NoteChange   `json:"changes"`
	Kept     []tree.Problem `json:"kept"`               // the notes that were left as they are, and why
	Proposal string         `json:"proposal,omitempty"` // its id, if it waits for the user
	Problems []tree.Problem `json:"-"`
}

var errNothingLeft = errors.New("there is nothing left to take back")

// Undo commits the reverse of a journal entry. What has been changed since stays.
func (s Store) Undo(ctx context.Context, undo Undo) (Undone, error) {
	entries, err := s.entries(ctx, undo)
	if err != nil {
		return Undone{}, err
	}
	m := Message("undo", "Undo: "+entries[0].Subject)
	if len(entries) > 1 {
		m.Subject = "Undo a harvest of " + Count(len(entries), "agent")
	}
	return s.Revert(ctx, entries, "", m)
}

// entries returns the commits that an Undo is about, newest first.
func (s Store) entries(ctx context.Context, undo Undo) ([]git.LogEntry, error) {
	var wanted git.ID
	var err error
	if undo.Revision != "" && s.Home.HasStore() {
		if wanted, err = s.Home.Repo().Resolve(ctx, undo.Revision); wanted == "" {
			return nil, cmp.Or(err, tree.Hint(fmt.Errorf("the store has no revision %q", undo.Revision), `"git docmancer timeline" shows the journal`))
		}
	}
	var run []git.LogEntry // the merges of one harvest, or one other entry
	found, undone := false, map[string]bool{}
	for entry, err := range History(ctx, s.Home) {
		if err != nil {
			return nil, err
		}
		harvest := entry.Trailer(HarvestTrailer)
		if len(run) > 0 && (harvest == "" || harvest != run[0].Trailer(HarvestTrailer)) {
			if found {
				break
			}
			run = nil
		}
		if entry.ID == wanted && !undo.Harvest {
			return []git.LogEntry{entry}, nil
		}
		run = append(run, entry)
		isOpen := !undone[string(entry.ID)] && entry.Trailer(ActionTrailer) != "undo" && (harvest != "" || !undo.Harvest)
		found = found || entry.ID == wanted || wanted == "" && isOpen && isUsers(entry)
		for _, trailer := range entry.Trailers {
			undone[trailer.Value] = undone[trailer.Value] || trailer.Key == undoesTrailer && !undone[string(entry.ID)]
		}
	}
	if !found && wanted != "" {
		return nil, tree.Hint(fmt.Errorf("%s is no entry of the journal", undo.Revision), `"git docmancer timeline" shows those`)
	} else if !found {
		return nil, errors.New("there is nothing to undo")
	}
	return run, nil
}

// isUsers reports whether an entry changed anything that the user sees.
func isUsers(entry git.LogEntry) bool {
	return !slices.Contains([]string{"init", "adopt", "project", "machine", tree.SyncAction}, entry.Trailer(ActionTrailer)) && slices.ContainsFunc(entry.Changes, func(change git.Change) bool {
		return tree.IsMarkdown(change.Path) || slices.Contains([]string{tree.MutedDir, tree.TombstonesDir, tree.DismissedDir}, path.Dir(change.Path))
	})
}

// Revert commits the reverse of consecutive entries, newest first. With the id of a note, it is about that note alone.
func (s Store) Revert(ctx context.Context, entries []git.LogEntry, only string, m git.Message) (result Undone, err error) {
	for _, entry := range entries {
		if only == "" {
			m.Trailers = append(m.Trailers, git.Trailer{Key: undoesTrailer, Value: string(entry.ID)})
		}
	}
	problems, err := s.Update(ctx, func(tx *Tx) error {
		r := &reversal{Tx: tx, only: only, notes: map[string]*reversed{}}
		if err := errors.Join(tx.TakeInEdits(), r.load(entries[len(entries)-1].Parent, entries[0].ID)); err != nil {
			return err
		}
		before := tx.main
		if err := r.run(); err != nil {
			return err
		}
		proposal, err := tx.Offer(m, func() error {
			if tx.main == before && len(r.kept) > 0 {
				return fmt.Errorf("nothing can be taken back: %s %s", r.kept[0].Path, r.kept[0].Cause)
			} else if tx.main == before {
				return fmt.Errorf("%w of %s", errNothingLeft, entries[0].ID.Short())
			}
			changes, err := tx.main.Objects.Diff(before.Root, tx.main.Root)
			result = Undone{Subject: m.Subject, Commit: tx.Tip(), Kept: append([]tree.Problem{}, r.kept...)}
			if err == nil {
				result.Changes, err = NoteChanges(tx.main.Objects, changes)
			}
			return err
		})
		result.Proposal = proposal
		return err
	})
	if result.Problems = problems; err != nil || s.DryRun {
		return result, err
	}
	return result, recall.Reconsider(ctx, s.Home)
}
