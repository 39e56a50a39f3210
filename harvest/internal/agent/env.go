package agent

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/tidwall/gjson"

	"git-docmancer/tree"
	"git-docmancer/tree/markdown"
)

// Env is the user's folders, as one harvest sees them. What cannot be listed or
// read is noted in Problems, and the rest goes on.
type Env struct {
	Home     string
	Known    []string // the working folders found so far
	Problems []tree.Problem
	Guessed  bool // whether Folder was asked for one that is not known
}

// Dir returns the folder that an environment variable names, or else one below the home folder.
func (e *Env) Dir(variable, belowHome string) string {
	if dir := os.Getenv(variable); filepath.IsAbs(dir) {
		return filepath.Clean(dir)
	}
	return filepath.Join(e.Home, belowHome)
}

// Report notes a problem, unless it is only that the file does not exist.
func (e *Env) Report(path string, err error) {
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		if problem := tree.NewProblem(path, err); !slices.Contains(e.Problems, problem) {
			e.Problems = append(e.Problems, problem)
		}
	}
}

// Glob returns the files below dir that match a pattern in any letter case.
// Symbolic links are followed, but "**" goes no deeper than maxDepth.
func (e *Env) Glob(dir, pattern string) []string {
	return slices.Compact(slices.Sorted(slices.Values(e.glob(dir, strings.Split(strings.ToLower(pattern), "/"), 0))))
}

const maxDepth = 8

func (e *Env) glob(dir string, parts []string, depth int) []string {
	entries, err := os.ReadDir(dir)
	e.Report(dir, err)
	var found []string
	for _, entry := range entries {
		path, rest := filepath.Join(dir, entry.Name()), parts
		isDir := entry.IsDir()
		if entry.Type()&fs.ModeSymlink != 0 {
			info, err := os.Stat(path)
			isDir = err == nil && info.IsDir()
		}
		if rest[0] == "**" {
			if rest = rest[1:]; isDir && depth < maxDepth && entry.Name() != ".git" {
				found = append(found, e.glob(path, parts, depth+1)...)
			}
		}
		switch {
		case !doublestar.MatchUnvalidated(rest[0], strings.ToLower(entry.Name())):
		case len(rest) == 1 && !isDir:
			found = append(found, path)
		case len(rest) > 1 && isDir:
			found = append(found, e.glob(path, rest[1:], depth)...)
		}
	}
	return found
}

// Files returns a copy of like for each file below dir that matches a pattern.
func (e *Env) Files(dir, pattern string, like File) []File {
	var files []File
	for _, like.Path = range e.Glob(dir, pattern) {
		files = append(files, like)
	}
	return files
}

// Text returns a small file of an agent's own, or "".
func (e *Env) Text(path string) string {
	const limit = 64 << 20
	data, err := ReadFile(path, limit)
	text, decodeErr := markdown.Decode(data)
	e.Report(path, err)
	e.Report(path, decodeErr)
	return text
}

// JSON is Text for a JSON document.
func (e *Env) JSON(path string) gjson.Result { return gjson.Parse(e.Text(path)) }

// Transcript describes a file that holds one session. extra is whatever else
// read uses, so that the session is read again when that changes.
func (e *Env) Transcript(path, extra string, read func(*Recorder) error) Transcript {
	t := Transcript{Path: path, Read: read}
	if info, err := os.Stat(path); err == nil { // otherwise reading it says why
		t.Stamp, t.Size = tree.Stamp(info)+extra, info.Size()
	}
	return t
}

// Child returns the name of the folder in dir that path is below.
func Child(dir, path string) string {
	rel, _ := tree.Within(dir, path)
	name, _, _ := strings.Cut(rel, "/")
	return name
}

// Stem returns a file's name up to its first dot.
func Stem(path string) string {
	stem, _, _ := strings.Cut(filepath.Base(path), ".")
	return stem
}
