package sessions

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"git-docmancer/tree"
	"git-docmancer/tree/evidence"
)

// An exchange is a prompt, if there is one, and all up to the next.
type exchange struct {
	turns   []Turn
	prompt  *Turn
	replies []Turn
	answers string // what the agent had asked just before
}

func exchangesOf(turns []Turn) (all []exchange) {
	for _, turn := range turns {
		if turn.Rewound || turn.Subagent != "" {
			continue
		}
		isPrompt := turn.Role == evidence.User || turn.Role == evidence.Task
		if len(all) == 0 || isPrompt {
			all = append(all, exchange{})
			if last := len(all) - 2; last >= 0 {
				all[last+1].answers = all[last].question()
			}
		}
		e := &all[len(all)-1]
		if e.turns = append(e.turns, turn); isPrompt {
			e.prompt = &turn
		} else if turn.Role == evidence.Assistant {
			e.replies = append(e.replies, turn)
		}
	}
	return all
}

// question returns what the agent asked at the end, or "".
func (e exchange) question() (asked string) {
	const reach = 600 // bytes from the end
	if len(e.replies) > 0 {
		text := e.replies[len(e.replies)-1].Text
		for s := range prose(text) {
			if s.isQuestion() && strings.LastIndex(text, s.text) > len(text)-reach {
				asked = s.text
			}
		}
	}
	return asked
}

// outcome returns the reply that sums the exchange up: the last that says more than what comes next.
func (e exchange) outcome() *Turn {
	const substantial = 160 // bytes
	for _, reply := range slices.Backward(e.replies) {
		if len(reply.Text) >= substantial && !strings.HasSuffix(reply.Text, ":") {
			return &reply
		}
	}
	if len(e.replies) == 0 {
		return nil
	}
	return &e.replies[len(e.replies)-1]
}

// weight is how much an exchange matters, by the work that it set off.
func (e exchange) weight() float64 {
	const much, telling = 8, 200 // replies, and bytes of a prompt
	weight := float64(min(len(e.replies), much)) / much
	if e.prompt != nil {
		weight += float64(min(len(e.prompt.Text), telling)) / telling
	}
	return weight
}

func bullet(turn *Turn, text string) string { return fmt.Sprintf("- [%d] %s", turn.Number, text) }

func block(turn *Turn, label string, size int) string {
	return fmt.Sprintf("\n[%d] %s:\n\n%s\n", turn.Number, label, quoted(turn.Text, size))
}

// gist returns the sentences that open a turn, without its code, tables and logs, or what only announces something.
func gist(text string, size int) string {
	announces := cue{opening: phrases("let me, here's a summary, here is a summary, here's what, good catch, good point, good question, great question, you're right, you're absolutely right")}
	var opening string
	for s := range prose(text) {
		if s.has(announces) && s.size() < 10 || strings.Count(s.text, "=")+strings.Count(s.text, `":`) > 3 {
			continue
		}
		if opening += s.text + " "; len(opening) > size {
			break
		}
	}
	return inline(strings.ReplaceAll(cmp.Or(opening, text), "**", ""), size)
}

func sectionsOf(exchanges []exchange, summary Summary, room int) []section {
	const few = 6 // exchanges; they leave room for more of the request
	request := room / 8
	if len(exchanges) < few {
		request = room / 4
	}
	return []section{
		{"What was asked", 0.14, asked(exchanges, request)},
		{"The user's constraints", 0.1, constraints(exchanges)},
		{"Decisions", 0.17, decisions(exchanges)},
		{"How it went", 0.22, course(exchanges)},
		{"Where it stands", 0.2, standingOf(exchanges, room/7)},
		{"Open", 0.09, open(exchanges)},
		{"Files", 0.06, files(summary)},
		{"Tools", 0.02, tools(summary)},
	}
}

// asked quotes the first prompt, and the next if that was only a greeting. A session
// that goes on from a compaction or a command starts with what it has instead.
func asked(exchanges []exchange, size int) (entries []entry) {
	const telling = 40 // bytes
	if first := exchanges[0]; first.prompt == nil {
		label := map[bool]string{true: "It goes on from this summary", false: "It starts without a prompt, with the agent saying"}[first.turns[0].Role == evidence.Summary]
		if entries = append(entries, entry{block(&first.turns[0], label, size*2/3), essential}); first.turns[0].Role == evidence.Summary {
			return entries
		}
	}
	for _, e := range exchanges {
		if e.prompt == nil {
			continue
		}
		if entries = append(entries, entry{block(e.prompt, "The user", size), essential}); len(e.prompt.Text) >= telling || len(entries) > 1 {
			break
		}
	}
	return entries
}

