package reconcile

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"git-docmancer/tree"
)

// minSimilarity is the share of their words that two wordings of one statement have in common.
const minSimilarity = 0.5

// maxComparisons bounds the search for rewordings in one file. Past it, as
// after a rewrite of thousands of statements, they all count as new.
const maxComparisons = 1 << 20

// identify gives the statements of sources the ids of the earlier ones that
// they continue, and new ids to the rest.
func identify(sources []tree.Source, earlier []said) {
	var current []said
	for i := range sources {
		current = append(current, statementsOf(&sources[i])...)
	}
	for i := range current {
		current[i].ID = ""
	}
	inherit := func(key func(said) string) {
		ids := map[string][]int{}
		for i, old := range earlier {
			ids[key(old)] = append(ids[key(old)], i)
		}
		for i := range current {
			if k := key(current[i]); current[i].ID == "" && len(ids[k]) > 0 {
				current[i].Anchors = earlier[ids[k][0]].Anchors // what is gone since must go on saying so
				current[i].ID, earlier[ids[k][0]].ID, ids[k] = earlier[ids[k][0]].ID, "", ids[k][1:]
			}
		}
		earlier = slices.DeleteFunc(earlier, func(old said) bool { return old.ID == "" })
	}
	inherit(func(s said) string { return s.file() + s.fact() + strings.Join(s.Section, "\n") })
	inherit(func(s said) string { return s.file() + s.fact() })
	inherit(said.fact) // moved to another file

	byFile := map[string][]said{}
	for _, old := range earlier {
		byFile[old.file()] = append(byFile[old.file()], old)
	}
	for i := range sources {
		size := len(sources[i].Statements)
		if size > 0 {
			matchRewordings(current[:size], byFile[current[0].file()])
		}
		for j, s := range current[:size] {
			sources[i].Statements[j].ID, sources[i].Statements[j].Anchors = cmp.Or(s.ID, tree.NewID(16)), s.Anchors
		}
		current = current[size:]
	}
}

func (s said) file() string { return s.source.BranchPath() + "\n" }

// fact is the same for statements that say the same in one project.
func (s said) fact() string { return s.Project + s.fingerprint }

// matchRewordings pairs a file's statements that have no id with its earlier ones, the most alike first.
func matchRewordings(current, earlier []said) {
	if len(earlier) == 0 || len(current)*len(earlier) > maxComparisons {
		return
	}
	type pair struct {
		now, then  int
		similarity float64
	}
	earlierWords := make([]map[string]bool, len(earlier))
	for i, old := range earlier {
		earlierWords[i] = wordsOf(old.Text)
	}
	var pairs []pair
	for now, s := range current {
		if s.ID != "" {
			continue
		}
		words := wordsOf(s.Text)
		for then, old := range earlier {
			alike := similarity(words, earlierWords[then])
			if old.Project == s.Project && (alike >= minSimilarity || old.Title == s.Title) {
				pairs = append(pairs, pair{now, then, alike})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(b.similarity, a.similarity) })
	for _, p := range pairs {
		if current[p.now].ID == "" {
			current[p.now].ID, earlier[p.then].ID = earlier[p.then].ID, ""
		}
	}
}

// wordsOf returns the words of text, and single characters where a script has no spaces.
func wordsOf(text string) map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool {
		if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
			words[string(r)] = true
			return true
		}
		return !unicode.In(r, unicode.L, unicode.N, unicode.M)
	}) {
		words[word] = true
	}
	return words
}

func similarity(a, b map[string]bool) float64 {
	shared := 0
	for word := range a {
		if b[word] {
			shared++
		}
	}
	return 2 * float64(shared) / float64(max(len(a)+len(b), 1))
}
