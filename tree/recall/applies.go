package recall

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"git-docmancer/tree"
	"git-docmancer/tree/anchor"
)

// A focus is the places in a project that a question is about: the working
// folder, if it is below the top, and the paths that the question names.
type focus struct{ folders, files []string }

// maxNamedPaths bounds the look-ups for one question.
const maxNamedPaths = 32

func focusOf(reach Reach, question string) focus {
	var f focus
	top := reach.Top()
	if rel, inside := tree.Within(top, reach.Folder); inside && rel != "." {
		f.folders = append(f.folders, rel)
	}
	tried := 0
	for word := range strings.FieldsSeq(question) {
		word, _, _ = strings.Cut(strings.TrimRight(strings.Trim(word, "`'\"()<>@,;!?"), ".`'\")"), ":")
		if !strings.ContainsAny(word, "/.") {
			continue
		}
		if tried++; tried > maxNamedPaths {
			break
		}
		if filepath.IsAbs(word) {
			word, _ = tree.Within(top, word)
		}
		if !filepath.IsLocal(word) {
			continue
		}
		switch info, err := os.Stat(filepath.Join(top, word)); {
		case err == nil && info.IsDir():
			f.folders = append(f.folders, path.Clean(word))
		case err == nil, strings.Contains(word, "/") && path.Ext(word) != "":
			f.files = append(f.files, path.Clean(word))
		}
	}
	return f
}

// admits reports whether a note that applies to patterns can bear on the focus.
// With no focus it can: the note is then shown with where it applies.
func (f focus) admits(patterns []string) bool {
	patterns = slices.DeleteFunc(slices.Clone(patterns), func(pattern string) bool { return strings.HasPrefix(pattern, tree.SubagentPrefix) })
	if len(patterns) == 0 || len(f.folders)+len(f.files) == 0 {
		return true
	}
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		base, _ := doublestar.SplitPattern(pattern)
		return slices.ContainsFunc(f.files, func(file string) bool {
			return doublestar.MatchUnvalidated(pattern, file) || doublestar.MatchUnvalidated(path.Join(pattern, "**"), file) ||
				!strings.Contains(pattern, "/") && doublestar.MatchUnvalidated(pattern, path.Base(file))
		}) || slices.ContainsFunc(f.folders, func(folder string) bool {
			return base == "." || strings.HasPrefix(folder+"/", base+"/") || strings.HasPrefix(base, folder+"/")
		})
	})
}

// IsAbout reports whether a note cites a file or folder of its project, or is limited to paths that it is among.
func (item Item) IsAbout(name string) bool {
	if slices.ContainsFunc(item.Anchors, func(a string) bool { return name == "." || anchor.Covers(a, name) }) {
		return true
	}
	f := focus{files: []string{name}}
	if path.Ext(name) == "" {
		f.folders = f.files
	}
	return slices.ContainsFunc(item.AppliesTo, func(pattern string) bool { return !strings.HasPrefix(pattern, tree.SubagentPrefix) }) && f.admits(item.AppliesTo)
}
