package merge

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"git-docmancer/git"
	"git-docmancer/tree"
	"git-docmancer/tree/project"
)

// A version is a note and its backing on one side. It may lack either.
type version struct {
	tree.Backing
	backingDir string
	note       *tree.Note // where its project is afterwards
	text       string     // its file, or "" if the move has changed that
	file       git.File   // as it is stored

	isTouched, isMoved bool // by the user
}

func (v version) equal(other version) bool {
	return (v.note == nil) == (other.note == nil) && (v.note == nil || v.note.Path == other.note.Path && (v.file.ID == other.file.ID || v.note.String() == other.note.String())) &&
		v.backingDir == other.backingDir && reflect.DeepEqual(v.Backing, other.Backing)
}

func (v version) isUserWorded() bool { return tree.Fingerprint(v.note.Says()) != v.Written.Text }

// stamp makes a backing know its note as the merge has left it, so that the next harvest does not take that for the user's work.
func (v *version) stamp() {
	if len(v.Backers) > 0 {
		v.Touched, v.Written.Moved = v.isTouched, v.isMoved
		v.Written.Path, v.Written.File = v.note.Path, tree.FileDigest(v.note)
	}
}

// versions returns a side's notes by id. earlier are those of the base.
func (m *merger) versions(side int, earlier map[string]version) (map[string]version, error) {
	files, err := m.stores[side].Files("")
	relocate, relocationErr := m.relocation(m.stores[side])
	if err = cmp.Or(err, relocationErr); err != nil {
		return nil, err
	}
	idAt := map[string]string{}
	for id, v := range earlier {
		idAt[v.file.Path] = id
	}
	rank := func(file git.File) string { return strconv.FormatBool(idAt[file.Path] == "") } // a file keeps its id from a copy of it
	slices.SortStableFunc(files, func(a, b git.File) int { return cmp.Compare(rank(a), rank(b)) })
	versions := map[string]version{}
	for _, file := range files {
		note, err := m.parse(file)
		isBacking := path.Dir(path.Dir(file.Path)) == tree.BackingsDir
		if err == nil && isBacking {
			err = m.addBacking(versions, file)
		}
		if err != nil {
			return nil, err
		}
		if side == ours && (isBacking || note != nil) {
			m.edits[file.Path] = "" // until it is written
		}
		if note == nil {
			continue
		}
		id := note.ID()
		switch {
		case id != tree.PathID(file.Path):
		case idAt[file.Path] != "": // the user may have written the file anew
			id = idAt[file.Path]
		case note.Says() == "": // a project has one scaffold, whatever its folders were called
			id = tree.PathID(relocate(file.Path))
		}
		if versions[id].note != nil {
			id = tree.PathID(file.Path)
		}
		v := versions[id]
		v.note, v.text, v.file = new(*note), note.String(), file
		versions[id] = v
	}
	for id, v := range versions {
		if v.note != nil {
			m.settleIn(&v, id, relocate(v.note.Path))
			versions[id] = v
		}
	}
	return versions, nil
}

// settleIn sees what the user has done to a note, and then takes it to its project's folder and id.
func (m *merger) settleIn(v *version, id, name string) {
	v.isMoved = v.Written.Moved || v.Written.Path != v.note.Path
	v.isTouched = v.Touched || v.isMoved || v.Written.File != tree.FileDigest(v.note)
	was := v.note.Front.Get("project_id")
	if now := project.Current(m.projects, was); now != was || name != v.note.Path {
		if v.note.Front.Set("project_id", now); v.note.Says() != "" {
			v.note.Identify(id)
		}
		v.note.Path, v.text = name, ""
		v.stamp()
	}
}

// parse returns the note in a file, or nil if it holds none. It is shared.
func (m *merger) parse(file git.File) (*tree.Note, error) {
	if note, known := m.parsed[file]; known || file.ID == "" || !tree.IsNotePath(file.Path) {
		return note, nil
	}
	data, err := m.objects.Read(file.ID)
	m.parsed[file], _ = tree.ParseNote(file.Path, data) // what is no text is merged as a file
	return m.parsed[file], cmp.Or(err, m.ctx.Err())
}

func (m *merger) addBacking(versions map[string]version, file git.File) error {
	backing, known := m.backings[file.ID]
	if !known {
		data, err := m.objects.Read(file.ID)
		if err != nil {
			return err
		}
		if err := json.Unmarshal(data, &backing); err != nil {
			return tree.Hint(fmt.Errorf("%s is damaged: %w", file.Path, err), `restore it from "git log" in the store that has it so, and commit`)
		}
		m.backings[file.ID] = backing
	}
	id := strings.TrimSuffix(path.Base(file.Path), ".json")
	v := versions[id]
	v.Backing, v.backingDir = backing, path.Join(tree.BackingsDir, project.Current(m.projects, path.Base(path.Dir(file.Path))))
	versions[id] = v
	return nil
}
