// Package project tells which project a folder belongs to. A project is a
// repository, never a folder name: its clones and linked work trees are one
// project, and two repositories of one name are two.
package project

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"git-docmancer/tree"
)

// RecordsDir is the folder of the store that has a file for each project.
const RecordsDir = ".docmancer/projects"

// A Project is what the store knows of one. Its name is a label, and the name of
// its folder in the store.
type Project struct {
	ID      string   `json:"project_id"`
	Name    string   `json:"name"`
	Remotes []string `json:"remotes,omitempty"` // normalised
	Root    string   `json:"root_commit,omitempty"`
	Aliases []string `json:"aliases,omitempty"` // the ids that other machines had minted for it
}

// Is reports whether an id is the project's, or once was.
func (p Project) Is(id string) bool { return p.ID == id || slices.Contains(p.Aliases, id) }

// Current returns the id that the project with an id has now.
func Current(projects []Project, id string) string {
	if at := slices.IndexFunc(projects, func(p Project) bool { return p.Is(id) }); at >= 0 {
		return projects[at].ID
	}
	return id
}

// RecordPath returns the project's file in the store.
func (p Project) RecordPath() string { return path.Join(RecordsDir, p.ID+".json") }

// Dir returns the folder of the project's notes in the store.
func (p Project) Dir() string { return path.Join(tree.ProjectsDir, p.Name) }

// All returns the projects of the store.
func All(store *tree.Snapshot) ([]Project, error) {
	projects, err := tree.Records[Project](store, RecordsDir)
	return slices.DeleteFunc(projects, func(p Project) bool {
		return !tree.IsID(p.ID) || !filepath.IsLocal(p.Name) || strings.ContainsAny(p.Name, `/\`)
	}), err
}

// Match finds the project of a repository with p's remotes and root commit. A
// shared root is not enough where both have remotes and all differ: that is how
// two projects made from one template look.
func (p Project) Match(known []Project) (Project, bool) {
	for _, remote := range p.Remotes {
		if i := slices.IndexFunc(known, func(k Project) bool { return slices.Contains(k.Remotes, remote) }); i >= 0 {
			return known[i], true
		}
	}
	hasRemote := map[string]bool{} // known may have one project several times, as each checkout saw it
	for _, k := range known {
		hasRemote[k.ID] = hasRemote[k.ID] || len(k.Remotes) > 0
	}
	var sameRoot []Project
	for _, k := range known {
		if p.Root != "" && k.Root == p.Root && (len(p.Remotes) == 0 || !hasRemote[k.ID]) {
			sameRoot = append(sameRoot, k)
		}
	}
	if len(sameRoot) == 0 || slices.ContainsFunc(sameRoot, func(k Project) bool { return k.ID != sameRoot[0].ID }) {
		return Project{}, false // in doubt, apart
	}
	return sameRoot[0], true
}
