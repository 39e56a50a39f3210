package connect

import (
	"fmt"
	"strings"

	"git-docmancer/tree"
)

// launches are the command lines that take up a session, fork one, and start one with a prompt. "" is one that the agent lacks.
var launches = map[string]struct{ resume, fork, start string }{
	"claude-code": {"claude --resume %s", "claude --resume %s --fork-session", "claude %s"},
	"codex":       {"codex resume %s", "codex fork %s", "codex %s"},
	"gemini":      {"gemini --resume %s", "", "gemini --prompt-interactive %s"},
	"copilot":     {"copilot --resume=%s", "", "copilot --interactive %s"},
	"opencode":    {"opencode --session %s", "opencode --session %s --fork", "opencode --prompt %s"},
	"cursor":      {"cursor-agent --resume %s", "", "cursor-agent %s"},
}

// Resume returns the commands for a POSIX shell that take up and fork an agent's session in a folder. Either may be "".
func Resume(agent, id, folder string) (resume, fork string) {
	command := func(format string) string {
		if format == "" || strings.HasPrefix(id, "-") { // which no quoting keeps from being an option
			return ""
		}
		return inFolder(folder, fmt.Sprintf(format, Quote(id)))
	}
	return command(launches[agent].resume), command(launches[agent].fork)
}

// Start returns the command that starts an agent in a folder, with the output of another command as its prompt.
func Start(alias, folder string, source ...string) (string, error) {
	agent, err := Name(alias)
	if err != nil {
		return "", err
	}
	if launches[agent].start == "" {
		return "", tree.Hint(fmt.Errorf("%s has no command that starts it with a prompt", agent), "write the capsule with --output, and paste or attach that")
	}
	words := make([]string, len(source))
	for i, word := range source {
		words[i] = Quote(word)
	}
	return inFolder(folder, fmt.Sprintf(launches[agent].start, `"$(`+strings.Join(words, " ")+`)"`)), nil
}

func inFolder(folder, command string) string {
	if folder == "" {
		return command
	}
	return "cd " + Quote(folder) + " && " + command
}
