package ops

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"git-docmancer/harvest/collect"
	"git-docmancer/tree"
	"git-docmancer/tree/library"
	"git-docmancer/tree/project"
	"git-docmancer/tree/recall"
)

// The defaults of a library.Query.
const (
	DefaultDocsLimit  = 8
	DefaultDocsBudget = 2400
)

// A Library is the documents that a workspace sees.
type Library struct {
	*Workspace
	AllProjects bool
	Progress    func(done, total int64) // may be nil
}

func (l Library) collector() collect.Collector {
	return collect.Collector{Home: l.Home, Progress: l.Progress, Describe: l.describer(true)}
}

// mend indexes again what is lacking, and sends nothing anywhere.
func (l Library) mend(ctx context.Context) error {
	return collect.Collector{Home: l.Home, Progress: l.Progress, Describe: l.describer(false)}.Mend(ctx)
}

// inReach returns what tells the global collections and this project's from the rest.
func (l Library) inReach(ctx context.Context) (func(library.Collection) bool, error) {
	collections, err := library.Collections(l.Home)
	var here project.Project
	if err == nil && !l.AllProjects && slices.ContainsFunc(collections, func(c library.Collection) bool { return c.Project != "" }) {
		err = l.read(ctx, Reach{}, func(reader *recall.Reader, reach recall.Reach) error {
			here = reach.Project
			if at := slices.IndexFunc(reader.Projects(), func(p project.Project) bool { return p.Is(here.ID) }); at >= 0 {
				here = reader.Projects()[at] // with the ids that it once had
			}
			return nil
		})
	}
	return func(c library.Collection) bool { return l.AllProjects || c.Project == "" || here.Is(c.Project) }, err
}

// browse runs work on the library. It first builds again an index that was deleted or damaged.
func (l Library) browse(ctx context.Context, work func(*library.Reader) error) error {
	inReach, err := l.inReach(ctx)
	for attempt := 1; err == nil; attempt++ {
		var reader *library.Reader
		if reader, err = library.Open(l.Home, inReach); err == nil {
			err = work(reader)
			reader.Close()
		}
		if !errors.Is(err, library.ErrBehind) || attempt == 3 {
			break
		}
		if err = nil; attempt == 2 { // the first time, a writer may just have replaced it
			err = l.mend(ctx)
		}
	}
	return err
}

func (l Library) absolute(source string) string {
	if library.IsURL(source) {
		return source
	}
	if source = tree.Untilde(source); !filepath.IsAbs(source) {
		source, _ = filepath.Abs(source) // as the shell that completed it means it
	}
	return source
}

// Add indexes a file, a folder or a site, for every project or with the project scope for this one.
func (l Library) Add(ctx context.Context, c library.Collection, scope string) (collect.Report, error) {
	if scope == string(tree.TeamScope) {
		return collect.Report{}, Usagef("a collection is global or a project's; the team's own files are already in its repository")
	} else if scope != "" && scope != string(tree.GlobalScope) {
		err := l.read(ctx, Reach{Scope: scope}, func(reader *recall.Reader, reach recall.Reach) error {
			p, err := l.projectFor(ctx, reader, reach)
			c.Project = p.ID
			return err
		})
		if err != nil {
			return collect.Report{}, err
		}
	}
	c.Source = l.absolute(c.Source)
	return l.collector().Add(ctx, c)
}

// chosen returns what accepts the collections that names stand for, or without names all in reach.
// One is named by its name or its source.
func (l Library) chosen(ctx context.Context, names []string) (func(library.Collection) bool, error) {
	inReach, err := l.inReach(ctx)
	if err != nil || len(names) == 0 {
		return inReach, err
	}
	collections, err := library.Collections(l.Home)
	var ids []string
	for _, name := range names {
		source := strings.TrimSuffix(l.absolute(name), "/")
		if resolved, err := filepath.EvalSymlinks(source); err == nil {
			source = resolved
		}
		at := slices.IndexFunc(collections, func(c library.Collection) bool { return strings.EqualFold(c.Name, name) })
		if at < 0 {
			at = slices.IndexFunc(collections, func(c library.Collection) bool { return inReach(c) && strings.TrimSuffix(c.Source, "/") == source })
		}
		if at < 0 {
			return nil, tree.Hint(fmt.Errorf("the library has no collection %s", name), `"git docmancer docs list" shows their names`)
		}
		ids = append(ids, collections[at].ID())
	}
	return func(c library.Collection) bool { return slices.Contains(ids, c.ID()) }, err
}

