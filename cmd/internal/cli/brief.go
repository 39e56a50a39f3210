package cli

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"git-docmancer/cmd/internal/assistant"
	"git-docmancer/cmd/internal/ops"
	"git-docmancer/cmd/internal/provider"
	"git-docmancer/journal"
	"git-docmancer/tree/recall"
)

func (a *app) briefCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "brief", Short: "Say what was learned lately", Args: cobra.NoArgs, Example: "  git docmancer brief --since 7d"}
	since := cmd.Flags().String("since", "7d", "a `time` ago in h, d or w, or a date such as 2026-03-01")
	allProjects := cmd.Flags().Bool("all-projects", false, "look in every project")
	noModel := cmd.Flags().Bool("no-model", false, "leave the summary out, though a provider is set")
	return a.assisted(cmd, func(ctx context.Context, helper assistant.Assistant, _ []string) error {
		start, err := parseSince(*since)
		if err != nil {
			return err
		}
		brief, err := helper.Brief(ctx, start, *allProjects)
		if err != nil {
			return err
		}
		if !*noModel {
			if err := helper.Summarise(ctx, &brief); errors.Is(err, provider.ErrNotSent) || ctx.Err() != nil {
				return err
			} else if err != nil {
				a.report("warning", yellow, err)
			}
		}
		return a.show(ctx, brief, func(p *page) { p.brief(brief) })
	})
}

func parseSince(text string) (time.Time, error) {
	if found := regexp.MustCompile(`^(\d{1,4}) ?([hdw])$`).FindStringSubmatch(text); found != nil {
		count, _ := strconv.Atoi(found[1])
		return time.Now().Add(-time.Duration(count*map[string]int{"h": 1, "d": 24, "w": 7 * 24}[found[2]]) * time.Hour).Truncate(time.Second), nil
	}
	date, err := time.ParseInLocation(time.DateOnly, text, time.Local)
	if err != nil {
		return date, ops.Usagef("%q is neither a time such as 36h, 7d or 2w, nor a date", text)
	}
	return date, nil
}

func (p *page) brief(b assistant.Brief) {
	p.line(p.paint(bold, "Since "+b.Since.Format("2 Jan 2006")+":"), fmt.Sprintf(" %d new, %d changed and %d gone, in ", len(b.New), len(b.Changed), len(b.Gone)), journal.Count(len(b.Sessions), "session"))
	if b.Summary != nil {
		p.line()
		p.block("", plain, b.Summary.Text)
		p.grounding(b.Summary, true)
	}
	var rows [][]string
	for i, notes := range [][]recall.Item{b.New, b.Changed} {
		for _, note := range notes {
			rows = append(rows, []string{p.paint(green, []string{"new", "changed"}[i]), p.paint(yellow, note.ShortID()), joined(" ", p.paint(plain, note.Title), p.paint(red, labels(note)))})
		}
	}
	for _, change := range b.Gone {
		rows = append(rows, []string{p.paint(red, "gone"), p.paint(yellow, fmt.Sprintf("%.8s", change.ID)), p.paint(plain, change.Before)})
	}
	if len(rows) > 0 {
		p.line()
	}
	p.table("", rows)
}
