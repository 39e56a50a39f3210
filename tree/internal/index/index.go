// Package index is a disposable full-text index that readers never wait for.
//
// It is a folder of immutable bleve segments and a manifest that names them. A
// writer adds files and renames a new manifest into place; a reader maps what the
// manifest names, and takes no lock. Segments are grouped into shards, so that a
// search pays only for the shards in its reach. bleve's own segment manager is
// not used: an open writer there blocks all readers, and linking it adds about
// 6 ms to the start of every command.
//
// A reader may change its Index too. The changes stay in its memory.
package index

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"math"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"

	zap "github.com/blevesearch/zapx/v17"
	"golang.org/x/sync/errgroup"

	"git-docmancer/tree/model"
)

// version covers the segments' layout and the analyzer.
const version = 3

const manifestName = "manifest.json"

// ErrUnusable means that a segment is damaged, or was removed by a writer after
// the manifest was read. Open the index again, and failing that start anew.
var ErrUnusable = errors.New("the index is unusable")

type manifest struct {
	Version int                   `json:"version"`
	Schema  int                   `json:"schema"`
	Meta    json.RawMessage       `json:"meta"`
	Shards  map[string][]*segment `json:"shards"`
}

// An Index is one generation of the index, and the changes made to it since. It
// is not safe for concurrent use.
type Index struct {
	manifest
	dir         string
	pending     map[string][]Group // by shard; not yet in a segment
	pendingDocs map[string]int
	pendingText map[string]int  // in bytes
	building    *errgroup.Group // nil for a reader
}

// New returns an empty index for dir. schema is the version of what the caller
// keeps in it.
func New(dir string, schema int) *Index {
	return &Index{
		manifest: manifest{Version: version, Schema: schema, Shards: map[string][]*segment{}},
		dir:      dir, pending: map[string][]Group{}, pendingDocs: map[string]int{}, pendingText: map[string]int{},
	}
}

// Open returns the index that was last published in dir, and decodes into meta
// what was published with it. If there is none that this program can use, it
// returns an empty one and false.
func Open(dir string, schema int, meta any) (*Index, bool) {
	x := New(dir, schema)
	data, err := os.ReadFile(filepath.Join(dir, manifestName))
	if err != nil || json.Unmarshal(data, &x.manifest) != nil || x.Version != version || x.Schema != schema ||
		x.Shards == nil || json.Unmarshal(x.Meta, meta) != nil {
		return New(dir, schema), false
	}
	for _, segments := range x.Shards {
		if slices.Contains(segments, nil) {
			return New(dir, schema), false
		}
	}
	return x, true
}

// Close unmaps the segments.
func (x *Index) Close() {
	_ = x.await() // whoever needs them has met the failure
	for _, segments := range x.Shards {
		for _, s := range segments {
			s.close()
		}
	}
}

func (s *segment) close() {
	if s.zap != nil {
		_ = s.zap.Close()
		s.zap = nil
	}
	if s.vectors != nil {
		s.vectors.mapped.Close()
		s.vectors = nil
	}
}

// guard runs work on segments. The segment reader trusts its bytes, so damage
// shows as a panic or a fault as often as an error.
func guard(work func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", ErrUnusable, cause)
		}
	}()
	if err = work(); err != nil && !errors.Is(err, ErrUnusable) {
		return fmt.Errorf("%w: %w", ErrUnusable, err)
	}
	return err
}

// open returns a shard's segments, ready to be read.
func (x *Index) open(shard string) ([]*segment, error) {
	if err := x.flush(shard); err != nil {
		return nil, err
	}
	return x.Shards[shard], x.load(x.Shards[shard])
}

func (x *Index) load(segments []*segment) error {
	if err := x.await(); err != nil {
		return err
	}
	docs := 0
	for _, s := range segments {
		if s.zap == nil {
			docs += s.Docs
		}
	}
	return eachOf(segments, docs, func(s *segment) error { return s.load(x.dir) })
}

func (s *segment) load(dir string) error {
	if s.zap != nil {
		return nil
	}
	s.dir = dir
	path := filepath.Join(dir, s.File)
	info, err := os.Stat(path)
	if err != nil || info.Size() != s.Size {
		return errors.Join(errMalformed, err)
	}
	if s.zap, err = (&zap.ZapPlugin{}).Open(path); err != nil {
		return err
	}
	return s.readLayout()
}

