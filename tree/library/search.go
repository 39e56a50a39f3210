package library

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"git-docmancer/tree/internal/index"
	"git-docmancer/tree/model"
)

// A Query asks the library.
type Query struct {
	Filter
	Text    string
	Limit   int
	Budget  int // in tokens, for the text of all hits
	Expand  Expansion
	Explain bool
}

// An Expansion is how much around a hit its text holds.
type Expansion string

// The expansions, besides "" for none.
const (
	Adjacent Expansion = "adjacent"
	Page     Expansion = "page" // the whole document
)

// A Hit is a section that bears on a query.
type Hit struct {
	Rank int `json:"rank"`
	Document
	Address  string   `json:"address"`  // for Read
	Headings []string `json:"headings"` // outermost first
	Place
	Text    string   `json:"text"`
	Snippet []Span   `json:"snippet"`
	Score   float64  `json:"score"`
	Why     *Reasons `json:"why,omitempty"`
}

// Trail returns the document's title and the headings below it.
func (h Hit) Trail() []string { return slices.Compact(append([]string{h.Title}, h.Headings...)) }

// Reasons are the parts of a score.
type Reasons struct {
	Words    float64 `json:"words"`    // of the section
	Document float64 `json:"document"` // the words of all of it
	Title    float64 `json:"title"`
	Phrase   float64 `json:"phrase"`
	Meaning  float64 `json:"meaning"`
}

// A Span is a stretch of a snippet, which either matches or does not.
type Span = index.Span

// Results are the hits of a query, best first.
type Results struct {
	Hits      []Hit             `json:"results"`
	Tokens    int               `json:"token_estimate"`
	Truncated bool              `json:"truncated"`          // whether the budget or the limit of a grep left something out
	Fallback  string            `json:"fallback,omitempty"` // "grep" if no word was found, and the text itself was looked for
	Typos     map[string]string `json:"typos,omitempty"`
	Model     string            `json:"embedding_model,omitempty"`

	Fault error `json:"-"` // what the search had to do without
}

// Sizes in bytes.
const (
	tokenSize   = 4
	snippetSize = 300
)

// perDocument is how many hits one document gets before the others have had theirs.
const perDocument = 3

// Search answers a query.
func (r *Reader) Search(query Query) (Results, error) {
	words, must := parse(query.Text, r.condition)
	q := index.NewQuery(words, time.Now())
	q.Only, q.PerGroup = must, max(query.Limit, perDocument)
	if len(query.Sources)+len(query.Types) > 0 {
		if q.Only = r.condition(query.Filter); must != nil {
			q.Only = index.All(q.Only, must)
		}
	}
	scope := index.Scope{Index: r.index, Shape: index.Outline}
	for _, c := range r.collections {
		scope.Shards = append(scope.Shards, c.ID())
	}
	m, fault := model.Open(r.home)
	if m != nil {
		defer m.Close()
	}
	const spare = 40 // what only their text shows may still lift these
	found, err := index.Search(q, m, 2*query.Limit+spare, scope)
	if err != nil {
		return Results{}, err
	}
	if len(found.Hits) == 0 && must == nil {
		return r.fallBack(query)
	}
	results := Results{Hits: []Hit{}, Typos: q.Corrections(), Fault: fault}
	if m != nil && !found.Unembedded {
		results.Model = model.InUse(r.home)
	}
	return results, r.fill(&results, query, q, diverse(found.Hits, query.Limit))
}

// fill shares the budget among hits.
func (r *Reader) fill(results *Results, query Query, q *index.Query, hits []index.Hit) (err error) {
	room := query.Budget * tokenSize
	for i, found := range hits {
		p := passageOf(found.Doc)
		hit := r.hit(found.Group, found.Shard, p)
		hit.Rank, hit.Score, hit.Text = i+1, math.Round(1000*found.Score)/1000, trimLines(p.text)
		hit.Snippet = q.Spans(q.Excerpt(hit.Text, snippetSize))
		if why := found.Reasons; query.Explain {
			hit.Why = &Reasons{why.Words, why.Session, why.Title, why.Phrase, why.Meaning}
		}
		share := max(room/(len(hits)-i), min(room, snippetSize))
		if query.Expand != "" { // the best come first, and whole
			if hit.Text, err = r.expand(found, query.Expand); err != nil {
				return err
			}
			share = room
		}
		if len(hit.Text) > share {
			if results.Truncated = true; share < snippetSize/2 && i > 0 {
				break
			}
			hit.Text = q.Excerpt(hit.Text, max(share-len("…  …"), tokenSize))
		}
		room -= results.add(hit) * tokenSize
	}
	return nil
}

func (r *Results) add(hit Hit) (tokens int) {
	tokens = (len(hit.Text) + tokenSize - 1) / tokenSize
	r.Hits, r.Tokens = append(r.Hits, hit), r.Tokens+tokens
	return tokens
}

func (r *Reader) hit(group index.Group, shard string, p passage) Hit {
	c := r.collections[slices.IndexFunc(r.collections, func(c Collection) bool { return c.ID() == shard })]
	d := documentOf(group, c)
	return Hit{Document: d, Address: d.Source + "#" + p.fragment(), Headings: p.headings, Place: p.Place}
}

// trimLines takes away the blank lines around text, and leaves the first line its indent.
func trimLines(text string) string {
	text = strings.TrimRight(text, " \t\n")
	return text[strings.LastIndexByte(text[:len(text)-len(strings.TrimLeft(text, " \t\n"))], '\n')+1:]
}

// diverse returns the best hits, each once, and of one document a few before any more.
func diverse(found []index.Hit, limit int) []index.Hit {
	var first, rest []index.Hit
	seen, documents := map[[2]string]bool{}, map[string]int{}
	for _, hit := range found {
		source := sourceOf(hit.Group.Key)
		address := [2]string{source, passageOf(hit.Doc).fragment()}
		if seen[address] { // collections may overlap
			continue
		}
		seen[address] = true
		if documents[source]++; documents[source] <= perDocument {
			first = append(first, hit)
		} else {
			rest = append(rest, hit)
		}
	}
	hits := slices.Concat(first, rest)
	hits = hits[:min(limit, len(hits))]
	slices.SortStableFunc(hits, func(a, b index.Hit) int { return cmp.Compare(b.Score, a.Score) })
	return hits
}

func (r *Reader) expand(hit index.Hit, expansion Expansion) (string, error) {
	passages, before, err := r.passages(sourceOf(hit.Group.Key), hit.Shard)
	if at := before[hit.Group.Key] + hit.Number; expansion == Adjacent && err == nil {
		passages = passages[max(at-1, 0):min(at+2, len(passages))]
	}
	return render(passages, documentOf(hit.Group, Collection{}).Type), err
}
