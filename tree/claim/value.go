package claim

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// This file finds the frames that take one value at a time.

// maxValue is the number of words in the longest key or value. More is a remark.
const maxValue = 5

// setting reads "key: value", and reports whether words are one.
func (r *reading) setting(words []word) bool {
	colon := slices.IndexFunc(words, func(w word) bool { return w.colon })
	if colon < 0 || colon >= maxValue || colon == len(words)-1 {
		return false
	}
	key, value := words[:colon+1], words[colon+1:]
	if len(value) > maxValue && slices.ContainsFunc(value, func(w word) bool { return !w.code }) {
		return false
	}
	last := key[colon].text
	isPlural := strings.HasSuffix(last, "s") && !strings.HasSuffix(last, "ss") && !slices.ContainsFunc(key, func(w word) bool { return w.text == "de" || w.text == "of" })
	isScalar := isNumber(value[0]) || choices()[value[0].text] != ""
	if isScalar || !isPlural && !strings.ContainsAny(last, "/.") {
		r.keyed(key, value, false)
	}
	return true
}

func (r *reading) keyed(key, value []word, vague bool) {
	if slices.ContainsFunc(key, func(w word) bool { return labels[w.text] }) && (len(key) == 1 || key[0].in(labels) || isNumber(key[len(key)-1])) {
		return
	}
	if frame := r.frame(key); frame != "" && !hasAny(value, additive) {
		r.add(slot{kind: Value, frame: "key " + frame, value: r.valueOf(value), terse: len(key) == 1 && !key[0].code, vague: vague})
	}
}

// identity reads "the router is chi" as "router: chi".
func (r *reading) identity(words []word) {
	at, _ := find(words, "is", "are")
	if at == 0 || at >= len(words)-1 || len(words)-at-1 > 2 || isParticiple(words[at+1]) || hasAny(words[at+1:], prepositions) {
		return
	}
	if first := r.sentence.words[0]; first.text == "the" || first.text == "our" { // a name can be many things: "Redis is a cache"
		r.keyed(words[:at], words[at+1:], !slices.ContainsFunc(words[at+1:], isName))
	}
}

// place reads "the image is based on Alpine" and "put ADRs in docs/adr".
func (r *reading) place(words []word) {
	at := len(words) - 1
	for at > 0 && !words[at].in(prepositions) {
		at--
	}
	if value := words[min(at+1, len(words)):]; at > 1 && len(value) > 0 && len(value) <= 2 && isName(value[0]) &&
		(words[0].in(sole) && words[0].text != "run" && indexIn(words, prepositions) == at || words[at-1].in(sole)) {
		r.add(slot{kind: Value, frame: r.frame(words[:at+1]) + " _", value: r.valueOf(value)})
	}
}

// values takes out each number and each choice in turn, unless it is part of the subject.
func (r *reading) values(words []word) {
	for i, w := range words {
		class, end := choices()[strings.ToLower(w.text)], i+1
		if host, port, found := strings.Cut(w.text, ":"); found && port != "" && isNumber(word{text: port}) && !isNumber(w) {
			class = host
		} else if isNumber(w) && i > 0 && !words[i-1].in(counters) {
			if class = "number"; end < len(words) && isUnit(words[end]) {
				end++
			}
		}
		isObject := i > 1 || i == 1 && (words[0].text == "use" || !isNumber(w)) || i == 0 && len(words) > 1 && w.code
		inSubject := !hasAny(words[:i], copulas) && !hasAny(words[:i], modals) && (hasAny(words[end:], copulas) || hasAny(words[end:], modals))
		if class != "" && isObject && !inSubject && !hasAny(words[:i], conditions) {
			before, after := r.frame(words[:i]), r.frame(words[end:])
			r.add(slot{kind: Value, frame: before + " <" + class + "> " + after, value: r.valueOf(words[i:end]), terse: before+after == ""})
		}
	}
}

func isNumber(w word) bool {
	text := strings.TrimLeft(w.text, "$€£~")
	return numbers[w.text] != "" || text != "" && '0' <= text[0] && text[0] <= '9' && !strings.ContainsAny(text, "/_")
}

func isUnit(w word) bool {
	unit := strings.TrimSuffix(w.text, "s")
	return units[unit] || seconds[unit] > 0 || seconds[w.text] > 0
}

// valueOf spells a value in one way: "two minutes" as "120 seconds" would be.
func (r *reading) valueOf(words []word) []string {
	var value []string
	for i := 0; i < len(words); i++ {
		text := cmp.Or(numbers[words[i].text], words[i].text)
		amount, err := strconv.ParseFloat(text, 64)
		if err == nil && i+1 < len(words) {
			if unit := cmp.Or(seconds[words[i+1].text], seconds[strings.TrimSuffix(words[i+1].text, "s")]); unit > 0 {
				text, i = strconv.FormatFloat(amount*unit, 'f', -1, 64)+"s", i+1
			}
		}
		if text = strings.Replace(strings.TrimSuffix(text, "/"), "postgresql", "postgres", 1); !articles[text] {
			value = append(value, strings.TrimPrefix(text, "./"))
		}
	}
	return value
}

// versions reads "Remix 2.1" wherever it stands.
func (r *reading) versions(words []word) {
	if hasAny(words, additive) || slices.ContainsFunc(words, isNegative) {
		return
	}
	for i := 1; i < len(words); i++ {
		version, name := strings.TrimPrefix(words[i].text, "v"), words[i-1]
		if !strings.Contains(version, ".") || strings.Trim(version, "0123456789.") != "" || !name.name && i > 1 || name.code || name.comma || name.in(counters) ||
			name.in(idle) || name.text == "version" || hasAny(words[:i], conditions) {
			continue
		}
		if from, _ := find(words, "from", "since", "before", "after", "least", "minimum", "requires", "newer", "later", "higher"); from == len(words) {
			r.slots = append(r.slots, slot{kind: Version, frame: "version " + name.text, value: []string{version}, sentence: r.sentence, subject: r.parts(words[:i-1])})
		}
	}
}

// parts returns the stems of words, with paths taken apart and without prepositions.
func (r *reading) parts(words []word) []string {
	var parts []word
	for _, w := range words {
		for part := range strings.FieldsFuncSeq(w.text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
			if !prepositions[part] {
				parts = append(parts, word{text: part})
			}
		}
	}
	return r.stems(parts)
}

// agree reports whether one value is the other, or the other with more detail: "16" and "PostgreSQL 16.2".
func agree(a, b []string) bool {
	within := func(few, many []string) bool {
		return !slices.ContainsFunc(few, func(part string) bool {
			return !slices.ContainsFunc(many, func(other string) bool {
				part, other := strings.TrimSuffix(strings.TrimPrefix(part, "v"), ".x")+".", strings.TrimSuffix(strings.TrimPrefix(other, "v"), ".x")+"."
				return strings.EqualFold(part, other) || isNumber(word{text: part}) && (strings.HasPrefix(part, other) || strings.HasPrefix(other, part))
			})
		})
	}
	return within(a, b) || within(b, a)
}
