package sessions

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"git-docmancer/tree"
	"git-docmancer/tree/evidence"
	"git-docmancer/tree/internal/index"
	"git-docmancer/tree/markdown"
)

// A Candidate is a passage that may deserve a note. It is picked by its wording, so it is a guess.
type Candidate struct {
	ID         string            `json:"id"`
	Address    string            `json:"address"` // of the turn that is quoted
	Title      string            `json:"title"`
	Quote      string            `json:"excerpt"`
	Role       evidence.Role     `json:"role"`
	Score      float64           `json:"score"`
	Reasons    []string          `json:"reasons"`
	Project    string            `json:"project,omitempty"`
	ProjectID  string            `json:"project_id"`
	RecordedAt time.Time         `json:"recorded_at,omitzero"`
	Provenance []tree.Provenance `json:"provenance"` // each time that it was said, the latest first

	// Certain marks what becomes a note unasked: the user's explicit standing
	// instruction, or an order that they had to give again and again.
	Certain   bool `json:"certain,omitempty"`
	Compacted bool `json:"compacted,omitempty"`

	// Marks are the ids of all its wordings. A review of any one settles it.
	Marks []string `json:"-"`
}

// IsStrong reports whether more than one cue, or a rare one, speaks for the candidate.
func (c Candidate) IsStrong() bool { return c.Score >= 2*leastScore }

// said is a remark with its session.
type said struct {
	remark
	session *Summary
	terms   map[string]bool
}

func (s said) mark() string {
	const digits = 12
	return tree.ContentHash([]byte(s.session.ProjectID + tree.Fingerprint(s.Quote)))[:digits]
}

// Candidates ranks the remarks of sessions, best first, without those that have been reviewed.
func Candidates(digests []Digest, reviewed map[string]bool) []Candidate {
	var all []said
	analyzer := index.NewAnalyzer()
	for i := range digests {
		for _, r := range digests[i].Remarks {
			s := said{r, &digests[i].Summary, map[string]bool{}}
			analyzer.Terms(r.Quote, func(term index.Term) { s.terms[term.Text] = true })
			all = append(all, s)
		}
	}
	slices.SortFunc(all, func(a, b said) int {
		return cmp.Or(b.Time.Compare(a.Time), cmp.Compare(a.session.Address, b.session.Address), cmp.Compare(a.Quote, b.Quote))
	})
	candidates := []Candidate{}
	for _, group := range repeats(all) {
		if c := candidateOf(group); !slices.ContainsFunc(c.Marks, func(mark string) bool { return reviewed[mark] }) {
			candidates = append(candidates, c)
		}
	}
	slices.SortStableFunc(candidates, func(a, b Candidate) int { return cmp.Compare(b.Score, a.Score) })
	return candidates
}

// repeats groups the remarks of a project that say about the same. An explicit
// instruction goes only with its copies, since one word may be what has changed.
func repeats(all []said) (groups [][]said) {
	const maxCompared = 32 // groups for one term, so that common words cost no more than rare ones
	byMark, byTerm := map[string]int{}, map[string][]int{}
	for _, s := range all {
		at, known := byMark[s.mark()]
		shared := map[int]int{}
		for term := range s.terms {
			for _, group := range byTerm[s.session.ProjectID+term] {
				shared[group]++
			}
		}
		for _, group := range slices.Sorted(maps.Keys(shared)) {
			first := groups[group][0]
			if !known && !s.Explicit && s.terms["not"] == first.terms["not"] && shared[group] >= 3 && 3*shared[group] >= 2*max(len(s.terms), len(first.terms)) {
				at, known = group, true
			}
		}
		if !known {
			at, groups = len(groups), append(groups, nil)
			for term := range s.terms {
				if key := s.session.ProjectID + term; len(byTerm[key]) < maxCompared && !s.Explicit {
					byTerm[key] = append(byTerm[key], at)
				}
			}
		}
		byMark[s.mark()], groups[at] = at, append(groups[at], s)
	}
	return groups
}

// oftenEnough is on how many days an order must have been given to become a note unasked.
const oftenEnough = 3

func candidateOf(group []said) Candidate {
	latest := group[0]
	c := Candidate{
		ID: latest.mark(), Address: latest.session.Address + "#" + latest.Turn, Title: markdown.Title(latest.Quote), Quote: latest.Quote, Role: latest.Role,
		Reasons: slices.Clone(latest.Reasons), Project: latest.session.Project, ProjectID: latest.session.ProjectID, RecordedAt: latest.Time, Compacted: latest.Compacted,
	}
	// A prompt that is sent again at once is a retry, so only other sessions on other days count.
	sessions, days := map[string]bool{}, map[string]bool{}
	for _, s := range group {
		c.Score, c.Marks = max(c.Score, s.Score), append(c.Marks, s.mark())
		c.Provenance = append(c.Provenance, tree.Provenance{Agent: s.session.Agent, Path: s.session.Source, Session: s.session.ID, Turn: s.Turn})
		if s.Role == evidence.User && !sessions[s.session.Address] {
			sessions[s.session.Address], days[s.Time.Format(time.DateOnly)] = true, true
		}
	}
	if len(days) > 1 {
		c.Score, c.Reasons = c.Score+float64(min(len(days), oftenEnough)), append(c.Reasons, fmt.Sprintf("said in %d sessions", len(sessions)))
	}
	isCorrection := slices.Contains(c.Reasons, correction.name) || latest.terms["not"] || latest.terms["never"] || latest.terms["instead"]
	c.Certain = latest.Explicit || latest.Directive && isCorrection && len(days) >= oftenEnough
	return c
}
