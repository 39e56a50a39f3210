package ops

import (
	"context"
	"fmt"
	"strings"

	"git-docmancer/hooks"
	"git-docmancer/hooks/connect"
	"git-docmancer/tree"
	"git-docmancer/tree/recall"
	"git-docmancer/tree/receipt"
)

// Deliveries choose receipts.
type Deliveries struct {
	AllProjects bool
	Agent       string
	Session     string // the start of its id
	Limit       int    // 0 for all
}

// Receipts returns what agents were told in this project, newest first and without the texts.
func (w *Workspace) Receipts(ctx context.Context, want Deliveries) (receipts []receipt.Receipt, err error) {
	if want.Limit < 0 {
		return nil, Usagef("the limit cannot be negative")
	}
	err = w.read(ctx, Reach{}, func(_ *recall.Reader, reach recall.Reach) error {
		receipts, err = receipt.List(w.Home, want.Limit, func(r receipt.Receipt) bool {
			return (want.AllProjects || r.Project == reach.Project.ID) && (want.Agent == "" || r.Agent == want.Agent) && strings.HasPrefix(r.Session, want.Session)
		})
		return err
	})
	for i := range receipts {
		receipts[i].Text = ""
	}
	return receipts, err
}

// Replay returns the receipt with an id, or the start of one.
func (w *Workspace) Replay(id string) (receipt.Receipt, error) {
	receipts, err := receipt.List(w.Home, 2, func(r receipt.Receipt) bool { return strings.HasPrefix(r.ID, id) })
	if err != nil {
		return receipt.Receipt{}, err
	}
	if len(receipts) != 1 {
		return receipt.Receipt{}, tree.Hint(fmt.Errorf("%q does not name one delivery", id), "\"git docmancer delivery\" lists those of the last 30 days")
	}
	return receipts[0], nil
}

// Preview returns what an agent's hook would deliver now: for a prompt, or
// without one at the start. With a session it leaves out what that has been told.
func (w *Workspace) Preview(ctx context.Context, agent, session, prompt string) (receipt.Receipt, error) {
	agent, err := connect.Name(agent)
	if err != nil {
		return receipt.Receipt{}, err
	}
	request := hooks.Request{Place: w.Place, Agent: agent, Session: session, Event: hooks.Start, Prompt: prompt, Detach: w.detach}
	if prompt != "" {
		request.Event = hooks.Prompt
	}
	delivery, err := hooks.Compose(ctx, request)
	return delivery.Receipt, err
}

// Record keeps the receipt of what a tool handed to an agent.
func (w *Workspace) Record(ctx context.Context, agent, tool, text string, items []recall.Item) error {
	if !w.Home.HasStore() || len(items) == 0 {
		return nil
	}
	return w.read(ctx, Reach{}, func(reader *recall.Reader, reach recall.Reach) error {
		r := &receipt.Receipt{Agent: agent, Event: tool, Project: reach.Project.ID, Commit: reader.Commit(), Tokens: recall.Tokens(text), Text: text}
		for _, item := range items {
			r.Items = append(r.Items, receipt.ItemOf(item.Address, item.Text))
		}
		return receipt.Save(w.Home, r)
	})
}
