package ops

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"git-docmancer/journal"
	"git-docmancer/tree"
	"git-docmancer/tree/recall"
	"git-docmancer/tree/sessions"
)

// parseDay reads "today", "yesterday" or a date, and returns when that day starts here.
func parseDay(name string, now time.Time) (time.Time, error) {
	switch name = strings.ToLower(name); name {
	case "", "today":
		name = now.Format(time.DateOnly)
	case "yesterday":
		name = now.AddDate(0, 0, -1).Format(time.DateOnly)
	}
	day, err := time.ParseInLocation(time.DateOnly, name, now.Location())
	if err != nil {
		return day, Usagef("the day %q is none of today, yesterday and a date such as %s", name, now.Format(time.DateOnly))
	}
	return day, nil
}

// AddFragment adds one to the diary of a day, or for "" of today.
func (w *Workspace) AddFragment(ctx context.Context, dayName, text string) (Changed, error) {
	now := time.Now()
	day, err := parseDay(dayName, now)
	if err != nil {
		return Changed{}, err
	}
	const digits = 6
	return w.changed(w.store().Remember(ctx, journal.Memo{
		Text: text, Said: now, Keys: journal.Keys{Type: tree.Progress, Status: tree.Archived},
		Path: path.Join(tree.DiaryDir, day.Format(time.DateOnly), now.Format("150405")+"-"+tree.NewID(digits)+".md"),
	}))
}

// A Day is a page of the diary. Each list is in order of time.
type Day struct {
	Date      string             `json:"date"`
	Fragments []Fragment         `json:"fragments"`
	Sessions  []sessions.Summary `json:"sessions"`
	Journal   []journal.Event    `json:"journal"`
}

// A Fragment is one that the user has added.
type Fragment struct {
	ID      string    `json:"memory_id"`
	Time    time.Time `json:"timestamp"`
	Text    string    `json:"text"`
	Machine string    `json:"machine,omitempty"` // if it is another
}

// Diary returns a day's page, over all projects.
func (w *Workspace) Diary(ctx context.Context, dayName string) (Day, error) {
	start, err := parseDay(dayName, time.Now())
	if err != nil {
		return Day{}, err
	}
	end, day := start.AddDate(0, 0, 1), Day{Date: start.Format(time.DateOnly), Fragments: []Fragment{}, Sessions: []sessions.Summary{}}
	err = w.read(ctx, Reach{AllProjects: true, History: true}, func(reader *recall.Reader, reach recall.Reach) error {
		digests, err := reader.Digests(reach)
		for _, digest := range digests {
			if digest.Parent == "" && digest.WasActive(start, end) {
				day.Sessions = append(day.Sessions, digest.Summary)
			}
		}
		reach.Scope = tree.GlobalScope
		notes, listErr := reader.List(reach)
		for _, note := range notes {
			if path.Dir(note.Path) == path.Join(tree.DiaryDir, day.Date) {
				day.Fragments = append(day.Fragments, Fragment{note.ID, note.RecordedAt, note.Text, note.Elsewhere()})
			}
		}
		return cmp.Or(err, listErr)
	})
	hidden, hiddenErr := w.Home.Exclusions(ctx)
	if err = cmp.Or(err, hiddenErr); err != nil {
		return Day{}, err
	}
	day.Journal, err = journal.Timeline(ctx, w.Home, journal.Filter{
		Since: start, Until: end, Most: 100, Hides: hidden, Reaches: func(name string) bool { return !tree.InDiary(name) },
	})
	slices.Reverse(day.Journal)
	slices.SortStableFunc(day.Fragments, func(a, b Fragment) int { return a.Time.Compare(b.Time) })
	slices.SortFunc(day.Sessions, func(a, b sessions.Summary) int {
		return cmp.Or(a.Started.Compare(b.Started), cmp.Compare(a.Address, b.Address))
	})
	return day, err
}
