// Package connect puts our hooks, skill and MCP entry into the settings of
// coding agents, and takes them out again.
//
// Those files are other people's. A change is planned first and can be shown;
// it touches only our own entries; a second one changes nothing; and removal
// gives the settings back byte for byte.
package connect

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"git-docmancer/tree"
)

// A Part is something that can be installed by itself.
type Part string

// The parts, under the names of their flags.
const (
	Recall  Part = "hooks"
	Capture Part = "capture-hooks"
	Skill   Part = "skill"
	MCP     Part = "mcp"
)

// Parts returns all parts.
func Parts() []Part { return []Part{Recall, Capture, Skill, MCP} }

// A Connector connects this user's agents to one binary and one home.
type Connector struct {
	home     tree.Home
	binary   string
	userHome string
	goos     string
}

// New returns a Connector for the running binary.
func New(home tree.Home) (*Connector, error) {
	userHome, err := os.UserHomeDir()
	if err != nil || !filepath.IsAbs(userHome) {
		return nil, tree.Hint(fmt.Errorf("the home folder %q is not an absolute path", userHome), "set HOME")
	}
	binary, err := executable()
	if err != nil {
		return nil, fmt.Errorf("find this program: %w", err)
	}
	return &Connector{home, binary, userHome, runtime.GOOS}, nil
}

// Home returns the home that agents are connected to.
func (c *Connector) Home() tree.Home { return c.home }

// executable prefers the name on PATH: a package manager's link outlives an
// upgrade, and the versioned folder behind it does not.
func executable() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	if link, err := exec.LookPath("git-docmancer"); err == nil && filepath.IsAbs(link) {
		running, _ := os.Stat(path)
		if linked, err := os.Stat(link); err == nil && os.SameFile(running, linked) {
			return link, nil
		}
	}
	return path, nil
}

// Names returns the names of the agents that can be connected.
func Names() []string {
	names := make([]string, len(agents))
	for i, a := range agents {
		names[i] = a.name
	}
	return names
}

// Name returns the name of the agent that goes by a name or an alias.
func Name(alias string) (string, error) {
	for _, a := range agents {
		if alias == a.name || slices.Contains(a.aliases, alias) {
			return a.name, nil
		}
	}
	return "", tree.Hint(fmt.Errorf("unknown agent %q", alias), "the agents are "+strings.Join(Names(), ", "))
}

// Detected returns the names of the agents that are on this machine.
func (c *Connector) Detected() []string {
	var names []string
	for _, a := range agents {
		if a.detected(a.describe(c)) {
			names = append(names, a.name)
		}
	}
	return names
}

// dir returns the folder that an environment variable names, or else one below the user's home.
func (c *Connector) dir(variable, belowHome string) string {
	if dir := os.Getenv(variable); filepath.IsAbs(dir) {
		return filepath.Clean(dir)
	}
	return c.path(belowHome)
}

func (c *Connector) path(belowHome string) string { return filepath.Join(c.userHome, belowHome) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
