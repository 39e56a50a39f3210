package journal

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"

	"git-docmancer/git"
	"git-docmancer/tree"
	"git-docmancer/tree/claim"
	"git-docmancer/tree/markdown"
	"git-docmancer/tree/project"
	"git-docmancer/tree/redact"
)

// An Import is a Markdown file to copy into the store.
type Import struct {
	Source string // where it is, as its note will cite it
	Name   string // its path within the inbox
	Data   []byte
}

// Imported is what became of one.
type Imported struct {
	Source   string `json:"source"`
	Path     string `json:"inbox_path,omitempty"`
	Status   string `json:"status"` // inbox, revised, proposed, unchanged or skipped
	Cause    string `json:"cause,omitempty"`
	Redacted int    `json:"secrets_redacted,omitempty"`
}

// The statuses of an import.
const (
	NewImport       = "inbox"
	RevisedImport   = "revised"
	ProposedImport  = "proposed" // the user has changed the note, or taken it from the inbox
	UnchangedImport = "unchanged"
	SkippedImport   = "skipped"
)

// An importRecord ties a source to its note. It outlives the note, so that what the user has dismissed stays so.
type importRecord struct {
	Note string `json:"memory_id"`
	Body string `json:"body,omitempty"` // the digest of what was imported
}

func importPath(source string) string {
	return path.Join(".docmancer/imports", tree.PathID(source)+".json")
}

// Once reports whether something from outside, under a name, is taken in for the first time. The next commit records that it has been.
func (tx *Tx) Once(name, note string) (bool, error) {
	taken, err := WasTakenIn(tx.main, name)
	if !taken && err == nil {
		tx.Put(importPath(name), tree.Record(importRecord{Note: note}))
	}
	return !taken && err == nil, err
}

// WasTakenIn reports whether Once has been true of a name.
func WasTakenIn(store *tree.Snapshot, name string) (bool, error) {
	blob, err := store.Objects.Lookup(store.Root, importPath(name))
	return blob != "", err
}

// Import copies files into a project's inbox, or the global one. A file that was imported before becomes a revision of its note.
func (s Store) Import(ctx context.Context, seen project.Project, files []Import) (results []Imported, problems []tree.Problem, err error) {
	problems, err = s.Update(ctx, func(tx *Tx) error {
		err := tx.TakeInEdits()
		in := &importer{Tx: tx}
		if err == nil {
			in.project, err = tx.Project(seen)
		}
		if err == nil {
			in.exclusions, err = tx.main.Exclusions()
		}
		results = make([]Imported, len(files))
		for i := 0; i < len(files) && err == nil; i++ {
			results[i].Source = files[i].Source
			err = cmp.Or(ctx.Err(), in.take(files[i], &results[i]))
		}
		if err == nil {
			err = errors.Join(tx.Furnish(in.project), tx.Commit(tx.User(), Message("import", "Import "+Count(in.count, "file")), ""))
		}
		for i := 0; i < len(in.proposals) && err == nil; i++ {
			err = in.proposals[i]()
		}
		return err
	})
	return results, problems, err
}

type importer struct {
	*Tx
	project    project.Project
	exclusions tree.Exclusions
	count      int
	proposals  []func() error // to make once the import is committed
}

func (in *importer) take(file Import, result *Imported) error {
	result.Status = SkippedImport
	fresh, err := in.parse(file, result)
	if err != nil {
		result.Cause = err.Error()
		return nil //nolint:nilerr // it costs only this file
	}
	var record importRecord
	recordPath, digest := importPath(in.project.ID+file.Source), tree.PathID(fresh.Body)
	data, err := in.main.Read(recordPath)
	if data != nil {
		err = json.Unmarshal(data, &record)
	}
	var note *tree.Note
	if err == nil && record.Note != "" {
		note, err = in.openID(record.Note)
	}
	if err != nil {
		return err
	}
	switch {
	case record.Body == digest || in.exclusions.Note(record.Note):
		if result.Status = UnchangedImport; note != nil {
			result.Path = note.Path
		}
		return nil
	case note == nil:
		note, result.Status = fresh, NewImport
		err = in.add(note, file.Name)
	case tree.InInbox(note.Path) && tree.PathID(note.Body) == record.Body:
		note.Body, result.Status = fresh.Body, RevisedImport
	default:
		result.Status, in.proposals = ProposedImport, append(in.proposals, func() error { return in.propose(note, fresh.Body, file.Source) })
	}
	result.Path = note.Path
	in.count++
	in.Put(recordPath, tree.Record(importRecord{note.ID(), digest}))
	return err
}

// parse makes a note of a file. It keeps the file's own keys, but none that would give it a standing here.
func (in *importer) parse(file Import, result *Imported) (*tree.Note, error) {
	note, err := tree.ParseNote(file.Name, file.Data)
	if err != nil {
		return nil, err
	}
	text, redacted := redact.Text(markdown.WithoutDerived(note.String()))
	note.Document, result.Redacted = markdown.Parse(text), redacted
	if heading, _ := markdown.CutTitle(note.Body); heading == "" && note.Says() != "" { // in a vault, the file's name is the title
		note.Body = "# " + cmp.Or(note.Front.Get("title"), strings.TrimSuffix(path.Base(file.Name), path.Ext(file.Name))) + "\n\n" + strings.TrimLeft(note.Body, "\n")
	}
	aliases := note.Front.List("aliases")
	note.Disown(tree.NewID(32))
	note.Front.SetList("aliases", aliases)
	note.Front.SetList("sources", []string{file.Source})
	note.Front.Set("authority", tree.Advisory)
	const room = 1 << 10 // for the keys to come
	switch {
	case note.Says() == "":
		return nil, errors.New("says nothing")
	case len(note.String()) > tree.MaxNoteSize-room:
		return nil, fmt.Errorf("is larger than %d KiB", (tree.MaxNoteSize-room)>>10)
	case in.exclusions.Path(tree.Untilde(file.Source)) || claim.IsExcluded(in.exclusions, in.project.ID, note.Says(), note.Title()):
		return nil, errors.New("is excluded, or has been forgotten")
	}
	return note, nil
}

// add keeps a file's name where it can, so that a vault's links still lead to it.
func (in *importer) add(note *tree.Note, name string) (err error) {
	inbox := tree.Inbox
	if in.project.ID != "" {
		inbox = path.Join(in.project.Dir(), inbox)
	}
	if !note.Front.Has("type") {
		note.Front.Set("type", string(tree.Classify(note.Says(), note.Title())))
	}
	note.Path = ""
	in.Add(note)
	if in.place(note, path.Join(inbox, strings.TrimSuffix(name, path.Ext(name))+".md")) != nil {
		err = in.place(note, path.Join(inbox, tree.Slug(note.Title())+"-"+note.ID()[:6]+".md"))
	}
	return err
}

func (in *importer) propose(was *tree.Note, body, source string) error {
	note, err := in.Open(Target{ID: was.ID(), Path: was.Path})
	if err != nil {
		return err
	}
	note.Body, in.store.Grounds = body, &Grounds{Reason: "The imported file has changed.", Citations: []string{source}}
	_, err = in.Offer(Message("edit", "Edit: "+note.Title(), git.Trailer{Key: NoteTrailer, Value: note.ID()}), nil)
	return err
}
