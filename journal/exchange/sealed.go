package exchange

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"filippo.io/age"

	"git-docmancer/git"
	"git-docmancer/tree"
	"git-docmancer/tree/evidence"
)

const (
	vaultName    = "vault.age"
	partsDir     = "parts/"
	chunkSize    = 32 << 20 // hosts refuse larger files
	deviceFile   = "device.key"
	recoveryFile = "recovery.key"
)

// sealed is a remote that learns only when it is pushed to, how much, and for how many devices.
type sealed struct {
	carrier
	vault    vault
	device   Device
	sessions []*evidence.Session // that have arrived
	changed  bool                // whether the vault is to be pushed
	renew    bool                // whether all is to be encrypted anew, under a new key
}

func openSealed(ctx context.Context, r *run, tip git.ID) (*sealed, error) {
	s := &sealed{carrier: carrier{run: r, tip: tip}}
	key, err := keyFile(r.home, deviceFile)
	if err == nil {
		s.device = Device{Name: r.Here.MachineName(), Key: key.Recipient().String()}
		err = s.mirror(ctx)
	}
	if err == nil && tip == "" {
		err = s.found()
	} else if err == nil {
		err = s.unlock(ctx, key)
	}
	if err == nil {
		err = s.administer()
	}
	r.state.Evidence, r.report.Devices = s.vault.Evidence, slices.Clone(s.vault.Devices)
	for i, device := range r.report.Devices {
		r.report.Devices[i].Here = device.Key == s.device.Key
	}
	return s, err
}

// found starts a vault.
func (s *sealed) found() error {
	recovery, err := keyFile(s.home, recoveryFile)
	if err == nil {
		s.vault, s.renew = vault{Version: vaultVersion, ID: tree.NewID(16), Devices: []Device{s.device}, Recovery: recovery.Recipient().String()}, true
	}
	return err
}

func (s *sealed) unlock(ctx context.Context, key *age.X25519Identity) error {
	files, err := s.read(ctx, vaultName)
	if err == nil && s.Recovery != "" {
		key, err = parseRecovery(s.Recovery)
	}
	if err != nil {
		return err
	}
	name := shown(s.state.URL)
	s.vault, err = openVault(files[0], key)
	_, isShutOut := errors.AsType[*age.NoIdentityMatchError](err)
	switch {
	case files[0] == nil:
		return fmt.Errorf("%s %w", name, errNoStore)
	case isShutOut && s.Recovery != "":
		return tree.Hint(fmt.Errorf("that is not the recovery key of %s", name), "try another, or approve this device from one that syncs")
	case isShutOut:
		return tree.Hint(fmt.Errorf("%s is encrypted, and this device is not approved", name), fmt.Sprintf("on a device that syncs, run\n  git docmancer sync approve %s %s\n"+
			`and then sync here again; or, with the recovery key, run "git docmancer sync recover URL"`, s.device.Key, tree.Slug(s.device.Name)))
	case err != nil:
		return s.damaged(err)
	case s.vault.ID == s.state.Vault && !s.vault.follows(s.state.mark):
		return tree.Hint(fmt.Errorf("%s has gone back to an earlier state, which may let a revoked device in", name), renewHint)
	case s.vault.ID != s.state.Vault && s.state.Vault != "" && s.URL == "":
		return tree.Hint(fmt.Errorf("%s has been set up anew", name), "if you did that, sync with its URL once")
	}
	s.state.mark = s.vault.mark()
	return nil
}

const renewHint = `the store is whole; delete the remote's branch "sealed", and run "git docmancer sync --encrypt"`

func (s *sealed) damaged(err error) error {
	if errors.Is(err, errNewer) || errors.Is(err, evidence.ErrNewer) {
		return fmt.Errorf("%s %w", shown(s.state.URL), errNewer)
	}
	return tree.Hint(fmt.Errorf("%s is damaged: %w", shown(s.state.URL), err), renewHint)
}

// administer makes the changes to the vault that were asked for.
func (s *sealed) administer() (err error) {
	if s.Evidence != nil && *s.Evidence != s.vault.Evidence {
		s.vault.Evidence, s.renew = *s.Evidence, true
	}
	switch {
	case s.Recovery != "":
		s.changed, err = s.vault.approve(s.device)
	case s.Approve != nil:
		s.changed, err = s.vault.approve(*s.Approve)
	case s.Revoke != "":
		s.renew, err = true, s.vault.revoke(s.Revoke, s.device.Key)
	}
	return err
}

func (s *sealed) fetch(ctx context.Context) (git.ID, error) {
	parts := s.vault.Parts
	ours, err := s.home.Tip(ctx)
	if err != nil || len(parts) == 0 {
		return "", err
	}
	had := len(parts) // the store has the commits of so many
	for had > 0 && !s.home.Repo().IsAncestor(ctx, parts[had-1].Commit, ours) {
		had--
	}
	for i, p := range parts {
		isUnseen := s.vault.Evidence && !slices.Contains(s.state.Seen, p.Chunks[0])
		if i < had && !isUnseen {
			continue
		}
		a, err := s.open(ctx, p)
		if err == nil && i >= had && len(a.bundle) > 0 {
			_, err = s.quarantine.Unbundle(ctx, a.bundle)
		}
		if err != nil {
			return "", cmp.Or(ctx.Err(), s.damaged(err))
		}
		s.sessions = append(s.sessions, a.sessions...)
	}
	return parts[len(parts)-1].Commit, nil
}

