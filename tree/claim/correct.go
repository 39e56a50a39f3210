package claim

import (
	"fmt"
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
	for _, part := range s.passage.parts() {
		if slices.ContainsFunc(sentencesOf(part), func(other sentence) bool { return slices.Equal(texts(other.words), texts(s.words)) }) {
			return part
		}
	}
	return strings.TrimSpace(s.passage.text)
}

// Remainder returns what a text says besides its contradictions of others, or ""
// if that is too little to stand alone. It is "" too if there is no contradiction.
func Remainder(ours string, others ...string) string {
	const fewest = 10 // words
	rest := ours
	for _, theirs := range others {
		for {
			c, found := Contradict(Text{Text: rest}, Text{Text: theirs})
			if !found || !strings.Contains(rest, c.Ours) {
				break
			}
			rest = Without(rest, c.Ours)
		}
	}
	if rest == ours || len(strings.Fields(rest)) < fewest && !strings.Contains("\n"+rest, "\n- ") {
		return ""
	}
	return rest
}

// Without takes sentences out of a text, and with them the lines that they leave empty.
func Without(text string, sentences ...string) string {
	for _, sentence := range sentences {
		before, after, _ := strings.Cut(text, sentence)
		after = strings.TrimLeft(after, " ")
		if line := strings.LastIndexByte(before, '\n') + 1; strings.Trim(before[line:], " \t-*+") == "" && (after == "" || after[0] == '\n') {
			before, after = before[:line], strings.TrimPrefix(after, "\n")
		}
		text = strings.TrimSpace(before + after)
	}
	return text
}

// Sentences returns the parts of a text from one full stop to the next, and its lines of code, as they are written.
func Sentences(text string) []string {
	var all []string
	for _, p := range passagesOf(text) {
		all = append(all, p.parts()...)
	}
	return all
}

func (p *passage) parts() []string {
	whole := strings.TrimSpace(p.text)
	if p.fenced {
		return strings.Split(whole, "\n")
	}
	var parts []string
	start, _ := listMark(whole)
	for _, stop := range append(fullStop().FindAllStringIndex(whole, -1), []int{0, len(whole)}) {
		if stop[1] > start {
			parts, start = append(parts, strings.TrimSpace(whole[start:stop[1]])), stop[1]
		}
	}
	return parts
}

// A Correction puts what is right in place of a statement that was ruled against.
type Correction struct{ Wrong, Right string }

// Apply corrects the file that has the statement, or a near copy of it, and reports whether
// it was found. Only the disputed sentence changes, where there is one.
func (c Correction) Apply(file string) (string, bool) {
	old, right := c.Wrong, c.Right
	if found, ok := Contradict(Text{Text: c.Wrong}, Text{Text: c.Right}); ok {
		old, right = found.Ours, found.Corrected
	}
	start, end, found := locate(file, old)
	for _, p := range passagesOf(file) {
		whole := strings.TrimSpace(p.text)
		if mark, _ := listMark(whole); !found && Same(whole[mark:], old) {
			start, end, found = locate(file, whole[mark:])
		}
	}
	if now, ok := Contradict(Text{Text: file}, Text{Text: c.Right}); !found && ok { // it has been reworded since
		start, end, found = locate(file, now.Ours)
		right = now.Corrected
	}
	if !found {
		return file, false
	}
	lineBreak := "\n"
	if strings.Contains(file, "\r\n") {
		lineBreak = "\r\n"
	}
	if lead := file[strings.LastIndexByte(file[:start], '\n')+1 : start]; strings.Trim(lead, " \t-*+") == "" {
		lineBreak += strings.Repeat(" ", len(lead))
	}
	return file[:start] + strings.ReplaceAll(right, "\n", lineBreak) + file[end:], true
}

// locate finds text in a file, however it is wrapped and indented there, and not as the start of a longer word.
func locate(file, text string) (start, end int, found bool) {
	words := strings.Fields(text)
	for i, word := range words {
		words[i] = regexp.QuoteMeta(word)
	}
	for _, frame := range []string{`(?m)^[\s*+-]*?(%s)[ \t\r]*$`, `(?:^|\s)(%s)(?:\s|$)`} { // a whole line is the surer match
		if pattern, err := regexp.Compile(fmt.Sprintf(frame, strings.Join(words, `\s+`))); err == nil {
			if at := pattern.FindStringSubmatchIndex(file); at != nil {
				return at[2], at[3], true
			}
		}
	}
	return 0, 0, false
}
