package claim

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/blevesearch/snowballstem"
	"github.com/bmatcuk/doublestar/v4"

	"git-docmancer/tree"
)

// A Text is what a note says, with what limits it.
type Text struct {
	Text      string
	Headings  []string // above it in its source, outermost first
	AppliesTo []string
	Files     []string // its sources
}

// Bounds on one frame. Past them it is a list of like things, and no dispute.
const (
	maxValues  = 4
	maxEntries = 64
)

// An Index finds the texts that contradict one, in time that does not grow with their number.
type Index[Key comparable] struct {
	texts   map[Key]*indexed[Key]
	byFrame map[string][]filled[Key]
}

type indexed[Key comparable] struct {
	Text
	key   Key
	slots []slot
}

type filled[Key comparable] struct {
	*indexed[Key]
	*slot
}

// Add puts a text into the index, under a key that it does not have yet.
func (x *Index[Key]) Add(key Key, text Text) {
	if x.texts == nil {
		x.texts, x.byFrame = map[Key]*indexed[Key]{}, map[string][]filled[Key]{}
	}
	entry := &indexed[Key]{text, key, slotsOf(text.Text)}
	x.texts[key] = entry
	for i, s := range entry.slots {
		x.byFrame[s.frame] = append(x.byFrame[s.frame], filled[Key]{entry, &entry.slots[i]})
	}
}

// Rivals yields each text that contradicts the one under a key, once. A key that was not added has none.
func (x *Index[Key]) Rivals(key Key) iter.Seq2[Key, Contradiction] {
	return func(yield func(Key, Contradiction) bool) {
		ours, seen := x.texts[key], map[Key]bool{key: true}
		for i := 0; ours != nil && i < len(ours.slots); i++ {
			our := filled[Key]{ours, &ours.slots[i]}
			others := x.byFrame[our.frame]
			if len(others) < 2 || len(others) > maxEntries || isList(others) {
				continue
			}
			for _, their := range others {
				if !seen[their.key] && our.contradicts(their) {
					if seen[their.key] = true; !yield(their.key, describe(our.slot, their.slot)) {
						return
					}
				}
			}
		}
	}
}

// Contradict compares two texts.
func Contradict(ours, theirs Text) (Contradiction, bool) {
	var x Index[bool]
	x.Add(true, ours)
	x.Add(false, theirs)
	for _, found := range x.Rivals(true) {
		return found, true
	}
	return Contradiction{}, false
}

// isList reports whether a frame takes several values at once: it has many, or one
// author has given it two.
func isList[Key comparable](entries []filled[Key]) bool {
	values := set{}
	for i, a := range entries {
		values[strings.Join(a.value, " ")] = true
		if slices.ContainsFunc(entries[:i], func(b filled[Key]) bool {
			sameAuthor := a.indexed == b.indexed || a.kind != Negation && slices.ContainsFunc(a.Files, func(file string) bool { return slices.Contains(b.Files, file) })
			return sameAuthor && a.lieTogether(b) && !agree(a.value, b.value)
		}) {
			return true
		}
	}
	return len(values) > maxValues
}

func (a filled[Key]) contradicts(b filled[Key]) bool {
	if agree(a.value, b.value) || a.vague && b.vague || !a.lieTogether(b) {
		return false
	}
	return a.kind != Version || a.isAbout(b.subject) || b.isAbout(a.subject)
}

// lieTogether reports whether two slots speak of one place. A narrower rule is an
// exception, and "Staging" is not "Production".
func (a filled[Key]) lieTogether(b filled[Key]) bool {
	if !sameElements(a.AppliesTo, b.AppliesTo) && !a.names(b.AppliesTo) && !b.names(a.AppliesTo) {
		return false
	}
	ours, theirs := a.qualifies(b), b.qualifies(a)
	return a.kind == Version || !ours && !theirs || !a.terse && !b.terse && ours != theirs
}

func sameElements(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

// names reports whether a sentence that holds everywhere names the folder that patterns apply to.
func (a filled[Key]) names(patterns []string) bool {
	return len(a.AppliesTo) == 0 && slices.ContainsFunc(patterns, func(pattern string) bool {
		folder, _ := doublestar.SplitPattern(pattern)
		return strings.Contains(folder, "/") && strings.Contains(a.sentence.passage.text, folder)
	})
}

// qualifies reports whether a's headings say what it is about, in words that neither b nor a itself has.
func (a filled[Key]) qualifies(b filled[Key]) bool {
	r := &reading{stemmer: snowballstem.NewEnv("")}
	known := r.parts(slices.Concat(a.sentence.words, b.sentence.words, wordsOf(b.Headings...)))
	headings := a.Headings
	if len(headings) > 1 { // the first names the file or the project
		headings = headings[1:]
	}
	return slices.ContainsFunc(headings, func(heading string) bool {
		telling := r.parts(slices.DeleteFunc(wordsOf(heading), func(w word) bool { return generic[w.text] }))
		return slices.ContainsFunc(telling, func(stem string) bool { return !slices.Contains(known, stem) })
	})
}

func wordsOf(texts ...string) []word {
	var words []word
	for _, text := range texts {
		for field := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
			words = append(words, word{text: field})
		}
	}
	return words
}

// isAbout reports whether a's sentence has all the words of a subject.
func (a filled[Key]) isAbout(subject []string) bool {
	r := &reading{stemmer: snowballstem.NewEnv("")}
	known := r.parts(slices.Concat(a.sentence.words, wordsOf(a.AppliesTo...)))
	return !slices.ContainsFunc(subject, func(stem string) bool { return !slices.Contains(known, stem) })
}

// Of returns what a note says, and what limits it.
func Of(note *tree.Note) Text {
	return NewText(note.Says(), note.Front.Get("context"), note.Front.List("applies_to"), note.Front.List("sources"))
}

// NewText takes the values of a note's keys.
func NewText(text, context string, appliesTo, sources []string) Text {
	t := Text{Text: text, AppliesTo: appliesTo}
	if context != "" {
		t.Headings = strings.Split(context, " > ")
	}
	for _, source := range sources {
		if path := tree.ParseCitation(source).Path; path != tree.MCPSource {
			t.Files = append(t.Files, path)
		}
	}
	return t
}

// Contradicts reports whether two notes cannot both hold.
func Contradicts(a, b *tree.Note) bool {
	_, found := Contradict(Of(a), Of(b))
	return found
}
