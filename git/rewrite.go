package git

import (
	"cmp"
	"context"
	"os"
	"path"
	"slices"
	"sort"

	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// A Rewriter says what of history stays.
type Rewriter struct {
	// File returns the blob that a path is to hold, or none. It is asked once for each version of each path.
	File func(path string, blob ID) (ID, error)
	// Name, if set, returns the new name within its folder of a file that stays.
	Name func(path string) string
	// Message returns a commit's new message.
	Message func(message string) string
	// Known has the commits whose new versions exist already.
	Known map[ID]ID
}

// Revisions returns the commits that arguments of "git rev-list" choose, parents first.
func (r *Repo) Revisions(ctx context.Context, args ...string) ([]ID, error) {
	out, err := r.Output(ctx, slices.Concat([]string{"rev-list", "--topo-order", "--reverse"}, args, []string{"--"})...)
	var commits []ID
	for _, line := range records(out, "\n") {
		commits = append(commits, ID(line))
	}
	return commits, err
}

// Rewrite prepares new versions of commits, which come parents first, and returns
// the new id of each that has changed. Authors and dates stay, and signatures go.
func (o *Objects) Rewrite(commits []ID, rewriter Rewriter) (map[ID]ID, error) {
	moved := map[ID]ID{}
	w := &rewriting{o, rewriter, map[version]ID{}}
	for _, id := range commits {
		if known := rewriter.Known[id]; known != "" {
			moved[id] = known
			continue
		}
		var commit object.Commit
		if err := o.decode(id, &commit); err != nil {
			return nil, err
		}
		tree, err := w.tree("", ID(commit.TreeHash.String()))
		if err == nil && tree == "" {
			tree, err = o.add(&object.Tree{})
		}
		if err != nil {
			return nil, err
		}
		next := object.Commit{Author: commit.Author, Committer: commit.Committer, TreeHash: tree.hash(), Message: rewriter.Message(commit.Message)}
		for _, parent := range commit.ParentHashes {
			next.ParentHashes = append(next.ParentHashes, cmp.Or(moved[ID(parent.String())], ID(parent.String())).hash())
		}
		if next.TreeHash != commit.TreeHash || next.Message != commit.Message || !slices.Equal(next.ParentHashes, commit.ParentHashes) {
			if moved[id], err = o.add(&next); err != nil {
				return nil, err
			}
		}
	}
	return moved, nil
}

type version struct {
	path string
	id   ID
}

type rewriting struct {
	*Objects
	Rewriter
	done map[version]ID
}

func (w *rewriting) tree(dir string, id ID) (ID, error) {
	var tree object.Tree // not through entries, which would keep every version in memory
	if err := w.decode(id, &tree); err != nil {
		return "", err
	}
	var entries []object.TreeEntry
	for _, entry := range tree.Entries {
		was := version{path.Join(dir, entry.Name), ID(entry.Hash.String())}
		now, known := w.done[was]
		if !known {
			var err error
			if now = was.id; entry.Mode == filemode.Dir {
				now, err = w.tree(was.path, was.id)
			} else if entry.Mode != filemode.Submodule {
				now, err = w.File(was.path, was.id)
			}
			if w.done[was] = now; err != nil {
				return "", err
			}
		}
		if entry.Mode.IsFile() && now != "" && w.Name != nil {
			entry.Name = w.Name(was.path)
		}
		if entry.Hash = now.hash(); now != "" {
			entries = append(entries, entry)
		}
	}
	switch {
	case len(entries) == 0:
		return "", nil
	case slices.Equal(entries, tree.Entries):
		return id, nil
	}
	sort.Stable(object.TreeEntrySorter(entries))
	return w.add(&object.Tree{Entries: slices.CompactFunc(entries, func(a, b object.TreeEntry) bool { return a.Name == b.Name })})
}

// Expunge deletes from an Own repository all that no ref leads to any longer,
// and what git keeps for finding it again.
func (r *Repo) Expunge(ctx context.Context) error {
	for _, name := range []string{"ORIG_HEAD", "FETCH_HEAD", "AUTO_MERGE", "COMMIT_EDITMSG", "MERGE_MSG", "logs", "objects/info/commit-graph", "objects/info/commit-graphs"} {
		if err := os.RemoveAll(r.gitPath(name)); err != nil {
			return err
		}
	}
	for _, args := range [][]string{
		{"read-tree", "-m", "HEAD"}, // which drops the old trees that the index has cached
		{"repack", "-a", "-d", "-f", "-q"},
		{"prune", "--expire=now"},
	} {
		if _, err := r.Output(ctx, args...); err != nil {
			return err
		}
	}
	return nil
}
