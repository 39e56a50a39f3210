package check

import (
	"cmp"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"git-docmancer/git"
	"git-docmancer/tree/anchor"
)

// checkAgainstHistory finds the lines that cite what the repository had when they were
// written, and has no longer. What it never had may be an example, or made by a build.
func (c *checker) checkAgainstHistory() error {
	now := anchor.NewFiles(c.paths)
	var mentions []mention
	for _, d := range c.documents {
		mentions = append(mentions, d.mentions(func(string) bool { return true })...)
	}
	missing := anchor.Absent(c.ctx, c.Root, c.paths, symbolsOf(mentions))
	blames, byCommit := map[*document][]git.ID{}, map[git.ID][]mention{}
	for _, m := range mentions {
		if m.Symbol != "" && !missing[m.Symbol] || m.Path != "" && (len(now.Find(m.Path, m.folder)) > 0 || c.isOnDisk(m)) {
			continue
		}
		if _, asked := blames[m.document]; !asked {
			blames[m.document], _ = c.repo.Blame(c.ctx, m.path) // an untracked file has no history
		}
		if blame := blames[m.document]; m.line <= len(blame) {
			commit := cmp.Or(blame[m.line-1], "HEAD")
			byCommit[commit] = append(byCommit[commit], m)
		}
	}
	for _, commit := range slices.Sorted(maps.Keys(byCommit)) {
		if err := c.compareWith(commit, byCommit[commit], now); err != nil {
			return err
		}
	}
	return nil
}

// isOnDisk reports whether a cited path is there, though Git ignores it.
func (c *checker) isOnDisk(m mention) bool {
	return slices.ContainsFunc([]string{m.Path, path.Join(m.folder, m.Path), path.Join(path.Dir(m.path), m.Path)}, func(name string) bool {
		_, err := os.Lstat(filepath.Join(c.Root, name))
		return err == nil
	})
}

func (c *checker) compareWith(commit git.ID, mentions []mention, now *anchor.Files) error {
	files, err := c.repo.TreeFiles(c.ctx, commit)
	if err != nil {
		return err
	}
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.Path
	}
	then := anchor.NewFiles(paths)
	had, _ := c.repo.Words(c.ctx, string(commit), symbolsOf(mentions)) // a partial clone may lack the files
	for _, m := range mentions {
		if at := slices.IndexFunc(had[m.Symbol], anchor.IsCode); at >= 0 {
			c.reportGone(m, m.Symbol+" is no longer in the code; it was in "+had[m.Symbol][at])
		} else if was := then.Find(m.Path, m.folder); m.Path != "" && len(was) > 0 && !c.repo.Ignores(c.ctx, was[0]) {
			message := was[0] + " no longer exists"
			if moved := now.Find(path.Base(m.Path), ""); len(moved) == 1 && !slices.Contains(then.Find(path.Base(m.Path), ""), moved[0]) {
				message += "; there is now " + moved[0]
			}
			c.reportGone(m, message)
		}
	}
	return nil
}
