package connect

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"

	"git-docmancer/harvest"
	"git-docmancer/hooks/connect/internal/draft"
	"git-docmancer/tree"
	"git-docmancer/tree/project"
)

// An Export is one thing to write into an agent's own file.
type Export struct {
	ID          string // the same for its later versions
	Title, Text string
}

// exported is what a change for an Export serves.
const exported Part = "export"

// mark and an id open each export in the block.
const mark = "<!-- id:"

// ownFiles returns the files in the user's folders that each agent reads by itself, by its name.
func (c *Connector) ownFiles() map[string][]string {
	root := func(describe func(*Connector) layout) string { return filepath.ToSlash(describe(c).roots[0]) }
	under := func(dir string, globs ...string) []string {
		for i, glob := range globs {
			globs[i] = regexp.MustCompile(`[*?\[\]{}\\]`).ReplaceAllString(dir, `\$0`) + "/" + glob
		}
		return globs
	}
	return map[string][]string{
		"claude-code": under(root(claudeCode), "CLAUDE.md", "rules/**/*.md", "projects/*/memory/*.md"),
		"codex":       under(root(codex), "AGENTS{,.override}.md"),
		"gemini":      under(root(gemini), "GEMINI.md", "tmp/*/memory/*.md"),
		"copilot":     under(root(copilot), "copilot-instructions.md", "instructions/**/*.instructions.md"),
		"opencode":    under(root(opencode), "AGENTS.md"),
		"cursor":      under(root(cursor), "rules/**/*.{mdc,md}"),
		"windsurf":    under(root(windsurf), "memories/global_rules.md"),
		"cline":       under(filepath.ToSlash(c.userHome), "{Documents/,}Cline/Rules/**/*.md"),
	}
}

// reader returns the agent that reads a file, or "project" for an instruction file below top, which may be "".
func (c *Connector) reader(path, top string) (string, error) {
	for agent, globs := range c.ownFiles() {
		if slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, filepath.ToSlash(path)) }) {
			return agent, nil
		}
	}
	dir, rest := project.Existing(filepath.Dir(path))
	if name, inside := tree.Within(top, filepath.Join(dir, rest, filepath.Base(path))); top != "" && inside && harvest.IsInstructions(name) {
		// A link in a cloned repository must not lead us out of it, or into another kind of file.
		if target, inside := tree.Within(top, draft.Resolve(path)); !inside || !harvest.IsInstructions(target) {
			return "", fmt.Errorf("%s is a link to no instruction file of the project", name)
		}
		return "project", nil
	}
	return "", tree.Hint(fmt.Errorf("%s is no memory or instruction file of an agent", tree.Tilde(path)),
		"name one such as AGENTS.md, CLAUDE.md or .cursor/rules/NAME.mdc in the project, or ~/.codex/AGENTS.md")
}

// PlanExport plans to put exports into the one marked block of the file at path: beside
// those that it has, or with replace instead of them. top is the project's folder, or "".
func (c *Connector) PlanExport(path, top string, exports []Export, replace bool) (*Plan, error) {
	name, err := c.reader(path, top)
	if err != nil {
		return nil, err
	}
	p := c.newPlan()
	p.edit(target{agent: agent{name: name}}, exported, path, func(f *draft.File) error { return export(f, exports, replace) })
	if p.describe(); name == "project" && len(p.Changes) > 0 && len(exports) > 0 {
		p.Steps = append(p.Steps, Step{name, "if you commit this file, everyone with the repository reads it"})
	}
	return p, nil
}

func export(f *draft.File, exports []Export, replace bool) error {
	const block = tree.ExportBlock
	if !utf8.ValidString(f.Text) || strings.ContainsRune(f.Text, 0) {
		return tree.Hint(errors.New("is not in UTF-8"), "save it as UTF-8, which its agent needs too")
	}
	_, inside, _, found := block.Cut(f.Text)
	if marks := strings.Count(f.Text, block.Start()) + strings.Count(f.Text, block.End()); marks > 0 && (marks != 2 || !found) {
		return tree.Hint(errors.New("has marks of ours that make no single block"), "keep one "+block.Start()+" and one "+block.End())
	}
	entries := strings.Split(strings.ReplaceAll(inside, "\r\n", "\n"), mark)[1:]
	if replace {
		entries = nil
	}
	for _, e := range exports {
		id := e.ID + " -->\n"
		if at := slices.IndexFunc(entries, func(entry string) bool { return strings.HasPrefix(entry, id) }); at >= 0 {
			entries[at] = id + tree.Bullet(e.Title, e.Text)
		} else {
			entries = append(entries, id+tree.Bullet(e.Title, e.Text))
		}
	}
	text := ""
	if len(entries) > 0 {
		text = block.Start() + "\n" + mark + strings.Join(entries, mark) + block.End() + "\n"
		if !f.Exists {
			f.Text, f.Exists = frontFor(f.Path), true
		}
	}
	if f.Users = slices.DeleteFunc(f.Users, func(user string) bool { return user == string(exported) }); text != "" {
		f.Users = append(f.Users, string(exported))
	}
	if f.Text = block.Put(f.Text, text); found && f.Text == frontFor(f.Path) { // nothing else was ever in it
		f.Content = draft.Content{}
	}
	return nil
}

// Exported returns the files that exports were written to, and whose block has what holds looks for.
func Exported(home tree.Home, holds func(id, text string) bool) (paths []string) {
	files := draft.New(home)
	for _, path := range files.UsedBy(string(exported)) {
		f, err := files.Open(path)
		if err != nil {
			continue
		}
		_, inside, _, _ := tree.ExportBlock.Cut(f.Text)
		if slices.ContainsFunc(strings.Split(inside, mark), func(entry string) bool {
			id, text, _ := strings.Cut(entry, " -->")
			return holds(id, text)
		}) {
			paths = append(paths, tree.Tilde(path))
		}
	}
	return paths
}

// frontFor returns what a new file needs so that its agent always loads it.
func frontFor(path string) string {
	switch {
	case strings.HasSuffix(path, ".mdc"):
		return "---\nalwaysApply: true\n---\n"
	case strings.HasSuffix(path, ".instructions.md"):
		return "---\napplyTo: \"**\"\n---\n"
	case strings.Contains(filepath.ToSlash(path), "/.windsurf/rules/"):
		return "---\ntrigger: always_on\n---\n"
	}
	return ""
}
