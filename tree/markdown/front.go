package markdown

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	meta "github.com/yuin/goldmark-meta"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Front is front matter. It is kept as the lines that were read, so that unknown
// keys, comments and order survive a change. Keys are matched in any letter case.
//
// Real front matter is often not YAML ("globs: *.ts,*.tsx", "title: Fix: it"),
// and YAML would turn the id 1234e56 into a number. So each key is read alone,
// a plain value as the text it is, and anything else as YAML where it parses.
type Front struct{ entries []entry }

type entry struct {
	key  string // in lower case; "" for comments that belong to none
	text string // the key's line and those that belong to it
}

// addLine takes the line of source that ends at end, and reports whether it can
// be front matter.
func (f *Front) addLine(source, line string, end int) bool {
	key, _, found := strings.Cut(line, ":")
	key = strings.Trim(strings.TrimRight(key, " "), `"'`)
	isKey := found && key != "" && !strings.HasPrefix(key, "-") && !strings.HasPrefix(key, " ") &&
		!strings.ContainsFunc(key, func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-. ", r)
		})
	last := len(f.entries) - 1
	afterKey := last >= 0 && f.entries[last].key != ""
	switch trimmed := strings.TrimSpace(line); {
	case isKey:
		f.entries = append(f.entries, entry{strings.ToLower(key), line})
	case !afterKey && trimmed != "" && trimmed[0] != '#':
		return false
	case last < 0:
		f.entries = append(f.entries, entry{"", line})
	case afterKey && strings.HasSuffix(f.entries[last].text, "\n\n") && trimmed != "" && !strings.ContainsAny(line[:1], " \t#-"):
		return false // a paragraph: the block was never closed
	default:
		f.entries[last].text = source[end-len(line)-len(f.entries[last].text) : end]
	}
	return true
}

// find returns the index of key's last entry, or -1.
func (f Front) find(key string) int {
	for i, entry := range slices.Backward(f.entries) {
		if entry.key == strings.ToLower(key) {
			return i
		}
	}
	return -1
}

// value returns what follows the key on its line, and the lines below.
func (f Front) value(key string) (inline, below string) {
	i := f.find(key)
	if i < 0 {
		return "", ""
	}
	_, value, _ := strings.Cut(f.entries[i].text, ":")
	inline, below, _ = strings.Cut(value, "\n")
	for line := range strings.Lines(below) {
		if trimmed := strings.TrimSpace(line); trimmed != "" && trimmed[0] != '#' {
			return strings.TrimSpace(inline), below
		}
	}
	return strings.TrimSpace(inline), ""
}

// Has reports whether key is present.
func (f Front) Has(key string) bool { return f.find(key) >= 0 }

// Repeated returns the keys that are set more than once. The last setting counts.
func (f Front) Repeated() (keys []string) {
	seen := map[string]int{}
	for _, e := range f.entries {
		if seen[e.key]++; seen[e.key] == 2 && e.key != "" {
			keys = append(keys, e.key)
		}
	}
	return keys
}

// Get returns a key's value as one line of text, or "".
func (f Front) Get(key string) string {
	inline, below := f.value(key)
	if below == "" {
		return scalar(inline)
	}
	if value, ok := parseYAML(inline + "\n" + below).(string); ok {
		return strings.Join(strings.Fields(value), " ")
	}
	return scalar(strings.Join(strings.Fields(inline+" "+below), " "))
}

// List returns a key's values, whether they are written as a YAML list or on
// one line between commas.
func (f Front) List(key string) []string {
	inline, below := f.value(key)
	var items []string
	if !strings.HasPrefix(inline, "[") {
		inline = scalar(inline)
	}
	if strings.Trim(inline, "|>+-") == "" { // nothing, or the mark of a block of text
		for line := range strings.Lines(below) {
			if item, found := strings.CutPrefix(strings.TrimSpace(line), "-"); found {
				items = append(items, scalar(strings.TrimSpace(item)))
			} else if item = strings.Trim(item, "[], "); !strings.HasPrefix(item, "#") {
				items = append(items, splitCommas(item)...)
			}
		}
	} else {
		var words []string
		for line := range strings.Lines(inline + "\n" + below) {
			words = append(words, strings.Fields(withoutRemark(line))...)
		}
		items = splitCommas(withoutBrackets(strings.Join(words, " ")))
	}
	return slices.DeleteFunc(items, func(item string) bool { return item == "" })
}

// withoutRemark removes a comment from the end of a line, unless it is within quotes.
func withoutRemark(line string) string {
	for at := range line {
		if strings.HasPrefix(line[at:], " # ") && (strings.Count(line[:at], `"`)-strings.Count(line[:at], `\"`))%2 == 0 {
			return line[:at]
		}
	}
	return line
}

// withoutBrackets opens "[a, b]", but not "[id]/page, [slug]".
func withoutBrackets(list string) string {
	if !strings.HasPrefix(list, "[") || !strings.HasSuffix(list, "]") {
		return list
	}
	inner := list[1 : len(list)-1]
	if first, _, closed := strings.Cut(inner, "]"); closed && !strings.ContainsAny(first, `["'`) {
		return list
	}
	return inner
}

