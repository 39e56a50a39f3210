package ops

import (
	"cmp"
	"context"
	"slices"

	"git-docmancer/git"
	"git-docmancer/harvest"
	"git-docmancer/hooks/connect"
	"git-docmancer/journal/exchange"
	"git-docmancer/tree"
	"git-docmancer/tree/project"
	"git-docmancer/tree/recall"
)

// The states of the index.
const (
	IndexCurrent = "current"
	IndexBehind  = "behind" // or missing; reading works all the same, and starts a refresh
	IndexNone    = "none"   // there is nothing to index
)

// A Status sums memory up.
type Status struct {
	Store   string        `json:"store"`
	Exists  bool          `json:"exists"`
	Commit  git.ID        `json:"commit,omitempty"`
	Project string        `json:"project,omitempty"` // of the working folder
	Notes   recall.Counts `json:"notes"`
	harvest.Summary
	Redacted int    `json:"secrets_redacted"`
	Index    string `json:"index"`

	Connected []string `json:"connected_agents"`
	Proposals int      `json:"proposals"`

	Sync *exchange.Link `json:"sync,omitempty"`
}

// Status reports on the store, the sources and the index.
func (w *Workspace) Status(ctx context.Context) (Status, error) {
	status := Status{Store: w.Home.Tree(), Summary: harvest.Last(w.Home), Index: IndexNone, Connected: []string{}, Sync: exchange.LinkOf(w.Home)}
	for _, sources := range status.Agents {
		status.Redacted += sources.Redacted
	}
	proposals, err := w.Proposals(ctx)
	if status.Proposals = len(proposals); err != nil {
		return status, err
	}
	connector, err := connect.New(w.Home)
	if err != nil {
		return status, err
	}
	for _, state := range connector.States() {
		if state.Connected() {
			status.Connected = append(status.Connected, state.Agent)
		}
	}
	err = w.read(ctx, Reach{}, func(reader *recall.Reader, reach recall.Reach) error {
		var unreadable []tree.Problem
		status.Notes, unreadable = reader.Count(reach)
		status.Commit, status.Project, status.Problems = reader.Commit(), reach.Project.Name, append(status.Problems, unreadable...)
		if status.Exists = status.Commit != ""; reader.Behind() {
			status.Index = IndexBehind
		} else if status.Exists {
			status.Index = IndexCurrent
		}
		return nil
	})
	return status, err
}

// A Checkout is where a project is on this machine.
type Checkout struct {
	Project string `json:"project"`
	Folder  string `json:"folder"`
}

// Checkouts returns one for each project of the store that has been here, in order of name. One that still exists goes first.
func (w *Workspace) Checkouts(ctx context.Context) ([]Checkout, error) {
	registry, err := project.Load(w.Home)
	if err != nil {
		return nil, err
	}
	checkouts := []Checkout{}
	err = w.read(ctx, Reach{}, func(reader *recall.Reader, _ recall.Reach) error {
		for _, p := range reader.Projects() {
			folder := ""
			for _, c := range registry.Checkouts {
				if p.Is(c.Project.ID) && ifFolder(folder) == "" {
					folder = c.Path
				}
			}
			if folder != "" {
				checkouts = append(checkouts, Checkout{p.Name, folder})
			}
		}
		return nil
	})
	slices.SortFunc(checkouts, func(a, b Checkout) int { return cmp.Compare(a.Project, b.Project) })
	return checkouts, err
}
