package reconcile

import (
	"fmt"
	"slices"
	"strings"

	"git-docmancer/tree"
	"git-docmancer/tree/project"
)

// A ledger is the notes of one project, or the global ones, with their backing.
type ledger struct {
	project       project.Project
	byNote        map[string]*entry
	byStatement   map[string]*entry
	byFingerprint map[string][]*entry
	strays        map[string]*tree.Note // by id: notes that are not where we wrote them
	searched      bool                  // whether strays has those of the whole store
}

// An entry is one note during a merge.
type entry struct {
	tree.Backing
	ledger *ledger

	opened     bool
	note       *tree.Note    // nil if the user has deleted it
	found      string        // its text when it was opened; "" for a new one
	earlier    []tree.Backer // its backers then
	userWorded bool          // whether its text must stay as it is
	wording    *tree.Statement
	heir       *entry // where its last statement went
}

func (m *merge) ledger(id string) (*ledger, error) {
	if l := m.ledgers[id]; l != nil {
		return l, nil
	}
	l := &ledger{
		byNote: map[string]*entry{}, byStatement: map[string]*entry{}, byFingerprint: map[string][]*entry{}, strays: map[string]*tree.Note{},
	}
	dir := ""
	if id != "" {
		projects, err := m.tx.Projects()
		if err != nil {
			return nil, err
		}
		at := slices.IndexFunc(projects, func(p project.Project) bool { return p.ID == id })
		if at < 0 {
			return nil, tree.Hint(fmt.Errorf("the store has no record of project %s", id), "restore "+project.RecordsDir+" from \"git log\" in the store")
		}
		l.project, dir = projects[at], projects[at].Dir()
	}
	m.ledgers[id] = l
	return l, l.load(m.tx.Main(), dir)
}

func (l *ledger) load(store *tree.Snapshot, dir string) error {
	backings, err := tree.Records[tree.Backing](store, tree.BackingDir(l.project.ID))
	if err != nil {
		return err
	}
	written := map[string]bool{}
	for _, backing := range backings {
		e := &entry{Backing: backing, ledger: l}
		l.byNote[e.Note], written[e.Written.Path] = e, true
		for _, backer := range e.Backers {
			l.byStatement[backer.ID] = e
			l.index(e, backer.Fingerprint)
		}
	}
	for note, err := range store.Notes(dir, func(path string) bool { return !written[path] && tree.ProjectOf(path) == l.project.Name }) {
		if err != nil {
			return err
		}
		l.strays[note.ID()] = note
		if l.byNote[note.ID()] != nil || !note.Front.Has("memory_id") {
			continue
		}
		// One of the user's own, which an agent may come to say too.
		e := &entry{Backing: tree.Backing{Note: note.ID(), Touched: true, Written: tree.Written{Path: note.Path, Moved: true}}, ledger: l}
		l.byNote[e.Note] = e
		if _, text := note.Text(); note.Status() == tree.Active {
			l.index(e, tree.Fingerprint(text))
		}
	}
	return nil
}

func (l *ledger) index(e *entry, fingerprint string) {
	if !slices.Contains(l.byFingerprint[fingerprint], e) {
		l.byFingerprint[fingerprint] = append(l.byFingerprint[fingerprint], e)
	}
}

// twin returns the note that a statement is one more source of, or nil.
func (l *ledger) twin(backer tree.Backer, text string) *entry {
	cited := tree.ParseCitation(backer.Source)
	agrees := func(other tree.Backer) bool { return other.Fingerprint == backer.Fingerprint }
	differs := func(other tree.Backer) bool {
		theirs := tree.ParseCitation(other.Source)
		// One text under two headings is two facts if one file needs both, or if it is a bare value.
		return !strings.EqualFold(theirs.Section, cited.Section) &&
			(theirs.Agent == cited.Agent && theirs.Path == cited.Path || isBareValue(text) && theirs.Section != "" && cited.Section != "")
	}
	for _, e := range l.byFingerprint[backer.Fingerprint] {
		reworded := len(e.Backers) > 0 && !slices.ContainsFunc(e.Backers, agrees) // in this merge
		if !reworded && !slices.ContainsFunc(e.Backers, differs) {
			return e
		}
	}
	return nil
}

// isBareValue reports whether text, like "Port: 8080", leaves it to its heading to say of what.
func isBareValue(text string) bool {
	return len(strings.Fields(text)) <= 5 && (strings.Contains(text, ": ") || strings.Contains(text, ":** ") || strings.HasPrefix(text, "```"))
}

// add starts a note for a statement.
func (l *ledger) add(s tree.Statement) *entry {
	note := tree.NewNote(l.project.ID, s.Type, s.Title, s.Text)
	e := &entry{Backing: tree.Backing{Note: note.ID()}, ledger: l, opened: true, note: note}
	e.Written.Title, _ = note.Text()
	e.Written.Type, l.byNote[e.Note] = s.Type, e
	return e
}

// says reports whether an opened note has a statement's text.
func (e *entry) says(s said) bool {
	_, text := e.note.Text()
	return tree.Fingerprint(text) == s.fingerprint
}

// open reads an entry's note, and sees what the user has done to it since we wrote it.
func (m *merge) open(e *entry) (err error) {
	if e.opened {
		return nil
	}
	e.opened, e.earlier, m.changed = true, slices.Clone(e.Backers), append(m.changed, e)
	if e.note, err = e.locate(m.tx.Main()); e.note == nil {
		return err
	}
	_, text := e.note.Text()
	e.found = e.note.String()
	e.userWorded = tree.Fingerprint(text) != e.Written.Text || e.note.Authority() == tree.Mandatory
	e.Written.Moved = e.Written.Moved || e.note.Path != e.Written.Path
	e.Touched = e.Touched || e.Written.Moved || fileDigest(e.note) != e.Written.File
	return nil
}

func fileDigest(note *tree.Note) string { return tree.ContentHash(note.Bytes())[:16] }

// locate returns the entry's note, wherever the user has moved it, or nil.
func (e *entry) locate(store *tree.Snapshot) (*tree.Note, error) {
	data, err := store.Read(e.Written.Path)
	if err != nil {
		return nil, err
	}
	if note, err := tree.ParseNote(e.Written.Path, data); data != nil && err == nil {
		if !note.Front.Has("memory_id") { // the user has written the file anew
			note.Front.Set("memory_id", e.Note)
		}
		if note.ID() == e.Note {
			return note, nil
		}
	}
	l := e.ledger
	if l.strays[e.Note] == nil && !l.searched {
		l.searched = true
		for note, err := range store.Notes("", nil) {
			if err != nil {
				return nil, err
			}
			if l.byNote[note.ID()] != nil {
				l.strays[note.ID()] = note
			}
		}
	}
	return l.strays[e.Note], nil
}
