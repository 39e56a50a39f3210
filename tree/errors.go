package tree

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
)

// A Hinted error also says what the user can do next.
type Hinted interface {
	error
	Hint() string
}

// Hint makes err a Hinted one.
func Hint(err error, hint string) error { return &hinted{err, hint} }

// HintOf returns what the user can do about an error, or "".
func HintOf(err error) string {
	if hinted, ok := errors.AsType[Hinted](err); ok && hinted.Hint() != "" {
		return hinted.Hint()
	}
	says := func(cause string) bool { return strings.Contains(strings.ToLower(err.Error()), cause) } // git's errors are only text
	switch {
	case err == nil:
	case says("no space left"), says("quota exceeded"), says("file too large"), says("file size limit"), says("not enough space"):
		return "make room on the disk, and try again; what was saved before is whole"
	case says("read-only file system"), errors.Is(err, fs.ErrPermission):
		return "check the owner and the permissions of that file and its folder"
	}
	return ""
}

// WithHint returns an error whose text has the hint too, for a reader that is shown nothing else.
func WithHint(err error) error {
	if hint := HintOf(err); hint != "" {
		return fmt.Errorf("%w; %s", err, hint)
	}
	return err
}

type hinted struct {
	error
	hint string
}

func (h *hinted) Hint() string  { return h.hint }
func (h *hinted) Unwrap() error { return h.error }

// A Problem names a file that was skipped, in whole or in part, while the rest went on.
type Problem struct {
	Path  string `json:"path"`
	Cause string `json:"cause"`
}

// NewProblem describes what went wrong with the file at path.
func NewProblem(path string, err error) Problem {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return Problem{Tilde(path), err.Error()}
}
