package recall

import (
	"cmp"
	"slices"

	"git-docmancer/tree"
	"git-docmancer/tree/claim"
)

// Loaders returns the agents on this machine that read what an item says by
// themselves. A note that the user has reworded is news to every agent.
func (r *Reader) Loaders(item Item) (agents []string) {
	if item.Note == nil || len(item.Sources) == 0 || item.Scope == tree.TeamScope {
		return slices.Clone(item.LoadedBy)
	}
	backing := r.backing(item)
	if tree.Fingerprint(item.Text) != backing.Written.Text {
		return nil
	}
	for _, backer := range backing.Backers {
		if backer.Machine == r.machine {
			agents = append(agents, backer.LoadedBy...)
		}
	}
	slices.Sort(agents)
	return slices.Compact(agents)
}

// loadedFile returns a file behind a note that an agent on this machine reads by itself, or "".
func (r *Reader) loadedFile(agent string, backing tree.Backing) string {
	for _, backer := range backing.Backers {
		if backer.Machine == r.machine && slices.Contains(backer.LoadedBy, agent) {
			return tree.ParseCitation(backer.Source).Path
		}
	}
	return ""
}

// backing returns a note's, or an empty one if that cannot be read.
func (r *Reader) backing(item Item) (backing tree.Backing) {
	if store, err := r.snapshot(); err == nil {
		backing, _ = store.Backing(r.projectID(item.Project), item.ID)
	}
	return backing
}

func (r *Reader) snapshot() (*tree.Snapshot, error) {
	if r.store == nil {
		objects := r.home.Repo().Objects(r.ctx)
		store, err := tree.At(objects, r.meta.Commit)
		if err != nil {
			objects.Close()
			return nil, err
		}
		r.store = store
	}
	return r.store, nil
}

// An Overruled statement is one that an agent still reads, though the user has ruled against it.
type Overruled struct{ File, Text string }

// Overrules returns what an agent loads by itself that a note has superseded.
func (r *Reader) Overrules(agent string, item Item) (found []Overruled, err error) {
	losers, err := r.Superseded(item)
	for _, loser := range losers {
		if file := r.loadedFile(agent, r.backing(loser)); file != "" {
			c, _ := claim.Contradict(claim.Text{Text: loser.Text}, claim.Text{Text: item.Text})
			found = append(found, Overruled{file, cmp.Or(c.Ours, loser.Text)})
		}
	}
	return found, err
}
