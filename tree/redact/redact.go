// Package redact replaces secrets in text before it is stored anywhere.
package redact

import (
	"slices"
	"strings"
)

// Version changes when the same text would be redacted differently, so that
// what was stored before is redacted again.
const Version = 1

// Mark stands where a secret was.
const Mark = "[REDACTED]"

type span struct{ start, end int }

// appendCopies adds each place where text has secret, which is one wherever it is repeated.
func appendCopies(spans []span, text, secret string) []span {
	for from := 0; ; {
		at := strings.Index(text[from:], secret)
		if at < 0 {
			return spans
		}
		from += at + len(secret)
		spans = append(spans, span{from - len(secret), from})
	}
}

// Text returns text with Mark in place of each secret, and their number.
func Text(text string) (string, int) {
	spans := slices.Concat(findInContext(text), findTokens(text))
	if len(spans) == 0 {
		return text, 0
	}
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	var b strings.Builder
	count, done := 0, 0
	for _, s := range spans {
		if s.start >= done {
			b.WriteString(text[done:s.start] + Mark)
			count++
		}
		done = max(done, s.end)
	}
	b.WriteString(text[done:])
	return b.String(), count
}

// A Counter redacts several texts and counts their secrets.
type Counter int

// Text returns text redacted.
func (c *Counter) Text(text string) string {
	text, count := Text(text)
	*c += Counter(count)
	return text
}

// All redacts texts in place.
func (c *Counter) All(texts []string) {
	for i, text := range texts {
		texts[i] = c.Text(text)
	}
}
