package sessions

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"git-docmancer/tree"
)

// lifetimes are how long agents keep a transcript after its last change, unless they are set otherwise.
var lifetimes = map[string]time.Duration{"claude-code": 30 * 24 * time.Hour, "gemini": 30 * 24 * time.Hour}

// Inspect looks whether the source is still there, and for how long. Another machine's is beyond it.
func (s *Summary) Inspect() {
	if s.Machine != "" {
		return
	}
	info, err := os.Stat(tree.Untilde(s.Source))
	if s.Expired = errors.Is(err, fs.ErrNotExist); err == nil && lifetimes[s.Agent] > 0 {
		s.Expires = info.ModTime().Add(lifetimes[s.Agent]).UTC().Truncate(time.Second)
	}
}
