package document

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
)

// No kept library reads RTF. This reads its text, its tables' cells and its headings.
type rtfReader struct {
	*builder
	rtfGroup
	outer []rtfGroup

	codePage encoding.Encoding
	fonts    map[int]encoding.Encoding
	styles   map[int]int // their levels

	coded []byte   // text in the font's encoding
	units []uint16 // the paragraph before that
	skip  int      // characters that stand in for the last \u
}

// An rtfGroup is the state that ends with a pair of braces.
type rtfGroup struct {
	table       string // "fonttbl" or "stylesheet", if it is in one
	hidden      bool
	font, style int
	level       int
	standIns    int
}

const rtfHidden = "* colortbl info pict object header headerl headerr headerf footer footerl footerr footerf fldinst listtable listoverridetable"

func readRTF(in *input) error {
	const maxDepth = 1000
	data := bytes.TrimLeft(in.data, "\ufeff \t\r\n")
	if !bytes.HasPrefix(data, []byte(`{\rtf`)) {
		return damaged(errors.New(`it does not start with "{\rtf"`))
	}
	r := &rtfReader{builder: &in.builder, rtfGroup: rtfGroup{standIns: 1}, codePage: charmap.Windows1252, fonts: map[int]encoding.Encoding{}, styles: map[int]int{}}
	for len(data) > 0 && in.err == nil {
		c := data[0]
		switch data = data[1:]; c {
		case '{':
			if r.outer = append(r.outer, r.rtfGroup); len(r.outer) > maxDepth {
				return fmt.Errorf("nests its groups more than %d deep", maxDepth)
			}
		case '}':
			if r.decode(); len(r.outer) > 0 {
				r.rtfGroup, r.outer = r.outer[len(r.outer)-1], r.outer[:len(r.outer)-1]
			}
		case '\\':
			data = r.control(data)
		case '\r', '\n':
		default:
			r.add(c)
		}
	}
	if r.endParagraph(); len(r.outer) > 0 {
		return damaged(errors.New("it breaks off"))
	}
	return nil
}

func (r *rtfReader) add(c byte) {
	switch {
	case r.skip > 0:
		r.skip--
	case r.hidden:
	case r.table != "" && c == ';':
		if name := r.takeText(); r.table == "stylesheet" {
			r.styles[r.style] = cmp.Or(styleLevel(name), r.level)
		}
	default:
		r.coded = append(r.coded, c)
	}
}

func (r *rtfReader) decode() {
	if len(r.coded) > 0 {
		text, _ := cmp.Or(r.fonts[r.font], r.codePage).NewDecoder().Bytes(r.coded) // it replaces what it cannot read
		r.units, r.coded = append(r.units, utf16.Encode([]rune(string(text)))...), r.coded[:0]
	}
}

func (r *rtfReader) addUnits(units ...uint16) {
	if r.decode(); !r.hidden {
		r.units = append(r.units, units...)
	}
}

func (r *rtfReader) takeText() string {
	r.decode()
	text := strings.TrimSpace(string(utf16.Decode(r.units)))
	r.units = r.units[:0]
	return text
}

func (r *rtfReader) endParagraph() {
	if !r.hidden && r.table == "" {
		r.styled(cmp.Or(r.level, r.styles[r.style]), r.takeText())
	}
}

// control obeys what follows a backslash, and returns the rest.
func (r *rtfReader) control(data []byte) []byte {
	letters := len(data) - len(bytes.TrimLeft(data, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"))
	if letters == 0 && len(data) > 0 {
		if coded, err := hex.DecodeString(string(data[1:min(3, len(data))])); data[0] == '\'' && err == nil && len(coded) == 1 {
			r.add(coded[0])
			return data[3:]
		}
		r.word(string(data[:1]), 0)
		return data[1:]
	}
	word, rest := string(data[:letters]), bytes.TrimLeft(bytes.TrimPrefix(data[letters:], []byte("-")), "0123456789")
	number, _ := strconv.Atoi(string(data[letters : len(data)-len(rest)]))
	if rest = bytes.TrimPrefix(rest, []byte(" ")); word == "bin" {
		return rest[min(max(number, 0), len(rest)):]
	}
	r.word(word, number)
	return rest
}

var (
	rtfSigns = map[string]string{
		`\`: `\`, "{": "{", "}": "}", "~": " ", "_": "-", "tab": "\t", "line": "\n", "cell": " | ", "emdash": "—", "endash": "–",
		"bullet": "•", "lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”",
	}
	rtfCodePages = map[int]string{932: "shift_jis", 936: "gbk", 949: "euc-kr", 950: "big5", 10000: "macintosh", 65001: "utf-8"}
	rtfCharsets  = map[int]int{128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250}
)

func codePage(number int) encoding.Encoding {
	e, _ := charset.Lookup(cmp.Or(rtfCodePages[number], "windows-"+strconv.Itoa(number)))
	return e
}

func (r *rtfReader) word(word string, number int) {
	switch word {
	case "par", "row", "sect", "page", "\n", "\r":
		r.endParagraph()
	case "pard":
		r.style, r.level = 0, 0
	case "s":
		r.style = number
	case "outlinelevel":
		r.level = outlineLevel(strconv.Itoa(number))
	case "f":
		r.decode()
		r.font = number
	case "fcharset":
		r.fonts[r.font] = codePage(rtfCharsets[number])
	case "ansicpg":
		r.codePage = cmp.Or(codePage(number), r.codePage)
	case "uc":
		r.standIns = number
	case "u":
		r.addUnits(uint16(number))
		r.skip = r.standIns
	case "fonttbl", "stylesheet":
		r.table = word
	default:
		if sign, found := rtfSigns[word]; found {
			r.addUnits(utf16.Encode([]rune(sign))...)
		} else if len(word) > 3 || word == "*" {
			r.hidden = r.hidden || hasWord(rtfHidden, word)
		}
	}
}
