package exchange

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"time"

	"git-docmancer/tree"
	"git-docmancer/tree/evidence"
	"git-docmancer/tree/project"
)

// An archive is a backup, or a part of an encrypted remote. Its file is a
// tar.gz with a Git bundle, so that standard tools open it.
type archive struct {
	Label
	bundle   []byte
	sessions []*evidence.Session
}

// A Label says where an archive is from.
type Label struct {
	Version   int                `json:"version"`
	Created   time.Time          `json:"created_at"`
	Machine   tree.Machine       `json:"machine"`
	Checkouts []project.Checkout `json:"checkouts,omitempty"`
}

const (
	archiveVersion = 1
	maxArchive     = 2 << 30 // bytes, unpacked
	labelName      = "docmancer.json"
	bundleName     = "store.bundle"
	evidenceDir    = "evidence/"
)

var (
	errTooLarge = fmt.Errorf("holds more than %d GiB", maxArchive>>30)
	errNewer    = tree.Hint(errors.New("was written by a newer git docmancer"), "upgrade; nothing was changed")
)

// writeArchive holds one session in memory at a time.
func writeArchive(w io.Writer, label Label, bundle []byte, sessions iter.Seq2[*evidence.Session, error]) (count int, err error) {
	zipped := gzip.NewWriter(w)
	files, room := tar.NewWriter(zipped), maxArchive
	add := func(name string, data []byte) error {
		if room -= len(data); room < 0 {
			return tree.Hint(fmt.Errorf("memory %w", errTooLarge), "leave the evidence out")
		}
		if err := files.WriteHeader(&tar.Header{Name: name, Mode: 0o600, Size: int64(len(data)), ModTime: label.Created}); err != nil {
			return err
		}
		_, err := files.Write(data)
		return err
	}
	label.Version, label.Created = archiveVersion, time.Now().UTC().Truncate(time.Second)
	if err := errors.Join(add(labelName, tree.Record(label)), add(bundleName, bundle)); err != nil {
		return 0, err
	}
	for session, err := range sessions {
		var data []byte
		if err == nil {
			data, err = evidence.Encode(session)
		}
		if err == nil {
			err = add(evidenceDir+string(session.Key())+".jsonl", data)
		}
		if count++; err != nil {
			return 0, err
		}
	}
	return count, errors.Join(files.Close(), zipped.Close())
}

// readArchive returns nothing unless all of it is whole. The names in it choose no path.
func readArchive(r io.Reader) (*archive, error) {
	zipped, err := gzip.NewReader(r)
	if err != nil {
		return nil, err
	}
	a, files, room := &archive{}, tar.NewReader(zipped), int64(maxArchive)
	for {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if room -= header.Size; room < 0 {
			return nil, errTooLarge
		}
		if err := a.read(header.Name, header.Size, files); err != nil {
			return nil, err
		}
	}
	if _, err := io.Copy(io.Discard, io.LimitReader(zipped, room)); err != nil || a.Version == 0 { // its checksum comes last
		return nil, cmp.Or(err, errors.New("lacks "+labelName))
	}
	return a, nil
}

func (a *archive) read(name string, size int64, file io.Reader) (err error) {
	switch {
	case name == labelName:
		if err = json.NewDecoder(file).Decode(&a.Label); a.Version > archiveVersion {
			return errNewer
		}
	case name == bundleName:
		a.bundle = make([]byte, size)
		_, err = io.ReadFull(file, a.bundle)
	case strings.HasPrefix(name, evidenceDir) && !strings.HasSuffix(name, "/"):
		session, err := evidence.Decode(file)
		if err == nil && (!tree.IsID(session.Project) || !tree.IsID(session.Agent)) {
			err = errors.New("names no project or no agent")
		}
		if a.sessions = append(a.sessions, session); err != nil {
			return fmt.Errorf("%s %w", name, err)
		}
	}
	return err
}
