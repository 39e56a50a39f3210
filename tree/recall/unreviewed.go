package recall

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"git-docmancer/git"
	"git-docmancer/tree"
	"git-docmancer/tree/claim"
	"git-docmancer/tree/internal/index"
)

// Unreviewed is what a tracked file says in one checkout, and not on the default
// branch. It is recalled there, and never stored: it may be a stranger's pull request.
type Unreviewed struct {
	Stamp  string `json:"stamp"` // of the file in the checkout
	Agent  string `json:"agent"`
	Source string `json:"source"` // a tree.Source with only those statements

	Exclusions string `json:"exclusions"` // the stamp of those that it has passed
}

func unreviewedPath(home tree.Home, checkout string) string {
	return home.Cache("unreviewed", tree.PathID(checkout)+".json")
}

// SetUnreviewed replaces what is recalled as unreviewed in a checkout.
func SetUnreviewed(home tree.Home, checkout string, files []Unreviewed) error {
	path := unreviewedPath(home, checkout)
	if len(files) == 0 {
		if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	data := tree.Record(files)
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, data) {
		return nil
	}
	return git.WriteFile(path, data)
}

const unreviewedShard = "unreviewed"

// unreviewed indexes, in memory, the lines of the files that have not changed
// since the last harvest. A switch of branch makes the others untrue.
func (r *Reader) unreviewed(reach Reach) (*index.Index, error) {
	x := index.New("", schema)
	var files []Unreviewed
	if data, err := os.ReadFile(unreviewedPath(r.home, reach.Root)); err == nil && (reach.Scope == "" || reach.Scope == tree.ProjectScope) {
		_ = json.Unmarshal(data, &files) // a damaged cache is an empty one
	}
	var exclusions tree.Exclusions
	if len(files) > 0 && files[0].Exclusions != r.meta.Exclusions { // something has been forgotten since the last harvest
		var err error
		if exclusions, err = r.home.Exclusions(r.ctx); err != nil {
			return nil, err
		}
	}
	for _, file := range files {
		source, err := tree.ParseSource([]byte(file.Source))
		info, statErr := os.Stat(filepath.Join(reach.Root, source.Path))
		if err != nil || statErr != nil || tree.Stamp(info) != file.Stamp {
			continue
		}
		for i, statement := range source.Statements {
			if claim.IsExcluded(exclusions, reach.Project.ID, statement.Text, statement.Title) {
				continue
			}
			item := Item{
				Kind: UnreviewedKind, Address: "docmancer://checkout/" + source.Path + "#" + strconv.Itoa(i+1), Title: statement.Title,
				Authority: tree.Advisory, Harness: file.Agent, RecordedAt: info.ModTime().UTC(), Project: reach.Project.Name,
				AppliesTo: statement.AppliesTo, Provenance: []tree.Provenance{{Agent: file.Agent, Path: source.Path}}, Text: statement.Text,
				LoadedBy: source.LoadedBy,
			}
			doc := item.doc(headingOf(item, strings.Join(statement.Section, "\n"), nil))
			if err := x.Add(unreviewedShard, index.Group{Key: item.Address, Docs: []index.Doc{doc}}); err != nil {
				return nil, err
			}
		}
	}
	return x, nil
}
