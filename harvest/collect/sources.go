package collect

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-docmancer/git"
	"git-docmancer/harvest/internal/document"
	"git-docmancer/harvest/internal/site"
	"git-docmancer/tree"
	"git-docmancer/tree/library"
)

// installed are the folders that nobody means to add with the one above them, though no .gitignore says so.
var installed = []string{"node_modules", ".venv", "__pycache__"}

func (r *run) syncFiles(c library.Collection) (report Report, err error) {
	report.Collection = c
	info, err := os.Stat(c.Source)
	if err != nil {
		return report, sourceError{errors.New(tree.Tilde(c.Source) + ": " + tree.NewProblem(c.Source, err).Cause)}
	}
	root, entries := filepath.Dir(c.Source), []library.Entry{{Source: c.Source, Stamp: tree.Stamp(info)}}
	if info.IsDir() {
		root = c.Source
		if entries, report.folders, err = r.list(c); err != nil {
			return report, sourceError{err}
		}
	}
	report.Change, err = r.Sync(c, entries, func(e library.Entry) (library.Outline, error) { return r.readFile(root, e.Source) }, r.Progress)
	return report, err
}

// list returns the documents of a folder, and the folders within it that hold any file.
func (r *run) list(c library.Collection) (entries []library.Entry, folders []string, err error) {
	names, err := git.Unignored(r.ctx, c.Source, installed...)
	folders = []string{c.Source}
	for _, name := range names {
		path := filepath.Join(c.Source, name)
		if _, isOurs := tree.Within(r.Home.Cache(), path); isOurs {
			continue
		}
		if dir := filepath.Dir(path); dir != folders[len(folders)-1] {
			folders = append(folders, dir)
		}
		if base := filepath.Base(name); document.Type(name, "") == "" || !takes(c, name) || strings.HasPrefix(base, "~$") || strings.HasPrefix(base, "._") {
			continue // the last two are what Office and macOS put beside a file
		}
		info, err := os.Lstat(path)
		if errors.Is(err, fs.ErrNotExist) || err == nil && info.Mode()&fs.ModeSymlink != 0 && leadsWithin(c.Source, path) {
			continue
		}
		if err == nil && info.Size() == 0 && library.IsCode(document.Type(name, "")) { // such as __init__.py
			continue
		}
		entry := library.Entry{Source: strings.ToValidUTF8(path, "\ufffd")}
		if err == nil { // otherwise reading it tells why
			entry.Stamp = tree.Stamp(info)
		}
		entries = append(entries, entry)
	}
	return entries, folders, err
}

func leadsWithin(root, link string) bool {
	target, err := filepath.EvalSymlinks(link)
	_, inside := tree.Within(root, target)
	return err == nil && inside
}

func (r *run) readFile(root, path string) (library.Outline, error) {
	info, err := os.Lstat(path)
	switch {
	case err != nil && strings.Contains(path, "\ufffd"):
		err = errors.New("has a name that is not UTF-8; rename it")
	case err != nil:
	case info.Mode()&fs.ModeSymlink != 0: // a stranger's repository could point it at any file
		err = errors.New("is a link that leads out of " + tree.Tilde(root) + "; add its target instead")
	case !info.Mode().IsRegular():
		err = errors.New("is not a regular file")
	}
	if err != nil {
		return library.Outline{}, err
	}
	return r.parser.ParseFile(r.ctx, path, path, "")
}

func (r *run) syncSite(c library.Collection, fetch bool) (report Report, err error) {
	report.Collection = c
	copied := site.Copy(r.Home.Library("sites", c.ID()))
	start, err := site.Parse(c.Source)
	if err == nil && fetch {
		report.Stopped, err = copied.Refresh(r.ctx, site.Request{
			Start: start, MaxPages: c.MaxPages, AllowPrivate: c.AllowPrivate, Progress: r.Progress,
			Takes: func(path string) bool { return takes(c, path) },
		})
	}
	if err != nil {
		return report, sourceError{err}
	}
	pages := map[string]site.Page{}
	var entries []library.Entry
	for _, p := range slices.Backward(copied.Pages()) {
		if _, found := pages[p.URL]; !found {
			pages[p.URL], entries = p, append(entries, library.Entry{Source: p.URL, Stamp: p.Hash + p.Cause})
		}
	}
	report.Change, err = r.Sync(c, entries, func(e library.Entry) (library.Outline, error) {
		p := pages[e.Source]
		u, err := url.Parse(p.URL)
		if err != nil || p.Cause != "" {
			return library.Outline{}, errors.New(p.Cause)
		}
		return r.parser.ParseFile(r.ctx, copied.Path(p), u.Path, p.MediaType)
	}, r.Progress)
	return report, err
}
