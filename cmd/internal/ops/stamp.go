package ops

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"

	"git-docmancer/tree"
	"git-docmancer/tree/team"
)

// Stamp changes when what the workspace sees does, whoever changed it. It runs git only in a sparse checkout.
func (w *Workspace) Stamp(ctx context.Context) string {
	var stamps []byte
	for _, pattern := range []string{"tree/.git/packed-refs", "tree/.git/refs/heads", "tree/.git/refs/heads/proposal", "cache/index/*", "cache/library", "state/receipts/*"} {
		names, _ := fs.Glob(os.DirFS(string(w.Home)), pattern) // the patterns are sound
		for _, name := range names {
			if info, err := os.Stat(filepath.Join(string(w.Home), name)); err == nil {
				stamps = append(stamps, tree.Stamp(info)...)
			}
		}
	}
	if checkout, err := team.Open(ctx, w.Home, w.Location); err == nil {
		defer checkout.Close()
		for _, file := range checkout.Files {
			stamps = append(stamps, file.Path+file.Stamp...)
		}
	}
	return tree.ContentHash(stamps)
}
