// Package merge joins two versions of a store, note by note. It always completes
// and leaves no markers: what cannot be one note becomes two that dispute each other.
package merge

import (
	"context"
	"path"
	"slices"
	"strings"

	"git-docmancer/git"
	"git-docmancer/tree"
	"git-docmancer/tree/project"
)

// The sides of a merge.
const (
	base = iota
	ours
	theirs
)

// A Result counts what a merge did besides taking each side's changes.
type Result struct {
	Conflicts int `json:"conflicts"` // pairs of notes that now dispute each other
	Folded    int `json:"folded"`    // notes that both sides had under ids of their own
}

type merger struct {
	Result
	ctx      context.Context
	objects  *git.Objects
	stores   [3]*tree.Snapshot
	projects []project.Project // as they are afterwards
	entries  []*entry
	edits    map[string]git.ID // of our tree
	parsed   map[git.File]*tree.Note
	backings map[git.ID]tree.Backing
}

// Stores returns the tree that has the changes of both sides. All three share their Objects.
func Stores(ctx context.Context, common, our, their *tree.Snapshot) (git.ID, Result, error) {
	m := &merger{
		ctx: ctx, objects: our.Objects, stores: [3]*tree.Snapshot{common, our, their},
		edits: map[string]git.ID{}, parsed: map[git.File]*tree.Note{}, backings: map[git.ID]tree.Backing{},
	}
	for _, step := range []func() error{m.mergeProjects, m.mergeNotes, m.followStatements, m.mergeFiles, m.applyTombstones} {
		if err := step(); err != nil {
			return "", Result{}, err
		}
	}
	m.foldTwins()
	m.reopenRulings()
	m.dispute()
	m.write()
	root, err := m.objects.EditTree(our.Root, m.edits)
	return root, m.Result, err
}

func (m *merger) put(path string, data []byte) { m.edits[path] = m.objects.AddBlob(data) }

// write gives each note a path of its own. Those that the other side has published keep theirs.
func (m *merger) write() {
	taken := map[string]bool{}
	for _, published := range []bool{true, false} {
		for _, e := range m.entries {
			if was := e.sides[theirs].note; e.note != nil && published == (was != nil && was.Path == e.note.Path) {
				for stem := strings.TrimSuffix(e.note.Path, path.Ext(e.note.Path)); taken[strings.ToLower(e.note.Path)]; {
					stem += "-" + e.id[:min(len(e.id), 6)]
					e.note.Path = stem + ".md"
				}
				taken[strings.ToLower(e.note.Path)] = true
			}
		}
	}
	for _, e := range m.entries {
		m.writeEntry(e)
	}
}

func (m *merger) writeEntry(e *entry) {
	if e.note != nil {
		at := slices.IndexFunc(e.sides[:], func(v version) bool {
			return v.file.ID != "" && v.file.Path == e.note.Path && v.text == e.note.String()
		})
		if at >= 0 { // byte for byte, however it was saved
			m.edits[e.note.Path] = e.sides[at].file.ID
		} else {
			e.note.Identify(e.id)
			m.put(e.note.Path, e.note.Bytes())
			e.stamp()
		}
	}
	if len(e.Backers) == 0 {
		return
	}
	if e.Note = e.id; !slices.ContainsFunc(e.Backers, func(backer tree.Backer) bool { return backer.ID == e.Shown }) {
		e.Shown = e.Backers[0].ID
	}
	m.put(path.Join(e.backingDir, e.id+".json"), tree.Record(e.Backing))
}
