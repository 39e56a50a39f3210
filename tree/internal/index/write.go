package index

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"git-docmancer/git"
	"git-docmancer/tree/model"
)

// A segment is closed at so many documents, or bytes of text. That bounds the
// memory that indexing takes, and the work of one compaction.
const (
	segmentDocs = 2560
	segmentText = 2 << 20
)

// Add puts a group into a shard. A group with its key must not be there.
func (x *Index) Add(shard string, group Group) error {
	if len(group.Docs) == 0 {
		return nil
	}
	if x.pending[shard] == nil { // shards come one after another, and must not pile up
		for other, docs := range x.pendingDocs {
			if docs < segmentDocs/16 {
				continue
			}
			if err := x.flush(other); err != nil {
				return err
			}
		}
	}
	x.pending[shard] = append(x.pending[shard], group)
	for _, doc := range group.Docs {
		x.pendingText[shard] += len(doc.Text)
	}
	if x.pendingDocs[shard] += len(group.Docs); x.pendingDocs[shard] < segmentDocs && x.pendingText[shard] < segmentText {
		return nil
	}
	return x.flush(shard)
}

// Remove takes the group with a key out of shards.
func (x *Index) Remove(key string, shards ...string) error {
	return x.each(shards,
		func(s *segment) ([]int, error) { return s.named(keyPrefix+key, keyPrefix+key+"\x00") },
		func(s *segment, group int) error { s.delete(group); return nil })
}

// Drop takes everything out of a shard.
func (x *Index) Drop(shard string) {
	_ = x.await() // publishing meets the failure
	for _, s := range x.Shards[shard] {
		s.close()
	}
	delete(x.Shards, shard)
	delete(x.pending, shard)
	delete(x.pendingDocs, shard)
	delete(x.pendingText, shard)
}

// flush turns a shard's pending groups into a segment. A writer's is built and goes
// to disk in the background: until x.building has ended, only its counts may be read.
func (x *Index) flush(shard string) error {
	groups := x.pending[shard]
	if len(groups) == 0 {
		return nil
	}
	s := &segment{Docs: x.pendingDocs[shard], Text: x.pendingText[shard]}
	x.Shards[shard] = append(x.Shards[shard], s)
	delete(x.pending, shard)
	delete(x.pendingDocs, shard)
	delete(x.pendingText, shard)
	if x.building == nil {
		return s.build(groups)
	}
	x.building.Go(func() error {
		var built segment
		if err := built.build(groups); err != nil {
			return err
		}
		defer built.close()
		var data bytes.Buffer
		_, err := built.zap.(io.WriterTo).WriteTo(&data)
		if err == nil {
			s.file, err = x.write(data.Bytes(), ".zap")
		}
		return err
	})
	return nil
}

// maxBuilding is how many segments are built at once. Each takes tens of megabytes.
const maxBuilding = 2

// await lets the segments that are being built be read.
func (x *Index) await() error {
	if x.building == nil {
		return nil
	}
	return x.building.Wait()
}

func (x *Index) write(data []byte, extension string) (file, error) {
	f := file{rand.Text() + extension, int64(len(data)), crc32.ChecksumIEEE(data)}
	return f, git.WriteFile(filepath.Join(x.dir, f.File), data)
}

// compact reopens the segments that are mostly deleted, and the last ones while
// they are not much larger than what is pending. So a shard has few segments,
// and a document is indexed again only a logarithmic number of times.
func (x *Index) compact(shard string) error {
	segments := x.Shards[shard]
	keep, docs := len(segments), x.pendingDocs[shard]
	for docs > 0 && keep > 0 && segments[keep-1].Docs <= 2*docs && segments[keep-1].Docs+docs < segmentDocs && segments[keep-1].Text < segmentText/2 {
		keep--
		docs += segments[keep].Docs
	}
	var kept []*segment
	var reopened []Group
	err := guard(func() error {
		for i, s := range segments {
			if i < keep && (s.lengths == nil || 2*s.Docs > len(s.lengths)) {
				kept = append(kept, s)
				continue
			}
			if err := x.load(segments[i : i+1]); err != nil {
				return err
			}
			for _, number := range s.live() {
				group, err := s.group(number, math.MaxInt)
				if err != nil {
					return err
				}
				reopened = append(reopened, group)
			}
			s.close()
		}
		return nil
	})
	if err != nil {
		return err
	}
	x.Shards[shard] = kept
	for _, group := range reopened {
		if err := x.Add(shard, group); err != nil {
			return err
		}
	}
	return x.flush(shard)
}

