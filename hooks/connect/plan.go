package connect

import (
	"context"
	"errors"
	"slices"
	"strings"

	"git-docmancer/hooks/connect/internal/draft"
	"git-docmancer/tree"
)

// A Plan is an installation or a removal. Making one writes nothing.
type Plan struct {
	Changes  []Change  `json:"changes"`
	Problems []Problem `json:"problems"`
	Steps    []Step    `json:"steps"`
	Backup   string    `json:"backup,omitempty"` // after Apply: the folder with the files as they were

	files  *draft.Set
	serves map[*draft.File][]Use
}

// An Action is what happens to a file.
type Action string

// The actions.
const (
	Create Action = "create"
	Update Action = "update"
	Delete Action = "delete"
	Keep   Action = "keep" // the file stays as it is, and only who it serves changes
)

// A Change is what a plan does to one file.
type Change struct {
	Path   string `json:"path"` // as "~/…" where it can be
	Action Action `json:"action"`
	Serves []Use  `json:"serves"`
	Diff   string `json:"diff"` // redacted

	Before, After string `json:"-"` // not redacted

	file *draft.File
}

// A Use is one part of one agent.
type Use struct {
	Agent string `json:"agent"`
	Part  Part   `json:"part"`
}

// A Problem is a file that was left untouched, while the rest went on.
type Problem struct {
	Agent string `json:"agent"`
	tree.Problem
	Hint string `json:"hint"`
}

// A Step is something that only the user can do, or has to know.
type Step struct {
	Agent string `json:"agent"`
	Text  string `json:"text"`
}

// PlanInstall plans to install parts for the named agents, as far as each
// allows, in place of the Python docmancer's. No parts means all.
func (c *Connector) PlanInstall(names []string, parts ...Part) (*Plan, error) {
	return c.plan(names, parts, (*Plan).install, target.installSteps)
}

// PlanRemove is the reverse of PlanInstall. It does not bring the Python docmancer back.
func (c *Connector) PlanRemove(names []string, parts ...Part) (*Plan, error) {
	return c.plan(names, parts, (*Plan).remove, target.removeSteps)
}

// PlanRemoveAll is PlanRemove for every agent, and takes the exported blocks out too.
func (c *Connector) PlanRemoveAll() *Plan {
	p, _ := c.PlanRemove(Names()) // the names are sound
	for _, path := range p.files.UsedBy(string(exported)) {
		p.edit(target{agent: agent{name: "project"}}, exported, path, func(f *draft.File) error { return export(f, nil, true) })
	}
	p.Changes = []Change{}
	p.describe()
	return p
}

// PlanRepair is PlanInstall for single parts of agents.
func (c *Connector) PlanRepair(uses []Use) *Plan {
	return c.planUses(uses, (*Plan).install, target.installSteps)
}

func (c *Connector) plan(names []string, parts []Part, do func(*Plan, target, Part), steps stepper) (*Plan, error) {
	if len(parts) == 0 {
		parts = Parts()
	}
	var uses []Use
	for _, alias := range names {
		name, err := Name(alias)
		if err != nil {
			return nil, err
		}
		for _, part := range parts {
			uses = append(uses, Use{name, part})
		}
	}
	return c.planUses(uses, do, steps), nil
}

// A stepper says what is left to the user after a plan for some parts of an agent.
type stepper func(target, *Plan, []Part) []string

func (c *Connector) newPlan() *Plan {
	return &Plan{Changes: []Change{}, Problems: []Problem{}, Steps: []Step{}, files: draft.New(c.home), serves: map[*draft.File][]Use{}}
}

func (c *Connector) planUses(uses []Use, do func(*Plan, target, Part), steps stepper) *Plan {
	p := c.newPlan()
	for _, a := range agents {
		parts := slices.DeleteFunc(Parts(), func(part Part) bool { return !slices.Contains(uses, Use{a.name, part}) })
		if len(parts) == 0 {
			continue
		}
		t := c.target(a)
		for _, part := range parts {
			do(p, t, part)
		}
		for _, text := range steps(t, p, parts) {
			p.Steps = append(p.Steps, Step{a.name, text})
		}
	}
	p.describe()
	return p
}

