package exchange

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"

	"git-docmancer/git"
	"git-docmancer/journal"
	"git-docmancer/journal/exchange/internal/merge"
	"git-docmancer/journal/forget"
	"git-docmancer/journal/reconcile"
	"git-docmancer/tree"
	"git-docmancer/tree/evidence"
)

// A Keeper looks after what lies beside the store.
type Keeper interface {
	// Settle finishes the purges that the store records, and has the evidence follow its projects and tombstones.
	Settle(ctx context.Context) error
	// Admit keeps, of sessions from elsewhere, what may be kept and is newer than what is here.
	// It returns the keys of those of which nothing newer is here, and how many it has written.
	Admit(ctx context.Context, sessions []*evidence.Session) (current []evidence.Key, kept int, err error)
}

// Received says what another store has brought.
type Received struct {
	Changes  []journal.NoteChange `json:"changes"`
	Purges   int                  `json:"purges"` // that this store had missed
	Sessions int                  `json:"sessions"`
	merge.Result
}

// String counts the changes.
func (r Received) String() string {
	counts := map[string]int{}
	for _, change := range r.Changes {
		counts[change.Operation]++
	}
	text := reconcile.Result{New: counts["create"], Changed: counts["edit"] + counts["move"], Removed: counts["delete"], Conflicts: r.Conflicts}.String()
	if r.Purges > 0 {
		text += ", " + journal.Count(r.Purges, "purge")
	}
	if r.Sessions > 0 {
		text += ", " + journal.Count(r.Sessions, "session")
	}
	return text
}

// An intake brings another store's main into this one. Its objects wait in a
// quarantine, so that nothing that is refused or was purged ever enters the store.
type intake struct {
	store      journal.Store
	keeper     Keeper
	quarantine *git.Repo
	lock       *git.Lock
	received   Received
	problems   []tree.Problem
}

func quarantineDir(home tree.Home) string { return home.Cache(forget.SyncCache, "incoming") }

// openIntake waits for any other to end, takes in the user's edits, and creates the store if there is none.
func openIntake(ctx context.Context, store journal.Store, keeper Keeper) (in *intake, err error) {
	in = &intake{store: store, keeper: keeper, received: Received{Changes: []journal.NoteChange{}}}
	if in.lock, err = git.Acquire(ctx, store.Home.State("sync.lock")); err != nil {
		return nil, err
	}
	if in.problems, err = store.Update(ctx, (*journal.Tx).TakeInEdits); err == nil {
		err = keeper.Settle(ctx)
	}
	if err != nil {
		in.close()
		return nil, err
	}
	return in, nil
}

// reset empties the quarantine.
func (in *intake) reset() (err error) {
	in.quarantine, err = in.store.Home.Repo().Quarantine(quarantineDir(in.store.Home))
	return err
}

func (in *intake) close() {
	_ = os.RemoveAll(quarantineDir(in.store.Home)) // the next one tries again
	in.lock.Release()
}

// take merges a commit of the quarantine into main, under a subject such as "Sync".
func (in *intake) take(ctx context.Context, subject string, theirs git.ID) error {
	var received Received
	_, err := in.store.Update(ctx, func(tx *journal.Tx) error {
		received = in.received
		ctx, before := context.WithoutCancel(ctx), tx.Main()
		if tx.Repo().IsAncestor(ctx, theirs, tx.Base()) {
			return nil
		}
		theirs, err := in.align(ctx, tx, theirs, &received)
		if err != nil {
			return err
		}
		return in.join(ctx, tx, subject, before, theirs, &received)
	})
	if err != nil {
		return err
	}
	in.received = received
	return in.keeper.Settle(ctx)
}

// align takes each side's history through the purges that it has missed, and then lets theirs into the store. It returns their new commit.
func (in *intake) align(ctx context.Context, tx *journal.Tx, commit git.ID, received *Received) (git.ID, error) {
	objects := in.quarantine.Objects(ctx)
	defer objects.Close()
	theirs, err := tree.At(objects, commit)
	if err != nil {
		return "", err
	}
	ours := tx.Main()
	projects, err := merge.Projects(&tree.Snapshot{Objects: objects}, ours, theirs)
	theyMissed, theirErr := forget.Missed(ours, theirs)
	weMissed, ourErr := forget.Missed(theirs, ours)
	if err = cmp.Or(err, theirErr, ourErr); err != nil {
		return "", err
	}
	follow := func(objects *git.Objects, purges []tree.Tombstone, purged *tree.Snapshot, revisions string) (map[git.ID]git.ID, error) {
		survivors, err := in.quarantine.Revisions(ctx, string(purged.Commit))
		commits, listErr := in.quarantine.Revisions(ctx, revisions, "^"+string(purged.Commit))
		if err = cmp.Or(err, listErr); err != nil {
			return nil, err
		}
		return forget.Rewriting{Objects: objects, Projects: projects}.Follow(ctx, purges, purged, survivors, commits)
	}
	moved := map[git.ID]git.ID{}
	if len(theyMissed) > 0 {
		if moved, err = follow(objects, theyMissed, ours, string(commit)); err == nil {
			err = objects.Flush()
		}
	}
	var bundle []byte
	purged := cmp.Or(moved[commit], commit)
	if err == nil {
		bundle, err = in.quarantine.Bundle(ctx, map[string]git.ID{tree.Main: purged}, tx.Base())
	}
	if err == nil {
		_, err = tx.Repo().Unbundle(ctx, bundle)
	}
	if received.Purges += len(weMissed); err != nil || len(weMissed) == 0 {
		return purged, err
	}
	if theirs, err = tree.At(objects, purged); err == nil {
		moved, err = follow(ours.Objects, weMissed, theirs, "--all")
	}
	if err == nil {
		err = errors.Join(tx.MoveAll(moved), ours.Objects.Flush())
	}
	return purged, err
}

// join moves main to a commit that has its own history and that of another.
func (in *intake) join(ctx context.Context, tx *journal.Tx, subject string, before *tree.Snapshot, commit git.ID, received *Received) error {
	ours, objects := tx.Main(), tx.Main().Objects
	common, err := tx.Repo().MergeBase(ctx, ours.Commit, commit)
	base, baseErr := tree.At(objects, common)
	theirs, theirErr := tree.At(objects, commit)
	isBlank, blankErr := journal.IsBlank(ctx, tx)
	if err = cmp.Or(err, baseErr, theirErr, blankErr); err != nil {
		return err
	}
	if version, _ := base.Read(tree.VersionPath); version == nil { // all that a purge left in common is a harvest branch
		base = &tree.Snapshot{Objects: objects}
	}
	root, result := theirs.Root, merge.Result{}
	isForward := common == ours.Commit || isBlank
	if common == commit {
		root = ours.Root
	} else if !isForward {
		if root, result, err = merge.Stores(ctx, base, ours, theirs); err != nil {
			return err
		}
	}
	files, err := objects.Diff(before.Root, root)
	changes, changesErr := journal.NoteChanges(objects, files)
	received.Changes = append(slices.Clip(received.Changes), changes...)
	received.Conflicts, received.Folded = received.Conflicts+result.Conflicts, received.Folded+result.Folded
	switch err = cmp.Or(err, changesErr); {
	case err != nil, common == commit:
		return err
	case isForward:
		return tx.MoveMain(commit)
	}
	if err := tx.PutTree(root); err != nil {
		return err
	}
	message := journal.Message(tree.SyncAction, subject+": "+Received{Changes: changes, Result: result}.String(), git.Trailer{Key: journal.MachineTrailer, Value: tx.Home().Machine()})
	return tx.Commit(journal.Program, message, commit)
}
