// Package reconcile commits what an agent says to its branch, and merges that
// into main. The merge is by statement and never leaves markers: the base is the
// agent's last snapshot, and the user's changes on main always stay.
package reconcile

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"git-docmancer/git"
	"git-docmancer/journal"
	"git-docmancer/tree"
	"git-docmancer/tree/project"
)

// BranchPrefix starts the ref of each agent's branch.
const BranchPrefix = "refs/heads/harvest/"

// An Upstream is what a harvest found of one agent.
type Upstream struct {
	Agent   string
	Sources []tree.Source   // that were read; their statements have no ids yet
	Kept    map[string]bool // the branch paths of sources that are unchanged, or cannot be read just now

	// Gone reports whether a source that was not found has been retracted.
	Gone func(tree.Source) bool
}

// A branch is an agent's, on its way to the next merge.
type branch struct {
	agent         string
	stored        git.ID // what the ref holds
	tip           git.ID
	merged        git.ID // the last commit that main has
	before, after []said // the statements of the files that differ between merged and tip
}

// said is a statement with its source.
type said struct {
	tree.Statement
	source      *tree.Source
	fingerprint string
}

func statementsOf(source *tree.Source) []said {
	all := make([]said, len(source.Statements))
	for i, statement := range source.Statements {
		all[i] = said{statement, source, tree.Fingerprint(statement.Text)}
	}
	return all
}

func trailers(tx *journal.Tx, action, agent string) []git.Trailer {
	return []git.Trailer{
		{Key: journal.ActionTrailer, Value: action}, {Key: journal.AgentTrailer, Value: agent},
		{Key: journal.MachineTrailer, Value: tx.Home().Machine()},
	}
}

// openBranches finds where the agents' branches stand.
func openBranches(ctx context.Context, tx *journal.Tx, upstreams []Upstream) ([]*branch, error) {
	var tips, unmerged map[string]git.ID
	var err error
	repo := tx.Home().Repo()
	if tx.Base() != "" {
		if tips, err = repo.Refs(ctx, BranchPrefix); err == nil && len(tips) > 0 {
			unmerged, err = repo.Refs(ctx, "--no-merged="+string(tx.Base()), BranchPrefix)
		}
	}
	branches := make([]*branch, len(upstreams))
	for i := 0; i < len(upstreams) && err == nil; i++ {
		agent := upstreams[i].Agent
		tip := tips[BranchPrefix+agent]
		b := &branch{agent: agent, stored: tip, tip: tip, merged: tip}
		if branches[i] = b; unmerged[BranchPrefix+agent] != "" { // the user has reset main
			b.merged, err = repo.MergeBase(ctx, tx.Base(), tip)
		} else if tip == "" && tx.Base() != "" && len(upstreams[i].Sources) > 0 {
			b.tip, err = lastMerged(ctx, tx, agent)
			b.merged = b.tip
		}
	}
	return branches, err
}

// lastMerged finds a deleted branch again, in the last merge that this machine made of it.
func lastMerged(ctx context.Context, tx *journal.Tx, agent string) (git.ID, error) {
	args := []string{"log", "--merges", "--max-count=1", "--format=%P", "--all-match"}
	for _, trailer := range trailers(tx, harvestAction, agent) {
		args = append(args, "--grep=^"+trailer.Key+": "+trailer.Value+"$")
	}
	parents, err := tx.Home().Repo().Output(ctx, append(args, string(tx.Base()), "--")...)
	_, second, _ := strings.Cut(strings.TrimSpace(parents), " ")
	return git.ID(second), err
}

// readSource returns a file of a branch, with the ids that its projects have now.
func readSource(tx *journal.Tx, path string, blob git.ID) (*tree.Source, error) {
	if blob == "" {
		return &tree.Source{}, nil
	}
	data, err := tx.Main().Objects.Read(blob)
	if err != nil {
		return nil, err
	}
	source, err := tree.ParseSource(data)
	if err != nil {
		return nil, tree.Hint(fmt.Errorf("%s on a harvest branch is damaged: %w", path, err), "delete that branch in the store, and harvest again")
	}
	projects, err := tx.Projects()
	source.Project = project.Current(projects, source.Project)
	for i, s := range source.Statements {
		source.Statements[i].Project = project.Current(projects, s.Project)
	}
	return &source, err
}

// snapshot commits the upstream's statements to the branch, if any changed.
func (b *branch) snapshot(tx *journal.Tx, upstream Upstream) error {
	objects := tx.Main().Objects
	root, err := objects.TreeOf(b.tip)
	if err != nil {
		return err
	}
	files, err := objects.Files(root, "")
	if err != nil {
		return err
	}
	edits := map[string]git.ID{}
	for _, source := range upstream.Sources {
		edits[source.BranchPath()] = ""
	}
	var earlier []said
	for _, file := range files {
		if upstream.Kept[file.Path] {
			continue
		}
		source, err := readSource(tx, file.Path, file.ID)
		if err != nil {
			return err
		}
		if _, read := edits[file.Path]; read || upstream.Gone(*source) {
			edits[file.Path], earlier = "", append(earlier, statementsOf(source)...)
		}
	}
	identify(upstream.Sources, earlier)
	for _, source := range upstream.Sources {
		if len(source.Statements) > 0 {
			edits[source.BranchPath()] = objects.AddBlob(source.Bytes())
		}
	}
	if root == "" && !slices.ContainsFunc(upstream.Sources, func(source tree.Source) bool { return len(source.Statements) > 0 }) {
		return nil // an agent that says nothing gets no branch
	}
	next, err := objects.EditTree(root, edits)
	if err != nil {
		return err
	}
	changes, err := objects.Diff(root, next)
	if err != nil || len(changes) == 0 {
		return err
	}
	message := git.Message{Subject: "Harvest " + b.agent + ": " + journal.Count(len(changes), "file"), Trailers: trailers(tx, "snapshot", b.agent)}
	b.tip, err = objects.AddCommit(next, journal.Agent(b.agent), journal.Program, message, b.tip)
	return err
}

// compare reads the statements that main has yet to merge, and those that they replace.
func (b *branch) compare(tx *journal.Tx) error {
	objects := tx.Main().Objects
	from, err := objects.TreeOf(b.merged)
	if err != nil {
		return err
	}
	to, err := objects.TreeOf(b.tip)
	if err != nil {
		return err
	}
	changes, err := objects.Diff(from, to)
	if err != nil {
		return err
	}
	for _, change := range changes {
		before, err := readSource(tx, change.Path, change.Old)
		if err != nil {
			return err
		}
		after, err := readSource(tx, change.Path, change.New)
		if err != nil {
			return err
		}
		b.before, b.after = append(b.before, statementsOf(before)...), append(b.after, statementsOf(after)...)
	}
	return nil
}

// additionsFirst orders merges so that a statement that moved from one agent's
// file to another's finds its note still there.
func additionsFirst(branches []*branch) {
	says := map[string][]*branch{}
	for _, b := range branches {
		for _, s := range b.after {
			says[s.fact()] = append(says[s.fact()], b)
		}
	}
	handsOver := map[*branch]int{}
	for _, b := range branches {
		for _, s := range b.before {
			if now := says[s.fact()]; len(now) > 0 && !slices.Contains(now, b) {
				handsOver[b]++
			}
		}
	}
	slices.SortStableFunc(branches, func(a, b *branch) int { return handsOver[a] - handsOver[b] })
}
