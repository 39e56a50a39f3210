package recall

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"git-docmancer/tree"
	"git-docmancer/tree/internal/index"
	"git-docmancer/tree/team"
)

// ErrNoNote is the error of a name that stands for none.
var ErrNoNote = errors.New("no note is named")

// minPrefix is the fewest digits of an id that name a note.
const minPrefix = 4

// Find returns the one note that a name stands for: an address, an id or the
// start of one, a path in the store or within its scope, an exact title, or a key.
// Paths, titles and keys are looked for in reach, and ids everywhere.
func (r *Reader) Find(reach Reach, name string) (item Item, err error) {
	reach.History = true
	err = r.try(func() error {
		everywhere, inReach := r.notes.ShardNames(), r.shards(reach, mandatory, advisory, history, inbox)
		id := strings.ToLower(strings.TrimPrefix(name, tree.AddressPrefix))
		lookups := []func() ([]index.Group, error){func() ([]index.Group, error) { return r.notes.Find(byID+id, everywhere...) }}
		for _, file := range r.pathsFor(reach, name) {
			if !tree.IsMarkdown(file) {
				file += ".md"
			}
			lookups = append(lookups, func() ([]index.Group, error) { return r.notes.Get(file, shardsOfPath(file)...) })
		}
		lookups = append(lookups, func() ([]index.Group, error) { return r.notes.Find(byTitle+strings.ToLower(name), inReach...) })
		for _, project := range []string{reach.Project.Name, ""} { // a project's key hides a global one
			holders := slices.DeleteFunc([]string{mandatory.shard(project), advisory.shard(project)}, func(shard string) bool { return !slices.Contains(inReach, shard) })
			lookups = append(lookups, func() ([]index.Group, error) { return r.notes.Find(byKey+strings.ToLower(name), holders...) })
		}
		if len(id) >= minPrefix {
			lookups = append(lookups,
				func() ([]index.Group, error) { return r.notes.FindPrefix(byID+id, everywhere...) },
				func() ([]index.Group, error) { return r.notes.FindPrefix(byAlias+id, everywhere...) })
		}
		teams, err := r.teamScope(reach, mandatory, advisory, history)
		if reach.Scope == tree.TeamScope {
			lookups = nil
		}
		if lookups = append(lookups, teamLookups(teams, reach, name, id)...); err != nil {
			return err
		}
		for _, lookup := range lookups {
			switch items, err := r.itemsOf(lookup()); {
			case err != nil:
				return err
			case len(items) > 1:
				return ambiguous(name, items)
			case len(items) == 1:
				item = items[0]
				return nil
			}
		}
		return tree.Hint(fmt.Errorf("%w %q", ErrNoNote, name), "\"git docmancer list\" shows the ids and paths")
	})
	return item, err
}

func teamLookups(teams index.Scope, reach Reach, name, id string) (lookups []func() ([]index.Group, error)) {
	inner, _ := tree.Within(reach.Top(), filepath.Join(reach.Folder, name))
	for _, file := range []string{path.Join(team.Dir, name), path.Clean(name), inner} {
		lookups = append(lookups, func() ([]index.Group, error) {
			return teams.Index.Get(strings.TrimSuffix(file, ".md")+".md", teams.Shards...)
		})
	}
	lookups = append(lookups, func() ([]index.Group, error) { return teams.Index.Find(byTitle+strings.ToLower(name), teams.Shards...) })
	if len(id) >= minPrefix {
		lookups = append(lookups, func() ([]index.Group, error) { return teams.Index.FindPrefix(byID+id, teams.Shards...) })
	}
	return lookups
}

// pathsFor returns the paths of the store that a name could be.
func (r *Reader) pathsFor(reach Reach, name string) []string {
	for _, file := range []string{tree.Untilde(name), filepath.Join(reach.Folder, name)} {
		if rel, inside := tree.Within(r.home.Tree(), file); inside {
			name = rel
			break
		}
	}
	name = path.Clean(filepath.ToSlash(name))
	if reach.Project.Name == "" || reach.Scope == tree.GlobalScope {
		return []string{name}
	}
	return []string{path.Join(reach.Project.Dir(), name), name}
}

func ambiguous(name string, items []Item) error {
	const shown = 5
	slices.SortFunc(items, func(a, b Item) int { return cmp.Compare(a.Path, b.Path) })
	hint := "name one of them by its id or path:"
	for _, item := range items[:min(len(items), shown)] {
		hint += "\n  " + item.ID + "  " + item.Path
	}
	return tree.Hint(fmt.Errorf("%q names %d notes", name, len(items)), hint)
}

// Read is Find with the note's whole body. It prefers the file in the work tree,
// so the content hash is that of what an editor would open.
func (r *Reader) Read(reach Reach, name string) (Item, error) {
	item, err := r.Find(reach, name)
	if err != nil {
		return Item{}, err
	}
	if r.MarkStale(reach, item); item.Scope == tree.TeamScope {
		return r.readTeam(reach, item)
	}
	work, err := r.home.Repo().WorkTree()
	if err != nil {
		return Item{}, err
	}
	defer work.Close()
	data, err := work.Read(item.Path, tree.MaxNoteSize)
	if err != nil { // a writer is between its commit and the work tree, or the user has removed it
		store, err := r.snapshot()
		if err != nil {
			return Item{}, err
		}
		if data, err = store.Read(item.Path); err != nil {
			return Item{}, err
		}
	}
	current, note, err := noteItem(item.Path, data)
	if err != nil {
		return Item{}, fmt.Errorf("the store's %s %w", item.Path, err)
	}
	current.setID(item.ID)
	current.Muted, current.Conflicts, current.Stale, current.LearnedOn = item.Muted, item.Conflicts, item.Stale, item.LearnedOn
	current.Revision, current.RecordedAt, current.CreatedAt = item.Revision, item.RecordedAt, item.CreatedAt
	current.Excerpt, current.Body = Opening(current.Text, excerptSize), strings.TrimLeft(note.Body, "\n")
	return current, nil
}
