package assistant

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/cmd/internal/provider"
	"git-docmancer/journal"
	"git-docmancer/tree"
	"git-docmancer/tree/recall"
)

// A Quote is a source's own words.
type Quote struct {
	Source  int    `json:"source"`
	Quote   string `json:"quote"`
	Address string `json:"address"`
	Title   string `json:"title"`
}

var quotesField = provider.List("quotes", provider.Object(provider.Number("source", "Its number"), provider.Text("quote", "A few words in a row, copied exactly")))

// checkQuotes gives each its address, unless one is not in its source.
func checkQuotes(quotes []Quote, sources Sources) error {
	for i, q := range quotes {
		if q.Source < 1 || q.Source > len(sources) {
			return fmt.Errorf("the model cites [%d], which is no source", q.Source)
		} else if !sources[q.Source-1].says(q.Quote) {
			return fmt.Errorf("the model quotes “%.80s”, which its source does not say", oneLine(q.Quote))
		}
		quotes[i].Address, quotes[i].Title = sources[q.Source-1].Address, sources[q.Source-1].Title
	}
	if len(quotes) == 0 {
		return errors.New("the model quotes no source")
	}
	return nil
}

// bearing returns what memory holds on a text.
func (a Assistant) bearing(ctx context.Context, text string) (Sources, error) {
	if err := a.needModel(); err != nil {
		return nil, err
	} else if len(text) > a.room()/2 {
		return nil, fmt.Errorf("the text is longer than the %d bytes that %s has room for", a.room()/2, a.Model.Name)
	}
	found, err := a.reading().Ask(ctx, ops.Question{Text: text, Limit: ops.DefaultLimit, TokenBudget: ops.DefaultBudget})
	return a.fitting(found.Ranked, a.room()-len(text)), err
}

const drafting = `Write one note on a topic, from the sources alone: the lasting fact, decision or rule, with its reason. First quote the words that it rests on. ` + asReference

// Draft proposes a note on a topic, from what memory holds on it.
func (a Assistant) Draft(ctx context.Context, topic, scope string) (Action, error) {
	sources, err := a.bearing(ctx, topic)
	if err != nil {
		return Action{}, err
	} else if len(sources) == 0 {
		return Action{}, tree.Hint(errors.New("memory holds nothing on that"), `"git docmancer remember" takes your own words`)
	}
	var note struct {
		Quotes      []Quote
		Title, Text string
	}
	schema := provider.Object(quotesField, provider.Text("title", "One line"), provider.Text("text", "Markdown, without numbers of sources"))
	if _, err := a.Model.Decode(ctx, ask(drafting, sources.String()+"Topic: "+topic, schema), &note); err != nil {
		return Action{}, err
	} else if err := checkQuotes(note.Quotes, sources); err != nil {
		return Action{}, err
	}
	grounds := journal.Grounds{Reason: "Drafted from"}
	whole, _ := nextClaim(WithoutCitations(note.Text))
	whole.cites = nil
	for _, q := range note.Quotes {
		if grounds.Reason += " “" + oneLine(q.Quote) + "”"; !slices.Contains(grounds.Citations, q.Address) {
			grounds.Citations, whole.cites = append(grounds.Citations, q.Address), append(whole.cites, q.Source)
		}
	}
	if fault := whole.fault(sources, topic); fault != "" {
		return Action{}, errors.New("the draft was left out, since " + fault)
	}
	changed, err := a.proposing(grounds).Remember(ctx, ops.Memo{Text: "# " + oneLine(note.Title) + "\n\n" + whole.text, Scope: scope, Keys: journal.Keys{Sources: grounds.Citations}})
	proposal, err := a.proposal(ctx, changed.Proposal, err)
	return Action{Proposal: proposal}.unless(err)
}

// WithoutCitations returns a text as it reads away from its sources.
func WithoutCitations(text string) string {
	var b strings.Builder
	for text != "" {
		c, _ := nextClaim(text)
		text = text[len(c.text):]
		if len(c.cites) > 0 {
			c.text = lastCitations().ReplaceAllString(c.text, "$1")
		}
		b.WriteString(c.text)
	}
	return b.String()
}

var lastCitations = pattern(`(?: ?` + citation + `)+([.,;:!?。]?)$`)

// A Judgement says how a statement stands with memory.
type Judgement struct {
	Verdict string  `json:"verdict"` // supported, contradicted or unknown
	Quotes  []Quote `json:"quotes"`
}

const judging = `Say whether the sources support a statement or contradict it, and quote the words that do. If they do neither, it is unknown. ` + asReference

// Check holds a statement against memory. If it names a note, that is held against the rest.
func (a Assistant) Check(ctx context.Context, statement string) (Judgement, error) {
	var self recall.Item
	if note, err := a.reading().Read(ctx, ops.Reach{}, statement); err == nil && note.Note != nil && !strings.Contains(statement, " ") {
		statement, self = note.Text, note
	}
	found, err := a.bearing(ctx, statement)
	var sources Sources
	for _, s := range found {
		if s.Address != self.Address {
			sources.add(s)
		}
	}
	unknown := Judgement{"unknown", []Quote{}}
	if err != nil || len(sources) == 0 {
		return unknown, err
	}
	var j Judgement
	schema := provider.Object(quotesField, provider.Text("verdict", "On the statement", "unknown", "supported", "contradicted"))
	if _, err := a.Model.Decode(ctx, ask(judging, sources.String()+"Statement:\n"+quoted(statement), schema), &j); err != nil || j.Verdict != "supported" && j.Verdict != "contradicted" {
		return unknown, err
	}
	return j, checkQuotes(j.Quotes, sources)
}
