package ops

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"git-docmancer/journal"
	"git-docmancer/tree"
	"git-docmancer/tree/project"
	"git-docmancer/tree/recall"
)

// Bounds on one import.
const (
	maxImportFiles = 50_000
	maxImportSize  = 256 << 20
)

// An ImportReport says what became of each file.
type ImportReport struct {
	Imported bool               `json:"imported"` // false in a dry run
	Project  string             `json:"project"`
	Count    int                `json:"count"`
	Results  []journal.Imported `json:"results"`
	Problems []tree.Problem     `json:"-"`
}

// Import copies Markdown files, and those below folders, into the inbox of the project or of a scope.
func (w *Workspace) Import(ctx context.Context, scope string, paths []string) (report ImportReport, err error) {
	found := importFiles{seen: map[string]bool{}}
	for _, name := range paths {
		if err := found.collect(name, w.Home); err != nil {
			return ImportReport{}, err
		}
	}
	if len(found.files)+len(found.skipped) == 0 {
		return ImportReport{}, errors.New("there is no Markdown file to import")
	}
	var p project.Project
	err = w.read(ctx, Reach{Scope: scope}, func(reader *recall.Reader, reach recall.Reach) error {
		p, err = w.projectFor(ctx, reader, reach)
		return err
	})
	if err != nil {
		return report, err
	}
	if report.Imported = !w.DryRun; p.ID != "" {
		report.Project = w.Top()
	}
	report.Results, report.Problems, err = w.store().Import(ctx, p, found.files)
	report.Results = append(report.Results, found.skipped...)
	report.Count = len(report.Results)
	return report, err
}

type importFiles struct {
	files   []journal.Import
	skipped []journal.Imported
	seen    map[string]bool
	size    int
}

func (f *importFiles) collect(name string, home tree.Home) error {
	root, err := filepath.Abs(tree.Untilde(name))
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err != nil {
		return fmt.Errorf("import %s: %s", name, tree.NewProblem(name, err).Cause)
	}
	store, _ := project.Existing(home.Tree())
	if _, inside := tree.Within(store, root); inside && home.HasStore() {
		return fmt.Errorf("%s is in the store already", name)
	}
	return filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		isMarkdown := slices.Contains([]string{".md", ".markdown"}, strings.ToLower(filepath.Ext(file)))
		switch {
		case isMarkdown && len(f.files) >= maxImportFiles || f.size > maxImportSize:
			return tree.Hint(fmt.Errorf("that is more than %d files or %d MiB", maxImportFiles, maxImportSize>>20), "import a part at a time")
		case err != nil:
			f.skip(file, err)
		case entry.IsDir() && file != root && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules" || file == store):
			return fs.SkipDir
		case file == root && !entry.IsDir() && !isMarkdown:
			return fmt.Errorf("%s is no Markdown file", name)
		case !entry.IsDir() && isMarkdown:
			inner, _ := tree.Within(filepath.Dir(root), file)
			f.read(file, strings.TrimLeft(inner, "."))
		}
		return nil
	})
}

func (f *importFiles) read(file, name string) {
	if f.seen[file] {
		return
	}
	data, err := tree.ReadNoteFile(file)
	if f.seen[file] = true; err != nil {
		f.skip(file, err)
		return
	}
	f.files, f.size = append(f.files, journal.Import{Source: tree.Tilde(file), Name: name, Data: data}), f.size+len(data)
}

func (f *importFiles) skip(file string, err error) {
	problem := tree.NewProblem(file, err)
	f.skipped = append(f.skipped, journal.Imported{Source: problem.Path, Status: journal.SkippedImport, Cause: problem.Cause})
}