// picks collects sentences, each once. The later of two is worth a little more.
type picks struct {
	entries []entry
	seen    map[string]bool
}

func (p *picks) add(turn *Turn, label string, s sentence, worth float64) {
	const fewest, longest = 4, 320 // words, and bytes
	if p.seen[s.words] || s.size() < fewest || len(s.text) > longest || strings.HasSuffix(strings.TrimRight(s.text, "*"), ":") {
		return
	}
	if p.seen == nil {
		p.seen = map[string]bool{}
	}
	p.seen[s.words] = true
	p.entries = append(p.entries, entry{bullet(turn, label+inline(s.text, longest)), worth + float64(turn.Number)/1e6})
}

func count(s sentence, cues ...cue) (found float64) {
	for _, c := range cues {
		if s.has(c) {
			found++
		}
	}
	return found
}

func constraints(exchanges []exchange) []entry {
	var p picks
	for _, e := range exchanges {
		if e.prompt == nil || len(e.prompt.Text) > typedSize {
			continue
		}
		for s := range prose(e.prompt.Text) {
			if worth := count(s, standing, standing, general, directive, correction); worth > 0 && !s.isQuestion() && !s.has(decision) {
				if s.standsAlone() {
					worth++
				}
				p.add(e.prompt, "", s, worth)
			}
		}
	}
	return p.entries
}

// decisions are the user's answers to the agent's choices, and what either calls a decision.
func decisions(exchanges []exchange) []entry {
	choice := cue{opening: phrases("which, what, how, where, should we"), within: phrases("or, prefer, option, approach")}
	byAgent := cue{opening: phrases("decision, decided"), within: phrases("we decided, i decided, we agreed, we chose, i chose, went with, i'll go with, going with, settled on, the fix is, root cause")}
	var p picks
	for _, e := range exchanges {
		switch {
		case e.prompt == nil || len(e.prompt.Text) > typedSize:
		case e.answers != "" && chooses(e.prompt.Text):
			isChoice := newSentence(e.answers).has(choice)
			text := "Asked “" + inline(e.answers, 160) + "”, the user said: " + gist(e.prompt.Text, 240)
			if outcome := e.replies; len(e.prompt.Text) < 40 && len(outcome) > 0 && isChoice { // a letter alone says nothing
				text += " → " + gist(outcome[0].Text, 160)
			}
			p.entries = append(p.entries, entry{bullet(e.prompt, text), 0.5 + 2*count(newSentence(e.answers), choice)})
		default:
			for s := range prose(e.prompt.Text) {
				if (s.has(decision) || strings.HasPrefix(s.words, " let's ") && s.size() > 7) && !s.isQuestion() && (s.size() > 7 || s.standsAlone()) {
					p.add(e.prompt, "User: ", s, 1+count(s, decision, reason))
				}
			}
		}
		for _, reply := range e.replies {
			for s := range prose(reply.Text) {
				if s.has(byAgent) && !s.isQuestion() && s.size() > 7 && !strings.HasPrefix(s.words, " let me ") {
					p.add(&reply, "Agent: ", s, 1+count(s, reason))
				}
			}
		}
	}
	if p.entries == nil {
		return []entry{{"None is stated as such, beyond what was asked and done.", 1}}
	}
	return p.entries
}

// chooses reports whether a prompt opens like an answer, and not like another subject.
func chooses(prompt string) bool {
	answer := cue{opening: phrases("yes, yeah, yep, yup, sure, no, nah, let's, i think, i like, i prefer, i'd, we, go, do, use, keep, just, both, option, the first, the second, a, b, c, d")}
	for s := range prose(prompt) {
		return !s.isQuestion() && (s.size() <= 3 || s.has(answer) || s.has(decision) || unicode.IsDigit(rune(prompt[0])))
	}
	return false
}

// course has a line for each exchange but the last: what was asked, and what came of it.
func course(exchanges []exchange) (entries []entry) {
	for i, e := range exchanges[:len(exchanges)-1] {
		outcome := e.outcome()
		if outcome == nil {
			continue
		}
		text := bullet(outcome, gist(outcome.Text, 220))
		if e.prompt != nil {
			text = bullet(e.prompt, "“"+gist(e.prompt.Text, 140)+"” → "+gist(outcome.Text, 220))
		}
		entries = append(entries, entry{text, e.weight() + float64(i)/float64(len(exchanges))})
	}
	return entries
}

