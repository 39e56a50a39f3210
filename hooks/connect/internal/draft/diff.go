package draft

import (
	"strings"

	"github.com/pmezard/go-difflib/difflib"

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
	diff, _ := difflib.GetUnifiedDiffString(difflib.UnifiedDiff{ // writing to memory cannot fail
		A: lines(f.Before.Text), FromFile: from,
		B: lines(f.Text), ToFile: to,
		Context: 1,
	})
	diff, _ = redact.Text(diff)
	return diff
}

func (c Content) label(path string) string {
	if !c.Exists {
		return "/dev/null"
	}
	return tree.Tilde(path)
}

// lines stands in for difflib.SplitLines, which adds a line to text that ends in a break.
func lines(text string) []string {
	var all []string
	for line := range strings.Lines(text) {
		all = append(all, strings.TrimRight(line, "\r\n")+"\n")
	}
	return all
}
