package hooks

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"git-docmancer/journal"
	"git-docmancer/tree"
	"git-docmancer/tree/evidence"
	"git-docmancer/tree/project"
	"git-docmancer/tree/recall"
	"git-docmancer/tree/receipt"
)

// A Request asks what an agent should be told.
type Request struct {
	project.Place
	Agent   string
	Session string // "" for one that has been told nothing
	Event   string // Start or Prompt
	Prompt  string
	Detach  Detach
}

// A Delivery is what a hook hands to an agent. Its Text is "" if that is nothing.
type Delivery struct {
	receipt.Receipt
	notes, passages int
}

// Notice returns the line that tells the user of the delivery.
func (d Delivery) Notice() string {
	var parts []string
	if d.notes > 0 {
		parts = append(parts, journal.Count(d.notes, "note"))
	}
	if d.passages > 0 {
		parts = append(parts, journal.Count(d.passages, "session passage"))
	}
	return fmt.Sprintf("docmancer recalled %s (about %d tokens)", strings.Join(parts, " and "), d.Tokens)
}

// Compose chooses and words a delivery. It records nothing.
func Compose(ctx context.Context, request Request) (Delivery, error) {
	c := &composer{request: request, told: map[string]bool{}}
	c.Receipt = receipt.Receipt{Agent: request.Agent, Session: request.Session, Event: request.Event, Items: []receipt.Item{}}
	if request.Budget == 0 || !request.Allows(request.Agent) {
		return c.Delivery, nil
	}
	var err error
	if c.reader, err = recall.Open(ctx, request.Home); err != nil {
		return Delivery{}, err
	}
	defer c.reader.Close()
	if c.reach, err = c.reader.Reach(request.Place); err != nil {
		return Delivery{}, err
	}
	if c.Project, c.Commit = c.reach.Project.ID, c.reader.Commit(); request.Session != "" {
		c.told = receipt.Told(request.Home, request.Agent, request.Session)
	}
	c.block = newBlock(request.Budget)
	if request.Event == Start {
		err = c.essentials()
	} else {
		err = c.relevant()
	}
	if c.reader.Behind() {
		RequestRefresh(request.Place, request.Detach)
	}
	if err = cmp.Or(err, c.err); err != nil {
		return Delivery{}, err
	}
	c.Text = c.block.String()
	c.Tokens = recall.Tokens(c.Text)
	return c.Delivery, nil
}

type composer struct {
	Delivery
	request Request
	reader  *recall.Reader
	reach   recall.Reach
	told    map[string]bool
	block   *block
	err     error // the first in following a note's links
}

// receiptOf describes an item so that it is news again once it is disputed, or has won a ruling.
func receiptOf(item recall.Item) receipt.Item {
	if item.Note != nil && len(item.Conflicts)+len(item.Supersedes) > 0 {
		item.Text += fmt.Sprint(len(item.Conflicts) > 0, item.Supersedes)
	}
	return receipt.ItemOf(item.Address, item.Text)
}

func wording(item recall.Item) string { return receiptOf(item).Wording }

// isCandidate reports whether an item is one that hooks deliver, and this session does not have.
func (c *composer) isCandidate(item recall.Item) bool {
	switch {
	case item.Note != nil && item.Muted,
		item.Passage != nil && (item.Rewound || item.Role == evidence.Task),
		c.Session != "" && len(item.Provenance) > 0 && item.Provenance[0].Session == c.Session,
		item.IsLapsed(),
		slices.ContainsFunc(item.AppliesTo, func(pattern string) bool { return strings.HasPrefix(pattern, tree.SubagentPrefix) }):
		return false
	}
	return !c.told[wording(item)]
}

// offer delivers an item if the agent lacks it and the block has room within limit,
// which is in bytes. The sides of a dispute come together or not at all.
func (c *composer) offer(item recall.Item, limit int) {
	if c.told[wording(item)] {
		return
	}
	rivals, err := c.reader.Rivals(item)
	overruled, overruledErr := c.reader.Overrules(c.Agent, item)
	c.err = cmp.Or(c.err, err, overruledErr)
	sides := append([]recall.Item{item}, slices.DeleteFunc(rivals, func(rival recall.Item) bool { return rival.Muted || c.told[wording(rival)] })...)
	lines := c.lines(sides, overruled)
	if !c.block.fits(strings.Join(lines, ""), limit) {
		return
	}
	if c.Event == Start && slices.ContainsFunc(sides, func(side recall.Item) bool { return len(side.Anchors) > 0 }) { // only for those that have room
		c.reader.MarkStale(c.reach, sides...)
		if lines = c.lines(sides, overruled); !c.block.fits(strings.Join(lines, ""), limit) {
			return
		}
	}
	isNews := len(overruled) > 0 || slices.ContainsFunc(sides, func(side recall.Item) bool { return !slices.Contains(c.reader.Loaders(side), c.Agent) })
	for i, side := range sides {
		if c.told[wording(side)] = true; !isNews {
			continue
		}
		c.block.add(lines[i], side.Note == nil || side.IsUnreviewed())
		if c.Items = append(c.Items, receiptOf(side)); side.Passage != nil {
			c.passages++
		} else {
			c.notes++
		}
	}
}