// Verify reads every published segment whole, and checks it.
func (x *Index) Verify() error {
	return guard(func() error {
		for _, f := range x.files() {
			if data, err := os.ReadFile(filepath.Join(x.dir, f.File)); err != nil || crc32.ChecksumIEEE(data) != f.Checksum {
				return errors.Join(errMalformed, err)
			}
		}
		return nil
	})
}

func (x *Index) files() (files []file) {
	for _, segments := range x.Shards {
		for _, s := range segments {
			files = append(files, s.files()...)
		}
	}
	return files
}

// IsEmbedded reports whether every segment has the vectors of a model, or for nil of none.
func (x *Index) IsEmbedded(m *model.Model) bool {
	for _, segments := range x.Shards {
		if slices.ContainsFunc(segments, func(s *segment) bool { return s.Embeddings.Model != m.ID() }) {
			return false
		}
	}
	return true
}

// ShardNames returns the shards that hold anything, in order.
func (x *Index) ShardNames() []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(x.Shards)), maps.Keys(x.pending))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(shard string) bool { return x.Count(shard) == 0 })
}

// Count returns the number of documents in a shard.
func (x *Index) Count(shard string) int {
	count := x.pendingDocs[shard]
	for _, s := range x.Shards[shard] {
		count += s.Docs
	}
	return count
}

// Groups returns the groups of shards, each with its first document only.
func (x *Index) Groups(shards ...string) ([]Group, error) {
	return x.collect(shards, func(s *segment) ([]int, error) { return s.live(), nil })
}

// Find is Groups for those that have a name.
func (x *Index) Find(name string, shards ...string) ([]Group, error) {
	return x.collect(shards, func(s *segment) ([]int, error) { return s.named(name, name+"\x00") })
}

// FindPrefix is Groups for those that have a name that starts with prefix.
func (x *Index) FindPrefix(prefix string, shards ...string) ([]Group, error) {
	return x.collect(shards, func(s *segment) ([]int, error) { return s.named(prefix, prefix+"\xff") })
}

// Get is Groups for the one that has a key.
func (x *Index) Get(key string, shards ...string) ([]Group, error) {
	return x.Find(keyPrefix+key, shards...)
}

// Whole is Find with all the documents of each group.
func (x *Index) Whole(name string, shards ...string) (groups []Group, err error) {
	err = x.each(shards, func(s *segment) ([]int, error) { return s.named(name, name+"\x00") }, func(s *segment, number int) error {
		group, err := s.group(number, math.MaxInt)
		groups = append(groups, group)
		return err
	})
	return groups, err
}

// Walk calls visit for each group of shards, with at most so many of its documents, until it
// returns false. Only one segment is mapped at a time.
func (x *Index) Walk(shards []string, docs int, visit func(Group) bool) error {
	return guard(func() error {
		for _, shard := range shards {
			if err := cmp.Or(x.flush(shard), x.await()); err != nil {
				return err
			}
			for _, s := range x.Shards[shard] {
				if err := s.load(x.dir); err != nil {
					return err
				}
				for _, number := range s.live() {
					if group, err := s.group(number, docs); err != nil || !visit(group) {
						return err
					}
				}
				if s.File != "" {
					s.close()
				}
			}
		}
		return nil
	})
}

// FindIf is Groups for those that have a name with a prefix, of which accept takes the rest.
func (x *Index) FindIf(prefix string, accept func(rest string) bool, shards ...string) ([]Group, error) {
	return x.collect(shards, func(s *segment) ([]int, error) {
		return s.namedIf(prefix, prefix+"\xff", func(name string) bool { return accept(name[len(prefix):]) })
	})
}

func (x *Index) collect(shards []string, choose func(*segment) ([]int, error)) (groups []Group, err error) {
	err = x.each(shards, choose, func(s *segment, number int) error {
		group, err := s.group(number, 1)
		groups = append(groups, group)
		return err
	})
	return groups, err
}

func (x *Index) each(shards []string, choose func(*segment) ([]int, error), visit func(s *segment, group int) error) error {
	return guard(func() error {
		for _, shard := range shards {
			segments, err := x.open(shard)
			if err != nil {
				return err
			}
			for _, s := range segments {
				groups, err := choose(s)
				for _, group := range groups {
					err = errors.Join(err, visit(s, group))
				}
				if err != nil {
					return err
				}
			}
		}
		return nil
	})
}
