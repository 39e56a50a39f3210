package journal

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"git-docmancer/tree"
	"git-docmancer/tree/project"
)

var shop = project.Project{ID: "aaaa1111", Name: "shop"}

func TestRemember(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	for _, c := range []struct {
		memo Memo
		path string
	}{
		{Memo{Text: "My name is Ada."}, "profile/my-name-is-ada.md"},
		{Memo{Text: "I prefer tabs."}, "principles/i-prefer-tabs.md"},
		{Memo{Text: "# Claude\n\nIt reads the docs."}, "shared/claude-"}, // not a file that agents load
		{Memo{Text: "# Keys\n\n" + secret}, "shared/keys.md"},
		{Memo{Text: "Ports start at 8000.", Keys: Keys{Type: tree.Constraint}, Project: shop}, "projects/shop/constraints/ports-start-at-8000.md"},
		{Memo{Text: "We chose Go.", Project: project.Project{ID: "bbbb2222", Name: "shop"}}, "projects/shop-bbbb2222/decisions/we-chose-go.md"},
		{Memo{Text: "We chose Go.", Project: shop}, "projects/shop/decisions/we-chose-go.md"},
	} {
		if c.memo.Project.ID == shop.ID {
			f.Agent = "codex"
		}
		got := f.remember(c.memo)
		if !strings.HasPrefix(got.Path, c.path) || got.Known || f.read(got.Path) != string(got.File) || strings.Contains(string(got.File), secret) {
			t.Errorf("%q became %s (known: %v)\n%s", c.memo.Text, got.Path, got.Known, got.File)
		}
	}
	note, err := tree.ParseNote("", []byte(f.read("projects/shop/decisions/we-chose-go.md")))
	check(t, err)
	want := "Remember: We chose Go\n\nDocmancer-Action: remember\nDocmancer-Note: " + note.ID() + "\nDocmancer-Agent: codex\n"
	if got := f.git("log", "-1", "--format=%B"); got != want {
		t.Errorf("the message is\n%s", got)
	}
	f.wantStatus("")
}

func TestRememberingTwice(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	first := f.remember(Memo{Text: "Builds take an hour."})
	if again := f.remember(Memo{Text: "builds  take an **hour**"}); !again.Known || again.Commit != first.Commit || again.Path != first.Path {
		t.Errorf("the same again: %+v", again)
	}
	other := Memo{Text: "Builds take an hour. Tests take two."}
	second := f.remember(other)
	if second.Known || second.Path == first.Path {
		t.Errorf("another text under the same title: %+v", second)
	}
	if !f.remember(other).Known {
		t.Error("the twin was not recognised")
	}
	if got := f.remember(Memo{Text: other.Text, Project: shop}); got.Known {
		t.Errorf("a project's note was taken for %s", got.Path)
	}
}

func TestRememberRefusesWhatIsNoNote(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	for _, text := range []string{
		"", " \n", "<!-- x -->", "<docmancer-recall>x</docmancer-recall>", strings.Repeat("x ", tree.MaxNoteSize/2), "caf\xe9 au lait", "a\x00b",
	} {
		if got, err := f.Remember(t.Context(), Memo{Text: text}); err == nil {
			t.Errorf("%.40q became %s", text, got.Path)
		}
	}
}

func TestRememberReadsBackAsItWasSaid(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	for text, want := range map[string]string{
		"# Windows\r\n\r\nOne.\r\nTwo.\r\n": "One.\nTwo.",
		"---\ntype: fact\n---\nA rule.":     "---\ntype: fact\n---\nA rule.",
		"!!!":                               "!!!",
	} {
		got := f.remember(Memo{Text: text})
		note, err := tree.ParseNote(got.Path, got.File)
		check(t, err)
		if _, said := note.Text(); said != want || strings.Contains(string(got.File), "\r") {
			t.Errorf("%q reads %q from %q", text, said, got.File)
		}
	}
}

func TestARenamedProjectFolderIsFollowed(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.remember(Memo{Text: "We chose Go.", Project: shop})
	f.git("mv", "projects/shop", "projects/store")
	f.git("commit", "-m", "Rename")
	if got := f.remember(Memo{Text: "We chose Postgres.", Project: shop}); !strings.HasPrefix(got.Path, "projects/store/") {
		t.Errorf("the note went to %s", got.Path)
	}
	f.git("mv", "projects/store", "projects/market")
	f.update(func(tx *Tx) error {
		check(t, tx.TakeInEdits())
		return tx.Enroll([]project.Project{shop})
	})
	f.wantJournal("Record project market")
}

func TestTimeline(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	first := f.remember(Memo{Text: "Builds are slow."})
	f.remember(Memo{Text: "We chose Go.", Project: shop})
	f.git("mv", first.Path, "moved.md")
	f.git("commit", "-m", "Move")
	f.write("moved.md", f.read("moved.md")+"Very.\n")
	f.update((*Tx).TakeInEdits)
	f.update(func(tx *Tx) error { // more than a page of commits without notes
		for i := range 70 {
			check(t, put("README.md", fmt.Sprint(i))(tx))
		}
		return nil
	})
	f.git("rm", "moved.md")
	f.git("commit", "-m", "Drop")

	note, err := tree.ParseNote(first.Path, first.File)
	check(t, err)
	all := func(string) bool { return true }
	for _, c := range []struct {
		filter Filter
		want   []string
	}{
		{Filter{Reaches: all, Note: note.ID()[:8]}, []string{"commit: delete", "edit: edit", "commit: move", "remember: create"}},
		{Filter{Reaches: all, Limit: 2}, []string{"commit: delete", "edit: edit"}},
		{Filter{Reaches: all, Operation: "create"}, []string{"remember: create", "remember: create"}},
		{Filter{Reaches: func(path string) bool { return tree.ProjectOf(path) == "shop" }}, []string{"remember: create"}},
	} {
		events, err := Timeline(t.Context(), f.Home, c.filter)
		var got []string
		for _, event := range events {
			for _, change := range event.Changes {
				got = append(got, event.Operation+": "+change.Operation)
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("got %q, %v, want %q", got, err, c.want)
		}
	}
}

func BenchmarkRemember(b *testing.B) {
	f := newFixture(b)
	f.update(func(tx *Tx) error {
		for i := range 1000 {
			tx.Put(fmt.Sprintf("shared/%d.md", i), tree.NewNote("", tree.Fact, "A fact", fmt.Sprint("Service ", i, " is up.")).Bytes())
		}
		return tx.Commit(Program, Message("test", "Fill"), "")
	})
	for i := 0; b.Loop(); i++ {
		f.remember(Memo{Text: fmt.Sprint("Queue ", i, " drains nightly.")})
	}
}
