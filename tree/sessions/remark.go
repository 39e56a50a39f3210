package sessions

import (
	"slices"
	"strings"
	"time"

	"git-docmancer/tree/evidence"
	"git-docmancer/tree/internal/index"
)

// A remark is what in one turn may deserve a note.
type remark struct {
	Turn      string        `json:"turn"`
	Role      evidence.Role `json:"role"`
	Time      time.Time     `json:"timestamp,omitzero"`
	Quote     string        `json:"quote"`
	Reasons   []string      `json:"reasons"` // the strongest first
	Score     float64       `json:"score"`
	Explicit  bool          `json:"explicit,omitempty"`  // whether it is a standing instruction that makes sense alone
	Directive bool          `json:"directive,omitempty"` // whether it is an order or a ban that does
	Compacted bool          `json:"compacted,omitempty"` // whether its agent has since replaced it with a summary
}

// Bounds on what is read for remarks.
const (
	typedSize  = 1200 // bytes; a longer prompt is mostly pasted
	pastedSize = 4000
	quoteSize  = 500
	leastScore = 1.5
)

// worth is what each cue counts for, the strongest first.
var worth = []struct {
	cue
	points float64
}{{standing, 5}, {keep, 2.5}, {correction, 2}, {decision, 2}, {general, 2}, {practice, 1.5}, {reason, 1}, {directive, 1}}

func remarksOf(s *evidence.Session) (remarks []remark) {
	for _, turn := range s.Own() {
		var found []remark
		switch {
		case turn.Rewound, turn.Subagent != "":
		case turn.Role == evidence.Summary:
			for i := range remarks {
				remarks[i].Compacted = true
			}
		case turn.Role == evidence.User && len(turn.Text) <= pastedSize && !strings.HasPrefix(turn.Text, capsuleHeading):
			found = inPrompt(turn.Text)
		case turn.Role == evidence.Assistant && s.Parent == "":
			found = inReply(turn.Text)
		}
		for _, r := range found {
			if r.Turn, r.Role, r.Time = turn.ID, turn.Role, turn.Time; r.Score >= leastScore {
				remarks = append(remarks, r)
			}
		}
	}
	return remarks
}

// inPrompt returns each explicit instruction of a prompt, or else its telling sentences as one remark.
func inPrompt(text string) (explicit []remark) {
	var telling []sentence
	for s := range prose(text) {
		const fewest, most = 4, 45                                                           // words
		isLeadIn := strings.HasSuffix(s.text, ":") && !s.has(decision) && !s.has(correction) // to something pasted, as a rule
		if s.isQuestion() && !s.has(keep) || s.size() < fewest && !s.has(correction) || isLeadIn || len(s.text) > quoteSize {
			continue
		}
		if len(text) <= typedSize && s.has(standing) && !s.has(passing) && !s.isQuestion() && s.size() > fewest && s.size() <= most && s.standsAlone() && !strings.HasSuffix(s.text, ":") {
			explicit = append(explicit, remark{Quote: s.text, Reasons: []string{standing.name}, Score: 2 * worth[0].points, Explicit: true})
		}
		telling = append(telling, s)
	}
	if explicit != nil || telling == nil {
		return explicit
	}
	var r remark
	quoted := make([]bool, len(telling))
	for _, w := range worth {
		if at := slices.IndexFunc(telling, func(s sentence) bool { return s.has(w.cue) }); at >= 0 {
			r.Score, r.Reasons, quoted[at] = r.Score+w.points, append(r.Reasons, w.name), true
			if telling[at].size() < 8 && at+1 < len(telling) { // what a short "no" is about comes next
				quoted[at+1] = true
			}
		}
	}
	var parts []string
	for i, s := range telling {
		if quoted[i] {
			parts = append(parts, s.text)
		} else if len(parts) > 0 && quoted[i-1] && slices.Contains(quoted[i:], true) {
			parts = append(parts, "…")
		}
	}
	r.Quote = index.Opening(strings.Join(parts, " "), quoteSize)
	whole := newSentence(r.Quote)
	if whole.has(request) || telling[0].has(request) {
		r.Score--
	}
	if len(text) > typedSize || whole.size() < 5 {
		r.Score /= 2
	}
	if r.Directive = len(parts) == 1 && whole.has(directive) && whole.standsAlone() && !whole.has(request); r.Directive {
		r.Score++
	}
	return []remark{r}
}

func (s sentence) standsAlone() bool {
	s.words = strings.NewReplacer(" this repo ", " ", " this project ", " ", " from here on ", " ").Replace(s.words)
	return !s.has(pointing)
}

// inReply returns the first decision that an agent gives with its reason.
func inReply(text string) []remark {
	if !strings.Contains(text, "because") { // which spares reading nearly every reply
		return nil
	}
	chosen := cue{within: phrases("we decided, i decided, we chose, i chose, we agreed, went with, deliberately, intentionally, by design, on purpose")}
	for s := range prose(text) {
		if strings.Contains(s.text, "because") && s.has(chosen) && !s.isQuestion() && len(s.text) <= quoteSize {
			return []remark{{Quote: s.text, Reasons: []string{decision.name, reason.name}, Score: leastScore + 1}}
		}
	}
	return nil
}
