package eval

import "testing"

func FuzzParse(f *testing.F) {
	f.Add(`{"kind":"metadata","gate":null}` + "\n" + `{"kind":"case","query":"q","expect_no_results":true}`)
	f.Add(`{"session_1":[{"text":"t"}],"qa":[{"question":"q","evidence":"D1:1"}]}`)
	f.Add(`[[]`)
	f.Fuzz(func(t *testing.T, text string) {
		d, err := parse(text)
		if err != nil {
			return
		}
		for _, c := range d.cases {
			if c.Query == "" {
				t.Errorf("a case has no query: %+v", c)
			}
		}
		for _, m := range d.memories {
			if m.Session != "" && m.Project == "" {
				t.Errorf("a session has no project: %+v", m)
			}
		}
	})
}
