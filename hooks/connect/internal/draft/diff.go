package draft

import (
	"strings"

	"git-docmancer/git"
	"git-docmancer/tree"
	"git-docmancer/tree/redact"
)

// Diff returns the change as a unified diff for people to read. Its neighbours
// in a settings file are other programs' keys, so it has one line of context
// and is redacted.
func (f *File) Diff() string {
	if f.Content == f.Before {
		return ""
	}
	from, to := f.Before.label(f.Path), f.label(f.Path)
	if strings.Contains(f.Before.Text+f.Text, "\x00") {
		return "Binary files " + from + " and " + to + " differ\n"
	}
	diff, _ := redact.Text(git.Patch(from, to, strings.ReplaceAll(f.Before.Text, "\r\n", "\n"), strings.ReplaceAll(f.Text, "\r\n", "\n"), 1))
	return diff
}

func (c Content) label(path string) string {
	if !c.Exists {
		return "/dev/null"
	}
	return tree.Tilde(path)
}
