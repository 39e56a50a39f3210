package exchange

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"git-docmancer/git"
	"git-docmancer/tree"
	"git-docmancer/tree/evidence"
	"git-docmancer/tree/project"
	"git-docmancer/tree/redact"
)

// A Link is this machine's tie to a remote. It is no remote of the store's
// repository, where a plain "git push" would pass by encryption and purges.
type Link struct {
	URL       string    `json:"url"`
	Encrypted bool      `json:"encrypted"`
	Evidence  bool      `json:"evidence"`
	Synced    time.Time `json:"last_sync,omitzero"`
	Commit    git.ID    `json:"commit,omitempty"` // that the remote had then
	Failure   string    `json:"failure,omitempty"`
}

// state is the Link, and what keeps an encrypted remote honest.
type state struct {
	Link
	mark
	Seen []string                `json:"seen,omitempty"` // the parts whose evidence has been taken in
	Held map[evidence.Key]string `json:"held,omitempty"` // the stamps of the sessions that the remote has
}

func statePath(home tree.Home) string { return home.State("sync.json") }

func loadState(home tree.Home) (s state, err error) {
	data, err := os.ReadFile(statePath(home))
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	} else if err == nil {
		err = json.Unmarshal(data, &s)
	}
	if err != nil {
		return s, tree.Hint(fmt.Errorf("read %s: %w", statePath(home), err), "remove it, and sync with the URL again")
	}
	return s, nil
}

func (s state) save(home tree.Home) error { return git.WriteFile(statePath(home), tree.Record(s)) }

// LinkOf returns a home's link, with no credentials in its URL, or nil if it has none.
func LinkOf(home tree.Home) *Link {
	if s, err := loadState(home); err == nil && s.URL != "" {
		s.URL = shown(s.URL)
		return &s.Link
	}
	return nil
}

func shown(remote string) string {
	if parsed, err := url.Parse(remote); err == nil && strings.HasPrefix(parsed.Scheme, "http") {
		parsed.User = nil
		return parsed.String()
	}
	remote, _ = redact.Text(remote)
	return remote
}

// refuseProjects keeps personal memory out of every repository of a project that is known.
func refuseProjects(ctx context.Context, store *tree.Snapshot, home tree.Home, here project.Location, remote string) error {
	projects, err := project.All(store)
	registry, loadErr := project.Load(home)
	if err = cmp.Or(err, loadErr); err != nil {
		return err
	}
	checkouts := registry.Checkouts
	if _, isOurs := tree.Within(string(home), here.Root); here.Root != "" && !isOurs {
		remotes, err := git.Guest(here.Root).Remotes(ctx)
		if err != nil {
			return err
		}
		checkouts = append(checkouts, project.Checkout{Path: here.Root, CommonDir: here.CommonDir, Project: project.Project{Name: filepath.Base(here.Root), Remotes: remotes}})
	}
	for _, c := range checkouts {
		if projects = append(projects, c.Project); c.CommonDir != "" {
			projects = append(projects, project.Project{Name: c.Project.Name, Remotes: []string{git.NormalizeURL(c.Path), git.NormalizeURL(c.CommonDir)}})
		}
	}
	if at := slices.IndexFunc(projects, func(p project.Project) bool { return slices.Contains(p.Remotes, git.NormalizeURL(remote)) }); at >= 0 {
		return tree.Hint(fmt.Errorf("%s is a repository of the project %s", shown(remote), projects[at].Name),
			`sync to an empty, private repository; "git docmancer promote" shares notes with a team`)
	}
	return nil
}
