package recall

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"git-docmancer/git"
	"git-docmancer/tree"
	"git-docmancer/tree/evidence"
	"git-docmancer/tree/internal/index"
	"git-docmancer/tree/model"
	"git-docmancer/tree/project"
	"git-docmancer/tree/team"
)

// A Reader sees the store as main stood when it was opened. It takes no lock and
// writes nothing. It is not safe for concurrent use.
type Reader struct {
	ctx      context.Context
	home     tree.Home
	notes    *index.Index
	meta     notesMeta
	evidence *index.Index // nil until it is needed
	team     *index.Index // likewise
	teamMeta teamMeta
	rebuilt  bool // whether the published indexes were given up
	behind   bool
	damaged  bool // whether there was none to use, though there is something to index

	store   *tree.Snapshot // nil until a backing is needed
	machine string

	model      *model.Model // likewise, and if there is none
	modelFault error
}

// Open starts reading. Without a store, memory is empty.
func Open(ctx context.Context, home tree.Home) (*Reader, error) {
	r := &Reader{ctx: ctx, home: home, machine: home.Machine()}
	if err := r.try(func() error { return nil }); err != nil {
		return nil, err
	}
	return r, nil
}

// Close releases the indexes.
func (r *Reader) Close() {
	for _, x := range []*index.Index{r.notes, r.evidence, r.team} {
		if x != nil {
			x.Close()
		}
	}
	if r.store != nil {
		r.store.Objects.Close()
	}
	r.model.Close()
	r.notes, r.evidence, r.team, r.store, r.model = nil, nil, nil, nil, nil
}

func (r *Reader) openModel() *model.Model {
	if r.model == nil {
		r.model, r.modelFault = model.Open(r.home)
	}
	return r.model
}

// Fault returns what the Reader had to do without, if the user should know of it.
func (r *Reader) Fault() error {
	if r.modelFault == nil && r.damaged {
		return errors.New("the index is missing or damaged, and is being rebuilt")
	}
	return r.modelFault
}

// Behind reports whether the Reader had to work around an index that is out of
// date, missing or damaged. Refresh spares the next one that work.
func (r *Reader) Behind() bool { return r.behind }

// Commit returns the commit of main that is read.
func (r *Reader) Commit() git.ID { return r.meta.Commit }

// Projects returns the store's projects.
func (r *Reader) Projects() []project.Project { return r.meta.Projects }

// try runs work on the indexes. If a writer has just replaced them it opens them
// again, and if they are damaged it builds what it needs in memory.
func (r *Reader) try(work func() error) error {
	const attempts = 4
	for attempt := 1; ; attempt++ {
		err := r.openNotes()
		if err == nil {
			err = work()
		}
		if err != nil {
			r.Close()
		}
		if !errors.Is(err, index.ErrUnusable) || r.rebuilt {
			return err
		}
		r.rebuilt = attempt == attempts-1
	}
}

func (r *Reader) openNotes() error {
	if r.notes != nil {
		return nil
	}
	// The index is read before main, which moves first, so it is never the newer of the two.
	r.notes, r.meta = index.New(notesDir(r.home), schema), notesMeta{}
	if !r.rebuilt {
		r.notes, _ = index.Open(notesDir(r.home), schema, &r.meta)
	}
	tip, err := r.home.Tip(r.ctx)
	if err != nil || tip == r.meta.Commit {
		return err
	}
	r.behind, r.damaged = true, r.damaged || r.meta.Commit == ""
	return catchUp(r.ctx, r.home, r.notes, &r.meta, tip)
}

func (r *Reader) openEvidence(reach Reach) error {
	if r.evidence != nil {
		return nil
	}
	published, meta := false, evidenceMeta{}
	if r.evidence = index.New(evidenceDir(r.home), schema); !r.rebuilt {
		r.evidence, published = index.Open(evidenceDir(r.home), schema, &meta)
	}
	if published && meta.Exclusions == r.meta.Exclusions {
		return nil
	}
	stamps, err := evidence.List(r.home)
	if err != nil || len(stamps) == 0 {
		return err
	}
	r.behind, r.damaged = true, r.damaged || !published
	exclusions, err := r.home.Exclusions(r.ctx)
	if err != nil {
		return err
	}
	maps.DeleteFunc(stamps, func(key evidence.Key, _ string) bool { return !reach.All && key.Project() != reach.Project.ID })
	_, err = syncEvidence(r.ctx, r.home, r.evidence, stamps, exclusions, true)
	return err
}

