// Package collect fills the library from files, folders and sites. It only reads them.
package collect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"git-docmancer/harvest/internal/document"
	"git-docmancer/harvest/internal/site"
	"git-docmancer/tree"
	"git-docmancer/tree/library"
)

// The default and the bound of the pages of a site.
const (
	DefaultPages = 500
	MaxPages     = 20_000
)

// A Collector changes one home's library.
type Collector struct {
	Home tree.Home

	// Describe says what an image shows. Without it images are skipped.
	Describe func(ctx context.Context, image []byte) (string, error)
	// Progress, if set, is told how far the fetching or the reading of a collection has come.
	Progress func(done, total int64)
}

// A Report is what became of one collection.
type Report struct {
	library.Collection
	library.Change
	Stopped string `json:"stopped_at,omitempty"` // the limit that a site was larger than
	Failure string `json:"error,omitempty"`      // why it stays as it was

	folders []string // that hold its files
}

// Add indexes a new collection. One of the same source and project is replaced, and only what changed is read.
func (c Collector) Add(ctx context.Context, added library.Collection) (report Report, err error) {
	if added, err = checked(added); err != nil {
		return report, err
	}
	err = c.update(ctx, func(r *run) error {
		at := slices.IndexFunc(r.Collections, func(other library.Collection) bool { return other.ID() == added.ID() })
		if at >= 0 {
			added.Name = cmp.Or(added.Name, r.Collections[at].Name)
			r.Collections = slices.Delete(r.Collections, at, at+1)
		}
		if added.Name, err = freeName(added, r.Collections); err != nil {
			return err
		}
		if report, err = r.sync(added, true); err != nil {
			return err
		}
		if report.Documents == 0 && at < 0 && (report.Skipped == 1 && len(report.folders) == 0) {
			return fmt.Errorf("%s %s", report.Problems[0].Path, report.Problems[0].Cause)
		}
		r.Collections = append(r.Collections, added)
		return nil
	})
	return report, err
}

func checked(c library.Collection) (library.Collection, error) {
	for _, pattern := range slices.Concat(c.Include, c.Exclude) {
		if !doublestar.ValidatePattern(pattern) {
			return c, tree.Hint(fmt.Errorf("%q is no valid pattern", pattern), `write one like "guides/**/*.md"`)
		}
	}
	if library.IsURL(c.Source) {
		start, err := site.Parse(c.Source)
		if c.MaxPages = cmp.Or(c.MaxPages, DefaultPages); err != nil {
			return c, err
		} else if c.Source = start.String(); c.MaxPages < 1 || c.MaxPages > MaxPages {
			return c, fmt.Errorf("the number of pages must be from 1 to %d", MaxPages)
		}
		return c, nil
	}
	resolved, err := filepath.EvalSymlinks(c.Source)
	if err != nil {
		return c, tree.Hint(errors.New(tree.Tilde(c.Source)+": "+tree.NewProblem(c.Source, err).Cause), "name a file, a folder, or a URL that starts with https://")
	}
	c.Source, c.MaxPages, c.AllowPrivate = resolved, 0, false
	return c, nil
}

// freeName returns the name that was asked for, or makes one from the source.
func freeName(c library.Collection, others []library.Collection) (string, error) {
	isTaken := func(name string) bool {
		return slices.ContainsFunc(others, func(other library.Collection) bool { return strings.EqualFold(other.Name, name) })
	}
	if c.Name != "" && isTaken(c.Name) {
		return "", tree.Hint(fmt.Errorf("the library has another collection called %s", c.Name), "give another --name")
	}
	base := filepath.Base(c.Source)
	longer := filepath.Base(filepath.Dir(c.Source)) + "/" + base
	if u, err := site.Parse(c.Source); err == nil {
		base, longer = u.Host, strings.TrimSuffix(u.Host+u.Path, "/")
	}
	name := cmp.Or(c.Name, base)
	for number := 1; isTaken(name); number++ {
		if name = longer; number > 1 {
			name += "-" + strconv.Itoa(number)
		}
	}
	return name, nil
}

