package journal

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"
	"time"

	"git-docmancer/git"
	"git-docmancer/tree"
	"git-docmancer/tree/redact"
)

// An Event is an entry of the journal: a commit on main, with the notes it changed.
type Event struct {
	Time      time.Time `json:"timestamp"`
	Operation string    `json:"operation"` // its Docmancer-Action, or "commit" for plain Git
	Revision  git.ID    `json:"revision_id"`
	Subject   string    `json:"subject"`
	Author    string    `json:"author"`
	Agent     string    `json:"agent,omitempty"`
	Merge     bool      `json:"merge,omitempty"`

	NoteRef              // of the only change, if there is just one
	Changes []NoteChange `json:"changes"`
	More    int          `json:"more_files,omitempty"` // that Filter.Most left out
	Diff    string       `json:"diff,omitempty"`       // where one revision was asked for
}

// A NoteRef says which note changed, and where it was before and after.
type NoteRef struct {
	ID     string `json:"file_id,omitempty"`
	Before string `json:"before_path,omitempty"`
	After  string `json:"after_path,omitempty"`
}

// A NoteChange is what an event did to one note.
type NoteChange struct {
	Operation string `json:"operation"` // create, edit, move or delete
	Title     string `json:"title"`
	NoteRef
}

// A Filter chooses events.
type Filter struct {
	Reaches      func(path string) bool // whether a note's changes count
	Note         string                 // the start of a note's id
	Operation    string                 // of the event, or of one of its changes
	Limit        int
	Most         int             // files of one event that are read; 0 for all
	Revision     git.ID          // only its event, with the diff
	Path         string          // of Note now, if that is known
	Since, Until time.Time       // zero for no bound
	Hides        tree.Exclusions // what is forgotten, where that is not to be told
}

// Timeline returns the events that changed notes, newest first.
func Timeline(ctx context.Context, home tree.Home, filter Filter) ([]Event, error) {
	objects := home.Repo().Objects(ctx)
	defer objects.Close()
	events := []Event{}
	entries := History(ctx, home)
	if filter.Revision != "" {
		entries = home.Journal(ctx, "", filter.Revision, 1)
	}
	for entry, err := range entries {
		if err != nil {
			return nil, err
		}
		if entry.Time.Before(filter.Since) || !filter.Until.IsZero() && !entry.Time.Before(filter.Until) {
			continue // and not break, since another machine's entries may be out of order
		}
		event, err := filter.event(objects, entry)
		if err != nil {
			return nil, err
		}
		if len(event.Changes) > 0 {
			events = append(events, event)
		}
		if filter.Path != "" {
			filter.Path = cmp.Or(event.Before, filter.Path)
		}
		if filter.Revision != "" || filter.Limit > 0 && len(events) == filter.Limit {
			break
		}
	}
	return events, nil
}

// History yields the journal, newest first. It reads no further than it is asked to.
func History(ctx context.Context, home tree.Home) iter.Seq2[git.LogEntry, error] {
	tip, err := home.Tip(ctx)
	if err != nil {
		return func(yield func(git.LogEntry, error) bool) { yield(git.LogEntry{}, err) }
	}
	const firstPage = 64
	return home.Journal(ctx, "", tip, firstPage)
}

// event describes a commit, with only the changes that the filter admits.
func (f Filter) event(objects *git.Objects, entry git.LogEntry) (Event, error) {
	event := Event{
		Time: entry.Time, Operation: cmp.Or(entry.Trailer(ActionTrailer), "commit"), Revision: entry.ID, Subject: entry.Subject,
		Author: entry.Author, Agent: entry.Trailer(AgentTrailer), Merge: entry.Merged != "",
	}
	const many = 1000 // files; of so many, only those that can be the note's are read
	isLarge := f.Path != "" && len(entry.Changes) > many
	files := slices.DeleteFunc(entry.Changes, func(change git.Change) bool {
		return !tree.IsNotePath(change.Path) || !f.Reaches(change.Path) || isLarge && change.Path != f.Path && change.New != ""
	})
	if f.Most > 0 && f.Note == "" && len(files) > f.Most {
		files, event.More = files[:f.Most], len(files)-f.Most
	}
	changes, err := NoteChanges(objects, files)
	event.Changes = slices.DeleteFunc(changes, func(change NoteChange) bool {
		isRepeat := event.Operation == tree.SyncAction && change.After == "" // the other machine's own entry tells of it
		return isRepeat || !strings.HasPrefix(change.ID, f.Note) || f.Hides.Note(change.ID) || f.Operation != "" && f.Operation != event.Operation && f.Operation != change.Operation
	})
	if len(event.Changes) == 1 {
		event.NoteRef = event.Changes[0].NoteRef
	}
	if f.Revision != "" && err == nil {
		event.Diff, err = diffOf(objects, slices.DeleteFunc(files, func(file git.Change) bool {
			return !slices.ContainsFunc(event.Changes, func(c NoteChange) bool { return c.Before == file.Path || c.After == file.Path })
		}))
		event.Diff, _ = redact.Text(event.Diff) // plain Git lets anything into the store
	}
	return event, err
}

// NoteChanges reads changed files as notes. One id that goes and comes is a move.
func NoteChanges(objects *git.Objects, files []git.Change) ([]NoteChange, error) {
	changes := []NoteChange{}
	byID := map[string]int{}
	for _, file := range files {
		note, err := noteAt(objects, file.Path, cmp.Or(file.New, file.Old))
		if err != nil {
			return nil, err
		}
		if note == nil || note.Says() == "" {
			continue
		}
		title := note.Title()
		change := NoteChange{"edit", title, NoteRef{note.ID(), file.Path, file.Path}}
		if file.Old == "" {
			change.Operation, change.Before = "create", ""
		} else if file.New == "" {
			change.Operation, change.After = "delete", ""
		}
		switch at, seen := byID[change.ID]; {
		case seen && changes[at].After == "" && change.Before == "":
			changes[at].Operation, changes[at].After, changes[at].Title = "move", change.After, title
		case seen && changes[at].Before == "" && change.After == "":
			changes[at].Operation, changes[at].Before = "move", change.Before
		default:
			byID[change.ID], changes = len(changes), append(changes, change)
		}
	}
	return changes, nil
}
