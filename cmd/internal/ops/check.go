package ops

import (
	"context"
	"os"
	"path/filepath"

	"git-docmancer/hooks/check"
	"git-docmancer/tree/project"
)

// Check examines the project's team notes and instruction files.
func (w *Workspace) Check(ctx context.Context, request check.Request) (check.Report, error) {
	request.Checkout = w.Checkout
	if index := os.Getenv("GIT_INDEX_FILE"); index != "" { // as Git gives it to a hook, which starts at the top
		if !filepath.IsAbs(index) {
			index = filepath.Join(w.Root, index)
		}
		if dir, _ := project.Existing(filepath.Dir(index)); dir == w.GitDir {
			request.Index = index
		}
	}
	return check.Run(ctx, request)
}
