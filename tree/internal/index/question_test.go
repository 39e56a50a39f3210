package index

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestDatesInAQuestion(t *testing.T) {
	for question, want := range map[string]string{
		"on 2025-11-03?": "2025-11-03 2025-11-04", "the 3rd of Nov, 2025": "2025-11-03 2025-11-04", "November 3, 2025": "2025-11-03 2025-11-04",
		"in November 2025": "2025-11-01 2025-12-01", "in May": "2026-05-01 2026-06-01", "since May 4th": "2026-05-04 2026-05-05",
		"today": "2026-03-18 2026-03-19", "Yesterday's fix": "2026-03-17 2026-03-18", "on Wednesday": "2026-03-11 2026-03-12",
		"last week": "2026-03-09 2026-03-16", "this month": "2026-03-01 2026-04-01", "two days ago": "2026-03-16 2026-03-17",
		"a month ago": "2026-02-01 2026-03-01", "last Monday": "2026-03-16 2026-03-17",
		"it may fail": "", "the last test": "", "2025-13-45": "", "port 3000 in 2025": "", "long ago": "",
	} {
		got := ""
		if p, _ := periodIn(question, now); p != (period{}) {
			got = p.start.Format(time.DateOnly) + " " + p.end.Format(time.DateOnly)
		}
		if got != want {
			t.Errorf("%q names %q, want %q", question, got, want)
		}
	}
}

func TestWhatSetsEqualWordsApart(t *testing.T) {
	at := func(daysAgo int, g Group) Group {
		g.Docs[0].Time = now.AddDate(0, 0, -daysAgo)
		return g
	}
	titled, answered := group("right", "we chose previews"), group("right", "hosting", "1", "2", "3", "we chose previews")
	titled.Title, answered.Docs[0].IsPrompt = "hosting", true
	filler := strings.Repeat("x ", 20)
	for question, groups := range map[string][]Group{
		"outage yesterday":       {at(1, group("right", "outage")), at(0, group("left", "outage"))},
		"outage in February":     {at(395, group("right", "outage")), at(0, group("left", "outage"))},
		"what was on 2026-03-17": {at(1, group("right", "outage")), at(0, group("left", "outage"))},
		"hosting previews":       {titled, group("left", "we chose previews"), group("other", "hosting")},
		"chose hosting":          {answered, group("left", "hosting", "1", "2", "3", "we chose previews")},
		"blue green":             {group("right", "blue green "+filler), group("left", "blue "+filler+"green")},
		`"ready to ship"`:        {group("right", "Ready, to ship"), group("left", "ready, we ship")},
	} {
		hits := slices.DeleteFunc(search(t, inMemory(t, groups...), question), func(hit Hit) bool { return hit.Text == "hosting" })
		if len(hits) == 0 || string(hits[0].Data) != "right" || len(hits) > 1 && hits[0].Score <= hits[1].Score {
			t.Errorf("%q finds %v", question, hits)
		}
	}
}

func TestTypos(t *testing.T) {
	x := inMemory(t, group("a", "The deployment of Railway"), group("b", "a model of a strip"))
	for question, want := range map[string]string{
		"deploymnet": "deployment", "Railwya": "railway", "raiway": "railway", "raillway": "railway", "deploymant": "deployment",
		"modal": "", "stripe": "", "Railway": "",
	} {
		q := NewQuery(question, now)
		result, err := Search(q, nil, 1, Scope{Index: x, Shards: []string{shard}})
		if got := q.Corrections()[strings.ToLower(question)]; err != nil || want != "" && (len(result.Hits) != 1 || q.analyzer.stem(got) != q.analyzer.stem(want)) || want == "" && got != "" {
			t.Errorf("%q is read as %q, and finds %v, %v", question, got, result.Hits, err)
		}
	}
}

func TestTheFloorHoldsAtAnySize(t *testing.T) {
	for _, size := range []int{10, 300, 10_000} {
		random := rand.New(rand.NewPCG(1, uint64(size)))
		groups := []Group{group("note", "Refunds are rounded down"), group("chore", "commit and push")}
		for i := range size - len(groups) {
			groups = append(groups, group(fmt.Sprint(i), words(random, 12, 5000)))
		}
		x := inMemory(t, groups...)
		delivers := func(question string) bool {
			return slices.ContainsFunc(search(t, x, question), func(hit Hit) bool { return hit.Fit >= Floor })
		}
		byChance := 0
		for range 100 {
			if delivers(words(random, 5, 5000)) {
				byChance++
			}
		}
		if !delivers("How are refunds rounded?") || delivers("ok, commit and push") || delivers("Plot rounded corners in Figma") || byChance > 10 {
			t.Errorf("among %d notes, of which chance delivers for %d of 100 prompts", size, byChance)
		}
	}
}

func FuzzQuestion(f *testing.F) {
	for _, seed := range []string{"on 3 May 2025", "9999999999999 months ago", `"a b" v1.2. Next?\n\n好。`, "last", "?!"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if joined := strings.Join(slices.Collect(Sentences(text)), ""); joined != text {
			t.Errorf("its sentences are %q", joined)
		}
		g := group("a", "May the deployment work")
		g.Docs[0].Time = now
		for _, hit := range search(t, inMemory(t, g), text) {
			if !(hit.Score > 0 && hit.Score < 100) {
				t.Errorf("hit = %+v", hit)
			}
		}
	})
}
