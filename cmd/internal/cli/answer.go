package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"git-docmancer/cmd/internal/assistant"
	"git-docmancer/cmd/internal/ops"
	"git-docmancer/cmd/internal/provider"
	"git-docmancer/tree"
)

// answerFlags say what ask does with a model.
type answerFlags struct {
	modelFlags
	answer, noAnswer, noCite, noStream, readOnly bool
	apply                                        *bool
	mode                                         string
}

func (f *answerFlags) addTo(cmd *cobra.Command) {
	f.modelFlags.addTo(cmd)
	f.apply = applyFlag(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&f.answer, "answer", false, "say so if no provider is set to word an answer")
	flags.BoolVar(&f.noAnswer, "no-answer", false, "show the items only: ask no model, and take no order")
	flags.BoolVar(&f.readOnly, "read-only", false, "take the text as a question, though it reads like an order")
	flags.BoolVar(&f.noCite, "no-cite", false, "leave the citations out, once they are checked")
	flags.BoolVar(&f.noStream, "no-stream", false, "print the answer when it is whole")
	flags.StringVar(&f.mode, "mode", "normal", "how much an answer says: concise, normal or thorough")
	cmd.MarkFlagsMutuallyExclusive("apply", "read-only")
	cmd.MarkFlagsMutuallyExclusive("apply", "no-answer")
}

// A reply is what ask prints.
type reply struct {
	ops.Answer
	Grounding *assistant.Answer `json:"grounding,omitempty"`
	Fallback  string            `json:"fallback,omitempty"` // why there is no answer, though a provider is set
	Action    *settled          `json:"action,omitempty"`
}

// obey carries out a text that is an order. It returns nil for one that is a question after all.
func (a *app) obey(ctx context.Context, helper assistant.Assistant, question ops.Question, flags answerFlags) (*settled, error) {
	order, is := assistant.ReadOrder(question.Text)
	if is && order.NeedsModel() && helper.Model == nil && *flags.apply {
		return nil, tree.Hint(errors.New(`without a provider the only order is "remember that…"`), `use "git docmancer edit", "move", "forget" or "restore"`)
	}
	var action assistant.Action
	var err error
	if is && !flags.noAnswer && !flags.readOnly && (helper.Model != nil || !order.NeedsModel()) {
		action, err = helper.Act(ctx, order, question.Scope, "", "")
	}
	if err == nil && action.Question != "" && !a.json && isTerminal(a.stdin) {
		if said, _ := a.readLine(ctx, oneLine(action.Question)); said != "" {
			action, err = helper.Act(ctx, order, question.Scope, action.Question, said)
		}
	}
	switch {
	case err != nil:
		return nil, err
	case action.Question != "" && !a.json:
		fmt.Fprintln(a.stdout, oneLine(action.Question))
		a.hint("nothing was changed; give the order again, with the answer in it")
		return nil, errNo
	case action == assistant.Action{} && *flags.apply:
		return nil, tree.Hint(errors.New("that asks for no change"), "an order starts with remember, update, move, duplicate, forget or restore")
	case action == assistant.Action{}:
		return nil, nil
	}
	result, err := a.settle(ctx, helper.Workspace, action, *flags.apply)
	return &result, err
}

// word has the model answer from what was found, and prints that unless it is for --json. If it fails, r says why.
func (a *app) word(ctx context.Context, helper assistant.Assistant, r *reply, flags answerFlags) error {
	write, end := a.stream()
	uncited := func(text string) string {
		if flags.noCite {
			return assistant.WithoutCitations(text)
		}
		return text
	}
	var onText func(string)
	if !flags.noStream && !a.json {
		onText = func(text string) { write(uncited(text)) }
	}
	answer, err := helper.Answer(ctx, r.Answer, flags.mode, onText)
	if err == nil && onText == nil {
		write(uncited(answer.Text))
	}
	if end(); errors.Is(err, provider.ErrNotSent) || ctx.Err() != nil {
		return err
	} else if err != nil {
		a.report("warning", yellow, err)
		r.Fallback = err.Error()
		return nil
	}
	if a.warnOfWithheld(answer.Withheld); answer.CheckFault != nil {
		a.report("warning", yellow, answer.CheckFault)
	}
	r.Prose, r.Grounding = new(uncited(answer.Text)), &answer
	return nil
}

func (p *page) grounding(answer *assistant.Answer, cited bool) {
	if cited && len(answer.Sources) > 0 {
		p.line()
		p.sources(answer.Sources)
	}
	if answer.Support != nil {
		p.line(p.paint(dim, fmt.Sprintf("A second model guesses at %d%% that the sources support this.", *answer.Support)))
	}
}
