package markdown

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// A Heading is one that is not inside a list, a quote or code.
type Heading struct {
	Level int
	Text  string // without its marks
	Line  int    // from 0
	Lines int    // how many it takes, with its underline
}

// Headings returns those of a body, in order.
func Headings(body string) ([]Heading, error) {
	if err := checkNesting(body); err != nil {
		return nil, err
	}
	source := []byte(body)
	var headings []Heading
	line, counted := 0, 0
	for node, raw := range children(blockParser().Parse(text.NewReader(source)), body, len(body)) {
		if h, ok := node.(*ast.Heading); ok {
			line, counted = line+strings.Count(body[counted:raw.start], "\n"), raw.start
			lines := 1
			if !strings.HasPrefix(strings.TrimLeft(raw.of(body), " "), "#") {
				lines += h.Lines().Len()
			}
			headings = append(headings, Heading{h.Level, Plain(comment().ReplaceAllString(string(h.Lines().Value(source)), "")), line, lines})
		}
	}
	return headings, nil
}
