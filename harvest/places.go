package harvest

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"git-docmancer/harvest/internal/agent"
	"git-docmancer/tree"
	"git-docmancer/tree/project"
)

// places tells, once for each folder, where it is and whether it may be
// harvested. It is safe for concurrent use.
type places struct {
	run    *run
	stored []project.Project

	mutex    sync.Mutex
	visits   map[string]func() (project.Place, bool)
	registry *project.Registry
	reviewed []project.Project
	problems []tree.Problem
}

func newPlaces(r *run, stored []project.Project) (*places, error) {
	registry, err := project.Load(r.home)
	if err != nil {
		return nil, err
	}
	registry.Follow(stored)
	return &places{run: r, stored: stored, registry: registry, visits: map[string]func() (project.Place, bool){}}, nil
}

// visit returns the place of a folder, and whether it is this store's to harvest.
// One that git refuses, such as another user's repository, is named and left out.
func (p *places) visit(folder string) (project.Place, bool) {
	p.mutex.Lock()
	visit := p.visits[folder]
	if visit == nil {
		visit = sync.OnceValues(func() (project.Place, bool) { return p.look(folder) })
		p.visits[folder] = visit
	}
	p.mutex.Unlock()
	return visit()
}

func (p *places) look(folder string) (project.Place, bool) {
	place, err := p.run.Here, error(nil)
	if folder != place.Folder {
		place, err = project.Visit(p.run.ctx, folder)
		p.complain(folder, err)
	}
	home, _ := project.Existing(string(p.run.home))
	_, isOurs := tree.Within(home, place.Folder)
	return place, err == nil && place.Home == p.run.home && !place.Ignore && (!isOurs || !p.run.home.HasStore()) && !p.run.exclusions.Path(place.Folder)
}

func (p *places) complain(folder string, err error) {
	if err != nil && p.run.ctx.Err() == nil {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		p.problems = append(p.problems, tree.NewProblem(folder, err))
	}
}

// add returns the project of a sighting, and mints one if it is new.
func (p *places) add(sighting project.Sighting) (project.Project, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	sighting.DryRun = p.run.DryRun
	return p.registry.Add(p.run.ctx, sighting, p.stored)
}

// projectOf returns the id of the project that an agent says something about, or
// false if the user keeps that agent out of there.
func (p *places) projectOf(folder, remote, agent string) (id string, place project.Place, ok bool) {
	if place, ok = p.visit(folder); !ok || !place.Allows(agent) {
		return "", place, false
	}
	found, err := p.add(project.Sighting{Location: place.Location, Remote: remote})
	p.complain(folder, err)
	return found.ID, place, err == nil
}

// point adds the projects that the user names, and the one that they are in.
func (p *places) point() {
	r := p.run
	folders := r.Projects
	if r.Here.Root != "" || !project.HoldsHome(r.Here.Folder) && holdsKnownFile(r.Here.Folder) {
		folders = append(slices.Clip(folders), r.Here.Folder)
	}
	for _, folder := range folders {
		if place, ok := p.visit(folder); ok && !place.Gone {
			_, err := p.add(project.Sighting{Location: place.Location, Pointed: !project.HoldsHome(place.Folder)})
			p.complain(folder, err)
		}
	}
}

func holdsKnownFile(folder string) bool { return len(probe(new(agent.Env), folder)) > 0 }

// folders returns the working folders that are known.
func (p *places) folders() []string {
	folders := make([]string, len(p.registry.Checkouts))
	for i, checkout := range p.registry.Checkouts {
		folders[i] = checkout.Path
	}
	return folders
}

// review looks again at a repository whose remotes or first commit may be new.
func (p *places) review(checkout project.Checkout) {
	info, err := os.Stat(filepath.Join(checkout.CommonDir, "config"))
	if err != nil {
		return
	}
	p.mutex.Lock()
	at := slices.IndexFunc(p.stored, func(stored project.Project) bool { return stored.ID == checkout.Project.ID })
	current := at >= 0 && p.stored[at].Root != "" && p.run.catalog.Configs[checkout.CommonDir] == tree.Stamp(info)
	p.mutex.Unlock()
	if current {
		return
	}
	seen, err := checkout.Review(p.run.ctx)
	if p.complain(checkout.Path, err); err == nil {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		p.reviewed, p.run.catalog.Configs[checkout.CommonDir] = append(p.reviewed, seen), tree.Stamp(info)
	}
}

// projects returns all that this machine knows about its projects.
func (p *places) projects() []project.Project {
	var projects []project.Project
	for _, checkout := range p.registry.Checkouts {
		projects = append(projects, checkout.Project)
	}
	return append(projects, p.reviewed...)
}

func (p *places) report() []ProjectReport {
	files, sessions := map[string]int{}, map[string]int{}
	for _, file := range p.run.catalog.Files {
		files[file.Project]++
	}
	for key := range p.run.catalog.Sessions {
		sessions[key.Project()]++
	}
	reports := []ProjectReport{}
	for _, checkout := range p.registry.Checkouts {
		id := checkout.Project.ID
		if _, err := os.Stat(checkout.Path); files[id]+sessions[id] > 0 && !errors.Is(err, fs.ErrNotExist) {
			reports = append(reports, ProjectReport{checkout.Project.Name, checkout.Path, files[id], sessions[id]})
			files[id], sessions[id] = 0, 0 // its other checkouts are the same project
		}
	}
	slices.SortFunc(reports, func(a, b ProjectReport) int { return cmp.Compare(a.Path, b.Path) })
	return reports
}
