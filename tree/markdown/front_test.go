package markdown

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

func TestDecode(t *testing.T) {
	const clean = "---\ntype: fact\n---\n# Café 🍵\n"
	crlf := "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n")
	wide := func(order binary.AppendByteOrder) (data []byte) {
		for _, unit := range utf16.Encode([]rune(crlf)) {
			data = order.AppendUint16(data, unit)
		}
		return data
	}
	for _, data := range [][]byte{[]byte(clean), []byte(crlf), []byte(strings.ReplaceAll(clean, "\n", "\r")), wide(binary.LittleEndian), wide(binary.BigEndian)} {
		if got, err := Decode(data); got != clean {
			t.Errorf("Decode(%q) = %q, %v", data, got, err)
		}
	}
	for _, data := range []string{"caf\xe9", "a\x00b\x00", "\x89PNG\r\n"} {
		if got, err := Decode([]byte(data)); err == nil {
			t.Errorf("Decode(%q) = %q", data, got)
		}
	}
}

var documents = []struct{ name, text, kind, body string }{
	{"plain", "---\ntype: fact\n---\nBody\n", "fact", "Body\n"},
	{"loose", "\n--- \n# why\nType : fact\n\n---\t\nBody", "fact", "Body"},
	{"ends with dots", "---\ntype: fact\n...\nBody", "fact", "Body"},
	{"no last line break", "---\ntype: fact\n---", "fact", ""},
	{"empty", "---\n---\nBody", "", "Body"},
	{"a rule in the body", "---\ntype: fact\n---\nOne\n\n---\nTwo", "fact", "One\n\n---\nTwo"},
	{"none", "Body\n---\n", "", "Body\n---\n"},
	{"prose between rules", "---\nSome prose.\n---\n", "", "---\nSome prose.\n---\n"},
	{"a heading between rules", "---\n# Title\n---\n", "", "---\n# Title\n---\n"},
	{"never closed", "---\ntype: fact\n\nSome prose.\n\n---\n", "", "---\ntype: fact\n\nSome prose.\n\n---\n"},
}

func TestParse(t *testing.T) {
	for _, c := range documents {
		if d := Parse(c.text); d.Front.Get("type") != c.kind || d.Body != c.body {
			t.Errorf("%s: type %q, body %q", c.name, d.Front.Get("type"), d.Body)
		}
	}
}

func front(lines string) Front { return Parse("---\n" + lines + "\n---\n").Front }

var scalars = map[string]string{
	"k: 1234e56":                "1234e56",
	"k: 007":                    "007",
	"k: Fix: it, see #12":       "Fix: it, see #12",
	"k: value # remark":         "value",
	`k: "a \"b\"" # remark`:     `a "b"`,
	"k: 'it''s'":                "it's",
	`k: "C:\Users\me"`:          `C:\Users\me`,
	`k: "Quoted" words go on`:   `"Quoted" words go on`,
	"k: >-\n  folded\n  text":   "folded text",
	"k: |\n  one\n\n  two: yes": "one two: yes",
	"k: wrapped\n  line":        "wrapped line",
	"k: null":                   "",
	"k:tight":                   "tight",
	"k: first\nK: last":         "last",
	"other:\n  k: nested":       "",
}

func TestGet(t *testing.T) {
	for lines, want := range scalars {
		if got := front(lines).Get("k"); got != want {
			t.Errorf("%q: Get = %q, want %q", lines, got, want)
		}
	}
}

var lists = map[string][]string{
	"k: *.ts,*.tsx":                      {"*.ts", "*.tsx"},
	`k: "**/*.{js,mjs}, docs/**"`:        {"**/*.{js,mjs}", "docs/**"},
	`k: ["a, b", 'c', d] # remark`:       {"a, b", "c", "d"},
	"k:\n  - a # remark\n  # b\n- \"c\"": {"a", "c"},
	"k: [\n  \"a\",\n  b\n]":             {"a", "b"},
	"k: [\n  a, # remark\n  b\n]":        {"a", "b"},
	"k:\n  [\"a\", \"b\"]":               {"a", "b"},
	"k: >-\n  a,\n  b":                   {"a", "b"},
	"k: [id]/page.tsx, [slug]":           {"[id]/page.tsx", "[slug]"},
	`k: ["a # b", "c\", d"]`:             {"a # b", `c", d`},
	"k: []":                              nil,
	"k:":                                 nil,
}

func TestList(t *testing.T) {
	for lines, want := range lists {
		if got := front(lines).List("k"); !slices.Equal(got, want) {
			t.Errorf("%q: List = %q, want %q", lines, got, want)
		}
	}
}

func TestUnder(t *testing.T) {
	for _, lines := range []string{"metadata:\n  type: user", "metadata: {Type: user}", "metadata:\n  note: a: b\n  type: user"} {
		if got := front(lines).Under("metadata").Get("type"); got != "user" {
			t.Errorf("%q: type = %q", lines, got)
		}
	}
}

func TestSetChangesOnlyItsKey(t *testing.T) {
	d := Parse("---\n# mine\nodd:   [kept ,as is]\nType: fact\ngone: x\ntype: twice\n---\nBody\n")
	d.Front.Set("type", "decision")
	d.Front.Set("gone", "")
	d.Front.Set("answer", "no")
	d.Front.SetList("paths", []string{"*.go"})
	if want := "---\n# mine\nodd:   [kept ,as is]\ntype: decision\nanswer: \"no\"\npaths:\n  - \"*.go\"\n---\nBody\n"; d.String() != want {
		t.Errorf("got\n%s\nwant\n%s", d, want)
	}
}

func TestSetKeepsTheNextKeysComment(t *testing.T) {
	f := front("type: fact\n# checked by hand\nowner: me")
	if f.Set("type", "decision"); !strings.Contains(f.String(), "type: decision\n# checked by hand\nowner") {
		t.Errorf("got\n%s", f)
	}
}

func FuzzFrontRoundTrip(f *testing.F) {
	for _, c := range documents {
		f.Add(c.text, "null")
	}
	for lines := range scalars {
		f.Add("---\n"+lines+"\n---\n", lines)
	}
	for lines := range lists {
		f.Add("---\n"+lines+"\n---\n", lines)
	}
	f.Fuzz(func(t *testing.T, text, value string) {
		d := Parse(text)
		if !strings.HasSuffix(text, d.Body) {
			t.Fatalf("the body %q is not the end of the text", d.Body)
		}
		scalar, list, nested := d.Front.Get("k"), d.Front.List("k"), d.Front.Under("k").Has("k")
		values := slices.DeleteFunc([]string{value, "x"}, func(v string) bool { return v == "" })
		d.Front.Set("one", value)
		d.Front.SetList("many", values)
		again := Parse(d.String())
		if again.Body != d.Body || again.Front.Get("one") != value || !slices.Equal(again.Front.List("many"), values) {
			t.Errorf("what was set does not read back from %q", d)
		}
		if again.Front.Get("k") != scalar || !slices.Equal(again.Front.List("k"), list) || again.Front.Under("k").Has("k") != nested {
			t.Errorf("another key has changed in %q", d)
		}
	})
}

func TestWithoutDerived(t *testing.T) {
	for _, block := range []string{
		"<!-- docmancer:start -->\nx\n<!-- docmancer:end -->", "<!-- docmancer:generated id=1 -->\nx\n<!-- /docmancer:generated -->",
		"<docmancer-recall>\nx\n</docmancer-recall>", "<claude-mem-context>x</claude-mem-context>",
	} {
		if got := WithoutDerived("a" + block + "b" + block + "c"); got != "abc" {
			t.Errorf("%q leaves %q", block, got)
		}
	}
}
