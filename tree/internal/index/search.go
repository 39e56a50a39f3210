package index

import (
	"github.com/RoaringBitmap/roaring/v2"
	segmentapi "github.com/blevesearch/scorch_segment_api/v2"

	"git-docmancer/tree/model"
)

// A Scope is shards of one index to search.
type Scope struct {
	Index  *Index
	Shards []string
	Shape  Shape
}

// A Shape is how the documents of a group belong together.
type Shape int

// The shapes.
const (
	Apart    Shape = iota // each stands alone
	Dialogue              // each goes on from those before it
	Outline               // each has a subject of its own, within that of the group
)

// A Result is the best documents for a question, best first.
type Result struct {
	Hits []Hit
	// Unembedded reports that the search went by words alone, because some segment
	// lacks the model's vectors. An Update with the model adds them.
	Unembedded bool
}

// A Hit is a document that bears on the question.
type Hit struct {
	Doc
	Shard   string
	Group   Group // of an Outline, without its documents
	Number  int   // within its group
	Score   float64
	Reasons Reasons // of which Score is the sum
	Fit     float64 // how far it is from chance; see Floor
}

// Reasons are the parts of a score. Those that come from words are relative to the whole
// question, so that 1 stands for about all of it, once.
type Reasons struct {
	Words      float64 `json:"words,omitempty"`
	Neighbours float64 `json:"neighbours,omitempty"`
	Session    float64 `json:"session,omitempty"`
	Prompt     float64 `json:"prompt,omitempty"` // that it answers
	Title      float64 `json:"title,omitempty"`  // of its session
	Phrase     float64 `json:"phrase,omitempty"`
	Date       float64 `json:"date,omitempty"`
	Meaning    float64 `json:"meaning,omitempty"`
}

func (r Reasons) sum() float64 {
	return r.Words + r.Neighbours + r.Session + r.Prompt + r.Title + r.Phrase + r.Date + r.Meaning
}

// part is a segment during one search.
type part struct {
	*segment
	shard              string
	shape              Shape
	only               *roaring.Bitmap // nil for all
	dictionary, titles segmentapi.TermDictionary
	length             float64 // of all its documents

	// By document.
	own, windows []float32 // BM25
	windowCounts []float32 // of the current term
	cosines      []float32 // nil without a model

	// By group.
	groups, titled, groupLengths []float32

	current       []posting // of the current term
	currentGroups int       // that have it, unless the documents are Apart
	leaders       []candidate
}

// corpus holds the totals over all the parts of a search. BM25 needs the mean
// lengths, which bleve's own scorer gets wrong.
type corpus struct {
	parts                []*part
	docs, length         float64
	groups, linkedLength float64 // of the parts whose documents are not Apart
	linkedDocs           float64

	whole float64 // the rarity of all the question's terms together
	dated bool    // whether the question names a time
	typos int     // how many have been looked into
}

// eachPart calls work for each, and if they are large, on every core.
func (c *corpus) eachPart(work func(*part) error) error {
	return eachOf(c.parts, int(c.docs), work)
}

func eachOf[T any](items []T, docs int, work func(T) error) error {
	const worthThreads = 20_000 // documents
	if docs >= worthThreads {
		return inParallel(len(items), func() func(int) error { return func(i int) error { return work(items[i]) } })
	}
	for _, item := range items {
		if err := work(item); err != nil {
			return err
		}
	}
	return nil
}

// Search finds at most limit documents in the scopes: by their words, and with a model by their meaning too.
func Search(q *Query, m *model.Model, limit int, scopes ...Scope) (result Result, err error) {
	err = guard(func() error {
		c := corpus{dated: q.HasDate()}
		for _, scope := range scopes {
			for _, shard := range scope.Shards {
				segments, err := scope.Index.open(shard)
				if err != nil {
					return err
				}
				for _, s := range segments {
					if err := c.add(q, &part{segment: s, shard: shard, shape: scope.Shape}); err != nil {
						return err
					}
				}
			}
		}
		if err := c.measure(); err != nil {
			return err
		}
		for i := range q.terms {
			if err := c.score(q, i); err != nil {
				return err
			}
		}
		if m != nil && len(q.terms) > 0 {
			if result.Unembedded, err = c.compare(q, m); err != nil {
				return err
			}
		}
		result.Hits, err = c.best(q, limit)
		return err
	})
	return result, err
}

func (c *corpus) add(q *Query, p *part) (err error) {
	c.parts, c.docs = append(c.parts, p), c.docs+float64(p.Docs)
	if p.dictionary, err = p.zap.Dictionary(termsField); err == nil && p.shape != Apart {
		p.titles, err = p.zap.Dictionary(titleField)
	}
	if q.Only != nil && err == nil {
		p.only, err = q.Only(q.analyzer, p)
	}
	return err
}

// measure gives each part its scores, and sums the lengths up.
func (c *corpus) measure() error {
	err := c.eachPart(func(p *part) error {
		p.own = zeros(len(p.lengths))
		if p.shape == Dialogue {
			p.windows, p.windowCounts = make([]float32, len(p.lengths)), make([]float32, len(p.lengths))
		}
		if p.shape != Apart {
			p.groups, p.titled, p.groupLengths = zeros(len(p.starts)), zeros(len(p.starts)), zeros(len(p.starts))
		}
		for doc, group := range p.groupOf {
			if group < 0 {
				continue
			}
			if p.length += float64(p.lengths[doc]); p.shape != Apart {
				p.groupLengths[group] += p.lengths[doc]
			}
		}
		return nil
	})
	for _, p := range c.parts {
		if c.length += p.length; p.shape != Apart {
			c.groups += float64(len(p.starts) - 1 - len(p.Deleted))
			c.linkedDocs, c.linkedLength = c.linkedDocs+float64(p.Docs), c.linkedLength+p.length
		}
	}
	return err
}

// zeros returns sums to add to. A fresh page that is read before it is written faults twice, so this writes first.
func zeros(n int) []float32 {
	sums := make([]float32, n)
	const perPage = 1024
	for i := 0; i < n; i += perPage {
		sums[i] = 0
	}
	return sums
}
