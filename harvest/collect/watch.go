package collect

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"

	"git-docmancer/tree"
	"git-docmancer/tree/library"
)

// settleTime is how long after a change the files are read: a save or a checkout is many changes.
const settleTime = 300 * time.Millisecond

// Watch keeps the files and folders that chosen accepts current until ctx ends, those
// that are added meanwhile too. It tells what each pass did. Sites are left alone.
func (c Collector) Watch(ctx context.Context, chosen func(library.Collection) bool, tell func([]Report)) error {
	watcher, err := fsnotify.NewWatcher()
	if err == nil {
		defer watcher.Close()
		err = errors.Join(os.MkdirAll(c.Home.Library(), 0o700), watcher.Add(c.Home.Library()))
	}
	if err != nil {
		return watchError(err)
	}
	watched, due := map[string]bool{}, time.After(0)
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-watcher.Errors: //nolint:errcheck // events were lost, and a pass finds what they were
		case event := <-watcher.Events:
			if info, err := os.Lstat(event.Name); err != nil {
				delete(watched, event.Name)
			} else if info.IsDir() && event.Has(fsnotify.Create) && !slices.Contains(installed, info.Name()) {
				_ = watcher.Add(event.Name) // it is still empty; once it holds a file, a failure is told
			}
		case <-due:
			due = nil
			reports, err := c.Update(ctx, func(c library.Collection) bool { return !library.IsURL(c.Source) && chosen(c) }, false)
			if ctx.Err() != nil {
				return nil
			}
			isWider, addErr := watchAll(watcher, watched, reports)
			if err = errors.Join(err, addErr); err != nil {
				return err
			}
			if tell(reports); !isWider { // otherwise something may have changed there unseen
				continue
			}
		}
		if due == nil {
			due = time.After(settleTime)
		}
	}
}

// watchAll watches the folders of collections, and reports whether any is new.
func watchAll(watcher *fsnotify.Watcher, watched map[string]bool, reports []Report) (isWider bool, err error) {
	for _, report := range reports {
		folders, top := report.folders, report.Source
		if len(folders) == 0 {
			top = filepath.Dir(top)
			folders = []string{top}
		}
		for _, dir := range folders {
			for ; !watched[dir] && len(dir) >= len(top); dir = filepath.Dir(dir) {
				if err := watcher.Add(dir); err == nil {
					watched[dir], isWider = true, true
				} else if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
					break
				} else {
					return false, watchError(err)
				}
			}
		}
	}
	return isWider, nil
}

func watchError(err error) error {
	return tree.Hint(fmt.Errorf("watch the folders: %w", err), `raise the system's limit on watches, or run "git docmancer docs update" instead`)
}
