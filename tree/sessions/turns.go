package sessions

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"git-docmancer/tree"
	"git-docmancer/tree/evidence"
	"git-docmancer/tree/internal/index"
)

// A Turn is one with its place in the session, from 1.
type Turn struct {
	Number  int    `json:"number"`
	Address string `json:"address"`
	evidence.Turn
}

// Turns returns those of a session that ranges name, such as "1-4,9,20-", or all for "".
func Turns(s *evidence.Session, ranges string) ([]Turn, error) {
	chosen := make([]bool, len(s.Turns))
	for part := range strings.SplitSeq(ranges, ",") {
		from, to, isRange := strings.Cut(strings.TrimSpace(part), "-")
		if !isRange {
			to = from
		}
		first, ok := bound(from, 1)
		last, lastOK := bound(to, len(s.Turns))
		if !ok || !lastOK || first > min(last, len(s.Turns)) || from+to == "" && ranges != "" {
			return nil, tree.Hint(fmt.Errorf("%q names none of the %d turns", part, len(s.Turns)), "give their numbers, as in 1-4,9,20-")
		}
		for i := first; i <= min(last, len(s.Turns)); i++ {
			chosen[i-1] = true
		}
	}
	turns := []Turn{}
	for i, turn := range s.Turns {
		if chosen[i] {
			turns = append(turns, Turn{i + 1, s.Address() + "#" + turn.ID, turn})
		}
	}
	return turns, nil
}

func bound(text string, otherwise int) (int, bool) {
	if text == "" {
		return otherwise, true
	}
	number, err := strconv.Atoi(strings.TrimSpace(text))
	return number, err == nil && number > 0
}

// Search returns the turns that have every word of a text, in any form.
func Search(turns []Turn, text string) []Turn {
	matches := matcher(text)
	return slices.DeleteFunc(slices.Clone(turns), func(turn Turn) bool { return !matches(turn.Text) })
}

func matcher(text string) func(string) bool {
	q := index.NewQuery(text, time.Time{})
	lower := strings.ToLower(strings.TrimSpace(text))
	return func(text string) bool { return strings.Contains(strings.ToLower(text), lower) || q.IsAllIn(text) }
}
