package journal

import "strconv"

// MaxBodyLines is how many changes a commit message lists. Its diff has them all.
const MaxBodyLines = 30

// Count writes a number with its noun, as in "1 note" and "2 notes".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
