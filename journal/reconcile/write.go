package reconcile

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"git-docmancer/tree"
)

// write puts the changed notes and their backing into the next commit.
func (m *merge) write() error {
	for _, e := range slices.Clone(m.changed) { // those that are opened meanwhile have not changed
		var err error
		if e.note != nil && len(e.Backers) == 0 && !e.Touched {
			err = m.remove(e)
		} else if e.note != nil {
			err = errors.Join(m.update(e), m.followRemainder(e))
		}
		if err != nil {
			return err
		}
	}
	for _, id := range slices.Sorted(maps.Keys(m.ledgers)) {
		if err := m.dispute(m.ledgers[id]); err != nil {
			return err
		}
	}
	furnished := map[*ledger]bool{}
	for _, e := range m.changed {
		if m.put(e); e.note != nil && !furnished[e.ledger] {
			if err := m.tx.Furnish(e.ledger.project); err != nil {
				return err
			}
			furnished[e.ledger] = true
		}
	}
	return nil
}

// put writes an entry's note, if that has changed, and its backing.
func (m *merge) put(e *entry) {
	if note := e.note; note != nil {
		if note.String() != e.found || e.refiled {
			m.countChange(e)
			m.tx.Put(note.Path, note.Bytes())
		}
		e.Written.Path, e.Written.File = note.Path, tree.FileDigest(note)
	}
	record := tree.BackingPath(e.ledger.project.ID, e.Note)
	if len(e.Backers) == 0 {
		m.tx.Delete(record)
		return
	}
	if !slices.ContainsFunc(e.Backers, func(backer tree.Backer) bool { return backer.ID == e.Shown }) {
		e.Shown = e.Backers[0].ID
	}
	m.tx.Put(record, tree.Record(e.Backing))
}

func (m *merge) countChange(e *entry) {
	switch {
	case e.found == "":
		m.count(&m.result.New, "New", e.note)
	case !e.isReworded() && len(e.Backers) > len(e.earlier):
		m.count(&m.result.Confirmed, "Confirmed", e.note)
	case e.isNews() || e.wording != nil: // more than a mark of a dispute
		m.count(&m.result.Changed, "Changed", e.note)
	}
}

// remove deletes a note that went with its last statement. If that statement
// lives on in another note, the id does too.
func (m *merge) remove(e *entry) error {
	note := e.note
	e.note = nil
	m.tx.Delete(note.Path)
	m.count(&m.result.Removed, "Removed", note)
	if e.heir != nil && e.heir.note != nil {
		front := &e.heir.note.Front
		front.SetList("aliases", slices.Concat(front.List("aliases"), []string{e.Note}, note.Front.List("aliases")))
	}
	for _, id := range note.Front.List(tree.ConflictsKey) {
		if other := e.ledger.byNote[id]; other != nil && other.note != nil {
			if err := m.open(other); err != nil {
				return err
			}
			tree.Settle(note, other.note)
		}
	}
	return nil
}

func (m *merge) count(counter *int, verb string, note *tree.Note) {
	*counter++
	m.body = append(m.body, verb+": "+note.Title())
}

// update merges the statements into the note key by key. A key that the user
// has set to something of their own keeps that.
func (m *merge) update(e *entry) error {
	note := e.note
	note.Identify(e.Note)
	if e.wording != nil && !e.userWorded {
		if err := m.reword(e, *e.wording); err != nil {
			return err
		}
	}
	if here := m.tx.Home().Machine(); e.found == "" {
		note.Front.Set("machine", here)
	} else if len(e.Backers) > len(e.earlier) && note.Front.Get("machine") != here { // it is known here too
		note.Front.Set("machine", "")
	}
	before, now := summarize(e.earlier), summarize(e.Backers)
	sources := slices.DeleteFunc(note.Front.List("sources"), func(source string) bool {
		return slices.Contains(before.sources, source) && !slices.Contains(now.sources, source)
	})
	if sources = union(sources, now.sources); !slices.Equal(sources, note.Front.List("sources")) {
		note.Front.SetList("sources", sources)
	}
	if len(e.Backers) > 0 && e.Written.Text != "" {
		if slices.Equal(note.Front.List("applies_to"), before.appliesTo) {
			note.Front.SetList("applies_to", now.appliesTo)
		}
		if note.Status() == before.status && !e.overruled {
			note.Front.Set("status", string(now.status))
		}
	}
	return nil
}

// reword gives the note a statement's wording, and files it by its title and type.
func (m *merge) reword(e *entry, s tree.Statement) error {
	note, was := e.note, e.Written
	title, _ := note.Text()
	if title == was.Title {
		title = s.Title
	}
	note.SetText(title, s.Text)
	context := strings.Join(s.Section, " > ")
	if note.Type() == was.Type {
		note.Front.Set("type", string(s.Type))
	}
	if note.Front.Get("context") == was.Context {
		note.Front.Set("context", context)
	}
	if slices.Equal(note.Front.List("anchors"), was.Anchors) || tree.Fingerprint(s.Text) != was.Text { // the user's confirmation was of the old text
		note.Front.SetList("anchors", s.Anchors)
	}
	_, text := note.Text()
	e.Written.Anchors = s.Anchors
	e.Written.Title, e.Written.Text, e.Written.Type, e.Written.Context = s.Title, tree.Fingerprint(text), s.Type, context

	dir := tree.Folder(e.ledger.project.Name, note.Type(), s.Personal)
	if was.Moved || path.Dir(note.Path) == dir && (title != s.Title || tree.Slug(title) == tree.Slug(was.Title)) {
		return nil
	}
	return m.refile(e, dir)
}

// refile names a note's file in a folder after its title.
func (m *merge) refile(e *entry, dir string) (err error) {
	if e.refiled = true; e.note.Path != "" {
		m.tx.Delete(e.note.Path)
	}
	e.note.Path, err = m.tx.FreePath(dir, e.note.Title(), e.Note)
	return err
}

// A summary is what a note's statements say together.
type summary struct {
	sources   []string
	appliesTo []string // none if any statement applies everywhere
	status    tree.Status
}

func summarize(backers []tree.Backer) summary {
	all := summary{status: tree.Active}
	for _, backer := range backers {
		all.sources, all.appliesTo = union(all.sources, []string{backer.Source}), union(all.appliesTo, backer.AppliesTo)
	}
	if slices.ContainsFunc(backers, func(backer tree.Backer) bool { return len(backer.AppliesTo) == 0 }) {
		all.appliesTo = nil
	}
	if len(backers) > 0 && !slices.ContainsFunc(backers, func(backer tree.Backer) bool { return cmp.Or(backer.Status, tree.Active) == tree.Active }) {
		all.status = backers[0].Status
	}
	return all
}

func union(list, more []string) []string {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
