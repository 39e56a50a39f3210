package reconcile

import (
	"fmt"
	"slices"
	"strings"

	"git-docmancer/tree"
	"git-docmancer/tree/claim"
	"git-docmancer/tree/project"
)

// A ledger is the notes of one project, or the global ones, with their backing.
type ledger struct {
	project     project.Project
	entries     []*entry // in the order of the store
	byNote      map[string]*entry
	byStatement map[string]*entry
	byGist      map[string][]*entry
	searched    bool // whether notes that are not in the project have been looked for elsewhere
}

// An entry is one note during a merge.
type entry struct {
	tree.Backing
	ledger  *ledger
	note    *tree.Note // nil if the user has deleted it, or until it is opened has moved it to another project
	ownGist string     // of its text, where that is the user's word and not only its statements'

	opened     bool
	found      string        // its file when it was opened; "" for a new one
	said       claim.Text    // what it said then
	earlier    []tree.Backer // its backers then
	userWorded bool          // whether its text must stay as it is
	overruled  bool          // whether the user has said that it no longer holds
	refiled    bool          // whether the merge has given it a new path
	wording    *tree.Statement
	heir       *entry // where its last statement went
}

func (m *merge) ledger(id string) (*ledger, error) {
	if l := m.ledgers[id]; l != nil {
		return l, nil
	}
	l := &ledger{byNote: map[string]*entry{}, byStatement: map[string]*entry{}, byGist: map[string][]*entry{}}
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
	byPath := map[string]*entry{}
	for _, backing := range backings {
		e := l.enter(backing)
		byPath[e.Written.Path] = e
		for _, backer := range e.Backers {
			l.byStatement[backer.ID] = e
			l.index(e, backer.Gist)
		}
	}
	for note, err := range store.Notes(dir, func(path string) bool { return tree.ProjectOf(path) == l.project.Name && !tree.InInbox(path) }) {
		if err != nil {
			return err
		}
		if e := byPath[note.Path]; e != nil && !note.Front.Has("memory_id") { // the user has written the file anew
			note.Identify(e.Note)
		}
		switch e := l.byNote[note.ID()]; {
		case e == nil && note.Says() != "": // one of the user's own, which an agent may come to say too
			e = l.enter(tree.Backing{Note: note.ID(), Touched: true, Written: tree.Written{Path: note.Path, Moved: true}})
			e.note = note
		case e != nil && (e.note == nil || note.Path == e.Written.Path): // and not a copy of its file
			e.note = note
		}
	}
	for _, e := range l.entries {
		if e.note != nil && (tree.Fingerprint(e.note.Says()) != e.Written.Text || e.isOverruled()) {
			e.ownGist = claim.Gist(e.note.Says())
			l.index(e, e.ownGist)
		}
	}
	return nil
}

func (l *ledger) enter(backing tree.Backing) *entry {
	e := &entry{Backing: backing, ledger: l}
	l.entries, l.byNote[e.Note] = append(l.entries, e), e
	return e
}

func (l *ledger) index(e *entry, gist string) {
	if !slices.Contains(l.byGist[gist], e) {
		l.byGist[gist] = append(l.byGist[gist], e)
	}
}

// twin returns the note that a statement is one more source of, or nil.
func (l *ledger) twin(backer tree.Backer, text string) *entry {
	cited := tree.ParseCitation(backer.Source)
	agrees := func(other tree.Backer) bool { return other.Gist == backer.Gist }
	differs := func(other tree.Backer) bool {
		theirs := tree.ParseCitation(other.Source)
		// One text under two headings is two facts if one file needs both, or if it is a bare value.
		return !strings.EqualFold(theirs.Section, cited.Section) &&
			(theirs.Agent == cited.Agent && theirs.Path == cited.Path || claim.IsBareValue(text) && theirs.Section != "" && cited.Section != "")
	}
	for _, e := range l.byGist[backer.Gist] {
		reworded := len(e.Backers) > 0 && !slices.ContainsFunc(e.Backers, agrees) && e.ownGist != backer.Gist // in this merge
		if !reworded && !slices.ContainsFunc(e.Backers, differs) && (e.note == nil || claim.Alike(text, e.note.Says())) {
			return e
		}
	}
	return nil
}

// add starts a note for a statement.
func (l *ledger) add(s tree.Statement) *entry {
	note := tree.NewNote(l.project.ID, s.Type, s.Title, s.Text)
	e := l.enter(tree.Backing{Note: note.ID(), Written: tree.Written{Title: note.Title(), Type: s.Type}})
	e.opened, e.note = true, note
	return e
}

// open sees what the user has done to an entry's note since we wrote it. The merge may then change it.
func (m *merge) open(e *entry) error {
	if e.opened {
		return nil
	}
	e.opened, e.earlier, m.changed = true, slices.Clone(e.Backers), append(m.changed, e)
	if err := e.locate(m.tx.Main()); e.note == nil {
		return err
	}
	e.found, e.said = e.note.String(), claim.Of(e.note)
	e.userWorded = tree.Fingerprint(e.said.Text) != e.Written.Text || e.note.Authority() == tree.Mandatory
	if e.overruled = e.isOverruled(); e.overruled && e.linkedFrom(tree.RemainderKey) == nil {
		e.userWorded = true // it keeps the words that were ruled against
	}
	e.Written.Moved = e.Written.Moved || e.note.Path != e.Written.Path
	e.Touched = e.Touched || e.Written.Moved || tree.FileDigest(e.note) != e.Written.File
	return nil
}

// locate looks for a note that is not in its project, in all the others.
func (e *entry) locate(store *tree.Snapshot) error {
	l := e.ledger
	if e.note != nil || l.searched {
		return nil
	}
	l.searched = true
	for note, err := range store.Notes("", func(path string) bool { return tree.ProjectOf(path) != l.project.Name || tree.InInbox(path) }) {
		if err != nil {
			return err
		}
		if moved := l.byNote[note.ID()]; moved != nil && moved.note == nil {
			moved.note = note
		}
	}
	return nil
}
