package project

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"git-docmancer/git"
	"git-docmancer/tree"
)

// A Checkout is a place on this machine where a project is, or once was.
type Checkout struct {
	Path      string  `json:"path"`
	CommonDir string  `json:"common_dir,omitempty"` // "" outside a repository
	Pointed   bool    `json:"pointed,omitempty"`    // whether the user named it, rather than a session
	Project   Project `json:"project"`              // as it looked from here
}

// A Registry is this machine's list of checkouts, in the order they were found.
// Ids are minted here; a project's record enters the store with the next change.
type Registry struct {
	Checkouts []Checkout `json:"checkouts"`

	home tree.Home
}

func registryPath(home tree.Home) string { return home.State("checkouts.json") }

// Load reads the registry.
func Load(home tree.Home) (*Registry, error) {
	r := &Registry{home: home}
	data, err := os.ReadFile(registryPath(home))
	if errors.Is(err, fs.ErrNotExist) {
		return r, nil
	} else if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(data, r); err != nil {
		return nil, tree.Hint(fmt.Errorf("%s is damaged: %w", registryPath(home), err),
			"remove it and harvest again; repositories are recognised by their remotes and first commits")
	}
	return r, nil
}

// recorded returns the checkout that this machine has seen at a location.
func (r *Registry) recorded(at Location) (Checkout, bool) {
	for _, same := range []func(Checkout) bool{
		func(c Checkout) bool { return at.Gone && c.Path == at.Folder },
		func(c Checkout) bool { // a repository that lay inside another
			_, inside := tree.Within(c.Path, at.Folder)
			return at.Gone && inside && c.CommonDir != "" && at.Root != "" && len(c.Path) > len(at.Root)
		},
		func(c Checkout) bool { return at.Root != "" && c.CommonDir == at.CommonDir },
		func(c Checkout) bool { return c.Path == at.Top() }, // also a folder that has become a repository
		func(c Checkout) bool {
			_, inside := tree.Within(c.Path, at.Folder)
			return inside && at.Root == "" && (c.Pointed || at.Gone && c.CommonDir != "")
		},
	} {
		if i := slices.IndexFunc(r.Checkouts, same); i >= 0 {
			return r.Checkouts[i], true
		}
	}
	return Checkout{}, false
}

// Find returns the project at a location, if this machine or the store knows it.
// It writes nothing.
func (r *Registry) Find(ctx context.Context, at Location, stored []Project) (Project, bool, error) {
	r.Follow(stored)
	if checkout, found := r.recorded(at); found || at.Root == "" {
		return checkout.Project, found, nil
	}
	seen, err := at.describe(ctx)
	p, found := seen.Match(r.known(stored))
	return p, found, err
}

// Follow gives the checkouts the ids that their projects have since a sync joined them.
func (r *Registry) Follow(stored []Project) {
	for _, p := range stored {
		for i := 0; i < len(r.Checkouts) && len(p.Aliases) > 0; i++ {
			if seen := &r.Checkouts[i].Project; p.Is(seen.ID) {
				seen.ID = p.ID
			}
		}
	}
}

func (r *Registry) known(stored []Project) []Project {
	known := slices.Clone(stored)
	for _, checkout := range r.Checkouts {
		known = append(known, checkout.Project)
	}
	return known
}

// A Sighting is a reason to know a location.
type Sighting struct {
	Location
	Remote  string // the URL that a session recorded for it, if any
	Pointed bool
	DryRun  bool // do not save what is learned
}

// Add returns the project of a sighting, and mints one if it is new.
func (r *Registry) Add(ctx context.Context, s Sighting, stored []Project) (Project, error) {
	r.Follow(stored)
	if checkout, found := r.settled(s); found {
		return checkout.Project, nil
	}
	seen, err := s.describe(ctx)
	if err != nil {
		return Project{}, err
	}
	if s.Root == "" && s.Remote != "" {
		seen.Remotes = []string{git.NormalizeURL(s.Remote)}
	}
	if !s.DryRun { // two first runs must not mint two ids
		lock, err := git.Acquire(ctx, r.home.State("checkouts.lock"))
		if err != nil {
			return Project{}, err
		}
		defer lock.Release()
		current, err := Load(r.home)
		if err != nil {
			return Project{}, err
		}
		*r = *current
		r.Follow(stored)
	}
	if checkout, found := r.recorded(s.Location); found {
		seen.ID, seen.Name = checkout.Project.ID, checkout.Project.Name
	} else if p, found := seen.Match(r.known(stored)); found {
		seen.ID, seen.Name = p.ID, p.Name
	} else {
		seen.ID = tree.NewID(8)
	}
	added := Checkout{Path: s.Top(), CommonDir: s.CommonDir, Pointed: s.Pointed && s.Root == "", Project: seen}
	if i := slices.IndexFunc(r.Checkouts, func(c Checkout) bool { return c.Path == added.Path }); i >= 0 {
		r.Checkouts[i] = added
	} else {
		r.Checkouts = append(r.Checkouts, added)
	}
	if s.DryRun {
		return seen, nil
	}
	return seen, Save(r.home, r.Checkouts)
}

// Save replaces the registry.
func Save(home tree.Home, checkouts []Checkout) error {
	return git.WriteFile(registryPath(home), tree.Record(Registry{Checkouts: checkouts}))
}

// settled returns the recorded checkout, unless the sighting adds to it.
func (r *Registry) settled(s Sighting) (Checkout, bool) {
	checkout, found := r.recorded(s.Location)
	if s.Root == "" || s.Gone {
		return checkout, found && (checkout.Pointed || s.Gone || !s.Pointed)
	}
	i := slices.IndexFunc(r.Checkouts, func(c Checkout) bool { return c.Path == s.Root && c.CommonDir == s.CommonDir })
	return checkout, i >= 0
}

// Review looks again at a repository, whose remotes or first commit may be new.
func (c Checkout) Review(ctx context.Context) (Project, error) {
	seen, err := Location{Checkout: git.Checkout{Root: c.Path, CommonDir: c.CommonDir}}.describe(ctx)
	seen.ID, seen.Name = c.Project.ID, c.Project.Name
	return seen, err
}
