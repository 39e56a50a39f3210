package web

import (
	"context"
	"fmt"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/hooks/connect"
	"git-docmancer/tree/library"
	"git-docmancer/tree/recall"
	"git-docmancer/tree/receipt"
)

// An overview is what every page needs.
type overview struct {
	ops.Status
	Folder      string         `json:"folder"`
	AllProjects bool           `json:"all_projects"`
	IsRepo      bool           `json:"repository"`
	Checkouts   []ops.Checkout `json:"checkouts"`
}

func readOverview(ctx context.Context, w *ops.Workspace, _ none) (o overview, err error) {
	o = overview{Folder: w.Top(), AllProjects: reach(w).AllProjects, IsRepo: w.Root != ""}
	if o.Status, err = w.Status(ctx); err == nil {
		o.Checkouts, err = w.Checkouts(ctx)
	}
	return o, err
}

type text struct {
	Text string `json:"text"`
}

type found struct {
	Items     []recall.Item `json:"items"`
	Documents []library.Hit `json:"documents"`
}

func search(ctx context.Context, w *ops.Workspace, query text) (found, error) {
	const documents = 4
	answer, err := w.Ask(ctx, ops.Question{Reach: reach(w), Text: query.Text, Limit: ops.DefaultLimit, TokenBudget: 2 * ops.DefaultBudget})
	if err != nil {
		return found{}, err
	}
	results, _ := libraryOf(w).Search(ctx, library.Query{Text: query.Text, Limit: documents, Budget: ops.DefaultDocsBudget}) // half a query is none, and the library's page says why
	return found{answer.Ranked, results.Hits}, nil
}

func listAgents(_ context.Context, w *ops.Workspace, _ none) ([]agentState, error) {
	connector, err := connect.New(w.Home)
	if err != nil {
		return nil, err
	}
	var agents []agentState
	for _, state := range connector.States() {
		agents = append(agents, agentState{state, state.Connected()})
	}
	return agents, nil
}

type agentState struct {
	connect.State
	Connected bool `json:"connected"`
}

type agentPlan struct {
	consent
	Agent   string `json:"agent"`
	Connect bool   `json:"connect"`
}

func planAgent(ctx context.Context, w *ops.Workspace, args agentPlan) (planned, error) {
	connector, err := connect.New(w.Home)
	if err != nil {
		return planned{}, err
	}
	var p planned
	makePlan := connector.PlanRemove
	if args.Connect {
		makePlan, p.Notes = connector.PlanInstall, []string{"What is delivered to an agent reaches that agent's vendor."}
	}
	plan, err := makePlan([]string{args.Agent})
	if err != nil {
		return planned{}, err
	}
	for _, change := range plan.Changes {
		p.Files = append(p.Files, fileChange{change.Path, string(change.Action), change.Diff})
	}
	for _, problem := range plan.Problems {
		p.Notes = append(p.Notes, fmt.Sprintf("%s is left untouched: %s; %s", problem.Path, problem.Cause, problem.Hint))
	}
	for _, step := range plan.Steps {
		p.Notes = append(p.Notes, step.Text)
	}
	return args.carryOut(p, func() error { return plan.Apply(ctx) })
}

type agentPrompt struct {
	Agent  string `json:"agent"`
	Prompt string `json:"prompt"` // "" for the start of a session
}

func previewAgent(ctx context.Context, w *ops.Workspace, args agentPrompt) (receipt.Receipt, error) {
	return w.Preview(ctx, args.Agent, "", args.Prompt)
}
