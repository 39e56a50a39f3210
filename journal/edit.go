package journal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"time"

	"git-docmancer/tree"
	"git-docmancer/tree/markdown"
	"git-docmancer/tree/redact"
)

// An Edit changes a note's text, its keys, or both.
type Edit struct {
	Target
	Keys
	Text string // "" leaves it
	File string // the whole file, as an editor has left it; "" for none

	Checkout string // of the note's project, for its anchors; "" if there is none at hand
	Confirm  bool   // whether the note holds for the code as it is now
}

// Apply makes the edit in a note, and returns the number of secrets that it took out.
func (e Edit) Apply(ctx context.Context, note *tree.Note) (redacted int, err error) {
	var secrets redact.Counter
	said := note.Says()
	if e.File != "" {
		err = replaceFile(note, e.File, &secrets)
	} else if e.Text != "" {
		err = replaceText(note, e.Text, &secrets)
	}
	if e.set(note, &secrets); e.Confirm || note.Says() != said {
		Tie(ctx, e.Checkout, note)
		if note.Status() == tree.Active { // it is as new as this edit
			note.Front.SetList(tree.SaidKey, nil)
		}
	}
	if e.Confirm {
		note.Front.Set("confirmed_on", time.Now().Format(time.DateOnly))
	}
	return int(secrets), err
}

// Edit commits one. An edit that changes nothing makes no commit.
func (s Store) Edit(ctx context.Context, edit Edit) (Outcome, error) {
	verb := "Edit"
	if edit.Confirm {
		verb = "Confirm"
	}
	return s.change(ctx, verb, func(tx *Tx, out *Outcome) (*tree.Note, error) {
		note, err := tx.Open(edit.Target)
		if err != nil {
			return nil, err
		}
		before := *note
		if out.Redacted, err = edit.Apply(ctx, note); err != nil {
			return nil, err
		}
		return note, tx.reconcile(note, &before, nil, out)
	})
}

func replaceFile(note *tree.Note, file string, secrets *redact.Counter) error {
	edited, err := tree.ParseNote(note.Path, []byte(file))
	if err != nil {
		return fmt.Errorf("the edited note %w", err)
	}
	if edited.Says() == "" {
		return tree.Hint(errors.New("the edited note says nothing"), `"git docmancer forget" removes a note`)
	}
	id := note.ID()
	note.Document = markdown.Parse(secrets.Text(edited.String()))
	note.Identify(id)
	return nil
}

// replaceText keeps the title, unless the text brings one or the title repeats the old text.
func replaceText(note *tree.Note, text string, secrets *redact.Counter) error {
	title, text, err := wording(text, secrets)
	if err != nil {
		return err
	}
	note.SetText(cmp.Or(title, tree.Retitle(note, text)), text)
	return nil
}

// Move gives a note another path in the store. Its id stays.
func (s Store) Move(ctx context.Context, target Target, to string) (Outcome, error) {
	return s.change(ctx, "Move", func(tx *Tx, out *Outcome) (*tree.Note, error) {
		note, err := tx.Open(target)
		if err != nil {
			return nil, err
		}
		before := *note
		if err := tx.place(note, to); err != nil {
			return nil, err
		}
		return note, tx.reconcile(note, &before, nil, out)
	})
}

// Duplicate copies a note to a path, or for "" beside it. The copy has an id of its own, and no ties to other notes.
func (s Store) Duplicate(ctx context.Context, target Target, to string) (Outcome, error) {
	return s.change(ctx, "Duplicate", func(tx *Tx, out *Outcome) (*tree.Note, error) {
		original, err := tx.Open(target)
		if err != nil {
			return nil, err
		}
		note := &tree.Note{Document: original.Document}
		note.Disown(tree.NewID(32))
		if s.Agent != "" && s.Agent != Assistant {
			note.Front.Set("authority", tree.Advisory)
			note.Front.SetList("sources", []string{tree.Cite(s.Agent, tree.MCPSource, "")})
		}
		if tx.Add(note); to == "" {
			note.Path, err = tx.FreePath(path.Dir(original.Path), note.Title(), note.ID())
		} else {
			err = tx.place(note, to)
		}
		if err != nil {
			return nil, err
		}
		return note, tx.reconcile(note, nil, nil, out)
	})
}
