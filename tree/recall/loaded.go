package recall

import (
	"encoding/json"
	"slices"

	"git-docmancer/tree"
)

// IsLoadedBy reports whether an agent on this machine reads what an item says by
// itself. A note that the user has reworded is news to every agent.
func (r *Reader) IsLoadedBy(agent string, item Item) bool {
	if item.Note == nil || len(item.Sources) == 0 {
		return slices.Contains(item.LoadedBy, agent)
	}
	if r.store == nil {
		objects := r.home.Repo().Objects(r.ctx)
		store, err := tree.At(objects, r.meta.Commit)
		if err != nil {
			objects.Close()
			return false
		}
		r.store, r.machine = store, r.home.Machine()
	}
	var backing tree.Backing
	if data, err := r.store.Read(tree.BackingPath(item.ProjectID, item.ID)); err != nil || json.Unmarshal(data, &backing) != nil {
		return false
	}
	return tree.Fingerprint(item.Text) == backing.Written.Text && slices.ContainsFunc(backing.Backers, func(backer tree.Backer) bool {
		return backer.Machine == r.machine && slices.Contains(backer.LoadedBy, agent)
	})
}
