package claim

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A Contradiction is the sentence on each side that cannot hold with the other, as it is written.
type Contradiction struct {
	Kind         Kind
	Ours, Theirs string
	Corrected    string // Ours, as it would be if Theirs were right
}

func describe(ours, theirs *slot) Contradiction {
	c := Contradiction{Kind: ours.kind, Ours: ours.sentence.source(), Theirs: theirs.sentence.source()}
	if c.Corrected = c.Theirs; c.Kind == Version { // the sentences may have little else in common
		c.Corrected = strings.Replace(c.Ours, ours.value[0], theirs.value[0], 1)
	}
	return c
}

var fullStop = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[.!][*_")]*\s+`) })

// source returns the part of the passage, from one full stop to the next, that has the sentence.
func (s *sentence) source() string {
	whole := strings.TrimSpace(s.passage.text)
	mark, _ := listMark(whole)
	whole = whole[mark:]
	start := 0
	for _, stop := range append(fullStop().FindAllStringIndex(whole, -1), []int{0, len(whole)}) {
		part := strings.TrimSpace(whole[start:stop[1]])
		if start = stop[1]; slices.ContainsFunc(sentencesOf(part), func(other sentence) bool { return slices.Equal(texts(other.words), texts(s.words)) }) {
			return part
		}
	}
	return whole
}

// Remainder returns what a text says besides its contradictions of another, or ""
// if that is too little to stand alone. It is "" too if there is no contradiction.
func Remainder(ours, theirs Text) string {
	const fewest = 10 // words
	whole := ours.Text
	for {
		c, found := Contradict(ours, theirs)
		before, after, cut := strings.Cut(ours.Text, c.Ours)
		if !found || !cut {
			break
		}
		after = strings.TrimLeft(after, " ")
		if line := strings.LastIndexByte(before, '\n') + 1; strings.Trim(before[line:], " \t-*+") == "" && (after == "" || after[0] == '\n') {
			before, after = before[:line], strings.TrimPrefix(after, "\n")
		}
		ours.Text = strings.TrimSpace(before + after)
	}
	if ours.Text == whole || len(strings.Fields(ours.Text)) < fewest && !strings.Contains("\n"+ours.Text, "\n- ") {
		return ""
	}
	return ours.Text
}
