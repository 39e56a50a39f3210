package assistant

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/cmd/internal/provider"
	"git-docmancer/git"
	"git-docmancer/journal"
	"git-docmancer/tree"
	"git-docmancer/tree/recall"
)

// A Digest is the notes in reach, by topic. It is derived: nothing recalls it, until a topic is adopted.
type Digest struct {
	Revision int       `json:"revision"`
	Time     time.Time `json:"timestamp"`
	Restores int       `json:"restores,omitempty"` // the revision that it rolls back to
	Topics   []Topic   `json:"topics"`
}

// A Topic is one batch of notes, and what was made of them.
type Topic struct {
	ID       string   `json:"id"`
	Title    string   `json:"title"`
	Text     string   `json:"text"`
	Notes    []string `json:"notes"` // addresses, in the order of their numbers
	Model    string   `json:"model,omitempty"`
	Fallback string   `json:"fallback,omitempty"` // why the model's text is not used
	Reused   bool     `json:"reused,omitempty"`
	Hash     string   `json:"hash"`

	items []recall.Item
}

// String returns the digest as Markdown.
func (d Digest) String() string {
	var b strings.Builder
	for _, t := range d.Topics {
		fmt.Fprintf(&b, "## %s\n\n%s\n\nTopic %s, from", t.Title, t.Text, t.ID)
		for i, address := range t.Notes {
			fmt.Fprintf(&b, " [%d] %.8s", i+1, strings.TrimPrefix(address, tree.AddressPrefix))
		}
		b.WriteString("\n\n")
	}
	return b.String()
}

// Bounds on a digest.
const (
	topicSize  = 10_000 // bytes of notes
	concurrent = 4
)

// topics groups notes by their first tag, or else their scope and type. A large group is cut where
// a note's id says so, so that a new note changes one topic and not all that follow.
func topics(notes []recall.Item) (all []Topic) {
	groups := map[string][]recall.Item{}
	for _, note := range notes {
		title := capitalise(string(note.Scope)) + " " + strings.Replace(string(note.Type)+"s", "statuss", "status", 1)
		if len(note.Tags) > 0 {
			title = capitalise(oneLine(note.Tags[0]))
		}
		groups[title] = append(groups[title], note)
	}
	for _, title := range slices.Sorted(maps.Keys(groups)) {
		const fewNotes = 24
		group := groups[title]
		slices.SortFunc(group, func(a, b recall.Item) int {
			return cmp.Or(cmp.Compare(a.Context, b.Context), cmp.Compare(a.Path, b.Path))
		})
		size, first := topicSize, len(all)
		for _, note := range group {
			if size+len(note.Excerpt) > topicSize || len(group) > fewNotes && tree.PathID(note.ID)[0] == '0' {
				id := title
				if len(all) > first {
					id += note.ID
				}
				all, size = append(all, Topic{ID: tree.PathID(id)[:6], Title: title}), 0
			}
			t := &all[len(all)-1]
			t.items, t.Notes, size = append(t.items, note), append(t.Notes, note.Address), size+len(note.Excerpt)+200
			t.Hash = tree.PathID(t.Hash + note.ContentHash + strings.Join(note.Labels(), " "))
		}
	}
	return all
}

func capitalise(text string) string {
	for i := range text {
		if i > 0 {
			return strings.ToUpper(text[:i]) + text[i:]
		}
	}
	return strings.ToUpper(text)
}

const digesting = `You condense a person's notes on one topic into a short digest. Keep every decision and rule, and add nothing.
` + citing

// render writes a topic's text. Without a model, or if that fails, it lists the notes.
// What is mandatory or disputed is always given in its own words.
func (a Assistant) render(ctx context.Context, t *Topic, all []recall.Item) error {
	var lines []string
	if a.Model != nil {
		sources := a.fitting(t.items, a.room())
		switch answer, err := a.write(ctx, digesting, sources, "Topic: "+t.Title, nil); {
		case errors.Is(err, provider.ErrNotSent) || ctx.Err() != nil:
			return ctx.Err()
		case err != nil || !answer.Known:
			t.Fallback = cmp.Or(err, errors.New("the model had nothing to say")).Error()
		default:
			t.Model, lines = cmp.Or(a.Model.Model, a.Model.Name), []string{answer.Text + "\n"}
		}
	}
	for i, note := range t.items {
		line := fmt.Sprintf("%s [%d]", oneLine(note.Excerpt), i+1)
		for _, rival := range all {
			if rival.Disputes(note) {
				line += fmt.Sprintf(" But %s says: %s", rival.ShortID(), oneLine(rival.Excerpt))
			}
		}
		if labels := note.Labels(); len(labels) > 0 {
			lines = append(lines, "- **"+capitalise(strings.Join(labels, ", "))+":** "+line)
		} else if t.Model == "" {
			lines = append(lines, "- "+line)
		}
	}
	t.Text = strings.TrimSpace(strings.Join(lines, "\n"))
	return nil
}

