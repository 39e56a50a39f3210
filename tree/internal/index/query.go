package index

import (
	"slices"
	"strings"
	"time"
	"unicode"
)

// Bounds on a question. Of a longer one, such as a pasted log, the start and the
// end are searched: that is where people ask.
const (
	maxQuestion = 8 << 10 // bytes
	maxTerms    = 400
)

// A Query is a question, as terms. It serves one search at a time.
type Query struct {
	Text string // what is searched of the question

	Only     Condition // nil for none
	PerGroup int       // how many documents of one group may be hits

	terms    []queryTerm
	position map[string]int  // of each text in terms
	pairs    map[[2]int]bool // terms that follow each other
	phrases  []string        // what stands in quotation marks, as plain gives it
	period   period
	analyzer *Analyzer
}

type queryTerm struct {
	Term
	word     string // as it was typed, if it is all letters
	isName   bool   // whether it has a capital that no rule of spelling asks for
	optional bool   // whether a match can do without it: it is small talk, or part of a date
	isChore  bool

	// Set by Search.
	idf       float64
	unknown   bool   // whether no document has it
	corrected string // the word that is searched in its place
}

// Small talk steers a conversation, and chores are asked for in every project. Neither
// is a subject, which a small memory cannot tell, because every word is rare there.
const chores = `add build change check code commit create error explain fail file fix help new push remove revert run set show start test undo update write`

const smallTalk = `again ahead all alright another approach back bit carry continue cool different done else fine get give go good great hello hey hi keep last
	leave left let like look make may more much must nah need next no nope not now off ok okay once one only option other out perfect please really
	right say see sound still stop sure take tell thank thing think try up use wait want way well work wrong yeah yep yes yet`

// NewQuery reads any text as a question that is asked at a time.
func NewQuery(text string, now time.Time) *Query {
	if len(text) > maxQuestion {
		text = strings.ToValidUTF8(text[:maxQuestion/2]+"\n"+text[len(text)-maxQuestion/2:], "")
	}
	q := &Query{Text: text, PerGroup: perGroup, position: map[string]int{}, pairs: map[[2]int]bool{}, analyzer: NewAnalyzer()}
	var terms []Term
	q.analyzer.Terms(text, func(term Term) { terms = append(terms, term) })
	if len(terms) > maxTerms {
		terms = slices.Delete(terms, maxTerms/2, len(terms)-maxTerms/2)
	}
	previous, hasParts := -1, slices.ContainsFunc(terms, func(term Term) bool { return !term.Whole })
	for _, term := range terms {
		term.Whole = term.Whole && hasParts // "isIn" has only parts that are too common to be terms
		at, seen := q.position[term.Text]
		if !seen {
			at = len(q.terms)
			q.position[term.Text], q.terms = at, append(q.terms, queryTerm{Term: term, idf: 1})
		}
		if !term.Whole {
			if previous >= 0 && previous != at {
				q.pairs[[2]int{previous, at}] = true
			}
			previous = at
		}
	}
	var date string
	q.period, date = periodIn(text, now)
	q.mark(smallTalk+" "+date, func(term *queryTerm) { term.optional = true })
	q.mark(chores, func(term *queryTerm) { term.isChore = true })
	q.readSpelling()
	return q
}

// mark calls set for each term of the question that text has too.
func (q *Query) mark(text string, set func(*queryTerm)) {
	q.analyzer.Terms(text, func(term Term) {
		if at, found := q.position[term.Text]; found {
			set(&q.terms[at])
		}
	})
}

// readSpelling finds what terms do not keep: words as they were typed, capitals and quotation marks.
func (q *Query) readSpelling() {
	for sentence := range Sentences(q.Text) {
		for i, word := range strings.FieldsFunc(sentence, func(r rune) bool { return !isWordRune(r) }) {
			if i > 0 && strings.ContainsFunc(word, unicode.IsUpper) {
				q.mark(word, func(term *queryTerm) { term.isName = true })
			}
			if at, found := q.position[q.analyzer.term(word)]; found && !strings.ContainsFunc(word, func(r rune) bool { return r|0x20 < 'a' || r|0x20 > 'z' }) {
				q.terms[at].word = strings.ToLower(word)
			}
		}
	}
	parts := strings.Split(strings.NewReplacer("“", `"`, "”", `"`, "`", `"`).Replace(q.Text), `"`)
	for i := 1; i < len(parts)-1; i += 2 {
		if phrase := plain(parts[i]); strings.Count(phrase, " ") > 2 {
			q.phrases = append(q.phrases, phrase)
		}
	}
}

// plain returns the words of text in lower case, with one space around each.
func plain(text string) string {
	return " " + strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !isWordRune(r) && !isCJK(r) }), " ") + " "
}

// An overlap is what one text has of the question.
type overlap struct {
	found []bool  // by term
	pairs int     // that stand as close together as in the question
	near  float64 // the most weight within a few words
}

func (q *Query) overlap(text string) overlap {
	const pairReach, nearReach = 2, 12 // in terms
	o := overlap{found: make([]bool, len(q.terms))}
	type occurrence struct{ term, place int }
	var recent []occurrence // each term's last, within nearReach
	var counted [][2]int
	place := 0
	q.analyzer.Terms(text, func(term Term) {
		at, ok := q.position[term.Text]
		if ok {
			o.found[at] = true
		}
		if term.Whole {
			return
		}
		if place++; !ok {
			return
		}
		if len(recent) > 0 {
			last := recent[len(recent)-1]
			if pair := [2]int{last.term, at}; place-last.place <= pairReach && q.pairs[pair] && !slices.Contains(counted, pair) {
				counted = append(counted, pair)
			}
		}
		recent = append(slices.DeleteFunc(recent, func(r occurrence) bool { return r.term == at || place-r.place >= nearReach }), occurrence{at, place})
		weight := 0.0
		for _, r := range recent {
			weight += q.terms[r.term].idf
		}
		o.near = max(o.near, weight)
	})
	o.pairs = len(counted)
	return o
}

// Weight returns how much of the question text has, by the rarity of its terms in the last search.
func (q *Query) Weight(text string) float64 {
	o := q.overlap(text)
	weight := o.near / 4
	for i, term := range q.terms {
		if o.found[i] {
			weight += term.idf
		}
	}
	return weight
}

// IsWithin reports whether text has every term that the question cannot do without, of which
// there must be two, and whether two of them stand together as they do in the question.
func (q *Query) IsWithin(text string) (within, together bool) {
	o, needed := q.overlap(text), 0
	for i, term := range q.terms {
		if !term.Whole && !term.optional {
			if needed++; !o.found[i] {
				return false, false
			}
		}
	}
	return needed > 1, o.pairs > 0
}

// HasDate reports whether the question names a time.
func (q *Query) HasDate() bool { return q.period != period{} }

// Corrections returns the words that the last search took for typos, each with the one that it read instead.
func (q *Query) Corrections() map[string]string {
	corrections := map[string]string{}
	for _, term := range q.terms {
		if term.corrected != "" {
			corrections[term.word] = term.corrected
		}
	}
	return corrections
}

// IsAllIn reports whether text has every term of the question, and there is any.
func (q *Query) IsAllIn(text string) bool {
	return len(q.terms) > 0 && !slices.Contains(q.overlap(text).found, false)
}
