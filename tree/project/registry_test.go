package project

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"git-docmancer/git/gittest"
	"git-docmancer/tree"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A machine is a folder of checkouts, and the home that records them.
type machine struct {
	t    *testing.T
	dir  string
	home tree.Home
}

// newMachine starts with the repository "shop", which has two commits and a remote.
func newMachine(t *testing.T) machine {
	m := machine{t, gittest.TempDir(t), tree.Home(t.TempDir())}
	m.git("init shop", "-C shop commit --allow-empty -m One", "-C shop commit --allow-empty -m Two", "-C shop remote add origin git@example.com:acme/shop.git")
	return m
}

func (m machine) git(commands ...string) {
	m.t.Helper()
	for _, command := range commands {
		gittest.Git(m.t, m.dir, strings.Fields(command)...)
	}
}

func (m machine) locate(folder string) (*Registry, Location) {
	at, err := Locate(m.t.Context(), filepath.Join(m.dir, folder))
	check(m.t, err)
	registry, err := Load(m.home)
	check(m.t, err)
	return registry, at
}

func (m machine) add(folder string, s Sighting) Project {
	var registry *Registry
	registry, s.Location = m.locate(folder)
	p, err := registry.Add(m.t.Context(), s, nil)
	check(m.t, err)
	return p
}

func (m machine) find(folder string, stored ...Project) string {
	registry, at := m.locate(folder)
	p, _, err := registry.Find(m.t.Context(), at, stored)
	check(m.t, err)
	return p.ID
}

func TestIdentity(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	shop := m.add("shop", Sighting{})
	for _, c := range []struct {
		name, folder string
		same         bool
		commands     string
	}{
		{"a linked work tree", "fix", true, "-C shop worktree add ../fix"},
		{"a deleted folder inside", "shop/gone/deep", true, ""},
		{"a clone by another URL", "second", true, "clone shop second; -C second remote set-url origin https://example.com/Acme/shop"},
		{"a fork", "fork", true, "clone shop fork; -C fork remote set-url origin git@example.com:me/shop; -C fork remote add up git@example.com:acme/shop"},
		{"a local clone", "local", true, "clone shop local"},
		{"a shallow clone", "thin", true, "clone --no-local --depth=1 shop thin; -C thin remote set-url origin git@example.com:acme/shop"},
		{"a shallow clone without a remote", "cut", false, "clone --no-local --depth=1 shop cut"},
		{"one made from it as a template", "cafe", false, "clone shop cafe; -C cafe remote set-url origin git@example.com:acme/cafe"},
		{"a local clone that could be of either", "either", false, "clone shop either"},
		{"one of the same name", "other/shop", false, "init other/shop; -C other/shop commit --allow-empty -m Other"},
		{"one inside it", "shop/vendor", false, "init shop/vendor"},
		{"a folder outside any", "other", false, ""},
		{"a folder that is gone and unknown", "never/shop", false, ""},
	} {
		if c.commands != "" {
			m.git(strings.Split(c.commands, ";")...)
		}
		found, added := m.find(c.folder), m.add(c.folder, Sighting{})
		if (found == shop.ID) != c.same || (added.ID == shop.ID) != c.same || added.ID == "" || m.find(c.folder) != added.ID {
			t.Errorf("%s was found as %q and added as %q; shop is %q", c.name, found, added.ID, shop.ID)
		}
	}
}

func TestShallowBoundariesAreNoRoots(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.git("clone --no-local --depth=1 shop a", "clone --no-local --depth=1 shop b")
	if a, b := m.add("a", Sighting{}), m.add("b", Sighting{}); a.ID == b.ID || a.Root != "" {
		t.Errorf("got %v and %v", a, b)
	}
}

func TestNames(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.git("-C shop worktree add ../fix", "clone --bare shop cafe.git", "-C cafe.git worktree add ../main", "clone --bare shop bar/.bare", "-C bar/.bare worktree add ../main")
	for folder, want := range map[string]string{"fix": "shop", "main": "cafe", "bar/main": "bar", "My Notes": "my-notes"} {
		if got := m.add(folder, Sighting{DryRun: true}); got.Name != want {
			t.Errorf("%s is named %s, want %s", folder, got.Name, want)
		}
	}
	if entries, _ := os.ReadDir(string(m.home)); len(entries) > 0 {
		t.Errorf("a dry run wrote %v", entries)
	}
}

func TestAProjectOutlivesItsFolder(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.git("-C shop worktree add ../fix", "init shop/vendor")
	for _, folder := range []string{"shop/vendor", "fix"} {
		p := m.add(folder, Sighting{})
		m.add("shop", Sighting{})
		check(t, os.RemoveAll(filepath.Join(m.dir, folder)))
		if m.find(folder) != p.ID || m.find(folder+"/src") != p.ID {
			t.Errorf("%s is no longer %s", folder, p.ID)
		}
	}
	shop := m.add("shop", Sighting{})
	check(t, os.Rename(filepath.Join(m.dir, "shop"), filepath.Join(m.dir, "moved")))
	if m.find("moved") != shop.ID || m.add("never", Sighting{Remote: "https://example.com/acme/shop"}).ID != shop.ID {
		t.Error("the remote was not recognised")
	}
	if other := newMachine(t); other.find("shop", shop) != shop.ID {
		t.Error("another machine does not find the project in the store")
	}
}

func TestAPlainFolder(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	gittest.Write(t, m.dir, "plain/sub/file", "")
	plain := m.add("plain", Sighting{})
	if m.find("plain/sub") != "" {
		t.Error("a session's folder holds those below it")
	}
	if m.add("plain", Sighting{Pointed: true}); m.find("plain/sub") != plain.ID {
		t.Error("a folder that the user named does not hold those below it")
	}
	if m.git("init plain"); m.add("plain/sub", Sighting{}).ID != plain.ID {
		t.Error("git init made it another project")
	}
}

func TestARepositoryOfTheHomeIsNoProject(t *testing.T) {
	home := gittest.Isolate(t)
	gittest.Git(t, home, "init")
	gittest.Write(t, home, "notes/file", "")
	if at, err := Locate(t.Context(), filepath.Join(home, "notes")); at.Root != "" || err != nil {
		t.Errorf("Locate = %+v, %v", at, err)
	}
}

func TestFirstRunsMintOneID(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	var ids [4]string
	var runs sync.WaitGroup
	for i := range ids {
		runs.Go(func() { ids[i] = m.add("shop", Sighting{}).ID })
	}
	runs.Wait()
	if id := m.find("shop"); ids != [4]string{id, id, id, id} {
		t.Errorf("ids = %q", ids)
	}
}
