// Package cline reads Cline's rules.
package cline

import (
	"path/filepath"
	"slices"
	"strings"

	"git-docmancer/harvest/internal/agent"
	"git-docmancer/tree/markdown"
)

// Agent is Cline.
var Agent = agent.Agent{
	Name: "cline",
	Patterns: []agent.Pattern{
		{Glob: ".clinerules", Format: agent.Rules},
		{Glob: ".clinerules/**/*.{md,txt}", Format: rules},
		{Glob: "{AGENTS.md,.cursorrules,.windsurfrules}"},
	},
	Files: func(env *agent.Env) []agent.File {
		return slices.Concat( // the folders are spelled out: some systems ask before Documents is listed
			env.Files(filepath.Join(env.Home, "Documents", "Cline", "Rules"), "**/*.{md,txt}", agent.File{Format: agent.Rules}),
			env.Files(filepath.Join(env.Home, "Cline", "Rules"), "**/*.{md,txt}", agent.File{Format: agent.Rules}),
		)
	},
}

// rules passes over the folders beside the rules that hold something else.
func rules(path string, doc markdown.Document) ([]agent.Statement, error) {
	_, below, _ := strings.Cut(strings.ToLower(path), ".clinerules/")
	if folder, _, _ := strings.Cut(below, "/"); folder == "hooks" || folder == "workflows" || folder == "skills" {
		return nil, nil
	}
	return agent.Rules(path, doc)
}
