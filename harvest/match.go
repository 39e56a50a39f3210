package harvest

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"git-docmancer/harvest/internal/agent"
	"git-docmancer/tree"
)

// notTheProjects are folders whose files are about something else.
var notTheProjects = []string{".git", ".docmancer", "node_modules", "vendor", "third_party", "testdata", "fixtures", "__fixtures__", "skills", ".venv"}

func isForeign(folder string) bool { return slices.Contains(notTheProjects, strings.ToLower(folder)) }

// isProse reports whether a file's name is one that any agent's rules could have.
func isProse(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return slices.Contains([]string{".md", ".mdc", ".markdown", ".txt"}, extension) ||
		len(extension) == len(path.Base(name)) && strings.HasSuffix(extension, "rules")
}

// match returns the folder in which a path matches a pattern.
func match(pattern agent.Pattern, name string) (folder string, ok bool) {
	glob := strings.ToLower(pattern.Glob)
	for rest := name; ; {
		if doublestar.MatchUnvalidated(glob, strings.ToLower(rest)) {
			// Below the top, agents.md is a page of the documentation.
			stem := agent.Stem(name)
			return folder, folder == "" || strings.Contains(path.Base(glob), "*") || stem == strings.ToUpper(stem)
		}
		first, below, nested := strings.Cut(rest, "/")
		if !nested || pattern.Place == agent.Top || isForeign(first) {
			return "", false
		}
		folder, rest = path.Join(folder, first), below
	}
}

// reach returns the folder that a file applies to, or "" for the whole project.
// A hidden folder holds the settings of the one around it.
func reach(pattern agent.Pattern, folder string) string {
	for folder != "" && strings.HasPrefix(path.Base(folder), ".") {
		folder = strings.TrimSuffix(path.Dir(folder), ".")
	}
	if pattern.Place == agent.Anywhere {
		return ""
	}
	return folder
}

// probe returns the files at the top of a folder that some agent owns, whether or not Git sees them.
func probe(env *agent.Env, top string) []string {
	var names []string
	for _, a := range agents {
		for _, pattern := range a.Patterns {
			if pattern.Format == nil {
				continue
			}
			for _, file := range env.Glob(top, pattern.Glob) {
				name, _ := tree.Within(top, file)
				names = append(names, name)
			}
		}
	}
	return names
}
