package cli

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/journal"
	"git-docmancer/tree"
	"git-docmancer/tree/recall"
)

func (a *app) listCommand() *cobra.Command {
	var reach ops.Reach
	var kind string
	cmd := &cobra.Command{
		Use: "list", Short: "List the global notes and this project's", Args: cobra.NoArgs,
		Example: "  git docmancer list --type decision",
	}
	reachFlags(cmd, &reach)
	cmd.Flags().StringVar(&kind, "type", "", "list only notes of this `type`")
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, _ []string) error {
		notes, err := w.List(ctx, reach, kind)
		if err != nil {
			return err
		}
		if len(notes) == 0 && !a.json {
			fmt.Fprintln(a.stderr, "There are no notes here.")
			a.suggestReach(w, reach)
		}
		return a.show(ctx, map[string]any{"notes": notes}, func(p *page) { p.folders(notes) })
	})
}

func (p *page) folders(notes []recall.Item) {
	slices.SortStableFunc(notes, func(a, b recall.Item) int { return strings.Compare(path.Dir(a.Path), path.Dir(b.Path)) })
	folder := ""
	for i, note := range notes {
		if dir := path.Dir(note.Path); dir != folder {
			if folder = dir; i > 0 {
				p.line()
			}
			p.line(p.paint(bold, folder+"/"))
		}
		title := joined(" ", p.paint(plain, note.Title), p.paint(red, labels(note)), p.paint(dim, strings.Join(note.AppliesTo, ", ")))
		p.table("  ", [][]string{{p.paint(yellow, note.ShortID()), title}})
	}
}

func (a *app) readCommand() *cobra.Command {
	var global bool
	cmd := &cobra.Command{
		Use: "read <note>", Short: "Show a note, named by its id, address, path or title", Args: cobra.ExactArgs(1),
		Example: "  git docmancer read 3f9c0a7e\n  git docmancer read decisions/deploy-the-api-on-railway.md",
	}
	cmd.Flags().BoolVar(&global, "global", false, "take a path or title as that of a global note")
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, args []string) error {
		var reach ops.Reach
		if global {
			reach.Scope = string(tree.GlobalScope)
		}
		item, err := w.Read(ctx, reach, args[0])
		if err != nil {
			return err
		}
		return a.show(ctx, item, func(p *page) { p.whole(item) })
	})
}

func (p *page) whole(item recall.Item) {
	p.line(joined(" ", p.paint(bold, item.Title), p.paint(red, labels(item))))
	p.line()
	if item.Text != item.Title {
		p.block("", plain, item.Text)
		p.line()
	}
	var rows [][]string
	add := func(name string, values ...string) {
		for _, value := range values {
			if value != "" {
				rows, name = append(rows, []string{p.paint(dim, name), p.paint(plain, value)}), ""
			}
		}
	}
	if item.Note != nil {
		add("type", string(item.Type))
		add("context", item.Context)
		add("applies to", item.AppliesTo...)
		add("sources", item.Sources...)
		add("conflicts", item.Conflicts...)
		add("path", item.Path)
	} else {
		add("said by", strings.TrimSuffix(speaker(item), ","))
		add("source", item.Provenance[0].Path)
	}
	add("recorded", age(item.RecordedAt))
	add("address", item.Address)
	p.width = 0 // these are for copying
	p.table("", rows)
}

func (a *app) rememberCommand() *cobra.Command {
	var memo ops.Memo
	cmd := &cobra.Command{
		Use: "remember <text>", Short: "Keep a fact, decision, rule or workflow as a note",
		Example: "  git docmancer remember \"We deploy on Railway because Heroku's free tier ended\"\n" +
			"  git docmancer remember --scope global - < style.md",
	}
	cmd.Flags().StringVar(&memo.Scope, "scope", "", "global or project (default: project inside one)")
	cmd.Flags().StringVar(&memo.Type, "type", "", fmt.Sprintf("one of %v (default: told from the text)", tree.Types()))
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, args []string) (err error) {
		if memo.Text, err = a.text(args); err != nil {
			return err
		}
		note, err := w.Remember(ctx, memo)
		if err != nil {
			return err
		}
		if a.warn(note.Problems); note.Redacted > 0 {
			a.say("warning", yellow, "redacted "+journal.Count(note.Redacted, "secret"))
		}
		return a.show(ctx, note, func(p *page) {
			verb := "Remembered"
			if note.Known {
				verb = "Already known"
			}
			p.line(verb, " ", p.paint(yellow, note.ShortID()), " ", p.paint(bold, note.Title))
			p.line("  ", p.paint(dim, note.Path))
		})
	})
}

func (a *app) muteCommand() *cobra.Command {
	var undo bool
	cmd := &cobra.Command{
		Use: "mute <note>", Short: "Stop hooks from delivering a note, and keep it searchable", Args: cobra.ExactArgs(1),
		Example: "  git docmancer mute 3f9c0a7e\n  git docmancer mute --undo 3f9c0a7e",
	}
	cmd.Flags().BoolVar(&undo, "undo", false, "deliver the note again")
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, args []string) error {
		note, err := w.Mute(ctx, args[0], !undo)
		if err != nil {
			return err
		}
		return a.show(ctx, note, func(p *page) {
			p.line(map[bool]string{true: "Muted", false: "Unmuted"}[note.Muted], " ", p.paint(yellow, note.ShortID()), " ", p.paint(bold, note.Title))
		})
	})
}
