package claim

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"git-docmancer/tree"
)

// Gist is the same for near copies: texts that differ only in case, marks and
// punctuation, in fillers and articles, in an opening phrase that stands at the
// end, in the passive, or in the order of sentences that are no steps.
//
// Tombstones and backings store it, so a change to it needs a migration.
func Gist(text string) string {
	var parts []string
	var before sentence
	steps := 0
	for _, s := range sentencesOf(text) {
		if !s.standsAnywhere() {
			steps++
		}
		if s.passage.numbered || s.passage.lead != nil || s.verbatim || hasAny(s.words, sequence) {
			steps += 2
		}
		s.words = s.plain()
		if joined := joinContrast(before, s); joined != nil {
			s.words, parts = joined, parts[:len(parts)-1]
		}
		part := spell(s.words)
		if s.passage != before.passage && s.passage.lead != nil {
			part = strconv.Itoa(s.passage.depth()) + "> " + part
		}
		parts, before = append(parts, part), s
	}
	if steps <= 1 {
		slices.Sort(parts)
	}
	if len(parts) == 0 { // only punctuation
		parts = strings.Fields(text)
	}
	return tree.ContentHash([]byte(strings.Join(parts, " ")))[:32]
}

// spell writes plain words, with the verb cut to what "manage" and the passive "managed" share.
func spell(words []word) string {
	parts := texts(words)
	if at := startsWith(words, "not"); at < len(words)-1 && !words[at].code {
		verb := parts[at]
		if words[at].passive {
			verb = cmp.Or(irregular[verb], strings.TrimSuffix(verb, "ed"))
		}
		if n := len(verb); n > 2 && (verb[n-1] == 'e' || verb[n-1] == verb[n-2] && 'a' <= verb[n-1] && verb[n-1] <= 'z') {
			verb = verb[:n-1]
		}
		parts[at] = verb
	}
	return strings.Join(parts, " ")
}

// joinContrast makes "use A for X, not B" of "do not use B for X; use A", in either order. It returns nil for other sentences.
func joinContrast(a, b sentence) []word {
	if startsWith(a.words, "not use") == 0 {
		a, b = b, a
	}
	if a.passage != b.passage || startsWith(a.words, "not use") == 0 || startsWith(b.words, "use") == 0 {
		return nil
	}
	refused, scope := cutAtPreposition(a.words[2:])
	if hasAny(b.words, negations) || scope != nil && hasAny(b.words, prepositions) {
		return nil
	}
	return slices.Concat(b.words, scope, a.words[:1], refused)
}

// Alike reports whether two texts with one Gist also spell their code alike: `userId` is not `userID`.
func Alike(a, b string) bool {
	theirs := codeWords(b)
	for ours := range codeWords(a) {
		if !theirs[ours] && slices.ContainsFunc(slices.Collect(maps.Keys(theirs)), func(other string) bool { return strings.EqualFold(ours, other) }) {
			return false
		}
	}
	return true
}

// Same reports whether two texts are near copies.
func Same(a, b string) bool { return Gist(a) == Gist(b) && Alike(a, b) }

func (p *passage) depth() (depth int) {
	for ; p.lead != nil; p = p.lead {
		depth++
	}
	return depth
}

// standsAnywhere reports whether a sentence is a statement or a standing rule, and so no step of a procedure.
func (s sentence) standsAnywhere() bool {
	return s.words[0].in(ruleOpeners) || hasAny(s.words, copulas) || hasAny(s.words, modals) || hasAny(s.words, negations)
}

// plain returns a sentence's words in the one order and voice in which they are compared.
func (s sentence) plain() []word {
	var words []word
	for rest := unfronted(withoutFillers(s.words)); len(rest) > 0; {
		size, w := 1, rest[0]
		for _, synonym := range synonyms[w.text] {
			if size = startsWith(rest, synonym.phrase); size > 0 {
				w = word{text: synonym.word, comma: rest[size-1].comma}
				break
			}
		}
		if w.text != "" && (!w.in(articles) || w.text == "a" && w.name) {
			words = append(words, w)
		}
		if last := len(words) - 1; last > 0 && size > 0 && (rest[0].text == "instead" || rest[0].text == "rather") {
			words[last-1].comma = true
		}
		rest = rest[max(size, 1):]
	}
	if n := len(words); n > 4 && words[n-4].in(copulas) && words[n-2].text == "and" && words[n-1].text < words[n-3].text {
		words[n-1], words[n-3] = words[n-3], words[n-1] // "is frozen and read-only"
	}
	return active(words)
}

// unfronted moves an opening phrase, as in "In tests, use X", behind the clause that it
// belongs to. It stays where that is not clear.
func unfronted(words []word) []word {
	pause := slices.IndexFunc(words, func(w word) bool { return w.comma || w.text == "we" })
	if pause <= 0 || !words[0].in(prepositions) {
		return words
	}
	if words[pause].comma {
		pause++
	}
	rest := withoutFillers(words[pause:])
	end := slices.IndexFunc(rest, func(w word) bool { return w.comma }) + 1
	if end == 0 {
		end = len(rest)
	}
	if end == 0 || hasAny(rest, conditions) || end < len(rest) && !rest[end].in(negations) {
		return words
	}
	return slices.Concat(rest[:end], words[:pause], rest[end:])
}

func withoutFillers(words []word) []word {
	for {
		size := startsWith(words, fillers...)
		if size == 0 && len(words) > 0 && words[0].in(alerts) && (words[0].colon || words[0].comma) {
			size = 1
		}
		if size == 0 || size == len(words) {
			return words
		}
		words = words[size:]
	}
}

// active turns "state is managed with X" into "managed state with X".
func active(words []word) []word {
	start, end := find(words, "is", "are", "should be", "must be", "should not be", "must not be")
	end += startsWith(words[end:], "not")
	if start == 0 || end+1 >= len(words) || !isParticiple(words[end]) || !words[end+1].in(prepositions) && !strings.HasSuffix(words[end+1].text, "ly") ||
		hasAny(words[:start], negations) {
		return words
	}
	verb := []word{{text: words[end].text, passive: true}}
	if hasAny(words[start:end], negations) {
		verb = []word{{text: "not"}, verb[0]}
	}
	return slices.Concat(verb, words[:start], words[end+1:])
}

func isParticiple(w word) bool {
	return !w.code && !w.name && (len(w.text) > 3 && strings.HasSuffix(w.text, "ed") || irregular[w.text] != "")
}

// IsExcluded reports whether a statement with its headings and title is kept out of a project's notes.
func IsExcluded(e tree.Exclusions, project, text string, above ...string) bool {
	return e.Statement(project, strings.Join(append(slices.Clip(above), text), "\n"), func() string { return Gist(text) })
}

// IsBareValue reports whether text, like "Port: 8080", leaves it to its heading to say of what.
func IsBareValue(text string) bool {
	return len(strings.Fields(text)) <= 5 && (strings.Contains(text, ": ") || strings.Contains(text, ":** ") || strings.HasPrefix(text, "```"))
}
