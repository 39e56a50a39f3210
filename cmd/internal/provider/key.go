package provider

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/zalando/go-keyring"

	"git-docmancer/git"
	"git-docmancer/tree"
)

// Where a key is.
const (
	inEnvironment = "environment"
	inKeyring     = "keyring"
	inFile        = "file"
)

const keyringService = "git-docmancer"

// keys are by preset. An empty one is in the keyring, which is asked only then: that may open a dialog.
type keys map[string]string

func keysPath(home tree.Home) string { return home.State("keys.json") }

func account(home tree.Home, name string) string { return name + " in " + string(home) }

func loadKeys(home tree.Home) (keys, error) {
	all := keys{}
	data, err := os.ReadFile(keysPath(home))
	if errors.Is(err, fs.ErrNotExist) {
		return all, nil
	} else if err == nil && (json.Unmarshal(data, &all) != nil || all == nil) { // whose error could quote a key
		err = tree.Hint(fmt.Errorf("%s is damaged", tree.Tilde(keysPath(home))), "delete it, and give the keys again")
	}
	return all, err
}

// keyPlace says where a preset's key is, or "" if it has none.
func keyPlace(home tree.Home, p Preset) string {
	all, _ := loadKeys(home) // using it tells of the damage
	switch key, found := all[p.Name]; {
	case os.Getenv(p.KeyEnv) != "":
		return inEnvironment
	case !found:
		return ""
	case key == "":
		return inKeyring
	}
	return inFile
}

func keyOf(home tree.Home, p Preset) (string, error) {
	if key := strings.TrimSpace(os.Getenv(p.KeyEnv)); key != "" {
		return key, nil
	}
	all, err := loadKeys(home)
	key, found := all[p.Name]
	if err == nil && found && key == "" {
		if key, err = keyring.Get(keyringService, account(home, p.Name)); err != nil {
			err = tree.Hint(fmt.Errorf("the keyring does not give the key of %s: %w", p.Name, err), `unlock it, or run "git docmancer providers key `+p.Name+`" again`)
		}
	}
	return key, err
}

// SaveKey keeps a key in the system's keyring, or if there is none or toFile is set, in a
// file that only the user can read. An empty key deletes it.
func SaveKey(ctx context.Context, home tree.Home, name, key string, toFile bool) (place string, _ error) {
	if strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", errors.New("a key is one word of ASCII; check what was pasted")
	}
	lock, err := git.Acquire(ctx, keysPath(home)+".lock")
	if err != nil {
		return "", err
	}
	defer lock.Release()
	all, err := loadKeys(home)
	if err != nil {
		return "", err
	}
	if old, found := all[name]; found && old == "" {
		_ = keyring.Delete(keyringService, account(home, name)) // it may be gone already
	}
	if all[name], place = key, inFile; key == "" {
		delete(all, name)
	} else if !toFile && keyring.Set(keyringService, account(home, name), key) == nil {
		all[name], place = "", inKeyring
	}
	return place, git.WriteFile(keysPath(home), tree.Record(all))
}
