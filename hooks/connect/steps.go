package connect

import (
	"fmt"
	"slices"

	"git-docmancer/hooks/connect/internal/draft"
	"git-docmancer/hooks/connect/internal/jsonedit"
	"git-docmancer/tree"
)

const (
	approveStep  = `start Codex and trust our hooks when it says "Hooks need review"; until then it skips them without a word`
	commentsStep = "remove the comments and trailing commas from %s; the agent ignores the whole file for them"
)

func (t target) installSteps(p *Plan, chosen []Part) []string {
	var steps []string
	for _, part := range chosen {
		if len(t.entries(part)) == 0 && len(chosen) < len(Parts()) { // it was asked for by name
			steps = append(steps, "it takes no "+part.noun())
		}
	}
	if slices.Contains(chosen, Recall) || slices.Contains(chosen, Capture) {
		if t.ignoresHooks(p.files) {
			steps = append(steps, fmt.Sprintf(commentsStep, tree.Tilde(t.hooks.path)))
		}
		if approved := t.approved(p.files); approved != nil && !*approved {
			steps = append(steps, approveStep)
		}
	}
	if zip, err := p.files.Open(t.zipPath()); err == nil && t.upload && zip.Content != zip.Before {
		steps = append(steps, "upload "+tree.Tilde(t.zipPath())+" under Customize, Skills")
	}
	return append(steps, t.movedSteps(p.files)...)
}

func (t target) removeSteps(p *Plan, _ []Part) []string {
	steps := t.movedSteps(p.files)
	if zip, err := p.files.Open(t.zipPath()); err == nil && t.upload && zip.Content != zip.Before {
		steps = append(steps, "delete the skill "+skillName+" under Customize, Skills")
	}
	return steps
}

// movedSteps warns when other tools' hooks lose their approval, because one before them is gone.
func (t target) movedSteps(files *draft.Set) []string {
	if t.approvals == "" {
		return nil
	}
	f, err := files.Open(t.hooks.path)
	if err != nil {
		return nil
	}
	before := t.hooks.handlersIn(f.Before.Text)
	for _, now := range t.hooks.handlersIn(f.Text) {
		stayed := slices.ContainsFunc(before, func(was handler) bool { return was.command == now.command && slices.Equal(was.path, now.path) })
		if !stayed && !t.isOurs(now.command) {
			return []string{"start Codex and review your other hooks; they move up in " + tree.Tilde(f.Path) + ", which voids their approval"}
		}
	}
	return nil
}

// ignoresHooks reports whether the agent cannot read a hook file that we can.
func (t target) ignoresHooks(files *draft.Set) bool {
	if t.hooks == nil || !t.hooks.strict {
		return false
	}
	f, err := files.Open(t.hooks.path)
	if err != nil {
		return false
	}
	doc, err := jsonedit.Parse(f.Text, nil)
	return err == nil && !doc.Standard()
}
