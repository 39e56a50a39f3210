package assistant

import (
	"cmp"
	"context"
	"slices"
	"time"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/journal"
	"git-docmancer/tree/recall"
	"git-docmancer/tree/sessions"
)

// A Brief is what was learned since a time.
type Brief struct {
	Since    time.Time            `json:"since"`
	New      []recall.Item        `json:"new"`
	Changed  []recall.Item        `json:"changed"`
	Gone     []journal.NoteChange `json:"gone"`
	Sessions []sessions.Summary   `json:"sessions"`
	Summary  *Answer              `json:"summary"` // null without a model
}

// Brief gathers one from the journal. It asks no model.
func (a Assistant) Brief(ctx context.Context, since time.Time, allProjects bool) (Brief, error) {
	b := Brief{Since: since, New: []recall.Item{}, Changed: []recall.Item{}, Gone: []journal.NoteChange{}}
	reach := ops.Reach{AllProjects: allProjects}
	events, err := a.Timeline(ctx, ops.History{Reach: reach, Since: since})
	notes, listErr := a.List(ctx, ops.Listing{Reach: reach})
	all, _, sessionsErr := a.Sessions(ctx, ops.SessionListing{AllProjects: allProjects})
	b.Sessions = slices.DeleteFunc(append([]sessions.Summary{}, all...), func(s sessions.Summary) bool { return s.Ended.Before(since) })
	first, last := map[string]string{}, map[string]journal.NoteChange{}
	for _, event := range slices.Backward(events) {
		for _, change := range event.Changes {
			first[change.ID], last[change.ID] = cmp.Or(first[change.ID], change.Operation), change
		}
	}
	slices.SortStableFunc(notes, func(a, b recall.Item) int { return b.RecordedAt.Compare(a.RecordedAt) })
	for _, note := range notes {
		if note.Note != nil && first[note.ID] == "create" {
			b.New = append(b.New, note)
		} else if note.Note != nil && first[note.ID] != "" {
			b.Changed = append(b.Changed, note)
		}
	}
	for id, change := range last {
		if change.After == "" && first[id] != "create" {
			b.Gone = append(b.Gone, change)
		}
	}
	slices.SortFunc(b.Gone, func(a, b journal.NoteChange) int { return cmp.Compare(a.Before, b.Before) })
	return b, cmp.Or(err, listErr, sessionsErr)
}

const briefing = `You tell a person, in one short paragraph, what matters most among the notes that are new or changed.
` + citing

// Summarise adds the model's summary to a brief, if anything is new.
func (a Assistant) Summarise(ctx context.Context, b *Brief) error {
	if a.Model == nil || len(b.New)+len(b.Changed) == 0 {
		return nil
	}
	answer, err := a.write(ctx, briefing, a.fitting(slices.Concat(b.New, b.Changed), min(a.room(), 4*topicSize)), "What was learned lately?", nil)
	if err == nil && answer.Known {
		b.Summary = &answer
	}
	return err
}
