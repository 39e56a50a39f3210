package harvest

import (
	"bytes"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"git-docmancer/harvest/internal/agent"
	"git-docmancer/tree"
	"git-docmancer/tree/claim"
	"git-docmancer/tree/markdown"
	"git-docmancer/tree/recall"
	"git-docmancer/tree/redact"
)

// maxStatement is the size in bytes of the longest statement. With its title and
// front matter it fits in a note.
const maxStatement = tree.MaxNoteSize / 4

// parsed is what a file says.
type parsed struct {
	statements []tree.Statement
	redacted   int
	flaw       string // what was left out of it
}

// parse makes statements of a file's content. It is safe for concurrent use.
func (f *files) parse(s *file, data []byte) (result parsed, err error) {
	text, err := markdown.Decode(data)
	if err != nil {
		return result, err
	}
	text, result.redacted = redact.Text(markdown.WithoutDerived(text))
	found, err := s.format(filepath.ToSlash(s.disk), markdown.Parse(text))
	said := map[string]bool{}
	for _, statement := range found {
		if statement.Text = f.exclusions.WithoutAtoms(statement.Section, statement.Text); statement.Text == "" {
			continue
		}
		section := strings.Join(statement.Section, "\n")
		key := statement.Folder + section + tree.Fingerprint(statement.Text)
		if len(statement.Text)+len(statement.Title)+len(section) > maxStatement {
			result.flaw = fmt.Sprintf("skipped a passage of more than %d KiB", maxStatement>>10)
		} else if !said[key] && f.situate(s, &statement) &&
			!claim.IsExcluded(f.exclusions, statement.Project, statement.Text, section, statement.Title) {
			said[key], result.statements = true, append(result.statements, statement.Statement)
		}
	}
	return result, err
}

// situate says which project and paths a statement is about, and reports whether it may be harvested there.
func (f *files) situate(s *file, statement *agent.Statement) (allowed bool) {
	statement.Project, allowed = s.Project, true
	switch {
	case s.survey != nil: // a project's file cannot speak for the user, or for another project
		statement.Personal = false
	case statement.Global:
		statement.Project = ""
	case statement.Folder != "":
		statement.Project, _, allowed = f.places.projectOf(statement.Folder, "", s.owner)
	}
	statement.AppliesTo = below(s.folder, statement.AppliesTo)
	return allowed
}

// below returns the globs of a file in a folder as they read from the project's top.
func below(folder string, globs []string) []string {
	if folder == "" {
		return globs
	}
	if globs = slices.Clone(globs); len(globs) == 0 {
		globs = []string{"**"}
	}
	for i, glob := range globs {
		if !strings.Contains(glob, "/") && glob != "**" {
			glob = "**/" + glob
		}
		if !strings.HasPrefix(glob, folder+"/") {
			globs[i] = path.Join(globEscapes.Replace(folder), glob)
		}
	}
	return globs
}

var globEscapes = strings.NewReplacer("[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`, "*", `\*`, "?", `\?`)

// noteUnreviewed records what each checkout's tracked files say that the default branch does not.
func (f *files) noteUnreviewed(s *survey, tracked []*file) error {
	for _, c := range s.checkouts {
		var found []recall.Unreviewed
		for _, source := range tracked {
			if unreviewed, ok := f.unreviewed(source, filepath.Join(c.Top(), source.Path)); ok {
				found = append(found, unreviewed)
			}
		}
		if err := recall.SetUnreviewed(f.home, c.Top(), found); err != nil {
			return err
		}
	}
	return nil
}

func (f *files) unreviewed(s *file, disk string) (recall.Unreviewed, bool) {
	var reviewed []byte
	if s.isStored() {
		reviewed = s.read()
	}
	info, statErr := os.Stat(disk)
	if statErr != nil || resolve(disk) != disk || f.exclusions.Path(disk) {
		return recall.Unreviewed{}, false
	}
	data, err := agent.ReadFile(disk, MaxFileSize)
	if err != nil || bytes.Equal(data, reviewed) {
		return recall.Unreviewed{}, false
	}
	before, _ := f.parse(s, reviewed) // what cannot be read says nothing
	now, _ := f.parse(s, data)
	known := map[string]bool{}
	for _, statement := range before.statements {
		known[tree.Fingerprint(statement.Text)] = true
	}
	source := s.Source
	source.Statements = slices.DeleteFunc(now.statements, func(statement tree.Statement) bool {
		return known[tree.Fingerprint(statement.Text)] || statement.Status != ""
	})
	return recall.Unreviewed{Stamp: tree.Stamp(info), Agent: s.owner, Source: string(source.Bytes()), Exclusions: f.exclusionsStamp}, len(source.Statements) > 0
}