// Refresh builds the next revision, unless nothing has changed. With full no topic is reused.
// A dry run says which topics would be written, and asks no model.
func (a Assistant) Refresh(ctx context.Context, full, dryRun bool) (next Digest, changed bool, err error) {
	notes, err := a.reading().List(ctx, ops.Listing{})
	if err != nil {
		return next, false, err
	}
	notes = slices.DeleteFunc(notes, func(note recall.Item) bool { return note.Note == nil || slices.Contains(note.Tags, adopted) })
	disputed := slices.DeleteFunc(slices.Clone(notes), func(note recall.Item) bool { return len(note.Conflicts) == 0 })
	last, _ := a.Digest(ctx, 0) // there may be none, and a damaged one is replaced
	next = Digest{Revision: last.Revision, Topics: append([]Topic{}, topics(notes)...)}
	changed = len(next.Topics) != len(last.Topics)
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(concurrent)
	for i := range next.Topics {
		t := &next.Topics[i]
		if at := slices.IndexFunc(last.Topics, func(old Topic) bool { return old.Hash == t.Hash && old.ID == t.ID }); at >= 0 && !full && (a.Model == nil || last.Topics[at].Model != "") {
			*t = last.Topics[at]
			t.Reused = true
		} else if changed = true; !dryRun {
			workers.Go(func() error { return a.render(ctx, t, disputed) })
		}
	}
	if err := workers.Wait(); err != nil || !changed || dryRun {
		return next, changed, err
	} else if a.Model != nil && a.Model.Preview != nil {
		return next, changed, provider.ErrNotSent
	}
	next, err = a.append(context.WithoutCancel(ctx), next)
	return next, true, err
}

func (a Assistant) digestPath(revision int) string {
	return filepath.Join(a.folder("context", a.here()), fmt.Sprintf("%06d.json", revision))
}

// Revisions returns the numbers of this project's digests, in order.
func (a Assistant) Revisions() (numbers []int) {
	for _, path := range records(filepath.Dir(a.digestPath(0)), "") {
		if number, err := strconv.Atoi(strings.TrimSuffix(filepath.Base(path), ".json")); err == nil {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

func (a Assistant) append(ctx context.Context, d Digest) (Digest, error) {
	lock, err := git.Acquire(ctx, a.folder("context.lock"))
	if err != nil {
		return d, err
	}
	defer lock.Release()
	d.Revision, d.Time = 1+slices.Max(append(a.Revisions(), 0)), time.Now().UTC().Truncate(time.Second)
	return d, save(a.digestPath(d.Revision), d)
}

// Digest returns a revision, or for 0 the last, without the topics that rest on what has been forgotten since.
func (a Assistant) Digest(ctx context.Context, revision int) (d Digest, err error) {
	all := a.Revisions()
	if revision = cmp.Or(revision, slices.Max(append(all, 0))); len(all) == 0 {
		return d, tree.Hint(errors.New("this project has no digest yet"), `"git docmancer context refresh" builds one`)
	} else if !slices.Contains(all, revision) {
		return d, tree.Hint(fmt.Errorf("the digest has no revision %d", revision), `"git docmancer context list" shows them`)
	}
	forgotten, err := a.Home.Exclusions(ctx)
	err = cmp.Or(err, load(a.digestPath(revision), &d))
	d.Topics = slices.DeleteFunc(d.Topics, func(t Topic) bool {
		return slices.ContainsFunc(t.Notes, func(address string) bool { return forgotten.Note(strings.TrimPrefix(address, tree.AddressPrefix)) })
	})
	return d, err
}

// Compare returns the difference between two revisions. Without the first it is the one before the second, and without that the last.
func (a Assistant) Compare(ctx context.Context, from, to int) (string, error) {
	after, err := a.Digest(ctx, to)
	var before Digest
	if from = cmp.Or(from, after.Revision-1); err == nil && from > 0 {
		before, err = a.Digest(ctx, from)
	}
	const context = 2
	return git.Patch(fmt.Sprint("revision ", from), fmt.Sprint("revision ", after.Revision), before.String(), after.String(), context), err
}

// RollBack adds a revision that is like an earlier one.
func (a Assistant) RollBack(ctx context.Context, revision int) (Digest, error) {
	d, err := a.Digest(ctx, revision)
	if d.Restores = d.Revision; err != nil {
		return d, err
	}
	return a.append(ctx, d)
}

// adopted tags a note that was a topic. It is left out of later digests, which would feed on themselves.
const adopted = "digest"

// Adopt proposes a topic of the last revision as a note.
func (a Assistant) Adopt(ctx context.Context, name, path string) (Action, error) {
	d, err := a.Digest(ctx, 0)
	if err != nil {
		return Action{}, err
	}
	named := slices.DeleteFunc(d.Topics, func(t Topic) bool {
		return !strings.EqualFold(t.Title, name) && (len(name) < 3 || !strings.HasPrefix(t.ID, name))
	})
	if len(named) != 1 {
		return Action{}, tree.Hint(fmt.Errorf("%q names %s", name, journal.Count(len(named), "topic")), `"git docmancer context show" gives their ids`)
	}
	t := named[0]
	changed, err := a.proposing(journal.Grounds{Reason: fmt.Sprint("From revision ", d.Revision, " of the digest"), Citations: t.Notes}).Remember(ctx,
		ops.Memo{Text: "# " + t.Title + "\n\n" + WithoutCitations(t.Text), Path: path, Keys: journal.Keys{Sources: t.Notes, Tags: []string{adopted}}})
	proposal, err := a.proposal(ctx, changed.Proposal, err)
	return Action{Proposal: proposal}.unless(err)
}
