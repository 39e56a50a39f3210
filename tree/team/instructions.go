package team

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"git-docmancer/tree"
	"git-docmancer/tree/markdown"
)

// InstructionsKey is true in a team note that is also written into agents' own instruction files.
const InstructionsKey = "instructions"

// AgentsFile gets a block with those of them that apply everywhere.
const AgentsFile = "AGENTS.md"

const (
	notice     = "<!-- Written from " + Dir + ". Change the notes there, then run \"git docmancer promote --instructions\". -->"
	rulePrefix = "docmancer-"
)

// ruleFormats are the agents' files for a rule that applies to some paths.
var ruleFormats = []struct {
	agent, dir, extension string
	front                 func(*markdown.Front, []string)
}{
	{"claude-code", ".claude/rules", ".md", func(f *markdown.Front, globs []string) { f.SetList("paths", globs) }},
	{"cursor", ".cursor/rules", ".mdc", func(f *markdown.Front, globs []string) { f.SetBare("globs", strings.Join(globs, ",")) }},
	{"copilot", ".github/instructions", ".instructions.md", func(f *markdown.Front, globs []string) { f.Set("applyTo", strings.Join(globs, ",")) }},
}

// RuleDirs returns the folders that rule files are written to.
func RuleDirs() (dirs []string) {
	for _, format := range ruleFormats {
		dirs = append(dirs, format.dir)
	}
	return dirs
}

// IsRuleFile reports whether a file is one that Instructions wrote.
func IsRuleFile(name string, data []byte) bool {
	return slices.Contains(RuleDirs(), path.Dir(name)) && strings.HasPrefix(path.Base(name), rulePrefix) && bytes.Contains(data, []byte(tree.TeamBlock.Start()))
}

// LoadedBy returns the agents that read a team note from its instruction files.
func LoadedBy(note *tree.Note) (agents []string) {
	if !isInstruction(note) {
		return nil
	}
	if len(globsOf(note)) == 0 {
		return []string{"codex", "copilot", "cursor", "opencode"}
	}
	for _, format := range ruleFormats {
		agents = append(agents, format.agent)
	}
	return agents
}

func isInstruction(note *tree.Note) bool {
	return strings.EqualFold(note.Front.Get(InstructionsKey), "true") && note.Status() == tree.Active && note.Says() != ""
}

func globsOf(note *tree.Note) []string {
	return slices.DeleteFunc(note.Front.List("applies_to"), func(glob string) bool {
		return strings.HasPrefix(glob, tree.SubagentPrefix) || strings.ContainsFunc(glob, unicode.IsControl)
	})
}

// Instructions returns the block for AgentsFile, or "" if there is none, and the rule files by path.
func Instructions(notes map[string]*tree.Note) (block string, rules map[string]string) {
	rules = map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(notes)) {
		note := notes[name]
		if !isInstruction(note) {
			continue
		}
		globs := globsOf(note)
		if len(globs) == 0 {
			block += tree.Bullet(note.Text())
			continue
		}
		for _, format := range ruleFormats {
			rule := markdown.Document{Body: marked(tree.Bullet(note.Text()))}
			format.front(&rule.Front, globs)
			rules[format.dir+"/"+rulePrefix+tree.Slug(strings.TrimSuffix(path.Base(name), ".md"))+"-"+note.ID()[:4]+format.extension] = rule.String()
		}
	}
	if block != "" {
		block = marked("## Team notes\n\n" + block)
	}
	return block, rules
}

func marked(text string) string {
	return tree.TeamBlock.Start() + "\n" + notice + "\n\n" + text + tree.TeamBlock.End() + "\n"
}
