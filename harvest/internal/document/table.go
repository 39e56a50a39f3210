package document

import (
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"git-docmancer/tree/library"
)

// A sheet writes a table with a line for each row, in which each value has its column's name.
// So a row can be understood wherever a passage starts, and its line is its number.
type sheet struct {
	*builder
	written int        // rows
	opening [][]string // the rows so far, until the header is known; nil for an empty one
	header  []string
	decided bool
}

// headerReach is how far down a header is looked for, past titles and empty rows.
const headerReach = 20

func (b *builder) sheet(name string) *sheet {
	b.open(library.Section{Level: 1, Heading: name, Place: library.Place{Line: 1}})
	return &sheet{builder: b}
}

// add takes the row with a number, from 1. Those that were left out are empty.
func (s *sheet) add(number int, cells []string) {
	if !s.decided && number <= headerReach {
		s.opening = append(append(s.opening, make([][]string, max(number-1-len(s.opening), 0))...), slices.Clone(cells))
		return
	}
	s.finish()
	s.line(number, cells)
}

func filled(cells []string) (count int) {
	for _, cell := range cells {
		if strings.TrimSpace(cell) != "" {
			count++
		}
	}
	return count
}

// finish writes the opening rows. The header is the first that is nearly as wide as any, unless it is mostly numbers.
func (s *sheet) finish() {
	widest := 0
	for _, cells := range s.opening {
		widest = max(widest, filled(cells))
	}
	at := slices.IndexFunc(s.opening, func(cells []string) bool { return filled(cells) > max(widest/2, 1) })
	for i, cells := range s.opening {
		s.line(i+1, cells)
		if i == at && 2*filled(slices.DeleteFunc(slices.Clone(cells), isNumber)) > filled(cells) {
			s.header = cells
		}
	}
	s.opening, s.decided = nil, true
}

func isNumber(cell string) bool {
	_, err := strconv.ParseFloat(strings.TrimSpace(cell), 64)
	return err == nil
}

func (s *sheet) line(number int, cells []string) {
	separator := strings.Repeat("\n", min(max(number-1-s.written, 0), maxText))
	for i, cell := range cells {
		if cell = oneLine(cell); cell == "" {
			continue
		}
		if i < len(s.header) && strings.TrimSpace(s.header[i]) != "" {
			cell = oneLine(s.header[i]) + ": " + cell
		}
		s.write(separator + cell)
		separator, s.written = "; ", max(number-1, s.written)
	}
}

func readCSV(in *input, text string) error {
	declared, rest, _ := strings.Cut(text, "\n")
	separators := []rune{',', ';', '\t', '|'}
	if value, found := strings.CutPrefix(strings.ToLower(strings.Trim(declared, `"`)), "sep="); found && len(value) == 1 { // as Excel has it
		separators, text = []rune(value), "\n"+rest
	}
	reader := func(separator rune) *csv.Reader {
		r := csv.NewReader(strings.NewReader(text))
		r.Comma, r.LazyQuotes, r.FieldsPerRecord, r.ReuseRecord = separator, true, -1, true
		return r
	}
	r := reader(slices.MaxFunc(separators, func(a, b rune) int { return cmp.Compare(regularity(reader(a)), regularity(reader(b))) }))
	name := path.Base(strings.ReplaceAll(in.name, `\`, "/"))
	s := in.sheet(strings.TrimSuffix(name, path.Ext(name)))
	for in.err == nil {
		cells, err := r.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return errors.New("is not readable as CSV: " + err.Error())
		}
		line, _ := r.FieldPos(0)
		s.add(line, cells)
	}
	s.finish()
	return nil
}

// regularity is high where many of the first rows have the same number of fields, and that is more than one.
func regularity(r *csv.Reader) (best int) {
	rows := map[int]int{}
	for range 2 * headerReach {
		if cells, err := r.Read(); err == nil && len(cells) > 1 {
			rows[len(cells)]++
			best = max(best, 100*rows[len(cells)]+min(len(cells), 99))
		}
	}
	return best
}
