package project

import (
	"context"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"git-docmancer/git"
	"git-docmancer/tree"
)

// A Place is a location with the settings that apply there.
type Place struct {
	Location
	tree.Settings
	tree.Policy
}

// Visit locates a folder and reads its settings, both at once.
func Visit(ctx context.Context, folder string) (Place, error) {
	var place Place
	var group errgroup.Group
	group.Go(func() (err error) {
		place.Location, err = Locate(ctx, folder)
		return err
	})
	dir := string(filepath.Separator)
	if filepath.IsAbs(folder) {
		dir, _ = Existing(folder)
	}
	settings, err := tree.LoadSettings(ctx, dir)
	if locateErr := group.Wait(); err == nil {
		err = locateErr
	}
	place.Settings, place.Policy = settings, settings.Policy(folder, place.Folder, place.MainWorkTree())
	return place, err
}

// MainWorkTree returns the folder that a linked work tree was made from, and otherwise Top.
func (l Location) MainWorkTree() string {
	if filepath.Base(l.CommonDir) == ".git" {
		return filepath.Dir(l.CommonDir)
	}
	return l.Top()
}

// DefaultTip returns the commit of the branch on which a repository's files
// count as reviewed, or none. Without a remote, reviewed is false and the
// commit is that of the local main branch.
func (p Place) DefaultTip(ctx context.Context) (commit git.ID, reviewed bool, err error) {
	const remote, local = "refs/remotes/origin/", "refs/heads/"
	names := []string{remote + "HEAD", remote + "main", remote + "master"}
	if name := p.DefaultBranch; name != "" {
		names = []string{remote + name, "refs/remotes/" + name, local + name}
	}
	repo, trusted := git.Guest(p.Root), len(names)
	names = append(names, local+"main", local+"master")
	refs, err := repo.Refs(ctx, names...)
	for i, name := range names {
		if refs[name] != "" || err != nil {
			return refs[name], i < trusted, err
		}
	}
	commit, err = repo.Resolve(ctx, "HEAD")
	return commit, false, err
}
