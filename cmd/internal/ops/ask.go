package ops

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-docmancer/git"
	"git-docmancer/tree"
	"git-docmancer/tree/project"
	"git-docmancer/tree/recall"
)

// The defaults and bounds of a Question.
const (
	DefaultLimit  = 12
	DefaultBudget = 4000
	MaxLimit      = 1000
	largestBudget = 1 << 28
)

// A Question asks memory about any text.
type Question struct {
	Reach
	Text        string
	Limit       int
	TokenBudget int
	Explain     bool // whether items say why they rank where they do
}

// An Answer is the cited items that bear on a question.
type Answer struct {
	Task      string            `json:"task"`
	Project   string            `json:"project,omitempty"`
	Mandatory []recall.Item     `json:"mandatory_policies"`
	Notes     []recall.Item     `json:"curated_memory"`
	Evidence  []recall.Item     `json:"relevant_evidence"`
	Conflicts []ConflictWarning `json:"conflict_warnings"`
	Tokens    int               `json:"token_estimate"`
	Budget    int               `json:"token_budget"`
	Truncated bool              `json:"truncated"` // whether the budget left something out
	Commit    git.ID            `json:"index_revision"`
	Prose     *string           `json:"answer"` // null: no model is asked

	Typos map[string]string `json:"typos,omitempty"` // each with the word that was searched in its place
	Model string            `json:"embedding_model,omitempty"`

	Fault     error         `json:"-"` // what the search had to do without, the first time that it had to
	Ranked    []recall.Item `json:"-"`
	ProjectID string        `json:"-"`
}

// A ConflictWarning says that a note is disputed by others.
type ConflictWarning struct {
	Address   string   `json:"address"`
	Conflicts []string `json:"conflicts"`
}

// Ask returns what memory holds on a question.
func (w *Workspace) Ask(ctx context.Context, q Question) (Answer, error) {
	switch err := checkLimit(q.Limit, MaxLimit); {
	case strings.TrimSpace(q.Text) == "":
		return Answer{}, Usagef("there is no question")
	case err != nil:
		return Answer{}, err
	case q.TokenBudget < 1:
		return Answer{}, Usagef("the token budget must be at least 1")
	}
	answer := Answer{
		Task: q.Text, Budget: q.TokenBudget,
		Mandatory: []recall.Item{}, Notes: []recall.Item{}, Evidence: []recall.Item{}, Conflicts: []ConflictWarning{},
	}
	err := w.read(ctx, q.Reach, func(reader *recall.Reader, reach recall.Reach) error {
		found, err := reader.Ask(recall.Question{Reach: reach, Text: q.Text, Limit: q.Limit, TokenBudget: min(q.TokenBudget, largestBudget)})
		answer.Ranked, answer.Tokens, answer.Truncated, answer.Commit = found.Items, found.Tokens, found.Truncated, found.Commit
		answer.Project, answer.ProjectID = reach.Project.Name, reach.Project.ID
		answer.Typos, answer.Model = found.Typos, found.Model
		if fault := reader.Fault(); w.Agent == "" && w.isNews(fault) {
			answer.Fault = fault
		}
		return err
	})
	for i := range answer.Ranked {
		if !q.Explain {
			answer.Ranked[i].Why = nil
		}
		item := answer.Ranked[i]
		switch {
		case item.Note == nil:
			answer.Evidence = append(answer.Evidence, item)
			continue
		case item.Authority == tree.Mandatory && item.Status == tree.Active:
			answer.Mandatory = append(answer.Mandatory, item)
		default:
			answer.Notes = append(answer.Notes, item)
		}
		if len(item.Conflicts) > 0 {
			answer.Conflicts = append(answer.Conflicts, ConflictWarning{item.Address, item.Conflicts})
		}
	}
	return answer, err
}

// isNews reports whether there is a fault of which the user has not been told yet, and takes it as told.
func (w *Workspace) isNews(fault error) bool {
	path := w.Home.State("fault")
	told, _ := os.ReadFile(path)
	if fault == nil {
		if told != nil {
			_ = os.Remove(path) // at worst the next fault goes unsaid
		}
		return false
	}
	if string(told) == fault.Error() {
		return false
	}
	_ = git.WriteFile(path, []byte(fault.Error())) // at worst it is said again
	return true
}

// A Listing chooses among the notes in reach.
type Listing struct {
	Reach
	Type  string // "" for any
	For   string // a file or folder that they must be about; "" for any
	Stale bool   // only those
}

// List returns notes in order of path.
func (w *Workspace) List(ctx context.Context, want Listing) (notes []recall.Item, err error) {
	name := ""
	if want.For != "" {
		folder, rest := project.Existing(filepath.Join(w.Folder, want.For))
		if filepath.IsAbs(want.For) {
			folder, rest = project.Existing(want.For)
		}
		var inside bool
		if name, inside = tree.Within(w.Top(), filepath.Join(folder, rest)); !inside {
			return nil, fmt.Errorf("%s is not in the project at %s", want.For, tree.Tilde(w.Top()))
		}
	}
	err = w.read(ctx, want.Reach, func(reader *recall.Reader, reach recall.Reach) error {
		notes, err = reader.List(reach)
		notes = slices.DeleteFunc(notes, func(note recall.Item) bool {
			return want.Type != "" && !strings.EqualFold(string(note.Type), want.Type) || name != "" && !note.IsAbout(name)
		})
		reader.MarkStale(reach, notes...)
		return err
	})
	return slices.DeleteFunc(append([]recall.Item{}, notes...), func(note recall.Item) bool { return want.Stale && len(note.Stale) == 0 }), err
}

// Read returns the note that a name stands for, with its whole body, or the whole turn at an address of evidence.
func (w *Workspace) Read(ctx context.Context, reach Reach, name string) (item recall.Item, err error) {
	err = w.read(ctx, reach, func(reader *recall.Reader, reach recall.Reach) error {
		if strings.HasPrefix(name, tree.SessionPrefix) {
			item, err = reader.ReadTurn(name)
		} else {
			item, err = reader.Read(reach, name)
		}
		if err == nil && w.Agent != "" && item.Project != "" && item.Project != reach.Project.Name { // even by its id
			return fmt.Errorf("%s belongs to another project", name)
		}
		return err
	})
	return item, err
}

// ReadAt is Read for a note as it was at a revision of the store. One that is gone is named by its id or its path then.
func (w *Workspace) ReadAt(ctx context.Context, reach Reach, name, revision string) (item recall.Item, err error) {
	err = w.read(ctx, reach, func(reader *recall.Reader, reach recall.Reach) error {
		item, err = reader.ReadAt(reach, name, revision)
		return err
	})
	return item, err
}

// ReadFolder returns the notes below a folder of the store, or of the project's part of it, with their bodies.
func (w *Workspace) ReadFolder(ctx context.Context, reach Reach, name, revision string) (items []recall.Item, err error) {
	err = w.read(ctx, reach, func(reader *recall.Reader, reach recall.Reach) error {
		items, err = reader.ReadFolder(reach, name, revision)
		return err
	})
	return items, err
}

// Browse returns one level of the tree of notes. The team's folder is named by its path in the project.
func (w *Workspace) Browse(ctx context.Context, dir string, limit int) (folder recall.Folder, err error) {
	if limit < 1 {
		return folder, Usagef("the limit must be at least 1")
	}
	err = w.read(ctx, Reach{}, func(reader *recall.Reader, reach recall.Reach) error {
		folder, err = reader.Browse(reach, dir, limit)
		return err
	})
	return folder, err
}
