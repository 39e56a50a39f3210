package connect

import (
	"os/exec"
	"path/filepath"
	"slices"

	"git-docmancer/hooks/connect/internal/draft"
)

// An agent is one that can be connected.
type agent struct {
	name     string
	aliases  []string
	program  string // on PATH, if it has one
	describe func(*Connector) layout
}

// A layout says where an agent takes what. Every field may be empty.
type layout struct {
	roots   []string // its own folders
	hooks   *hookFile
	plugins string   // the folder for JavaScript that stands in for hooks
	skills  []string // folders
	upload  bool     // whether it takes the skill as a zip instead
	servers []serverFile
	limits  []limit

	approvals string // the file that says which hooks the user has approved

	pythonSkills string // a folder that only the Python docmancer used
	pythonBlock  string // the instruction file that it added to
}

var agents = []agent{
	{"claude-code", []string{"claude"}, "claude", claudeCode},
	{"codex", nil, "codex", codex},
	{"gemini", nil, "gemini", gemini},
	{"copilot", []string{"github-copilot"}, "copilot", copilot},
	{"opencode", nil, "opencode", opencode},
	{"cursor", nil, "cursor-agent", cursor},
	{"windsurf", nil, "windsurf", windsurf},
	{"cline", nil, "cline", cline},
	{"claude-desktop", nil, "", claudeDesktop},
}

func (a agent) detected(l layout) bool {
	_, err := exec.LookPath(a.program)
	return err == nil || slices.ContainsFunc(l.roots, exists)
}

// seconds is how long an agent waits for a hook. The hook gives up well before.
const seconds = 5

// sharedSkills is the folder that most agents read. One copy there serves them all.
func (c *Connector) sharedSkills() []string { return []string{c.path(".agents/skills")} }

func claudeCode(c *Connector) layout {
	root := c.dir("CLAUDE_CONFIG_DIR", ".claude")
	return layout{
		roots: []string{root},
		hooks: &hookFile{
			path: filepath.Join(root, "settings.json"), grouped: true, strict: true,
			events: []event{{"SessionStart", start, seconds}, {"UserPromptSubmit", prompt, seconds}, {"Stop", stop, seconds}, {"SessionEnd", end, seconds}},
		},
		skills:      []string{filepath.Join(root, "skills")},
		servers:     []serverFile{{path: filepath.Join(c.dir("CLAUDE_CONFIG_DIR", ""), ".claude.json"), key: "mcpServers", like: server{Type: "stdio"}}},
		limits:      []limit{{dir: root, glob: "projects/*/memory/MEMORY.md", lines: 200, bytes: 25_000}},
		pythonBlock: filepath.Join(root, "CLAUDE.md"),
	}
}

func codex(c *Connector) layout {
	const longestEnd = 3 // Codex allows no more
	root := c.dir("CODEX_HOME", ".codex")
	config := filepath.Join(root, "config.toml")
	return layout{
		roots: []string{root},
		hooks: &hookFile{
			path: filepath.Join(root, "hooks.json"), grouped: true, strict: true,
			events: []event{{"SessionStart", start, seconds}, {"UserPromptSubmit", prompt, seconds}, {"Stop", stop, seconds}, {"SessionEnd", end, longestEnd}},
		},
		skills:       c.sharedSkills(),
		servers:      []serverFile{{path: config, key: "mcp_servers"}},
		limits:       []limit{{dir: root, glob: "AGENTS.md", bytes: 32 << 10}, {glob: "AGENTS.md", bytes: 32 << 10}},
		approvals:    config,
		pythonSkills: filepath.Join(root, "skills"),
		pythonBlock:  filepath.Join(root, "AGENTS.md"),
	}
}

func gemini(c *Connector) layout {
	const milliseconds = 1000 * seconds
	root := filepath.Join(c.dir("GEMINI_CLI_HOME", ""), ".gemini")
	settings := filepath.Join(root, "settings.json")
	return layout{
		roots: []string{root},
		hooks: &hookFile{
			path: settings, grouped: true, powershell: true,
			events: []event{{"SessionStart", start, milliseconds}, {"BeforeAgent", prompt, milliseconds}, {"AfterAgent", stop, milliseconds}, {"SessionEnd", end, milliseconds}},
		},
		skills:       []string{filepath.Join(filepath.Dir(root), ".agents", "skills")}, // the variable moves all that it calls home
		servers:      []serverFile{{path: settings, key: "mcpServers"}},
		pythonSkills: filepath.Join(root, "skills"),
	}
}

