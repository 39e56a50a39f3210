package recall

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"git-docmancer/tree/evidence"
	"git-docmancer/tree/internal/index"
)

// An Explanation says why an item ranks where it does.
type Explanation struct {
	Score   float64  `json:"score"`
	Reasons []Reason `json:"reasons"` // they add up to the score

	// Fit says how far the match is from chance. Hooks deliver only what reaches the floor.
	Fit      float64 `json:"fit"`
	Relevant bool    `json:"clears_floor"`

	// Latest is set where the item was moved ahead of earlier statements of its rule.
	Latest bool `json:"latest_of_its_rule,omitempty"`

	otherSpeaker bool
}

// A Reason is a part of a score.
type Reason struct {
	Name   string  `json:"name"`
	Points float64 `json:"points"`
}

func (e *Explanation) add(name string, points float64) {
	if points != 0 {
		e.Score, e.Reasons = e.Score+points, append(e.Reasons, Reason{name, points})
	}
}

// What a passage gains or loses by who speaks in it, and how, as parts of its score.
const (
	speakerGain = 0.25 // the question names its speaker
	askingLoss  = 0.05 // it ends on a question, and so may hold no answer
	repeatLoss  = 0.03 // for each better passage of its session
)

// explain scores a hit, with what only its item knows.
func explain(hit index.Hit, item Item, asked speaker) *Explanation {
	e := &Explanation{Fit: hit.Fit, Relevant: hit.Fit >= index.Floor}
	r := hit.Reasons
	for _, reason := range []Reason{
		{"words", r.Words}, {"neighbours", r.Neighbours}, {"session", r.Session}, {"prompt", r.Prompt},
		{"title", r.Title}, {"phrase", r.Phrase}, {"date", r.Date}, {"meaning", r.Meaning},
	} {
		e.add(reason.Name, reason.Points)
	}
	if asked.spoke(item) {
		e.add("speaker", speakerGain*hit.Score)
	} else {
		e.otherSpeaker = asked != speaker{}
	}
	if item.Passage != nil && index.IsQuestion(item.Text) {
		e.add("asks", -askingLoss*hit.Score)
	}
	return e
}

// rank orders explained items: by score, with sessions varied, and the latest statement of a rule first.
func rank(q *index.Query, items []Item) {
	byScore := func(a, b Item) int { return cmp.Compare(b.Why.Score, a.Why.Score) }
	slices.SortStableFunc(items, byScore)
	better := map[string]float64{}
	for _, item := range items {
		if item.Passage != nil {
			session := item.Provenance[0].Session
			item.Why.add("repeats", -repeatLoss*better[session]*item.Why.Score)
			better[session]++
		}
	}
	slices.SortStableFunc(items, byScore)
	preferLatest(q, items)
	for i, item := range items {
		items[i].Score, items[i].Reason = math.Round(1000*item.Why.Score)/1000, item.Why.main()
	}
}

// main names the reasons that make up most of the score.
func (e *Explanation) main() string {
	var names []string
	if e.Latest {
		names = append(names, "latest")
	}
	rest := e.Score * 2 / 3
	for _, reason := range slices.SortedStableFunc(slices.Values(e.Reasons), func(a, b Reason) int { return cmp.Compare(b.Points, a.Points) }) {
		if rest > 0 {
			names, rest = append(names, reason.Name), rest-reason.Points
		}
	}
	return strings.Join(names, ", ")
}

// A speaker is who a question says has spoken: the user, or an agent, which it may name.
type speaker struct {
	role  evidence.Role
	agent string
}

// speakerIn reads "what did I say", "you suggested" and "what Codex found".
func speakerIn(question string) speaker {
	verbs := strings.Fields("say said tell told ask asked mention mentioned write wrote suggest suggested propose proposed recommend recommended explain explained find found")
	words := strings.FieldsFunc(strings.ToLower(question), func(r rune) bool { return r < 'a' || r > 'z' })
	for i := 1; i < len(words); i++ {
		who := words[i-1]
		if isPast := i > 1 && words[i-2] == "did" || strings.HasSuffix(words[i], "d") && words[i] != "find" && words[i] != "recommend" || words[i] == "wrote"; !isPast || !slices.Contains(verbs, words[i]) {
			continue
		}
		switch who {
		case "i":
			return speaker{role: evidence.User}
		case "you", "agent":
			return speaker{role: evidence.Assistant}
		case "code", "cli": // the second word of its name
			who = words[max(i-2, 0)]
		}
		if slices.Contains([]string{"claude", "codex", "gemini", "copilot", "cursor", "opencode"}, who) {
			return speaker{evidence.Assistant, who}
		}
	}
	return speaker{}
}

func (s speaker) spoke(item Item) bool {
	name, _, _ := strings.Cut(item.Harness, "-")
	if item.Passage == nil {
		return s.agent != "" && name == s.agent
	}
	return item.Role == s.role && (s.agent == "" || name == s.agent)
}
