// Package ops holds the operations that all front ends share. A front end parses
// a request, calls one of them, and prints the result.
package ops

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"git-docmancer/git"
	"git-docmancer/hooks"
	"git-docmancer/journal"
	"git-docmancer/journal/python"
	"git-docmancer/tree"
	"git-docmancer/tree/project"
	"git-docmancer/tree/recall"
)

// A Workspace is memory as one folder sees it.
type Workspace struct {
	project.Place
	NoStage bool // team notes are written, and not staged
	DryRun  bool // changes are worked out, and not made
	Alone   bool // no worker is started, since the home will not last

	// Agent is who asks, if not the user. Its changes to the user's notes, and
	// its new global notes, become proposals on these Grounds.
	Agent   string
	Grounds journal.Grounds
	Propose bool // every change becomes a proposal
}

// Open returns the workspace of a folder, or for "" of the working folder. A
// folder that is gone must have been recorded; a project's name will do too.
func Open(ctx context.Context, folder string) (*Workspace, error) {
	path, err := filepath.Abs(tree.Untilde(folder))
	if err != nil {
		return nil, err
	}
	version := make(chan error, 1)
	go func() { version <- git.CheckVersion(ctx) }()
	place, err := project.Visit(ctx, path)
	if err = cmp.Or(<-version, err); err != nil || !place.Gone {
		return &Workspace{Place: place}, err
	}
	registry, err := project.Load(place.Home)
	if err != nil {
		return nil, err
	}
	if registry.Knows(place.Folder) {
		return &Workspace{Place: place}, nil
	}
	named := slices.DeleteFunc(registry.Checkouts, func(c project.Checkout) bool { return c.Project.Name != folder })
	if len(named) == 0 || slices.ContainsFunc(named, func(c project.Checkout) bool { return c.Project.ID != named[0].Project.ID }) {
		return nil, tree.Hint(fmt.Errorf("%s is neither a folder nor the name of one project", folder), "\"git docmancer status\" lists the projects")
	}
	place, err = project.Visit(ctx, named[0].Path)
	return &Workspace{Place: place}, err
}

func (w *Workspace) store() journal.Store {
	store := journal.Store{Home: w.Home, User: w.User, DryRun: w.DryRun, Agent: w.Agent}
	if w.Propose {
		store.Grounds = &w.Grounds
	}
	return store
}

func (w *Workspace) detach(dir string, args ...string) error {
	if w.Alone {
		return nil
	}
	return Detach(dir, args...)
}

// A Reach narrows or widens what a reading operation sees.
type Reach struct {
	AllProjects bool
	Scope       string // "" for any
	History     bool
	Inbox       bool
}

// read runs work on memory. It first heals a store whose last writer was killed,
// and leaves an index that is behind to a detached refresh.
func (w *Workspace) read(ctx context.Context, want Reach, work func(*recall.Reader, recall.Reach) error) error {
	scope, err := parseScope(want.Scope)
	if err != nil {
		return err
	}
	if journal.NeedsWriter(w.Home) {
		_, _ = journal.Store{Home: w.Home, User: w.User}.Update(ctx, func(*journal.Tx) error { return nil }) // reading works without, and the next writer says why it failed
	}
	_, _ = python.TakeIn(ctx, journal.Store{Home: w.Home, User: w.User}) // likewise
	reader, err := recall.Open(ctx, w.Home)
	if err != nil {
		return err
	}
	defer reader.Close()
	reach, err := reader.Reach(w.Place)
	if err != nil {
		return err
	}
	reach.All, reach.Scope, reach.History, reach.Inbox = want.AllProjects, scope, want.History, want.Inbox
	if err = work(reader, reach); reader.Behind() {
		hooks.RequestRefresh(w.Place, w.detach)
	}
	return err
}

func parseScope(name string) (tree.Scope, error) {
	switch scope := tree.Scope(name); scope {
	case "", tree.GlobalScope, tree.ProjectScope, tree.TeamScope:
		return scope, nil
	}
	return "", UsageError{fmt.Errorf("the scope %q is none of global, project and team", name)}
}

// A UsageError is a request that no state of memory could satisfy.
type UsageError struct{ error }

// Usagef returns a UsageError.
func Usagef(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }

func (e UsageError) Unwrap() error { return e.error }
