package recall

import (
	"strings"

	"git-docmancer/tree/internal/index"
)

// Sizes in bytes.
const (
	passageSize = 900
	excerptSize = 600
)

// cut divides text into parts of about the same size, none above size.
func cut(text string, size int) []string {
	var parts []string
	for text != "" {
		even := len(text) / (1 + (len(text)-1)/size)
		end := index.BreakBefore(text, min(size, even+size/4))
		if part := strings.TrimSpace(text[:end]); part != "" {
			parts = append(parts, part)
		}
		text = text[end:]
	}
	return parts
}

// BreakBefore returns the best place to end a part of text that has at most size bytes.
func BreakBefore(text string, size int) int { return index.BreakBefore(text, size) }

// Opening returns the start of text, in about size bytes.
func Opening(text string, size int) string { return index.Opening(text, size) }
