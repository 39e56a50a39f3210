package tree

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Places in the store.
const (
	ProjectsDir    = "projects"
	ExclusionsPath = "shared/canonical-exclusions.md"
	MutedDir       = ".docmancer/muted"    // has an empty file for each muted note, named by its id
	AcceptedDir    = ".docmancer/accepted" // likewise for each candidate that has become a note
	DismissedDir   = ".docmancer/dismissed"
)

// IsMarkdown reports whether a path names a Markdown file outside hidden folders.
func IsMarkdown(name string) bool {
	return strings.EqualFold(path.Ext(name), ".md") && !strings.HasPrefix(name, ".") && !strings.Contains(name, "/.")
}

// IsNotePath reports whether a path of the store can hold a note.
func IsNotePath(name string) bool {
	return IsMarkdown(name) && !strings.EqualFold(name, "README.md") && name != ExclusionsPath
}

// ProjectOf returns the name of the project in whose folder a path lies, or ""
// for a global one. The folder decides a note's scope, so moving a file moves the note.
func ProjectOf(name string) string {
	if parts := strings.SplitN(name, "/", 3); len(parts) == 3 && parts[0] == ProjectsDir {
		return parts[1]
	}
	return ""
}

// Inbox is the folder, at the top of the store or of a project, whose notes wait for review and are not recalled.
const Inbox = "inbox"

// InInbox reports whether a path of the store lies in an Inbox.
func InInbox(name string) bool {
	if project := ProjectOf(name); project != "" {
		name = strings.TrimPrefix(name, path.Join(ProjectsDir, project)+"/")
	}
	return strings.HasPrefix(name, Inbox+"/")
}

// DiaryDir has a folder for each day. A fragment is an archived note there: a file of its own, so
// that machines merge, and one that can be edited and forgotten, but that no agent is told.
const DiaryDir = "diary"

// InDiary reports whether a path of the store lies in the DiaryDir.
func InDiary(name string) bool { return strings.HasPrefix(name, DiaryDir+"/") }

// Folder returns where a person would look for a note. project is the project's
// name, or "" for a global note; personal is whether it says who the user is.
func Folder(project string, kind Type, personal bool) string {
	if project == "" {
		switch {
		case personal:
			return "profile"
		case kind == Preference || kind == Constraint || kind == Workflow:
			return "principles"
		default:
			return "shared"
		}
	}
	folder := "lessons"
	switch kind {
	case Decision:
		folder = "decisions"
	case Constraint, Preference:
		folder = "constraints"
	case Workflow, Command:
		folder = "workflows"
	case Fact, Warning, Progress:
	}
	return path.Join(ProjectsDir, project, folder)
}

// IsScaffold reports whether a name is that of a folder that notes are filed in.
func IsScaffold(name string) bool {
	return slices.Contains([]string{"profile", "principles", "shared", "decisions", "constraints", "workflows", "lessons", Inbox}, name)
}

const maxSlug = 60 // bytes

var reservedOnWindows = []string{"con", "prn", "aux", "nul", "com1", "com2", "com3", "com4", "lpt1", "lpt2", "lpt3"}

// Slug makes a file name, without extension, that every system accepts.
func Slug(title string) string {
	title = strings.NewReplacer("'", "", "’", "").Replace(norm.NFC.String(strings.ToLower(title)))
	var slug string
	for word := range strings.FieldsFuncSeq(title, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) }) {
		if slug != "" && len(slug)+1+len(word) > maxSlug {
			break
		}
		slug = strings.TrimPrefix(slug+"-"+strings.ToValidUTF8(word[:min(len(word), maxSlug)], ""), "-")
	}
	if slug == "" || slices.Contains(reservedOnWindows, slug) {
		return strings.TrimPrefix(slug+"-note", "-")
	}
	return slug
}