// Update lets change work on the index in dir, and publishes the result with
// meta if change reports that there is one. Writers take turns. If the index
// turns out to be unusable, change runs again on an empty one. What lacks the
// vectors of m, which may be nil, gets them.
func Update[Meta any](ctx context.Context, dir string, schema int, m *model.Model, change func(x *Index, meta *Meta) (bool, error)) error {
	lock, err := git.Acquire(ctx, dir+".lock")
	if err != nil {
		return err
	}
	defer lock.Release()
	attempt := func(x *Index, meta *Meta, published bool) error {
		defer x.Close()
		x.building = new(errgroup.Group)
		x.building.SetLimit(maxBuilding)
		if changed, err := change(x, meta); err != nil || published && !changed && x.IsEmbedded(m) {
			return err
		}
		return x.publish(meta, m)
	}
	meta := new(Meta)
	x, published := Open(dir, schema, meta)
	if published && x.isComplete() {
		if err := attempt(x, meta, true); !errors.Is(err, ErrUnusable) {
			return err
		}
	}
	return attempt(New(dir, schema), new(Meta), false)
}

// DiscardIfDamaged withdraws the index in dir if it fails Verify, so that the
// next Update starts from nothing.
func DiscardIfDamaged(ctx context.Context, dir string, schema int) error {
	lock, err := git.Acquire(ctx, dir+".lock")
	if err != nil {
		return err
	}
	defer lock.Release()
	if x, _ := Open(dir, schema, &struct{}{}); x.Verify() == nil {
		return nil
	}
	return os.Remove(filepath.Join(dir, manifestName))
}

// Discard deletes the index in dir.
func Discard(ctx context.Context, dir string) error {
	lock, err := git.Acquire(ctx, dir+".lock")
	if err != nil {
		return err
	}
	defer lock.Release()
	return os.RemoveAll(dir)
}

// isComplete reports whether every segment's file is there, at its size.
func (x *Index) isComplete() bool {
	return !slices.ContainsFunc(x.files(), func(f file) bool {
		info, err := os.Stat(filepath.Join(x.dir, f.File))
		return err != nil || info.Size() != f.Size
	})
}

// Clear empties the index.
func (x *Index) Clear() {
	x.Close()
	clear(x.Shards)
	clear(x.pending)
	clear(x.pendingDocs)
	clear(x.pendingText)
}

func (x *Index) publish(meta any, m *model.Model) (err error) {
	shards := x.ShardNames()
	for _, shard := range shards {
		if err := x.compact(shard); err != nil {
			return err
		}
	}
	if err := x.await(); err != nil {
		return err
	}
	x.Close()
	for shard := range x.Shards {
		if _, found := slices.BinarySearch(shards, shard); !found {
			delete(x.Shards, shard)
		}
	}
	if err := x.embedAll(m); err != nil {
		return err
	}
	if x.Meta, err = json.Marshal(meta); err != nil {
		return err
	}
	data, err := json.Marshal(x.manifest)
	if err != nil {
		return err
	}
	if err := git.WriteFile(filepath.Join(x.dir, manifestName), data); err != nil {
		return err
	}
	used := map[string]bool{manifestName: true}
	for _, f := range x.files() {
		used[f.File] = true
	}
	entries, err := os.ReadDir(x.dir)
	for _, entry := range entries {
		if !used[entry.Name()] {
			_ = os.Remove(filepath.Join(x.dir, entry.Name())) // Windows refuses while a reader has it; a later writer tries again
		}
	}
	return err
}
