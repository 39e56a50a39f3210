package index

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"

	"github.com/blevesearch/bleve/v2/document"
	bleveindex "github.com/blevesearch/bleve_index_api"
	segmentapi "github.com/blevesearch/scorch_segment_api/v2"
	zap "github.com/blevesearch/zapx/v17"
)

// A Group is what enters and leaves the index as one: a note, or the passages
// of a session in their order.
type Group struct {
	Key   string   `json:"key"`
	Stamp string   `json:"stamp,omitempty"` // the caller's record of which version this is
	Names []string `json:"names,omitempty"` // for Find
	Docs  []Doc    `json:"-"`
}

// A Doc is what a search finds.
type Doc struct {
	Heading string // searched, and counted twice
	Text    string // searched
	Data    []byte // only stored
}

// The fields of a segment.
const (
	termsField = "terms"
	nameField  = "name"
	dataField  = "data"
)

const keyPrefix = "\x01" // a group's key among its names

// A segment is an immutable bleve segment, and the groups deleted from it since.
// Documents keep the order in which they were added, so a passage's neighbours
// are the numbers next to its own. One more document, the last, holds the layout.
type segment struct {
	File     string `json:"file"` // "" while it is only in memory
	Size     int64  `json:"size"`
	Checksum uint32 `json:"crc32"`
	Docs     int    `json:"docs"` // that are not deleted
	Deleted  []int  `json:"deleted,omitempty"`

	zap     segmentapi.Segment
	starts  []int     // each group's first document, then the number of documents
	groupOf []int32   // by document; -1 if deleted
	lengths []float32 // by document, in terms
}

// buildSegment makes a segment in memory.
func buildSegment(groups []Group) (*segment, error) {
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
			analyzer := NewAnalyzer()
			for i := worker; i < len(sources); i += workers {
				docs[i], lengths[i] = newDocument(sources[i].group, sources[i].doc, analyzer)
			}
		})
	}
	wait.Wait()

	var layout []byte
	for _, group := range groups {
		layout = binary.AppendUvarint(layout, uint64(len(group.Docs)))
		for _, length := range lengths[:len(group.Docs)] {
			layout = binary.AppendUvarint(layout, uint64(length))
		}
		lengths = lengths[len(group.Docs):]
	}
	built, _, err := (&zap.ZapPlugin{}).New(append(docs, storedDocument(layout)))
	if err != nil {
		return nil, fmt.Errorf("build an index segment: %w", err)
	}
	s := &segment{Docs: len(docs), zap: built}
	return s, s.readLayout()
}

func storedDocument(data []byte) *document.Document {
	doc := document.NewDocument("-") // documents are known by their numbers
	doc.AddField(document.NewTextFieldWithIndexingOptions(dataField, nil, data, bleveindex.StoreField))
	doc.AddIDField()
	return doc
}

// newDocument analyses a document, and returns its length too. A group's first
// document also carries the group's names.
func newDocument(group *Group, number int, analyzer *Analyzer) (bleveindex.Document, int) {
	source := group.Docs[number]
	var header []byte
	if number == 0 {
		header, _ = json.Marshal(group) // strings always encode
	}
	var data []byte
	for _, part := range [][]byte{header, []byte(source.Heading), []byte(source.Text), source.Data} {
		data = append(binary.AppendUvarint(data, uint64(len(part))), part...)
	}
	doc := storedDocument(data)
	terms := document.NewTextFieldCustom(termsField, nil, []byte(source.Heading+"\n"+source.Heading+"\n"+source.Text), bleveindex.IndexField, analyzer)
	doc.AddField(terms)
	if number == 0 {
		for i, name := range append(slices.Clip(group.Names), keyPrefix+group.Key) {
			doc.AddField(document.NewTextFieldWithIndexingOptions(nameField, []uint64{uint64(i)}, []byte(name), bleveindex.IndexField))
		}
	}
	for _, field := range doc.Fields {
		if field.Options().IsIndexed() {
			field.Analyze()
		}
	}
	return doc, terms.AnalyzedLength()
}

