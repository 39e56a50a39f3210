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
)

// catchUp applies to x what happened between its commit and tip. The result is
// the same as that of indexing tip from nothing.
func catchUp(ctx context.Context, home tree.Home, x *index.Index, meta *notesMeta, tip git.ID) error {
	objects := home.Repo().Objects(ctx)
	defer objects.Close()
	store, err := tree.At(objects, tip)
	if err != nil {
		return err
	}
	log, err := journalSince(ctx, home, meta.Commit, tip)
	if meta.Commit != "" && !slices.ContainsFunc(log, func(entry git.LogEntry) bool { return entry.Parent == meta.Commit || entry.Merged == meta.Commit }) {
		*meta = notesMeta{} // history has been rewritten
		log, err = journalSince(ctx, home, "", tip)
	}
	if meta.Commit == "" {
		x.Clear()
	}
	if err != nil || tip == "" {
		return err
	}
	before, err := objects.TreeOf(meta.Commit)
	changes, diffErr := objects.Diff(before, store.Root)
	if err = cmp.Or(err, diffErr); err == nil {
		err = meta.follow(store, changes)
	}
	if err != nil {
		return err
	}
	revisions, err := revisionsOf(store, changes, log)
	if err != nil {
		return err
	}
	notes := noteUpdate{ctx: ctx, home: home, x: x, meta: meta, store: store, claims: map[string][]claimant{}}
	return notes.applyAll(revisions)
}

func journalSince(ctx context.Context, home tree.Home, since, tip git.ID) (log []git.LogEntry, err error) {
	for entry, err := range home.Journal(ctx, since, tip, 0) {
		if err != nil {
			return nil, err
		}
		log = append(log, entry)
	}
	return log, nil
}

// follow brings what is published beside the notes up to a store.
func (meta *notesMeta) follow(store *tree.Snapshot, changes []git.Change) (err error) {
	touched := func(prefix string) bool {
		return slices.ContainsFunc(changes, func(change git.Change) bool { return strings.HasPrefix(change.Path, prefix) })
	}
	if meta.Commit == "" || touched(project.RecordsDir) || touched(tree.TombstonesDir) || touched(tree.ExclusionsPath) {
		meta.Exclusions = "" // if they cannot be read, whoever needs them says so
		if exclusions, err := store.Exclusions(); err == nil {
			meta.Exclusions = exclusions.Stamp()
		}
	}
	if meta.Commit = store.Commit; meta.Muted == nil {
		meta.Muted = map[string]bool{}
	}
	for _, change := range changes {
		if id, isMark := strings.CutPrefix(change.Path, tree.MutedDir+"/"); isMark && change.New != "" {
			meta.Muted[id] = true
		} else if isMark {
			delete(meta.Muted, id)
		}
	}
	if touched(project.RecordsDir) {
		meta.Projects, err = project.All(store)
	}
	if touched(tree.MachinesDir) && err == nil {
		var machines []tree.Machine
		machines, err = tree.Records[tree.Machine](store, tree.MachinesDir)
		meta.Machines = map[string]string{}
		for _, machine := range machines {
			meta.Machines[machine.ID] = machine.Name
		}
	}
	return err
}

// A revision is what history says of one path.
type revision struct {
	blob              git.ID // none if the file is gone
	commit            git.ID
	recorded, created time.Time
	isNew             bool // whether it was absent when the index was last brought up
}

// revisionsOf returns the notes that differ in a store, or that the log has changed and changed back.
func revisionsOf(store *tree.Snapshot, changes []git.Change, log []git.LogEntry) (_ map[string]revision, err error) {
	revisions := map[string]revision{}
	for _, change := range changes {
		revisions[change.Path] = revision{blob: change.New, commit: log[0].ID, recorded: log[0].Time, isNew: change.Old == ""}
	}
	for _, entry := range slices.Backward(log) {
		for _, change := range entry.Changes {
			r, differs := revisions[change.Path]
			if !differs && err == nil {
				r.blob, err = store.Objects.Lookup(store.Root, change.Path)
			}
			if change.New == r.blob { // and not a version that lost a merge
				r.commit, r.recorded = entry.ID, entry.Time
			}
			if change.Old == "" {
				r.created = entry.Time
			}
			revisions[change.Path] = r
		}
	}
	maps.DeleteFunc(revisions, func(path string, r revision) bool { return r.commit == "" || !tree.IsNotePath(path) })
	return revisions, err
}
