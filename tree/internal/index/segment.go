package index

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"time"

	segmentapi "github.com/blevesearch/scorch_segment_api/v2"
)

// A Group is what enters and leaves the index as one: a note, or the passages
// of a session in their order.
type Group struct {
	Key   string          `json:"key"`
	Stamp string          `json:"stamp,omitempty"` // the caller's record of which version this is
	Names []string        `json:"names,omitempty"` // for Find
	Title string          `json:"title,omitempty"` // searched, unless its documents are Apart
	Data  json.RawMessage `json:"data,omitempty"`  // only stored
	Docs  []Doc           `json:"-"`
}

// A Doc is what a search finds.
type Doc struct {
	Heading string // searched, and its last line counted twice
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
	Text       int        `json:"text"` // its bytes, when the segment was made
	Deleted    []int      `json:"deleted,omitempty"`

	dir     string
	zap     segmentapi.Segment
	vectors *vectors
	starts  []int // each group's first document, then the number of documents

	// By document.
	groupOf []int32   // -1 if deleted
	lengths []float32 // in terms
	minutes []int32
	prompts []int32 // 1 more than the one that it answers, or isPrompt, or noPrompt
}

const (
	noPrompt = 0
	isPrompt = -1
)

// files returns those that a published segment has.
func (s *segment) files() []file {
	if s.Embeddings.File == "" {
		return []file{s.file}
	}
	return []file{s.file, s.Embeddings.file}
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
	return s.walk(list, visit)
}

func (s *segment) walk(list segmentapi.PostingsList, visit func(doc, frequency int)) error {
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
	return s.namedIf(first, end, func(string) bool { return true })
}

func (s *segment) namedIf(first, end string, accept func(name string) bool) ([]int, error) {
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
		if !accept(name.Term) {
			continue
		}
		if err := s.postings(dictionary, name.Term, func(doc, _ int) { groups = append(groups, int(s.groupOf[doc])) }); err != nil {
			return nil, err
		}
	}
}
