package tree

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"
)

// Exclusions are the literal filters in the store's ExclusionsPath. What they
// match, in any letter case, is never harvested.
type Exclusions struct{ paths, texts []string }

// ParseExclusions reads the bullets under "Evidence path contains" and "Text
// contains". One of fewer than three characters would match too much, and is ignored.
func ParseExclusions(text string) Exclusions {
	var e Exclusions
	var list *[]string
	for line := range strings.Lines(strings.ToLower(text)) {
		mark, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch rest = strings.Trim(rest, " \t`'\""); {
		case strings.HasPrefix(mark, "#") && strings.TrimSuffix(rest, ":") == "evidence path contains":
			list = &e.paths
		case strings.HasPrefix(mark, "#") && strings.TrimSuffix(rest, ":") == "text contains":
			list = &e.texts
		case list != nil && (mark == "-" || mark == "*" || mark == "+") && utf8.RuneCountInString(rest) >= 3:
			*list = append(*list, rest)
		}
	}
	return e
}

// Path reports whether any of the files or folders is excluded, as it is
// written out or with "~".
func (e Exclusions) Path(paths ...string) bool {
	return len(e.paths) > 0 && slices.ContainsFunc(paths, func(path string) bool {
		return path != "" && containsAny(filepath.ToSlash(path)+"/\n"+Tilde(path)+"/\n"+path, e.paths)
	})
}

// Text reports whether text is excluded.
func (e Exclusions) Text(text string) bool { return len(e.texts) > 0 && containsAny(text, e.texts) }

// Stamp changes when the filters do.
func (e Exclusions) Stamp() string {
	return ContentHash([]byte(strings.Join(e.paths, "\n") + "\x00" + strings.Join(e.texts, "\n")))[:8]
}

func containsAny(text string, needles []string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(needles, func(needle string) bool { return strings.Contains(text, needle) })
}
