package harvest

import (
	"maps"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"git-docmancer/harvest/internal/agent"
	"git-docmancer/harvest/internal/generic"
	"git-docmancer/tree"
	"git-docmancer/tree/markdown"
	"git-docmancer/tree/project"
)

// A file is a source that has been found.
type file struct {
	tree.Source
	owner  string
	format agent.Format
	folder string // of the project, that it applies to
	disk   string // where it is, or would be in a checkout

	survey   *survey // nil for one in the user's folders
	checkout *checkout
	tracked  bool // whether it is read from the default branch, if that has it
	imports  map[string]int

	data []byte // nil until it is read
	err  error
}

// files collects them, each once however many agents and links name it.
type files struct {
	*run
	all     []*file
	byPlace map[[2]string]*file // by project and resolved path; the user's own are under no project
	surveys map[string]*survey  // by project

	exclusionsStamp string
}

func (r *run) findFiles() *files {
	f := &files{run: r, byPlace: map[[2]string]*file{}, surveys: map[string]*survey{}, exclusionsStamp: r.exclusions.Stamp()}
	f.findUsers()
	for _, s := range r.surveyProjects() {
		f.surveys[s.id], r.problems = s, append(r.problems, s.problems...)
		for _, c := range s.checkouts {
			f.findIn(s, c)
		}
		f.findAbove(s)
	}
	for i := 0; i < len(f.all); i++ { //nolint:intrange // the list grows
		for _, name := range slices.Sorted(maps.Keys(f.all[i].imports)) {
			f.followImports(f.all[i], name, f.all[i].imports[name])
		}
	}
	return f
}

func (f *files) close() {
	for _, s := range f.surveys {
		s.close()
	}
}

func (s *survey) close() {
	if s.objects != nil {
		s.objects.Close()
	}
}

// surveyProjects lists the files of all known projects, several at a time.
func (r *run) surveyProjects() []*survey {
	byProject := map[string][]project.Checkout{}
	for _, c := range r.places.registry.Checkouts {
		byProject[c.Project.ID] = append(byProject[c.Project.ID], c)
	}
	maps.DeleteFunc(byProject, func(_ string, checkouts []project.Checkout) bool {
		return r.OnlyHere && !slices.ContainsFunc(checkouts, func(c project.Checkout) bool { return c.Path == r.Here.Top() })
	})
	surveys := make([]*survey, len(byProject))
	var group errgroup.Group
	group.SetLimit(2 * runtime.GOMAXPROCS(0))
	for i, id := range slices.Sorted(maps.Keys(byProject)) {
		group.Go(func() error {
			surveys[i] = r.newSurvey(byProject[id])
			return nil
		})
	}
	_ = group.Wait() // none fails
	return slices.DeleteFunc(surveys, func(s *survey) bool { return s == nil })
}

// note returns the file that stands at a resolved path. If there is none yet and
// found has a format, that is found.
func (f *files) note(resolved string, found file) *file {
	scope := ""
	if found.survey != nil && f.byPlace[[2]string{"", resolved}] == nil {
		scope = found.Project
	}
	key := [2]string{scope, resolved}
	if f.byPlace[key] == nil && found.format != nil {
		found.imports = map[string]int{}
		f.byPlace[key], f.all = &found, append(f.all, &found)
	}
	return f.byPlace[key]
}

func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// loads records that an agent reads the file by itself, and how deep it follows imports.
func (s *file) loads(name string, imports int) {
	if s == nil {
		return
	}
	if at, known := slices.BinarySearch(s.LoadedBy, name); !known {
		s.LoadedBy = slices.Insert(s.LoadedBy, at, name)
	}
	s.imports[name] = max(s.imports[name], imports)
}

// findUsers finds the files in the agents' own folders, and those in the home folder that hold for all below it.
func (f *files) findUsers() {
	for _, a := range agents {
		var found []agent.File
		if a.Files != nil {
			found = a.Files(f.env)
		}
		for _, pattern := range a.Patterns {
			if pattern.Place == agent.Above {
				found = append(found, f.env.Files(f.env.Home, pattern.Glob, agent.File{Format: pattern.Format, Imports: pattern.Imports})...)
			}
		}
		for _, own := range found {
			source, allowed := tree.Source{Path: tree.Tilde(own.Path)}, true
			if own.Folder != "" {
				source.Project, _, allowed = f.places.projectOf(own.Folder, "", a.Name)
			}
			if !allowed {
				continue
			}
			if noted := f.note(resolve(own.Path), file{Source: source, owner: a.Name, format: own.Format, disk: own.Path}); !own.Unloaded {
				noted.loads(a.Name, own.Imports)
			}
		}
	}
}

