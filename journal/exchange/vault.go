package exchange

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"filippo.io/age"

	"git-docmancer/git"
	"git-docmancer/tree"
)

// A vault is the table of contents of an encrypted remote. It is encrypted to
// each device and to the recovery key, and the parts to the key that it holds.
type vault struct {
	Version  int      `json:"version"`
	ID       string   `json:"id"`
	Serial   int      `json:"serial"` // rises with each push, so that a remote cannot go back unnoticed
	Key      string   `json:"key"`
	Devices  []Device `json:"devices"`
	Recovery string   `json:"recovery"` // its public half
	Evidence bool     `json:"evidence"`
	Purges   int      `json:"purges"` // that the parts have been through
	Parts    []part   `json:"parts"`  // the first has everything so far, and each other what was added

	// Revocations has a secret for each device that was revoked. That device never learns it,
	// so a vault that it writes cannot pass for a later state of this one.
	Revocations []string `json:"revocations,omitempty"`
}

// A mark is what a device keeps of the last vault that it saw.
type mark struct {
	Vault      string `json:"vault,omitempty"`
	Serial     int    `json:"serial,omitempty"`
	Revocation string `json:"revocation,omitempty"` // the latest
}

func (v *vault) mark() mark {
	m := mark{Vault: v.ID, Serial: v.Serial}
	if len(v.Revocations) > 0 {
		m.Revocation = v.Revocations[len(v.Revocations)-1]
	}
	return m
}

// follows reports whether the vault is the one that left a mark, or has come from it.
func (v *vault) follows(m mark) bool {
	return v.Serial >= m.Serial && (m.Revocation == "" || slices.Contains(v.Revocations, m.Revocation))
}

// A part is one encrypted archive.
type part struct {
	Commit git.ID   `json:"commit"` // of main
	Chunks []string `json:"chunks"` // the SHA-256 of each, which is its file's name
	Size   int      `json:"size"`
}

// A Device may read an encrypted remote.
type Device struct {
	Name string `json:"name"`
	Key  string `json:"key"` // public
	Here bool   `json:"here,omitempty"`
}

const vaultVersion = 1

// keyFile returns the key in a file of this machine's state, which it makes if there is none.
func keyFile(home tree.Home, name string) (*age.X25519Identity, error) {
	data, err := os.ReadFile(home.State(name))
	if errors.Is(err, fs.ErrNotExist) {
		key, err := age.GenerateX25519Identity()
		if err != nil {
			return nil, err
		}
		return key, git.WriteFile(home.State(name), []byte(key.String()+"\n"))
	}
	key, parseErr := age.ParseX25519Identity(strings.TrimSpace(string(data)))
	if err == nil && parseErr != nil {
		err = tree.Hint(fmt.Errorf("%s holds no key", home.State(name)), "remove it, and have this device approved again")
	}
	return key, err
}

// parseRecovery finds a recovery key in a text, however it was saved.
func parseRecovery(text string) (*age.X25519Identity, error) {
	for word := range strings.FieldsSeq(strings.ToUpper(text)) {
		if key, err := age.ParseX25519Identity(strings.Trim(word, `"',`)); err == nil {
			return key, nil
		}
	}
	return nil, tree.Hint(errors.New("that is no recovery key, or has a typing error"), "it starts with AGE-SECRET-KEY-1")
}

func openVault(data []byte, key age.Identity) (v vault, err error) {
	plain, err := age.Decrypt(bytes.NewReader(data), key)
	if err == nil {
		data, err = io.ReadAll(plain) // only its end proves it whole
	}
	if err == nil {
		err = json.Unmarshal(data, &v)
	}
	switch {
	case v.Version > vaultVersion:
		return v, errNewer
	case err == nil && (len(v.Parts) == 0 || slices.ContainsFunc(v.Parts, func(p part) bool { return len(p.Chunks) == 0 })):
		return v, errors.New("lists no parts")
	}
	return v, err
}

func (v *vault) seal() ([]byte, error) {
	var recipients []age.Recipient
	for _, device := range append([]Device{{Key: v.Recovery}}, v.Devices...) {
		recipient, err := age.ParseX25519Recipient(device.Key)
		if err != nil {
			return nil, err
		}
		recipients = append(recipients, recipient)
	}
	return encrypt(func(w io.Writer) error { return json.NewEncoder(w).Encode(v) }, recipients...)
}

func encrypt(write func(io.Writer) error, recipients ...age.Recipient) ([]byte, error) {
	var sealed bytes.Buffer
	w, err := age.Encrypt(&sealed, recipients...)
	if err != nil {
		return nil, err
	}
	err = errors.Join(write(w), w.Close())
	return sealed.Bytes(), err
}

// approve adds a device, and reports whether it is new.
func (v *vault) approve(device Device) (bool, error) {
	if _, err := age.ParseX25519Recipient(device.Key); err != nil {
		return false, tree.Hint(errors.New("that is no device's key, or has a typing error"), `"git docmancer sync URL" on the new device prints the command to run here`)
	}
	if slices.ContainsFunc(v.Devices, func(other Device) bool { return other.Key == device.Key }) {
		return false, nil
	}
	if device.Name == "" || slices.ContainsFunc(v.Devices, func(other Device) bool { return other.Name == device.Name }) {
		device.Name = cmp.Or(device.Name, "device") + "-" + device.Key[len(device.Key)-6:]
	}
	v.Devices = append(v.Devices, device)
	return true, nil
}

// revoke removes a device other than the one with a key.
func (v *vault) revoke(name, own string) error {
	switch at := slices.IndexFunc(v.Devices, func(device Device) bool { return device.Name == name || device.Key == name }); {
	case at < 0:
		return tree.Hint(fmt.Errorf("no device is named %q", name), `"git docmancer sync devices" lists them`)
	case v.Devices[at].Key == own:
		return tree.Hint(errors.New("a device cannot revoke itself, since it would know the new key"), "revoke it from another")
	default:
		v.Devices, v.Revocations = slices.Delete(v.Devices, at, at+1), append(v.Revocations, rand.Text())
		return nil
	}
}

// isCluttered reports whether one new part would be much less to fetch than these.
func (v *vault) isCluttered() bool {
	const maxParts, slack = 256, 8 << 20
	added := 0
	for _, p := range v.Parts[1:] {
		added += p.Size
	}
	return len(v.Parts) >= maxParts || added > v.Parts[0].Size+slack
}
