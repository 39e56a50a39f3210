package recall

import (
	"cmp"
	"context"
	"errors"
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
const schema = 3<<8 | redact.Version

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

	inDispute = "disputed" // the name of all whose file says so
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
	claims map[string][]claimant

	// unrivalled has the ids that went straight into an index that was empty, which
	// keeps a rebuild from holding every note in memory. Otherwise it is nil.
	unrivalled map[string]bool
}

// A claimant is a note as it will be indexed, unless an older one has its id.
type claimant struct {
	index.Group
	shard string
}

type pendingNote struct {
	Item
	aliases []string
}

func (n pendingNote) claimant(claim string) claimant {
	return claimant{n.group(claim), classOf(n.Item).shard(n.Project)}
}

// take removes the note at a path from the index, and returns when it was created.
func (u *noteUpdate) take(path string) (time.Time, error) {
	groups, err := u.x.Get(path, shardsOfPath(path)...)
	old, err := itemsOf(groups, err)
	if err != nil || len(old) == 0 {
		return time.Time{}, err
	}
	if claim := groups[0].Stamp; u.claims[claim] == nil {
		u.claims[claim] = []claimant{} // a copy may now have the id to itself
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

// applyAll reads the notes in batches, which spares a round trip to git for each.
func (u *noteUpdate) applyAll(revisions map[string]revision) error {
	const batch = 256
	if len(u.x.ShardNames()) == 0 {
		u.unrivalled = map[string]bool{}
	}
	for paths := range slices.Chunk(slices.Sorted(maps.Keys(revisions)), batch) {
		var blobs []git.ID
		for _, path := range paths {
			blobs = append(blobs, revisions[path].blob)
		}
		contents, err := u.store.Objects.ReadAll(blobs, tree.MaxNoteSize)
		for i := 0; i < len(paths) && err == nil; i++ {
			if contents[i] == nil && blobs[i] != "" { // this says what is wrong with it
				contents[i], err = u.store.Objects.Read(blobs[i])
			}
			if err == nil {
				err = u.apply(paths[i], revisions[paths[i]], contents[i])
			}
		}
		if err != nil {
			return err
		}
	}
	return u.finish()
}

func (u *noteUpdate) apply(path string, r revision, data []byte) error {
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
		item.Revision, item.RecordedAt, item.CreatedAt = r.commit, cmp.Or(item.RecordedAt, r.recorded), r.created
		c := pendingNote{item, note.Front.List("aliases")}.claimant(item.ID)
		if u.unrivalled != nil && !u.unrivalled[item.ID] {
			u.unrivalled[strings.Clone(item.ID)] = true
			return u.x.Add(c.shard, c.Group)
		}
		u.claims[item.ID] = append(u.claims[item.ID], c)
	}
	return nil
}

func (u *noteUpdate) finish() error {
	indexed, err := u.indexedClaimants()
	if err != nil {
		return err
	}
	var all []claimant
	for claim, claimants := range u.claims {
		rivals := indexed[claim]
		for _, rival := range rivals {
			claimants, err = append(claimants, claimant{Group: rival}), errors.Join(err, u.x.Remove(rival.Key, shardsOfPath(rival.Key)...))
		}
		if err == nil && (len(claimants) > 1 || len(rivals) > 0) {
			err = settleClaim(claim, claimants)
		}
		if err != nil {
			return err
		}
		all = append(all, claimants...)
	}
	clear(u.claims)
	slices.SortFunc(all, func(a, b claimant) int { return cmp.Compare(a.Key, b.Key) })
	for i, note := range all {
		if err := u.x.Add(note.shard, note.Group); err != nil {
			return err
		}
		all[i] = claimant{}
	}
	return nil
}

// indexedClaimants returns, by id, the notes of the index that have one which is claimed.
// Where that is less work than a look-up of each id in each shard, it reads them all.
func (u *noteUpdate) indexedClaimants() (map[string][]index.Group, error) {
	const lookupsPerRead = 10
	shards, notes := u.x.ShardNames(), 0
	for _, shard := range shards {
		notes += u.x.Count(shard)
	}
	found := map[string][]index.Group{}
	if len(u.claims)*len(shards) > lookupsPerRead*notes {
		groups, err := u.x.Groups(shards...)
		for _, group := range groups {
			found[group.Stamp] = append(found[group.Stamp], group)
		}
		return found, err
	}
	for claim := range u.claims {
		groups, err := u.x.Find(byClaim+claim, shards...)
		if err != nil {
			return nil, err
		} else if groups != nil {
			found[claim] = groups
		}
	}
	return found, nil
}

// settleClaim leaves an id to the oldest of its claimants.
func settleClaim(claim string, claimants []claimant) error {
	notes := make([]pendingNote, len(claimants))
	for i, c := range claimants {
		var err error
		if notes[i].Item, err = itemOf(c.Docs[0]); err != nil {
			return err
		}
		for _, name := range c.Names {
			if alias, found := strings.CutPrefix(name, byAlias); found {
				notes[i].aliases = append(notes[i].aliases, alias)
			}
		}
	}
	slices.SortFunc(notes, func(a, b pendingNote) int {
		return cmp.Or(a.CreatedAt.Compare(b.CreatedAt), len(a.Path)-len(b.Path), cmp.Compare(a.Path, b.Path))
	})
	for i, note := range notes {
		if note.setID(claim); i > 0 {
			note.setID(tree.PathID(note.Path))
		}
		claimants[i] = note.claimant(claim)
	}
	return nil
}

func (n pendingNote) group(claim string) index.Group {
	names := []string{byID + n.ID, byClaim + claim, byTitle + strings.ToLower(n.Title)}
	if n.Key != "" {
		names = append(names, byKey+strings.ToLower(n.Key))
	}
	if len(n.Conflicts) > 0 {
		names = append(names, inDispute)
	}
	for _, alias := range n.aliases {
		names = append(names, byAlias+strings.ToLower(alias))
	}
	return index.Group{Key: n.Path, Stamp: claim, Names: names, Docs: []index.Doc{n.doc(headingOf(n.Item, n.Context, n.Tags))}}
}

// headingOf returns the words that find a note besides those of its text.
func headingOf(item Item, context string, tags []string) string {
	key := ""
	if item.Note != nil {
		key = item.Key
	}
	return strings.Join(append([]string{item.Title, context, key}, tags...), "\n")
}
