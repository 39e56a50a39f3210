package draft

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"git-docmancer/git"
	"git-docmancer/tree"
)

// ErrChanged says that someone else wrote a file after it was opened.
var ErrChanged = errors.New("changed since the plan was made")

// Saved is the outcome of Save.
type Saved struct {
	Backup  string // the folder with the files as they were; "" if none existed
	Refused map[*File]error
}

// Save writes the changed files. One that fails does not stop the others.
func (s *Set) Save(ctx context.Context) (Saved, error) {
	saved := Saved{Refused: map[*File]error{}}
	changed := s.Changed()
	if len(changed) == 0 {
		return saved, nil
	}
	if err := os.MkdirAll(s.home.State(), 0o700); err != nil {
		return saved, err
	}
	lock, err := git.Acquire(ctx, s.home.State("connected.lock"))
	if err != nil {
		return saved, err
	}
	defer lock.Release()
	w := writer{home: s.home, ledger: readLedger(s.home)}
	for _, file := range changed {
		if !slices.Equal(w.ledger.Files[file.target].Users, s.ledger.Files[file.target].Users) {
			saved.Refused[file] = ErrChanged
		} else if err := w.save(file); err != nil {
			saved.Refused[file] = err
		}
	}
	saved.Backup = w.backup
	return saved, w.ledger.write(s.home)
}

type writer struct {
	home   tree.Home
	ledger ledger
	backup string
}

func (w *writer) save(f *File) error {
	if f.Content != f.Before {
		if err := w.backUp(f); err != nil {
			return err
		}
		// Last of all, to give a running agent the least time to write in between.
		if now, err := read(f.target); err != nil {
			return err
		} else if now != f.Before || Resolve(f.Path) != f.target {
			return ErrChanged
		}
		if err := w.put(f); err != nil {
			return err
		}
	}
	if w.ledger.Files[f.target] = f.Record; len(f.Users) == 0 {
		delete(w.ledger.Files, f.target)
	}
	return nil
}

func (w *writer) backUp(f *File) (err error) {
	if !f.Before.Exists {
		return nil
	}
	if w.backup == "" {
		backups := w.home.State("backups")
		if err := os.MkdirAll(backups, 0o700); err != nil {
			return err
		}
		if w.backup, err = os.MkdirTemp(backups, time.Now().UTC().Format("20060102T150405Z-")); err != nil {
			return err
		}
	}
	name := strings.TrimPrefix(tree.Tilde(f.Path), "~")
	return git.WriteFile(filepath.Join(w.backup, name[len(filepath.VolumeName(name)):]), []byte(f.Before.Text))
}

func (w *writer) put(f *File) error {
	if !f.Exists {
		return w.remove(f.target)
	}
	for dir := filepath.Dir(f.target); isMissing(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if !slices.Contains(w.ledger.Folders, dir) {
			w.ledger.Folders = append(w.ledger.Folders, dir)
		}
	}
	old, statErr := os.Stat(f.target)
	if err := git.WriteFile(f.target, []byte(f.Text)); err != nil {
		return err
	}
	if statErr == nil {
		return os.Chmod(f.target, old.Mode().Perm())
	}
	return nil
}

// remove deletes a file, and then the empty folders above it that we created or
// that bear our name.
func (w *writer) remove(path string) error {
	if err := os.Remove(path); err != nil {
		return err
	}
	for dir := filepath.Dir(path); ; dir = filepath.Dir(dir) {
		ours := slices.Contains(w.ledger.Folders, dir) || dir == filepath.Dir(path) && strings.HasPrefix(filepath.Base(dir), "docmancer")
		if !ours || os.Remove(dir) != nil {
			return nil //nolint:nilerr // the folder holds someone else's files
		}
		w.ledger.Folders = slices.DeleteFunc(w.ledger.Folders, func(made string) bool { return made == dir })
	}
}

func isMissing(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}
