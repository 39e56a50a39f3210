package git

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pmezard/go-difflib/difflib"
)

// Patch returns the unified diff of two texts, as "git apply" reads it, or "" if they are equal.
func Patch(from, to, before, after string, context int) string {
	patch, _ := difflib.GetUnifiedDiffString(difflib.UnifiedDiff{ // writing to memory cannot fail
		A: patchLines(before), FromFile: patchName(from), B: patchLines(after), ToFile: patchName(to), Context: context,
	})
	return patch
}

// patchLines stands in for difflib.SplitLines, which adds a line to text that ends in a break.
func patchLines(text string) []string {
	lines := slices.Collect(strings.Lines(text))
	if last := len(lines) - 1; last >= 0 && !strings.HasSuffix(text, "\n") {
		lines[last] += "\n\\ No newline at end of file\n"
	}
	return lines
}

func patchName(name string) string {
	if strings.ContainsAny(name, "\"\\\t\n") {
		return strconv.Quote(name)
	}
	return name
}
