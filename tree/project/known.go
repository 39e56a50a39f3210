package project

import (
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
