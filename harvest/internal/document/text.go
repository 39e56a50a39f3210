package document

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/gogs/chardet"
	"golang.org/x/net/html/charset"

	"git-docmancer/tree/markdown"
)

// pattern compiles a regular expression on first use, to keep start-up short.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// decode returns a file as text with LF line ends, from UTF-8 or the encoding that it declares or looks like.
func decode(data []byte, mediaType string) (string, error) {
	if !utf8.Valid(data) {
		encoding, name, certain := charset.DetermineEncoding(data, mediaType)
		if guesses, err := chardet.NewHtmlDetector().DetectAll(data[:min(len(data), 1<<16)]); !certain && name == "windows-1252" && err == nil {
			guess := slices.MaxFunc(guesses, func(a, b chardet.Result) int { // the detector breaks ties by chance
				return cmp.Or(a.Confidence-b.Confidence, cmp.Compare(b.Charset, a.Charset))
			})
			if guessed, _ := charset.Lookup(guess.Charset); guessed != nil {
				encoding = guessed
			}
		}
		data, _ = encoding.NewDecoder().Bytes(data) // it replaces what it cannot read
	}
	text, err := markdown.Decode(data)
	if err != nil {
		return "", errors.New("is not text in any known encoding; if it is text, save it as UTF-8")
	}
	return text, nil
}

func fromText(read func(in *input, text string) error) func(*input) error {
	return func(in *input) error {
		text, err := decode(in.data, in.mediaType)
		if err != nil {
			return err
		}
		return read(in, text)
	}
}

func readPlain(in *input, text string) error {
	in.divide(strings.Split(text, "\n"), nil)
	return nil
}

var (
	// markup is a line that only lays a page out: tags, or the imports and exports of MDX.
	markup      = pattern(`^\s*(?:</?[A-Za-z][^<>:]*(?:="[^"]*"[^<>:]*)*>\s*)+$|^import .* from ['"]|^import ['"]|^export (?:const|default) `)
	headingName = pattern(`\s*\{(?:/\*\s*)?#([\w-]+)(?:\s*\*/)?\}$`)
)

func readMarkdown(in *input, text string) error {
	if strings.Count(text, "\n") > maxLines {
		return fmt.Errorf("has more than %d lines; split it", maxLines)
	}
	document := markdown.Parse(text)
	in.Title = document.Front.Get("title")
	lines := make([]string, strings.Count(text[:len(text)-len(document.Body)], "\n"))
	if len(lines) > 0 {
		lines[0] = oneLine(document.Front.Get("description"))
	}
	front, fence := len(lines), ""
	for line := range strings.SplitSeq(document.Body, "\n") {
		switch trimmed := strings.TrimSpace(line); {
		case fence != "" && strings.HasPrefix(trimmed, fence):
			fence = ""
		case fence == "" && (strings.HasPrefix(trimmed, "```") || strings.HasPrefix(trimmed, "~~~")):
			fence = trimmed[:len(trimmed)-len(strings.TrimLeft(trimmed, trimmed[:1]))]
		case fence == "" && trimmed != "" && strings.ContainsAny(trimmed[:1], "<ie") && markup().MatchString(line):
			line = ""
		}
		lines = append(lines, line)
	}
	headings, err := markdown.Headings(strings.Join(lines[front:], "\n"))
	var marks []mark
	for _, h := range headings {
		m := mark{line: front + h.Line, skip: h.Lines, level: h.Level, heading: h.Text}
		if name := headingName().FindStringSubmatch(h.Text); name != nil {
			m.heading, m.anchor = strings.TrimSuffix(h.Text, name[0]), name[1]
		}
		marks = append(marks, m)
	}
	in.divide(lines, marks)
	return err
}

var (
	// definition is how Sphinx starts that of a function, a class or an option.
	definition = pattern(`^( *)\.\. (?:\w+:)?(?:\w*function|class|\w*method|exception|data|attribute|decorator|option|envvar|macro|type|member):: +([^(]+)`)
	prefixed   = pattern(`^(={1,6}|#{1,6}) (\S.*)$`)
	role       = pattern("(?::[a-z:]+:)?`+[~!]?([^`<]*?)(?: *<[^`]*>)?`+_*")
)

// readUnderlined reads reStructuredText, AsciiDoc, and plain text that has headings as they do.
func readUnderlined(in *input, text string) error {
	const belowHeadings = 100 // the level of a definition
	lines := strings.Split(text, "\n")
	var marks []mark
	var styles []string // in the order of their first use, which is that of their levels
	isFree := func(i int) bool {
		return i < 0 || i >= len(lines) || strings.TrimSpace(lines[i]) == "" || strings.HasPrefix(lines[i], "[[")
	}
	for i := 0; i < len(lines); i++ {
		line := strings.TrimRight(lines[i], " \t")
		if isFree(i) {
			continue
		}
		overlined := i > 0 && i+1 < len(lines) && adorns(lines[i-1], line) && lines[i-1] == lines[i+1] && isFree(i-2) && isFree(i+2)
		if i+1 < len(lines) && adorns(lines[i+1], line) && !adorns(line, "") && (overlined || isFree(i-1) && !unicode.IsSpace(rune(line[0]))) {
			m, style := mark{line: i, skip: 2, heading: role().ReplaceAllString(line, "$1")}, lines[i+1][:1]
			if overlined {
				m.line, m.skip, style = i-1, 3, style+style
			}
			if !slices.Contains(styles, style) {
				styles = append(styles, style)
			}
			m.level = 1 + slices.Index(styles, style)
			marks, i = append(marks, m), i+1
		} else if !strings.ContainsAny(strings.TrimLeft(line, " ")[:1], ".=#") {
			continue
		} else if found := definition().FindStringSubmatch(line); found != nil {
			name := strings.TrimSpace(found[2])
			marks = append(marks, mark{line: i, level: belowHeadings + len(found[1]), heading: name, anchor: cmp.Or(strings.Fields(name + " -")[0], name)})
		} else if found := prefixed().FindStringSubmatch(line); found != nil && isFree(i-1) && (line[0] == '=' || isFree(i+1)) && !strings.Contains(line, " ==") {
			marks = append(marks, mark{line: i, skip: 1, level: len(found[1]), heading: found[2]})
		}
	}
	in.divide(lines, marks)
	return nil
}

// adorns reports whether a line is one sign repeated, for about the length of a title.
func adorns(line, title string) bool {
	line = strings.TrimRight(line, " \t")
	return len(line) >= max(3, utf8.RuneCountInString(strings.TrimSpace(title))-2) && strings.ContainsAny(line[:1], `=-~^"'+*#`) && strings.Trim(line, line[:1]) == ""
}