func (s *segment) stored(number int) (data []byte, err error) {
	err = s.zap.VisitStoredFields(uint64(number), func(field string, _ byte, value []byte, _ []uint64) bool {
		if field == dataField {
			data = bytes.Clone(value)
		}
		return true
	})
	return data, err
}

func (s *segment) readLayout() error {
	count := int(min(s.zap.Count(), math.MaxInt32)) - 1
	layout, err := s.stored(count)
	if err != nil || count > len(layout) {
		return errors.Join(errMalformed, err)
	}
	next := func() int {
		value, size := binary.Uvarint(layout)
		layout = layout[max(size, 1):]
		return int(min(value, math.MaxInt32))
	}
	s.groupOf, s.lengths = make([]int32, 0, count), make([]float32, 0, count)
	for group := int32(0); len(layout) > 0; group++ {
		s.starts = append(s.starts, len(s.lengths))
		for range next() {
			s.groupOf, s.lengths = append(s.groupOf, group), append(s.lengths, float32(next()))
		}
	}
	if s.starts = append(s.starts, len(s.lengths)); len(s.lengths) != count {
		return errMalformed
	}
	for _, group := range s.Deleted {
		s.hide(group)
	}
	return nil
}

var errMalformed = errors.New("malformed segment")

func (s *segment) hide(group int) {
	for doc := s.starts[group]; doc < s.starts[group+1]; doc++ {
		s.groupOf[doc] = -1
	}
}

func (s *segment) delete(group int) {
	s.hide(group)
	s.Deleted = append(s.Deleted, group)
	s.Docs -= s.starts[group+1] - s.starts[group]
}

// live returns the groups that are not deleted.
func (s *segment) live() []int {
	var groups []int
	for group, start := range s.starts[:len(s.starts)-1] {
		if s.groupOf[start] >= 0 {
			groups = append(groups, group)
		}
	}
	return groups
}

// doc returns a document, and its group's header if it is the first.
func (s *segment) doc(number int) (header []byte, doc Doc, err error) {
	data, err := s.stored(number)
	var parts [4][]byte
	for i := range parts {
		size, used := binary.Uvarint(data)
		if used <= 0 || size > uint64(len(data)-used) {
			return nil, Doc{}, errors.Join(errMalformed, err)
		}
		parts[i], data = data[used:][:size], data[used:][size:]
	}
	return parts[0], Doc{Heading: string(parts[1]), Text: string(parts[2]), Data: parts[3]}, nil
}

// group returns a group with at most limit of its documents.
func (s *segment) group(number, limit int) (Group, error) {
	var group Group
	for i := range min(limit, s.starts[number+1]-s.starts[number]) {
		header, doc, err := s.doc(s.starts[number] + i)
		if err == nil && i == 0 {
			err = json.Unmarshal(header, &group)
		}
		if err != nil {
			return Group{}, err
		}
		group.Docs = append(group.Docs, doc)
	}
	return group, nil
}

// postings calls visit for each live document that has a term.
func (s *segment) postings(dictionary segmentapi.TermDictionary, term string, visit func(doc, frequency int)) error {
	list, err := dictionary.PostingsList([]byte(term), nil, nil)
	if err != nil {
		return err
	}
	for iterator := list.Iterator(true, false, false, nil); ; {
		posting, err := iterator.Next()
		if posting == nil || err != nil {
			return err
		}
		if doc := posting.Number(); s.groupOf[doc] >= 0 {
			visit(int(doc), int(posting.Frequency()))
		}
	}
}

// named returns the live groups that have a name from first up to, but not including, end.
func (s *segment) named(first, end string) ([]int, error) {
	dictionary, err := s.zap.Dictionary(nameField)
	if err != nil {
		return nil, err
	}
	var groups []int
	for names := dictionary.AutomatonIterator(nil, []byte(first), []byte(end)); ; {
		name, err := names.Next()
		if name == nil || err != nil {
			slices.Sort(groups)
			return slices.Compact(groups), err
		}
		if err := s.postings(dictionary, name.Term, func(doc, _ int) { groups = append(groups, int(s.groupOf[doc])) }); err != nil {
			return nil, err
		}
	}
}
