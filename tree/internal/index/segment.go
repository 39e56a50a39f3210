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
	"time"

	"github.com/blevesearch/bleve/v2/document"
	bleveindex "github.com/blevesearch/bleve_index_api"
	segmentapi "github.com/blevesearch/scorch_segment_api/v2"
	zap "github.com/blevesearch/zapx/v17"
)

// A Group is what enters and leaves the index as one: a note, or the passages
// of a session in their order.
type Group struct {
	Key   string          `json:"key"`
	Stamp string          `json:"stamp,omitempty"` // the caller's record of which version this is
	Names []string        `json:"names,omitempty"` // for Find
	Title string          `json:"title,omitempty"` // searched, if the group is linked
	Data  json.RawMessage `json:"data,omitempty"`  // only stored
	Docs  []Doc           `json:"-"`
}

// A Doc is what a search finds.
type Doc struct {
	Heading string // searched, and counted twice
	Text    string // searched
	Data    []byte // only stored

	Time     time.Time // kept to the minute
	IsPrompt bool      // whether the documents that follow answer it
}

// minutesOf returns a time as the layout has it, with 0 for none.
func minutesOf(t time.Time) int32 { return int32(min(max(t.Unix()/60, 0), math.MaxInt32)) }

func timeOf(minutes int32) time.Time { return time.Unix(int64(minutes)*60, 0) }

// The fields of a segment.
const (
	termsField = "terms"
	titleField = "title"
	nameField  = "name"
	dataField  = "data"
)

const keyPrefix = "\x01" // a group's key among its names

// A file is one of the index's folder, as the manifest knows it.
type file struct {
	File     string `json:"file"` // "" while it is only in memory
	Size     int64  `json:"size"`
	Checksum uint32 `json:"crc32"`
}

// A segment is an immutable bleve segment, and the groups deleted from it since.
// Documents keep the order in which they were added, so a passage's neighbours
// are the numbers next to its own. One more document, the last, holds the layout.
type segment struct {
	file
	Embeddings embeddings `json:"embeddings,omitzero"`
	Docs       int        `json:"docs"` // that are not deleted
	Deleted    []int      `json:"deleted,omitempty"`

	dir     string
	zap     segmentapi.Segment
	vectors *vectors
	starts  []int // each group's first document, then the number of documents

	// By document.
	groupOf []int32   // -1 if deleted
	lengths []float32 // in terms
	minutes []int32
	prompts []int32 // the one that it answers, or isPrompt, or noPrompt
}

const (
	noPrompt = -1
	isPrompt = -2
)

// files returns those that a published segment has.
func (s *segment) files() []file {
	if s.Embeddings.File == "" {
		return []file{s.file}
	}
	return []file{s.file, s.Embeddings.file}
}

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
			analyzer := NewAnalyzer()
			for i := worker; i < len(sources); i += workers {
				docs[i], lengths[i] = newDocument(sources[i].group, sources[i].doc, analyzer)
			}
		})
	}
	wait.Wait()

	// For each group its size, and for each document its length, with a bit for a prompt, and the minutes since the last.
	var layout []byte
	var last int32
	for _, group := range groups {
		layout = binary.AppendVarint(layout, int64(len(group.Docs)))
		for i, doc := range group.Docs {
			length := int64(lengths[i]) << 1
			if doc.IsPrompt {
				length |= 1
			}
			layout, last = binary.AppendVarint(binary.AppendVarint(layout, length), int64(minutesOf(doc.Time)-last)), minutesOf(doc.Time)
		}
		lengths = lengths[len(group.Docs):]
	}
	if s.zap, _, err = (&zap.ZapPlugin{}).New(append(docs, storedDocument(layout))); err != nil {
		return fmt.Errorf("build an index segment: %w", err)
	}
	return s.readLayout()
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
		doc.AddField(document.NewTextFieldCustom(titleField, nil, []byte(group.Title), bleveindex.IndexField, analyzer))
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
	next := func() int32 {
		value, size := binary.Varint(layout)
		layout = layout[max(size, 1):]
		return int32(value)
	}
	s.starts, s.groupOf, s.lengths, s.minutes, s.prompts = nil, make([]int32, count), make([]float32, count), make([]int32, count), make([]int32, count)
	var doc, minutes int32
	for group := int32(0); len(layout) > 0; group++ {
		s.starts = append(s.starts, int(doc))
		prompt := int32(noPrompt)
		for range next() {
			length := next()
			minutes += next()
			s.groupOf[doc], s.lengths[doc], s.minutes[doc], s.prompts[doc] = group, float32(length>>1), minutes, prompt
			if length&1 == 1 {
				if s.prompts[doc] = isPrompt; prompt < 0 || s.prompts[doc-1] != isPrompt { // of a long prompt, the start
					prompt = doc
				}
			}
			doc++
		}
	}
	if s.starts = append(s.starts, int(doc)); int(doc) != count {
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
	return parts[0], Doc{string(parts[1]), string(parts[2]), parts[3], timeOf(s.minutes[number]), s.prompts[number] == isPrompt}, nil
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
