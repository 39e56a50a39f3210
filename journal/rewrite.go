package journal

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"git-docmancer/git"
	"git-docmancer/tree"
)

// Rewrite replaces the history of every ref in the store, and returns the new id of each
// commit that has changed. It is all that its transaction may do, besides commits after it.
// A tag becomes a plain one.
func (tx *Tx) Rewrite(rewriter git.Rewriter) (map[git.ID]git.ID, error) {
	commits, err := tx.repo.Revisions(tx.ctx)
	if err != nil {
		return nil, err
	}
	moved, err := tx.main.Objects.Rewrite(commits, rewriter)
	if err != nil {
		return nil, err
	}
	refs, err := tx.repo.Refs(tx.ctx)
	for _, ref := range slices.Sorted(maps.Keys(refs)) {
		commit := refs[ref]
		if strings.HasPrefix(ref, "refs/tags/") && err == nil {
			commit, err = tx.repo.Resolve(tx.ctx, ref)
		}
		if moved[commit] != "" && ref != tree.Main && path.Base(ref) != "HEAD" { // a remote's HEAD follows its branch
			tx.MoveBranch(git.RefUpdate{Ref: ref, Old: refs[ref], New: moved[commit]})
		}
	}
	if err == nil && moved[tx.Tip()] != "" {
		var main *tree.Snapshot
		if main, err = tree.At(tx.main.Objects, moved[tx.Tip()]); err == nil {
			tx.main = main
		}
	}
	return moved, err
}

// Survey calls visit once for each version of each file in the history of every ref.
func (tx *Tx) Survey(visit func(path string, blob git.ID) error) error {
	commits, err := tx.repo.Revisions(tx.ctx)
	if err == nil {
		_, err = tx.main.Objects.Rewrite(commits, git.Rewriter{
			File:    func(path string, blob git.ID) (git.ID, error) { return blob, visit(path, blob) },
			Message: func(message string) string { return message },
		})
	}
	return err
}

// Expunge deletes from the store whatever its refs no longer lead to.
func (s Store) Expunge(ctx context.Context) error {
	return s.maintain(ctx, func(ctx context.Context, repo *git.Repo) error { return repo.Expunge(ctx) })
}
