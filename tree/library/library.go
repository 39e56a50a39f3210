// Package library keeps documents that are searched apart from memory. Each is
// indexed as an outline, so a hit is a heading, class or function with its place.
//
// What lasts is the list of collections, in the home's library folder. The index
// is a cache, which package collect fills from the collections' sources.
package library

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-docmancer/git"
	"git-docmancer/tree"
	"git-docmancer/tree/project"
)

// A Collection is a file, a folder or a site that the user has added.
type Collection struct {
	Name    string `json:"name"`
	Source  string `json:"source"`               // an absolute path, or a URL
	Project string `json:"project_id,omitempty"` // "" if every project sees it

	Include []string `json:"include,omitempty"` // patterns of paths within it
	Exclude []string `json:"exclude,omitempty"`

	MaxPages     int  `json:"max_pages,omitempty"`
	AllowPrivate bool `json:"allow_private,omitempty"` // whether its host may have a private address
}

// ID returns the same for the same source in the same scope.
func (c Collection) ID() string {
	sum := sha256.Sum256([]byte(c.Source + "\x00" + c.Project))
	return hex.EncodeToString(sum[:8])
}

// IsURL reports whether a source is on the web.
func IsURL(source string) bool {
	scheme, _, found := strings.Cut(source, "://")
	return found && (strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https"))
}

const catalogVersion = 1

// A catalog lists the collections. A source within its own folder is saved
// as a relative path, so that a home can be copied elsewhere.
type catalog struct {
	Version     int          `json:"version"`
	Collections []Collection `json:"collections"`
}

func catalogPath(home tree.Home) string { return home.Library("collections.json") }

// Folder returns the library's own, with symbolic links resolved as they are in a source.
func Folder(home tree.Home) string {
	existing, missing := project.Existing(home.Library())
	return filepath.Join(existing, missing)
}

// Collections returns all of them, in order of name.
func Collections(home tree.Home) ([]Collection, error) {
	path := catalogPath(home)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var c catalog
	err = json.Unmarshal(data, &c)
	switch {
	case c.Version > catalogVersion:
		return nil, tree.Hint(fmt.Errorf("%s has format version %d, and this program reads up to %d", tree.Tilde(path), c.Version, catalogVersion), "upgrade git docmancer")
	case err != nil:
		return nil, tree.Hint(fmt.Errorf("%s is damaged: %w", tree.Tilde(path), err), "mend it, or delete it and add your documents again")
	}
	for i, each := range c.Collections {
		if !IsURL(each.Source) && filepath.IsLocal(each.Source) {
			c.Collections[i].Source = filepath.Join(Folder(home), each.Source)
		}
	}
	return c.Collections, nil
}

func saveCollections(home tree.Home, collections []Collection) error {
	folder := Folder(home)
	saved := slices.SortedFunc(slices.Values(collections), func(a, b Collection) int { return cmp.Compare(a.Name, b.Name) })
	for i, c := range saved {
		if path, within := tree.Within(folder, c.Source); within {
			saved[i].Source = path
		}
	}
	return git.WriteFile(catalogPath(home), tree.Record(catalog{catalogVersion, saved}))
}
