package merge

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"git-docmancer/tree"
	"git-docmancer/tree/markdown"
	"git-docmancer/tree/project"
)

// Projects returns the projects of two stores as one list. A repository for which
// each has minted an id becomes one project, with the lower id. Names stay unique.
func Projects(common, our, their *tree.Snapshot) ([]project.Project, error) {
	var sides [3][]project.Project
	for side, store := range []*tree.Snapshot{common, our, their} {
		var err error
		if sides[side], err = project.All(store); err != nil {
			return nil, err
		}
	}
	oldName := map[string]string{}
	for _, p := range sides[base] {
		oldName[p.ID] = p.Name
	}
	joined := slices.Clone(sides[theirs])
	for _, p := range sides[ours] {
		isKin := func(other project.Project) bool { return other.Is(p.ID) || p.Is(other.ID) }
		if !slices.ContainsFunc(joined, isKin) {
			strangers := slices.DeleteFunc(slices.Clone(sides[theirs]), func(other project.Project) bool {
				return slices.ContainsFunc(sides[ours], func(known project.Project) bool { return known.Is(other.ID) })
			})
			if twin, found := p.Match(strangers); found {
				p = join(p, twin, oldName)
			}
		}
		for at := slices.IndexFunc(joined, isKin); at >= 0; at = slices.IndexFunc(joined, isKin) {
			p, joined = join(p, joined[at], oldName), slices.Delete(joined, at, at+1)
		}
		joined = append(joined, p)
	}
	rank := func(p project.Project) string { return strconv.FormatBool(oldName[p.ID] != p.Name) + p.ID } // who had a name keeps it
	slices.SortFunc(joined, func(a, b project.Project) int { return cmp.Compare(rank(a), rank(b)) })
	for i := range joined {
		if slices.ContainsFunc(joined[:i], func(other project.Project) bool { return strings.EqualFold(other.Name, joined[i].Name) }) {
			joined[i].Name += "-" + joined[i].ID
		}
	}
	return joined, nil
}

func join(a, b project.Project, oldName map[string]string) project.Project {
	if b.ID < a.ID || b.ID == a.ID && a.Name == oldName[a.ID] {
		a, b = b, a
	}
	a.Remotes, a.Root = union(a.Remotes, b.Remotes), cmp.Or(a.Root, b.Root)
	a.Aliases = slices.DeleteFunc(union(a.Aliases, append([]string{b.ID}, b.Aliases...)), func(id string) bool { return id == a.ID })
	return a
}

func union(a, b []string) []string {
	return markdown.MergeLists(nil, a, b, func(s string) string { return s })
}

func (m *merger) mergeProjects() (err error) {
	m.projects, err = Projects(m.stores[base], m.stores[ours], m.stores[theirs])
	for _, p := range m.projects {
		for _, id := range p.Aliases {
			m.edits[project.Project{ID: id}.RecordPath()] = ""
		}
		m.put(p.RecordPath(), tree.Record(p))
	}
	return err
}

// relocation returns what takes a path of a store to where its project is afterwards.
func (m *merger) relocation(store *tree.Snapshot) (func(string) string, error) {
	known, err := project.All(store)
	folders := map[string]string{}
	for _, p := range known {
		if at := slices.IndexFunc(m.projects, func(now project.Project) bool { return now.Is(p.ID) }); at >= 0 {
			folders[p.Name] = m.projects[at].Name
		}
	}
	return func(name string) string {
		if old := tree.ProjectOf(name); folders[old] != "" {
			return path.Join(tree.ProjectsDir, folders[old], strings.TrimPrefix(name, path.Join(tree.ProjectsDir, old)))
		}
		return name
	}, err
}
