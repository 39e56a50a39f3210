package index

import (
	"strings"
	"unicode/utf8"

	"github.com/RoaringBitmap/roaring/v2"
)

// A Condition is what a document must meet to be found, whatever its score.
type Condition func(*Analyzer, *part) (*roaring.Bitmap, error)

// All is met where each of conditions is.
func All(conditions ...Condition) Condition {
	return func(a *Analyzer, p *part) (*roaring.Bitmap, error) {
		met := roaring.New()
		met.AddRange(0, uint64(len(p.lengths)))
		for _, condition := range conditions {
			docs, err := condition(a, p)
			if err != nil {
				return nil, err
			}
			if met.And(docs); met.IsEmpty() {
				break
			}
		}
		return met, nil
	}
}

// Not is met where condition is not.
func Not(condition Condition) Condition {
	return func(a *Analyzer, p *part) (*roaring.Bitmap, error) {
		docs, err := condition(a, p)
		if err != nil {
			return nil, err
		}
		return roaring.Flip(docs, 0, uint64(len(p.lengths))), nil
	}
}

// Any is met where one of conditions is.
func Any(conditions ...Condition) Condition {
	negated := make([]Condition, len(conditions))
	for i, condition := range conditions {
		negated[i] = Not(condition)
	}
	return Not(All(negated...))
}

// Words is met by a document that has all the words of text, in any form.
func Words(text string) Condition {
	return func(a *Analyzer, p *part) (*roaring.Bitmap, error) {
		var each []Condition
		a.Terms(text, func(term Term) {
			if !term.Whole {
				each = append(each, having(term.Text))
			}
		})
		return All(each...)(a, p)
	}
}

func having(term string) Condition {
	return func(_ *Analyzer, p *part) (*roaring.Bitmap, error) {
		docs := roaring.New()
		return docs, p.postings(p.dictionary, term, func(doc, _ int) { docs.AddInt(doc) })
	}
}

// Phrase is met by a document that has the words of text as they stand, but for letter case and punctuation.
func Phrase(text string) Condition {
	phrase := plain(text)
	if first, _ := utf8.DecodeRuneInString(phrase[1:]); isCJK(first) { // such words have no spaces around them
		phrase = phrase[1:]
	}
	if last, _ := utf8.DecodeLastRuneInString(phrase[:len(phrase)-1]); isCJK(last) {
		phrase = phrase[:len(phrase)-1]
	}
	return func(a *Analyzer, p *part) (*roaring.Bitmap, error) {
		docs, err := Words(text)(a, p)
		if err != nil {
			return nil, err
		}
		met := roaring.New()
		for number := range roaring.Values(docs) {
			_, doc, err := p.doc(int(number))
			if err != nil {
				return nil, err
			}
			if strings.Contains(plain(doc.Heading+"\n"+doc.Text), phrase) {
				met.Add(number)
			}
		}
		return met, nil
	}
}

// In is met by the documents of a shard.
func In(shard string) Condition {
	return func(a *Analyzer, p *part) (*roaring.Bitmap, error) {
		if p.shard != shard {
			return roaring.New(), nil
		}
		return All()(a, p)
	}
}

// Named is met by the documents of a group that has a name with a prefix, of which accept takes the rest.
func Named(prefix string, accept func(rest string) bool) Condition {
	return func(_ *Analyzer, p *part) (*roaring.Bitmap, error) {
		groups, err := p.namedIf(prefix, prefix+"\xff", func(name string) bool { return accept(name[len(prefix):]) })
		docs := roaring.New()
		for _, group := range groups {
			docs.AddRange(uint64(p.starts[group]), uint64(p.starts[group+1]))
		}
		return docs, err
	}
}
