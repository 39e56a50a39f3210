package git

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A Remote is another repository, reached with the user's own settings and credentials.
type Remote struct {
	repo *Repo
	url  string
}

// Remote addresses a URL from an Own repository. Git may ask for a password only if prompt is set.
func (r *Repo) Remote(url string, prompt bool) Remote {
	open := *r
	open.linger = 5 * time.Second // an ssh may outlive its git
	open.env = slices.DeleteFunc(slices.Clone(r.env), func(variable string) bool { return strings.HasPrefix(variable, "GIT_CONFIG_") })
	if !prompt {
		open.env = append(open.env, "GCM_INTERACTIVE=never")
	} else {
		open.env = append(open.env, "GIT_TERMINAL_PROMPT="+cmp.Or(os.Getenv("GIT_TERMINAL_PROMPT"), "1"))
	}
	return Remote{&open, url}
}

// Branches returns the remote's by full name.
func (r Remote) Branches(ctx context.Context) (map[string]ID, error) {
	out, err := r.repo.Output(ctx, "ls-remote", "--heads", "--", r.url)
	refs := map[string]ID{}
	for _, line := range records(out, "\n") {
		id, name, _ := strings.Cut(line, "\t")
		refs[name] = ID(id)
	}
	return refs, err
}

// Fetch gets the objects of a refspec. One without a destination moves no ref.
func (r Remote) Fetch(ctx context.Context, refspec string) error {
	_, err := r.repo.Output(ctx, "fetch", "--quiet", "--no-tags", "--no-prune", "--no-recurse-submodules", "--no-write-fetch-head",
		"--no-auto-maintenance", "--no-write-commit-graph", "--refmap=", "--", r.url, refspec)
	return err
}

// Push moves one of the remote's refs, to any commit, if it still is where it is expected.
func (r Remote) Push(ctx context.Context, update RefUpdate) error {
	_, err := r.repo.Output(ctx, "push", "--quiet", "--no-verify", "--no-follow-tags", "--no-signed", "--recurse-submodules=no",
		"--force-with-lease="+update.Ref+":"+string(update.Old), "--", r.url, string(update.New)+":"+update.Ref)
	return err
}

// Quarantine returns an Own repository that keeps its new objects apart, in an empty folder.
func (r *Repo) Quarantine(dir string) (*Repo, error) {
	apart := *r
	apart.env = append(slices.Clone(r.env), "GIT_OBJECT_DIRECTORY="+dir)
	return &apart, errors.Join(os.RemoveAll(dir), WriteFile(filepath.Join(dir, "info", "alternates"), []byte(r.gitPath("objects")+"\n")))
}
