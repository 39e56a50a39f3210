package tree

import (
	"bytes"
	"encoding/binary"
	"slices"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A Phrase recognises a text within others without holding it. Letter case, and
// whatever stands between words, make no difference. Someone who can guess the
// text can confirm their guess.
type Phrase struct {
	Size   int    `json:"size"`
	Bucket int    `json:"bucket"` // twelve bits of its start, so that a search takes one pass
	Sum    string `json:"sum"`
}

// MinPhrase is the size in bytes of the shortest Phrase. Less would match too much.
const MinPhrase = 3

const phraseStart = 8 // bytes

// Flatten leaves the letters and digits of text in lower case, with one space between words.
func Flatten(text string) []byte {
	flat := make([]byte, 0, len(text)+phraseStart)
	for _, r := range norm.NFKC.String(text) {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) {
			flat = utf8.AppendRune(flat, unicode.ToLower(r))
		} else if len(flat) > 0 && flat[len(flat)-1] != ' ' {
			flat = append(flat, ' ')
		}
	}
	return bytes.TrimSuffix(flat, []byte(" "))
}

func bucketOf(start []byte) int {
	var padded [phraseStart]byte
	copy(padded[:], start)
	return int(binary.LittleEndian.Uint64(padded[:]) * 0x9e3779b97f4a7c15 >> 52)
}

// NewPhrase returns the Phrase of a text.
func NewPhrase(text string) Phrase {
	flat := Flatten(text)
	return Phrase{len(flat), bucketOf(flat), ContentHash(flat)[:32]}
}

// Phrases is a set to search for.
type Phrases struct {
	starts   []int // the lengths of start that occur
	byBucket [][]Phrase
}

// Add puts phrases into the set.
func (s *Phrases) Add(phrases ...Phrase) {
	const buckets = 1 << 12
	for _, p := range phrases {
		if p.Size < MinPhrase || p.Bucket < 0 || p.Bucket >= buckets {
			continue
		}
		if s.byBucket == nil {
			s.byBucket = make([][]Phrase, buckets)
		}
		if start := min(p.Size, phraseStart); !slices.Contains(s.starts, start) {
			s.starts = append(s.starts, start)
		}
		s.byBucket[p.Bucket] = append(s.byBucket[p.Bucket], p)
	}
}

// In reports whether text has any of the phrases.
func (s *Phrases) In(text string) bool {
	if s == nil || len(s.starts) == 0 {
		return false
	}
	flat := Flatten(text)
	for _, start := range s.starts {
		for rest := flat; len(rest) >= start; rest = rest[1:] {
			for _, p := range s.byBucket[bucketOf(rest[:start])] {
				if p.Size <= len(rest) && ContentHash(rest[:p.Size])[:32] == p.Sum {
					return true
				}
			}
		}
	}
	return false
}
