package document

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"time"
)

// A workbook is what the cells of every sheet refer to.
type workbook struct {
	texts   []string
	formats []string // by style: the code of its number format
	epoch   time.Time
}

func readXLSX(in *input, a archive) error {
	main, related, err := a.office(in)
	if err != nil {
		return err
	}
	book := workbook{epoch: time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)}
	var names, parts []string
	err = a.scan(main, scanner{start: func(name string, e element) {
		if part := related[e.reference()]; name == "sheet" && part != "" {
			names, parts = append(names, e.get("name")), append(parts, part)
			delete(related, e.reference())
		} else if name == "workbookPr" && hasWord("1 true", e.get("date1904")) {
			book.epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
		}
	}})
	err = cmp.Or(err, book.readTexts(a, related["sharedStrings"]), book.readFormats(a, related["styles"]))
	for i, part := range parts {
		if err = cmp.Or(err, in.err, in.ctx.Err()); err == nil {
			err = book.readSheet(a, part, in.sheet(cmp.Or(oneLine(names[i]), "Sheet")))
		}
	}
	return err
}

func (w *workbook) readTexts(a archive, part string) error {
	var text strings.Builder
	return a.scanIfThere(part, scanner{end: func(name, value string) {
		switch name {
		case "t":
			text.WriteString(value)
		case "si":
			w.texts = append(w.texts, text.String())
			text.Reset()
		}
	}})
}

func (w *workbook) readFormats(a archive, part string) error {
	codes := map[string]string{"9": "%", "10": "%", "22": "y h"} // what matters of those that are built in
	for id := range strings.FieldsSeq("14 15 16 17 27 28 29 30 31 34 35 36 57 58") {
		codes[id] = "y"
	}
	for id := range strings.FieldsSeq("18 19 20 21 32 33 45 46 47") {
		codes[id] = "h"
	}
	ofCells := false
	return a.scanIfThere(part, scanner{start: func(name string, e element) {
		switch {
		case name == "numFmt":
			codes[e.get("numFmtId")] = strings.ToLower(literals().ReplaceAllString(e.get("formatCode"), ""))
		case name == "cellXfs" || name == "cellStyleXfs":
			ofCells = name == "cellXfs"
		case name == "xf" && ofCells:
			w.formats = append(w.formats, codes[e.get("numFmtId")])
		}
	}})
}

// literals are the parts of a number format that say nothing of the number.
var literals = pattern(`"[^"]*"|\[[^\]]*\]|[\\_*].|(?i:general|standard)`)

func (w *workbook) readSheet(a archive, part string, s *sheet) error {
	const maxRows, maxColumns = 1 << 20, 1 << 14 // Excel's own
	var cells []string
	var cell element
	number, column := 0, 0
	defer s.finish()
	return a.scan(part, scanner{
		start: func(name string, e element) {
			switch name {
			case "row":
				given, _ := strconv.Atoi(e.get("r"))
				number, column, cells = max(min(given, maxRows), number+1), 0, cells[:0]
			case "c":
				given := 0
				for _, letter := range strings.TrimRight(e.get("r"), "0123456789") {
					given = min(26*given+int(letter-'A'+1), maxColumns)
				}
				cell, column = e, min(max(given, column+1), maxColumns)
			}
		},
		end: func(name, text string) {
			if name == "row" && s.err == nil {
				s.add(number, cells)
			} else if (name == "v" || name == "t") && column > 0 {
				cells = append(cells, make([]string, max(column-len(cells), 0))...)
				cells[column-1] += w.shown(cell, text)
			}
		},
	})
}

// shown returns a value as a person reads it, where that is another thing than what is stored.
func (w *workbook) shown(cell element, value string) string {
	at := func(list []string, index string) string {
		if i, err := strconv.Atoi(index); err == nil && i >= 0 && i < len(list) {
			return list[i]
		}
		return ""
	}
	number, err := strconv.ParseFloat(value, 64)
	switch kind, format := cmp.Or(cell.get("t"), "n"), at(w.formats, cell.get("s")); {
	case kind == "s":
		return at(w.texts, value)
	case kind == "b":
		return strconv.FormatBool(value == "1")
	case kind != "n" || err != nil:
		return value
	case strings.Contains(format, "%"):
		return strconv.FormatFloat(100*number, 'g', 12, 64) + "%"
	case strings.ContainsAny(format, "ydh") && number >= 0 && number < 3e6:
		days, fraction := math.Modf(number)
		layout := time.DateOnly
		if !strings.ContainsAny(format, "yd") {
			layout = "15:04"
		} else if strings.Contains(format, "h") {
			layout += " 15:04"
		}
		return w.epoch.AddDate(0, 0, int(days)).Add(time.Duration(math.Round(fraction*86400)) * time.Second).Format(layout)
	}
	return strconv.FormatFloat(number, 'g', 15, 64)
}
