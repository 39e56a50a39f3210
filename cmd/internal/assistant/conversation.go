package assistant

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"git-docmancer/cmd/internal/provider"
	"git-docmancer/git"
	"git-docmancer/journal"
	"git-docmancer/tree"
)

// A Conversation is one chat. A temporary one is never saved, and cannot propose.
type Conversation struct {
	ID        string    `json:"id"`
	Title     string    `json:"title"`
	Updated   time.Time `json:"updated_at"`
	Temporary bool      `json:"temporary,omitempty"`
	Turns     []Turn    `json:"turns"`

	Shown     Sources `json:"shown,omitempty"`     // to the model, in any turn
	Summary   string  `json:"summary,omitempty"`   // stands for the first turns
	Compacted int     `json:"compacted,omitempty"` // so many of them
}

// A Turn is what the user said, and all that came of it.
type Turn struct {
	Time   time.Time `json:"timestamp"`
	Said   string    `json:"said"`
	Commit git.ID    `json:"revision_id"` // of memory, before it

	Answer    string         `json:"answer"`
	Sources   Sources        `json:"sources"` // that it cites
	Faults    []string       `json:"faults"`  // in its citations and quotations
	Steps     []Step         `json:"steps"`
	Proposals []string       `json:"proposals"`
	Choices   []string       `json:"choices,omitempty"` // if the answer is a question
	Failure   string         `json:"error,omitempty"`
	Usage     provider.Usage `json:"usage"`

	Messages []provider.Message `json:"messages,omitempty"`
}

// A Step is one use of a tool.
type Step struct {
	Tool    string `json:"tool"`
	Input   string `json:"input"`
	Outcome string `json:"outcome"`
	Failed  bool   `json:"failed,omitempty"`
}

// NewConversation starts one. It is saved with its first turn.
func NewConversation(temporary bool) *Conversation {
	return &Conversation{ID: tree.NewID(12), Temporary: temporary, Turns: []Turn{}}
}

// Visible returns the conversation without what only the model needs.
func (c Conversation) Visible() Conversation {
	c.Shown, c.Turns = nil, slices.Clone(c.Turns)
	for i := range c.Turns {
		c.Turns[i].Messages = nil
	}
	return c
}

func (a Assistant) conversationPath(id string) string {
	return filepath.Join(a.folder("conversations", a.here()), id+".json")
}

func (a Assistant) keep(c *Conversation) error {
	if c.Updated = time.Now().UTC(); c.Temporary {
		return nil
	}
	return save(a.conversationPath(c.ID), c)
}

// A Heading stands for a conversation in a list.
type Heading struct {
	ID      string    `json:"id"`
	Title   string    `json:"title"`
	Updated time.Time `json:"updated_at"`
	Turns   int       `json:"turn_count"`
}

// Headings lists this project's conversations, the latest first.
func (a Assistant) Headings() ([]Heading, []tree.Problem) {
	all, problems := a.conversations("")
	headings := make([]Heading, len(all))
	for i, c := range all {
		headings[i] = Heading{c.ID, c.Title, c.Updated, len(c.Turns)}
	}
	return headings, problems
}

func (a Assistant) conversations(prefix string) (all []*Conversation, problems []tree.Problem) {
	for _, path := range records(filepath.Dir(a.conversationPath("")), prefix) {
		c := &Conversation{}
		if err := load(path, c); err != nil {
			problems = append(problems, tree.NewProblem(path, err))
		} else {
			all = append(all, c)
		}
	}
	slices.SortFunc(all, func(a, b *Conversation) int { return b.Updated.Compare(a.Updated) })
	return all, problems
}

// Conversation returns the one whose id starts with prefix, or for "" the latest.
func (a Assistant) Conversation(prefix string) (*Conversation, error) {
	all, problems := a.conversations(prefix)
	switch {
	case len(all) == 0 && len(problems) > 0:
		return nil, errors.New(problems[0].Cause)
	case len(all) == 0 || len(all) > 1 && prefix != "":
		return nil, tree.Hint(fmt.Errorf("%q names %s in this project", prefix, journal.Count(len(all), "conversation")), `"git docmancer chat --list" shows them`)
	}
	return all[0], nil
}

// Delete removes a conversation. Its proposals stay.
func (a Assistant) Delete(c *Conversation) error { return os.Remove(a.conversationPath(c.ID)) }

// Rewind puts memory back as it was before a turn, from 1, and drops that turn and those after it,
// with their proposals. It is one more commit, so it can be undone. A dry run only says what would change.
func (a Assistant) Rewind(ctx context.Context, c *Conversation, number int, dryRun bool) (journal.Undone, error) {
	if number < 1 || number > len(c.Turns) {
		return journal.Undone{}, fmt.Errorf("the conversation has %s, and no turn %d", journal.Count(len(c.Turns), "turn"), number)
	}
	done, err := journal.Undone{Changes: []journal.NoteChange{}, Kept: []tree.Problem{}}, error(nil)
	if w := *a.Workspace; !c.Temporary {
		w.DryRun = dryRun
		done, err = w.Rewind(ctx, c.Turns[number-1].Commit)
	}
	if err != nil || dryRun {
		return done, err
	}
	waiting, err := a.Proposals(ctx)
	for _, p := range waiting {
		if slices.ContainsFunc(c.Turns[number-1:], func(t Turn) bool { return slices.Contains(t.Proposals, p.ID) }) {
			_, rejectErr := a.Judge(ctx, p.ID, false)
			err = cmp.Or(err, rejectErr)
		}
	}
	if c.Turns = c.Turns[:number-1]; c.Compacted > len(c.Turns) {
		c.Summary, c.Compacted = "", 0
	}
	return done, cmp.Or(err, a.keep(c))
}
