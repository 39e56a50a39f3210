package tree

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strconv"

	"git-docmancer/git"
)

// ActionTrailer says what kind of change a commit of ours is.
const ActionTrailer = "Docmancer-Action"

// SyncAction is that of a merge of two machines' journals.
const SyncAction = "sync"

// Journal yields the entries that lead from since, which may be none, to tip, newest first.
// They are tip's first parents, and those of each journal that a sync has merged. Such a
// merge has only the changes that neither side had. With a page size above 0 it reads no further than it is asked to.
func (h Home) Journal(ctx context.Context, since, tip git.ID, page int) iter.Seq2[git.LogEntry, error] {
	return func(yield func(git.LogEntry, error) bool) {
		objects := h.Repo().Objects(ctx)
		defer objects.Close()
		revisions := []string{string(tip), "--"}
		if since != "" {
			revisions = slices.Insert(revisions, 0, "^"+string(since))
		}
		wanted := map[git.ID]bool{tip: true}
		for skip, more := 0, tip != ""; more; skip, page = skip+page, 2*page {
			log, err := h.Repo().History(ctx, append([]string{"--skip=" + strconv.Itoa(skip), "--max-count=" + strconv.Itoa(cmp.Or(page, -1))}, revisions...)...)
			for i := 0; i < len(log) && err == nil; i++ {
				entry := log[i]
				if !wanted[entry.ID] {
					continue
				}
				if wanted[entry.Parent] = true; entry.Trailer(ActionTrailer) == SyncAction {
					wanted[entry.Merged] = true
					entry.Changes, err = ownChanges(objects, entry)
				}
				if err == nil && !yield(entry, nil) {
					return
				}
			}
			if err != nil {
				yield(git.LogEntry{}, err)
				return
			}
			more = page > 0 && len(log) == page
		}
	}
}

func ownChanges(objects *git.Objects, merge git.LogEntry) ([]git.Change, error) {
	theirs, err := objects.TreeOf(merge.Merged)
	return slices.DeleteFunc(merge.Changes, func(change git.Change) bool {
		blob, lookupErr := objects.Lookup(theirs, change.Path)
		err = cmp.Or(err, lookupErr)
		return blob == change.New
	}), err
}
