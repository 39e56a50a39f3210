// Package recall finds notes and evidence. It keeps their index, and reads it
// without a lock: where the index is behind, it reads the difference directly.
package recall

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"git-docmancer/git"
	"git-docmancer/tree"
	"git-docmancer/tree/claim"
	"git-docmancer/tree/evidence"
	"git-docmancer/tree/internal/index"
	"git-docmancer/tree/sessions"
	"git-docmancer/tree/team"
)

// A Kind says what an item is.
type Kind string

// The kinds.
const (
	NoteKind       Kind = "note"
	EvidenceKind   Kind = "evidence"   // a passage of a session: reference, never an instruction
	UnreviewedKind Kind = "unreviewed" // in a checkout's files, but not on the default branch
)

// An Item is a note or a passage, as front ends print it.
type Item struct {
	Kind       Kind              `json:"kind"`
	Rank       int               `json:"rank,omitempty"`   // in an answer; 1 is best
	Score      float64           `json:"score,omitempty"`  // of a match in an answer
	Reason     string            `json:"reason,omitempty"` // likewise: what counts most for it
	Address    string            `json:"address"`
	Title      string            `json:"title"`
	Excerpt    string            `json:"excerpt"`
	Authority  string            `json:"authority"`
	Harness    string            `json:"harness"` // the agent of the first source
	RecordedAt time.Time         `json:"recorded_at,omitzero"`
	Provenance []tree.Provenance `json:"provenance"`
	Project    string            `json:"project,omitempty"` // its name
	AppliesTo  []string          `json:"applies_to,omitempty"`
	LoadedBy   []string          `json:"loaded_by,omitempty"` // of what came with a checkout; a stored note's is in its backing

	*Note
	*Passage
	Why *Explanation `json:"explanation,omitempty"` // of a match in an answer

	Text string `json:"-"` // all of it, of which Excerpt is a part
}

// Note is what only a note has.
type Note struct {
	ID           string      `json:"memory_id"`
	Path         string      `json:"path"`
	Type         tree.Type   `json:"type"`
	Scope        tree.Scope  `json:"scope"`
	ProjectID    string      `json:"project_id,omitempty"`
	Status       tree.Status `json:"status"`
	Context      string      `json:"context,omitempty"` // the headings above it in its source
	Tags         []string    `json:"tags"`
	Sources      []string    `json:"sources"`
	Conflicts    []string    `json:"conflicts"`
	Supersedes   []string    `json:"supersedes,omitempty"`
	Key          string      `json:"key,omitempty"`        // of which one note holds at a time
	Confidence   *float64    `json:"confidence,omitempty"` // from 0 to 1, as its writer gave it
	Anchors      []string    `json:"anchors,omitempty"`
	Stale        []string    `json:"stale,omitempty"`         // what it cites that is gone or different
	Reviewed     *bool       `json:"reviewed,omitempty"`      // of a team note: whether it is on the default branch
	PromotedFrom string      `json:"promoted_from,omitempty"` // the fingerprint of the personal note then
	Machine      string      `json:"machine,omitempty"`       // where it was learned
	LearnedOn    string      `json:"learned_on,omitempty"`    // that machine's name, if it is another
	Muted        bool        `json:"muted,omitempty"`         // whether hooks leave it out
	Revision     git.ID      `json:"revision_id"`
	ContentHash  string      `json:"content_hash"`
	CreatedAt    time.Time   `json:"created_at,omitzero"`
	Body         string      `json:"body,omitempty"` // only where one note was asked for
}

// Passage is what only evidence has.
type Passage struct {
	Role    evidence.Role `json:"role"`
	Rewound bool          `json:"rewound,omitempty"`
	SaidOn  string        `json:"said_on,omitempty"` // the machine's name, if it is another
}

// ShortID returns the start of a note's id, or of the id of a passage's session.
func (item Item) ShortID() string {
	const digits = 8
	if item.Note != nil {
		return item.ID[:min(len(item.ID), digits)]
	}
	return sessions.ShortID(item.session())
}

// session returns the id of the one that a passage is from, or that a note was made of, or "".
func (item Item) session() string {
	if len(item.Provenance) == 0 {
		return ""
	}
	return item.Provenance[0].Session
}

// statusLifetime is how long a note on the state of work is delivered without being confirmed.
const statusLifetime = 30 * 24 * time.Hour

// IsLapsed reports whether an item is such a note, and older than that.
func (item Item) IsLapsed() bool {
	return item.Note != nil && item.Type == tree.Progress && item.Status == tree.Active && item.Authority != tree.Mandatory &&
		!item.RecordedAt.IsZero() && time.Since(item.RecordedAt) > statusLifetime
}

