package connect

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-docmancer/hooks/connect/internal/draft"
	"git-docmancer/tree"
)

// A Level says how much a finding matters.
type Level string

// The levels.
const (
	OK      Level = "ok"
	Warning Level = "warning" // worth a look, and may be what the user wants
	Failure Level = "failure" // something that is installed does not work
)

// A Finding is the outcome of one check.
type Finding struct {
	Level   Level  `json:"level"`
	Agent   string `json:"agent"`
	Part    Part   `json:"part,omitempty"`
	Path    string `json:"path,omitempty"`
	Message string `json:"message"`
	Fix     string `json:"fix,omitempty"`

	Repairable bool `json:"repairable"` // by PlanInstall for Agent and Part
}

// Check examines each agent that is detected or connected. project is the top
// of a work tree whose instruction files are measured too, or "".
func (c *Connector) Check(project string) []Finding {
	files := draft.New(c.home)
	var findings []Finding
	for _, a := range agents {
		t := c.target(a)
		state := t.state(files)
		if !state.Detected && !state.Connected() {
			continue
		}
		found := t.checkAgent(files, state)
		for _, part := range Parts() {
			found = slices.Concat(found, t.checkPart(files, part), t.checkLeftovers(files, part))
		}
		for _, l := range t.limits {
			found = append(found, l.check(files, project)...)
		}
		for _, finding := range found {
			if finding.Agent = a.name; finding.Path != "" {
				finding.Path = tree.Tilde(finding.Path)
			}
			if !slices.Contains(findings, finding) { // a broken file is met once for each part in it
				findings = append(findings, finding)
			}
		}
	}
	return findings
}

func (t target) checkAgent(files *draft.Set, state State) []Finding {
	var found []Finding
	if !state.Connected() {
		found = append(found, Finding{Level: Warning, Message: "not connected", Fix: fmt.Sprintf(`run "git docmancer agent install %s"`, t.name)})
	}
	if t.ignoresHooks(files) {
		found = append(found, Finding{Level: Failure, Path: t.hooks.path, Message: "not plain JSON", Fix: fmt.Sprintf(commentsStep, tree.Tilde(t.hooks.path))})
	}
	if state.Approved != nil && !*state.Approved {
		found = append(found, Finding{Level: Failure, Path: t.approvals, Message: "the hooks are not approved", Fix: approveStep})
	}
	return found
}

func (t target) installFix(part Part) string {
	return fmt.Sprintf(`run "git docmancer agent install --%s %s"`, part, t.name)
}

func (t target) checkPart(files *draft.Set, part Part) []Finding {
	var found []Finding
	for _, e := range t.entries(part) {
		switch status, err := t.status(files, part, e); status {
		case Unreadable:
			found = append(found, Finding{Level: Failure, Path: e.path, Message: tree.NewProblem(e.path, err).Cause, Fix: hint(err)})
		case Current:
			found = append(found, Finding{Level: OK, Part: part, Path: e.path, Message: part.noun() + ": current"})
		case OutOfDate:
			found = append(found, Finding{Level: Failure, Part: part, Path: e.path, Message: part.noun() + ": out of date", Fix: t.installFix(part), Repairable: true})
		case Absent:
			// Another tool may have overwritten it, or the user may have meant it. Only they know.
			if f, err := files.Open(e.path); err == nil && slices.Contains(f.Users, t.user(part)) {
				found = append(found, Finding{Level: Warning, Part: part, Path: e.path, Message: part.noun() + ": installed once, and now gone", Fix: t.installFix(part)})
			}
		}
	}
	return found
}

func (t target) checkLeftovers(files *draft.Set, part Part) []Finding {
	var found []Finding
	for _, e := range t.leftovers(part) {
		f, err := files.Open(e.path)
		if err != nil {
			continue
		}
		if removed, err := f.Try(e.remove); err == nil && removed.Content != f.Content {
			found = append(found, Finding{
				Level: Warning, Part: part, Path: e.path, Message: part.noun() + ": left by the Python docmancer", Fix: t.installFix(part), Repairable: true,
			})
		}
	}
	return found
}

func (p Part) noun() string {
	return map[Part]string{Recall: "recall hooks", Capture: "capture hooks", Skill: "skill", MCP: "MCP entry"}[p]
}

// A limit is how much of some files an agent loads. It drops the rest without a word.
type limit struct {
	dir, glob    string // no dir means the project
	lines, bytes int    // no lines means any number
}

func (l limit) check(files *draft.Set, project string) []Finding {
	dir := cmp.Or(l.dir, project)
	if dir == "" {
		return nil
	}
	var found []Finding
	names, _ := fs.Glob(os.DirFS(dir), l.glob) // fails only for a bad pattern
	for _, name := range names {
		f, err := files.Open(filepath.Join(dir, name))
		if err != nil {
			continue
		}
		var message string
		switch lines := strings.Count(strings.TrimRight(f.Text, "\r\n"), "\n") + 1; {
		case l.lines > 0 && lines > l.lines:
			message = fmt.Sprintf("%d lines, of which only %d are loaded", lines, l.lines)
		case len(f.Text) > l.bytes:
			message = fmt.Sprintf("%d bytes, of which only %d are loaded", len(f.Text), l.bytes)
		default:
			continue
		}
		found = append(found, Finding{Level: Warning, Path: f.Path, Message: message, Fix: "shorten it, and put what matters most at the top"})
	}
	return found
}

// Oversized returns the findings on files of which an agent loads only a part: its own, and those at the top of a project.
func (c *Connector) Oversized(project string) (found []Finding) {
	files := draft.New(c.home)
	for _, a := range agents {
		for _, l := range a.describe(c).limits {
			for _, finding := range l.check(files, project) {
				finding.Agent, finding.Path = a.name, tree.Tilde(finding.Path)
				found = append(found, finding)
			}
		}
	}
	return found
}
