package markdown

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

type kind int

const (
	paragraph kind = iota
	heading
	bullets
	steps    // an ordered list
	verbatim // code or a table
	divider  // a rule, a comment or a bare tag: it holds no text
)

// A block is a top-level block with its source text.
type block struct {
	kind  kind
	text  string   // of a heading: without its marks
	level int      // of a heading
	items []string // of a list: each with its children, without its marker
}

// maxNesting bounds how deep quotes and lists may go.
const maxNesting = 64

// blockParser has no inline parsers: only the outline is needed, and inline
// parsing is quadratic on some input.
var blockParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...))
})

var (
	markers  = pattern(`^(?:[ \t]*(?:>|[-*+][ \t]|\d+[.)][ \t]))+`)
	marker   = pattern(`^[ \t]*(?:[-*+]|\d+[.)])[ \t]*(?:\[[ xX]\][ \t]+)?`)
	comment  = pattern(`(?s)<!--.*?-->`)
	bareTag  = pattern(`(?m)^[ \t]*(?:</?[A-Za-z][^<>\n]*>[ \t]*)+$`)
	tableRow = pattern(`(?m)^[ \t|:]*-+[ \t:]*\|[ \t|:-]*$`)
)

func checkNesting(body string) error {
	number := 0
	for line := range strings.Lines(body) {
		number++
		if prefix := markers().FindString(line); strings.Count(prefix, ">")+len(strings.Fields(strings.ReplaceAll(prefix, ">", " "))) > maxNesting ||
			len(prefix) > 8*maxNesting {
			return fmt.Errorf("nests lists or quotes more than %d deep, at line %d of its text", maxNesting, number)
		}
	}
	return nil
}

func parseBlocks(body string) []block { return appendBlocks(nil, body, true) }

func appendBlocks(blocks []block, body string, unwrap bool) []block {
	source := []byte(body)
	for node, raw := range children(blockParser().Parse(text.NewReader(source)), body, len(body)) {
		b := block{text: strings.Trim(raw.of(body), "\n")}
		switch node := node.(type) {
		case *ast.Heading:
			b.kind, b.level = heading, node.Level
			b.text = Plain(comment().ReplaceAllString(string(node.Lines().Value(source)), ""))
		case *ast.List:
			if b.kind, b.text = bullets, withoutComments(b.text); node.IsOrdered() {
				b.kind = steps
			}
			for _, item := range children(node, body, raw.end) {
				b.items = append(b.items, withoutComments(unindent(item.of(body))))
			}
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			b.kind = verbatim
		case *ast.ThematicBreak:
			b.kind = divider
		case *ast.HTMLBlock:
			// Agents' files wrap ordinary Markdown in tags such as <rules>.
			if inner := bareTag().ReplaceAllString(comment().ReplaceAllString(b.text, ""), ""); unwrap && inner != b.text {
				blocks = appendBlocks(blocks, inner, false)
				continue
			}
		default:
			if b.text = strings.TrimSpace(withoutComments(b.text)); tableRow().MatchString(b.text) && strings.HasPrefix(b.text, "|") {
				b.kind = verbatim
			}
		}
		blocks = append(blocks, b)
	}
	return blocks
}

type span struct{ start, end int }

func (s span) of(body string) string { return body[s.start:s.end] }

// children yields each child of parent with the whole lines that it covers.
func children(parent ast.Node, body string, end int) func(func(ast.Node, span) bool) {
	lineStart := func(node ast.Node) int {
		return strings.LastIndexByte(body[:min(max(node.Pos(), 0), len(body))], '\n') + 1
	}
	return func(yield func(ast.Node, span) bool) {
		for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
			s := span{lineStart(node), end}
			if next := node.NextSibling(); next != nil {
				s.end = lineStart(next)
			}
			if s.start < s.end && !yield(node, s) {
				return
			}
		}
	}
}

// unindent removes a list item's marker, and as much indentation from its other lines.
func unindent(item string) string {
	lead := marker().FindString(item)
	width := len(strings.TrimRight(lead, "[xX] \t")) + 1
	lines := strings.Split(strings.TrimRight(item[len(lead):], " \t\n"), "\n")
	for i, line := range lines[1:] {
		lines[i+1] = line[min(width, len(line)-len(strings.TrimLeft(line, " \t"))):]
	}
	if _, box, found := strings.Cut(lead, "["); found {
		lines[0] = "[" + box + lines[0]
	}
	return strings.Join(lines, "\n")
}

var codeOrComment = pattern("(?s)```.*?```|`[^`\n]*`|[ \t]*<!--.*?-->")

func withoutComments(text string) string {
	if !strings.Contains(text, "<!--") {
		return text
	}
	return codeOrComment().ReplaceAllStringFunc(text, func(match string) string {
		if match[0] == '`' {
			return match
		}
		return ""
	})
}

// A Section is what stands between one heading and the next.
type Section struct {
	Path   []string // the headings above it, outermost first
	level  int      // of the last of them
	blocks []block
}

// Sections outlines a body. The first has no heading if text precedes any.
func Sections(body string) ([]Section, error) {
	if err := checkNesting(body); err != nil {
		return nil, err
	}
	var sections []Section
	var above []Section
	for _, b := range parseBlocks(body) {
		if b.kind == heading {
			above = slices.DeleteFunc(above, func(s Section) bool { return s.level >= b.level })
			section := Section{Path: []string{b.text}, level: b.level}
			if len(above) > 0 {
				section.Path = append(slices.Clone(above[len(above)-1].Path), b.text)
			}
			above, sections = append(above, section), append(sections, section)
			continue
		}
		if len(sections) == 0 {
			sections = append(sections, Section{})
		}
		last := &sections[len(sections)-1]
		last.blocks = append(last.blocks, b)
	}
	return sections, nil
}

// Heading returns the section's own heading, or "".
func (s Section) Heading() string {
	if len(s.Path) == 0 {
		return ""
	}
	return s.Path[len(s.Path)-1]
}

// Text returns the section without its heading and comments.
func (s Section) Text() string { return join(s.blocks) }

func join(blocks []block) string {
	var texts []string
	for _, b := range blocks {
		if b.kind != divider && b.text != "" {
			texts = append(texts, b.text)
		}
	}
	return strings.Join(texts, "\n\n")
}

var (
	codeSpan  = pattern("(?s)```.*?```|~~~.*?~~~|`[^`\n]*`")
	importRef = pattern(`(?:^|[\s(])@((?:[^\s\\,;)]|\\ )+)`)
)

// Imports returns the paths that a body names with "@path" outside code.
func Imports(body string) []string {
	if !strings.Contains(body, "@") {
		return nil
	}
	var paths []string
	prose := codeSpan().ReplaceAllString(withoutComments(body), " ")
	for _, match := range importRef().FindAllStringSubmatch(prose, -1) {
		path, _, _ := strings.Cut(strings.ReplaceAll(match[1], `\ `, " "), "#")
		if path = strings.TrimRight(path, ".:!?*"); path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}
