package index

import (
	"crypto/rand"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"

	"github.com/RoaringBitmap/roaring/v2"
	segmentapi "github.com/blevesearch/scorch_segment_api/v2"
	zap "github.com/blevesearch/zapx/v17"
)

// Bounds on joining segments. What is joined at once is mapped at once.
const (
	manySegments = 16
	joinedSize   = 64 << 20
)

// Consolidate joins the small segments of a shard, if there are many. Every search
// pays for each segment, and joining is cheaper than building. Only a writer may call it.
func (x *Index) Consolidate(shard string) error {
	if err := x.compact(shard); err != nil {
		return err
	}
	if err := x.await(); err != nil {
		return err
	}
	var kept, small []*segment
	for _, s := range x.Shards[shard] {
		if s.close(); s.Size < joinedSize/3 {
			small = append(small, s)
		} else {
			kept = append(kept, s)
		}
	}
	if len(small) < manySegments {
		return nil
	}
	for len(small) > 0 {
		joined, count := new(segment), 0
		for size := int64(0); count < len(small) && size+small[count].Size <= joinedSize; count++ {
			size, joined.Docs, joined.Text = size+small[count].Size, joined.Docs+small[count].Docs, joined.Text+small[count].Text
		}
		run := small[:count]
		x.building.Go(func() error { return guard(func() error { return joined.join(x.dir, run) }) })
		kept, small = append(kept, joined), small[count:]
	}
	x.Shards[shard] = kept
	return x.await()
}

// join writes the live groups of segments to a new file in dir.
func (s *segment) join(dir string, segments []*segment) error {
	var sources []segmentapi.Segment
	var drops []*roaring.Bitmap
	var l layout
	for _, source := range segments {
		defer source.close()
		if err := source.load(dir); err != nil {
			return err
		}
		drop := roaring.BitmapOf(uint32(len(source.lengths))) // its layout
		for _, group := range source.Deleted {
			drop.AddRange(uint64(source.starts[group]), uint64(source.starts[group+1]))
		}
		for _, group := range source.live() {
			l.addGroup(source.starts[group+1] - source.starts[group])
			for doc := source.starts[group]; doc < source.starts[group+1]; doc++ {
				l.addDoc(int(source.lengths[doc]), source.prompts[doc] == isPrompt, source.minutes[doc])
			}
		}
		sources, drops = append(sources, source.zap), append(drops, drop)
	}
	last, err := l.after(nil)
	if err != nil {
		return err
	}
	s.File = rand.Text() + ".zap"
	path := filepath.Join(dir, s.File)
	if _, _, err := (&zap.ZapPlugin{}).Merge(append(sources, last), append(drops, nil), path, nil, nil); err != nil {
		return err
	}
	written, err := os.Open(path)
	if err != nil {
		return err
	}
	defer written.Close()
	sum := crc32.NewIEEE()
	s.Size, err = io.Copy(sum, written)
	s.Checksum = sum.Sum32()
	return err
}
