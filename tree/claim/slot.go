package claim

import (
	"slices"
	"strconv"
	"strings"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"

	"git-docmancer/tree"
)

// A slot is a sentence with one part taken out as its value. Sentences contradict
// each other when they fill one frame with different values.
type slot struct {
	kind     Kind
	frame    string
	value    []string
	sentence *sentence
	subject  []string // of a version: what has it
	terse    bool     // whether the frame is too short to say what it is about
	vague    bool     // whether the value may be a description, and no name
}

// A Kind says how two texts contradict each other.
type Kind string

// The kinds.
const (
	Value    Kind = "value"    // "key: value", or another value in the same frame
	Version  Kind = "version"  // another version of one thing
	Negation Kind = "negation" // also a decision that gives up what the other relies on
	Order    Kind = "order"    // the same two things in the other order
)

// maxSentence is the number of words past which no other sentence has the same frame.
const maxSentence = 30

// A reading collects the slots of one text.
type reading struct {
	slots    []slot
	sentence *sentence
	lead     string // the words that the sentence stands under
	stemmer  *snowballstem.Env
}

func slotsOf(text string) []slot {
	r := &reading{stemmer: snowballstem.NewEnv("")}
	sentences := sentencesOf(text)
	leads := map[*passage]string{}
	for i := range sentences {
		s := &sentences[i]
		if s.verbatim || s.passage.numbered {
			continue
		}
		r.sentence, r.lead = s, leads[s.passage.lead]
		if _, known := leads[s.passage]; !known {
			leads[s.passage] = tree.PathID(r.lead + r.frame(s.words))
		}
		r.versions(s.words)
		if reason, _ := find(s.words, reasons...); reason > 0 && reason <= maxSentence {
			r.read(sentence{words: s.words[:reason]})
		}
	}
	return r.slots
}

func (r *reading) read(s sentence) {
	if r.setting(withoutFillers(s.words)) {
		return
	}
	words := s.plain()
	if r.change(withoutFillers(s.words)) {
		return
	}
	words = r.contrast(words)
	if r.polarity(words, 0) || hasAny(s.words, additive) {
		return
	}
	r.order(words)
	r.values(words)
	r.identity(words)
	r.place(words)
}

func (r *reading) add(s slot) {
	s.frame, s.sentence = r.lead+string(s.kind)+" "+s.frame, r.sentence
	r.slots = append(r.slots, s)
}

// stems returns the words that matter, without their endings.
func (r *reading) stems(words []word) []string {
	var stems []string
	for _, w := range words {
		if !w.in(idle) && !w.in(consents) {
			r.stemmer.SetCurrent(strings.ToLower(w.text))
			english.Stem(r.stemmer)
			stems = append(stems, strings.TrimSuffix(r.stemmer.Current(), "e"))
		}
	}
	return stems
}

func (r *reading) frame(parts ...[]word) string {
	return strings.Join(r.stems(slices.Concat(parts...)), " ")
}

func isNegative(w word) bool { return w.in(negations) || w.in(refusals) }

// polarity records whether words are affirmed or denied, and reports whether they
// are denied. Two negations say something that no frame holds.
func (r *reading) polarity(words []word, denials int) (denied bool) {
	rest := slices.DeleteFunc(slices.Clone(words), isNegative)
	denials += len(words) - len(rest)
	stems := r.stems(rest)
	if denials < 2 && (len(stems) > 1 || len(stems) == 1 && (len(rest) > 1 || isName(rest[0]))) {
		r.add(slot{kind: Negation, frame: strings.Join(stems, " "), value: []string{strconv.Itoa(denials)}, terse: len(stems) < 2})
	}
	if last := len(words) - 1; denials == 0 && last > 0 && last <= 3 && isName(words[last]) && words[last-1].in(prepositions) {
		r.add(slot{kind: Negation, frame: "in use " + r.frame(words[last:]), value: []string{"0"}}) // "deploy on Heroku"
	}
	return denials > 0
}

func isName(w word) bool { return w.code || w.name || choices()[w.text] != "" }

// contrast reads "use A, not B" as denying B, and returns what is affirmed.
func (r *reading) contrast(words []word) []word {
	start, end := len(words), len(words)
	if not := slices.IndexFunc(words, isNegative); not > 0 && words[not-1].comma {
		start, end = not, not+1
	} else if len(words) > 0 && words[0].text == "prefer" {
		start, end = find(words, "over")
	}
	if start == 0 || end == len(words) {
		return words
	}
	chosen, scope := cutAtPreposition(words[:start])
	refused, alsoScope := cutAtPreposition(words[end:])
	if len(chosen) == 0 || chosen[0].text != "use" && chosen[0].text != "prefer" {
		return words[:start]
	}
	r.polarity(slices.Concat(chosen[:1], refused, scope, alsoScope), 1)
	return slices.Concat(chosen, scope, alsoScope)
}

func cutAtPreposition(words []word) (before, from []word) {
	if at := indexIn(words, prepositions); at >= 0 {
		return words[:at], words[at:]
	}
	return words, nil
}

// change reads a decision that gives one thing up for another, and reports whether words are one.
func (r *reading) change(words []word) bool {
	words = words[startsWith(words, "have", "i have", "i"):]
	var old, current []word
	split := func(from int, separators ...string) (before, after []word) {
		start, end := find(words[from:], separators...)
		return words[from:][:start], words[from:][end:]
	}
	if from := startsWith(words, "moved from", "switched from", "migrated from", "changed from"); from > 0 {
		old, current = split(from, "to")
	} else if from := startsWith(words, "replaced"); from > 0 {
		old, current = split(from, "with", "by")
	} else if from := startsWith(words, "chose", "picked", "decided on", "went with"); from > 0 {
		current, old = split(from, "over", "instead of")
	}
	if len(old) == 0 || len(current) == 0 {
		return false
	}
	old, oldScope := cutAtPreposition(old)
	current, scope := cutAtPreposition(current)
	if scope = slices.Concat(scope, oldScope); len(scope) > 0 && scope[0].text != "for" { // "in March"
		scope = nil
	}
	use := []word{{text: "use"}}
	r.polarity(slices.Concat(use, old, scope), 1)
	r.polarity(slices.Concat(use, current, scope), 0)
	if len(scope) == 0 {
		r.add(slot{kind: Negation, frame: "in use " + r.frame(old), value: []string{"1"}})
		r.add(slot{kind: Negation, frame: "in use " + r.frame(current), value: []string{"0"}})
	}
	return true
}

// order reads "do A before B".
func (r *reading) order(words []word) {
	start, end := find(words, "before", "after")
	if start < 2 || end == len(words) {
		return
	}
	first, second := r.frame(words[1:start]), r.frame(words[end:])
	if words[start].text == "after" {
		first, second = second, first
	}
	r.add(slot{kind: Order, frame: r.frame(words[:1]) + " " + min(first, second) + "|" + max(first, second), value: []string{first}})
}
