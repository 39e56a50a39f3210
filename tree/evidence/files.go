package evidence

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"git-docmancer/git"
	"git-docmancer/tree"
)

const extension = ".jsonl"

// ErrNewer marks a file of a later format, which must be left as it is.
var ErrNewer = errors.New("was written by a newer git docmancer; upgrade to read it")

// A Key names a session's file: "<project id>/<agent>.<session id>".
type Key string

// Key returns where the session is kept.
func (s *Session) Key() Key {
	id := s.ID
	if len(id) > 100 || strings.Trim(id, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_") != "" {
		id = tree.PathID(id)
	}
	return Key(s.Project + "/" + s.Agent + "." + id)
}

// Project returns the id of the session's project.
func (k Key) Project() string { return path.Dir(string(k)) }

// Agent returns the agent whose session it is.
func (k Key) Agent() string {
	agent, _, _ := strings.Cut(path.Base(string(k)), ".")
	return agent
}

// Is reports whether the key is that of an agent's session.
func (k Key) Is(agent, id string) bool {
	return k == (&Session{Project: k.Project(), Agent: agent, ID: id}).Key()
}

// Path returns the session's file.
func (k Key) Path(home tree.Home) string {
	return filepath.Join(home.Evidence(), filepath.FromSlash(string(k))+extension)
}

// List returns the stamp of every session's file.
func List(home tree.Home) (map[Key]string, error) {
	stamps := map[Key]string{}
	err := fs.WalkDir(os.DirFS(home.Evidence()), ".", func(name string, entry fs.DirEntry, err error) error {
		if key, found := strings.CutSuffix(name, extension); found && err == nil {
			var info fs.FileInfo
			if info, err = entry.Info(); err == nil {
				stamps[Key(key)] = tree.Stamp(info)
			}
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
	return stamps, err
}

// All yields the sessions in order of key. Those that cannot be read are passed over: indexing names them.
func All(home tree.Home) iter.Seq2[*Session, error] {
	return func(yield func(*Session, error) bool) {
		stamps, err := List(home)
		if err != nil {
			yield(nil, err)
			return
		}
		for _, key := range slices.Sorted(maps.Keys(stamps)) {
			if session, err := Read(home, key); err == nil && !yield(session, nil) {
				return
			}
		}
	}
}

// Name returns the session's name in addresses and tombstones.
func (s *Session) Name() string { return s.Agent + "/" + s.ID }

// Read returns a session with its turns.
func Read(home tree.Home, key Key) (*Session, error) {
	file, err := os.Open(key.Path(home))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return Decode(file)
}

// Decode reads a session's file.
func Decode(file io.Reader) (*Session, error) {
	decoder := json.NewDecoder(file)
	session := &Session{}
	err := decoder.Decode(session)
	if session.Version > Version {
		return nil, ErrNewer
	}
	for err == nil {
		var turn Turn
		if err = decoder.Decode(&turn); err == nil {
			session.Turns = append(session.Turns, turn)
		}
	}
	if !errors.Is(err, io.EOF) || session.Version == 0 {
		return nil, fmt.Errorf("is damaged: %w", err)
	}
	session.Inherited = min(max(session.Inherited, 0), len(session.Turns)) // the file may have been cut short
	return session, nil
}

// Write replaces a session's file, and with it the position in its source.
func Write(home tree.Home, session *Session) error {
	data, err := Encode(session)
	if err != nil {
		return err
	}
	return git.WriteFile(session.Key().Path(home), data)
}

// Encode returns a session's file.
func Encode(session *Session) ([]byte, error) {
	session.Version = Version
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(session)
	for _, turn := range session.Turns {
		err = errors.Join(err, encoder.Encode(turn))
	}
	return data.Bytes(), err
}

// Remove deletes a session's file, if it exists.
func Remove(home tree.Home, key Key) error {
	if err := os.Remove(key.Path(home)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Refile moves the sessions of a project to another id. One that cannot be read stays.
func Refile(home tree.Home, from, to string) error {
	if !tree.IsID(from) {
		return nil
	}
	files, _ := os.ReadDir(filepath.Join(home.Evidence(), from))
	for _, file := range files {
		key := Key(from + "/" + strings.TrimSuffix(file.Name(), extension))
		if session, unreadable := Read(home, key); unreadable == nil {
			session.Project = to
			if err := Write(home, session); err != nil {
				return err
			}
			if err := Remove(home, key); err != nil {
				return err
			}
		}
	}
	return nil
}
