package markdown

import (
	"slices"
	"strings"
)

// Merge makes in d the changes that lead from base to other, key by key and the
// body as one. The keys in lists are merged by their values. It reports false,
// and leaves d's side, where both have changed the same thing differently.
func (d *Document) Merge(base, other Document, lists ...string) (clean bool) {
	clean = true
	if d.Body == base.Body {
		d.Body = other.Body
	} else {
		clean = other.Body == base.Body || other.Body == d.Body
	}
	done := map[string]bool{"": true}
	for _, e := range slices.Concat(other.Front.entries, base.Front.entries) {
		if done[e.key] {
			continue
		}
		done[e.key] = true
		switch ours, was, theirs := d.Front.raw(e.key), base.Front.raw(e.key), other.Front.raw(e.key); {
		case theirs == was || theirs == ours:
		case ours == was:
			d.Front.put(e.key, theirs)
		case slices.Contains(lists, e.key):
			d.Front.SetList(e.key, MergeLists(base.Front.List(e.key), d.Front.List(e.key), other.Front.List(e.key), func(s string) string { return s }))
		default:
			clean = false
		}
	}
	return clean
}

// raw returns what follows a key's colon, as it is written.
func (f Front) raw(key string) string {
	i := f.find(key)
	if i < 0 {
		return ""
	}
	_, value, _ := strings.Cut(f.entries[i].text, ":")
	return value
}

// MergeLists returns ours without what theirs has dropped from base, and with what it has added.
func MergeLists[T any](base, ours, theirs []T, key func(T) string) []T {
	has := func(list []T, item T) bool {
		return slices.ContainsFunc(list, func(other T) bool { return key(other) == key(item) })
	}
	merged := slices.DeleteFunc(slices.Clone(ours), func(item T) bool { return has(base, item) && !has(theirs, item) })
	for _, item := range theirs {
		if !has(base, item) && !has(merged, item) {
			merged = append(merged, item)
		}
	}
	return merged
}
