package sessions

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"git-docmancer/tree/internal/index"
)

// A cue is a way of speaking that marks a sentence as more than task talk. The phrases are English.
type cue struct {
	name    string
	opening []string // that start a sentence
	within  []string
}

func phrases(list string) []string { return strings.Split(list, ", ") }

var (
	// A standing instruction says itself that it is meant to last.
	standing = cue{
		"a standing instruction", phrases("remember that, remember to, please remember, note for the future, for future reference, in future, in the future always"),
		phrases("from now on, going forward, from here on, in future sessions, in all future"),
	}
	general = cue{
		"a general rule", nil,
		phrases("always, never, whenever, wherever, every time, by convention, as a rule, in general, for every, for all, in this repo, in this project, everywhere"),
	}
	keep     = cue{"a wish that it be kept", nil, phrases("you remember, note this, note that down, write this down, keep in mind, to claude md, to agents md")}
	decision = cue{
		"a decision", phrases("decision"),
		phrases("we decided, i decided, we agreed, we chose, i chose, we picked, we settled, on purpose, deliberately, intentionally, explicitly, by design, " +
			"go with, went with, i like option, right approach, is fine, it's fine, is acceptable, should be fine, i prefer, i'd prefer, i'd rather, i would rather"),
	}
	correction = cue{
		"a correction", phrases("no, nope, actually, stop, sorry, wrong"),
		phrases("not correct, incorrect, is wrong, that's wrong, that's not, that is not, not true, not what i, i meant, my point, i told you, i said, doesn't work since, doesn't work because"),
	}
	directive = cue{
		"a constraint", phrases("don't, do not, never, always, only, avoid, ensure, make sure, keep, please don't, please use, use"),
		phrases("should, shouldn't, must, mustn't, i'd like, i would like, i want, we want, we need, we can't, instead of, rather than"),
	}
	practice = cue{"how the project works", nil, phrases("we use, we don't, we do not, we have, we removed, we keep, we store, we treat, we add, no longer, anymore, in my head")}
	reason   = cue{"a reason", nil, phrases("because, since, that's why, so that, to avoid, otherwise, the reason")}

	// A request is over once it is done.
	request = cue{"", phrases("can you, could you, can we, could we, now, next, run, commit, push, check, fix, review, investigate, implement, look, try"), phrases("for now, right now, this time")}
	// What holds only for the moment is no standing instruction, however it opens.
	passing = cue{"", nil, phrases("for now, right now, this time, at the moment, currently, today, tonight, temporarily")}
	// A sentence that points at something makes no sense alone.
	pointing = cue{"", nil, phrases("this, these, those, it, them, here, there, above, below, same, option")}
	pending  = cue{
		"", phrases("todo, next step, next steps, remaining, pending, still"),
		phrases("still need, still needs, not yet, haven't yet, remains to, left to do, follow up, followup, for later, defer, out of scope, open question, separate pr, future enhancement"),
	}
)

// A sentence is one with its words made plain, for finding cues.
type sentence struct {
	text  string
	words string // in lower case, each between spaces
}

func newSentence(text string) sentence {
	lower := strings.ReplaceAll(strings.ToLower(text), "’", "'")
	words := strings.FieldsFunc(lower, func(r rune) bool { return r != '\'' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for len(words) > 1 && slices.Contains([]string{"ok", "okay", "also", "and", "but", "so", "well", "oh", "hmm", "alright"}, words[0]) {
		words = words[1:]
	}
	return sentence{text, " " + strings.Join(words, " ") + " "}
}

func (s sentence) has(c cue) bool {
	isWhole := func(at int, phrase string) bool { return s.words[at-1] == ' ' && s.words[at+len(phrase)] == ' ' }
	return slices.ContainsFunc(c.opening, func(phrase string) bool { return strings.HasPrefix(s.words[1:], phrase) && isWhole(1, phrase) }) ||
		slices.ContainsFunc(c.within, func(phrase string) bool {
			return strings.Contains(s.words, phrase) && strings.Contains(s.words, " "+phrase+" ")
		})
}

func (s sentence) size() int { return strings.Count(s.words, " ") - 1 }

func (s sentence) isQuestion() bool { return index.IsQuestion(s.text) }

// prose yields the sentences that their speaker wrote: not code, quotations, tables or headings.
func prose(text string) iter.Seq[sentence] {
	return func(yield func(sentence) bool) {
		fenced := false
		for line := range strings.Lines(text) {
			trimmed := strings.TrimSpace(line)
			if strings.HasPrefix(trimmed, "```") {
				fenced = !fenced
			}
			if fenced || trimmed == "" || strings.ContainsAny(trimmed[:1], ">|#<{}/") || strings.HasPrefix(trimmed, "```") || strings.HasPrefix(line, "    ") || line[0] == '\t' {
				continue
			}
			if mark, rest, _ := strings.Cut(trimmed, " "); len(mark) <= 3 && strings.Trim(mark, "0123456789.)-*+") == "" {
				trimmed = rest
			}
			for text := range index.Sentences(trimmed) {
				if !yield(newSentence(strings.TrimSpace(text))) {
					return
				}
			}
		}
	}
}
