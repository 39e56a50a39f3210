package journal

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"git-docmancer/git"
	"git-docmancer/tree"
)

// An intent is what a writer is about to do, in a file that exists for as long
// as it works. A writer that finds the file knows that the last one was killed.
//
// The order of a change is: objects, intent, refs, work tree. Main moving is the
// point of no return: before it the change never happened, and after it the next
// writer finishes what is left.
type intent struct {
	Refs  []git.RefUpdate `json:"refs"`  // main's is the first
	Files []git.Change    `json:"files"` // for the work tree
}

func intentPath(home tree.Home) string { return home.State("intent.json") }

func clearIntent(home tree.Home) error { return os.Remove(intentPath(home)) }

// publish makes the transaction's commits the store's.
func (tx *Tx) publish(ctx context.Context) error {
	home := tx.store.Home
	if tx.Tip() == tx.base && len(tx.branches) == 0 {
		return clearIntent(home)
	}
	files, err := tx.workTreeChanges()
	if err != nil {
		return err
	}
	plan := intent{slices.Insert(tx.branches, 0, git.RefUpdate{Ref: tree.Main, Old: tx.base, New: tx.Tip()}), files}
	if err := tx.main.Objects.Flush(); err != nil {
		return fmt.Errorf("write to the store: %w", err)
	}
	if err := git.WriteFile(intentPath(home), tree.Record(plan)); err != nil {
		return err
	}
	if err := tx.repo.UpdateRefs(ctx, "docmancer", plan.Refs...); err != nil {
		// Our git has ended, so any lock file that stopped it is somebody else's.
		return errors.Join(fmt.Errorf("commit to the store: %w", err), plan.settle(ctx, tx.repo), clearIntent(home))
	}
	if err := tx.work.Apply(ctx, tx.main.Objects, files); err != nil {
		tx.problems = append(tx.problems, tree.Problem{
			Path: tree.Tilde(home.Tree()), Cause: "the change is committed, and reaches the files with the next one: " + err.Error(),
		})
		return nil //nolint:nilerr // the intent stays, for the next writer
	}
	return clearIntent(home)
}

// workTreeChanges returns what has to happen in the work tree and its index.
// Where the user's edit was taken in, that is what the file is expected to hold.
func (tx *Tx) workTreeChanges() ([]git.Change, error) {
	objects := tx.main.Objects
	base, err := objects.TreeOf(tx.base)
	if err != nil {
		return nil, err
	}
	changes, err := objects.Diff(base, tx.main.Root)
	changes = slices.DeleteFunc(changes, func(change git.Change) bool {
		_, taken := tx.taken[change.Path]
		return taken
	})
	for _, path := range slices.Sorted(maps.Keys(tx.taken)) {
		blob, lookupErr := objects.Lookup(tx.main.Root, path)
		changes, err = append(changes, git.Change{Path: path, Old: tx.taken[path], New: blob}), errors.Join(err, lookupErr)
	}
	return changes, err
}

// heal finishes or takes back what a killed writer began, and leaves an empty
// intent for the caller, who has the lock.
func heal(ctx context.Context, home tree.Home, repo *git.Repo) error {
	data, err := os.ReadFile(intentPath(home))
	if err == nil {
		err = repo.RemoveLeftovers() // the killed writer's git processes shared its lock, so they have ended
	}
	var plan intent
	if err == nil && json.Unmarshal(data, &plan) == nil && len(plan.Refs) > 0 {
		err = plan.settle(ctx, repo)
	}
	if err != nil && (data != nil || !errors.Is(err, fs.ErrNotExist)) {
		return fmt.Errorf("finish an interrupted change: %w", err)
	}
	return os.WriteFile(intentPath(home), nil, 0o600)
}

// settle carries the intent out if main has moved, and otherwise undoes it.
func (plan intent) settle(ctx context.Context, repo *git.Repo) error {
	tips, err := repo.Refs(ctx, "refs/heads/")
	if err != nil {
		return err
	}
	main, tip := plan.Refs[0], tips[tree.Main]
	committed := tip == main.New
	if !committed && tip != main.Old && tip != "" { // the user has committed since
		base, _ := repo.MergeBase(ctx, main.New, tip) // a commit that is gone is no ancestor
		committed = base == main.New
	}
	var updates []git.RefUpdate
	for _, update := range plan.Refs[1:] {
		if !committed {
			update.Old, update.New = update.New, update.Old
		}
		if tips[update.Ref] == update.Old {
			updates = append(updates, update)
		}
	}
	if len(updates) > 0 {
		err = repo.UpdateRefs(ctx, "docmancer: heal", updates...)
	}
	if err != nil || !committed {
		return err
	}
	work, err := repo.WorkTree()
	if err != nil {
		return err
	}
	defer work.Close()
	objects := repo.Objects(ctx)
	defer objects.Close()
	root, err := objects.TreeOf(tip)
	if err != nil {
		return err
	}
	var files []git.Change
	for _, file := range plan.Files {
		blob, err := objects.Lookup(root, file.Path)
		if err != nil {
			return err
		}
		if blob == file.New { // otherwise the user has committed another version since
			files = append(files, file)
		}
	}
	return work.Apply(ctx, objects, files)
}

// NeedsWriter reports whether the store waits for a transaction: the last one was
// killed, or there are files that have yet to be adopted.
func NeedsWriter(home tree.Home) bool {
	if _, err := os.Lstat(intentPath(home)); err == nil {
		lock, _ := git.TryAcquire(home.State("store.lock"))
		if lock != nil {
			lock.Release()
		}
		return lock != nil
	}
	entries, _ := os.ReadDir(home.Tree())
	return len(entries) > 0 && !home.HasStore()
}
