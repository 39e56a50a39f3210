package assistant

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/cmd/internal/provider"
	"git-docmancer/journal"
	"git-docmancer/tree"
)

// The kinds of change.
const (
	create    = "create"
	update    = "update"
	move      = "move"
	duplicate = "duplicate"
	forget    = "forget"
	restore   = "restore"
)

var (
	// order is how a request for a change starts.
	order = pattern(`(?is)^\s*(?:please,? |((?:can|could|would) you (?:please )?))?(remember|note that|update|edit|correct|change|move|rename|duplicate|copy|forget|delete|restore)\b([:,]?\s+.*)$`)
	kinds = map[string]string{
		"remember": create, "note that": create, "update": update, "edit": update, "correct": update, "change": update,
		"move": move, "rename": move, "duplicate": duplicate, "copy": duplicate, "forget": forget, "delete": forget, "restore": restore,
	}
	dictated = pattern(`(?is)^(?:\s+that\b:?|:)\s*(\S.*)$`)
)

// An Order is a request that may be for a change. The user's verb alone says of which kind.
type Order struct {
	Text string
	kind string
	fact string // that is dictated word for word
}

// ReadOrder reports whether a text starts like an order, and is no question.
func ReadOrder(text string) (Order, bool) {
	found := order().FindStringSubmatch(text)
	if found == nil || found[1] == "" && strings.HasSuffix(strings.TrimSpace(text), "?") {
		return Order{}, false
	}
	o := Order{Text: text, kind: kinds[strings.ToLower(found[2])]}
	rest := strings.TrimSuffix(strings.TrimSpace(found[3]), "?")
	if fact := dictated().FindStringSubmatch(found[3]); fact != nil && o.kind == create {
		o.fact = strings.TrimSuffix(strings.TrimSpace(fact[1]), "?")
	} else if strings.EqualFold(found[2], "note that") {
		o.fact = rest
	}
	return o, true
}

// NeedsModel reports whether the order takes more than writing its words down.
func (o Order) NeedsModel() bool { return o.fact == "" }

// A change is what a model asks for, in an action or a chat.
type change struct {
	Action      string `json:"action"`
	Note        string `json:"note"`
	Text        string `json:"text"`
	Destination string `json:"destination"`
	Scope       string `json:"scope"`
	Reason      string `json:"reason"`
}

// changeSchema is that of a change. If notes were shown, a server that obeys it cannot name another.
func changeSchema(shown Sources, actions ...string) provider.Schema {
	var paths []string
	for _, s := range shown {
		paths = append(paths, s.Path)
	}
	if paths != nil {
		paths = slices.Compact(slices.Sorted(slices.Values(append(paths, ""))))
	}
	return provider.Object(
		provider.Text("action", "What to do", actions...),
		provider.Text("note", "The path of the note, as its source gives it. Empty for create", paths...),
		provider.Text("text", "For create and update: all of the note's text in Markdown, with a # title. Otherwise empty"),
		provider.Text("destination", "For move and duplicate: the new path, such as decisions/hosting.md. Otherwise empty"),
		provider.Text("scope", "For create: global only if it holds in every project", "project", "global"),
		provider.Text("reason", "Why, in a sentence"),
	)
}

// propose makes a proposal of a change. Its note must be one of those that the model was shown, as it was then.
func (a Assistant) propose(ctx context.Context, c change, shown Sources) (*journal.Proposal, error) {
	w := a.proposing(journal.Grounds{Reason: c.Reason})
	if c.Action == create {
		changed, err := w.Remember(ctx, ops.Memo{Text: c.Text, Scope: map[string]string{"global": "global"}[c.Scope]})
		return a.proposal(ctx, changed.Proposal, err)
	}
	var note Source
	for _, s := range shown { // the last showing counts
		if name := strings.Trim(c.Note, "[] "); s.Path != "" && name != "" && (name == s.Path || name == s.Address || name == fmt.Sprint(s.Number) || strings.HasSuffix(s.Path, "/"+name)) {
			if note.Path != "" && note.Address != s.Address {
				return nil, fmt.Errorf("%.100q names several notes", c.Note)
			} else if s.Whole || s.Hash != note.Hash || note.Path == "" {
				note = s
			}
		}
	}
	named := ops.Named{Name: note.Address, Hash: note.Hash}
	switch {
	case note.Path == "":
		return nil, fmt.Errorf("the model names %.100q, which is no note that it was shown", c.Note)
	case c.Action == update && !note.Whole:
		return nil, fmt.Errorf("%s was not read whole, so it cannot be rewritten", note.Path)
	case c.Action == update && strings.TrimSpace(c.Text) == "", c.Action == move && c.Destination == "":
		return nil, fmt.Errorf("the model does not say what to %s %s to", c.Action, note.Path)
	case c.Action == update:
		changed, err := w.Edit(ctx, ops.Edit{Named: named, Text: c.Text})
		return a.proposal(ctx, changed.Proposal, err)
	case c.Action == move || c.Action == duplicate:
		changed, err := w.Move(ctx, named, ops.Destination{Path: c.Destination}, c.Action == duplicate)
		return a.proposal(ctx, changed.Proposal, err)
	case c.Action == restore:
		done, err := w.Restore(ctx, note.Address)
		return a.proposal(ctx, done.Proposal, err)
	case c.Action == forget:
		plan, err := w.PlanForgetting(ctx, ops.Forgetting{Note: named})
		if err == nil {
			err = w.Forget(ctx, plan)
		}
		if err != nil {
			return nil, err
		}
		return a.proposal(ctx, plan.Proposal, nil)
	}
	return nil, fmt.Errorf("the model asks to %.40q, which is no action", c.Action)
}

