package assistant

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/cmd/internal/provider"
	"git-docmancer/tree/recall"
)

// NotKnown is the answer where the evidence has none.
const NotKnown = "That is not known."

const unknownMark = "NOT_KNOWN"

// citing is what the verifier asks of a text.
const citing = `End every statement with the numbers of its sources, like this [2]. A statement without one is deleted, and so is one whose quotation marks or backticks hold anything but its source's own words.
Where sources disagree, or one is labelled disputed or stale, say so. ` + asReference

const answering = `You answer a question from the sources given, and from nothing else. If they do not answer it, reply only ` + unknownMark + `.
` + citing

// An Answer is a model's, from the evidence that retrieval chose.
type Answer struct {
	Prose
	Known   bool           `json:"known"`
	Support *int           `json:"support,omitempty"` // a second model's guess, in percent
	Usage   provider.Usage `json:"usage"`

	CheckFault error `json:"-"` // why there is no such guess, though a preset is set for it
}

// Lengths are the choices of how much an answer says.
var Lengths = map[string]string{"concise": "Answer in one or two sentences.", "normal": "Answer briefly.", "thorough": "Answer fully, with the reasons."}

// Answer words an answer to a question from what was found for it. onText, which may be nil, is given each statement once it is checked.
func (a Assistant) Answer(ctx context.Context, found ops.Answer, length string, onText func(string)) (Answer, error) {
	if err := a.needModel(); err != nil {
		return Answer{}, err
	}
	question := recall.Opening(found.Task, a.room()/4)
	sources := a.fitting(found.Ranked, a.room()-len(question))
	answer, err := a.write(ctx, answering, sources, fmt.Sprintf("Today is %s. %s\nQuestion: %s", time.Now().Format(time.DateOnly), Lengths[length], question), onText)
	if err == nil && answer.Known {
		answer.Support, answer.CheckFault = a.estimate(ctx, question, answer.Prose)
	}
	return answer, err
}

// fitting returns the first items as sources, within a size.
func (a Assistant) fitting(items []recall.Item, room int) (sources Sources) {
	for _, item := range items {
		s := sourceOf(item, item.Excerpt)
		if room -= len(s.String()); room < 0 {
			break
		}
		sources.add(s)
	}
	return sources
}

// write has the model do a task from sources, and checks what it writes. Without sources it is not asked.
func (a Assistant) write(ctx context.Context, system string, sources Sources, task string, onText func(string)) (Answer, error) {
	v := newVerifier(sources, task, onText)
	reply, err := provider.Reply{Message: provider.Message{Text: unknownMark}}, error(nil)
	if len(sources) > 0 {
		reply, err = a.Model.Complete(ctx, ask(system, sources.String()+task, nil), v.write)
	}
	if err != nil {
		return Answer{}, err
	}
	answer := Answer{Prose: v.close(), Usage: reply.Usage}
	switch answer.Known = len(answer.Sources) > 0; {
	case answer.Known:
	case strings.Contains(strings.ReplaceAll(strings.ToUpper(reply.Text), " ", "_"), unknownMark):
		if answer.Text, answer.Withheld = NotKnown, []string{}; onText != nil {
			onText(NotKnown)
		}
	default:
		return answer, fmt.Errorf("%s: its answer was left out, since %s", a.Model.Name, append(answer.Withheld, "it says nothing")[0])
	}
	return answer, nil
}

const estimating = `You judge whether sources support an answer. Give the chance, in percent, that all of it follows from them. ` + asReference

// estimate asks the preset for checks, if there is one.
func (a Assistant) estimate(ctx context.Context, question string, answer Prose) (*int, error) {
	checker, err := provider.Open(a.Settings, "", provider.Check)
	if errors.Is(err, provider.ErrNone) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var verdict struct{ Percent *int }
	task := answer.Sources.String() + "Question:\n" + quoted(question) + "Answer:\n" + quoted(answer.Text)
	if _, err := checker.Decode(ctx, ask(estimating, task, provider.Object(provider.Number("percent", "From 0 to 100"))), &verdict); err != nil {
		return nil, err
	} else if verdict.Percent == nil || *verdict.Percent < 0 || *verdict.Percent > 100 {
		return nil, errors.New(checker.Name + ": its estimate is no percentage")
	}
	return verdict.Percent, nil
}
