package journal

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"git-docmancer/tree"
	"git-docmancer/tree/claim"
	"git-docmancer/tree/markdown"
	"git-docmancer/tree/project"
	"git-docmancer/tree/recall"
	"git-docmancer/tree/redact"
)

// A Memo is something to remember.
type Memo struct {
	Text    string
	Project project.Project // the zero value for a global note
	Path    string          // within its scope; "" to file it by its type and title
	Keys                    // without a type, that is told from the text

	Supersedes []Target
	Checkout   string    // of the project, for the note's anchors; "" if there is none at hand
	Said       time.Time // if that was not just now

	accepts []string // the marks of the candidate that it is made of
}

// Remember commits a new note. Without a path, saying the same again adds none.
func (s Store) Remember(ctx context.Context, memo Memo) (Outcome, error) {
	var secrets redact.Counter
	title, text, err := wording(memo.Text, &secrets)
	if err != nil {
		return Outcome{}, err
	}
	verb := "Remember"
	if memo.Path != "" {
		verb = "Write"
	}
	if s.Agent != "" && s.Agent != Assistant {
		memo.Sources = slices.Concat([]string{tree.Cite(s.Agent, tree.MCPSource, "")}, memo.Sources)
	}
	return s.change(ctx, verb, func(tx *Tx, out *Outcome) (*tree.Note, error) {
		p, err := tx.Project(memo.Project)
		if err != nil {
			return nil, err
		}
		var note *tree.Note
		if memo.Path == "" {
			if note, err = tx.claimTwin(p, text); err != nil {
				return nil, err
			}
		}
		if out.Known = note != nil; !out.Known {
			if note, err = tx.newNote(p, memo, cmp.Or(title, markdown.Title(text)), text); err != nil {
				return nil, err
			}
		}
		tx.mark(tree.AcceptedDir, memo.accepts)
		redacted := secrets
		if !out.Known || s.Agent == "" {
			memo.set(note, &redacted)
		}
		out.Redacted = int(redacted)
		return note, errors.Join(tx.Furnish(p), tx.reconcile(note, nil, memo.Supersedes, out))
	})
}

func (tx *Tx) newNote(p project.Project, memo Memo, title, text string) (note *tree.Note, err error) {
	note = tree.NewNote(p.ID, cmp.Or(memo.Type, tree.Classify(text, "")), title, text)
	note.Front.Set("machine", tx.Home().Machine())
	setTime(note, tree.SaidKey, memo.Said)
	Tie(tx.ctx, memo.Checkout, note)
	switch tx.Add(note); {
	case memo.Path == "":
		note.Path, err = tx.FreePath(tree.Folder(p.Name, note.Type(), tree.IsPersonal(text, "")), title, note.ID())
	case p.ID == "":
		err = tx.place(note, memo.Path)
	default:
		err = tx.place(note, p.Dir()+"/"+memo.Path)
	}
	return note, err
}

// claimTwin is twin for a text that is being remembered. When the user says it, its
// wording is theirs from now on, so no harvest changes or retracts it.
func (tx *Tx) claimTwin(p project.Project, text string) (*tree.Note, error) {
	twin, err := tx.twin(p, text)
	if twin == nil {
		return nil, err
	}
	backing, err := tx.main.Backing(p.ID, twin.ID())
	if backing.Note != "" && tx.store.Agent == "" {
		backing.Touched, backing.Written.Text = true, ""
		tx.Put(tree.BackingPath(p.ID, twin.ID()), tree.Record(backing))
	}
	return twin, err
}

// twin returns the active note that says text everywhere in a project, if there is one.
func (tx *Tx) twin(p project.Project, text string) (*tree.Note, error) {
	reader, err := tx.Reader()
	if err != nil {
		return nil, err
	}
	near, err := reader.Near(p.Name, text)
	gist := claim.Gist(text)
	twins, err := tx.openAll(slices.DeleteFunc(near, func(item recall.Item) bool { return claim.Gist(item.Text) != gist }), err)
	for _, twin := range twins {
		if claim.Same(twin.Says(), text) && twin.Status() == tree.Active && !twin.Front.Has("applies_to") {
			return twin, nil
		}
	}
	return nil, err
}
