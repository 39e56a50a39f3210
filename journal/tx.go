package journal

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"strings"

	"git-docmancer/git"
	"git-docmancer/tree"
	"git-docmancer/tree/project"
	"git-docmancer/tree/recall"
)

// The trailers of our commits.
const (
	ActionTrailer  = tree.ActionTrailer
	NoteTrailer    = "Docmancer-Note"
	AgentTrailer   = "Docmancer-Agent"
	MachineTrailer = "Docmancer-Machine"
	HarvestTrailer = "Docmancer-Harvest" // the same on all merges of one
	undoesTrailer  = "Docmancer-Undoes"
	reasonTrailer  = "Docmancer-Reason"
	citesTrailer   = "Docmancer-Cites"
)

// Program is the committer of every change, so that none needs the user's identity.
var Program = git.Person{Name: "git docmancer", Email: "docmancer@localhost"}

// A Tx prepares commits in memory. Reading it shows main as the last of them left it.
type Tx struct {
	ctx   context.Context
	store Store
	repo  *git.Repo
	work  *git.WorkTree // nil in a dry run without a store
	main  *tree.Snapshot

	base     git.ID            // main when the transaction began
	edits    map[string]git.ID // for the next commit
	taken    map[string]git.ID // what the work tree held where it was looked at for the user's edits
	branches []git.RefUpdate
	projects []project.Project // nil until they are needed
	names    map[string]bool   // the paths in use in the folders of listed, in lower case
	listed   map[string]bool
	problems []tree.Problem

	notes  map[string]*opened // by id, for the next commit
	reader *recall.Reader     // of the base; nil until it is needed
}

func (s Store) begin(ctx context.Context, repo *git.Repo) (*Tx, error) {
	tip, err := s.Home.Tip(ctx)
	if err != nil {
		return nil, err
	}
	tx := &Tx{
		ctx: ctx, store: s, repo: repo, base: tip,
		edits: map[string]git.ID{}, taken: map[string]git.ID{}, names: map[string]bool{}, listed: map[string]bool{}, notes: map[string]*opened{},
	}
	if tx.work, err = repo.WorkTree(); err != nil && (!s.DryRun || !errors.Is(err, fs.ErrNotExist)) {
		return nil, err
	}
	objects := repo.Objects(ctx)
	if tx.main, err = tree.At(objects, tip); err != nil {
		tx.main = &tree.Snapshot{Objects: objects}
		tx.close()
		return nil, err
	}
	return tx, nil
}

func (tx *Tx) close() {
	tx.main.Objects.Close()
	if tx.work != nil {
		tx.work.Close()
	}
	if tx.reader != nil {
		tx.reader.Close()
	}
}

// Main returns the store as the transaction's commits leave it.
func (tx *Tx) Main() *tree.Snapshot { return tx.main }

// Tip returns the last commit of main, which may be one of the transaction's.
func (tx *Tx) Tip() git.ID { return tx.main.Commit }

// Base returns the commit that main had when the transaction began. Unlike Tip, git can see it.
func (tx *Tx) Base() git.ID { return tx.base }

// Home returns the store's home.
func (tx *Tx) Home() tree.Home { return tx.store.Home }

// Put sets a file in the next commit.
func (tx *Tx) Put(path string, data []byte) {
	tx.edits[path], tx.names[strings.ToLower(path)] = tx.main.Objects.AddBlob(data), true
}

// Delete removes a file in the next commit.
func (tx *Tx) Delete(path string) { tx.edits[path] = "" }

// Commit adds the edits so far to main, with merged as the second parent. With
// neither a change nor such a parent, there is no commit.
func (tx *Tx) Commit(author git.Person, message git.Message, merged git.ID) error {
	if err := tx.putNotes(); err != nil || len(tx.edits) == 0 && merged == "" {
		return err
	}
	objects := tx.main.Objects
	root, err := objects.EditTree(tx.main.Root, tx.edits)
	if clear(tx.edits); err != nil || root == tx.main.Root && merged == "" {
		return err
	}
	commit, err := objects.AddCommit(root, author, Program, message, tx.main.Commit, merged)
	tx.main = &tree.Snapshot{Objects: objects, Commit: commit, Root: root}
	return err
}

// MoveBranch moves a branch together with main.
func (tx *Tx) MoveBranch(update git.RefUpdate) { tx.branches = append(tx.branches, update) }

// User returns the author of the user's own changes.
func (tx *Tx) User() git.Person {
	return git.Person{Name: cmp.Or(tx.store.User.Name, "You"), Email: cmp.Or(tx.store.User.Email, "you@localhost")}
}

// FreePath returns a path in dir for a note, named after its title. It differs
// from every other in more than letter case, which some systems ignore.
func (tx *Tx) FreePath(dir, title, id string) (string, error) {
	stem := path.Join(dir, tree.Slug(title))
	for _, suffix := range []string{"", "-" + id[:min(len(id), 6)], "-" + id} {
		name := stem + suffix + ".md"
		if free, err := tx.reserve(name); err != nil || free && tree.IsNotePath(name) && !isSpecialName(name) {
			return name, err
		}
	}
	return stem + "-" + tree.NewID(8) + ".md", nil
}

// reserve takes a path for a new file, and reports whether it was free.
func (tx *Tx) reserve(name string) (bool, error) {
	if dir := path.Dir(name); !tx.listed[dir] {
		files, err := tx.main.Files(strings.TrimPrefix(dir, "."))
		if err != nil {
			return false, err
		}
		for _, file := range files {
			tx.names[strings.ToLower(file.Path)] = true
		}
		tx.listed[dir] = true
	}
	free := !tx.names[strings.ToLower(name)] && (tx.work == nil || tx.work.Holds(name, ""))
	tx.names[strings.ToLower(name)] = true
	return free, nil
}

// isSpecialName reports whether an agent that works in the store would load the file as instructions.
func isSpecialName(name string) bool {
	base := strings.ToLower(path.Base(name))
	return base == "claude.md" || base == "agents.md" || base == "gemini.md"
}
