package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/journal"
)

func (a *app) diaryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "diary [<day>]", Short: "Show a day's fragments, sessions and changes to memory", Args: cobra.MaximumNArgs(1),
		Example: "  git docmancer diary add \"The flaky test was a time zone\"\n  git docmancer diary yesterday\n  git docmancer diary 2026-03-14 > day.md",
	}
	add := &cobra.Command{Use: "add <text>", Short: "Add a fragment to the diary", Example: "  git docmancer diary add \"The flaky test was a time zone\""}
	day := add.Flags().String("day", "today", "the `day` that it is about")
	cmd.AddCommand(a.changing(add, "Added", func(ctx context.Context, w *ops.Workspace, args []string) (ops.Changed, error) {
		text, err := a.text(args)
		if err != nil {
			return ops.Changed{}, err
		}
		return w.AddFragment(ctx, *day, text)
	}))
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, args []string) error {
		day, err := w.Diary(ctx, joined("", args...))
		if err != nil {
			return err
		}
		return a.show(ctx, day, func(p *page) { p.day(day) })
	})
}

// day writes a page that is Markdown too.
func (p *page) day(day ops.Day) {
	date, _ := time.Parse(time.DateOnly, day.Date) // it was written so
	p.line(p.paint(bold, "# "+date.Format("Monday, 2 January 2006")))
	section := func(title string, entries int) {
		if entries > 0 {
			p.line("\n", p.paint(bold, "## "+title), "\n")
		}
	}
	clock := func(when time.Time) string {
		if when = when.Local(); when.Format(time.DateOnly) != day.Date {
			return p.paint(dim, when.Format("2 Jan 15:04"))
		}
		return p.paint(dim, when.Format("15:04"))
	}
	section("Fragments", len(day.Fragments))
	for _, fragment := range day.Fragments {
		first, rest, _ := strings.Cut(fragment.Text, "\n")
		if p.line("- ", clock(fragment.Time), " ", p.paint(plain, first), " ", p.paint(dim, "("+joined(", on ", fragment.ID[:8], fragment.Machine)+")")); rest != "" {
			p.block("  ", plain, rest)
		}
	}
	section("Sessions", len(day.Sessions))
	for _, s := range day.Sessions {
		facts := joined(", ", s.Project, s.Branch, s.Agent+" "+s.ShortID(), countOf(s.Prompts, "prompt"), countOf(len(s.Files), "file"))
		p.line("- ", clock(s.Started), " ", p.paint(plain, s.Title), " ", p.paint(dim, "("+facts+")"))
	}
	section("Memory", len(day.Journal))
	for _, event := range day.Journal {
		const shown = 5
		if p.line("- ", clock(event.Time), " ", p.paint(plain, event.Subject)); len(event.Changes) == 1 && strings.HasSuffix(event.Subject, event.Changes[0].Title) {
			continue
		}
		for _, change := range event.Changes[:min(len(event.Changes), shown)] {
			p.line("  - ", p.paint(dim, change.Operation), " ", p.paint(plain, change.Title))
		}
		if more := len(event.Changes) - shown; more > 0 {
			p.line(fmt.Sprint("  - and ", journal.Count(more, "more note")))
		}
	}
	if len(day.Fragments)+len(day.Sessions)+len(day.Journal) == 0 {
		p.line("\nNothing is known of that day.")
	}
}
