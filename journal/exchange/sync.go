// Package exchange carries memory between machines: through any Git remote, in the clear
// or encrypted, or in a backup file. Only main travels, and what arrives is merged note by note.
package exchange

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"git-docmancer/git"
	"git-docmancer/journal"
	"git-docmancer/tree"
	"git-docmancer/tree/project"
	"git-docmancer/tree/redact"
)

// Options say where to sync to, and how.
type Options struct {
	Here   project.Place
	Keeper Keeper
	URL    string // "" for the last
	Prompt bool   // whether Git may ask for credentials
	DryRun bool

	Encrypt  *bool // whether a remote that is empty so far is encrypted; nil for as the last
	Evidence *bool // whether an encrypted remote carries it from now on; nil for as before

	Approve  *Device // to let in
	Revoke   string  // the name or key of a device to shut out
	Recovery string  // a key to let this device in with

	// Announce is told what a first sync is about to send, and may stop it.
	Announce func(Outgoing) error
	// KeepSafe is given a new remote's recovery key, which is kept until then and no longer.
	KeepSafe func(key string) error
}

// Outgoing is what a remote gets.
type Outgoing struct {
	Link
	Global   int            `json:"global_notes"`
	Projects map[string]int `json:"projects"` // their notes, by name
}

// count lists every project, also one with no notes: its name and remotes are sent.
func (o *Outgoing) count(store *tree.Snapshot) error {
	projects, err := project.All(store)
	files, filesErr := store.Files("")
	o.Projects = map[string]int{}
	for _, p := range projects {
		o.Projects[p.Name] = 0
	}
	for _, file := range files {
		if name := tree.ProjectOf(file.Path); name != "" && tree.IsNotePath(file.Path) && path.Base(file.Path) != "overview.md" {
			o.Projects[name]++
		} else if name == "" && tree.IsNotePath(file.Path) {
			o.Global++
		}
	}
	return cmp.Or(err, filesErr)
}

// A Report says what a sync did.
type Report struct {
	Outgoing
	DryRun   bool           `json:"dry_run"`
	Received Received       `json:"received"`
	Sent     bool           `json:"sent"`
	Rewrote  bool           `json:"rewrote_remote"` // whether the remote had history that is purged
	Devices  []Device       `json:"devices,omitempty"`
	Problems []tree.Problem `json:"problems"`
}

// A channel is how a remote holds main.
type channel interface {
	// fetch brings the objects of the remote's main into the quarantine, and returns its commit, or none.
	fetch(ctx context.Context) (git.ID, error)
	// push makes a commit the remote's main unless that has moved, and reports whether there was anything to send.
	push(ctx context.Context, commit git.ID) (bool, error)
}

// A run is one sync.
type run struct {
	Options
	*intake
	home   tree.Home
	state  state
	report Report
}

var errNoStore = errors.New("holds something other than a store")

// attempts bounds the races with other machines that one sync may lose.
const attempts = 8

// Sync fetches, merges and pushes. However it ends, the store is whole, and the next one goes on from there.
func Sync(ctx context.Context, options Options) (Report, error) {
	r := &run{Options: options, home: options.Here.Home}
	var err error
	if r.intake, err = openIntake(ctx, journal.Store{Home: r.home, User: r.Here.User}, r.Keeper); err != nil {
		return Report{}, err
	}
	defer r.close()
	if err := r.link(ctx); err != nil {
		return Report{}, err
	}
	if err = r.exchange(ctx); err == nil {
		r.state.Synced, r.state.Failure = time.Now().UTC().Truncate(time.Second), ""
	} else {
		r.state.Failure = err.Error()
	}
	if !r.DryRun && !r.state.Synced.IsZero() {
		err = cmp.Or(err, r.state.save(r.home))
	}
	if err == nil && len(r.received.Changes) > 0 {
		err = r.store.Tidy(ctx)
	}
	r.report.Link, r.report.DryRun, r.report.Received, r.report.Problems = r.state.Link, r.DryRun, r.received, append([]tree.Problem{}, r.problems...)
	r.report.URL = shown(r.state.URL)
	return r.report, err
}