// Under returns the keys nested below key.
func (f Front) Under(key string) Front {
	var nested Front
	inline, below := f.value(key)
	if values, ok := parseYAML(inline + "\n" + below).(map[any]any); ok {
		for name, value := range values {
			nested.entries = append(nested.entries, entry{strings.ToLower(fmt.Sprint(name)), ": " + quote(fmt.Sprint(value))})
		}
		return nested
	}
	for line := range strings.Lines(below) {
		if name, value, found := strings.Cut(line, ":"); found {
			nested.entries = append(nested.entries, entry{strings.ToLower(strings.TrimSpace(name)), ":" + value})
		}
	}
	return nested
}

// Set gives key a value, or removes it if that is empty.
func (f *Front) Set(key, value string) {
	if value != "" {
		value = " " + quote(value) + "\n"
	}
	f.put(key, value)
}

// SetNumber gives key a number.
func (f *Front) SetNumber(key string, value int) { f.SetBare(key, strconv.Itoa(value)) }

// SetBare gives key a value of one line, without quotes.
func (f *Front) SetBare(key, value string) { f.put(key, " "+value+"\n") }

// SetList gives key a list, or removes it if that is empty.
func (f *Front) SetList(key string, values []string) {
	var lines strings.Builder
	for i, value := range values {
		if i == 0 {
			lines.WriteString("\n")
		}
		lines.WriteString("  - " + quote(value) + "\n")
	}
	f.put(key, lines.String())
}

func (f *Front) put(spelling, value string) {
	key := strings.ToLower(spelling)
	at := slices.IndexFunc(f.entries, func(e entry) bool { return e.key == key })
	entries := slices.DeleteFunc(slices.Clone(f.entries), func(e entry) bool { return e.key == key })
	if at < 0 {
		at = len(entries)
	} else if _, remarks, found := strings.Cut(f.entries[at].text, "\n#"); found && strings.Count(remarks, "\n#")+1 == strings.Count(remarks, "\n") {
		entries = slices.Insert(entries, at, entry{"", "#" + remarks}) // they are about the next key
	}
	if value != "" {
		entries = slices.Insert(entries, at, entry{key, spelling + ":" + value})
	}
	f.entries = entries
}

// String writes the front matter out, with its delimiters.
func (f Front) String() string {
	var b strings.Builder
	b.WriteString("---\n")
	for _, entry := range f.entries {
		b.WriteString(entry.text)
	}
	b.WriteString("---\n")
	return b.String()
}

// quote leaves a lower-case word bare, unless some YAML reader would not take it as text.
func quote(value string) string {
	word := value != "" && !strings.ContainsFunc(value, func(r rune) bool { return r < 'a' || r > 'z' })
	if word && !slices.Contains([]string{"true", "false", "yes", "no", "on", "off", "null", "y", "n"}, value) {
		return value
	}
	return strconv.Quote(value)
}

func scalar(raw string) string {
	if strings.HasPrefix(raw, `"`) || strings.HasPrefix(raw, "'") {
		if value, err := strconv.Unquote(raw); err == nil && raw[0] == '"' {
			return value
		}
		if value, ok := parseYAML(raw).(string); ok {
			return value
		}
		if inner := raw[1:]; inner != "" && strings.IndexByte(inner, raw[0]) == len(inner)-1 {
			return inner[:len(inner)-1] // "C:\Users" has no such escape
		}
		return raw
	}
	raw, _, _ = strings.Cut(" "+raw, " # ") // "#12" is text, unlike in YAML
	if raw = strings.TrimSpace(raw); raw == "null" || raw == "~" {
		return ""
	}
	return raw
}

// splitCommas splits at the commas outside quotes and braces, so that
// "*.{js,mjs}" stays whole.
func splitCommas(list string) []string {
	var items []string
	var depth, start int
	var quoted rune
	for i, r := range list + "," {
		switch {
		case quoted != 0 && i < len(list):
			if r == quoted && (r != '"' || list[i-1] != '\\') {
				quoted = 0
			}
		case (r == '"' || r == '\'') && strings.TrimSpace(list[start:i]) == "":
			quoted = r
		case r == '{':
			depth++
		case r == '}':
			depth--
		case r == ',' && (depth <= 0 || i == len(list)):
			items, start = append(items, scalar(strings.TrimSpace(list[start:i]))), i+1
		}
	}
	return items
}

var yamlParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(parser.WithBlockParsers(util.Prioritized(meta.NewParser(), 0), util.Prioritized(parser.NewParagraphParser(), 1)))
})

// parseYAML returns the meaning of what follows a key, or nil if it is not YAML.
func parseYAML(value string) any {
	context := parser.NewContext()
	yamlParser().Parse(text.NewReader([]byte("---\nkey: "+value+"\n---\n")), parser.WithContext(context))
	values, err := meta.TryGet(context)
	if err != nil {
		return nil
	}
	return values["key"]
}