func (s *sealed) open(ctx context.Context, p part) (*archive, error) {
	var data []byte
	for _, name := range p.Chunks {
		chunk, err := s.read(ctx, partsDir+name)
		if err != nil || tree.ContentHash(chunk[0]) != name {
			return nil, cmp.Or(err, errors.New("a part is missing, or has been changed"))
		}
		data = append(data, chunk[0]...)
	}
	key, err := age.ParseX25519Identity(s.vault.Key)
	if err != nil {
		return nil, err
	}
	plain, err := age.Decrypt(bytes.NewReader(data), key)
	if err != nil {
		return nil, err
	}
	return readArchive(plain)
}

// admit takes in the evidence that has arrived, and returns the stamps of the sessions that are here.
func (s *sealed) admit(ctx context.Context) (map[evidence.Key]string, error) {
	if s.state.Held == nil || len(s.vault.Parts) == 0 || !slices.Contains(s.state.Seen, s.vault.Parts[0].Chunks[0]) {
		s.state.Held = map[evidence.Key]string{}
	}
	if !s.vault.Evidence {
		return nil, nil
	}
	for _, session := range s.sessions {
		if session.Machine == s.device.Name {
			session.Machine = ""
		}
	}
	current, kept, err := s.keeper.Admit(ctx, s.sessions)
	stamps, listErr := evidence.List(s.home)
	for _, key := range current {
		s.state.Held[key] = stamps[key]
	}
	if s.received.Sessions += kept; err == nil {
		s.markSeen()
	}
	return stamps, cmp.Or(err, listErr)
}

func (s *sealed) markSeen() {
	s.state.Seen = nil
	for _, p := range s.vault.Parts {
		s.state.Seen = append(s.state.Seen, p.Chunks[0])
	}
}

func (s *sealed) push(ctx context.Context, commit git.ID) (bool, error) {
	stamps, err := s.admit(ctx)
	purges, purgesErr := s.home.Repo().TreeFiles(ctx, commit, tree.PurgesDir)
	if err = cmp.Or(err, purgesErr); err != nil {
		return false, err
	}
	var known git.ID
	due := maps.Clone(stamps)
	if s.renew = s.renew || len(purges) != s.vault.Purges || s.vault.isCluttered(); !s.renew {
		known = s.vault.Parts[len(s.vault.Parts)-1].Commit
		s.renew = !s.home.Repo().IsAncestor(ctx, known, commit)
	}
	if s.renew {
		known, s.vault.Parts, s.vault.Purges = "", nil, len(purges)
	} else {
		maps.DeleteFunc(due, func(key evidence.Key, stamp string) bool { return s.state.Held[key] == stamp })
	}
	files := map[string][]byte{}
	if known != commit || len(due) > 0 {
		err = s.pack(ctx, files, known, commit, due)
	} else if !s.changed {
		return false, s.handOverRecovery()
	}
	if s.vault.Serial++; err == nil {
		files[vaultName], err = s.vault.seal()
	}
	if err == nil {
		err = s.publish(ctx, files, s.renew)
	}
	if err != nil {
		return false, err
	}
	s.state.mark, s.state.Held = s.vault.mark(), stamps
	s.markSeen()
	return true, s.handOverRecovery()
}

// pack adds a part to the vault, and its chunks to files.
func (s *sealed) pack(ctx context.Context, files map[string][]byte, known, commit git.ID, due map[evidence.Key]string) error {
	key, err := age.ParseX25519Identity(s.vault.Key)
	if s.renew {
		key, err = age.GenerateX25519Identity()
	}
	var bundle []byte
	if err == nil && known != commit {
		bundle, err = s.home.Repo().Bundle(ctx, map[string]git.ID{tree.Main: commit}, known)
	}
	if err != nil {
		return err
	}
	data, err := encrypt(func(w io.Writer) error {
		_, err := writeArchive(w, Label{}, bundle, func(yield func(*evidence.Session, error) bool) {
			for _, key := range slices.Sorted(maps.Keys(due)) {
				if session, unreadable := evidence.Read(s.home, key); unreadable == nil { // indexing names the others
					if session.Machine = cmp.Or(session.Machine, s.device.Name); !yield(session, ctx.Err()) {
						return
					}
				}
			}
		})
		return err
	}, key.Recipient())
	p := part{Commit: commit, Size: len(data)}
	for chunk := range slices.Chunk(data, chunkSize) {
		name := tree.ContentHash(chunk)
		files[partsDir+name], p.Chunks = chunk, append(p.Chunks, name)
	}
	s.vault.Key, s.vault.Parts = key.String(), append(s.vault.Parts, p)
	return err
}

// handOverRecovery gives the user the recovery key once the remote depends on it.
func (s *sealed) handOverRecovery() error {
	file := s.home.State(recoveryFile)
	data, _ := os.ReadFile(file)
	key, none := parseRecovery(string(data))
	if none == nil && s.KeepSafe != nil {
		if key.Recipient().String() == s.vault.Recovery { // and not one for a remote that another machine set up first
			if err := s.KeepSafe(key.String()); err != nil {
				return err
			}
		}
		return os.Remove(file)
	}
	return nil
}
