package project

import (
	"os"
	"path/filepath"
	"slices"

	"git-docmancer/tree"
)

// Knows reports whether a folder is a recorded checkout, or lay in one that is gone.
func (r *Registry) Knows(folder string) bool {
	return slices.ContainsFunc(r.Checkouts, func(c Checkout) bool {
		if _, inside := tree.Within(c.Path, folder); !inside || c.Path == folder {
			return c.Path == folder
		}
		_, missing := Existing(c.Path)
		return missing != "" && c.CommonDir != ""
	})
}

// Resolve returns where a source is on this machine. A path within a project that has no checkout here stays as it is.
func (r *Registry) Resolve(project, source string) string {
	if source = tree.Untilde(source); filepath.IsAbs(source) || r == nil {
		return source
	}
	for _, c := range r.Checkouts {
		if _, err := os.Stat(filepath.Join(c.Path, source)); c.Project.ID == project && err == nil {
			return filepath.Join(c.Path, source)
		}
	}
	return source
}
