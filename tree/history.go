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
// merge has only its deletions, and the changes that neither side had.
// With a page size above 0 it reads no further than it is asked to.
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

func ownChanges(objects *git.Objects, merge git.LogEntry) (own []git.Change, err error) {
	theirs, err := objects.TreeOf(merge.Merged)
	for _, change := range merge.Changes {
		blob, lookupErr := objects.Lookup(theirs, change.Path)
		if err = cmp.Or(err, lookupErr); blob != change.New || blob == "" {
			own = append(own, git.Change{Path: change.Path, Old: cmp.Or(change.Old, blob), New: change.New})
		}
	}
	return own, err
}
