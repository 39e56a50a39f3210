package index

import (
	"encoding/binary"
	"errors"
	"math"
)

// A layout is what a search needs of every document, as it is stored: for each group its size, and
// for each document its length, with a bit for a prompt, and the minutes since the last.
type layout struct {
	data    []byte
	minutes int32
}

func (l *layout) addGroup(docs int) { l.data = binary.AppendVarint(l.data, int64(docs)) }

func (l *layout) addDoc(length int, isPrompt bool, minutes int32) {
	marked := int64(length) << 1
	if isPrompt {
		marked |= 1
	}
	l.data, l.minutes = binary.AppendVarint(binary.AppendVarint(l.data, marked), int64(minutes-l.minutes)), minutes
}

func (s *segment) readLayout() error {
	count := int(min(s.zap.Count(), math.MaxInt32)) - 1
	layout, err := s.stored(count)
	if err != nil || count > len(layout) {
		return errors.Join(errMalformed, err)
	}
	at := 0
	next := func() int32 { // binary.Varint, which is too slow for a million; guard catches an early end
		var value uint64
		for shift := uint(0); ; shift += 7 {
			b := layout[at]
			at, value = at+1, value|uint64(b&0x7f)<<(shift&63)
			if b < 0x80 {
				return int32(value>>1) ^ -int32(value&1)
			}
		}
	}
	s.starts, s.groupOf, s.lengths, s.minutes, s.prompts = nil, make([]int32, count), make([]float32, count), make([]int32, count), make([]int32, count)
	var doc, minutes int32
	for group := int32(0); at < len(layout); group++ {
		s.starts = append(s.starts, int(doc))
		prompt := int32(noPrompt)
		for range next() {
			length := next()
			s.groupOf[doc], s.lengths[doc] = group, float32(length>>1)
			if minutes += next(); minutes != 0 { // memory that is never written costs nothing
				s.minutes[doc] = minutes
			}
			if length&1 == 1 {
				if s.prompts[doc] = isPrompt; prompt == noPrompt || s.prompts[doc-1] != isPrompt { // of a long prompt, the start
					prompt = doc + 1
				}
			} else if prompt != noPrompt {
				s.prompts[doc] = prompt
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