// Update reads what has changed in collections, and fetches their sites again.
func (l Library) Update(ctx context.Context, names ...string) ([]collect.Report, error) {
	chosen, err := l.chosen(ctx, names)
	if err != nil {
		return nil, err
	}
	return l.collector().Update(ctx, chosen, true)
}

// Watch keeps collections current until ctx ends, and tells what each pass did.
func (l Library) Watch(ctx context.Context, tell func([]collect.Report), names ...string) error {
	chosen, err := l.chosen(ctx, names)
	if err != nil {
		return err
	}
	return l.collector().Watch(ctx, chosen, tell)
}

// Remove takes a collection out of the library, and returns it.
func (l Library) Remove(ctx context.Context, name string) (library.Collection, error) {
	chosen, err := l.chosen(ctx, []string{name})
	if err != nil {
		return library.Collection{}, err
	}
	collections, err := library.Collections(l.Home)
	if collections = slices.DeleteFunc(collections, func(c library.Collection) bool { return !chosen(c) }); len(collections) == 0 {
		return library.Collection{}, err
	}
	return collections[0], l.collector().Remove(ctx, collections[0])
}

// List returns the collections.
func (l Library) List(ctx context.Context) (holdings []library.Holding, err error) {
	err = l.browse(ctx, func(r *library.Reader) error {
		holdings = r.Holdings()
		return nil
	})
	return holdings, err
}

// Contents is a collection's documents, and the sources that were skipped.
type Contents struct {
	Collection library.Holding    `json:"collection"`
	Documents  []library.Document `json:"documents"`
	Skipped    []tree.Problem     `json:"skipped"`
}

// Contents returns those of a collection.
func (l Library) Contents(ctx context.Context, name string) (contents Contents, err error) {
	chosen, err := l.chosen(ctx, []string{name})
	if l.AllProjects = true; err != nil {
		return contents, err
	}
	err = l.browse(ctx, func(r *library.Reader) (err error) {
		for _, h := range r.Holdings() {
			if chosen(h.Collection) {
				contents.Collection = h
				contents.Documents, contents.Skipped, err = r.Contents(h.Collection)
			}
		}
		return err
	})
	return contents, err
}

func checkLimit(limit, most int) error {
	if limit < 1 || limit > most {
		return Usagef("the limit must be from 1 to %d", most)
	}
	return nil
}

// Search returns the sections that bear on a query.
func (l Library) Search(ctx context.Context, query library.Query) (results library.Results, err error) {
	switch err := checkLimit(query.Limit, MaxLimit); {
	case err != nil:
		return results, err
	case strings.TrimSpace(query.Text) == "":
		return results, Usagef("there is no query")
	case query.Budget < 1:
		return results, Usagef("the budget must be at least 1")
	case query.Expand != "" && query.Expand != library.Adjacent && query.Expand != library.Page:
		return results, Usagef("a hit expands to adjacent or page")
	}
	query.Budget = min(query.Budget, largestBudget)
	err = l.browse(ctx, func(r *library.Reader) (err error) {
		results, err = r.Search(query)
		return err
	})
	return results, err
}

// Grep returns the lines that match a regular expression.
func (l Library) Grep(ctx context.Context, expression string, filter library.Filter, limit int) (results library.Results, err error) {
	pattern, err := regexp.Compile(expression)
	if err != nil {
		return results, UsageError{tree.Hint(err, "the syntax is RE2's; -F takes the pattern as it stands")}
	}
	if err := checkLimit(limit, 100*MaxLimit); err != nil {
		return results, err
	}
	err = l.browse(ctx, func(r *library.Reader) (err error) {
		results, err = r.Grep(pattern, filter, limit)
		return err
	})
	return results, err
}

// Read returns the outline of a document, or the section at an address.
func (l Library) Read(ctx context.Context, address string, whole bool) (reading library.Reading, err error) {
	err = l.browse(ctx, func(r *library.Reader) (err error) {
		reading, err = r.Read(l.Folder, address, whole)
		return err
	})
	return reading, err
}

// Fetch returns a page of the web as Markdown, with its address after redirects.
func (l Library) Fetch(ctx context.Context, address string, allowPrivate bool) (source, text string, err error) {
	return l.collector().Fetch(ctx, address, allowPrivate)
}
