// Package journal changes the store. Every change goes through one transaction
// and is one commit, so that "git log --first-parent" reads as the user's journal.
package journal

import (
	"context"
	"errors"
	"fmt"
	"os"

	"git-docmancer/git"
	"git-docmancer/tree"
	"git-docmancer/tree/recall"
)

// A Store is a home's store, as one user changes it.
type Store struct {
	Home   tree.Home
	User   git.Person // the author of the user's own changes; may be empty
	DryRun bool       // prepare everything, and write nothing

	Agent   string   // who asks, if not the user
	Grounds *Grounds // if set, a change to notes becomes a proposal
}

// Update runs build in a transaction, and returns once its commits are durable.
// It creates the store if there is none. The problems are files of the user's
// that were left uncommitted, and an index that could not be brought up.
//
// If build changes a file that the user has edited, the edit is committed first
// and build runs again on top of it.
func (s Store) Update(ctx context.Context, build func(*Tx) error) ([]tree.Problem, error) {
	if err := s.Home.CheckFormat(); err != nil {
		return nil, err
	}
	moved, problems, err := s.transact(ctx, build)
	if moved {
		if err := recall.IndexNotes(ctx, s.Home); err != nil && ctx.Err() == nil { // readers do without
			problems = append(problems, tree.NewProblem(s.Home.Cache("index"), err))
		}
	}
	return problems, err
}

// transact is the part of Update that has the lock. It reports whether main moved.
func (s Store) transact(ctx context.Context, build func(*Tx) error) (moved bool, problems []tree.Problem, err error) {
	repo := s.Home.Repo()
	if !s.DryRun {
		lock, err := git.Acquire(ctx, s.Home.State("store.lock"))
		if err != nil {
			return false, nil, err
		}
		defer lock.Release()
		repo = repo.Holding(lock)
		if err := s.open(ctx, repo); err != nil {
			return false, nil, err
		}
	}
	// A git that is interrupted leaves lock files, so ours always run to their end.
	steady := context.WithoutCancel(ctx)
	tx, err := s.prepare(steady, repo, build)
	if tx != nil {
		defer tx.close()
	}
	switch err = errors.Join(err, ctx.Err()); {
	case err != nil && s.DryRun:
		return false, nil, err
	case err != nil:
		return false, nil, errors.Join(err, clearIntent(s.Home))
	case s.DryRun:
		return false, tx.problems, nil
	}
	err = tx.publish(steady)
	return err == nil && tx.Tip() != tx.base, tx.problems, err
}

// open makes the store ready for a writer that has the lock.
func (s Store) open(ctx context.Context, repo *git.Repo) error {
	if s.Home.Machine() == "" {
		if err := os.Chmod(string(s.Home), 0o700); err != nil {
			return err
		}
		if err := git.WriteFile(s.Home.State("machine"), []byte(tree.NewID(8)+"\n")); err != nil {
			return err
		}
	}
	if !s.Home.HasStore() {
		if err := create(ctx, s.Home); err != nil {
			return fmt.Errorf("create the store: %w", err)
		}
	}
	if err := s.checkHead(repo); err != nil {
		return err
	}
	return heal(context.WithoutCancel(ctx), s.Home, repo)
}

// prepare builds a transaction in memory.
func (s Store) prepare(ctx context.Context, repo *git.Repo, build func(*Tx) error) (*Tx, error) {
	var edited []string
	for takeAll := false; ; {
		tx, err := s.begin(ctx, repo)
		if err != nil {
			return nil, err
		}
		if err = errors.Join(tx.adopt(), tx.takeIn(edited)); err == nil && takeAll {
			err = tx.TakeInEdits()
		}
		if err == nil {
			err = build(tx)
		}
		if errors.Is(err, errEdited) && !takeAll {
			takeAll = true
			tx.close()
			continue
		} else if err != nil {
			return tx, err
		}
		collisions, err := tx.collisions()
		if err != nil || len(collisions) == 0 {
			return tx, err
		}
		edited = append(edited, collisions...)
		tx.close()
	}
}

// Tidy packs the store, if that is due.
func (s Store) Tidy(ctx context.Context) error {
	if !s.Home.Repo().NeedsUpkeep() {
		return nil
	}
	return s.maintain(ctx, func(ctx context.Context, repo *git.Repo) error { return repo.Upkeep(ctx) })
}

// maintain runs work on the repository as its only writer.
func (s Store) maintain(ctx context.Context, work func(context.Context, *git.Repo) error) error {
	if s.DryRun {
		return nil
	}
	lock, err := git.Acquire(ctx, s.Home.State("store.lock"))
	if err != nil {
		return err
	}
	defer lock.Release()
	repo := s.Home.Repo().Holding(lock)
	if err := heal(ctx, s.Home, repo); err != nil {
		return err
	}
	return errors.Join(work(context.WithoutCancel(ctx), repo), clearIntent(s.Home))
}
