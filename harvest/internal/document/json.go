package document

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"git-docmancer/tree/library"
)

// readJSON makes a section of each member that is too large to be read with its siblings.
// It is lenient: comments, trailing commas and a value on each line are all seen in the wild.
func readJSON(in *input, text string) error {
	opening := strings.TrimSpace(text)
	if opening == "" || !strings.ContainsAny(opening[:1], "{[/") {
		return readPlain(in, text)
	}
	j := jsonOutliner{builder: &in.builder, text: text, line: 1}
	if start := strings.IndexAny(text, "{["); start >= 0 && !strings.HasSuffix(in.name, "l") && !strings.HasSuffix(in.name, ".ndjson") {
		root := gjson.Parse(text[start:])
		if err := checkBalance(text[start:]); err != nil {
			return err
		}
		root.Index = start
		j.members(root, 1, "")
	}
	j.cut(len(text), library.Section{})
	return nil
}

// checkBalance tells a file that was cut short.
func checkBalance(text string) error {
	if end := strings.TrimSpace(text); !strings.ContainsAny(end[len(end)-1:], "}]") && !strings.Contains(end[strings.LastIndexByte(end, '\n')+1:], "/") {
		return fmt.Errorf("is damaged: its JSON breaks off at line %d", 1+strings.Count(end, "\n"))
	}
	return nil
}

type jsonOutliner struct {
	*builder
	text       string
	done, line int // how far it has been written
}

// cut writes the text up to an offset, and opens a section there.
func (j *jsonOutliner) cut(at int, next library.Section) {
	if start := strings.LastIndexByte(j.text[j.done:at], '\n') + 1 + j.done; strings.TrimSpace(j.text[start:at]) == "" {
		at = start
	}
	if len(j.Sections) == 0 {
		j.open(library.Section{Place: library.Place{Line: 1}})
	}
	passed := j.text[j.done:at]
	if strings.Trim(passed, "{}[], \t\n") != "" {
		j.write(passed)
	}
	j.done, j.line = at, j.line+strings.Count(passed, "\n")
	next.Line = j.line
	j.open(next)
}

func (j *jsonOutliner) members(parent gjson.Result, level int, pointer string) {
	const small, large, maxDepth = 120, 1500, 8 // bytes, bytes and levels
	number, wasOwn := 0, false
	parent.ForEach(func(key, value gjson.Result) bool {
		start, name := key.Index, key.Str
		if parent.IsArray() {
			start, name = value.Index, strconv.Itoa(number)
		}
		number++
		isOwn := value.Type == gjson.JSON && len(value.Raw) > small
		switch {
		case start < j.done || start > len(j.text):
			return true
		case isOwn:
			heading := name
			if parent.IsArray() {
				heading = cmp.Or(value.Get("name").Str, value.Get("title").Str, value.Get("id").String(), name)
			}
			j.cut(start, library.Section{Level: level, Heading: cmp.Or(oneLine(heading), `""`), Anchor: pointer + "/" + name})
			if len(value.Raw) > large && level < maxDepth {
				j.members(value, level+1, pointer+"/"+name)
			}
		case wasOwn:
			j.cut(start, library.Section{Level: level - 1})
		}
		wasOwn = isOwn
		return j.err == nil
	})
}
