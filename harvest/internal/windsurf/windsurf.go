// Package windsurf reads Windsurf's rules. Its own history is encrypted.
package windsurf

import (
	"slices"

	"git-docmancer/harvest/internal/agent"
)

// Agent is Windsurf, which is also called Devin Desktop.
var Agent = agent.Agent{
	Name: "windsurf",
	Patterns: []agent.Pattern{
		{Glob: ".{windsurf,devin}/rules/**/*.md", Place: agent.Nested, Format: agent.Rules},
		{Glob: ".windsurfrules", Format: agent.Rules},
		{Glob: "AGENTS.md", Place: agent.Nested},
	},
	Files: func(env *agent.Env) []agent.File {
		rules := agent.File{Format: agent.Rules}
		return slices.Concat(
			env.Files(env.Home, ".codeium/windsurf/memories/global_rules.md", rules),
			env.Files(env.Dir("XDG_CONFIG_HOME", ".config"), "devin/AGENTS.md", rules),
		)
	},
}