func copilot(c *Connector) layout {
	root := c.dir("COPILOT_HOME", ".copilot")
	return layout{
		roots: []string{root},
		hooks: &hookFile{
			path: filepath.Join(root, "hooks", "docmancer.json"), versioned: true, byShell: true, powershell: true,
			events: []event{
				{"sessionStart", start, seconds}, {"userPromptSubmitted", prompt, seconds}, {"preCompact", compact, seconds},
				{"agentStop", stop, seconds}, {"sessionEnd", end, seconds},
			},
		},
		skills:      c.sharedSkills(),
		servers:     []serverFile{{path: filepath.Join(root, "mcp-config.json"), key: "mcpServers", like: server{Type: "local", Tools: []string{"*"}}}},
		pythonBlock: filepath.Join(root, "copilot-instructions.md"),
	}
}

func opencode(c *Connector) layout {
	root := filepath.Join(c.dir("XDG_CONFIG_HOME", ".config"), "opencode")
	// It merges both files. We join the one that the user has, and stay where we are.
	config, other := filepath.Join(root, "opencode.json"), filepath.Join(root, "opencode.jsonc")
	if exists(other) && (!exists(config) || draft.New(c.home).Recorded(other)) {
		config = other
	}
	return layout{
		roots:        []string{root},
		plugins:      filepath.Join(root, "plugins"),
		skills:       c.sharedSkills(),
		servers:      []serverFile{{path: config, key: "mcp", like: server{Type: "local"}, oneList: true}},
		pythonSkills: filepath.Join(root, "skills"),
	}
}

func cursor(c *Connector) layout {
	root := c.path(".cursor")
	return layout{
		roots: []string{root},
		hooks: &hookFile{
			path: filepath.Join(root, "hooks.json"), versioned: true,
			events: []event{
				{"sessionStart", start, seconds}, {"beforeSubmitPrompt", prompt, seconds}, {"preCompact", compact, seconds},
				{"stop", stop, seconds}, {"sessionEnd", end, seconds},
			},
		},
		skills:       c.sharedSkills(),
		servers:      []serverFile{{path: filepath.Join(root, "mcp.json"), key: "mcpServers"}},
		pythonSkills: filepath.Join(root, "skills"),
		pythonBlock:  filepath.Join(root, "AGENTS.md"),
	}
}

// windsurf has no hook that can add context, and no time-out for the others.
func windsurf(c *Connector) layout {
	root := c.path(".codeium/windsurf")
	l := layout{
		roots:  inUse(root, filepath.Join(c.dir("XDG_CONFIG_HOME", ".config"), "devin")),
		limits: []limit{{dir: root, glob: "memories/global_rules.md", bytes: 6000}},
	}
	if l.roots[0] == root {
		l.hooks = &hookFile{path: filepath.Join(root, "hooks.json"), events: []event{{"post_cascade_response", stop, 0}}}
	}
	for _, root := range l.roots {
		l.skills = append(l.skills, filepath.Join(root, "skills"))
		l.servers = append(l.servers, serverFile{path: filepath.Join(root, "mcp_config.json"), key: "mcpServers"})
	}
	return l
}

func cline(c *Connector) layout {
	root := c.dir("CLINE_DIR", ".cline")
	return layout{
		roots:   []string{root},
		skills:  []string{filepath.Join(root, "skills")},
		servers: []serverFile{{path: filepath.Join(root, "data", "settings", "cline_mcp_settings.json"), key: "mcpServers"}},
	}
}

func claudeDesktop(c *Connector) layout {
	l := layout{upload: true}
	switch c.goos {
	case "darwin":
		l.roots = []string{c.path("Library/Application Support/Claude")}
	case "windows":
		l.roots = inUse(filepath.Join(c.dir("APPDATA", "AppData/Roaming"), "Claude"),
			filepath.Join(c.dir("LOCALAPPDATA", "AppData/Local"), "Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude"))
	default:
		l.roots = []string{filepath.Join(c.dir("XDG_CONFIG_HOME", ".config"), "Claude")}
	}
	for _, root := range l.roots {
		l.servers = append(l.servers, serverFile{path: filepath.Join(root, "claude_desktop_config.json"), key: "mcpServers"})
	}
	return l
}

// inUse returns those of an agent's two possible folders that exist, or else the usual one.
func inUse(usual, other string) []string {
	switch {
	case !exists(other):
		return []string{usual}
	case !exists(usual):
		return []string{other}
	}
	return []string{usual, other}
}