// An Action is what came of an order: a proposal, a question for the user, or neither if it was no order after all.
type Action struct {
	Proposal *journal.Proposal `json:"proposal,omitempty"`
	Question string            `json:"question,omitempty"`
	Known    bool              `json:"already_known,omitempty"`
}

const acting = `The user asks for one change to their notes. Say exactly that change, and no more. When you update a note, keep all that they did not ask to change.
If they ask for no change to their notes, the action is none. ` + asReference

// Act turns an order into a proposal. After a question it is called once more, with that and the user's reply.
func (a Assistant) Act(ctx context.Context, o Order, scope, question, reply string) (action Action, err error) {
	if !o.NeedsModel() {
		w := *a.Workspace
		w.Propose = true
		changed, rememberErr := w.Remember(ctx, ops.Memo{Text: capitalised(o.fact), Scope: scope})
		action.Proposal, err = a.proposal(ctx, changed.Proposal, rememberErr)
		return action.unless(err)
	}
	if err := a.needModel(); err != nil {
		return action, err
	}
	shown, err := a.targets(ctx, o, o.Text+" "+reply)
	if err != nil {
		return action, err
	}
	system, task, actions := acting, shown.String()+"Request: "+o.Text, []string{o.kind, "none"}
	if question == "" {
		system, actions = system+"\nIf you cannot tell which note or what wording they mean, the action is clarify, and the reason is your one question.", append(actions, "clarify")
	} else {
		task += "\nYou asked: " + oneLine(question) + "\nThey replied: " + reply
	}
	var c change
	switch _, err := a.Model.Decode(ctx, ask(system, task, changeSchema(shown, actions...)), &c); {
	case err != nil:
		return action, err
	case !slices.Contains(actions, c.Action):
		return action, fmt.Errorf("the model wants to %.40q, which is not what you asked for", c.Action)
	case c.Action == "none":
		return action, nil
	case c.Action == "clarify":
		return Action{Question: cmp.Or(oneLine(c.Reason), "Which note do you mean?")}, nil
	}
	c.Scope = cmp.Or(scope, c.Scope)
	action.Proposal, err = a.propose(ctx, c, shown)
	return action.unless(err)
}

func (action Action) unless(err error) (Action, error) {
	if errors.Is(err, errNoChange) {
		return Action{Known: true}, nil
	} else if err != nil {
		return Action{}, err
	}
	return action, nil
}

func capitalised(text string) string {
	word, _, _ := strings.Cut(text, " ")
	if slices.Contains(strings.Fields("we i the our my a an all this it you there never always"), word) { // and not a name such as pnpm
		return strings.ToUpper(text[:1]) + text[1:]
	}
	return text
}

// targets returns the notes that an order may be about: those that it names, and then those that it is most like.
func (a Assistant) targets(ctx context.Context, o Order, text string) (shown Sources, err error) {
	if o.kind == restore {
		return a.graves(ctx)
	}
	const most = 6
	var names []string
	for word := range strings.FieldsSeq(text) {
		if word = strings.Trim(word, "`'\"“”,.:;()"); tree.IsMarkdown(word) || strings.HasPrefix(word, tree.AddressPrefix) || len(word) >= 8 && tree.IsID(word) {
			names = append(names, word)
		}
	}
	found, err := a.reading().Ask(ctx, ops.Question{Text: text, Limit: 4 * most, TokenBudget: ops.DefaultBudget})
	for _, item := range slices.Concat(found.Notes, found.Mandatory) {
		names = append(names, item.Address)
	}
	room := a.room() - len(text)
	for _, name := range names {
		if item, err := a.reading().Read(ctx, ops.Reach{}, name); err == nil && item.Note != nil && len(shown) < most {
			s := sourceOf(item, item.Text)
			if len(s.Text) > min(room, 3*a.Model.MaxTokens) { // it could not be written back
				s = sourceOf(item, item.Excerpt)
			}
			room -= len(shown.add(s))
		}
	}
	return shown, err
}

// graves returns the notes in reach that were forgotten last, by their titles alone.
func (a Assistant) graves(ctx context.Context) (shown Sources, _ error) {
	const most = 30
	graves, err := a.Graves(ctx)
	project, projectErr := a.ProjectName(ctx)
	for _, grave := range graves[:min(len(graves), most)] {
		for _, note := range grave.Notes { // its near copies went with it
			if grave.Kind == tree.ForgottenNote && slices.Contains([]string{"", project}, tree.ProjectOf(note.Before)) {
				shown.add(Source{Kind: "forgotten note", Address: grave.Token, Title: note.Title, Text: note.Title, Path: note.Before})
			}
		}
	}
	return shown, cmp.Or(err, projectErr)
}
