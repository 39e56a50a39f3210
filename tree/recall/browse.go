package recall

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"git-docmancer/tree"
	"git-docmancer/tree/team"
)

// A Folder is one level of the tree of notes.
type Folder struct {
	Folders []string `json:"folders"` // their paths
	Notes   []Item   `json:"notes"`
	More    int      `json:"more"` // files that the limit left out
}

// Browse returns what lies directly in a folder of the store, or of the team's notes, with at most limit notes.
func (r *Reader) Browse(reach Reach, dir string, limit int) (folder Folder, err error) {
	top, isTeam := r.home.Tree(), team.IsNote(path.Join(dir, "note.md"))
	if isTeam {
		top = reach.Top()
	}
	var entries []fs.DirEntry
	root, err := os.OpenRoot(top)
	if err == nil {
		defer root.Close()
		entries, err = fs.ReadDir(root.FS(), cmp.Or(filepath.ToSlash(dir), "."))
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Folder{}, err
	}
	reach.History = true
	err = r.try(func() error {
		folder = Folder{Folders: []string{}, Notes: []Item{}}
		teams, err := r.teamScope(reach, mandatory, advisory, history)
		for i := 0; i < len(entries) && err == nil; i++ {
			var notes []Item
			switch name := path.Join(dir, entries[i].Name()); {
			case strings.HasPrefix(path.Base(name), "."):
			case entries[i].IsDir():
				folder.Folders = append(folder.Folders, name)
			case !tree.IsNotePath(name) && !team.IsNote(name):
			case len(folder.Notes) == limit:
				folder.More++
			case isTeam:
				notes, err = r.itemsOf(teams.Index.Get(name, teams.Shards...))
			default:
				notes, err = r.itemsOf(r.notes.Get(name, shardsOfPath(name)...))
			}
			folder.Notes = append(folder.Notes, notes...)
		}
		return err
	})
	return folder, err
}

// Disputed returns the store's notes in reach that others contradict, in order of path.
func (r *Reader) Disputed(reach Reach) (items []Item, err error) {
	err = r.try(func() error {
		items, err = r.itemsOf(r.notes.Find(inDispute, r.shards(reach, mandatory, advisory)...))
		return err
	})
	for i := range items { // a hand's edit may have left the mark on one side alone
		rivals, rivalsErr := r.Rivals(items[i])
		items, err = append(items, rivals...), cmp.Or(err, rivalsErr)
	}
	slices.SortFunc(items, func(a, b Item) int { return cmp.Compare(a.Path, b.Path) })
	return slices.CompactFunc(items, func(a, b Item) bool { return a.Path == b.Path }), err
}
