package jsonedit

import (
	"strings"
	"testing"
)

func parse(t *testing.T, text string, empty map[string]string) *Doc {
	t.Helper()
	doc, err := Parse(text, empty)
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func TestSetThenDelete(t *testing.T) {
	for _, test := range []struct{ name, before, after string }{
		{"empty", "{}", "{\n  \"a\": {\n    \"b\": 1\n  }\n}"},
		{"one line", `{"x":0}`, `{"x":0, "a": {"b":1}}`},
		{"one line, found empty", `{"a":{ }}`, `{"a":{"b": 1}}`},
		{"tabs", "{\n\t\"x\": 0\n}\n", "{\n\t\"x\": 0,\n\t\"a\": {\n\t\t\"b\": 1\n\t}\n}\n"},
		{"BOM and CRLF", "\ufeff{\r\n \"a\": {}\r\n}", "\ufeff{\r\n \"a\": {\r\n  \"b\": 1\r\n }\r\n}"},
		{"a comment keeps its line", "{\"a\": {\n  \"x\": 0 // why\n\n}}", "{\"a\": {\n  \"x\": 0, // why\n  \"b\": 1\n\n}}"},
		{"trailing comma", "{\"a\": {\n  \"x\": 0,\n  // more\n}}", "{\"a\": {\n  \"x\": 0,\n  // more\n  \"b\": 1,\n}}"},
		{"only a comment", "{\n  \"a\": { // none\n  }\n}", "{\n  \"a\": { // none\n    \"b\": 1\n  }\n}"},
		{"the last of two keys counts", `{"a":{"x":0},"a":{"y":0}}`, `{"a":{"x":0},"a":{"y":0, "b": 1}}`},
	} {
		t.Run(test.name, func(t *testing.T) {
			empty := map[string]string{}
			doc := parse(t, test.before, empty)
			if err := doc.Set(1, "a", "b"); err != nil || doc.String() != test.after {
				t.Fatalf("Set gave %q, %v; want %q", doc, err, test.after)
			}
			doc = parse(t, test.after, empty)
			if err := doc.Delete("a", "b"); err != nil || doc.String() != test.before {
				t.Errorf("Delete gave %q, %v; want %q", doc, err, test.before)
			}
		})
	}
}

func TestDeleteAmongOthers(t *testing.T) {
	for before, want := range map[string]string{
		`{"a": 1, "x": 0}`:                        `{"x": 0}`,
		`{"x": 0, "a": 1, "y": 0}`:                `{"x": 0, "y": 0}`,
		"{\n  \"a\": 1,\n  \"x\": 0\n}":           "{\n  \"x\": 0\n}",
		"{\n  \"x\": 0,\n  \"a\": 1 // mine\n}":   "{\n  \"x\": 0\n  // mine\n}",
		"{\n  \"x\": 0, // why\n  \"a\": 1}":      "{\n  \"x\": 0 // why\n  }",
		"{ \"x\": 0\n, \"a\": 1\n, \"y\": 0\n}\n": "{ \"x\": 0\n\n, \"y\": 0\n}\n",
	} {
		doc := parse(t, before, nil)
		if err := doc.Delete("a"); err != nil || doc.String() != want {
			t.Errorf("Delete in %q gave %q, %v; want %q", before, doc, err, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		`{"key": hunter2}`: "line 1, column 9: invalid value",
		`{"a": 1`:          "unexpected EOF",
		`[]`:               "not a JSON object",
		`{"a": null}`:      `"a" is not an object`,
		`{"a": {"b": {}}}`: `"a.b" is not a list`,
	} {
		doc, err := Parse(text, map[string]string{})
		if err == nil {
			err = doc.Append(1, "a", "b")
		}
		if err == nil || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("%s: got %v, want …%s", text, err, want)
		}
	}
}
