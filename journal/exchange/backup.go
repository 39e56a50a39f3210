package exchange

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"git-docmancer/git"
	"git-docmancer/journal"
	"git-docmancer/tree"
	"git-docmancer/tree/evidence"
	"git-docmancer/tree/project"
)

// A Backup describes one.
type Backup struct {
	File     string    `json:"file"`
	Created  time.Time `json:"created_at,omitzero"`
	Machine  string    `json:"machine"`
	Commit   git.ID    `json:"commit"`
	Notes    int       `json:"notes"`
	Sessions int       `json:"sessions"`

	Received *Received      `json:"restored,omitempty"`
	Problems []tree.Problem `json:"problems"`
}

// CreateBackup writes the store and the evidence to a new file. For a dry run it only counts.
func CreateBackup(ctx context.Context, here project.Place, keeper Keeper, file string, withEvidence, dryRun bool) (Backup, error) {
	home, b := here.Home, Backup{File: file, Machine: here.MachineName()}
	if _, err := os.Lstat(file); err == nil {
		return b, tree.Hint(fmt.Errorf("%s exists already", file), "name a new file")
	} else if !home.HasStore() {
		return b, tree.Hint(errors.New("there is no store to back up"), `"git docmancer harvest" makes one`)
	}
	in, err := openIntake(ctx, journal.Store{Home: home, User: here.User}, keeper)
	if err != nil {
		return b, err
	}
	defer in.close()
	refs, err := home.Repo().Refs(ctx, "refs/heads/")
	bundle, bundleErr := home.Repo().Bundle(ctx, refs, "")
	registry, loadErr := project.Load(home)
	if err = cmp.Or(err, bundleErr, loadErr, b.count(ctx, home.Repo(), refs[tree.Main])); err != nil {
		return b, err
	}
	sessions := evidence.All(home)
	if !withEvidence {
		sessions = func(func(*evidence.Session, error) bool) {}
	}
	var data bytes.Buffer
	label := Label{Machine: tree.Machine{ID: home.Machine(), Name: b.Machine}, Checkouts: registry.Checkouts}
	b.Problems = append([]tree.Problem{}, in.problems...)
	if b.Sessions, err = writeArchive(&data, label, bundle, sessions); err != nil || dryRun {
		return b, err
	}
	return b, git.WriteFile(file, data.Bytes())
}

func (b *Backup) count(ctx context.Context, repo *git.Repo, commit git.ID) error {
	objects := repo.Objects(ctx)
	defer objects.Close()
	store, err := tree.At(objects, commit)
	if err != nil {
		return err
	}
	if version, err := store.Read(tree.VersionPath); version == nil {
		return cmp.Or(err, errNoStore)
	}
	var outgoing Outgoing
	err = outgoing.count(store)
	b.Commit, b.Notes = commit, outgoing.Global
	for _, notes := range outgoing.Projects {
		b.Notes += notes
	}
	return err
}

// openBackup checks all of a file, and puts its objects into a repository.
func openBackup(ctx context.Context, file string, repo *git.Repo) (b Backup, a *archive, refs map[string]git.ID, err error) {
	f, err := os.Open(file)
	if err != nil {
		return b, nil, nil, err
	}
	defer f.Close()
	if a, err = readArchive(bufio.NewReader(f)); err == nil {
		b = Backup{File: file, Created: a.Created, Machine: a.Machine.Name, Sessions: len(a.sessions), Problems: []tree.Problem{}}
		refs, err = repo.Unbundle(ctx, a.bundle)
	}
	if err == nil {
		err = b.count(ctx, repo, refs[tree.Main])
	}
	if _, hinted := errors.AsType[tree.Hinted](err); err == nil || ctx.Err() != nil {
		return b, a, refs, ctx.Err()
	} else if _, isGits := errors.AsType[*git.Error](err); hinted && !isGits {
		return b, nil, nil, fmt.Errorf("%s: %w", file, err)
	}
	return b, nil, nil, tree.Hint(fmt.Errorf("%s is damaged, or is no backup: %w", file, err), "nothing was changed; try another copy")
}

// VerifyBackup reads all of a backup. It needs no store.
func VerifyBackup(ctx context.Context, file string) (Backup, error) {
	dir, err := os.MkdirTemp("", "docmancer")
	if err != nil {
		return Backup{}, err
	}
	defer os.RemoveAll(dir)
	if err := git.Init(ctx, dir, "main", nil, nil); err != nil {
		return Backup{}, err
	}
	b, _, _, err := openBackup(ctx, file, git.Own(dir))
	return b, err
}

// RestoreBackup merges a backup as a sync would, so nothing newer is lost and nothing forgotten
// comes back. An empty home on the machine that made it becomes what it was, with its proposals and checkouts.
func RestoreBackup(ctx context.Context, here project.Place, keeper Keeper, file string) (Backup, error) {
	home := here.Home
	isEmpty := !home.HasStore()
	if b, err := VerifyBackup(ctx, file); err != nil { // before there is a store
		return b, err
	}
	in, err := openIntake(ctx, journal.Store{Home: home, User: here.User}, keeper)
	if err != nil {
		return Backup{}, err
	}
	defer in.close()
	if err := in.reset(); err != nil {
		return Backup{}, err
	}
	b, a, refs, err := openBackup(ctx, file, in.quarantine)
	if err == nil {
		err = in.take(ctx, "Restore a backup", refs[tree.Main])
	}
	if err != nil {
		return b, err
	}
	if a.Machine.Name != here.MachineName() {
		for _, session := range a.sessions {
			session.Machine = cmp.Or(session.Machine, a.Machine.Name)
		}
	} else if isEmpty {
		err = in.resume(ctx, a, refs)
	}
	if err == nil {
		_, in.received.Sessions, err = keeper.Admit(ctx, a.sessions)
	}
	b.Received, b.Problems = &in.received, append(b.Problems, in.problems...)
	return b, err
}

// resume makes this machine the one that wrote a backup.
func (in *intake) resume(ctx context.Context, a *archive, refs map[string]git.ID) error {
	home := in.store.Home
	_, err := in.store.Update(ctx, func(tx *journal.Tx) error {
		for _, ref := range slices.Sorted(maps.Keys(refs)) {
			if ref != tree.Main && strings.HasPrefix(ref, "refs/heads/") {
				tx.MoveBranch(git.RefUpdate{Ref: ref, New: refs[ref]})
			}
		}
		_, err := tx.Repo().Unbundle(ctx, a.bundle)
		return err
	})
	if err != nil || !tree.IsID(a.Machine.ID) {
		return err
	}
	return errors.Join(git.WriteFile(home.State("machine"), []byte(a.Machine.ID+"\n")), project.Save(home, a.Checkouts))
}
