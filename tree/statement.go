package tree

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// A Source is one file that an agent owns, as a harvest branch holds it: the
// statements that it makes on this machine.
type Source struct {
	Path       string      `json:"path"`                 // relative to the project, else absolute or below "~"
	Project    string      `json:"project_id,omitempty"` // the project that Path is relative to, or that loads it
	LoadedBy   []string    `json:"loaded_by,omitempty"`  // the agents that read it by themselves
	Via        string      `json:"via,omitempty"`        // the Path of the source that imports it, if nothing else names it
	Statements []Statement `json:"-"`
}

// A Statement is one thing that a source says.
type Statement struct {
	ID        string   `json:"id"`
	Title     string   `json:"title"`
	Type      Type     `json:"type"`
	Project   string   `json:"project_id,omitempty"` // "" for a global one
	Personal  bool     `json:"personal,omitempty"`   // whether it says who the user is
	Status    Status   `json:"status,omitempty"`     // "" for an active one
	Section   []string `json:"section,omitempty"`
	AppliesTo []string `json:"applies_to,omitempty"`
	Anchors   []string `json:"anchors,omitempty"`
	Text      string   `json:"-"`
}

// SubagentPrefix starts an entry of applies_to that names a subagent, not a path.
const SubagentPrefix = "subagent:"

// BranchPath returns the source's file on its harvest branch.
func (s Source) BranchPath() string {
	dir := "global"
	if s.Project != "" {
		dir = "project-" + s.Project
	}
	name := strings.ReplaceAll(path.Join(dir, path.Clean("/"+s.Path)), "/.git", "/dot-git") // Git reserves some such names
	if path.Ext(name) != ".md" {
		name += ".md"
	}
	return name
}

const (
	sourceMark    = "<!-- source "
	statementMark = "<!-- statement "
	endMark       = " -->"
)

// Bytes returns the source's file. It is Markdown, so that "git log -p" reads
// well, and each statement is quoted, so that no text can pass for a header.
func (s Source) Bytes() []byte {
	var b strings.Builder
	header := func(mark string, value any) {
		data, _ := json.Marshal(value) // strings and lists always encode; ">" is escaped
		b.WriteString(mark + string(data) + endMark + "\n")
	}
	header(sourceMark, s)
	for _, statement := range s.Statements {
		b.WriteString("\n")
		header(statementMark, statement)
		for line := range strings.SplitSeq(statement.Text, "\n") {
			if line != "" {
				line = " " + line
			}
			b.WriteString(">" + line + "\n")
		}
	}
	return []byte(b.String())
}

// IsSource reports whether a file is one of a harvest branch.
func IsSource(data []byte) bool { return bytes.HasPrefix(data, []byte(sourceMark)) }

// ParseSource reads what Source.Bytes wrote.
func ParseSource(data []byte) (Source, error) {
	var source Source
	var texts [][]string
	for number, line := range strings.Split(string(data), "\n") {
		var err error
		if header, found := strings.CutPrefix(line, sourceMark); found {
			err = json.Unmarshal([]byte(strings.TrimSuffix(header, endMark)), &source)
		} else if header, found := strings.CutPrefix(line, statementMark); found {
			source.Statements, texts = append(source.Statements, Statement{}), append(texts, nil)
			err = json.Unmarshal([]byte(strings.TrimSuffix(header, endMark)), &source.Statements[len(texts)-1])
		} else if text, found := strings.CutPrefix(line, ">"); found && len(texts) > 0 {
			texts[len(texts)-1] = append(texts[len(texts)-1], strings.TrimPrefix(text, " "))
		} else if line != "" {
			err = fmt.Errorf("%.40q is neither a header nor a quotation", line)
		}
		if err != nil {
			return Source{}, fmt.Errorf("line %d: %w", number+1, err)
		}
	}
	for i, lines := range texts {
		source.Statements[i].Text = strings.Join(lines, "\n")
	}
	return source, nil
}

// Fingerprint is the same for texts that differ only in spacing, bold marks, a
// first capital or a last full stop. Any other difference may be one of meaning.
func Fingerprint(text string) string {
	var words []string
	for line := range strings.Lines(norm.NFC.String(text)) {
		fields := strings.Fields(line)
		if len(fields) > 1 && (fields[0] == "*" || fields[0] == "+") {
			fields[0] = "-"
		}
		for _, word := range fields {
			if !strings.Contains(word, "/") { // in a glob, ** is no bold mark
				word = strings.ReplaceAll(word, "**", "")
			}
			words = append(words, word)
		}
	}
	if last := len(words) - 1; last >= 0 {
		if first := words[0]; len(first) > 1 && first[1:] == strings.ToLower(first[1:]) {
			words[0] = strings.ToLower(first)
		}
		if word := strings.TrimSuffix(strings.TrimSuffix(words[last], "."), "。"); strings.Trim(word, "./") != "" {
			words[last] = word
		}
	}
	return ContentHash([]byte(strings.Join(words, " ")))[:32]
}
