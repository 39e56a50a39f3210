package index

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	bleveindex "github.com/blevesearch/bleve_index_api"
	segmentapi "github.com/blevesearch/scorch_segment_api/v2"
	zap "github.com/blevesearch/zapx/v17"
)

// build makes the segment in memory.
func (s *segment) build(groups []Group) (err error) {
	type source struct {
		group *Group
		doc   int
	}
	var sources []source
	for i := range groups {
		for doc := range groups[i].Docs {
			sources = append(sources, source{&groups[i], doc})
		}
	}
	docs, lengths := make([]bleveindex.Document, len(sources)), make([]int, len(sources))
	var wait sync.WaitGroup
	workers := min(runtime.GOMAXPROCS(0), 1+len(sources)/256)
	for worker := range workers {
		wait.Go(func() {
			counter := counter{analyzer: NewAnalyzer(), counts: map[string]int{}}
			for i := worker; i < len(sources); i += workers {
				docs[i], lengths[i] = newDocument(sources[i].group, sources[i].doc, counter)
			}
		})
	}
	wait.Wait()

	var l layout
	for _, group := range groups {
		l.addGroup(len(group.Docs))
		for i, doc := range group.Docs {
			l.addDoc(lengths[i], doc.IsPrompt, minutesOf(doc.Time))
		}
		lengths = lengths[len(group.Docs):]
	}
	if s.zap, err = l.after(docs); err != nil {
		return err
	}
	return s.readLayout()
}

// after returns a segment in memory that has docs, and then the layout.
func (l *layout) after(docs []bleveindex.Document) (segmentapi.Segment, error) {
	built, _, err := (&zap.ZapPlugin{}).New(append(docs, storedDocument(l.data)))
	if err != nil {
		return nil, fmt.Errorf("build an index segment: %w", err)
	}
	return built, nil
}

// newDocument analyses a document, and returns its length too. A group's first
// document also carries the group's names.
func newDocument(group *Group, number int, c counter) (bleveindex.Document, int) {
	source := group.Docs[number]
	var header []byte
	if number == 0 {
		header, _ = json.Marshal(group) // strings always encode
	}
	data := make([]byte, 0, len(header)+len(source.Heading)+len(source.Text)+len(source.Data)+16)
	for _, part := range [][]byte{header, []byte(source.Heading), []byte(source.Text), source.Data} {
		data = append(binary.AppendUvarint(data, uint64(len(part))), part...)
	}
	c.add(source.Heading)
	c.add(source.Heading[strings.LastIndexByte(source.Heading, '\n')+1:])
	c.add(source.Text)
	terms := c.field(termsField)
	doc := append(storedDocument(data), terms)
	if number == 0 {
		c.add(group.Title)
		doc = append(doc, c.field(titleField))
		for _, name := range append(slices.Clip(group.Names), keyPrefix+group.Key) {
			c.counts[name] = 1
		}
		doc = append(doc, c.field(nameField))
	}
	return doc, terms.length
}

// A counter gathers the terms of one field after another.
type counter struct {
	analyzer *Analyzer
	counts   map[string]int
}

func (c counter) add(text string) {
	c.analyzer.Terms(text, func(term Term) { c.counts[term.Text]++ })
}

// field returns what was counted, and starts anew.
func (c counter) field(name string) *field {
	f := &field{name: name, options: bleveindex.IndexField, terms: make(bleveindex.TokenFrequencies, len(c.counts))}
	frequencies := make([]bleveindex.TokenFreq, len(c.counts))
	for term, count := range c.counts {
		frequencies[0].SetFrequency(count)
		f.terms[term], f.length, frequencies = &frequencies[0], f.length+count, frequencies[1:]
	}
	clear(c.counts)
	return f
}

// A document and a field are what zap builds a segment from. bleve's own keep every
// token with its place, which no search here needs.
type (
	document []*field
	field    struct {
		name    string
		options bleveindex.FieldIndexingOptions
		value   []byte
		terms   bleveindex.TokenFrequencies
		length  int
	}
)

// noID stands where zap wants an id: documents are known by their numbers.
var noID = &field{name: "_id", options: bleveindex.StoreField, value: []byte("-")}

func storedDocument(data []byte) document {
	return document{noID, {name: dataField, options: bleveindex.StoreField, value: data}}
}

func (d document) VisitFields(visit bleveindex.FieldVisitor) {
	for _, f := range d {
		visit(f)
	}
}

func (document) ID() string                                      { return string(noID.value) }
func (document) Size() int                                       { return 0 }
func (document) VisitComposite(bleveindex.CompositeFieldVisitor) {}
func (document) HasComposite() bool                              { return false }
func (document) NumPlainTextBytes() uint64                       { return 0 }
func (document) AddIDField()                                     {}
func (document) StoredFieldsBytes() uint64                       { return 0 }
func (document) Indexed() bool                                   { return true }

func (f *field) Name() string                                          { return f.name }
func (f *field) Value() []byte                                         { return f.value }
func (f *field) Options() bleveindex.FieldIndexingOptions              { return f.options }
func (f *field) AnalyzedLength() int                                   { return f.length }
func (f *field) AnalyzedTokenFrequencies() bleveindex.TokenFrequencies { return f.terms }
func (*field) ArrayPositions() []uint64                                { return nil }
func (*field) EncodedFieldType() byte                                  { return 't' }
func (*field) Analyze()                                                {}
func (*field) NumPlainTextBytes() uint64                               { return 0 }