// Update reads what has changed in the collections that chosen accepts. Without fetch, a
// site is read from its copy. A collection that fails stays as it was, and the rest go on.
func (c Collector) Update(ctx context.Context, chosen func(library.Collection) bool, fetch bool) (reports []Report, err error) {
	err = c.update(ctx, func(r *run) error {
		reports = []Report{}
		for _, collection := range r.Collections {
			if !chosen(collection) {
				continue
			}
			report, err := r.sync(collection, fetch)
			if failure, ok := errors.AsType[sourceError](err); ok && ctx.Err() == nil {
				report.Failure = failure.Error()
			} else if err != nil {
				return err
			}
			reports = append(reports, report)
		}
		return nil
	})
	return reports, err
}

// Remove takes a collection out of the library. Its files stay.
func (c Collector) Remove(ctx context.Context, removed library.Collection) error {
	return c.update(ctx, func(r *run) error {
		r.Collections = slices.DeleteFunc(r.Collections, func(other library.Collection) bool { return other.ID() == removed.ID() })
		return nil
	})
}

// Mend indexes again what the index lacks or has damaged, and fetches nothing.
func (c Collector) Mend(ctx context.Context) error {
	return cmp.Or(library.DiscardIfDamaged(ctx, c.Home), c.update(ctx, func(*run) error { return nil }))
}

// Fetch returns one page of the web as Markdown, and keeps nothing.
func (c Collector) Fetch(ctx context.Context, address string, allowPrivate bool) (source, text string, err error) {
	u, err := site.Parse(address)
	if err != nil {
		return "", "", err
	}
	reply, err := site.NewClient(u, allowPrivate).Get(ctx, u)
	if err != nil {
		return "", "", fmt.Errorf("%s: %w", u, err)
	}
	parser := c.parser()
	defer parser.Close()
	if text, err = parser.Markdown(ctx, reply.URL, reply.MediaType, reply.Body); err != nil {
		return "", "", fmt.Errorf("%s %w", reply.URL, err)
	}
	return reply.URL.String(), text, nil
}

func (c Collector) parser() *document.Parser {
	return &document.Parser{Cache: c.Home.Cache("pdf"), Describe: c.Describe}
}

// A run is one turn at the library.
type run struct {
	Collector
	*library.Writer
	ctx    context.Context
	parser *document.Parser
}

// A sourceError is the failure of one collection's source, and not of the library.
type sourceError struct{ error }

func (e sourceError) Unwrap() error { return e.error }

// update runs change, and then indexes the collections that the index has lost.
func (c Collector) update(ctx context.Context, change func(*run) error) error {
	if c.Progress == nil {
		c.Progress = func(int64, int64) {}
	}
	parser := c.parser()
	defer parser.Close()
	return library.Update(ctx, c.Home, func(w *library.Writer) error {
		r := &run{c, w, ctx, parser}
		if err := change(r); err != nil {
			return err
		}
		for _, collection := range r.Collections {
			if r.Has(collection) {
				continue
			}
			_, err := r.sync(collection, false)
			if _, ok := errors.AsType[sourceError](err); ok && ctx.Err() == nil { // it is empty until its source is back
				_, err = r.Sync(collection, nil, nil, c.Progress)
			}
			if err != nil {
				return err
			}
		}
		copies, _ := os.ReadDir(c.Home.Library("sites"))
		for _, entry := range copies {
			if !slices.ContainsFunc(r.Collections, func(c library.Collection) bool { return c.ID() == entry.Name() }) {
				_ = os.RemoveAll(c.Home.Library("sites", entry.Name())) // the next run tries again
			}
		}
		return nil
	})
}

func (r *run) sync(c library.Collection, fetch bool) (Report, error) {
	if library.IsURL(c.Source) {
		return r.syncSite(c, fetch)
	}
	return r.syncFiles(c)
}

// takes reports whether a collection's patterns let a path in. As in .gitignore,
// one without a slash matches at any depth, and one that matches a folder matches all in it.
func takes(c library.Collection, name string) bool {
	matches := func(pattern string) bool {
		if pattern = strings.TrimSuffix(pattern, "/"); !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		pattern = strings.ToLower(strings.TrimPrefix(path.Clean(pattern), "/"))
		return doublestar.MatchUnvalidated(pattern, strings.ToLower(name)) || doublestar.MatchUnvalidated(pattern+"/**", strings.ToLower(name))
	}
	return (len(c.Include) == 0 || slices.ContainsFunc(c.Include, matches)) && !slices.ContainsFunc(c.Exclude, matches)
}
