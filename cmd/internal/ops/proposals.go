package ops

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"git-docmancer/journal"
	"git-docmancer/tree"
	"git-docmancer/tree/recall"
)

// Proposals returns those that wait, the oldest first.
func (w *Workspace) Proposals(ctx context.Context) ([]journal.Proposal, error) {
	return journal.Proposals(ctx, w.Home, "")
}

// Proposal returns the one whose id starts with prefix.
func (w *Workspace) Proposal(ctx context.Context, prefix string) (journal.Proposal, error) {
	found, err := journal.Proposals(ctx, w.Home, strings.TrimPrefix(prefix, "proposal/"))
	if err != nil || len(found) != 1 {
		return journal.Proposal{}, cmp.Or(err, tree.Hint(fmt.Errorf("%q names %s", prefix, journal.Count(len(found), "proposal")), `"git docmancer proposals" lists them`))
	}
	return found[0], nil
}

// A Verdict is what became of a proposal.
type Verdict struct {
	journal.Proposal
	Approved bool           `json:"approved"`
	Rivals   []recall.Item  `json:"contradicted_by,omitempty"`
	Problems []tree.Problem `json:"-"`
}

// Judge approves or rejects a proposal.
func (w *Workspace) Judge(ctx context.Context, prefix string, approve bool) (Verdict, error) {
	proposal, err := w.Proposal(ctx, prefix)
	if err != nil {
		return Verdict{}, err
	}
	if !approve {
		return Verdict{Proposal: proposal}, w.store().Reject(ctx, proposal)
	}
	out, err := w.store().Approve(ctx, proposal)
	if err == nil {
		err = recall.Reconsider(ctx, w.Home) // it may have been to forget
	}
	return Verdict{proposal, true, itemsOf(out.Rivals), out.Problems}, err
}
