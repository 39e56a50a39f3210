package tree

import (
	"errors"
	"io/fs"
)

// A Hinted error also says what the user can do next.
type Hinted interface {
	error
	Hint() string
}

// Hint makes err a Hinted one.
func Hint(err error, hint string) error { return &hinted{err, hint} }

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
