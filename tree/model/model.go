// Package model turns text into vectors with a static Model2Vec model: a
// tokenizer, a table look-up and a mean. A model is prepared once into a file
// that is mapped, so opening one reads next to nothing.
package model

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"git-docmancer/git"
	"git-docmancer/tree"
	"git-docmancer/tree/internal/vector"
)

// Info describes an installed model.
type Info struct {
	Name       string `json:"name"`   // on the hub, or of the folder that it came from
	SHA256     string `json:"sha256"` // of its weights, as published
	Tokens     int    `json:"tokens"`
	Dimensions int    `json:"dimensions"`
	Size       int64  `json:"size,omitempty"` // of its file here
	InUse      bool   `json:"in_use"`
}

// A prepared file is a header of JSON, the sorted hashes of the tokens, and a
// row of numbers for each, in this machine's byte order.
type header struct {
	Format int `json:"format"`
	Info
	spelling
	Checksum uint32 `json:"crc32"` // of all that follows
}

const (
	format     = 1
	headerSize = 4096
	extension  = ".model"
)

// A Model is safe for concurrent use.
type Model struct {
	header
	file   *vector.File
	hashes []uint64
	rows   []float32
}

func pathOf(home tree.Home, name string) string {
	return home.Cache("models", tree.PathID(name)+extension)
}

// The choice is state, and the file a cache: so a missing file can be told from no choice.
func choicePath(home tree.Home) string { return home.State("model") }

func choose(home tree.Home, name string) error {
	return git.WriteFile(choicePath(home), []byte(name+"\n"))
}

func chosen(home tree.Home) string {
	name, _ := os.ReadFile(choicePath(home))
	return strings.TrimSpace(string(name))
}

// Open returns the model that is in use, or nil if there is none.
func Open(home tree.Home) (*Model, error) {
	name := chosen(home)
	if name == "" {
		return nil, nil
	}
	m, err := open(pathOf(home, name))
	if err != nil {
		return nil, unusable(name, err)
	}
	return m, nil
}

var errDamaged = errors.New("is damaged")

func unusable(name string, cause error) error {
	if errors.Is(cause, fs.ErrNotExist) {
		cause = errors.New("is missing")
	} else if !errors.Is(cause, errDamaged) {
		cause = fmt.Errorf("cannot be read: %w", cause)
	}
	return tree.Hint(fmt.Errorf("the model %s %w, so search goes by words alone", name, cause),
		`get it again with "git docmancer models get", or give it up with "git docmancer models remove"`)
}

func open(path string) (*Model, error) {
	file, err := vector.Map(path)
	if err != nil {
		return nil, err
	}
	m, data := &Model{file: file}, file.Bytes()
	if len(data) < headerSize || json.Unmarshal(bytes.TrimRight(data[:headerSize], "\x00"), &m.header) != nil || m.Format != format ||
		m.Tokens < 1 || m.Tokens > len(data) || m.Dimensions < 1 || m.Dimensions > maxDimensions || len(data) != headerSize+m.Tokens*(8+4*m.Width()) {
		file.Close()
		return nil, errDamaged
	}
	m.Size = int64(len(data))
	m.hashes, m.rows = vector.View[uint64](data[headerSize:][:8*m.Tokens]), vector.View[float32](data[headerSize+8*m.Tokens:])
	return m, nil
}

// Close unmaps the model, if there is one.
func (m *Model) Close() {
	if m != nil {
		m.file.Close()
	}
}

// ID differs between models whose vectors cannot be compared. It is "" for none.
func (m *Model) ID() string {
	if m == nil {
		return ""
	}
	return fmt.Sprintf("%08x", m.Checksum)
}

// Width is the length of the model's vectors: its dimensions, and zeros up to a whole block.
func (h *header) Width() int { return (h.Dimensions + vector.Block - 1) / vector.Block * vector.Block }

// Verify reads the model whole, and checks it.
func (m *Model) Verify() error {
	if crc32.ChecksumIEEE(m.file.Bytes()[headerSize:]) != m.Checksum {
		return unusable(m.Name, errDamaged)
	}
	return nil
}

// InUse returns the name of the model that searches go by, or "" if there is none that can be opened.
func InUse(home tree.Home) string {
	m, _ := Open(home)
	if m == nil {
		return ""
	}
	defer m.Close()
	return m.Name
}

// List returns the models that are installed.
func List(home tree.Home) []Info {
	models := []Info{}
	entries, _ := os.ReadDir(home.Cache("models"))
	for _, entry := range entries {
		if m, err := open(home.Cache("models", entry.Name())); err == nil {
			if m.InUse = m.Name == chosen(home); filepath.Ext(entry.Name()) == extension {
				models = append(models, m.Info)
			}
			m.Close()
		}
	}
	return models
}

// Remove deletes a model, or for "" the one in use, and returns its name.
func Remove(home tree.Home, name string) (string, error) {
	if name == "" {
		if name = chosen(home); name == "" {
			return "", errors.New("no model is in use")
		}
	}
	err := os.Remove(pathOf(home, name))
	isAbsent := errors.Is(err, fs.ErrNotExist)
	if name == chosen(home) && (err == nil || isAbsent) {
		return name, os.Remove(choicePath(home))
	} else if isAbsent {
		return "", tree.Hint(fmt.Errorf("no model is named %s", name), `"git docmancer models list" shows them`)
	}
	return name, err
}

// Copy puts the model that one home uses, if any, in use in another.
func Copy(from, to tree.Home) error {
	m, err := Open(from)
	if m == nil {
		return err
	}
	defer m.Close()
	return errors.Join(git.WriteFile(pathOf(to, m.Name), m.file.Bytes()), choose(to, m.Name))
}
