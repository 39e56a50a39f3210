package assistant

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/cmd/internal/provider"
	"git-docmancer/journal"
	"git-docmancer/tree"
)

// A Report is what one run of the librarian did.
type Report struct {
	ID       string         `json:"id"`
	Time     time.Time      `json:"timestamp"`
	Model    string         `json:"model"`
	Reviewed int            `json:"reviewed"`
	More     bool           `json:"more"` // is left for a later run
	Findings []Finding      `json:"findings"`
	Failure  string         `json:"error,omitempty"` // that ended it early
	Usage    provider.Usage `json:"usage"`
}

// A Finding is something that the model saw. It became a proposal, or was dropped for a reason.
type Finding struct {
	Task      string   `json:"task"`
	Subject   string   `json:"subject"`
	Addresses []string `json:"addresses"`
	Proposal  string   `json:"proposal,omitempty"`
	Dropped   string   `json:"dropped,omitempty"`
}

// A verdict is a model's on one item of a task. What its fields mean is up to the task.
type verdict struct {
	Item    int    `json:"item"`
	Verdict string `json:"verdict"`
	Text    string `json:"text"`
	Quote   string `json:"quote"`
	Other   string `json:"other_quote"`
}

// A job is one item of a task: a note, a pair of notes or a candidate.
type job struct {
	sources []Source
	// propose returns the id of a proposal, or "" if the verdict asks for no change.
	propose func(ctx context.Context, w *ops.Workspace, v verdict) (string, error)
}

// key changes when what the job is about does.
func (j job) key(task string) string {
	for _, s := range j.sources {
		task += s.Address + s.Text
	}
	return tree.PathID(task)[:16]
}

// A Round says what the librarian is to do.
type Round struct {
	Tasks    []string // none for all
	Limit    int      // of items in each
	Again    bool     // also those that it has seen as they are
	Progress func(done, total int64)
}

// DefaultRound is the default of a Round's limit.
const DefaultRound = 40

const reviewing = `You tend a person's notes. Give one verdict for each item. %s
A quote is a few words in a row, copied exactly from the source. Leave empty what does not apply. ` + asReference

// Tend has the model review what it has not seen yet. Each finding whose quotations hold becomes a proposal.
func (a Assistant) Tend(ctx context.Context, round Round) (Report, error) {
	if err := a.needModel(); err != nil {
		return Report{}, err
	}
	if round.Limit < 1 {
		return Report{}, ops.Usagef("the limit must be at least 1")
	}
	for _, name := range round.Tasks {
		if !slices.Contains(Tasks(), name) {
			return Report{}, ops.Usagef("the task %q is none of %s", name, strings.Join(Tasks(), ", "))
		}
	}
	now := time.Now().UTC()
	t := &tending{Assistant: a, Round: round, seen: map[string]bool{}, report: Report{ID: now.Format("20060102-150405.000"), Time: now, Model: a.Model.Model, Findings: []Finding{}}}
	seenPath := a.folder("reviewed.json")
	if err := load(seenPath, &t.seen); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Report{}, err
	}
	var err error
	for _, task := range tasks() {
		if err == nil && (len(round.Tasks) == 0 || slices.Contains(round.Tasks, task.name)) {
			err = t.run(ctx, task)
		}
	}
	if t.report.Reviewed == 0 {
		return t.report, err
	} else if err != nil { // what was proposed until then stands
		t.report.Failure = err.Error()
	}
	return t.report, errors.Join(save(seenPath, t.seen), save(filepath.Join(a.folder("reports", a.here()), t.report.ID+".json"), t.report))
}

type tending struct {
	Assistant
	Round
	seen   map[string]bool // so that what the user has rejected is not proposed again
	report Report
}

func (t *tending) run(ctx context.Context, task task) error {
	var jobs []job
	err := task.jobs(ctx, t.reading(), func(j job) bool {
		if t.seen[j.key(task.name)] && !t.Again || len(Sources(j.sources).String()) > t.room() {
			return true
		} else if len(jobs) == t.Limit {
			t.report.More = true
			return false
		}
		jobs = append(jobs, j)
		return true
	})
	for total := len(jobs); err == nil && len(jobs) > 0; {
		const batchSize = 8
		count, text := 0, ""
		for ; count < min(len(jobs), batchSize); count++ {
			item := fmt.Sprintf("Item %d\n", count+1)
			for i, s := range jobs[count].sources {
				s.Number = i + 1
				item += s.String()
			}
			if count > 0 && len(text)+len(item) > t.room() {
				break
			}
			text += item
		}
		if err = t.review(ctx, task, jobs[:count], text); t.Progress != nil {
			t.Progress(int64(total-len(jobs)+count), int64(total))
		}
		jobs = jobs[count:]
	}
	return err
}

func (t *tending) review(ctx context.Context, task task, jobs []job, text string) error {
	var reply struct{ Verdicts []verdict }
	schema := provider.Object(provider.List("verdicts", provider.Object(
		provider.Number("item", "Its number"), provider.Text("quote", "From its first source"), provider.Text("other_quote", "From its second source, if it has one"),
		provider.Text("verdict", "As the task says", task.verdicts...), provider.Text("text", "As the task says"),
	)))
	usage, err := t.Model.Decode(ctx, ask(fmt.Sprintf(reviewing, task.prompt), text, schema), &reply)
	if t.report.Usage.Add(usage); err != nil {
		return err
	}
	for i, j := range jobs {
		if at := slices.IndexFunc(reply.Verdicts, func(v verdict) bool { return v.Item == i+1 && slices.Contains(task.verdicts, v.Verdict) }); at >= 0 {
			t.settle(ctx, task, j, reply.Verdicts[at])
		}
		t.seen[j.key(task.name)] = true
		t.report.Reviewed++
	}
	return ctx.Err()
}

func (t *tending) settle(ctx context.Context, task task, j job, v verdict) {
	if v.Verdict == task.verdicts[0] {
		return
	}
	finding := Finding{Task: task.name, Subject: v.Verdict + ": " + j.sources[0].Title}
	grounds := journal.Grounds{Reason: "The librarian's verdict is " + v.Verdict + ":"}
	for i, s := range j.sources {
		quote := oneLine([]string{v.Quote, v.Other}[i])
		if !s.says(quote) {
			finding.Dropped = fmt.Sprintf("it quotes “%.80s”, which its source does not say", quote)
		}
		finding.Addresses, grounds.Reason = append(finding.Addresses, s.Address), grounds.Reason+" “"+quote+"”"
	}
	if c, _ := nextClaim(v.Text + " "); finding.Dropped == "" {
		c.cites = []int{1}
		finding.Dropped = c.fault(j.sources, "")
	}
	if grounds.Citations = finding.Addresses; finding.Dropped == "" {
		var err error
		if finding.Proposal, err = j.propose(ctx, t.proposing(grounds), v); err != nil {
			finding.Dropped = err.Error()
		}
	}
	if cmp.Or(finding.Proposal, finding.Dropped) != "" {
		t.report.Findings = append(t.report.Findings, finding)
	}
}

// Reports returns those of this project whose ids start with prefix, the newest first.
func (a Assistant) Reports(prefix string) (reports []Report, problems []tree.Problem) {
	reports = []Report{}
	for _, path := range slices.Backward(records(a.folder("reports", a.here()), prefix)) {
		var report Report
		if err := load(path, &report); err != nil {
			problems = append(problems, tree.NewProblem(path, err))
		} else {
			reports = append(reports, report)
		}
	}
	return reports, problems
}
