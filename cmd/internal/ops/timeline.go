package ops

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"git-docmancer/journal"
	"git-docmancer/journal/python"
	"git-docmancer/tree"
	"git-docmancer/tree/recall"
)

// A History asks for entries of the journal.
type History struct {
	Reach
	Note      string // any name of a note, or the id of one that is gone
	Operation string
	Limit     int       // 0 for all
	Since     time.Time // zero for ever
	Most      int       // files of one entry; 0 for all
	Revision  string    // only this entry, with its diff
}

// Timeline returns the changes to notes in reach, newest first.
func (w *Workspace) Timeline(ctx context.Context, want History) (events []journal.Event, err error) {
	if want.Limit < 0 {
		return nil, Usagef("the limit cannot be negative")
	}
	err = w.read(ctx, want.Reach, func(reader *recall.Reader, reach recall.Reach) error {
		filter := journal.Filter{Operation: want.Operation, Limit: want.Limit, Since: want.Since, Most: want.Most, Reaches: func(path string) bool {
			name := tree.ProjectOf(path)
			return name == "" || reach.All || name == reach.Project.Name
		}}
		if want.Note != "" {
			filter.Note = strings.ToLower(strings.TrimPrefix(want.Note, tree.AddressPrefix))
			if item, err := reader.Find(reach, want.Note); err == nil {
				filter.Note, filter.Path = item.ID, item.Path
			} else if strings.Trim(filter.Note, "0123456789abcdef") != "" {
				return err
			}
		}
		hidden, err := w.Home.Exclusions(ctx)
		if want.Revision != "" && err == nil {
			if filter.Revision, err = w.Home.Repo().Resolve(ctx, want.Revision); filter.Revision == "" {
				return cmp.Or(err, fmt.Errorf("the journal has no entry %s", want.Revision))
			}
		}
		if filter.Hides = hidden; w.Agent == "" { // the user may see what they can restore
			filter.Hides = hidden.Lasting()
		}
		if err == nil {
			events, err = journal.Timeline(ctx, w.Home, filter)
		}
		if want.Revision == "" {
			events = append(events, python.Events(w.Home, w.Top(), filter)...)
		}
		return err
	})
	slices.SortStableFunc(events, func(a, b journal.Event) int {
		return b.Time.Truncate(time.Second).Compare(a.Time.Truncate(time.Second))
	})
	if want.Limit > 0 {
		events = events[:min(len(events), want.Limit)]
	}
	return events, err
}
