package ops

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"git-docmancer/git"
	"git-docmancer/harvest"
	"git-docmancer/hooks/connect"
	"git-docmancer/tree"
	"git-docmancer/tree/recall"
)

// A Limit keeps agents out of a project: all of them, or all but those named.
type Limit struct {
	Folder string   `json:"folder"`
	Agents []string `json:"agents"`
}

// NewLimit resolves a project, by its folder or by the name that a harvest reports for it.
func NewLimit(ctx context.Context, found []harvest.ProjectReport, name string, agents []string) (Limit, error) {
	limit := Limit{Agents: []string{}}
	for _, alias := range agents {
		agent, err := connect.Name(strings.TrimSpace(alias))
		if err != nil {
			return Limit{}, err
		}
		limit.Agents = append(limit.Agents, agent)
	}
	if named := slices.DeleteFunc(slices.Clone(found), func(p harvest.ProjectReport) bool { return p.Name != name }); len(named) == 1 {
		name = named[0].Path
	}
	w, err := Open(ctx, name)
	if err != nil {
		return Limit{}, err
	}
	limit.Folder = w.MainWorkTree()
	return limit, nil
}

// Setting returns the limit's name and value in the section "docmancer.<folder>" of Git's configuration.
func (l Limit) Setting() (name, value string) {
	if len(l.Agents) == 0 {
		return "ignore", "true"
	}
	return "agents", strings.Join(l.Agents, ",")
}

// Apply writes the limit to the user's global Git configuration.
func (l Limit) Apply(ctx context.Context) error {
	name, value := l.Setting()
	return git.SetGlobal(ctx, "docmancer."+l.Folder+"."+name, value)
}

// A Suggestion is a question that memory can answer.
type Suggestion struct {
	Project  string `json:"project,omitempty"`
	Question string `json:"question"`
}

// Suggest returns a question worth trying: about a decision if there is one, and in this project if that has any.
func (w *Workspace) Suggest(ctx context.Context) (best *Suggestion, err error) {
	err = w.read(ctx, Reach{AllProjects: true}, func(reader *recall.Reader, reach recall.Reach) error {
		notes, err := reader.List(reach)
		worth := func(note recall.Item) (points int) {
			for i, holds := range []bool{len(note.AppliesTo) == 0, note.Project == reach.Project.Name, note.Type == tree.Decision} {
				if holds {
					points += 1 << i
				}
			}
			return points
		}
		if len(notes) == 0 {
			return err
		}
		note := slices.MaxFunc(notes, func(a, b recall.Item) int { return cmp.Or(worth(a)-worth(b), len(b.Title)-len(a.Title)) })
		if best = (&Suggestion{note.Project, "What do we know on this: " + note.Title + "?"}); note.Type == tree.Decision {
			best.Question = "Why: " + note.Title + "?"
		}
		if note.Project == reach.Project.Name {
			best.Project = ""
		}
		return err
	})
	return best, err
}
