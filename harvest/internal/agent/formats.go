package agent

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"git-docmancer/tree"
	"git-docmancer/tree/markdown"
)

// Rules is the Format of instruction and rule files: many statements, which
// apply to the paths that the front matter names.
func Rules(_ string, doc markdown.Document) ([]Statement, error) {
	pieces, err := markdown.Split(doc.Body)
	appliesTo := globsOf(doc.Front)
	statements := make([]Statement, len(pieces))
	for i, piece := range pieces {
		heading := ""
		if len(piece.Section) > 0 {
			heading = piece.Section[len(piece.Section)-1]
		}
		statements[i].Statement = tree.Statement{
			Title: piece.Title, Text: piece.Text, Section: piece.Section, AppliesTo: appliesTo,
			Type: tree.Classify(piece.Text, heading), Personal: tree.IsPersonal(piece.Text, heading),
		}
	}
	return statements, err
}

// globsOf returns the paths that a rule is limited to, in any agent's spelling.
func globsOf(front markdown.Front) []string {
	if strings.EqualFold(front.Get("alwaysApply"), "true") || strings.EqualFold(front.Get("trigger"), "always_on") {
		return nil
	}
	globs := slices.Concat(front.List("paths"), front.List("globs"), front.List("applyTo"))
	for i, glob := range globs {
		if globs[i] = strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/"); slices.Contains([]string{"", "*", "**", "**/*", "**/**"}, globs[i]) {
			return nil
		}
	}
	return globs
}

// maxTopic is the size in bytes above which a file about one topic is still cut into statements.
const maxTopic = 6 << 10

// Memory is the Format of a memory folder. A file that describes itself in its
// front matter holds one fact; any other is read as Rules.
func Memory(file string, doc markdown.Document) ([]Statement, error) {
	name, description := doc.Front.Get("name"), doc.Front.Get("description")
	heading, text := markdown.CutTitle(doc.Body)
	if name+description == "" || len(text) > maxTopic || strings.EqualFold(path.Base(file), "MEMORY.md") {
		return Rules(file, doc)
	}
	if markdown.IsBlank(text) {
		text = cmp.Or(description, heading)
	}
	if !strings.Contains(name, " ") { // a file name, not a title
		name = ""
	}
	statement, ok := Whole(cmp.Or(markdown.Plain(heading), name, markdown.Title(description)), text)
	if description != "" && description != statement.Title && description != text {
		statement.Section = []string{description}
	}
	switch kind := strings.ToLower(cmp.Or(doc.Front.Under("metadata").Get("type"), doc.Front.Get("type"))); {
	case kind == "user":
		statement.Global, statement.Personal = true, true
	case kind == "feedback" && statement.Type == tree.Fact:
		statement.Type = tree.Preference
	}
	if !ok {
		return nil, nil
	}
	return []Statement{statement}, nil
}

// Whole makes one statement of a text, unless that is blank. An empty title is taken from the text.
func Whole(title, text string) (Statement, bool) {
	if text = strings.TrimSpace(text); title == "" {
		title = markdown.Title(text)
	}
	return Statement{Statement: tree.Statement{Title: title, Text: text, Type: tree.Classify(text, title)}}, !markdown.IsBlank(text)
}

// Subagents returns a Format that limits its statements to the subagent that their folder is named after.
func Subagents(format Format) Format {
	return func(file string, doc markdown.Document) ([]Statement, error) {
		statements, err := format(file, doc)
		for i := range statements {
			statements[i].AppliesTo = append(slices.Clip(statements[i].AppliesTo), tree.SubagentPrefix+path.Base(path.Dir(file)))
		}
		return statements, err
	}
}
