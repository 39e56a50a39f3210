package eval

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/git"
	"git-docmancer/journal"
	"git-docmancer/tree"
	"git-docmancer/tree/evidence"
	"git-docmancer/tree/project"
	"git-docmancer/tree/recall"
)

// A stage is a home and its projects in one temporary folder. A data set's paths are only names there.
type stage struct {
	dir        string
	workspaces map[string]*ops.Workspace // by the data set's path; "" is in no project
}

// The agent whose sessions a data set holds, and the one whose hooks are asked.
const speaker, listener = "claude-code", "codex"

func (s *stage) home() tree.Home { return tree.Home(filepath.Join(s.dir, "home")) }

// workspace returns that of a project, which none of the user's settings apply to.
func (s *stage) workspace(ctx context.Context, path string) (*ops.Workspace, error) {
	if w := s.workspaces[path]; w != nil {
		return w, nil
	}
	folder := filepath.Join(s.dir, fmt.Sprint("project-", len(s.workspaces)))
	err := os.MkdirAll(folder, 0o700)
	if err == nil && path != "" {
		err = git.Init(ctx, folder, "main", nil, nil)
	}
	if err != nil {
		return nil, err
	}
	location, err := project.Locate(ctx, folder)
	s.workspaces[path] = &ops.Workspace{Alone: true, Place: project.Place{
		Location: location, Policy: tree.Policy{Budget: tree.DefaultBudget},
		Settings: tree.Settings{Home: s.home(), Evidence: tree.KeepEvidence, DefaultBranch: "main"},
	}}
	return s.workspaces[path], err
}

// fill stores memories the way that users and harvests do.
func (s *stage) fill(ctx context.Context, memories []memory, step func()) error {
	sessions := map[[2]string]*evidence.Session{}
	for i, m := range memories {
		if m.Origin == "capture" && m.Project != "" && !m.Forgotten {
			m.Session = cmp.Or(m.Session, "capture-"+strconv.Itoa(i))
		}
		w, err := s.workspace(ctx, m.Project)
		if key := [2]string{m.Project, m.Session}; err == nil && m.Session == "" {
			err = remember(ctx, w, m)
		} else if err == nil {
			if sessions[key] == nil {
				sessions[key], err = newSession(ctx, w, m.Session)
			}
			sessions[key].Turns = append(sessions[key].Turns, evidence.Turn{ID: strconv.Itoa(i), Role: cmp.Or(m.Role, evidence.User), Time: m.Time, Text: m.Text})
		}
		if step(); err != nil {
			return fmt.Errorf("the memory at line %d: %w", m.line, err)
		}
	}
	for _, session := range sessions {
		if err := evidence.Write(s.home(), session); err != nil {
			return err
		}
	}
	for path, w := range s.workspaces {
		if path == "" {
			continue
		}
		// What is on the default branch counts as reviewed.
		_, err := git.Own(w.Root).Output(ctx, "-c", "user.name=eval", "-c", "user.email=", "commit", "--quiet", "--allow-empty", "--message", path)
		if err = cmp.Or(err, recall.IndexTeam(ctx, w.Place)); err != nil {
			return err
		}
	}
	return recall.Refresh(ctx, s.home())
}

func remember(ctx context.Context, w *ops.Workspace, m memory) error {
	scope := cmp.Or(m.Scope, string(tree.GlobalScope))
	note, err := w.Remember(ctx, ops.Memo{Text: m.Text, Scope: scope, Keys: journal.Keys{Type: tree.Type(m.Type), Tags: m.Tags}})
	if err != nil || !m.Forgotten {
		return err
	}
	if scope == string(tree.TeamScope) {
		change, err := w.PlanTeamRemoval(ctx, ops.Named{Name: note.ID})
		if err != nil {
			return err
		}
		return w.ApplyTeam(ctx, change)
	}
	plan, err := w.PlanForgetting(ctx, ops.Forgetting{Note: ops.Named{Name: note.ID}})
	if err != nil {
		return err
	}
	return w.Forget(ctx, plan)
}

func newSession(ctx context.Context, w *ops.Workspace, id string) (*evidence.Session, error) {
	session := &evidence.Session{Agent: speaker, ID: id, Folder: w.Folder}
	registry, err := project.Load(w.Home)
	if err != nil {
		return session, err
	}
	p, err := registry.Add(ctx, project.Sighting{Location: w.Location, Pointed: true}, nil)
	if session.Project = p.ID; err == nil && !w.Home.HasStore() {
		_, err = journal.Store{Home: w.Home}.Update(ctx, func(*journal.Tx) error { return nil })
	}
	return session, err
}
