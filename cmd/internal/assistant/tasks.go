package assistant

import (
	"context"
	"errors"
	"slices"
	"strings"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/journal"
	"git-docmancer/tree"
	"git-docmancer/tree/recall"
)

// A task is one of the librarian's. Its first verdict is that all is well.
type task struct {
	name     string
	prompt   string
	verdicts []string
	jobs     func(ctx context.Context, w *ops.Workspace, yield func(job) bool) error
}

// Tasks returns the names of the librarian's.
func Tasks() (names []string) {
	for _, t := range tasks() {
		names = append(names, t.name)
	}
	return names
}

func tasks() []task {
	types := []string{"keep"}
	for _, t := range tree.Types() {
		types = append(types, string(t))
	}
	return []task{
		{"compare", "Each item is two notes. They are same if they say one thing in other words, and neither adds anything; contradict if both cannot hold at once; " +
			"otherwise, and in any doubt, different. Quote each note.", []string{"different", "same", "contradict"}, pairs},
		{"distil", "Each item is something said in a session. It is lasting if it is a decision, rule or preference that will matter in later sessions, and otherwise passing. " +
			"For a lasting one, the text says it as a note that stands alone, and adds nothing.", []string{"passing", "lasting"}, candidates},
		{"classify", "Each item is a note, labelled with its type. If that is clearly wrong, give the right one, and quote the words that show it. Otherwise keep it.", types, misfiled},
		{"summarise", "Each item is a long note. The text says its main point in one sentence, and the quote is the words that make that point. Skip one that has no single point.",
			[]string{"skip", "summary"}, long},
	}
}

// ownNotes returns the user's own in reach, the newest first.
func ownNotes(ctx context.Context, w *ops.Workspace) ([]recall.Item, error) {
	notes, err := w.List(ctx, ops.Listing{})
	notes = slices.DeleteFunc(notes, func(note recall.Item) bool { return note.Kind != recall.NoteKind || note.Scope == tree.TeamScope })
	slices.SortStableFunc(notes, func(a, b recall.Item) int { return b.RecordedAt.Compare(a.RecordedAt) })
	return notes, err
}

func nameOf(note recall.Item) ops.Named { return ops.Named{Name: note.Address, Hash: note.ContentHash} }

func pairs(ctx context.Context, w *ops.Workspace, yield func(job) bool) error {
	notes, err := ownNotes(ctx, w)
	if err != nil {
		return err
	}
	return w.Neighbours(ctx, notes, func(newer, older recall.Item) bool {
		return yield(job{[]Source{sourceOf(older, older.Text), sourceOf(newer, newer.Text)}, func(ctx context.Context, w *ops.Workspace, v verdict) (string, error) {
			changed, err := w.Relate(ctx, nameOf(older), nameOf(newer), v.Verdict == "same")
			return changed.Proposal, err
		}})
	})
}

func candidates(ctx context.Context, w *ops.Workspace, yield func(job) bool) error {
	all, err := w.Candidates(ctx, false)
	for _, c := range all {
		source := Source{Kind: string(recall.EvidenceKind), Address: c.Address, Title: c.Title, Text: c.Quote, Labels: []string{"said by " + string(c.Role)}}
		if !yield(job{[]Source{source}, func(ctx context.Context, w *ops.Workspace, v verdict) (string, error) {
			changed, err := w.Accept(ctx, c, ops.Memo{Text: strings.TrimSpace(v.Text)})
			return changed.Proposal, err
		}}) {
			break
		}
	}
	return err
}

func misfiled(ctx context.Context, w *ops.Workspace, yield func(job) bool) error {
	notes, err := ownNotes(ctx, w)
	for _, note := range notes {
		source := sourceOf(note, note.Excerpt)
		source.Labels = append(source.Labels, "type "+string(note.Type))
		if !yield(job{[]Source{source}, func(ctx context.Context, w *ops.Workspace, v verdict) (string, error) {
			if tree.Type(v.Verdict) == note.Type {
				return "", nil
			}
			changed, err := w.Edit(ctx, ops.Edit{Named: nameOf(note), Keys: journal.Keys{Type: tree.Type(v.Verdict)}})
			return changed.Proposal, err
		}}) {
			break
		}
	}
	return err
}

// inShort starts the summary of a long note. An excerpt shows it first.
const inShort = "In short: "

func long(ctx context.Context, w *ops.Workspace, yield func(job) bool) error {
	const size = 1200 // bytes
	notes, err := ownNotes(ctx, w)
	for _, note := range notes {
		if len(note.Text) < size || strings.HasPrefix(note.Text, inShort) {
			continue
		}
		if !yield(job{[]Source{sourceOf(note, note.Text)}, func(ctx context.Context, w *ops.Workspace, v verdict) (string, error) {
			if v.Text = oneLine(v.Text); v.Text == "" || len(v.Text) > size/3 {
				return "", errors.New("its summary is not one sentence")
			}
			changed, err := w.Edit(ctx, ops.Edit{Named: nameOf(note), Text: "# " + note.Title + "\n\n" + inShort + v.Text + "\n\n" + note.Text})
			return changed.Proposal, err
		}}) {
			break
		}
	}
	return err
}
