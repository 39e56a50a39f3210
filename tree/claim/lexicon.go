package claim

import (
	"strings"
	"sync"
)

type set map[string]bool

func setOf(words string) set {
	s := set{}
	for word := range strings.FieldsSeq(words) {
		s[word] = true
	}
	return s
}

// The words that Gist depends on.
var (
	abbreviations = setOf("e.g i.e vs etc cf approx incl")
	contractions  = map[string]string{
		"don't": "do", "doesn't": "does", "isn't": "is", "aren't": "are", "won't": "will", "can't": "can", "cannot": "can",
		"shouldn't": "should", "mustn't": "must",
	}
	articles  = setOf("a an the")
	irregular = map[string]string{"built": "build", "kept": "keep", "written": "write", "run": "run", "put": "put", "set": "set", "sent": "send", "made": "make"}
	alerts    = setOf("note fyi important reminder remember nb")
	fillers   = []string{
		"note that", "remember that", "remember to", "keep in mind that", "be aware that", "make sure to", "make sure you", "make sure that you",
		"be sure to", "you should", "you must", "we should", "we must", "we", "please", "always", "fyi",
	}
	prepositions = setOf("in on at for to by with from into under inside within through via during before after when whenever if while unless " +
		"en para antes después bei für vor nach dans pour avant après")
	conditions  = setOf("if when unless while because but or")
	sequence    = setOf("then first second next finally afterwards otherwise else also it they this that these those them there here so but however instead")
	ruleOpeners = setOf("the a an all every each our we i use prefer always")
	copulas     = setOf("is are ist sind es son est sont")
	modals      = setOf("must should may can shall will")
	negations   = setOf("not never no avoid without nunca jamás nicht nie niemals kein keine keinen jamais pas não")
)

// A synonym is a phrase that is compared as one word, or as none.
type synonym struct{ phrase, word string }

// synonyms has them by their first word, the longest first.
var synonyms = func() map[string][]synonym {
	byFirst := map[string][]synonym{}
	for _, s := range []synonym{
		{"do not ever", "not"}, {"do not", "not"}, {"never", "not"}, {"instead of", "not"}, {"rather than", "not"},
		{"has to", "must"}, {"have to", "must"}, {"needs to", "must"}, {"and then", "and"}, {"in order to", "to"}, {"please", ""},
		{"when you are on", "on"}, {"when you are in", "in"}, {"when working on", "on"}, {"when working in", "in"}, {"whenever", "when"}, {"prior to", "before"},
	} {
		first, _, _ := strings.Cut(s.phrase, " ")
		byFirst[first] = append(byFirst[first], s)
	}
	return byFirst
}()

// The words that only contradictions depend on.
var (
	// refusals negate as "not" does, and consents are what they are set against.
	refusals = setOf("forbidden prohibited banned disallowed disabled disable stop skip")
	consents = setOf("allowed permitted required require requires need needs mandatory enabled enable")

	// idle words do not tell one frame from another.
	idle = setOf("a an the every each all any always ever siempre immer toujours do does be is are has have must should shall may can will " +
		"we you it our your of with use uses used using prefer longer anymore")

	reasons = []string{"because", "since", "so that", "as it", "as they", "which"}

	// additive words announce one of several things that all hold, or one that no longer does.
	additive = setOf("include includes including support supports supported also add adds added allow allows accept accepts work works " +
		"against tested see example e.g such like can may or was were previously formerly until deprecated removed fixed introduced")

	// labels are keys that say what kind of remark follows, and name no setting.
	labels = setOf("note warning caution important critical tip hint todo fixme bug issue problem fix solution workaround gotcha lesson flaky known " +
		"example e.g see also reference link source file why reason rationale purpose goal description summary overview context status result " +
		"rule convention constraint decision preference requirement principle pattern fact feature task step phase option question answer " +
		"good bad correct wrong incorrect do not never always avoid use prefer before after if when usage input output error exception " +
		"date author created updated title name id deciders")

	// counters go before a number that names a thing, and measures none.
	counters = setOf("step phase stage part option issue pr ticket adr line item chapter section tier")

	// sole verbs place a thing, which can then be in no other place.
	sole = setOf("based built manage managed host hosted deploy deployed deploys written store stored kept live lives pinned run runs " +
		"listen listens default defaults put set owned")

	// generic headings leave open what their section is about.
	generic = setOf("general important key core common basic quick main project repository repo user agent agents my global claude codex gemini " +
		"copilot cursor md ai development coding code best and for the of to note notes rule rules guide guideline guidelines instructions tips " +
		"principles practices conventions preferences memory memories overview summary about context details reference tech technology stack " +
		"tools tooling commands setup style standards architecture configuration settings decisions facts workflow")

	numbers = map[string]string{
		"zero": "0", "one": "1", "two": "2", "three": "3", "four": "4", "five": "5", "six": "6", "seven": "7", "eight": "8", "nine": "9", "ten": "10",
		"twelve": "12", "once": "1", "twice": "2",
	}
	seconds = map[string]float64{"ms": 0.001, "millisecond": 0.001, "second": 1, "minute": 60, "hour": 3600, "day": 86400, "week": 604800}
	units   = setOf("month year byte kb mb gb tb kib mib gib am pm")
)

// choices are options of which a project takes one at a time.
var choices = sync.OnceValue(func() map[string]string {
	groups := map[string]string{}
	for _, group := range []string{
		"monday tuesday wednesday thursday friday saturday sunday", "hourly daily nightly weekly monthly", "true false",
		"tabs spaces", "single double", "lf crlf", "camelcase pascalcase snake_case kebab-case", "main master", "rebase squash",
		"npm pnpm yarn bun", "pip poetry uv pipenv pdm conda", "maven gradle", "jest vitest mocha", "pytest unittest",
		"postgres postgresql mysql mariadb sqlite mongodb",
	} {
		for option := range strings.FieldsSeq(group) {
			groups[option] = group
		}
	}
	return groups
})
