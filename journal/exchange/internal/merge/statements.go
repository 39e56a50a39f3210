package merge

import (
	"cmp"
	"reflect"
	"slices"

	"git-docmancer/tree"
	"git-docmancer/tree/markdown"
)

func spell(backer tree.Backer) string { return string(tree.Record(backer)) }

// mergedBackers has no collisions, since only its own machine changes a statement.
func (e *entry) mergedBackers() []tree.Backer {
	merged := markdown.MergeLists(e.sides[base].Backers, e.sides[ours].Backers, e.sides[theirs].Backers, spell)
	return markdown.MergeLists(nil, nil, merged, func(backer tree.Backer) string { return backer.ID })
}

// back sets an entry's statements, and with them its sources. A note goes with the last, unless the user has touched it.
func (e *entry) back(backers []tree.Backer) {
	earlier := slices.Concat(e.Backers, e.sides[base].Backers, e.sides[ours].Backers, e.sides[theirs].Backers)
	if e.Backers = backers; len(backers) == 0 && !e.isTouched {
		e.note = nil
	}
	if e.note == nil {
		return
	}
	cites := func(backers []tree.Backer) (sources []string) {
		for _, backer := range backers {
			sources = append(sources, backer.Source)
		}
		return sources
	}
	ever, now := cites(earlier), cites(backers)
	sources := slices.DeleteFunc(e.note.Front.List("sources"), func(source string) bool { return slices.Contains(ever, source) && !slices.Contains(now, source) })
	if sources = union(sources, now); !slices.Equal(sources, e.note.Front.List("sources")) {
		e.note.Front.SetList("sources", sources)
	}
	e.stamp()
}

// addedBy returns the statements that only one side has behind a note.
func (e *entry) addedBy(side int) []tree.Backer {
	return markdown.MergeLists(slices.Concat(e.sides[base].Backers, e.sides[ours+theirs-side].Backers), e.sides[side].Backers, nil, spell)
}

// followStatements settles those that a merge on one side has given to another
// note, while their own machine has changed or retracted them on the other.
func (m *merger) followStatements() error {
	said, formerHome, homes := map[string]*[3]tree.Backer{}, map[string]*entry{}, map[string]int{}
	for _, e := range m.entries {
		for side, v := range e.sides {
			for _, backer := range v.Backers {
				said[backer.ID] = cmp.Or(said[backer.ID], &[3]tree.Backer{})
				if said[backer.ID][side] = backer; side == base {
					formerHome[backer.ID] = e
				}
			}
		}
		for _, backer := range e.Backers {
			homes[backer.ID+backer.Fingerprint]++
		}
	}
	for _, e := range m.entries {
		var backers []tree.Backer
		for _, backer := range e.Backers {
			sides := said[backer.ID]
			now := sides[ours]
			if reflect.DeepEqual(now, sides[base]) || now.ID == "" && !reflect.DeepEqual(sides[theirs], sides[base]) {
				now = sides[theirs]
			}
			if now.Fingerprint == backer.Fingerprint && (homes[backer.ID+backer.Fingerprint] == 1 || formerHome[backer.ID] != e) {
				backers = append(backers, now)
			}
		}
		if len(e.Backers) > 0 && !reflect.DeepEqual(backers, e.Backers) {
			e.back(backers)
		}
	}
	return nil
}
