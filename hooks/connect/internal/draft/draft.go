// Package draft changes other programs' files: first in memory, so that the
// change can be shown, and then on disk, so that it can be taken back.
package draft

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"git-docmancer/tree"
)

// A Set is the files of one change.
type Set struct {
	home   tree.Home
	ledger ledger
	files  []*File
}

// New starts a change. It and Open write nothing.
func New(home tree.Home) *Set { return &Set{home: home, ledger: readLedger(home)} }

// Content is what a file holds.
type Content struct {
	Text   string `json:"text"`
	Exists bool   `json:"exists"`
}

// A File is one as it is going to be.
type File struct {
	Content
	Record
	Path   string // as it was first asked for
	Before Content

	target string // Path with its links resolved
}

// Open returns the file at path, which need not exist. Two paths that lead to
// one file give the same File.
func (s *Set) Open(path string) (*File, error) {
	target := Resolve(path)
	for _, file := range s.files {
		if file.target == target {
			return file, nil
		}
	}
	content, err := read(target)
	if err != nil {
		return nil, err
	}
	file := &File{Content: content, Record: s.ledger.Files[target].clone(), Path: path, Before: content, target: target}
	if !content.Exists { // whatever we knew was of a file that is gone
		file.Record = Record{Users: file.Users}.clone()
	}
	s.files = append(s.files, file)
	return file, nil
}

// Recorded reports whether we have put something in the file at path.
func (s *Set) Recorded(path string) bool { return len(s.ledger.Files[Resolve(path)].Users) > 0 }

// UsedBy returns the paths of the files that have a user, in order.
func (s *Set) UsedBy(user string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.ledger.Files)), func(path string) bool { return !slices.Contains(s.ledger.Files[path].Users, user) })
}

// Changed returns the files whose content or users are no longer what they were.
func (s *Set) Changed() []*File {
	return slices.DeleteFunc(slices.Clone(s.files), func(f *File) bool {
		return f.Content == f.Before && slices.Equal(f.Users, s.ledger.Files[f.target].Users)
	})
}

// Edit runs edit on the file, and leaves the file as it was if that fails.
func (f *File) Edit(edit func(*File) error) error {
	edited, err := f.Try(edit)
	if err == nil {
		*f = *edited
	}
	return err
}

// Try runs edit on a copy of the file.
func (f *File) Try(edit func(*File) error) (*File, error) {
	edited := *f
	edited.Record = f.clone()
	return &edited, edit(&edited)
}

// IsLink reports whether the file is reached through a symbolic link of its own.
func (f *File) IsLink() bool {
	_, err := os.Readlink(f.Path)
	return err == nil
}

// A Record is what cannot be read from a file, and is needed to give it back as it was.
type Record struct {
	Users     []string          `json:"users"`               // who needs what we put there
	Blank     *Content          `json:"blank,omitempty"`     // the file, if we found it missing or blank
	Empty     map[string]string `json:"empty,omitempty"`     // what we found empty in it; see jsonedit.Parse
	Versioned bool              `json:"versioned,omitempty"` // whether its "version" is ours
}

func (r Record) clone() Record {
	empty := map[string]string{}
	maps.Copy(empty, r.Empty)
	r.Users, r.Empty = slices.Clone(r.Users), empty
	return r
}

func read(path string) (Content, error) {
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return Content{}, nil
	case err != nil:
		return Content{}, err
	case !info.Mode().IsRegular(): // reading a pipe would never end
		return Content{}, errors.New("not a regular file")
	}
	data, err := os.ReadFile(path)
	return Content{string(data), true}, err
}

// Resolve follows the symbolic links in path, also to where nothing is yet.
func Resolve(path string) string {
	const maxLinks = 40 // then it is a loop, as reading it will say
	for range maxLinks {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			return resolved
		}
		dir := filepath.Dir(path)
		if dir == path {
			break
		}
		path = filepath.Join(resolveFolder(dir), filepath.Base(path))
		link, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(link) {
			link = filepath.Join(filepath.Dir(path), link)
		}
		path = link
	}
	return path
}

// resolveFolder resolves as much of dir as exists.
func resolveFolder(dir string) string {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return resolved
	}
	if parent := filepath.Dir(dir); parent != dir {
		return filepath.Join(resolveFolder(parent), filepath.Base(dir))
	}
	return dir
}
