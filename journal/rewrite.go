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

// Repo returns the store's repository, whose git processes share the transaction's lock. It does not see the transaction's commits.
func (tx *Tx) Repo() *git.Repo { return tx.repo }

// MoveAll has every ref in the store follow its commit to a new id. It is all
// that its transaction may do, besides commits after it. A tag becomes a plain one.
func (tx *Tx) MoveAll(moved map[git.ID]git.ID) error {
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
		err = tx.MoveMain(moved[tx.Tip()])
	}
	return err
}

// MoveMain makes a commit the tip.
func (tx *Tx) MoveMain(commit git.ID) error {
	main, err := tree.At(tx.main.Objects, commit)
	if err == nil {
		tx.main, tx.projects = main, nil
	}
	return err
}

// PutTree makes the next commit's files those of a tree.
func (tx *Tx) PutTree(root git.ID) error {
	changes, err := tx.main.Objects.Diff(tx.main.Root, root)
	for _, change := range changes {
		tx.edits[change.Path] = change.New
	}
	tx.projects = nil
	return err
}

// Expunge deletes from the store whatever its refs no longer lead to.
func (s Store) Expunge(ctx context.Context) error {
	return s.maintain(ctx, func(ctx context.Context, repo *git.Repo) error { return repo.Expunge(ctx) })
}