// describe lists the changes that have been drafted.
func (p *Plan) describe() {
	for _, f := range p.files.Changed() {
		p.Changes = append(p.Changes, Change{tree.Tilde(f.Path), action(f), p.serves[f], f.Diff(), f.Before.Text, f.Text, f})
	}
}

func (p *Plan) install(t target, part Part) {
	for _, e := range t.entries(part) {
		ok := p.edit(t, part, e.path, func(f *draft.File) error {
			if f.Users = t.usersOf(p.files, f); !slices.Contains(f.Users, t.user(part)) {
				f.Users = append(f.Users, t.user(part))
			}
			return e.add(f)
		})
		if !ok {
			return // what the user had stays until ours is in its place
		}
	}
	for _, e := range t.leftovers(part) {
		if exists(e.path) {
			p.edit(t, part, e.path, e.remove)
		}
	}
}

func (p *Plan) remove(t target, part Part) {
	for _, e := range t.entries(part) {
		p.edit(t, part, e.path, func(f *draft.File) error {
			f.Users = slices.DeleteFunc(t.usersOf(p.files, f), func(user string) bool { return user == t.user(part) })
			if e.whole && len(f.Users) > 0 {
				return nil
			}
			return e.remove(f)
		})
	}
}

// edit changes one file for one part, or notes why it cannot.
func (p *Plan) edit(t target, part Part, path string, edit func(*draft.File) error) bool {
	f, err := p.files.Open(path)
	if err != nil {
		p.refuse(t.name, path, err)
		return false
	}
	content, users := f.Content, f.Users
	if err := f.Edit(edit); err != nil {
		p.refuse(t.name, path, err)
		return false
	}
	if use := (Use{t.name, part}); (f.Content != content || !slices.Equal(f.Users, users)) && !slices.Contains(p.serves[f], use) {
		p.serves[f] = append(p.serves[f], use)
	}
	return true
}

func (p *Plan) refuse(agent, path string, err error) {
	if problem := (Problem{agent, tree.NewProblem(path, err), hint(err)}); !slices.Contains(p.Problems, problem) {
		p.Problems = append(p.Problems, problem)
	}
}

func hint(err error) string {
	var hinted tree.Hinted
	switch {
	case errors.As(err, &hinted):
		return hinted.Hint()
	case errors.Is(err, draft.ErrChanged):
		return "try again; if it keeps changing, quit the agent first"
	}
	return "correct the file, then try again"
}

func action(f *draft.File) Action {
	switch {
	case f.Content == f.Before:
		return Keep
	case !f.Before.Exists:
		return Create
	case !f.Exists:
		return Delete
	}
	return Update
}

// Apply backs up and writes the files. One that cannot be written, or that has
// changed since the plan was made, moves from Changes to Problems.
func (p *Plan) Apply(ctx context.Context) error {
	saved, err := p.files.Save(ctx)
	if saved.Backup != "" {
		p.Backup = tree.Tilde(saved.Backup)
	}
	p.Changes = slices.DeleteFunc(p.Changes, func(change Change) bool {
		cause, refused := saved.Refused[change.file]
		if refused {
			for _, use := range change.Serves {
				p.refuse(use.Agent, change.file.Path, cause)
			}
		}
		return refused
	})
	return err
}

// Summary names what a change is for, as in "codex: hooks, skill; gemini: skill".
func (c Change) Summary() string {
	var text strings.Builder
	for i, use := range c.Serves {
		switch {
		case i == 0:
			text.WriteString(use.Agent + ": ")
		case use.Agent == c.Serves[i-1].Agent:
			text.WriteString(", ")
		default:
			text.WriteString("; " + use.Agent + ": ")
		}
		text.WriteString(string(use.Part))
	}
	return text.String()
}
