package merge

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"git-docmancer/git"
	"git-docmancer/tree"
	"git-docmancer/tree/claim"
	"git-docmancer/tree/markdown"
	"git-docmancer/tree/project"
)

// mergeFiles merges what is neither a note, a backing nor a project's record.
func (m *merger) mergeFiles() error {
	changes, err := m.objects.Diff(m.stores[base].Root, m.stores[theirs].Root)
	for _, change := range changes {
		if err != nil || path.Dir(path.Dir(change.Path)) == tree.BackingsDir || path.Dir(change.Path) == project.RecordsDir {
			continue
		}
		var our git.ID
		our, err = m.objects.Lookup(m.stores[ours].Root, change.Path)
		blobs := [3]git.ID{change.Old, our, change.New}
		for side, blob := range blobs {
			if m.parsed[git.File{Path: change.Path, ID: blob}] != nil {
				blobs[side] = ""
			}
		}
		switch {
		case err != nil, blobs[theirs] == blobs[ours], blobs[theirs] == blobs[base]:
		case blobs[ours] == blobs[base], blobs[ours] == "":
			m.edits[change.Path] = blobs[theirs]
		case blobs[theirs] != "":
			err = m.mergeFile(change.Path, blobs)
		}
	}
	return err
}

// mergeFile settles a file that both sides have changed.
func (m *merger) mergeFile(name string, blobs [3]git.ID) error {
	var texts [3]string
	for side, blob := range blobs {
		if blob != "" {
			data, err := m.objects.Read(blob)
			if err != nil {
				return err
			}
			texts[side], _ = markdown.Decode(data) // only Markdown is merged as text
		}
	}
	switch {
	case strings.HasPrefix(name, ".docmancer/"): // only a purge changes a tombstone
		m.edits[name] = blobs[theirs]
		if t := (tree.Tombstone{}); json.Unmarshal([]byte(texts[ours]), &t) == nil && t.Purged {
			m.edits[name] = blobs[ours]
		}
	case name == tree.ExclusionsPath:
		merged, clean, err := git.MergeTexts(m.ctx, texts[base], texts[ours], texts[theirs])
		if !clean { // each line stays under its heading
			merged = texts[theirs] + "\n" + texts[ours]
		}
		m.put(name, []byte(merged))
		return err
	case name == "README.md":
		m.edits[name] = blobs[theirs]
	default:
		extension := path.Ext(name)
		m.edits[name], m.edits[strings.TrimSuffix(name, extension)+"-"+blobs[ours].Short()+extension] = blobs[theirs], blobs[ours]
	}
	return nil
}

// applyTombstones removes what one side has learned or changed while the other had it forgotten.
func (m *merger) applyTombstones() error {
	var known [3][]tree.Tombstone
	for _, side := range []int{ours, theirs} {
		var err error
		if known[side], err = m.stores[side].Tombstones(); err != nil {
			return err
		}
	}
	for _, side := range []int{ours, theirs} {
		var unknown []tree.Tombstone // to the other side
		other := ours + theirs - side
		for _, t := range known[side] {
			blob, err := m.objects.Lookup(m.stores[side].Root, t.Path())
			if merged, edited := m.edits[t.Path()]; err != nil {
				return err
			} else if edited && merged != blob || !edited && side == theirs { // it was restored, or ours stands for it
				continue
			}
			if scope := project.Current(m.projects, t.Scope); scope != t.Scope {
				t.Scope = scope
				m.put(t.Path(), tree.Record(t))
			}
			if !slices.ContainsFunc(known[other], func(same tree.Tombstone) bool { return same.ID == t.ID && same.Purged == t.Purged }) {
				unknown = append(unknown, t)
			}
		}
		m.remove(tree.Exclusions{}.With(unknown...), other)
	}
	return nil
}

// remove deletes the notes of a side that are excluded. One that the side which forgot has too is not what was meant.
func (m *merger) remove(forgotten tree.Exclusions, side int) {
	if len(forgotten.Tombstones()) == 0 {
		return
	}
	for _, e := range m.entries {
		if forgotten.Note(e.id) && e.sides[ours+theirs-side].note == nil ||
			e.note != nil && e.news[side] && claim.IsExcluded(forgotten, e.note.Front.Get("project_id"), e.note.Says(), e.note.Title()) {
			e.note, e.Backers = nil, nil
		}
	}
}
