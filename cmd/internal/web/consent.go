package web

import (
	"errors"

	"git-docmancer/journal"
	"git-docmancer/tree"
)

// consent is the part of a call that changes more than the user has named. Without Seen the call returns its plan.
type consent struct {
	Seen string `json:"seen,omitempty"` // the digest of the plan that the user has agreed to
}

// A planned is a change before or after it is made.
type planned struct {
	Files   []fileChange `json:"files"`
	Notes   []string     `json:"notes"` // what else the user should know
	Digest  string       `json:"digest"`
	Applied bool         `json:"applied"`
}

type fileChange struct {
	Path   string `json:"path"`
	Action string `json:"action"`
	Diff   string `json:"diff"`
}

var errOtherPlan = tree.Hint(errors.New("the plan has changed since it was shown, and nothing was done"), "look at it again")

// carryOut applies a plan if it is the very one that was agreed to.
func (c consent) carryOut(p planned, apply func() error) (planned, error) {
	switch p.Digest = tree.ContentHash(tree.Record(p)); c.Seen {
	case "":
		return p, nil
	case p.Digest:
		p.Applied = true
		return p, apply()
	}
	return p, errOtherPlan
}

// A reversal is what taking something back would change, or has changed.
type reversal struct {
	journal.Undone
	Digest string `json:"digest"`
}

// reverse is carryOut for one.
func (c consent) reverse(undo func(dryRun bool) (journal.Undone, error)) (r reversal, err error) {
	r.Undone, err = undo(true)
	if r.Digest = tree.ContentHash(tree.Record(r.Changes)); err != nil || c.Seen == "" {
		return r, err
	} else if c.Seen != r.Digest {
		return r, errOtherPlan
	}
	r.Undone, err = undo(false)
	return r, err
}
