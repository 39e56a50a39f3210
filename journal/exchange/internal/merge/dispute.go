package merge

import (
	"slices"
	"strings"

	"git-docmancer/tree"
	"git-docmancer/tree/claim"
)

func (m *merger) mark(a, b *entry) {
	a.note.Identify(a.id)
	if b.note.Identify(b.id); a.note.Holds() && b.note.Holds() && tree.Dispute(a.note, b.note) {
		m.Conflicts++
	}
}

// reopenRulings disputes two notes again if each side has ruled for another, which would leave neither.
func (m *merger) reopenRulings() {
	var losers []*entry
	for _, e := range m.entries {
		if e.note != nil && e.note.Status() == tree.Superseded && e.note.Front.Has(tree.SupersedesKey) {
			losers = append(losers, e)
		}
	}
	for i, a := range losers {
		for _, b := range losers[:i] {
			if a.note.Links(tree.SupersedesKey, b.note) && b.note.Links(tree.SupersedesKey, a.note) {
				for _, pair := range [][2]*tree.Note{{a.note, b.note}, {b.note, a.note}} {
					pair[0].Unlink(tree.SupersedesKey, pair[1])
					pair[0].Front.Set("status", string(tree.Active))
				}
				m.mark(a, b)
			}
		}
	}
}

// dispute marks what one side has learned against what the other has.
func (m *merger) dispute() {
	byProject := map[string][]*entry{}
	for _, e := range m.entries {
		if e.note != nil && e.note.Holds() {
			name := tree.ProjectOf(e.note.Path)
			byProject[name] = append(byProject[name], e)
		}
	}
	for _, entries := range byProject {
		ourNews := slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return !e.isNews(ours) })
		if len(ourNews) == 0 || !slices.ContainsFunc(entries, func(e *entry) bool { return e.isNews(theirs) }) {
			continue
		}
		var claims claim.Index[*entry]
		byKey := map[string]*entry{}
		for _, e := range entries {
			if claims.Add(e, claim.Of(e.note)); e.news[theirs] && e.note.Front.Get("key") != "" {
				byKey[strings.ToLower(e.note.Front.Get("key"))] = e
			}
		}
		for _, e := range ourNews {
			for rival := range claims.Rivals(e) {
				if rival.news[theirs] {
					m.mark(e, rival)
				}
			}
			if rival := byKey[strings.ToLower(e.note.Front.Get("key"))]; rival != nil {
				m.mark(e, rival)
			}
		}
	}
}
