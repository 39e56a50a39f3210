package harvest

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"git-docmancer/journal/reconcile"
	"git-docmancer/tree"
	"git-docmancer/tree/anchor"
)

// upstreams reads the files that have changed, and returns what each chosen agent says now.
func (f *files) upstreams() ([]reconcile.Upstream, error) {
	upstreams, byAgent := make([]reconcile.Upstream, len(f.agents)), map[string]*reconcile.Upstream{}
	gone := f.retractions()
	for i, a := range f.agents {
		upstreams[i] = reconcile.Upstream{Agent: a.Name, Kept: map[string]bool{}, Gone: gone}
		byAgent[a.Name] = &upstreams[i]
	}
	earlier := maps.Clone(f.catalog.Files)
	maps.DeleteFunc(f.catalog.Files, func(_ string, entry fileEntry) bool {
		return byAgent[entry.Agent] != nil && (!f.OnlyHere || entry.Project == "" || f.surveys[entry.Project] != nil)
	})
	var mutex sync.Mutex
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, s := range f.all {
		upstream := byAgent[s.owner]
		if upstream == nil || !s.isStored() || f.ctx.Err() != nil {
			continue
		}
		key := s.owner + ":" + s.BranchPath()
		excluded := f.isExcluded(s)
		if !excluded {
			s.read() // here, because one git process serves a project's files
		}
		group.Go(func() error {
			entry, source := f.update(s, earlier[key], excluded)
			mutex.Lock()
			defer mutex.Unlock()
			if source != nil {
				upstream.Sources = append(upstream.Sources, *source)
			} else {
				upstream.Kept[s.BranchPath()] = true
			}
			if entry.Problem != "" && entry != earlier[key] {
				f.problems = append(f.problems, tree.Problem{Path: entry.Path, Cause: entry.Problem})
			}
			if !excluded {
				f.catalog.Files[key] = entry
			}
			return nil
		})
	}
	_ = group.Wait() // none fails
	f.tie(upstreams)
	for _, upstream := range upstreams {
		slices.SortFunc(upstream.Sources, func(a, b tree.Source) int { return cmp.Compare(a.BranchPath(), b.BranchPath()) })
	}
	return upstreams, cmp.Or(f.ctx.Err(), f.finishSurveys())
}

// tie gives the statements that were read their anchors, with one look at each project's code.
func (f *files) tie(upstreams []reconcile.Upstream) {
	statements, texts := map[string][]*tree.Statement{}, map[string][]anchor.Text{}
	for _, upstream := range upstreams {
		for _, source := range upstream.Sources {
			for i, s := range source.Statements {
				statements[s.Project] = append(statements[s.Project], &source.Statements[i])
				texts[s.Project] = append(texts[s.Project], anchor.Text{Text: s.Text, Folder: anchor.FolderOf(s.AppliesTo)})
			}
		}
	}
	for project, s := range f.surveys {
		for i, anchors := range anchor.Tie(f.ctx, s.checkouts[0].Root, texts[project]...) {
			statements[project][i].Anchors = anchors
		}
	}
}

// update returns a file's entry in the catalog, and its statements unless those on its branch are to stay.
func (f *files) update(s *file, earlier fileEntry, excluded bool) (fileEntry, *tree.Source) {
	entry, source := fileEntry{Agent: s.owner, Project: s.Project, Path: tree.Tilde(s.disk)}, s.Source
	switch {
	case excluded:
		return entry, &source
	case errors.Is(s.err, fs.ErrNotExist):
		entry.Problem = "is a link to nothing, or has just been removed"
		return entry, nil
	case s.err != nil:
		entry.Problem = tree.NewProblem(s.disk, s.err).Cause
		return entry, nil
	}
	entry.Digest = tree.ContentHash(slices.Concat(source.Bytes(), []byte(s.folder+"\n"+f.rules+f.exclusionsStamp+"\n"), s.data))[:32]
	if entry.Digest == earlier.Digest {
		return earlier, nil
	}
	result, err := f.parse(s, s.data)
	if err != nil {
		entry.Problem = err.Error()
		return entry, nil
	}
	source.Statements, entry.Redacted, entry.Problem = result.statements, result.redacted, result.flaw
	return entry, &source
}

func (f *files) finishSurveys() error {
	if f.DryRun {
		return nil
	}
	tracked := map[*survey][]*file{}
	for _, s := range f.all {
		if s.tracked {
			tracked[s.survey] = append(tracked[s.survey], s)
		}
	}
	for _, s := range f.surveys {
		err := f.noteUnreviewed(s, tracked[s])
		if s.close(); err != nil {
			return err
		}
	}
	return nil
}

// retractions returns the judge of sources that a branch holds and that were not
// found. One is retracted if its file has left a folder that still exists: that is
// how agents forget. A folder that has vanished retracts nothing.
func (f *files) retractions() func(tree.Source) bool {
	found := map[[2]string]*file{} // by project and path; the user's own files also under no project
	for _, s := range f.all {
		if !s.isStored() {
			continue
		}
		if found[[2]string{s.Project, s.Path}] = s; s.survey == nil {
			found[[2]string{"", s.Path}] = s
		} else if s.tracked {
			for _, c := range s.survey.checkouts {
				found[[2]string{s.Project, tree.Tilde(filepath.Join(c.Top(), s.Path))}] = s
			}
		}
	}
	lookUp := func(project, name string) *file {
		return cmp.Or(found[[2]string{project, name}], found[[2]string{"", name}])
	}
	return func(source tree.Source) bool {
		if lookUp(source.Project, source.Path) != nil { // it has another owner, project or name now
			return true
		}
		if source.Via == "" {
			return f.hasLeft(source.Project, source.Path)
		}
		if importer := lookUp(source.Project, source.Via); importer != nil {
			return importer.err == nil
		}
		if importer := tree.Untilde(source.Via); filepath.IsAbs(importer) {
			return isFolder(filepath.Dir(importer))
		}
		return f.surveys[source.Project] != nil
	}
}

// hasLeft reports whether a file that was not found is known to be gone.
func (f *files) hasLeft(project, name string) bool {
	disk := tree.Untilde(name)
	if !filepath.IsAbs(disk) && !strings.HasPrefix(name, "/") {
		s := f.surveys[project]
		if s == nil {
			return false
		}
		if _, onBranch := s.branch[name]; !onBranch && s.wasOnBranch(f.run, name) {
			return true
		}
		if disk = filepath.Join(s.primary, path.Clean(name)); s.primary == "" {
			return false
		}
	}
	return isMissing(disk) && isFolder(filepath.Dir(disk)) || f.exclusions.Path(disk)
}
