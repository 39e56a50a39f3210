package exchange

import (
	"cmp"
	"context"
	"errors"
	"os"

	"git-docmancer/git"
	"git-docmancer/journal"
	"git-docmancer/journal/forget"
	"git-docmancer/tree"
)

// sealedRef is the one branch of an encrypted remote.
const sealedRef = "refs/heads/sealed"

// A carrier is the local copy of an encrypted remote. It has only ciphertext, and is a cache.
type carrier struct {
	*run
	repo *git.Repo
	tip  git.ID // the remote's
}

// mirror brings the copy up to the remote.
func (c *carrier) mirror(ctx context.Context) error {
	dir := c.home.Cache(forget.SyncCache, "sealed")
	c.repo = git.Own(dir)
	old, err := c.repo.Tip(ctx, sealedRef)
	if err != nil || c.repo.RemoveLeftovers() != nil {
		old = ""
		if err := errors.Join(os.RemoveAll(dir), git.Init(ctx, dir, "main", map[string]string{"core.logAllRefUpdates": "false"}, nil)); err != nil {
			return err
		}
	}
	if c.tip == "" || c.tip == old { // the ref moves only when a fetch is whole
		return nil
	}
	err = c.repo.Remote(c.state.URL, c.Prompt).Fetch(ctx, "+"+sealedRef+":"+sealedRef)
	if fetched, _ := c.repo.Tip(ctx, sealedRef); err == nil && fetched != c.tip {
		err = errors.New("another machine has just pushed")
	}
	if err != nil {
		return c.unreachable(ctx, err)
	}
	return c.prune(ctx, old, c.tip)
}

// prune deletes the parts that a new beginning has replaced: they may hold what was purged.
func (c *carrier) prune(ctx context.Context, old, now git.ID) error {
	args := []string{"gc", "--quiet", "--auto"}
	if old != "" && !c.repo.IsAncestor(ctx, old, now) {
		args[2] = "--prune=now"
	}
	_, err := c.repo.Output(ctx, args...)
	return err
}

// read returns the remote's files of some names. One that it lacks is nil.
func (c *carrier) read(ctx context.Context, names ...string) ([][]byte, error) {
	objects := c.repo.Objects(ctx)
	defer objects.Close()
	root, err := objects.TreeOf(c.tip)
	files := make([][]byte, len(names))
	for i := 0; i < len(names) && err == nil; i++ {
		files[i], err = (&tree.Snapshot{Objects: objects, Root: root}).Read(names[i])
	}
	return files, err
}

// publish pushes files, beside those that are there or in their place.
func (c *carrier) publish(ctx context.Context, files map[string][]byte, replace bool) error {
	if err := c.mirror(ctx); err != nil { // a purge may have removed it meanwhile
		return err
	}
	objects, parent, edits := c.repo.Objects(ctx), c.tip, map[string]git.ID{}
	defer objects.Close()
	if replace {
		parent = ""
	}
	for name, data := range files {
		edits[name] = objects.AddBlob(data)
	}
	root, err := objects.TreeOf(parent)
	if err == nil {
		root, err = objects.EditTree(root, edits)
	}
	commit, commitErr := objects.AddCommit(root, journal.Program, journal.Program, git.Message{Subject: "Sync"}, parent)
	if err = cmp.Or(err, commitErr, objects.Flush()); err != nil {
		return err
	}
	if err := c.repo.Remote(c.state.URL, c.Prompt).Push(ctx, git.RefUpdate{Ref: sealedRef, Old: c.tip, New: commit}); err != nil {
		return c.refused(ctx, err)
	}
	if _, err := c.repo.Output(ctx, "update-ref", sealedRef, string(commit)); err == nil {
		_ = c.prune(ctx, c.tip, commit) // the push has happened, whatever becomes of the cache
	}
	return nil
}