// A Reach is what recall may see: global notes, and those of one project or of all.
type Reach struct {
	project.Place
	Project project.Project // the zero value where no project is known
	All     bool
	Scope   tree.Scope // "" for any
	History bool       // whether superseded and archived notes count
	Inbox   bool       // whether List shows the notes that wait for review, in place of the others
}

// Reach returns the reach of a place.
func (r *Reader) Reach(at project.Place) (Reach, error) {
	registry, err := project.Load(r.home)
	if err != nil {
		return Reach{}, err
	}
	p, _, err := registry.Find(r.ctx, at.Location, r.meta.Projects)
	p.Name = r.projectName(p.ID) // the store's, which is unique
	return Reach{Place: at, Project: p}, err
}

func (r *Reader) projectName(id string) string {
	if i := slices.IndexFunc(r.meta.Projects, func(p project.Project) bool { return p.ID == id }); i >= 0 {
		return r.meta.Projects[i].Name
	}
	return ""
}

func (r *Reader) projectID(name string) string {
	if i := slices.IndexFunc(r.meta.Projects, func(p project.Project) bool { return p.Name == name }); i >= 0 {
		return r.meta.Projects[i].ID
	}
	return ""
}

// shards returns the shards of notes of the classes that are in reach.
func (r *Reader) shards(reach Reach, classes ...class) []string {
	return slices.DeleteFunc(r.notes.ShardNames(), func(shard string) bool {
		kind, name, _ := strings.Cut(shard, "/")
		switch {
		case !slices.Contains(classes, class(kind)) || class(kind) == history && !reach.History || reach.Scope == tree.TeamScope:
			return true
		case name == "":
			return reach.Scope == tree.ProjectScope
		default:
			return reach.Scope == tree.GlobalScope || !reach.All && name != reach.Project.Name
		}
	})
}

func (r *Reader) itemsOf(groups []index.Group, err error) ([]Item, error) {
	items, err := itemsOf(groups, err)
	for _, item := range items {
		err = errors.Join(err, r.complete(item))
	}
	return items, err
}

// List returns the notes in reach, in order of path.
func (r *Reader) List(reach Reach) (items []Item, err error) {
	err = r.try(func() error {
		classes := []class{mandatory, advisory, history}
		if reach.Inbox {
			classes = []class{inbox}
		}
		items, err = r.groups(reach, classes...)
		return err
	})
	slices.SortFunc(items, func(a, b Item) int { return cmp.Compare(a.Path, b.Path) })
	return items, err
}

// Counts are the numbers of notes.
type Counts struct {
	Active    int            `json:"active"`
	Global    int            `json:"global"`
	Mandatory int            `json:"mandatory"`
	Inactive  int            `json:"inactive"` // superseded or archived
	Inbox     int            `json:"inbox"`
	Team      int            `json:"team"`     // in this checkout
	Projects  map[string]int `json:"projects"` // active, by name
}

// Count counts the store's notes, and names the files that cannot be read as one.
func (r *Reader) Count(reach Reach) (Counts, []tree.Problem) {
	counts := Counts{Projects: map[string]int{}}
	for _, shard := range r.notes.ShardNames() {
		kind, name, _ := strings.Cut(shard, "/")
		count := r.notes.Count(shard)
		switch class(kind) {
		case history:
			counts.Inactive += count
			continue
		case inbox:
			counts.Inbox += count
			continue
		case mandatory:
			counts.Mandatory += count
		case advisory:
		}
		if counts.Active += count; name == "" {
			counts.Global += count
		} else {
			counts.Projects[name] += count
		}
	}
	var problems []tree.Problem
	if err := r.try(func() error { return r.openTeam(reach) }); err != nil {
		problems = append(problems, tree.NewProblem(team.Dir, err))
	} else {
		counts.Team = r.team.Count(string(advisory)) + r.team.Count(string(mandatory))
	}
	for _, path := range slices.Sorted(maps.Keys(r.teamMeta.Unreadable)) {
		problems = append(problems, tree.Problem{Path: path, Cause: r.teamMeta.Unreadable[path]})
	}
	for _, path := range slices.Sorted(maps.Keys(r.meta.Unreadable)) {
		problems = append(problems, tree.Problem{Path: tree.Tilde(r.home.Tree()) + "/" + path, Cause: r.meta.Unreadable[path]})
	}
	return counts, problems
}
