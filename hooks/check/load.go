package check

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"git-docmancer/git"
	"git-docmancer/harvest"
	"git-docmancer/tree"
	"git-docmancer/tree/markdown"
	"git-docmancer/tree/recall"
	"git-docmancer/tree/redact"
	"git-docmancer/tree/team"
)

// A document is a team note or an instruction file.
type document struct {
	path    string
	text    string
	flaw    error // why it has no text
	isNote  bool
	changed bool   // whether it is the check's business
	old     git.ID // its blob before the change
}

func isDocument(name string) bool { return team.IsNote(name) || harvest.IsInstructions(name) }

// lineOf returns the number of the line on which a passage starts, or 0.
func (d *document) lineOf(passage string) int {
	first, _, _ := strings.Cut(passage, "\n")
	at := strings.Index(d.text, first)
	if d.isNote { // and not its title
		at = strings.LastIndex(d.text, first)
	}
	if at < 0 {
		return 0
	}
	return 1 + strings.Count(d.text[:at], "\n")
}

// quote returns a line, without secrets.
func (d *document) quote(line int) string {
	lines := strings.Split(d.text, "\n")
	if line < 1 || line > len(lines) {
		return ""
	}
	return shorten(lines[line-1])
}

func shorten(text string) string {
	const longest = 160
	text, _ = redact.Text(strings.Join(strings.Fields(text), " "))
	return recall.Opening(text, longest)
}

func (d *document) note() *tree.Note {
	return &tree.Note{Path: d.path, Document: markdown.Parse(d.text)}
}

// load finds what has changed, and reads the documents unless none can be affected.
func (c *checker) load() error {
	if c.All {
		return c.loadWorkTree()
	}
	sides, err := c.sides()
	if err != nil {
		return err
	}
	var files []git.File
	var group errgroup.Group
	group.Go(func() (err error) {
		c.diff, err = c.repo.Differences(c.ctx, sides...)
		return err
	})
	group.Go(func() (err error) {
		files, err = c.list()
		return err
	})
	if err := group.Wait(); err != nil || !slices.ContainsFunc(c.diff, func(d git.Difference) bool { return d.From != "" || isDocument(d.To) }) {
		return err
	}
	changed := map[string]git.Difference{}
	for _, d := range c.diff {
		changed[d.To] = d
	}
	var blobs []git.ID
	c.paths = make([]string, len(files))
	for i, file := range files {
		if c.paths[i] = file.Path; !file.Symlink && isDocument(file.Path) {
			d, isChanged := changed[file.Path]
			c.documents, blobs = append(c.documents, &document{path: file.Path, changed: isChanged, old: d.Old}), append(blobs, file.ID)
		}
	}
	contents, err := c.objects.ReadAll(blobs, harvest.MaxFileSize)
	for i, data := range contents {
		c.documents[i].fill(data)
	}
	return err
}

// sides returns the arguments of "git diff".
func (c *checker) sides() ([]string, error) {
	if c.where = "--cached"; c.Range == "" {
		return []string{c.where}, nil
	}
	from, to, _ := strings.Cut(c.Range, "..")
	var commits [2]git.ID
	for i, name := range []string{cmp.Or(from, "HEAD"), cmp.Or(strings.TrimPrefix(to, "."), "HEAD")} {
		var err error
		if commits[i], err = c.repo.Resolve(c.ctx, name); commits[i] == "" {
			return nil, cmp.Or(err, tree.Hint(fmt.Errorf("the repository has no revision %q", name), "in CI, fetch the base branch too"))
		}
	}
	base, err := c.repo.MergeBase(c.ctx, commits[0], commits[1])
	c.where = string(commits[1])
	return []string{string(cmp.Or(base, commits[0])), c.where}, err // a shallow clone may not reach back to where they parted
}

func (c *checker) list() ([]git.File, error) {
	if c.Range != "" {
		return c.repo.TreeFiles(c.ctx, git.ID(c.where))
	}
	staged, err := c.repo.IndexFiles(c.ctx)
	files := make([]git.File, len(staged))
	for i, file := range staged {
		files[i] = file.File
	}
	return files, err
}

func (c *checker) loadWorkTree() error {
	c.where = "--untracked"
	staged, err := c.repo.IndexFiles(c.ctx)
	_, untracked, untrackedErr := c.repo.WorkFiles(c.ctx)
	for _, name := range untracked {
		staged = append(staged, git.IndexFile{File: git.File{Path: name}})
	}
	root, rootErr := os.OpenRoot(c.Root)
	if err = errors.Join(err, untrackedErr, rootErr); err != nil {
		return err
	}
	defer root.Close()
	for _, file := range slices.CompactFunc(staged, func(a, b git.IndexFile) bool { return a.Path == b.Path }) {
		info, err := root.Lstat(file.Path)
		if err != nil && !file.Absent {
			continue
		}
		if c.paths = append(c.paths, file.Path); file.Symlink || !isDocument(file.Path) {
			continue
		}
		var data []byte
		switch {
		case file.Absent:
			data, _ = c.objects.Read(file.ID)
		case !info.Mode().IsRegular():
			continue
		case info.Size() <= harvest.MaxFileSize:
			data, _ = root.ReadFile(file.Path)
		}
		c.documents = append(c.documents, &document{path: file.Path, changed: true})
		c.documents[len(c.documents)-1].fill(data)
	}
	return nil
}

func (d *document) fill(data []byte) {
	if d.isNote = team.IsNote(d.path); data == nil || d.isNote && len(data) > tree.MaxNoteSize {
		d.flaw = errors.New("is too large, or cannot be read")
		return
	}
	d.text, d.flaw = markdown.Decode(data)
}
