package merge

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"git-docmancer/tree"
	"git-docmancer/tree/claim"
)

// This file does for two machines what a harvest does for two agents.

// keys returns what an entry's twins have in common with it.
func (e *entry) keys() []string {
	if tree.InDiary(e.note.Path) { // the same may happen twice
		return nil
	}
	keys := []string{claim.Gist(e.note.Says())}
	for _, backer := range e.Backers { // the user may have worded it otherwise
		keys = union(keys, []string{backer.Gist})
	}
	for i, gist := range keys {
		keys[i] = fmt.Sprint(tree.ProjectOf(e.note.Path), "/", tree.InInbox(e.note.Path), gist)
	}
	return keys
}

func (e *entry) isNews(side int) bool { return e.news[side] && e.note != nil && e.note.Says() != "" }

// foldTwins makes one note of each that both sides have learned apart.
func (m *merger) foldTwins() {
	byKey, heirs := map[string][]*entry{}, map[string]string{}
	for _, e := range m.entries {
		if e.isNews(theirs) {
			for _, key := range e.keys() {
				byKey[key] = append(byKey[key], e)
			}
		}
	}
	for _, exact := range []bool{true, false} { // one text under two headings finds its own
		for _, e := range m.entries {
			if !e.isNews(ours) {
				continue
			}
			var candidates []*entry
			for _, key := range e.keys() {
				candidates = append(candidates, byKey[key]...)
			}
			if at := slices.IndexFunc(candidates, func(other *entry) bool { return other.isNews(theirs) && areTwins(e, other, exact) }); at >= 0 {
				heir, gone := candidates[at], e
				if e.sides[base].note != nil {
					heir, gone = gone, heir
				}
				heir.absorb(gone)
				heirs[gone.id] = heir.id
				m.Folded++
			}
		}
	}
	m.relink(heirs)
}

func areTwins(a, b *entry, exact bool) bool {
	here, there := a.note.Front.Get("context"), b.note.Front.Get("context")
	switch text := a.note.Says(); {
	case a.sides[base].note != nil && b.sides[base].note != nil, a.note.Links(tree.ConflictsKey, b.note):
		return false
	case !strings.EqualFold(here, there) && (exact || here != "" && there != "" && claim.IsBareValue(text)):
		return false
	case claim.Gist(text) == claim.Gist(b.note.Says()):
		return claim.Alike(text, b.note.Says())
	}
	return a.isUserWorded() != b.isUserWorded() // the user's words for what the other says
}

// absorb makes another note's id an alias of e's. What the user has set on either stays.
func (e *entry) absorb(other *entry) {
	shown, rest := e.version, other.version
	if rest.isUserWorded() && !shown.isUserWorded() || rest.isTouched && !shown.isTouched {
		shown, rest = rest, shown
	}
	if len(shown.Backers) == 0 {
		shown.Backing, shown.backingDir = tree.Backing{}, rest.backingDir
	}
	front, more := &shown.note.Front, rest.note.Front
	for _, key := range []string{"sources", "tags", "aliases", "applies_to", tree.ConflictsKey, tree.CoexistsKey, tree.SupersedesKey} {
		values := union(front.List(key), more.List(key))
		if key == "aliases" {
			values = append(values, other.id)
		} else if key == "applies_to" && (!front.Has(key) || !more.Has(key)) {
			values = nil
		}
		if !slices.Equal(values, front.List(key)) {
			front.SetList(key, values)
		}
	}
	for key, wins := range map[string]bool{
		"status": rest.note.Status() != tree.Active && rest.isTouched, "authority": rest.note.Authority() == tree.Mandatory, "key": more.Has("key") && !front.Has("key"),
	} {
		if wins {
			front.Set(key, more.Get(key))
		}
	}
	if front.Get("machine") != more.Get("machine") {
		front.Set("machine", "")
	}
	shown.note.Identify(e.id)
	shown.Backers, shown.isTouched = slices.Concat(shown.Backers, rest.Backers), shown.isTouched || rest.isTouched
	e.version, e.news, other.version = shown, [3]bool{}, version{}
	e.stamp()
}

// relink has links and mutes follow folded notes, and takes off the marks of disputes with those that no longer hold.
func (m *merger) relink(heirs map[string]string) {
	over := map[string]bool{}
	for _, e := range m.entries {
		over[e.id] = e.note == nil || e.note.Status() != tree.Active
	}
	for _, e := range m.entries {
		for _, key := range []string{tree.ConflictsKey, tree.CoexistsKey, tree.SupersedesKey} {
			if e.note == nil || !e.note.Front.Has(key) {
				continue
			}
			var ids []string
			for _, id := range e.note.Front.List(key) {
				if id = cmp.Or(heirs[id], id); id != e.id && (key != tree.ConflictsKey || !over[id] && !over[e.id]) {
					ids = union(ids, []string{id})
				}
			}
			if !slices.Equal(ids, e.note.Front.List(key)) {
				e.note.Front.SetList(key, ids)
			}
		}
	}
	for gone, heir := range heirs {
		for _, store := range m.stores[ours:] {
			if mark, _ := m.objects.Lookup(store.Root, path.Join(tree.MutedDir, gone)); mark != "" { // the trees have been read
				m.edits[path.Join(tree.MutedDir, gone)], m.edits[path.Join(tree.MutedDir, heir)] = "", mark
			}
		}
	}
}
