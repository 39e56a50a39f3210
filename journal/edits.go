package journal

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"git-docmancer/git"
	"git-docmancer/tree"
	"git-docmancer/tree/redact"
)

// TakeInEdits commits, as the user's, all that they have changed in the work
// tree. It comes before any other change of the transaction.
func (tx *Tx) TakeInEdits() error {
	if tx.base == "" { // adoption has taken everything
		return nil
	}
	dirty, err := tx.work.Dirty(tx.ctx)
	if err != nil {
		return err
	}
	return tx.takeIn(dirty)
}

// collisions returns the files that the transaction changes, and the user has too.
func (tx *Tx) collisions() ([]string, error) {
	if tx.work == nil {
		return nil, nil
	}
	changes, err := tx.workTreeChanges()
	var paths []string
	for _, change := range changes {
		if tx.canTake(change.Path) && !tx.work.Holds(change.Path, change.Old, change.New) {
			paths = append(paths, change.Path)
		}
	}
	return paths, err
}

// canTake reports whether a path is Markdown that the transaction has not looked at yet.
func (tx *Tx) canTake(path string) bool {
	_, taken := tx.taken[path]
	return tree.IsMarkdown(path) && !taken
}

func (tx *Tx) takeIn(paths []string) error {
	message := git.Message{Trailers: []git.Trailer{{Key: ActionTrailer, Value: "edit"}}}
	changes, err := tx.stageFiles(paths)
	if err != nil || len(changes) == 0 {
		return err
	}
	for _, change := range changes[:min(len(changes), MaxBodyLines)] {
		verb := "Edit"
		if change.Old == "" {
			verb = "Add"
		} else if change.New == "" {
			verb = "Delete"
		}
		message.Body = append(message.Body, verb+" "+change.Path)
	}
	if message.Subject = "Edit " + Count(len(changes), "file") + " by hand"; len(changes) == 1 {
		message.Subject, message.Body = message.Body[0]+" by hand", nil
	}
	return tx.Commit(tx.User(), message, "")
}

// stageFiles puts the work tree's version of Markdown files into the next
// commit, byte for byte. One that cannot be taken is named, and left as it is.
func (tx *Tx) stageFiles(paths []string) ([]git.Change, error) {
	var changes []git.Change
	for _, path := range paths {
		if !tx.canTake(path) {
			continue
		}
		old, err := tx.main.Objects.Lookup(tx.main.Root, path)
		if err != nil {
			return nil, err
		}
		data, err := tx.work.Read(path, tree.MaxNoteSize)
		if err == nil {
			err = fitToCommit(path, data)
		}
		switch {
		case errors.Is(err, fs.ErrNotExist):
			tx.Delete(path)
		case err != nil:
			problem := tree.NewProblem(filepath.Join(tx.store.Home.Tree(), path), err)
			problem.Cause += "; it was left uncommitted"
			tx.problems, tx.taken[path] = append(tx.problems, problem), old
			continue
		default:
			tx.Put(path, data)
		}
		if tx.taken[path] = tx.edits[path]; tx.edits[path] != old {
			changes = append(changes, git.Change{Path: path, Old: old, New: tx.edits[path]})
		}
	}
	return changes, nil
}

func fitToCommit(path string, data []byte) error {
	note, err := tree.ParseNote(path, data)
	if err != nil {
		return err
	}
	text := note.String()
	if clean, secrets := redact.Text(text); secrets > 0 {
		lines := strings.Split(clean, "\n")
		return fmt.Errorf("holds a secret near line %d", 1+slices.IndexFunc(lines, func(line string) bool {
			return strings.Contains(line, redact.Mark) && !strings.Contains(text, line)
		}))
	}
	return nil
}