// link chooses the remote, and counts what it would get.
func (r *run) link(ctx context.Context) (err error) {
	if r.state, err = loadState(r.home); err != nil {
		return err
	}
	remote := cmp.Or(r.URL, r.state.URL)
	if cloned, _ := r.home.Repo().Config(ctx, `^remote\.origin\.url$`); remote == "" && len(cloned) > 0 {
		remote = cloned["remote.origin.url"][0]
	}
	if _, err := os.Stat(remote); err == nil {
		remote, _ = filepath.Abs(remote) // it exists
	} else if remote == "" {
		return tree.Hint(errors.New("memory has no remote yet"), `create an empty, private repository, and run "git docmancer sync URL"`)
	}
	if remote != r.state.URL {
		r.Encrypt = cmp.Or(r.Encrypt, new(r.state.Encrypted))
		r.state = state{Link: Link{URL: remote}, mark: r.state.mark}
	}
	store, err := r.home.Open(ctx)
	if err != nil {
		return err
	}
	defer store.Objects.Close()
	return cmp.Or(r.report.count(store), refuseProjects(ctx, store, r.home, r.Here.Location, remote))
}

func (r *run) exchange(ctx context.Context) error {
	remote := r.home.Repo().Remote(r.state.URL, r.Prompt)
	var last map[string]git.ID
	var failure error
	for attempt := range attempts {
		branches, err := remote.Branches(ctx)
		switch {
		case err != nil:
			return r.unreachable(ctx, err)
		case attempt > 0 && maps.Equal(branches, last): // it was no race
			return failure
		}
		last, failure = branches, r.attempt(ctx, branches)
		if _, mayBeRace := errors.AsType[remoteError](failure); !mayBeRace {
			return failure
		}
		time.Sleep(rand.N(time.Duration(attempt+1) * 50 * time.Millisecond))
	}
	return tree.Hint(errors.New("other machines keep pushing first"), "nothing is lost; sync again")
}

func (r *run) attempt(ctx context.Context, branches map[string]git.ID) error {
	if err := r.reset(); err != nil {
		return err
	}
	c, err := r.channel(ctx, branches)
	if err != nil {
		return err
	}
	theirs, err := c.fetch(ctx)
	if err == nil && theirs != "" {
		err = r.inspect(ctx, theirs)
	}
	if err == nil && r.state.Synced.IsZero() && r.Announce != nil && !r.DryRun {
		r.report.Link, r.report.URL = r.state.Link, shown(r.state.URL)
		err, r.Announce = r.Announce(r.report.Outgoing), nil
	}
	if err != nil || r.DryRun {
		return err
	}
	if theirs != "" {
		if err := r.take(ctx, "Sync", theirs); err != nil {
			return err
		}
	}
	commit, err := r.introduce(ctx)
	if err != nil {
		return err
	}
	if r.report.Sent, err = c.push(ctx, commit); err == nil {
		r.state.Commit, r.report.Rewrote = commit, theirs != "" && !r.home.Repo().IsAncestor(ctx, theirs, commit)
	}
	return err
}

