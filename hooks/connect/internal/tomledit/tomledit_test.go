package tomledit

import "testing"

func parse(t *testing.T, text string) *Doc {
	t.Helper()
	doc, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func TestSetThenDelete(t *testing.T) {
	for before, after := range map[string]string{
		"":                      "[a.b]\nk = 1\n",
		"x = nan # why\n":       "x = nan # why\n\n[a.b]\nk = 1\n",
		"x = 0":                 "x = 0\n\n[a.b]\nk = 1",
		"\ufeff[a]\r\n\r\n":     "\ufeff[a]\r\n\r\n\r\n[a.b]\r\nk = 1\r\n",
		"a.c.k = 0\n":           "a.c.k = 0\n\n[a.b]\nk = 1\n",
		"x = '''\n[a.b]\n'''\n": "x = '''\n[a.b]\n'''\n\n[a.b]\nk = 1\n",
	} {
		doc := parse(t, before)
		if err := doc.Set(map[string]int{"k": 1}, "a", "b"); err != nil || doc.String() != after {
			t.Errorf("Set in %q gave %q, %v; want %q", before, doc, err, after)
		}
		if err := doc.Delete("a", "b"); err != nil || doc.String() != before {
			t.Errorf("Delete gave %q, %v; want %q", doc, err, before)
		}
	}
}

func TestDeleteAmongOthers(t *testing.T) {
	for before, want := range map[string]string{
		"[x]\n\n[a.b]\nk = [\n  1,\n] # ours\n\n# theirs\n[y]\n":  "[x]\n\n# theirs\n[y]\n",
		"[ \"a\" . 'b' ]\nk = 1\n[x]\n[a.b.env]\nk = 1\n[a.bc]\n": "[x]\n[a.bc]\n",
		"[a]\nb = { k = 1 }\nc = 1\n":                             "[a]\nc = 1\n",
		"a.b.k = 1\nx = 1\n":                                      "x = 1\n",
	} {
		doc := parse(t, before)
		if err := doc.Delete("a", "b"); err != nil || doc.String() != want {
			t.Errorf("Delete in %q gave %q, %v; want %q", before, doc, err, want)
		}
	}
}

func TestRefusesWhatItCannotSplice(t *testing.T) {
	for _, text := range []string{"a = { c = 1 }\n", "a = 1\n", "[[a]]\n"} {
		if doc := parse(t, text); doc.Set(map[string]int{"k": 1}, "a", "b") == nil || doc.String() != text {
			t.Errorf("Set in %q gave %q", text, doc)
		}
	}
	if err := parse(t, "a = { b = 1 }\n").Delete("a", "b"); err == nil {
		t.Error("Delete reported success inside an inline table")
	}
}
