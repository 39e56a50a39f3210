package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"git-docmancer/git"
	"git-docmancer/harvest/collect"
	"git-docmancer/tree"
	"git-docmancer/tree/library"
)

// MaxUpload is the size in bytes of the largest file that is uploaded.
const MaxUpload = 256 << 20

// Uploads returns the folder of the files that the library holds itself. They are the only ones that it changes.
func (l Library) Uploads() string { return filepath.Join(library.Folder(l.Home), "uploads") }

// changeUploads runs change in that folder, and then indexes it.
func (l Library) changeUploads(ctx context.Context, change func(*os.Root) error, names ...string) (collect.Report, error) {
	for _, name := range names {
		if !fs.ValidPath(name) || strings.HasPrefix(name, ".") || strings.Contains(name, "/.") {
			return collect.Report{}, Usagef("%q is no path such as specs/api.pdf", name)
		}
	}
	if err := os.MkdirAll(l.Uploads(), 0o700); err != nil {
		return collect.Report{}, err
	}
	root, err := os.OpenRoot(l.Uploads())
	if err != nil {
		return collect.Report{}, err
	}
	defer root.Close()
	if err := change(root); err != nil {
		return collect.Report{}, err
	}
	return l.Add(ctx, library.Collection{Source: l.Uploads()}, "")
}

func mustBeFree(root *os.Root, name string) error {
	if _, err := root.Lstat(name); !errors.Is(err, fs.ErrNotExist) {
		return tree.Hint(fmt.Errorf("the library has %s already", name), "choose another name, or delete that one first")
	}
	return nil
}

// Upload keeps a new file. One that cannot be indexed is not kept.
func (l Library) Upload(ctx context.Context, name string, data []byte) error {
	if len(data) == 0 {
		return Usagef("%s is empty", name)
	}
	report, err := l.changeUploads(ctx, func(root *os.Root) error {
		if err := mustBeFree(root, name); err != nil {
			return err
		}
		return git.WriteShared(root, name, data)
	}, name)
	if err != nil {
		return err
	}
	source := filepath.Join(l.Uploads(), name)
	if _, err := l.Read(ctx, source, false); err == nil {
		return nil
	}
	cause := "is of no format that the library reads"
	for _, problem := range report.Problems {
		if problem.Path == tree.Tilde(source) {
			cause = problem.Cause
		}
	}
	return errors.Join(fmt.Errorf("%s %s", name, cause), l.DeleteUpload(ctx, name))
}

// MoveUpload gives a file another name or folder.
func (l Library) MoveUpload(ctx context.Context, from, to string) error {
	if !strings.EqualFold(path.Ext(from), path.Ext(to)) {
		return Usagef("keep the ending %s, which tells the format", path.Ext(from))
	}
	_, err := l.changeUploads(ctx, func(root *os.Root) error {
		if err := cmp.Or(mustBeFree(root, to), root.MkdirAll(path.Dir(to), 0o700)); err != nil {
			return err
		}
		return root.Rename(from, to)
	}, from, to)
	return err
}

// DeleteUpload deletes a file.
func (l Library) DeleteUpload(ctx context.Context, name string) error {
	_, err := l.changeUploads(ctx, func(root *os.Root) error { return root.Remove(name) }, name)
	return err
}