func (c *composer) lines(sides []recall.Item, overruled []recall.Overruled) []string {
	lines := make([]string, len(sides))
	for i, side := range sides {
		if lines[i] = lineOf(side); isBinding(side) {
			lines[i] = c.block.shorten(side)
		}
	}
	lines[0] += rulings(overruled)
	return lines
}

// overrules reports whether a note corrects what the agent loads by itself.
func (c *composer) overrules(note recall.Item) bool {
	overruled, err := c.reader.Overrules(c.Agent, note)
	c.err = cmp.Or(c.err, err)
	return len(overruled) > 0
}

func isBinding(item recall.Item) bool { return item.Authority == tree.Mandatory }

// essentials delivers what holds whatever the task: mandatory notes, who the user
// is and how they work, and the project's overview, decisions and rules.
func (c *composer) essentials() error {
	notes, err := c.reader.List(c.reach)
	for i := 0; i < len(notes) && err == nil; i++ {
		notes[i], err = c.reader.Once(c.reach, notes[i])
	}
	notes = slices.DeleteFunc(notes, func(note recall.Item) bool {
		return (weight(note) == 0 || len(note.AppliesTo) > 0 && !isBinding(note)) && !c.overrules(note) || !c.isCandidate(note)
	})
	slices.SortStableFunc(notes, func(a, b recall.Item) int { return cmp.Or(weight(b)-weight(a), b.RecordedAt.Compare(a.RecordedAt)) })
	const userShare = 0.4 // of the room at first, so that the project gets some too
	for _, round := range []struct {
		wanted func(recall.Item) bool
		share  float64
	}{
		{isBinding, 1},
		{c.overrules, 1},
		{func(note recall.Item) bool { return note.Scope == tree.GlobalScope }, userShare},
		{func(note recall.Item) bool { return note.Scope != tree.GlobalScope }, 1},
		{func(recall.Item) bool { return true }, 1},
	} {
		limit := c.block.size + int(round.share*float64(c.block.room-c.block.size))
		for _, note := range notes {
			if round.wanted(note) {
				c.offer(note, limit)
			}
		}
	}
	c.block.more = slices.ContainsFunc(notes, func(note recall.Item) bool { return !c.told[wording(note)] })
	return err
}

// weight says how essential a note is, with 0 for not at all. What the user
// wrote counts most, and then what several agents have recorded.
func weight(note recall.Item) int {
	kind := map[tree.Type]int{tree.Decision: 3, tree.Preference: 3, tree.Constraint: 2, tree.Workflow: 1, tree.Command: 1}[note.Type]
	switch {
	case note.IsUnreviewed(): // it may be a stranger's, and comes only when it is asked for
		return 0
	case strings.HasPrefix(note.Path, "profile/"), path.Base(note.Path) == "overview.md":
		kind = 8
	case len(note.Sources) == 0, note.Provenance[0].Session != "", isBinding(note):
		kind += 4
	case kind == 0:
		return 0
	}
	return kind + min(len(agentsOf(note)), 3)
}

// Bounds on what a prompt gets.
const (
	maxRelevant = 4
	maxPassages = 2
)

// relevant delivers the mandatory notes that the session still lacks, and what bears on the prompt.
func (c *composer) relevant() error {
	const candidates, unbounded = 12, 1 << 20
	answer, err := c.reader.Ask(recall.Question{
		Reach: c.reach, Text: c.request.Prompt, Limit: candidates, TokenBudget: unbounded, ExcerptSize: lineSize,
		Keep: func(item recall.Item) bool {
			if isBinding(item) {
				return c.isCandidate(item)
			}
			return item.Why != nil && item.Why.Relevant && !item.IsLapsed() && (item.Passage == nil || item.Provenance[0].Session != c.Session)
		},
	})
	// What the agent already has takes a place too, or asking twice would bring up the next best.
	places, passages := 0, 0
	for _, item := range answer.Items {
		if item.Passage != nil {
			if passages++; passages > maxPassages {
				continue
			}
		}
		if !isBinding(item) {
			places++
		}
		if places <= maxRelevant && c.isCandidate(item) {
			c.offer(item, c.block.room)
		}
	}
	return err
}
