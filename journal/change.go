package journal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"git-docmancer/git"
	"git-docmancer/tree"
	"git-docmancer/tree/claim"
	"git-docmancer/tree/markdown"
	"git-docmancer/tree/redact"
)

// An Outcome is what became of a change to one note.
type Outcome struct {
	Path     string
	File     []byte
	Commit   git.ID
	Diff     string
	Proposal string // its id, if the change waits for approval

	Known      bool // whether a note said so already
	Redacted   int
	Rivals     []*tree.Note // that contradict it
	Superseded []*tree.Note
	Problems   []tree.Problem
}

// Keys are what a change sets in a note's front matter. What is empty stays as it is.
type Keys struct {
	Type       tree.Type
	Authority  string
	Status     tree.Status
	Key        string   // of the notes with one key in a scope, only the last holds
	Confidence *float64 // from 0 to 1
	Tags       []string // nil leaves them, and an empty list removes them
	Sources    []string // to add
}

func (k Keys) set(note *tree.Note, secrets *redact.Counter) {
	for _, pair := range [][2]string{{"type", string(k.Type)}, {"authority", k.Authority}, {"status", string(k.Status)}, {"key", secrets.Text(k.Key)}} {
		if pair[1] != "" && note.Front.Get(pair[0]) != pair[1] {
			note.Front.Set(pair[0], pair[1])
		}
	}
	if k.Confidence != nil {
		note.Front.SetBare("confidence", strconv.FormatFloat(*k.Confidence, 'f', -1, 64))
	}
	if k.Tags != nil {
		tags := slices.Clone(k.Tags)
		secrets.All(tags)
		note.Front.SetList("tags", tags)
	}
	for _, source := range k.Sources {
		if source = secrets.Text(source); !slices.Contains(note.Front.List("sources"), source) {
			note.Front.SetList("sources", append(note.Front.List("sources"), source))
		}
	}
}

// change commits what build does to one note, and to others on its account, under a verb such as "Edit".
func (s Store) change(ctx context.Context, verb string, build func(*Tx, *Outcome) (*tree.Note, error)) (out Outcome, err error) {
	problems, err := s.Update(ctx, func(tx *Tx) error {
		out = Outcome{}
		note, err := build(tx, &out)
		if err != nil {
			return err
		}
		if s.Agent != "" && !out.Known {
			if err := tx.refuseForgotten(note); err != nil {
				return err
			}
		}
		o := tx.notes[note.ID()]
		out.Diff = noteDiff(o.path, note.Path, o.original, note.String())
		out.Proposal, err = tx.Offer(Message(strings.ToLower(verb), verb+": "+note.Title(), git.Trailer{Key: NoteTrailer, Value: note.ID()}), func() error {
			out.Path, out.Commit = note.Path, tx.Tip()
			out.File, err = tx.main.Read(note.Path)
			return err
		})
		return err
	})
	out.Problems = problems
	return out, err
}

// refuseForgotten keeps an agent that still has a forgotten text in mind from writing it back.
func (tx *Tx) refuseForgotten(note *tree.Note) error {
	exclusions, err := tx.main.Exclusions()
	if err == nil && claim.IsExcluded(exclusions, note.Front.Get("project_id"), note.Says(), note.Title()) {
		return tree.Hint(errors.New("the user has had this forgotten, or has excluded it"), `only they can bring it back, with "git docmancer restore"`)
	}
	return err
}

func noteDiff(from, to, before, after string) string {
	if from != "" && to != "" && from != to && before == after {
		return "rename from " + from + "\nrename to " + to + "\n"
	}
	label := func(side, path string) string {
		if path == "" {
			return "/dev/null"
		}
		return side + path
	}
	const context = 3
	return git.Patch(label("a/", from), label("b/", to), before, after, context)
}

// wording returns a text as it may be stored: its heading, if it has one, and the rest.
func wording(text string, secrets *redact.Counter) (heading, rest string, err error) {
	if len(text) > tree.MaxNoteSize {
		return "", "", errTooLong
	}
	if text, err = markdown.Decode([]byte(text)); err != nil {
		return "", "", fmt.Errorf("the text %w", err)
	}
	heading, rest = markdown.CutTitle(secrets.Text(markdown.WithoutDerived(text)))
	if rest = cmp.Or(strings.TrimSpace(rest), heading); markdown.IsBlank(rest) {
		return "", "", errors.New("there is no text for the note")
	}
	return heading, rest, nil
}
