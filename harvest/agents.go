package harvest

import (
	"fmt"
	"slices"
	"strings"

	"git-docmancer/harvest/internal/agent"
	"git-docmancer/harvest/internal/claude"
	"git-docmancer/harvest/internal/cline"
	"git-docmancer/harvest/internal/codex"
	"git-docmancer/harvest/internal/copilot"
	"git-docmancer/harvest/internal/cursor"
	"git-docmancer/harvest/internal/gemini"
	"git-docmancer/harvest/internal/generic"
	"git-docmancer/harvest/internal/opencode"
	"git-docmancer/harvest/internal/windsurf"
	"git-docmancer/tree"
)

// agents has a line for each. A file that several could own goes to the first.
var agents = []agent.Agent{
	claude.Agent,
	codex.Agent,
	cursor.Agent,
	gemini.Agent,
	copilot.Agent,
	opencode.Agent,
	windsurf.Agent,
	cline.Agent,
	generic.Agent,
}

// Agents returns the names of the agents that are read.
func Agents() []string {
	names := make([]string, len(agents))
	for i, a := range agents {
		names[i] = a.Name
	}
	return names
}

// ReadsSessions reports whether an agent's sessions become evidence.
func ReadsSessions(name string) bool {
	return slices.ContainsFunc(agents, func(a agent.Agent) bool { return a.Name == name && a.Transcripts != nil })
}

// choose returns the agents with the names, or all for none.
func choose(names []string) ([]agent.Agent, error) {
	for _, name := range names {
		if !slices.Contains(Agents(), name) {
			return nil, tree.Hint(fmt.Errorf("no agent is named %q", name), "the agents are "+strings.Join(Agents(), ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(agents), func(a agent.Agent) bool { return len(names) > 0 && !slices.Contains(names, a.Name) }), nil
}