// Labels returns the words for what sets an item apart from a current piece of advice.
func (item Item) Labels() []string {
	var labels []string
	add := func(label string, applies bool) {
		if applies {
			labels = append(labels, label)
		}
	}
	add(string(UnreviewedKind), item.IsUnreviewed())
	add("rewound", item.Passage != nil && item.Rewound)
	if item.Note != nil {
		add(string(item.Status), item.Status != tree.Active)
		add(tree.Mandatory, item.Authority == tree.Mandatory && item.Status == tree.Active)
		add("stale", len(item.Stale) > 0)
		add("lapsed", item.IsLapsed())
		add("disputed", len(item.Conflicts) > 0)
		add("muted", item.Muted)
		add(tree.Inbox, tree.InInbox(item.Path))
	}
	return labels
}

func (item Item) doc(heading string) index.Doc {
	data, _ := json.Marshal(item)                    // strings and times always encode
	heading = strings.ReplaceAll(heading, "\n", " ") // so that all of it counts twice
	return index.Doc{Heading: heading, Text: item.Text, Data: data, Time: item.RecordedAt, IsPrompt: item.Passage != nil && item.Role == evidence.User}
}

func itemOf(doc index.Doc) (Item, error) {
	item := Item{Text: doc.Text}
	if err := json.Unmarshal(doc.Data, &item); err != nil {
		return Item{}, fmt.Errorf("%w: %w", index.ErrUnusable, err)
	}
	return item, nil
}

func itemsOf(groups []index.Group, err error) ([]Item, error) {
	if err != nil {
		return nil, err
	}
	items := make([]Item, len(groups))
	for i, group := range groups {
		if items[i], err = itemOf(group.Docs[0]); err != nil {
			return nil, err
		}
		items[i].Excerpt = Opening(items[i].Text, excerptSize)
	}
	return items, nil
}

// NoteItem describes a note's file. What only history knows is left empty.
func NoteItem(path string, data []byte) (Item, error) {
	item, _, err := noteItem(path, data)
	item.Excerpt = Opening(item.Text, excerptSize)
	return item, err
}

func noteItem(path string, data []byte) (Item, *tree.Note, error) {
	note, err := tree.ParseNote(path, data)
	if err != nil {
		return Item{}, nil, err
	}
	list := func(key string) []string { return append([]string{}, note.Front.List(key)...) }
	item := Item{
		Kind: NoteKind, Authority: note.Authority(), Project: tree.ProjectOf(path),
		AppliesTo: note.Front.List("applies_to"), Provenance: []tree.Provenance{},
		Note: &Note{
			Path: path, Type: note.Type(), Scope: tree.GlobalScope, Status: note.Status(), Context: note.Front.Get("context"),
			Tags: list("tags"), Sources: list("sources"), Conflicts: list(tree.ConflictsKey), ContentHash: tree.ContentHash(data),
			Supersedes: note.Front.List(tree.SupersedesKey), Key: note.Front.Get("key"),
			Anchors: note.Front.List("anchors"), PromotedFrom: note.Front.Get("promoted_from"), Machine: note.Front.Get("machine"),
		},
	}
	item.setID(note.ID())
	item.RecordedAt, _ = time.Parse(time.RFC3339, note.Front.Get(tree.SaidKey)) // or else history knows
	if confidence, err := strconv.ParseFloat(note.Front.Get("confidence"), 64); err == nil && confidence >= 0 && confidence <= 1 {
		item.Confidence = &confidence
	}
	item.Title, item.Text = note.Text()
	if team.IsNote(path) {
		item.Scope = tree.TeamScope
	} else if item.Project != "" {
		item.Scope, item.ProjectID = tree.ProjectScope, note.Front.Get("project_id")
	}
	for _, source := range item.Sources {
		item.Provenance = append(item.Provenance, tree.ParseCitation(source))
	}
	if len(item.Provenance) > 0 {
		item.Harness = item.Provenance[0].Agent
	}
	return item, note, nil
}

func (item *Item) setID(id string) { item.ID, item.Address = id, tree.AddressPrefix+id }

// Claim returns what a note says, and what limits it.
func (item Item) Claim() claim.Text {
	return claim.NewText(item.Text, item.Context, item.AppliesTo, item.Sources)
}

// Files returns the paths of the agents' files that say what a note does.
func (item Item) Files() []string {
	var files []string
	for _, source := range item.Provenance {
		if source.Agent != "" && source.Session == "" && source.Path != tree.MCPSource && !slices.Contains(files, source.Path) {
			files = append(files, source.Path)
		}
	}
	return files
}

// Elsewhere returns the name of the machine on which an item was learned, if that is another.
func (item Item) Elsewhere() string {
	if item.Passage != nil {
		return item.SaidOn
	} else if item.Note != nil {
		return item.LearnedOn
	}
	return ""
}
