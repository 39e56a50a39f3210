package python

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"git-docmancer/git"
	"git-docmancer/journal"
	"git-docmancer/journal/forget"
	"git-docmancer/tree"
	"git-docmancer/tree/project"
)

// A Leftover is a file in the inbox or the trash that the Python docmancer kept in a project or in the home.
type Leftover struct {
	forget.Grave
	note   *tree.Note
	global bool
}

// Leftovers returns those in the home and in a project's top folder that have not been restored.
func Leftovers(store *tree.Snapshot, home tree.Home, top string) ([]Leftover, error) {
	var found []Leftover
	for _, root := range roots(home, top) {
		files, _ := fs.Glob(os.DirFS(root), "*/*.md") // the pattern is well formed
		for _, name := range files {
			kind := path.Dir(name)
			if kind != "trash" && kind != tree.Inbox {
				continue
			}
			file := filepath.Join(root, name)
			note, err := readNote(file)
			info, statErr := os.Stat(file)
			if err != nil || statErr != nil {
				continue
			}
			id := note.ID()
			if note.Path = path.Join(tree.Inbox, "-"); kind == "trash" {
				data, _ := tree.ReadNoteFile(strings.TrimSuffix(file, ".md") + ".manifest.json")
				note.Path = gjson.GetBytes(data, "original_relative_path").Str
			}
			note.Identify(id)
			if taken, err := journal.WasTakenIn(store, "python:"+id); err != nil {
				return nil, err
			} else if !taken {
				grave := forget.Grave{Token: id, Kind: tree.Forgotten(kind), Time: info.ModTime().UTC(), Title: note.Title(), Notes: []journal.NoteChange{}}
				found = append(found, Leftover{grave, note, root == string(home)})
			}
		}
	}
	return found, nil
}

// roots returns the folders in which it kept its files.
func roots(home tree.Home, top string) []string {
	return slices.Compact([]string{string(home), filepath.Join(top, ".docmancer")})
}

// IsGlobal reports whether the leftover belongs to no project.
func (l Leftover) IsGlobal() bool { return l.global }

// Restore copies a leftover into the store, under its own id: into the folder that it was in, or the inbox.
func (l Leftover) Restore(ctx context.Context, store journal.Store, seen project.Project) (done journal.Undone, err error) {
	done.Problems, err = store.Update(ctx, func(tx *journal.Tx) error {
		p, err := tx.Project(seen)
		if _, onceErr := tx.Once("python:"+l.Token, l.Token); err != nil || onceErr != nil {
			return cmp.Or(err, onceErr)
		}
		note, dir, name := *l.note, path.Dir(l.note.Path), strings.TrimSuffix(path.Base(l.note.Path), ".md")
		if !filepath.IsLocal(l.note.Path) || !tree.IsNotePath(l.note.Path) {
			if name = l.Title; dir != tree.Inbox {
				dir = "lessons"
			}
		}
		if p.ID != "" {
			dir = path.Join(p.Dir(), dir)
			note.Front.Set("scope", string(tree.ProjectScope))
		}
		note.Front.Set("project_id", p.ID)
		note.Front.Set("authority", tree.Advisory) // it may have come with a clone
		if note.Path, err = tx.FreePath(dir, name, l.Token); err != nil {
			return err
		}
		tx.Add(&note)
		done.Subject, done.Kept = "Restore: "+l.Title, []tree.Problem{}
		done.Changes = []journal.NoteChange{{Operation: "create", Title: l.Title, NoteRef: journal.NoteRef{ID: l.Token, After: note.Path}}}
		err = tx.Commit(tx.User(), journal.Message("restore", done.Subject, git.Trailer{Key: journal.NoteTrailer, Value: l.Token}), "")
		done.Commit = tx.Tip()
		return err
	})
	return done, err
}

// Files returns where it may hold copies of notes.
func Files(home tree.Home, top string) []string {
	files := []string{recordsDir(home), filepath.Join(string(home), "extracted"), filepath.Join(string(home), "memory.db"), home.State("laptop-memory")}
	for _, root := range roots(home, top) {
		files = append(files, journalFile(root), filepath.Join(root, "trash"), filepath.Join(root, tree.Inbox))
	}
	return files
}
