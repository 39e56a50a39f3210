package harvest

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"git-docmancer/tree"
	"git-docmancer/tree/evidence"
)

// Some agents fork a session by copying its turns, from the start or from its last
// compaction, and do not say so. The copies are marked, so that recall finds each once.

// identity is the same for a turn and its copies.
func identity(turn evidence.Turn) string {
	return tree.ContentHash([]byte(strconv.FormatInt(turn.Time.UnixMilli(), 10) + string(turn.Role) + turn.Text))[:16]
}

// anchorsOf returns the identities of the turns at which a copy can start. The first is the session's own start.
func anchorsOf(session *evidence.Session) []string {
	var anchors []string
	for i, turn := range session.Turns {
		if turn.Time.IsZero() && i == 0 { // equal words alone make no copy
			return nil
		}
		if i == 0 || turn.Role == evidence.Summary {
			anchors = append(anchors, identity(turn))
		}
	}
	return anchors
}

// linkForks finds the origin of each session whose family has changed.
func (s *sessionRun) linkForks() error {
	if len(s.changed) == 0 {
		return nil
	}
	entries, changed := maps.Clone(s.catalog.Sessions), maps.Clone(s.changed)
	older := func(a, b evidence.Key) int {
		return cmp.Or(entries[a].Started.Compare(entries[b].Started), cmp.Compare(a, b))
	}
	keys := slices.SortedFunc(maps.Keys(entries), older)
	removed := slices.ContainsFunc(slices.Collect(maps.Keys(changed)), func(key evidence.Key) bool { return entries[key].Stamp == "" })
	holders := map[string][]evidence.Key{}
	for _, key := range keys {
		entry, family := entries[key], key.Project()+key.Agent()
		var origins []evidence.Key
		if len(entry.Anchors) > 0 {
			origins = holders[family+entry.Anchors[0]]
		}
		due := changed[key] || removed || slices.ContainsFunc(origins, func(origin evidence.Key) bool { return changed[origin] })
		if due && (len(origins) > 0 || entry.Inherits) {
			if err := s.linkFork(key, origins); err != nil {
				return err
			}
		}
		for _, anchor := range entry.Anchors {
			holders[family+anchor] = append(holders[family+anchor], key)
		}
	}
	return nil
}

// maxOrigins bounds the sessions that one is compared with: the oldest, and the latest.
const maxOrigins = 16

// linkFork marks a session as the fork of the origin that has most of its first turns.
func (s *sessionRun) linkFork(key evidence.Key, origins []evidence.Key) error {
	fork, err := evidence.Read(s.home, key)
	if err != nil {
		return nil //nolint:nilerr // indexing names it
	}
	if len(origins) > maxOrigins {
		origins = slices.Concat(origins[:1], origins[len(origins)-maxOrigins+1:])
	}
	forkOf, inherited := "", 0
	for _, key := range origins {
		origin, err := evidence.Read(s.home, key)
		if err != nil {
			continue
		}
		said := map[string]bool{}
		for _, turn := range origin.Turns {
			said[identity(turn)] = true
		}
		shared := 0
		for shared < len(fork.Turns) && said[identity(fork.Turns[shared])] {
			shared++
		}
		if shared > inherited {
			forkOf, inherited = origin.ID, shared
		}
	}
	if inherited == fork.Inherited && (forkOf == "" || forkOf == fork.ForkOf) {
		return nil
	}
	fork.ForkOf, fork.Inherited = cmp.Or(forkOf, fork.ForkOf), inherited
	return s.write(fork, s.catalog.Sessions[key].Top)
}
