package connect

import (
	"errors"
	"path/filepath"
	"strings"

	"git-docmancer/hooks/connect/internal/draft"
	"git-docmancer/hooks/connect/internal/jsonedit"
	"git-docmancer/hooks/connect/internal/tomledit"
	"git-docmancer/tree"
)

// An entry is what one part puts in one file. Both edits do nothing when there
// is nothing to do, which is also how we learn what is installed.
type entry struct {
	path        string
	add, remove func(*draft.File) error
	whole       bool // whether the file is all ours, and may serve several agents
}

// A target is an agent, as it is laid out on this machine.
type target struct {
	*Connector
	agent
	layout
}

func (c *Connector) target(a agent) target { return target{c, a, a.describe(c)} }

// entries returns nothing for a part that the agent cannot take.
func (t target) entries(part Part) []entry {
	var all []entry
	switch {
	case part == MCP:
		for _, file := range t.servers {
			all = append(all, t.serverEntry(file))
		}
	case part == Skill && t.upload:
		all = append(all, t.zipEntry())
	case part == Skill:
		for _, dir := range t.skills {
			all = append(all, wholeFile(filepath.Join(dir, skillName, skillFile), skill))
		}
	case t.plugins != "":
		all = append(all, t.pluginEntry(part))
	case t.hooks != nil && len(t.hooks.eventsOf(part)) > 0:
		all = append(all, t.hookEntry(part))
	}
	return all
}

// user is how a file's record names the agent's part.
func (t target) user(part Part) string { return t.name + " " + string(part) }

// signature is in every file that is all ours.
const signature = `Written by "git docmancer agent install"`

// wholeFile is an entry that is a file by itself.
func wholeFile(path, text string) entry {
	return entry{
		path: path, whole: true,
		add: func(f *draft.File) error {
			if f.Exists && !strings.Contains(f.Text, signature) && !isPythonSkill(f.Text) {
				return tree.Hint(errors.New("someone else wrote this file"), "move it away, then try again")
			}
			f.Content = draft.Content{Text: text, Exists: true}
			return nil
		},
		remove: func(f *draft.File) error {
			if strings.Contains(f.Text, signature) {
				f.Content = draft.Content{}
			}
			return nil
		},
	}
}

// A document is a settings file in either format.
type document interface {
	Get(path ...string) any
	Set(value any, path ...string) error
	Delete(path ...string) error
	String() string
}

const blankJSON = "{}\n"

// editSettings edits a file in the format that its name says.
func editSettings(f *draft.File, edit func(document) error) error {
	if filepath.Ext(f.Path) != ".toml" {
		return editJSON(f, func(doc *jsonedit.Doc) error { return edit(doc) })
	}
	return editAs(f, "", tomledit.Parse, func(doc *tomledit.Doc) error { return edit(doc) })
}

func editJSON(f *draft.File, edit func(*jsonedit.Doc) error) error {
	return editAs(f, blankJSON, func(text string) (*jsonedit.Doc, error) { return jsonedit.Parse(text, f.Empty) }, edit)
}

// editAs starts from blank where the file is missing or holds nothing, and
// puts the file back to that once it is blank again.
func editAs[D document](f *draft.File, blank string, parse func(string) (D, error), edit func(D) error) error {
	text, wasBlank := f.Text, strings.Trim(f.Text, "\ufeff \t\r\n") == ""
	if wasBlank {
		text = blank
	}
	doc, err := parse(text)
	if err != nil {
		return err
	}
	if err := edit(doc); err != nil || doc.String() == text {
		return err
	}
	if wasBlank {
		f.Blank = new(f.Content)
	}
	if f.Content = (draft.Content{Text: doc.String(), Exists: true}); f.Text == blank && f.Blank != nil {
		f.Content, f.Blank = *f.Blank, nil
	}
	return nil
}

// as returns a decoded value as a T, or T's zero: settings hold anything anywhere.
func as[T any](value any) T {
	typed, _ := value.(T)
	return typed
}

type object = map[string]any
