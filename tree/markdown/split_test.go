package markdown

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

var splits = []struct {
	name, body string
	want       []string
}{
	{"a rule for each bullet", "## Style\n\n- Always wrap errors.\n* Never log a token.\n", []string{"Always wrap errors.", "Never log a token."}},
	{"a bullet keeps its children", "- Never edit these by hand:\n  - go.sum\n  - schema.gen.go\n- Use tabs in Go.\n",
		[]string{"Never edit these by hand:\n- go.sum\n- schema.gen.go", "Use tabs in Go."}},
	{"a lead-in keeps its list", "Before a release:\n\n- Bump the version.\n- Sign the tag.\n", []string{"Before a release:\n\n- Bump the version.\n- Sign the tag."}},
	{"a lead-in keeps its code", "Start the server with:\n\n```sh\n# not a heading\nmake run\n```\n", []string{"Start the server with:\n\n```sh\n# not a heading\nmake run\n```"}},
	{"steps stay together", "## Release\n\n1. Bump the version.\n2. Push the tag.\n", []string{"1. Bump the version.\n2. Push the tag."}},
	{"step headings stay together", "## Release\n\n### Step 1\n\nBump it.\n\n### Step 2\n\nTag it.\n", []string{"**Step 1**\n\nBump it.\n\n**Step 2**\n\nTag it."}},
	{"entries stay together", "## Ports\n\n- api: 8080\n- web: 3000\n", []string{"- api: 8080\n- web: 3000"}},
	{"a table stays whole", "## Ports\n\n| name | port |\n|---|---|\n| api | 8080 |\n", []string{"| name | port |\n|---|---|\n| api | 8080 |"}},
	{"a paragraph that refers back", "Prices are stored in cents.\n\nThis avoids rounding.\n", []string{"Prices are stored in cents.\n\nThis avoids rounding."}},
	{"a heading that turns the meaning", "## Don't\n\n- Use globals.\n- Skip the tests.\n", []string{"Don't:\n\n- Use globals.\n- Skip the tests."}},
	{"a heading that turns numbered items", "## Never\n\n1. Use globals.\n2. Skip the tests.\n", []string{"Never:\n\n1. Use globals.\n2. Skip the tests."}},
	{"a rule on each line", "Use pnpm for packages.\nNever push to main.\n", []string{"Use pnpm for packages.", "Never push to main."}},
	{"tags around Markdown", "<rules>\n- Never push to main.\n</rules>\n", []string{"Never push to main."}},
	{"comments", "<!-- Never mind this. -->\n\nUse `<!-- x -->` as a mark. <!-- private -->\n", []string{"Use `<!-- x -->` as a mark."}},
	{"Japanese", "- コミットの前に必ずテストを実行する。\n- 依存関係は固定する。\n", []string{"コミットの前に必ずテストを実行する。", "依存関係は固定する。"}},
	{"an index of links", "# Memory\n\n- [Deploys](deploy.md) — where we host\n- [Style](style.md)\n", nil},
	{"a table of contents", "## Contents\n\n- Setting up the project\n- Running all the tests\n", nil},
	{"placeholders", "## Testing\n\nTBD\n\n## Notes\n\n_No notes yet._\n", nil},
	{"a placeholder above real text", "## Testing\n\nTODO\n\nNever mock the database.\n", []string{"Never mock the database."}},
	{"boilerplate and pointers", "This file provides guidance to agents in this repository.\n\nSee AGENTS.md\n\n@docs/rules.md\n", nil},
	{"a bold label with its value", "- **Queue:** SQS\n\n**Steps:**\n", []string{"**Queue:** SQS"}},
	{"nothing", "# Title\n\n---\n", nil},
}

func TestSplit(t *testing.T) {
	for _, c := range splits {
		pieces, err := Split(c.body)
		var got []string
		for _, piece := range pieces {
			got = append(got, piece.Text)
		}
		if err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, %v\nwant %q", c.name, got, err, c.want)
		}
	}
}

