package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"git-docmancer/hooks/connect"
	"git-docmancer/journal"
	"git-docmancer/tree"
)

// carryOut shows a plan, asks once, applies it and reports. A command with more
// to show or to do calls preview, confirm, Apply and reportPlan itself.
func (a *app) carryOut(ctx context.Context, plan *connect.Plan, c consent) error {
	a.preview(c, func(p *page) { p.plan(plan) })
	apply := len(plan.Changes) > 0 && !c.dryRun
	if apply {
		if err := a.confirm(ctx, c, "Make these changes?"); err != nil {
			return err
		}
		if err := plan.Apply(ctx); err != nil {
			return err
		}
	}
	result := struct {
		*connect.Plan
		Applied bool `json:"applied"`
	}{plan, apply}
	if err := a.show(ctx, result, func(p *page) { p.outcome(plan, c) }); err != nil {
		return err
	}
	return a.reportPlan(plan)
}

// reportPlan names the files that were refused, and returns errNo if there are any.
func (a *app) reportPlan(plan *connect.Plan) error {
	for _, problem := range plan.Problems {
		a.fail(tree.Hint(errors.New(oneLine(problem.Agent+": "+problem.Path+" is left untouched: "+problem.Cause)), problem.Hint))
	}
	if len(plan.Problems) > 0 {
		return errNo
	}
	return nil
}

// plan writes each file and its diff.
func (p *page) plan(plan *connect.Plan) {
	for i, change := range plan.Changes {
		p.line(p.paint(bold, string(change.Action)+" "+change.Path), " ", p.paint(dim, "("+change.Summary()+")"))
		twin := slices.IndexFunc(plan.Changes[:i], func(c connect.Change) bool { return c.Before == change.Before && c.After == change.After })
		switch {
		case change.Action == connect.Keep:
			p.line("  The file is shared, and stays as it is.")
		case twin >= 0:
			p.line("  The same as ", p.paint(plain, plan.Changes[twin].Path), ".")
		default:
			p.hunks(change.Diff)
		}
		p.line()
	}
	for _, problem := range plan.Problems {
		p.line(p.paint(red, "skip "+problem.Path), " ", p.paint(dim, "("+problem.Agent+": "+problem.Cause+")"))
		p.line()
	}
}

// hunks writes a diff without its file names, and keeps its indentation, which paint would not.
func (p *page) hunks(diff string) {
	if start := strings.Index(diff, "\n@@ "); start >= 0 {
		diff = diff[start+1:]
	}
	for line := range strings.Lines(printable(diff)) {
		color := map[byte]style{'+': green, '-': red, '@': cyan}[line[0]]
		if line = strings.TrimSuffix(line, "\n"); p.colored && color != plain {
			line = "\x1b[" + string(color) + "m" + line + "\x1b[m"
		}
		p.line("  ", line)
	}
}

// outcome writes what became of a plan, and what is left to the user.
func (p *page) outcome(plan *connect.Plan, c consent) {
	written := slices.DeleteFunc(slices.Clone(plan.Changes), func(change connect.Change) bool { return change.Action == connect.Keep })
	switch files := journal.Count(len(written), "file"); {
	case len(plan.Changes) == 0:
		p.line("Nothing to change.")
	case c.dryRun:
		p.line("Would change ", files, ".")
	case plan.Backup != "":
		p.line("Changed ", files, ". The old ones are in ", p.paint(plain, plan.Backup), ".")
	default:
		p.line("Changed ", files, ".")
	}
	p.steps(plan.Steps)
}

func (p *page) steps(steps []connect.Step) {
	for _, step := range steps {
		p.line(p.paint(yellow, step.Agent+":"), " ", p.paint(plain, step.Text))
	}
}