// findIn finds the files of a checkout: first who owns each, then the links to them, then who else loads them.
func (f *files) findIn(s *survey, c *checkout) {
	present := map[string]bool{}
	for _, name := range c.names {
		present[strings.ToLower(name)] = true
	}
	var rounds [3][]func()
	for _, a := range agents {
		for _, pattern := range a.Patterns {
			for _, name := range c.names {
				folder, ok := match(pattern, name)
				target := name
				if ok {
					target, ok = s.follow(c, name)
				}
				if !ok {
					continue
				}
				round := 0
				if pattern.Format == nil {
					round = 2
				} else if target != name {
					round = 1
				}
				rounds[round] = append(rounds[round], func() {
					noted := f.noteIn(s, c, target, file{owner: a.Name, format: pattern.Format, folder: reach(pattern, folder)})
					if !pattern.Unloaded && !slices.ContainsFunc(pattern.Unless, func(other string) bool { return present[strings.ToLower(path.Join(folder, other))] }) {
						noted.loads(a.Name, pattern.Imports)
					}
				})
			}
		}
	}
	for _, step := range slices.Concat(rounds[:]...) {
		step()
	}
}

// noteIn is note for a name of a checkout.
func (f *files) noteIn(s *survey, c *checkout, name string, found file) *file {
	_, onBranch := s.branch[name]
	found.survey, found.checkout, found.Project, found.Path = s, c, s.id, name
	found.disk, found.tracked = filepath.Join(c.Top(), name), onBranch || c.tracked[name]
	if found.tracked { // one file, in however many checkouts
		return f.note(filepath.Join(s.checkouts[0].Top(), name), found)
	}
	if c.Top() != s.primary {
		found.Path = tree.Tilde(found.disk)
	}
	return f.note(resolve(found.disk), found)
}

// findAbove finds the files that agents load from the folders above a project, up to another repository.
func (f *files) findAbove(s *survey) {
	c := s.checkouts[0]
	var above []string
	for dir := filepath.Dir(c.Top()); dir != filepath.Dir(dir) && !project.HoldsHome(dir); dir = filepath.Dir(dir) {
		if above = append(above, dir); !isMissing(filepath.Join(dir, ".git")) {
			above = nil
		}
	}
	env := new(agent.Env) // a folder up there that cannot be listed is no news
	for _, a := range agents {
		for _, pattern := range a.Patterns {
			for i := 0; i < len(above) && pattern.Place == agent.Above; i++ {
				for _, disk := range env.Glob(above[i], pattern.Glob) {
					source := tree.Source{Path: tree.Tilde(disk), Project: s.id}
					f.note(resolve(disk), file{Source: source, owner: a.Name, format: pattern.Format, disk: disk, survey: s, checkout: c}).loads(a.Name, 0)
				}
			}
		}
	}
}

// followImports finds what an agent loads through the "@path" lines of a file.
// A project's file imports nothing from outside the project.
func (f *files) followImports(from *file, name string, depth int) {
	if depth == 0 || !from.isStored() || f.isExcluded(from) {
		return
	}
	text, _ := markdown.Decode(from.read()) // a file that is no text is named later
	for _, target := range markdown.Imports(markdown.WithoutDerived(text)) {
		if !isProse(target) {
			continue
		}
		found := file{Source: tree.Source{Project: from.Project, Via: from.Path}, owner: from.owner, format: agent.Rules, folder: from.folder}
		if found.disk = tree.Untilde(target); !filepath.IsAbs(found.disk) {
			found.disk = filepath.Join(filepath.Dir(from.disk), target)
		}
		var imported *file
		if from.survey == nil {
			if found.Path = tree.Tilde(found.disk); !isMissing(found.disk) {
				imported = f.note(resolve(found.disk), found)
			}
		} else if inner, ok := tree.Within(from.checkout.Top(), found.disk); ok {
			if inner, ok = from.survey.follow(from.checkout, inner); ok {
				imported = f.noteIn(from.survey, from.checkout, inner, found)
			}
		}
		if imported == nil {
			continue
		}
		known, loaded := imported.imports[name]
		if imported.loads(name, depth-1); !loaded || known < depth-1 {
			f.followImports(imported, name, depth-1)
		}
	}
}

// isStored reports whether a file's statements go to a harvest branch. Those of
// a tracked file that the default branch lacks are only recalled as unreviewed.
func (s *file) isStored() bool {
	if s.survey == nil {
		return true
	}
	_, onBranch := s.survey.branch[s.Path]
	return (onBranch || !s.tracked) && (s.owner == generic.Agent.Name || s.checkout.Allows(s.owner) || slices.ContainsFunc(s.LoadedBy, s.checkout.Allows))
}

func (f *files) isExcluded(s *file) bool { return f.exclusions.Path(s.disk) }

// MaxFileSize is the size in bytes of the largest memory, instruction or rule file.
const MaxFileSize = 4 << 20

// read returns the file's content, or nil with the cause in s.err.
func (s *file) read() []byte {
	switch {
	case s.data != nil || s.err != nil:
	case !s.tracked:
		s.data, s.err = agent.ReadFile(s.disk, MaxFileSize)
	default:
		blob := s.survey.branch[s.Path].ID
		var size int64
		if size, s.err = s.survey.objects.Size(blob); size > MaxFileSize {
			s.err = agent.TooLarge(MaxFileSize)
		} else if s.err == nil {
			s.data, s.err = s.survey.objects.Read(blob)
		}
	}
	return s.data
}
