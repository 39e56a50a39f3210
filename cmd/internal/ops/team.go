package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"git-docmancer/journal"
	"git-docmancer/journal/team"
	"git-docmancer/tree"
	"git-docmancer/tree/recall"
	teams "git-docmancer/tree/team"
)

// A TeamChange is one to the project's files, before or after it is made.
type TeamChange struct {
	*team.Draft
	Notes   []recall.Item `json:"notes"`
	Applied bool          `json:"applied"`
	Staged  bool          `json:"staged"`
}

func (w *Workspace) draft(ctx context.Context) (*TeamChange, error) {
	if w.Agent != "" {
		return nil, errors.New("only the user changes team notes")
	}
	draft, err := team.NewDraft(ctx, w.Place)
	return &TeamChange{Draft: draft, Notes: []recall.Item{}}, err
}

// finish brings the instruction files up to the notes, and suggests a message.
func (c *TeamChange) finish(verb string, notes ...*tree.Note) error {
	c.Notes, c.Message = append(c.Notes, itemsOf(notes)...), verb+" "+journal.Count(len(notes), "team note")
	if len(notes) == 1 {
		c.Message = verb + " team note: " + notes[0].Title()
	} else if len(notes) == 0 {
		c.Message = "Write the team notes into the agents' instructions"
	}
	return c.Instruct()
}

// ApplyTeam writes a change's files, and stages them unless the workspace says not to.
func (w *Workspace) ApplyTeam(ctx context.Context, c *TeamChange) error {
	if w.DryRun {
		return nil
	}
	if err := c.Apply(!w.NoStage); err != nil {
		return err
	}
	c.Applied, c.Staged = true, !w.NoStage
	_ = recall.IndexTeam(ctx, w.Place) // readers do without
	return nil
}

// PlanPromotion works out the team copies of notes. With no notes it only brings the instruction files up.
func (w *Workspace) PlanPromotion(ctx context.Context, names []string, like team.Promotion) (*TeamChange, error) {
	c, err := w.draft(ctx)
	if err != nil {
		return nil, err
	}
	here, notes := "", make([]*tree.Note, len(names))
	err = w.read(ctx, Reach{}, func(_ *recall.Reader, reach recall.Reach) error {
		here = reach.Project.Name
		return nil
	})
	if err != nil {
		return nil, err
	}
	for i, name := range names {
		like.Note, _, _, err = w.target(ctx, Named{Name: name})
		switch item := like.Note; {
		case err != nil:
		case item.Project != "" && item.Project != here:
			err = tree.Hint(fmt.Errorf("%s belongs to the project %s", item.Path, item.Project), "promote it there, or move it here first")
		case item.Scope == tree.TeamScope && like.Instructions: // a teammate's
			if notes[i], err = c.Open(item.Path, ""); err == nil {
				notes[i].Front.SetBare(teams.InstructionsKey, "true")
				err = c.Put(notes[i])
			}
		case item.Scope == tree.TeamScope:
			err = fmt.Errorf("%s is a team note already", item.Path)
		default:
			notes[i], err = c.Promote(like)
		}
		if err != nil {
			return nil, err
		}
	}
	return c, c.finish("Share", notes...)
}

// changeTeam makes and stages a change to one team note.
func (w *Workspace) changeTeam(ctx context.Context, verb string, change func(*TeamChange, *journal.Outcome) (*tree.Note, error)) (Changed, error) {
	c, err := w.draft(ctx)
	var out journal.Outcome
	var note *tree.Note
	if err == nil {
		note, err = change(c, &out)
	}
	if err == nil {
		note.Body = c.Impersonal(note.Body)
		err = c.Put(note)
	}
	if err == nil {
		err = c.finish(verb, note)
	}
	if err == nil {
		err = w.ApplyTeam(ctx, c)
	}
	if err != nil {
		return Changed{}, err
	}
	for _, file := range c.Changes {
		out.Diff += file.Diff
	}
	out.Path, out.File = note.Path, note.Bytes()
	changed, err := w.changed(out, nil)
	changed.Staged, changed.Message = c.Staged, c.Message
	return changed, err
}

func (w *Workspace) writeTeam(ctx context.Context, memo journal.Memo) (Changed, error) {
	return w.changeTeam(ctx, "Add", func(c *TeamChange, out *journal.Outcome) (note *tree.Note, err error) {
		if strings.TrimSpace(memo.Text) == "" {
			return nil, errors.New("there is no text for the note")
		}
		note = c.New(tree.Classify(memo.Text, ""), "", "")
		if out.Redacted, err = (journal.Edit{Text: memo.Text, Keys: memo.Keys}).Apply(ctx, note); err != nil {
			return nil, err
		}
		return note, c.Place(note, memo.Path)
	})
}

func (w *Workspace) editTeam(ctx context.Context, edit journal.Edit) (Changed, error) {
	return w.changeTeam(ctx, "Update", func(c *TeamChange, out *journal.Outcome) (*tree.Note, error) {
		note, err := c.Open(edit.Path, edit.Hash)
		if err == nil {
			out.Redacted, err = edit.Apply(ctx, note)
		}
		return note, err
	})
}

func (w *Workspace) moveTeam(ctx context.Context, target journal.Target, to string, keep bool) (Changed, error) {
	return w.changeTeam(ctx, "Move", func(c *TeamChange, _ *journal.Outcome) (*tree.Note, error) {
		note, err := c.Open(target.Path, target.Hash)
		if err != nil {
			return nil, err
		}
		if strings.HasSuffix(to, "/") || tree.IsScaffold(to) {
			to = path.Join(to, path.Base(note.Path))
		}
		if keep {
			note.Disown(tree.NewID(32))
		} else {
			err = c.Remove(target.Path)
		}
		return note, cmp.Or(err, c.Place(note, withExtension(to)))
	})
}

// PlanTeamRemoval works out the deletion of a team note, or returns nil if the name is not that of one.
func (w *Workspace) PlanTeamRemoval(ctx context.Context, named Named) (*TeamChange, error) {
	item, _, _, err := w.target(ctx, named)
	if err != nil || item.Scope != tree.TeamScope {
		return nil, nil //nolint:nilerr // planning to forget it says why
	}
	c, err := w.draft(ctx)
	if err != nil {
		return nil, err
	}
	note, err := c.Open(item.Path, named.Hash)
	if err == nil {
		err = c.Remove(item.Path)
	}
	if err != nil {
		return nil, err
	}
	return c, c.finish("Remove", note)
}
