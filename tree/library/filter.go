package library

import (
	"path/filepath"
	"slices"
	"strings"

	"git-docmancer/tree"
	"git-docmancer/tree/internal/index"
)

// A Filter narrows the documents. One of each list must fit, if it has any.
type Filter struct {
	Sources []string // a collection's name, or else a part of a path or URL
	Types   []string // a type, or an extension that stands for it
}

var typeOfExtension = map[string]string{
	"md": "markdown", "mdx": "markdown", "txt": "text", "htm": "html", "tsv": "csv", "eml": "mail", "mbox": "mail", "pst": "mail",
	"py": "python", "js": "javascript", "jsx": "javascript", "ts": "typescript", "tsx": "typescript", "rs": "rust", "rb": "ruby",
}

func (f Filter) takesType(documentType string) bool {
	return len(f.Types) == 0 || slices.ContainsFunc(f.Types, func(want string) bool {
		want = strings.ToLower(strings.TrimPrefix(want, "."))
		return want == documentType || typeOfExtension[want] == documentType
	})
}

// within returns what tells the sources of a collection that the filter takes. It is nil if it takes all.
func (r *Reader) within(f Filter, c Collection) func(source string) bool {
	isName := func(c Collection) func(string) bool {
		return func(want string) bool { return strings.EqualFold(want, c.Name) }
	}
	if len(f.Sources) == 0 || slices.ContainsFunc(f.Sources, isName(c)) {
		return nil
	}
	var parts []string
	for _, want := range f.Sources {
		if !slices.ContainsFunc(r.collections, func(other Collection) bool { return isName(other)(want) }) {
			parts = append(parts, strings.ToLower(filepath.ToSlash(tree.Untilde(strings.TrimPrefix(want, "./")))))
		}
	}
	return func(source string) bool {
		source = strings.ToLower(filepath.ToSlash(source))
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(source, part) })
	}
}

// condition returns a filter as the index applies it.
func (r *Reader) condition(f Filter) index.Condition {
	var conditions, places []index.Condition
	if len(f.Types) > 0 {
		conditions = append(conditions, index.Named(typeName, f.takesType))
	}
	for _, c := range r.collections {
		place := index.In(c.ID())
		if takes := r.within(f, c); takes != nil {
			place = index.All(place, index.Named(sourceName, takes))
		}
		places = append(places, place)
	}
	return index.All(append(conditions, index.Any(places...))...)
}
