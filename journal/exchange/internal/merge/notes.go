package merge

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"git-docmancer/tree"
	"git-docmancer/tree/claim"
	"git-docmancer/tree/markdown"
)

// An entry is one note, as the merge leaves it.
type entry struct {
	version
	id    string
	sides [3]version
	news  [3]bool // whether it says what only that side knew
}

func (m *merger) mergeNotes() error {
	var sides [3]map[string]version
	var ids []string
	for side := range sides {
		var err error
		if sides[side], err = m.versions(side, sides[base]); err != nil {
			return err
		}
		ids = slices.AppendSeq(ids, maps.Keys(sides[side]))
	}
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		e := &entry{id: id, sides: [3]version{sides[base][id], sides[ours][id], sides[theirs][id]}}
		switch m.entries = append(m.entries, e); {
		case e.sides[theirs].equal(e.sides[base]), e.sides[theirs].equal(e.sides[ours]):
			e.take(ours)
		case e.sides[ours].equal(e.sides[base]):
			e.take(theirs)
		case e.sides[ours].note == nil:
			e.outlive(theirs, ours)
		case e.sides[theirs].note == nil:
			e.outlive(ours, theirs)
		default:
			m.combine(e)
		}
	}
	return nil
}

// take makes an entry what one side has.
func (e *entry) take(side int) {
	if e.version = e.sides[side]; e.note == nil {
		return
	}
	e.note = new(*e.note)
	other := e.sides[ours+theirs-side]
	e.news[side] = other.note == nil || other.file != e.file && (other.note.Says() != e.note.Says() || other.note.Holds() != e.note.Holds() ||
		tree.ProjectOf(other.note.Path) != tree.ProjectOf(e.note.Path) || other.note.Front.Get("key") != e.note.Front.Get("key"))
}

// outlive settles a note that one side has changed and the other deleted.
func (e *entry) outlive(kept, deleted int) {
	e.take(kept)
	e.backingDir = cmp.Or(e.backingDir, e.sides[deleted].backingDir)
	was := e.sides[base].note
	byHand := len(e.sides[deleted].Backers) > 0 || len(e.sides[base].Backers) == 0
	if e.note != nil && was != nil && byHand && e.note.Body == was.Body && (len(e.Backers) > 0 || e.note.Path == was.Path && tree.FileDigest(e.note) == tree.FileDigest(was)) {
		e.note = nil // its backing keeps it deleted
	}
	e.back(e.mergedBackers())
}

// combine settles a note that both sides have changed. Where both have set one key, the side that keeps the id wins.
func (m *merger) combine(e *entry) {
	was := cmp.Or(e.sides[base].note, &tree.Note{})
	keeper, parts, disputed := e.judge(was)
	side := ours + theirs - keeper
	other := e.sides[side]
	e.take(keeper)
	changes, backers := *other.note, e.mergedBackers()
	if len(e.Backers) == 0 {
		e.Backing, e.backingDir = other.Backing, other.backingDir
	}
	if changes.Body = was.Body; !parts || other.isUserWorded() || other.note.Body == was.Body { // what an agent's rewording set goes with its words
		e.note.Merge(was, &changes)
		e.isTouched, e.isMoved = e.isTouched || other.isTouched, e.isMoved || other.isMoved
	}
	if !parts {
		if title, text := other.note.Text(); title != was.Title() && text == was.Says() && text != "" {
			e.note.SetText(title, e.note.Says())
		}
		e.back(backers)
		return
	}
	parted := &entry{version: other, id: tree.PathID(e.id + other.note.Body), sides: e.sides}
	parted.note, parted.news[side] = new(*other.note), true
	parted.note.Disown(parted.id)
	if parted.note.Path == e.note.Path {
		parted.note.Path = path.Join(path.Dir(e.note.Path), tree.Slug(parted.note.Title())+".md")
	}
	own := e.addedBy(side)
	e.back(markdown.MergeLists(own, backers, nil, spell))
	parted.back(own)
	parted.sides = [3]version{}
	if m.entries = append(m.entries, parted); disputed && e.note != nil && parted.note != nil {
		m.mark(e, parted)
	}
}

// judge returns the side whose wording keeps the id, and whether the other's becomes a note of its own.
func (e *entry) judge(was *tree.Note) (keeper int, parts, disputed bool) {
	o, t := e.sides[ours], e.sides[theirs]
	said, we, they := was.Says(), o.note.Says(), t.note.Says()
	reworder := theirs
	switch {
	case we == they && t.note.Body == was.Body:
		return ours, false, false
	case we == they:
		return theirs, false, false
	case we != said && they != said:
		if keeper = theirs; o.isUserWorded() && !t.isUserWorded() {
			keeper = ours
		}
		parts = o.isUserWorded() && t.isUserWorded() || !claim.Same(we, they)
		return keeper, parts, parts
	case we != said:
		reworder = ours
	}
	side := ours + theirs - reworder
	other, byAgent := e.sides[side].note, !e.sides[reworder].isUserWorded()
	switch {
	case was.Holds() && other.Status() != tree.Active: // the ruling was on the old words
		return side, true, false
	case byAgent && other.Authority() == tree.Mandatory:
		return side, true, true
	}
	return reworder, byAgent && len(e.addedBy(side)) > 0 && !claim.Same(we, they), false
}
