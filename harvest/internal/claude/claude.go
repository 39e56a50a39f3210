// Package claude reads Claude Code.
package claude

import (
	"path/filepath"
	"slices"
	"strconv"
	"unicode/utf16"

	"git-docmancer/harvest/internal/agent"
	"git-docmancer/tree"
)

const importDepth = 4

var instructions = []string{"CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"}

// Agent is Claude Code.
var Agent = agent.Agent{
	Name: "claude-code",
	Patterns: []agent.Pattern{
		{Glob: "CLAUDE{,.local}.md", Place: agent.Above, Format: agent.Rules, Imports: importDepth},
		{Glob: ".claude/CLAUDE.md", Place: agent.Nested, Format: agent.Rules, Imports: importDepth},
		{Glob: ".claude/rules/**/*.md", Place: agent.Nested, Format: agent.Rules, Imports: importDepth},
		{Glob: ".claude/agent-memory{,-local}/*/*.md", Format: agent.Subagents(agent.Memory)},
		{Glob: ".claude/memory/**/*.md", Format: agent.Memory, Unloaded: true},
		{Glob: "AGENTS.md", Place: agent.Nested, Unless: instructions, Imports: importDepth},
	},
	Files:       files,
	Transcripts: transcripts,
}

func root(env *agent.Env) string { return env.Dir("CLAUDE_CONFIG_DIR", ".claude") }

func files(env *agent.Env) []agent.File {
	rules := agent.File{Format: agent.Rules, Imports: importDepth}
	found := slices.Concat(
		env.Files(root(env), "CLAUDE.md", rules),
		env.Files(root(env), "rules/**/*.md", rules),
		env.Files(root(env), "agent-memory/*/*.md", agent.File{Format: agent.Subagents(agent.Memory)}),
	)
	// One folder for all projects says nothing of which a note is about.
	if moved := tree.Untilde(env.JSON(filepath.Join(root(env), "settings.json")).Get("autoMemoryDirectory").Str); filepath.IsAbs(moved) {
		found = append(found, env.Files(moved, "**/*.md", agent.File{Format: agent.Memory})...)
	}
	projects := filepath.Join(root(env), "projects")
	memories := env.Files(projects, "*/memory/**/*.md", agent.File{Format: agent.Memory})
	if len(memories) == 0 {
		return found
	}
	var opened []string // these outlive the transcripts that name them
	for _, path := range env.JSON(filepath.Join(env.Dir("CLAUDE_CONFIG_DIR", ""), ".claude.json")).Get("projects.@keys").Array() {
		opened = append(opened, path.Str)
	}
	folders := map[string]string{}
	for _, file := range memories {
		name := agent.Child(projects, file.Path)
		if folders[name] == "" {
			folders[name] = env.DashedFolder(name, dirName, opened...)
		}
		file.Folder = folders[name]
		found = append(found, file)
	}
	return found
}

// dirName is what Claude Code calls a working folder's place in "projects".
func dirName(folder string) string {
	const longest = 200
	name := agent.Dashed(folder)
	if len(name) <= longest {
		return name
	}
	var hash int32
	for _, unit := range utf16.Encode([]rune(folder)) {
		hash = hash*31 + int32(unit)
	}
	return name[:longest] + "-" + strconv.FormatInt(max(int64(hash), -int64(hash)), 36)
}
