package project

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-docmancer/git"
	"git-docmancer/tree"
)

// A Location is a working folder and the checkout around it.
type Location struct {
	Folder string // absolute, with symbolic links resolved; it may no longer exist
	Gone   bool
	git.Checkout
}

// Locate finds the checkout around a folder. A folder that is gone is looked up
// from its nearest parent, so a deleted work tree inside a repository still
// belongs to it. A repository of the whole home folder is no project.
func Locate(ctx context.Context, folder string) (Location, error) {
	if !filepath.IsAbs(folder) { // recorded on another system
		return Location{Folder: folder, Gone: true}, nil
	}
	existing, missing := Existing(folder)
	at := Location{Folder: filepath.Join(existing, missing), Gone: missing != ""}
	checkout, err := git.Guest(existing).Checkout(ctx)
	if checkout.Root != "" && !HoldsHome(checkout.Root) {
		at.Checkout = checkout
	}
	return at, err
}

// Existing splits an absolute path into its longest part that is a folder, with
// symbolic links resolved, and the rest.
func Existing(path string) (existing, missing string) {
	for existing = filepath.Clean(path); existing != filepath.Dir(existing); existing = filepath.Dir(existing) {
		if info, err := os.Stat(existing); err == nil && info.IsDir() {
			break
		}
		missing = filepath.Join(filepath.Base(existing), missing)
	}
	if resolved, err := filepath.EvalSymlinks(existing); err == nil {
		existing = resolved
	}
	return existing, missing
}

// HoldsHome reports whether dir is the user's home folder, or above it.
func HoldsHome(dir string) bool {
	home, err := os.UserHomeDir()
	if err != nil {
		return false
	}
	home, _ = Existing(home)
	_, holds := tree.Within(dir, home)
	return holds
}

// Top returns the root of the checkout, or outside any the folder itself.
func (l Location) Top() string {
	if l.Root != "" {
		return l.Root
	}
	return l.Folder
}

// describe returns what identifies the repository on any machine, under a name
// but without an id.
func (l Location) describe(ctx context.Context) (Project, error) {
	name := l.Top()
	if l.Root == "" {
		return Project{Name: tree.Slug(name[strings.LastIndexAny(name, `/\`)+1:])}, nil
	}
	if base := filepath.Base(l.CommonDir); strings.HasPrefix(base, ".") { // .git, or .bare beside its work trees
		name = filepath.Dir(l.CommonDir)
	} else if bare, found := strings.CutSuffix(base, ".git"); found {
		name = bare
	}
	repo := git.Guest(l.Root)
	remotes, err := repo.Remotes(ctx)
	if err != nil {
		return Project{}, err
	}
	remotes = slices.DeleteFunc(remotes, func(remote string) bool { // these mean nothing elsewhere
		return remote == "" || remote[0] == '.' || filepath.IsAbs(remote)
	})
	root, err := repo.RootCommit(ctx)
	return Project{Name: tree.Slug(filepath.Base(name)), Remotes: remotes, Root: string(root)}, err
}