// standingOf quotes the last exchange, and the last real report before it if that one was slight.
func standingOf(exchanges []exchange, size int) (entries []entry) {
	const slight = 400 // bytes
	last := exchanges[len(exchanges)-1]
	outcome := last.outcome()
	if outcome == nil || len(outcome.Text) < slight {
		for _, e := range slices.Backward(exchanges[:len(exchanges)-1]) {
			if report := e.outcome(); report != nil && len(report.Text) >= slight {
				entries = append(entries, entry{block(report, "The last full report", size*3/4), 2})
				break
			}
		}
	}
	if last.prompt != nil && len(exchanges) > 1 {
		entries = append(entries, entry{block(last.prompt, "The last request", size/3), 4})
	}
	if outcome != nil {
		entries = append(entries, entry{block(outcome, "The agent", size), essential})
		if final := &last.replies[len(last.replies)-1]; final.Number != outcome.Number {
			entries = append(entries, entry{block(final, "Its last words", size/4), 3})
		}
	}
	return entries
}

// open lists what was put off, the latest first in worth, and how the session broke off.
func open(exchanges []exchange) []entry {
	var p picks
	for i, e := range exchanges {
		turns := slices.Clone(e.turns)
		turns = slices.DeleteFunc(turns, func(turn Turn) bool {
			const recent = 3 // exchanges; what an agent said was left before them has mostly been done
			return turn.Role == evidence.Summary || turn.Role == evidence.User && len(turn.Text) > typedSize || turn.Role != evidence.User && i < len(exchanges)-recent
		})
		for _, turn := range turns {
			for s := range prose(turn.Text) {
				if s.has(pending) && (turn.Role == evidence.User || turn.Number == e.outcome().number()) {
					p.add(&turn, "", s, float64(i)/float64(len(exchanges)))
				}
			}
		}
	}
	last := exchanges[len(exchanges)-1]
	end := &last.turns[len(last.turns)-1]
	switch {
	case len(last.replies) == 0:
		p.entries = append(p.entries, entry{bullet(end, "The last request has no reply."), essential})
	case last.question() != "":
		p.entries = append(p.entries, entry{bullet(end, "The agent waits for an answer: "+inline(last.question(), 240)), essential})
	case strings.HasSuffix(end.Text, ":") || newSentence(end.Text).has(cue{opening: phrases("let me, now let me, i'll, now i'll")}) && len(end.Text) < 300:
		p.entries = append(p.entries, entry{bullet(end, "The record ends in the middle of a step, so check whether this was done: "+inline(end.Text, 240)), essential})
	case strings.HasPrefix(end.Text, "# "):
		p.entries = append(p.entries, entry{bullet(end, "The session ends on a plan or a document, and does not show it carried out."), essential})
	case len(p.entries) == 0:
		p.entries = append(p.entries, entry{"Nothing is named as open. What the last report lists, and no later turn takes up, may be.", 1})
	}
	return p.entries
}

func (t *Turn) number() int {
	if t == nil {
		return 0
	}
	return t.Number
}

// files lists those that tools touched, the latest first in worth, without the folders that all share.
func files(s Summary) (entries []entry) {
	var paths []string
	for _, path := range s.Files {
		if !filepath.IsAbs(path) {
			paths = append(paths, path)
		} else if filepath.Ext(path) != "" { // outside the project, or on another machine: enough to know it by, and nobody's home
			parts := strings.Split(filepath.ToSlash(tree.Tilde(path)), "/")
			paths = append(paths, "…/"+strings.Join(parts[max(len(parts)-2, 1):], "/"))
		}
	}
	seen := map[string]bool{}
	for i, path := range paths {
		if !seen[path] {
			seen[path], entries = true, append(entries, entry{"- " + inline(path, 160), float64(i)})
		}
	}
	return entries
}

func tools(s Summary) []entry {
	const shown = 8
	var uses []string
	for _, name := range s.ByUse()[:min(len(s.Tools), shown)] {
		uses = append(uses, fmt.Sprintf("%s (%d)", inline(name, 60), s.Tools[name]))
	}
	if uses == nil {
		return nil
	}
	return []entry{{strings.Join(uses, ", "), 1}}
}
