package git

import (
	"context"
	"errors"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
)

// A Checkout is a work tree, and the repository that its linked work trees share.
type Checkout struct{ Root, CommonDir, GitDir string }

// Checkout returns the work tree around the folder, or the zero value outside any.
func (r *Repo) Checkout(ctx context.Context) (Checkout, error) {
	out, err := r.Output(ctx, "rev-parse", "--path-format=absolute", "--show-toplevel", "--git-common-dir", "--git-dir")
	if failed, ok := errors.AsType[*Error](err); ok &&
		(strings.Contains(failed.Stderr, "not a git repository") || strings.Contains(failed.Stderr, "must be run in a work tree")) {
		return Checkout{}, nil
	}
	lines := records(out, "\n")
	if len(lines) != 3 {
		return Checkout{}, err
	}
	return Checkout{Root: filepath.Clean(lines[0]), CommonDir: filepath.Clean(lines[1]), GitDir: filepath.Clean(lines[2])}, err
}

// Remotes returns the remotes' URLs in the form of NormalizeURL, origin's first.
func (r *Repo) Remotes(ctx context.Context) ([]string, error) {
	settings, err := r.Config(ctx, `^remote\..*\.url$`)
	var origin, others []string
	for key, urls := range settings {
		if key == "remote.origin.url" {
			origin = []string{NormalizeURL(urls[0])}
		} else {
			others = append(others, NormalizeURL(urls[0]))
		}
	}
	slices.Sort(others)
	return append(origin, others...), err
}

// NormalizeURL reduces the spellings of one remote to "host/path", in lower case
// and without credentials, port or ".git". A local path keeps its case.
func NormalizeURL(remote string) string {
	host, path := "", remote
	if scheme, rest, found := strings.Cut(remote, "://"); found {
		host, path, _ = strings.Cut(rest, "/")
		if _, port, _ := strings.Cut(host, ":"); strings.Trim(port, "0123456789") != "" && host[0] != '[' && !strings.Contains(host, "@") {
			host, path, _ = strings.Cut(rest[strings.LastIndex(rest, "@")+1:], "/") // no port, but a password with a slash in it
		}
		host = (&url.URL{Host: host[strings.LastIndex(host, "@")+1:]}).Hostname()
		if path, _, _ = strings.Cut(path, "?"); scheme == "file" {
			path = "/" + path
		}
	} else if before, after, found := strings.Cut(remote, ":"); found && len(before) > 1 && !strings.Contains(before, "/") {
		host, path = before[strings.LastIndex(before, "@")+1:], after
	}
	path = strings.TrimRight(strings.TrimSuffix(strings.TrimRight(path, "/"), ".git"), "/")
	if host == "" {
		return path
	}
	return strings.ToLower(host + "/" + strings.TrimLeft(path, "/"))
}

// RootCommit returns the first commit on HEAD's first-parent line. There is
// none before the first commit, and none in a shallow clone, whose boundary only
// looks like one.
func (r *Repo) RootCommit(ctx context.Context) (ID, error) {
	shallow, err := r.Output(ctx, "rev-parse", "--is-shallow-repository")
	if err != nil || strings.TrimSpace(shallow) == "true" {
		return "", err
	}
	out, err := r.Output(ctx, "rev-list", "--ignore-missing", "--first-parent", "--max-parents=0", "HEAD", "--")
	return ID(strings.TrimSpace(out)), err
}

// TreeFiles lists the files and symbolic links of a commit: all, or those at or below paths.
func (r *Repo) TreeFiles(ctx context.Context, commit ID, paths ...string) ([]File, error) {
	out, err := r.Output(ctx, append([]string{"ls-tree", "-r", "-z", "--full-tree", string(commit), "--"}, paths...)...)
	var files []File
	for _, record := range records(out, "\x00") {
		info, path, _ := strings.Cut(record, "\t")
		if fields := strings.Fields(info); len(fields) == 3 && fields[1] == "blob" {
			files = append(files, File{Path: path, ID: ID(fields[2]), Symlink: fields[0] == "120000"})
		}
	}
	return files, err
}

// WorkFiles lists the paths in the index, and those that are neither there nor ignored.
func (r *Repo) WorkFiles(ctx context.Context) (tracked, untracked []string, err error) {
	out, err := r.Output(ctx, "ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard")
	for _, record := range records(out, "\x00") {
		if tag, path, _ := strings.Cut(record, " "); tag == "?" {
			untracked = append(untracked, path)
		} else {
			tracked = append(tracked, path)
		}
	}
	return tracked, untracked, err
}
