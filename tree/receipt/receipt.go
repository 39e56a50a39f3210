// Package receipt records what agents were told. Receipts stay on this machine,
// in a file for each session, to which deliveries are appended without a lock.
package receipt

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"git-docmancer/git"
	"git-docmancer/tree"
)

// lifetime is how long a session's receipts are kept after its last one.
const lifetime = 30 * 24 * time.Hour

// Forgot is the Event of a mark: the agent has lost what it was told before.
const Forgot = "forgot"

// A Receipt is one delivery.
type Receipt struct {
	ID      string    `json:"id"`
	Time    time.Time `json:"timestamp"`
	Agent   string    `json:"agent"`
	Session string    `json:"session,omitempty"`
	Event   string    `json:"event"` // start, prompt, or the name of an MCP tool
	Project string    `json:"project_id,omitempty"`
	Commit  git.ID    `json:"commit,omitempty"`
	Tokens  int       `json:"tokens"`
	Items   []Item    `json:"items"`
	Text    string    `json:"text,omitempty"` // exactly as it was handed over
}

// An Item is a note or a passage that was delivered.
type Item struct {
	Address string `json:"address"`
	Wording string `json:"wording"` // its fingerprint
}

// ItemOf describes what is at an address, by all of its text.
func ItemOf(address, text string) Item { return Item{address, tree.Fingerprint(text)[:16]} }

func dir(home tree.Home) string { return home.State("receipts") }

func file(home tree.Home, agent, session string) string {
	return filepath.Join(dir(home), tree.PathID(agent+"\n"+session)+".jsonl")
}

// Save gives a receipt its id and time, and appends it to its session's.
func Save(home tree.Home, r *Receipt) error {
	r.ID, r.Time = tree.NewID(8), time.Now().UTC()
	data, err := json.Marshal(r)
	if err == nil {
		err = os.MkdirAll(dir(home), 0o700)
	}
	if err != nil {
		return err
	}
	out, err := os.OpenFile(file(home, r.Agent, cmp.Or(r.Session, r.Time.Format(time.DateOnly))), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = out.Write(append(append([]byte("\n"), data...), '\n')) // a line that a crash cut off costs only itself
	return errors.Join(err, out.Close())
}

func read(path string) []Receipt {
	data, _ := os.ReadFile(path)
	var receipts []Receipt
	for line := range bytes.Lines(data) {
		var r Receipt
		if len(line) > 1 && json.Unmarshal(line, &r) == nil {
			receipts = append(receipts, r)
		}
	}
	return receipts
}

// Told returns the wordings that a session has been given and still has.
func Told(home tree.Home, agent, session string) map[string]bool {
	told := map[string]bool{}
	for _, r := range read(file(home, agent, session)) {
		if r.Event == Forgot {
			clear(told)
		}
		for _, item := range r.Items {
			told[item.Wording] = true
		}
	}
	return told
}

// Delivered returns the addresses that an agent has been given, in any session.
func Delivered(home tree.Home, agent string) (map[string]bool, error) {
	addresses := map[string]bool{}
	_, err := List(home, 0, func(r Receipt) bool {
		for _, item := range r.Items {
			addresses[item.Address] = addresses[item.Address] || r.Agent == agent
		}
		return false
	})
	return addresses, err
}

// List returns the deliveries that are wanted, newest first: at most limit, or for 0 all.
func List(home tree.Home, limit int, wanted func(Receipt) bool) ([]Receipt, error) {
	files, err := files(home)
	receipts := []Receipt{}
	for _, info := range files {
		if limit > 0 && len(receipts) == limit && info.ModTime().Add(time.Second).Before(receipts[limit-1].Time) {
			break
		}
		receipts = append(receipts, slices.DeleteFunc(read(filepath.Join(dir(home), info.Name())), func(r Receipt) bool {
			return r.Event == Forgot || !wanted(r)
		})...)
		if limit > 0 {
			receipts = newestFirst(receipts)[:min(len(receipts), limit)]
		}
	}
	return newestFirst(receipts), err
}

func newestFirst(receipts []Receipt) []Receipt {
	slices.SortFunc(receipts, func(a, b Receipt) int { return b.Time.Compare(a.Time) })
	return receipts
}

// files lists the sessions' files, the last written first.
func files(home tree.Home) ([]fs.FileInfo, error) {
	entries, err := os.ReadDir(dir(home))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var infos []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			infos = append(infos, info)
		}
	}
	slices.SortFunc(infos, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	return infos, err
}

// Prune removes the receipts that have passed their lifetime.
func Prune(home tree.Home) error {
	infos, err := files(home)
	for _, info := range infos {
		if time.Since(info.ModTime()) > lifetime {
			err = errors.Join(err, os.Remove(filepath.Join(dir(home), info.Name())))
		}
	}
	return err
}

// Scrub deletes the receipts that are to go.
func Scrub(home tree.Home, goes func(Receipt) bool) error {
	infos, err := files(home)
	for _, info := range infos {
		path := filepath.Join(dir(home), info.Name())
		receipts := read(path)
		if !slices.ContainsFunc(receipts, goes) {
			continue
		}
		var kept []byte
		for _, r := range slices.DeleteFunc(receipts, goes) {
			data, _ := json.Marshal(r) // it has been decoded
			kept = append(append(kept, data...), '\n')
		}
		err = errors.Join(err, git.WriteFile(path, kept))
	}
	return err
}
