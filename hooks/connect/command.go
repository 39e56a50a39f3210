package connect

import (
	"slices"
	"strings"
)

// orTrue keeps a binary that is gone from blocking the agent's prompts.
const orTrue = " || true"

// command returns the command line that the agent runs on an event.
func (t target) command(e event) string {
	arguments := " hook " + t.name + " " + e.ours
	if t.goos != "windows" {
		return Quote(t.binary) + arguments + orTrue
	}
	// The shell may be cmd, PowerShell or Git's bash, which eats backslashes. All take slashes.
	binary := strings.ReplaceAll(t.binary, `\`, "/")
	switch {
	case isPlain(binary):
		return binary + arguments
	case t.hooks.powershell:
		return "& " + quote(binary, "''") + arguments
	}
	return `"` + binary + `"` + arguments
}

// Quote makes one word of any text for a POSIX shell.
func Quote(text string) string { return quote(text, `'\''`) }

// quote makes one word of a path, for a shell that writes a quote inside quotes as escaped.
func quote(path, escaped string) string {
	if isPlain(path) {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", escaped) + "'"
}

func isPlain(path string) bool {
	return strings.Trim(path, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-+:") == ""
}

// isHook reports whether command is ours for an event, wherever the binary was
// then. Other tools have a "hook" command too.
func (t target) isHook(e event, command string) bool {
	binary, ok := strings.CutSuffix(strings.TrimSuffix(command, orTrue), " hook "+t.name+" "+e.ours)
	return ok && strings.Contains(binary[strings.LastIndexAny(binary, `/\`)+1:], "docmancer") || command == t.command(e)
}

func (t target) isHookOf(part Part, command string) bool {
	return slices.ContainsFunc(t.hooks.eventsOf(part), func(e event) bool { return t.isHook(e, command) })
}

func (t target) isOurs(command string) bool {
	return t.isHookOf(Recall, command) || t.isHookOf(Capture, command)
}
