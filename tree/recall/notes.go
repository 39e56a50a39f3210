package recall

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"git-docmancer/git"
	"git-docmancer/tree"
	"git-docmancer/tree/internal/index"
	"git-docmancer/tree/project"
	"git-docmancer/tree/redact"
)

// schema is the version of what this package keeps in its indexes.
const schema = 1<<8 | redact.Version

func notesDir(home tree.Home) string { return home.Cache("index", "notes") }

// notesMeta is published with the index of notes.
type notesMeta struct {
	Commit     git.ID            `json:"commit"`
	Projects   []project.Project `json:"projects"`
	Exclusions string            `json:"exclusions"`           // their stamp
	Machines   map[string]string `json:"machines,omitempty"`   // their names, by id
	Muted      map[string]bool   `json:"muted,omitempty"`      // by id
	Unreadable map[string]string `json:"unreadable,omitempty"` // the cause, by path
}

// A class of notes has a shard in each project, so that no search has to filter.
type class string

const (
	advisory  class = "advisory"
	mandatory class = "mandatory"
	history   class = "history" // superseded or archived
	inbox     class = "inbox"
)

func (c class) shard(project string) string { return string(c) + "/" + project }

func classOf(item Item) class {
	switch {
	case tree.InInbox(item.Path):
		return inbox
	case item.Status != tree.Active:
		return history
	case item.Authority == tree.Mandatory:
		return mandatory
	default:
		return advisory
	}
}

func shardsOfPath(path string) []string {
	name := tree.ProjectOf(path)
	return []string{advisory.shard(name), mandatory.shard(name), history.shard(name), inbox.shard(name)}
}

// The kinds of name that a note is found by.
const (
	byID    = "id:"
	byAlias = "alias:"
	byTitle = "title:"
	byKey   = "key:"
	byClaim = "claim:" // the id in its file, which another file may hold too
)

// IndexNotes brings the index of notes up to main.
func IndexNotes(ctx context.Context, home tree.Home) error {
	return update(ctx, home, notesDir(home), func(x *index.Index, meta *notesMeta) (bool, error) {
		tip, err := home.Tip(ctx)
		if err != nil || tip == meta.Commit {
			return false, err
		}
		return true, catchUp(ctx, home, x, meta, tip)
	})
}

// A noteUpdate collects changed notes by the id that they claim. Of files that
// claim one id the oldest keeps it, and the others take that of their path.
type noteUpdate struct {
	ctx    context.Context
	home   tree.Home
	x      *index.Index
	meta   *notesMeta
	store  *tree.Snapshot
	claims map[string][]pendingNote
}

type pendingNote struct {
	Item
	aliases []string
}

// take removes the note at a path from the index, and returns when it was created.
func (u *noteUpdate) take(path string) (time.Time, error) {
	groups, err := u.x.Get(path, shardsOfPath(path)...)
	old, err := itemsOf(groups, err)
	if err != nil || len(old) == 0 {
		return time.Time{}, err
	}
	if claim := groups[0].Stamp; u.claims[claim] == nil {
		u.claims[claim] = []pendingNote{} // a copy may now have the id to itself
	}
	return old[0].CreatedAt, u.x.Remove(path, shardsOfPath(path)...)
}

// added returns when a path was last added.
func (u *noteUpdate) added(path string) (time.Time, error) {
	log, err := u.home.Repo().Log(u.ctx, "--diff-filter=A", "--max-count=1", string(u.store.Commit), "--", path)
	if len(log) == 0 {
		return time.Time{}, err
	}
	return log[0].Time, err
}

func (u *noteUpdate) apply(path string, r revision) error {
	delete(u.meta.Unreadable, path)
	if !r.isNew {
		created, err := u.take(path)
		if err != nil {
			return err
		}
		if r.created.IsZero() {
			r.created = created
		}
	}
	if r.blob == "" {
		return nil
	}
	data, err := u.store.Objects.Read(r.blob)
	if err != nil {
		return err
	}
	item, note, err := noteItem(path, data)
	if err != nil {
		if u.meta.Unreadable == nil {
			u.meta.Unreadable = map[string]string{}
		}
		u.meta.Unreadable[path] = err.Error()
	} else if item.Text != "" {
		if r.created.IsZero() { // it has been no note so far, as a scaffold is not
			if r.created, err = u.added(path); err != nil {
				return err
			}
		}
		var secrets redact.Counter // plain Git lets anything into the store
		item.Title, item.Text = secrets.Text(item.Title), secrets.Text(item.Text)
		item.Revision, item.RecordedAt, item.CreatedAt = r.commit, r.recorded, r.created
		u.claims[item.ID] = append(u.claims[item.ID], pendingNote{item, note.Front.List("aliases")})
	}
	return nil
}

func (u *noteUpdate) finish() error {
	indexed := u.x.ShardNames()
	claims := slices.Sorted(maps.Keys(u.claims))
	for _, claim := range claims {
		groups, err := u.x.Find(byClaim+claim, indexed...)
		rivals, err := itemsOf(groups, err)
		if err != nil {
			return err
		}
		for i, rival := range rivals {
			note := pendingNote{Item: rival}
			note.Excerpt = ""
			for _, name := range groups[i].Names {
				if alias, found := strings.CutPrefix(name, byAlias); found {
					note.aliases = append(note.aliases, alias)
				}
			}
			u.claims[claim] = append(u.claims[claim], note)
			if err := u.x.Remove(rival.Path, shardsOfPath(rival.Path)...); err != nil {
				return err
			}
		}
	}
	for _, claim := range claims {
		notes := u.claims[claim]
		slices.SortFunc(notes, func(a, b pendingNote) int {
			return cmp.Or(a.CreatedAt.Compare(b.CreatedAt), len(a.Path)-len(b.Path), cmp.Compare(a.Path, b.Path))
		})
		for i, note := range notes {
			if note.setID(claim); i > 0 {
				note.setID(tree.PathID(note.Path))
			}
			if err := u.x.Add(classOf(note.Item).shard(note.Project), note.group(claim)); err != nil {
				return err
			}
		}
		delete(u.claims, claim)
	}
	return nil
}

func (n pendingNote) group(claim string) index.Group {
	names := []string{byID + n.ID, byClaim + claim, byTitle + strings.ToLower(n.Title)}
	if n.Key != "" {
		names = append(names, byKey+strings.ToLower(n.Key))
	}
	for _, alias := range n.aliases {
		names = append(names, byAlias+strings.ToLower(alias))
	}
	return index.Group{Key: n.Path, Stamp: claim, Names: names, Docs: []index.Doc{n.doc(headingOf(n.Item, n.Context, n.Tags))}}
}

// headingOf returns the words that find a note besides those of its text.
func headingOf(item Item, context string, tags []string) string {
	return strings.Join(append([]string{item.Title, context}, tags...), "\n")
}
