package harvest

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"git-docmancer/git"
	"git-docmancer/harvest/internal/agent"
	"git-docmancer/tree"
	"git-docmancer/tree/project"
)

// A survey is the files of one project: those on its default branch, and those
// that lie in its checkouts.
type survey struct {
	id        string
	primary   string // the checkout whose untracked files go by their relative paths
	checkouts []*checkout
	problems  []tree.Problem

	repo    *git.Repo // nil if no checkout has a commit
	objects *git.Objects
	commit  git.ID
	branch  map[string]git.File
}

type checkout struct {
	project.Place
	tracked map[string]bool
	names   []string // of prose: on the default branch, or here
}

// newSurvey lists a project's files. It returns nil if none of its checkouts is
// there to be read, or if git fails in one.
func (r *run) newSurvey(recorded []project.Checkout) *survey {
	s := &survey{id: recorded[0].Project.ID}
	env := &agent.Env{Home: r.env.Home}
	var newest int64
	for _, c := range recorded {
		if s.primary == "" && (c.CommonDir == "" || filepath.Dir(c.CommonDir) == c.Path || filepath.Base(c.CommonDir) != ".git") {
			s.primary = c.Path
		}
		if !isFolder(c.Path) {
			continue
		}
		place, ok := r.places.visit(c.Path)
		if !ok || place.Top() != c.Path || c.CommonDir != "" && place.CommonDir != c.CommonDir {
			continue
		}
		found := &checkout{Place: place, tracked: map[string]bool{}, names: probe(env, c.Path)}
		if s.checkouts = append(s.checkouts, found); place.Root == "" {
			found.walk(c.Pointed)
			continue
		}
		if c.CommonDir == "" { // it has become a repository
			_, _ = r.places.add(project.Sighting{Location: place.Location})
		}
		r.places.review(c)
		if err := s.list(r, found, &newest, len(recorded) > 1); err != nil {
			r.places.complain(c.Path, err)
			return nil
		}
	}
	if len(s.checkouts) == 0 {
		return nil
	}
	if s.problems = env.Problems; s.repo != nil {
		files, err := s.repo.TreeFiles(r.ctx, s.commit)
		if r.places.complain(s.checkouts[0].Root, err); err != nil {
			return nil
		}
		s.objects, s.branch = s.repo.Objects(r.ctx), map[string]git.File{}
		for _, file := range files {
			if file.Symlink || isProse(file.Path) {
				s.branch[file.Path] = file
			}
		}
	}
	for _, c := range s.checkouts {
		c.names = slices.DeleteFunc(slices.AppendSeq(c.names, maps.Keys(s.branch)), func(name string) bool { return !isProse(name) })
		slices.Sort(c.names)
		c.names = slices.Compact(c.names)
	}
	return s
}

// list asks git about a checkout. Of several clones, the one whose default branch is newest speaks for all.
func (s *survey) list(r *run, c *checkout, newest *int64, hasRivals bool) error {
	repo := git.Guest(c.Root)
	commit, _, err := c.DefaultTip(r.ctx)
	if err != nil {
		return err
	}
	tracked, untracked, err := repo.WorkFiles(r.ctx)
	if c.names = slices.Concat(c.names, tracked, untracked); err != nil || commit == "" { // before the first commit, all is untracked
		return err
	}
	for _, name := range tracked {
		c.tracked[name] = true
	}
	var when int64
	if hasRivals && commit != s.commit {
		out, err := repo.Output(r.ctx, "rev-list", "--max-count=1", "--no-commit-header", "--format=%ct", string(commit), "--")
		if err != nil {
			return err
		}
		when, _ = strconv.ParseInt(strings.TrimSpace(out), 10, 64)
	}
	if s.repo == nil || when > *newest {
		s.repo, s.commit, *newest = repo, commit, when
	}
	return nil
}

// maxWalk bounds the entries that are listed in a folder that is no repository.
const maxWalk = 100_000

// walk lists a folder that is no repository, if the user has pointed at it.
func (c *checkout) walk(pointed bool) {
	if !pointed {
		return
	}
	entries := 0
	_ = fs.WalkDir(os.DirFS(c.Folder), ".", func(name string, entry fs.DirEntry, _ error) error {
		switch entries++; {
		case entries > maxWalk:
			return fs.SkipAll
		case entry == nil: // a folder that cannot be listed has nothing
		case !entry.IsDir():
			c.names = append(c.names, name)
		case name != "." && (isForeign(entry.Name()) || !isMissing(filepath.Join(c.Folder, name, ".git"))):
			return fs.SkipDir
		}
		return nil
	})
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

const maxLinks = 8

// follow resolves a name of a checkout through symbolic links. A link that came
// with the repository counts only on the default branch, and never leads out of it.
func (s *survey) follow(c *checkout, name string) (string, bool) {
	for range maxLinks {
		link, rest := name, ""
		for link != "." && !s.branch[link].Symlink {
			link, rest = path.Dir(link), path.Join(path.Base(link), rest)
		}
		if link == "." {
			return s.followOnDisk(c, name)
		}
		target, err := s.objects.Read(s.branch[link].ID)
		if name = path.Join(path.Dir(link), string(target), rest); err != nil || path.IsAbs(string(target)) || !filepath.IsLocal(name) {
			break
		}
	}
	return "", false
}

func (s *survey) followOnDisk(c *checkout, name string) (string, bool) {
	if _, reviewed := s.branch[name]; reviewed {
		return name, true
	}
	resolved, err := filepath.EvalSymlinks(filepath.Join(c.Top(), name))
	inner, inside := tree.Within(c.Top(), resolved)
	if err != nil || inside && inner == name {
		return name, err == nil
	}
	for part := name; part != "."; part = path.Dir(part) {
		if c.tracked[part] {
			return "", false
		}
	}
	if inside {
		return inner, true
	}
	return name, true // the user's own link
}

// wasOnBranch reports whether the default branch ever had a file.
func (s *survey) wasOnBranch(r *run, name string) bool {
	if s.repo == nil {
		return false
	}
	out, _ := s.repo.Output(r.ctx, "rev-list", "--max-count=1", string(s.commit), "--", name)
	return out != ""
}