// channel tells by its branches what a remote holds. One that was encrypted never gets anything in the clear.
func (r *run) channel(ctx context.Context, branches map[string]git.ID) (channel, error) {
	const empty = "sync to an empty, private repository"
	encrypt := r.Encrypt != nil && *r.Encrypt
	switch name := shown(r.state.URL); {
	case branches[sealedRef] != "", len(branches) == 0 && encrypt:
		r.state.Encrypted = true
		return openSealed(ctx, r, branches[sealedRef])
	case len(branches) == 0 && r.state.Encrypted:
		return nil, tree.Hint(fmt.Errorf("%s has been emptied", name), `"git docmancer sync --encrypt" fills it again, under new keys`)
	case len(branches) > 0 && (r.state.Encrypted || encrypt):
		return nil, tree.Hint(fmt.Errorf("%s is not encrypted, and not empty", name), empty)
	case r.Evidence != nil && *r.Evidence, r.Approve != nil, r.Revoke != "", r.Recovery != "":
		return nil, tree.Hint(fmt.Errorf("%s is not encrypted", name), `only an encrypted remote has devices and evidence: "git docmancer sync --encrypt URL"`)
	case len(branches) > 0 && branches[tree.Main] == "":
		return nil, tree.Hint(fmt.Errorf("%s %w", name, errNoStore), empty)
	}
	return &plain{r, r.quarantine.Remote(r.state.URL, r.Prompt), branches[tree.Main]}, nil
}

// inspect refuses a commit that is not that of a store.
func (r *run) inspect(ctx context.Context, commit git.ID) error {
	objects := r.quarantine.Objects(ctx)
	defer objects.Close()
	theirs, err := tree.At(objects, commit)
	if err != nil {
		return fmt.Errorf("read %s: %w", shown(r.state.URL), err)
	}
	if version, err := theirs.Read(tree.VersionPath); version == nil {
		return cmp.Or(err, tree.Hint(fmt.Errorf("%s %w", shown(r.state.URL), errNoStore), "sync to an empty, private repository: one without even a README"))
	}
	return nil
}

// introduce records this machine's name, and returns main's commit.
func (r *run) introduce(ctx context.Context) (commit git.ID, err error) {
	_, err = r.store.Update(ctx, func(tx *journal.Tx) error {
		machine := tree.Machine{ID: r.home.Machine(), Name: r.Here.MachineName()}
		tx.Put(path.Join(tree.MachinesDir, machine.ID+".json"), tree.Record(machine))
		err := tx.Commit(journal.Program, journal.Message("machine", "Record machine "+machine.Name), "")
		commit = tx.Tip()
		return err
	})
	return commit, err
}

// A remoteError is a fetch or a push that failed, perhaps only because another machine has pushed.
type remoteError struct{ error }

func (e remoteError) Unwrap() error { return e.error }

func (r *run) unreachable(ctx context.Context, err error) error {
	return r.failed(ctx, "reach", err, "check the URL, the network and your credentials, as for any Git remote; memory works on without it")
}

func (r *run) refused(ctx context.Context, err error) error {
	return r.failed(ctx, "push to", err, "nothing is lost; see that you may push there, with force after a purge or for an encrypted remote, and sync again")
}

func (r *run) failed(ctx context.Context, verb string, err error, hint string) error {
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	cause, _ := redact.Text(strings.ReplaceAll(err.Error(), r.state.URL, shown(r.state.URL)))
	return remoteError{tree.Hint(fmt.Errorf("cannot %s %s: %s", verb, shown(r.state.URL), cause), hint)}
}

// plain is a remote that has main as it is.
type plain struct {
	*run
	remote git.Remote
	tip    git.ID
}

func (p *plain) fetch(ctx context.Context) (git.ID, error) {
	if ours, err := p.home.Tip(ctx); err != nil || p.tip == "" || p.home.Repo().IsAncestor(ctx, p.tip, ours) {
		return p.tip, err
	}
	err := p.remote.Fetch(ctx, tree.Main)
	if found, _ := p.quarantine.Resolve(ctx, string(p.tip)); err == nil && found == "" {
		err = errors.New("its history has just been rewritten")
	}
	return p.tip, p.unreachable(ctx, err)
}

func (p *plain) push(ctx context.Context, commit git.ID) (bool, error) {
	if commit == p.tip {
		return false, nil
	}
	return true, p.refused(ctx, p.home.Repo().Remote(p.state.URL, p.Prompt).Push(ctx, git.RefUpdate{Ref: tree.Main, Old: p.tip, New: commit}))
}
