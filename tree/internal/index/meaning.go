package index

import (
	"errors"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"git-docmancer/tree/internal/vector"
	"git-docmancer/tree/model"
)

// embeddings is the file of one model's vectors for a segment. It has two numbers for
// each document, and then each one's vector in a byte per element. The first is what such a
// byte is worth, and the second the length of the sum of its vector and its neighbours'.
type embeddings struct {
	file
	Model string `json:"model"`
}

const cosineReach = 1 // neighbours on each side

// vectors are embeddings that are ready to be read.
type vectors struct {
	mapped         *vector.File
	units, windows []float32
	rows           []int8
}

func viewOf(data []byte, docs int) *vectors {
	numbers := vector.View[float32](data[:8*docs])
	return &vectors{units: numbers[:docs], windows: numbers[docs:], rows: vector.View[int8](data[8*docs:])}
}

// inParallel calls work for each number up to count, with a thread for each core.
func inParallel(count int, newWorker func() func(int) error) error {
	var threads errgroup.Group
	workers := min(runtime.GOMAXPROCS(0), count)
	for worker := range workers {
		threads.Go(func() error {
			return guard(func() (err error) {
				for work, i := newWorker(), worker; i < count && err == nil; i += workers {
					err = work(i)
				}
				return err
			})
		})
	}
	return threads.Wait()
}

// embed returns the content of a segment's embeddings.
func (s *segment) embed(m *model.Model) ([]byte, error) {
	width, groups := m.Width(), s.live()
	data := make([]byte, len(s.lengths)*(8+width))
	v := viewOf(data, len(s.lengths))
	return data, inParallel(len(groups), func() func(int) error {
		embedder, sum := m.Embedder(), make([]float32, width)
		var rows []float32
		return func(i int) error {
			start, end := s.starts[groups[i]], s.starts[groups[i]+1]
			rows = slices.Grow(rows[:0], (end-start)*width)
			row := func(doc int) []float32 { return rows[(doc-start)*width : (doc-start+1)*width] }
			for number := start; number < end; number++ {
				_, doc, err := s.doc(number)
				if err != nil {
					return err
				}
				embedder.Embed(doc.Heading+"\n"+doc.Text, row(number))
				v.units[number] = vector.Quantize(v.rows[number*width:], row(number))
			}
			for number := start; number < end; number++ {
				clear(sum)
				for doc, last := s.window(number, cosineReach); doc < last; doc++ {
					vector.Add(sum, row(doc))
				}
				v.windows[number] = vector.Norm(sum)
			}
			return nil
		}
	})
}

// embedAll gives each segment that lacks them the model's vectors, or for no model
// takes them away.
func (x *Index) embedAll(m *model.Model) (err error) {
	for _, segments := range x.Shards {
		for _, s := range segments {
			if s.Embeddings.Model == m.ID() {
				continue
			}
			if s.Embeddings = (embeddings{}); m == nil {
				continue
			}
			var data []byte
			if err := guard(func() error { return x.load([]*segment{s}) }); err != nil {
				return err
			}
			if data, err = s.embed(m); err != nil {
				return err
			}
			s.close()
			s.Embeddings.Model = m.ID()
			if s.Embeddings.file, err = x.write(data, ".vec"); err != nil {
				return err
			}
		}
	}
	return nil
}

// loadVectors maps a segment's embeddings, or makes them if it is only in memory.
func (s *segment) loadVectors(m *model.Model) error {
	if s.vectors != nil {
		return nil
	}
	if s.File == "" {
		data, err := s.embed(m)
		s.vectors = viewOf(data, len(s.lengths))
		return err
	}
	mapped, err := vector.Map(filepath.Join(s.dir, s.Embeddings.File))
	if err != nil || len(mapped.Bytes()) != len(s.lengths)*(8+m.Width()) {
		mapped.Close()
		return errors.Join(errMalformed, err)
	}
	s.vectors = viewOf(mapped.Bytes(), len(s.lengths))
	s.vectors.mapped = mapped
	return nil
}

// compare sets each document's cosine with the question, unless some lack the model's vectors.
func (c *corpus) compare(q *Query, m *model.Model) (unembedded bool, err error) {
	if slices.ContainsFunc(c.parts, func(p *part) bool { return p.File != "" && p.Embeddings.Model != m.ID() }) {
		return true, nil
	}
	direction, err := m.Embed(q.Text)
	query := make([]int16, m.Width())
	unit := vector.Quantize(query, direction)
	if unit == 0 {
		return false, err
	}
	return false, inParallel(len(c.parts), func() func(int) error {
		var dots []int32
		return func(i int) error {
			p := c.parts[i]
			if err := p.loadVectors(m); err != nil {
				return err
			}
			dots, p.cosines = slices.Grow(dots[:0], len(p.lengths))[:len(p.lengths)], make([]float32, len(p.lengths))
			vector.Dots(dots, query, p.vectors.rows)
			for doc, dot := range dots {
				p.cosines[doc] = float32(dot) * unit * p.vectors.units[doc]
			}
			return nil
		}
	})
}

// windowCosine returns that of a document together with its neighbours.
func (p *part) windowCosine(doc int) float64 {
	var sum float32
	for at, end := p.window(doc, cosineReach); at < end; at++ {
		sum += p.cosines[at]
	}
	return float64(sum / max(p.vectors.windows[doc], 1))
}
