// Package tomledit sets and deletes one table of a TOML document, and leaves
// every other byte as it is. Deleting what was added gives back the text from before.
package tomledit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

const bom = "\ufeff"

// A Doc is a document.
type Doc struct {
	mark, text string
	root       map[string]any
}

// Parse reads a document.
func Parse(text string) (*Doc, error) {
	body := strings.TrimPrefix(text, bom)
	root, err := decode(body)
	return &Doc{text[:len(text)-len(body)], body, root}, err
}

func decode(text string) (map[string]any, error) {
	root := map[string]any{}
	err := toml.Unmarshal([]byte(text), &root)
	if err == nil {
		return root, nil
	}
	cause := strings.TrimPrefix(err.Error(), "toml: ")
	if at, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := at.Position()
		cause = fmt.Sprintf("line %d, column %d: %s", line, column, cause)
	}
	return nil, errors.New("not valid TOML: " + cause)
}

// String returns the document's text.
func (d *Doc) String() string { return d.mark + d.text }

// Get returns the value at path, or nil.
func (d *Doc) Get(path ...string) any {
	var value any = d.root
	for _, key := range path {
		table, _ := value.(map[string]any)
		value = table[key]
	}
	return value
}

// Set puts a table at path, at the end of the document.
func (d *Doc) Set(table any, path ...string) error {
	for _, key := range slices.Backward(path) {
		table = map[string]any{key: table}
	}
	encoded, err := toml.Marshal(table)
	if err != nil {
		return err
	}
	// The tables above ours may have a header already, and need none.
	lines := strings.Split(strings.TrimSpace(string(encoded)), "\n")[len(path)-1:]
	newline := "\n"
	if line, _, found := strings.Cut(d.text, "\n"); found && strings.HasSuffix(line, "\r") {
		newline = "\r\n"
	}
	text, block := without(d.text, path), strings.Join(lines, newline)
	switch {
	case text == "":
		text = block + newline
	case strings.HasSuffix(text, "\n"):
		text += newline + block + newline
	default:
		text += newline + newline + block
	}
	return d.replace(text, path, true)
}

// Delete removes the table at path, with the tables below it.
func (d *Doc) Delete(path ...string) error { return d.replace(without(d.text, path), path, false) }

// replace takes text as the document, if it says the same apart from path.
func (d *Doc) replace(text string, path []string, present bool) error {
	root, err := decode(text)
	next := Doc{d.mark, text, root}
	// Printed, since NaN is not equal to itself.
	if err != nil || (next.Get(path...) != nil) != present || fmt.Sprint(apart(root, path)) != fmt.Sprint(apart(d.root, path)) {
		return fmt.Errorf("%q is not written as a table with a header", strings.Join(path[:max(1, len(path)-1)], "."))
	}
	*d = next
	return nil
}

// apart returns a copy of table without path, and without the tables that only lead there.
func apart(table map[string]any, path []string) map[string]any {
	rest := map[string]any{}
	for key, value := range table {
		below, isTable := value.(map[string]any)
		switch {
		case key != path[0], len(path) > 1 && !isTable:
			rest[key] = value
		case len(path) > 1:
			if below = apart(below, path[1:]); len(below) > 0 {
				rest[key] = below
			}
		}
	}
	return rest
}

// without returns text less the lines that define path, and the blank line before each table.
func without(text string, path []string) string {
	for _, lines := range slices.Backward(definitions(text, path)) {
		before, after := text[:lines.start], text[lines.end:]
		if shorter := trimNewline(before); lines.header && strings.HasSuffix(shorter, "\n") {
			before = shorter
		}
		if !strings.HasSuffix(text[:lines.end], "\n") {
			before = trimNewline(before)
		}
		text = before + after
	}
	return text
}

func trimNewline(text string) string { return strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r") }

// A span is whole lines: a table from its header to its last value, or one value.
type span struct {
	start, end int
	header     bool
}

func definitions(text string, path []string) []span {
	var (
		spans  []span
		table  []string
		parser unstable.Parser
	)
	below := func(key []string) bool { return len(key) >= len(path) && slices.Equal(key[:len(path)], path) }
	for parser.Reset([]byte(text)); parser.NextExpression(); {
		node := parser.Expression()
		var key []string
		extent := node.Raw
		for parts := node.Key(); parts.Next(); {
			key = append(key, string(parts.Node().Data))
			if node.Kind != unstable.KeyValue {
				extent = parts.Node().Raw // a header is one line, so any part of it will do
			}
		}
		start, end := int(extent.Offset), int(extent.Offset+extent.Length)
		lines := span{strings.LastIndexByte(text[:start], '\n') + 1, len(text), node.Kind != unstable.KeyValue}
		if length := strings.IndexByte(text[end:], '\n'); length >= 0 {
			lines.end = end + length + 1
		}
		switch {
		case lines.header:
			if table = key; below(table) {
				spans = append(spans, lines)
			}
		case below(table):
			spans[len(spans)-1].end = lines.end
		case below(slices.Concat(table, key)):
			spans = append(spans, lines)
		}
	}
	return spans
}
