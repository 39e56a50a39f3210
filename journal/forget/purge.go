package forget

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"git-docmancer/git"
	"git-docmancer/journal"
	"git-docmancer/tree"
	"git-docmancer/tree/recall"
	"git-docmancer/tree/receipt"
)

// SyncCache is the folder of the cache with what a sync has fetched.
const SyncCache = "sync"

// A record says what a purge did to history, so that other clones can follow it.
type record struct {
	ID      string            `json:"id"`      // its tombstone's
	Commits map[git.ID]git.ID `json:"commits"` // the new id of each that changed
}

func recordPath(t tree.Tombstone) string { return path.Join(tree.PurgesDir, t.ID+".json") }

// finishedPath is the mark that this machine holds no more of what a tombstone names.
func finishedPath(home tree.Home, t tree.Tombstone) string { return home.State("purged", t.ID) }

// Unfinished returns the purged tombstones of which this machine may still hold traces.
func Unfinished(home tree.Home, exclusions tree.Exclusions) []tree.Tombstone {
	return slices.DeleteFunc(exclusions.Lasting().Tombstones(), func(t tree.Tombstone) bool {
		_, err := os.Stat(finishedPath(home, t))
		return err == nil
	})
}

// Purge deletes what a tombstone names from all history, from receipts, backups and
// caches, and has scrub do the same for the evidence. Each step can be repeated, so a
// purge that was interrupted is finished by running it again. No harvest may run meanwhile.
func Purge(ctx context.Context, store journal.Store, t tree.Tombstone, scrub func() error) error {
	_, err := store.Update(ctx, func(tx *journal.Tx) error { return rewrite(ctx, tx, t) })
	gone := tree.Exclusions{}.With(t)
	for _, step := range []func() error{
		func() error { return store.Expunge(ctx) },
		scrub,
		func() error {
			return receipt.Scrub(store.Home, func(r receipt.Receipt) bool { return mentions(r, gone) })
		},
		func() error { return os.RemoveAll(store.Home.Cache(SyncCache)) },
		func() error { return removeHolders(store.Home.State("backups"), gone) },
		func() error { return removeMentions(store.Home.State(tree.AssistantState), t) },
		func() error { return recall.Rebuild(ctx, store.Home) },
		func() error { return git.WriteFile(finishedPath(store.Home, t), nil) },
	} {
		if err == nil {
			err = step()
		}
	}
	if err != nil {
		return tree.Hint(fmt.Errorf("the purge is not finished: %w", err), `it stays forgotten; "git docmancer harvest" finishes the purge`)
	}
	return nil
}

// rewrite takes what a tombstone names out of the history of every ref, unless a sync has brought that history rewritten.
func rewrite(ctx context.Context, tx *journal.Tx, t tree.Tombstone) error {
	commits, err := tx.Repo().Revisions(ctx, "--all")
	projects, projectsErr := tx.Projects()
	known, recordErr := readRecord(tx.Main(), t)
	if err = cmp.Or(err, projectsErr, recordErr); err != nil ||
		known != nil && !slices.ContainsFunc(commits, func(commit git.ID) bool { return known.Commits[commit] != "" }) {
		return err
	}
	moved, err := Rewriting{Objects: tx.Main().Objects, Projects: projects}.run(ctx, commits, nil, t)
	if err == nil {
		err = tx.MoveAll(moved)
	}
	if err != nil || known != nil {
		return err
	}
	tx.Put(recordPath(t), tree.Record(record{t.ID, moved}))
	return tx.Commit(tx.User(), journal.Message("purge", "Purge "+journal.Count(len(moved), "commit")), "")
}

// readRecord returns nil if a store's history has not been rewritten for a tombstone.
func readRecord(store *tree.Snapshot, t tree.Tombstone) (r *record, err error) {
	data, err := store.Read(recordPath(t))
	if data != nil {
		err = json.Unmarshal(data, &r)
	}
	return r, err
}

func mentions(r receipt.Receipt, gone tree.Exclusions) bool {
	return gone.Text(r.Text) || gone.Session(r.Project, r.Agent, r.Session) || slices.ContainsFunc(r.Items, func(item receipt.Item) bool {
		session, _, _ := strings.Cut(strings.TrimPrefix(item.Address, tree.SessionPrefix), "#")
		agent, id, _ := strings.Cut(session, "/")
		return gone.Note(strings.TrimPrefix(item.Address, tree.AddressPrefix)) || gone.Session("", agent, id)
	})
}

// removeHolders deletes the files below a folder of ours that have a text that is gone.
func removeHolders(dir string, gone tree.Exclusions) error {
	for _, file := range Holders(gone, dir) {
		if err := os.Remove(file); err != nil {
			return err
		}
	}
	return nil
}

// removeMentions deletes the records below a folder of ours that quote what a tombstone names, or hold its address.
func removeMentions(dir string, t tree.Tombstone) error {
	gone := tree.Exclusions{}.With(t)
	return filepath.WalkDir(dir, func(file string, _ fs.DirEntry, _ error) error {
		data, _ := os.ReadFile(file) // a folder has none
		text := strings.NewReplacer(`\n`, " ", `\t`, " ", `\"`, `"`).Replace(string(data))
		if text != "" && (gone.Turn(t.Scope, text) || slices.ContainsFunc(slices.Concat(t.Notes, t.Sessions), func(id string) bool { return strings.Contains(text, id) })) {
			return os.Remove(file)
		}
		return nil
	})
}

// Holders returns the files at or below paths that have an excluded text. Those that cannot be read are passed over.
func Holders(gone tree.Exclusions, paths ...string) []string {
	const largest = 256 << 20
	var holders []string
	for _, root := range paths {
		_ = filepath.WalkDir(root, func(file string, _ fs.DirEntry, _ error) error {
			if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() && info.Size() <= largest {
				if data, _ := os.ReadFile(file); gone.Text(string(data)) {
					holders = append(holders, file)
				}
			}
			return nil
		})
	}
	return holders
}
