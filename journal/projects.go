package journal

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"git-docmancer/tree"
	"git-docmancer/tree/project"
)

// Projects returns the store's projects, with those that the transaction added.
func (tx *Tx) Projects() (_ []project.Project, err error) {
	if tx.projects == nil {
		tx.projects, err = project.All(tx.main)
	}
	return tx.projects, err
}

// enroll puts what is new about a project into the next commit, and returns the
// project as the store has it. Its name there is unique.
func (tx *Tx) enroll(seen project.Project) (stored project.Project, changed bool, err error) {
	known, err := tx.Projects()
	if err != nil {
		return project.Project{}, false, err
	}
	at := slices.IndexFunc(known, func(p project.Project) bool { return p.Is(seen.ID) })
	if changed = at < 0; changed {
		stored = project.Project{ID: seen.ID, Name: seen.Name}
		if slices.ContainsFunc(known, func(p project.Project) bool { return strings.EqualFold(p.Name, seen.Name) }) {
			stored.Name += "-" + seen.ID
		}
		at, tx.projects = len(known), append(tx.projects, stored)
	}
	p := &tx.projects[at]
	for _, remote := range seen.Remotes {
		if !slices.Contains(p.Remotes, remote) {
			p.Remotes, changed = append(p.Remotes, remote), true
		}
	}
	if p.Root == "" && seen.Root != "" {
		p.Root, changed = seen.Root, true
	}
	if changed {
		tx.Put(p.RecordPath(), tree.Record(p))
	}
	return *p, changed, nil
}

// Project returns a project as the store has it, and puts it into the next commit if it is new. The zero value stays that.
func (tx *Tx) Project(seen project.Project) (project.Project, error) {
	if seen.ID == "" {
		return seen, nil
	}
	if _, err := tx.followRenames(); err != nil {
		return seen, err
	}
	stored, _, err := tx.enroll(seen)
	return stored, err
}

// Enroll commits what is new about projects, and follows the folders that the user has renamed.
func (tx *Tx) Enroll(seen []project.Project) error {
	names, err := tx.followRenames()
	if err != nil {
		return err
	}
	for _, p := range seen {
		stored, changed, err := tx.enroll(p)
		if err != nil {
			return err
		}
		if changed && !slices.Contains(names, stored.Name) {
			names = append(names, stored.Name)
		}
	}
	m := Message("project", "Record "+Count(len(names), "project"))
	if m.Body = names[:min(len(names), MaxBodyLines)]; len(names) == 1 {
		m.Subject, m.Body = "Record project "+names[0], nil
	}
	return tx.Commit(Program, m, "")
}

// followRenames gives a project whose folder is gone the name of an unknown
// folder that holds its notes. It returns the new names.
func (tx *Tx) followRenames() ([]string, error) {
	known, err := tx.Projects()
	if err != nil {
		return nil, err
	}
	folders, err := tx.main.Objects.Folders(tx.main.Root, tree.ProjectsDir)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(known, func(p project.Project) bool { return !slices.Contains(folders, p.Name) }) {
		return nil, nil
	}
	const tellingNotes = 32 // every write looks again, so a folder that the user made must cost little
	var renamed []string
	for _, folder := range folders {
		if slices.ContainsFunc(known, func(p project.Project) bool { return p.Name == folder }) {
			continue
		}
		looked := 0
		for note, err := range tx.main.Notes(path.Join(tree.ProjectsDir, folder), nil) {
			if err != nil {
				return nil, err
			}
			if looked++; looked > tellingNotes {
				break
			}
			id := note.Front.Get("project_id")
			if i := slices.IndexFunc(known, func(p project.Project) bool { return p.ID == id && !slices.Contains(folders, p.Name) }); i >= 0 {
				known[i].Name, renamed = folder, append(renamed, folder)
				tx.Put(known[i].RecordPath(), tree.Record(known[i]))
				break
			}
		}
	}
	return renamed, nil
}

// Furnish gives a project that has no folder yet its overview page, in the next commit.
func (tx *Tx) Furnish(p project.Project) error {
	folders, err := tx.main.Objects.Folders(tx.main.Root, tree.ProjectsDir)
	if err != nil || p.ID == "" || slices.Contains(folders, p.Name) {
		return err
	}
	return tx.scaffold(path.Join(p.Dir(), "overview.md"),
		fmt.Sprintf("# %s\n\n<!-- Say what this project is. What you write here is recalled like any note. -->\n", p.Name))
}
