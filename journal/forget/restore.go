package forget

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"git-docmancer/git"
	"git-docmancer/journal"
	"git-docmancer/tree"
)

// A Grave is something that can be restored.
type Grave struct {
	Token string               `json:"restore_token"`
	Kind  tree.Forgotten       `json:"kind"`
	Time  time.Time            `json:"timestamp"`
	Title string               `json:"title"`
	Notes []journal.NoteChange `json:"notes"`

	entry     git.LogEntry
	names     []string
	tombstone tree.Tombstone
}

// Graves returns what has been forgotten and not purged, the last first.
func Graves(ctx context.Context, home tree.Home) ([]Grave, error) {
	graves := []Grave{}
	store, err := home.Open(ctx)
	if err != nil || store.Commit == "" {
		return graves, err
	}
	defer store.Objects.Close()
	tombstones, err := store.Tombstones()
	if err != nil {
		return nil, err
	}
	tombstones = slices.DeleteFunc(tombstones, func(t tree.Tombstone) bool { return t.Purged || len(t.Atoms) > 0 })
	for entry, err := range journal.History(ctx, home) {
		if err != nil || len(tombstones) == 0 {
			return graves, err
		}
		at := slices.IndexFunc(tombstones, func(t tree.Tombstone) bool {
			return slices.ContainsFunc(entry.Changes, func(change git.Change) bool { return change.Path == t.Path() && change.Old == "" })
		})
		if at < 0 {
			continue
		}
		t := tombstones[at]
		grave := Grave{Token: t.ID, Kind: t.Kind, Time: entry.Time, Title: entry.Subject, entry: entry, tombstone: t, names: append([]string{t.ID}, t.Notes...)}
		for _, session := range t.Sessions {
			grave.names = append(grave.names, path.Base(session))
		}
		grave.Notes, err = journal.NoteChanges(store.Objects, slices.DeleteFunc(slices.Clone(entry.Changes), func(change git.Change) bool { return change.New != "" }))
		if err != nil {
			return nil, err
		}
		if t.Kind == tree.ForgottenNote && len(grave.Notes) > 0 {
			grave.Title = grave.Notes[0].Title
		}
		graves, tombstones = append(graves, grave), slices.Delete(tombstones, at, at+1)
	}
	return graves, nil
}

// Restore brings back what a name stands for: a restore token, or the id of a forgotten
// note or session, or of a note that was deleted in any other way. The start of one will do.
func Restore(ctx context.Context, store journal.Store, name string) (journal.Undone, error) {
	name = strings.TrimPrefix(name, tree.AddressPrefix)
	if len(name) < shortest {
		return journal.Undone{}, fmt.Errorf("give at least %d characters of the id", shortest)
	}
	graves, err := gravesNamed(ctx, store.Home, name)
	const listed = `"git docmancer restore" lists what can be restored`
	switch {
	case err != nil:
		return journal.Undone{}, err
	case len(graves) > 1:
		return journal.Undone{}, tree.Hint(fmt.Errorf("%q names %d forgotten things", name, len(graves)), listed)
	case store.Agent != "" && store.Grounds == nil && (len(graves) == 0 || graves[0].entry.Trailer(journal.AgentTrailer) == "" || graves[0].entry.Trailer(journal.ActionTrailer) != "forget"):
		return journal.Undone{}, tree.Hint(errors.New("only the user can restore that"), `they run "git docmancer restore"`)
	case len(graves) == 1:
		return store.Revert(ctx, []git.LogEntry{graves[0].entry}, "", journal.Message("restore", "Restore: "+strings.TrimPrefix(graves[0].Title, "Forget ")))
	}
	events, err := journal.Timeline(ctx, store.Home, journal.Filter{Reaches: func(string) bool { return true }, Note: name, Limit: 1})
	if err != nil || len(events) == 0 || len(events[0].Changes) != 1 || events[0].After != "" {
		return journal.Undone{}, cmp.Or(err, tree.Hint(fmt.Errorf("%q names nothing that was forgotten or deleted", name), listed))
	}
	log, err := store.Home.Repo().Log(ctx, "--max-count=1", string(events[0].Revision), "--")
	if err != nil {
		return journal.Undone{}, err
	}
	return store.Revert(ctx, log, events[0].ID, journal.Message("restore", "Restore: "+events[0].Changes[0].Title))
}

// shortest is the fewest characters of an id that name something.
const shortest = 4

func gravesNamed(ctx context.Context, home tree.Home, name string) ([]Grave, error) {
	graves, err := Graves(ctx, home)
	return slices.DeleteFunc(graves, func(grave Grave) bool {
		return len(name) < shortest || !slices.ContainsFunc(grave.names, func(id string) bool { return strings.HasPrefix(id, name) })
	}), err
}

// PlanPurge is NewPlan for purging what has been forgotten already. If the name stands for no such thing, it returns otherwise.
func PlanPurge(ctx context.Context, home tree.Home, name string, otherwise error) (*Plan, error) {
	graves, err := gravesNamed(ctx, home, strings.TrimPrefix(name, tree.AddressPrefix))
	if err != nil || len(graves) != 1 {
		return nil, cmp.Or(err, otherwise)
	}
	return NewPlan(ctx, home, Request{Purge: true, grave: &graves[0]})
}
