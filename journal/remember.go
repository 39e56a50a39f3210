package journal

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"git-docmancer/git"
	"git-docmancer/tree"
	"git-docmancer/tree/markdown"
	"git-docmancer/tree/project"
	"git-docmancer/tree/redact"
)

// A Memo is something to remember.
type Memo struct {
	Text    string
	Type    tree.Type       // "" to tell it from the text
	Project project.Project // the zero value for a global note
	Agent   string          // who asks, if not the user
	Session string

	// Twin is the path of a note that may say the same already.
	Twin string
}

// Remembered is what became of a Memo.
type Remembered struct {
	Path     string
	File     []byte
	Commit   git.ID
	Known    bool // whether a note said so already
	Redacted int
	Problems []tree.Problem
}

// Wording returns a memo's title and text as they would be stored, and the number of secrets taken out.
func (m Memo) Wording() (title, text string, redacted int) {
	text, _ = markdown.Decode([]byte(m.Text)) // what is no text has no wording
	text, redacted = redact.Text(markdown.WithoutDerived(text))
	title, text = markdown.CutTitle(text)
	if text = strings.TrimSpace(text); text == "" {
		text = title
	}
	if title == "" {
		title = markdown.Title(text)
	}
	return title, text, redacted
}

// Remember commits a new note. Saying the same again adds none.
func (s Store) Remember(ctx context.Context, memo Memo) (result Remembered, err error) {
	const room = 4 << 10 // for the front matter and the title
	if len(memo.Text) > tree.MaxNoteSize-room {
		return result, tree.Hint(fmt.Errorf("the text is longer than %d KiB", (tree.MaxNoteSize-room)>>10), "remember one fact at a time")
	}
	if _, err := markdown.Decode([]byte(memo.Text)); err != nil {
		return result, fmt.Errorf("what is to be remembered %w", err)
	}
	title, text, redacted := memo.Wording()
	if markdown.IsBlank(text) {
		return result, errors.New("there is no text to remember")
	}
	if memo.Type == "" {
		memo.Type = tree.Classify(text, "")
	}
	result.Problems, err = s.Update(ctx, func(tx *Tx) error {
		var p project.Project
		if memo.Project.ID != "" {
			if _, err := tx.followRenames(); err != nil {
				return err
			}
			if p, _, err = tx.enroll(memo.Project); err != nil {
				return err
			}
		}
		note := tree.NewNote(p.ID, memo.Type, title, text)
		if memo.Agent != "" {
			note.Front.SetList("sources", []string{tree.Cite(memo.Agent, tree.MCPSource, "")})
		}
		dir := tree.Folder(p.Name, memo.Type, tree.IsPersonal(text, ""))
		twin, err := tx.claimTwin(p, text, memo.Twin, dir+"/"+tree.Slug(title)+".md")
		if err != nil {
			return err
		}
		if result.Known = twin != nil; result.Known {
			note = twin
		} else {
			if note.Path, err = tx.FreePath(dir, title, note.ID()); err != nil {
				return err
			}
			tx.Put(note.Path, note.Bytes())
		}
		err = errors.Join(tx.Furnish(p), tx.Commit(tx.User(), message("remember", "Remember: "+title,
			git.Trailer{Key: NoteTrailer, Value: note.ID()},
			git.Trailer{Key: AgentTrailer, Value: memo.Agent},
			git.Trailer{Key: SessionTrailer, Value: memo.Session}), ""))
		if err != nil {
			return err
		}
		result.Path, result.Commit, result.Redacted = note.Path, tx.Tip(), redacted
		result.File, err = tx.main.Read(note.Path)
		return err
	})
	return result, err
}

// claimTwin returns the active note at one of the paths that says text
// everywhere, if there is one. Its wording is the user's from now on, so no
// harvest changes or retracts it.
func (tx *Tx) claimTwin(p project.Project, text string, paths ...string) (*tree.Note, error) {
	for _, path := range paths {
		data, err := tx.main.Read(path)
		if err != nil {
			return nil, err
		}
		note, err := tree.ParseNote(path, data)
		if data == nil || err != nil || tree.ProjectOf(path) != p.Name || !tx.work.Holds(path, git.BlobID(data)) {
			continue
		}
		if _, said := note.Text(); tree.Fingerprint(said) != tree.Fingerprint(text) || note.Status() != tree.Active || note.Front.Has("applies_to") {
			continue
		}
		var backing tree.Backing
		record, err := tx.main.Read(tree.BackingPath(p.ID, note.ID()))
		if record != nil && json.Unmarshal(record, &backing) == nil {
			backing.Touched, backing.Written.Text = true, ""
			tx.Put(tree.BackingPath(p.ID, note.ID()), tree.Record(backing))
		}
		return note, err
	}
	return nil, nil
}