func TestSplitNamesThePlace(t *testing.T) {
	pieces, err := Split("# Shop\n\n## Billing\n\n### Ports\n\n- api: 8080\n- web: 3000\n\nSearch\n------\n\nNever reindex at noon.\n")
	if err != nil || len(pieces) != 2 {
		t.Fatal(pieces, err)
	}
	for i, want := range []Piece{
		{Title: "Ports", Section: []string{"Shop", "Billing", "Ports"}}, {Title: "Never reindex at noon", Section: []string{"Shop", "Search"}},
	} {
		if !strings.HasSuffix(pieces[i].Title, want.Title) || !slices.Equal(pieces[i].Section, want.Section) {
			t.Errorf("got %q, want %q", pieces[i], want)
		}
	}
}

func TestSplitRefusesDeepNesting(t *testing.T) {
	for _, mark := range []string{">", "- ", "1. "} {
		if _, err := Split("Fine.\n" + strings.Repeat(mark, maxNesting+1) + "x"); err == nil || !strings.Contains(err.Error(), "line 2") {
			t.Errorf("%q: %v", mark, err)
		}
	}
}

func FuzzSplit(f *testing.F) {
	for _, c := range splits {
		f.Add(c.body)
	}
	f.Fuzz(func(t *testing.T, data string) {
		body, err := Decode([]byte(data))
		if err != nil {
			return
		}
		pieces, _ := Split(body)
		for _, p := range pieces {
			if p.Title == "" || strings.Contains(p.Title, "\n") || strings.TrimSpace(p.Text) == "" || !utf8.ValidString(p.Title+p.Text) {
				t.Errorf("piece %q", p)
			}
		}
	})
}

func BenchmarkSplit(b *testing.B) {
	var body string
	for _, c := range splits {
		body += "# " + c.name + "\n\n" + c.body + "\n"
	}
	b.SetBytes(int64(len(body)))
	for b.Loop() {
		if _, err := Split(body); err != nil {
			b.Fatal(err)
		}
	}
}

var titles = [][2]string{
	{"Use pnpm. It is faster.", "Use pnpm"},
	{"- **IMPORTANT:** never run `db reset` on [staging](https://example.com)!", "never run db reset on staging"},
	{"**Keep handlers thin** — they only parse.", "Keep handlers thin"},
	{"Pin tools, e.g. Node 22.1, in mise.toml.", "Pin tools, e.g. Node 22.1, in mise.toml"},
	{"Run go test ./...", "Run go test ./..."},
	{"Name it snake_case_word, and match **/*.go or **/*.ts", "Name it snake_case_word, and match **/*.go or **/*.ts"},
	{"Put `**/*.go` and `__init__.py` first", "Put **/*.go and __init__.py first"},
	{"```sh\nmake run\n```", "make run"},
	{"依存関係は固定する。理由は再現性。", "依存関係は固定する"},
	{"We keep every invoice in the ledger database for ten years because the tax office may ask for any of them", "We keep every invoice in the ledger database for ten years"},
	{strings.Repeat("字", 200), strings.Repeat("字", longTitle) + "…"},
	{"", ""},
}

func TestTitle(t *testing.T) {
	for _, c := range titles {
		if got := Title(c[0]); got != c[1] {
			t.Errorf("Title(%q) = %q, want %q", c[0], got, c[1])
		}
	}
}

func FuzzTitle(f *testing.F) {
	for _, c := range titles {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got := Title(text); !utf8.ValidString(got) || strings.Contains(got, "\n") || utf8.RuneCountInString(got) > longTitle+1 {
			t.Errorf("Title = %q", got)
		}
	})
}

var imports = map[string][]string{
	"See @README.md, then (@docs/a.md).":          {"README.md", "docs/a.md"},
	"@~/my\\ rules.md#style\n- @../up.md.":        {"~/my rules.md", "../up.md"},
	"Mail me@example.com or use `@scope/package`": nil,
	"```\n@decorator\n```\n<!-- @old.md -->":      nil,
	"~~~\n@decorator\n~~~":                        nil,
	"Meet @ noon, @. or @#1":                      nil,
}

func TestImports(t *testing.T) {
	for body, want := range imports {
		if got := Imports(body); !slices.Equal(got, want) {
			t.Errorf("Imports(%q) = %q, want %q", body, got, want)
		}
	}
}

func FuzzImports(f *testing.F) {
	for body := range imports {
		f.Add(body)
	}
	f.Fuzz(func(t *testing.T, body string) {
		for _, path := range Imports(body) {
			if path == "" || strings.Contains(path, "\n") {
				t.Errorf("path %q", path)
			}
		}
	})
}
