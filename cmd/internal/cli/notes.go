package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/tree"
	"git-docmancer/tree/recall"
)

func (a *app) listCommand() *cobra.Command {
	var want ops.Listing
	cmd := &cobra.Command{
		Use: "list", Short: "List the global notes, this project's and its team's", Args: cobra.NoArgs,
		Example: "  git docmancer list --type decision\n  git docmancer list --for src/db/pool.ts",
	}
	reachFlags(cmd, &want.Reach)
	cmd.Flags().BoolVar(&want.Inbox, "inbox", false, "list the imported notes that wait for review")
	limit := cmd.Flags().Int("limit", 0, "list at most this many; 0 for all")
	cmd.Flags().StringVar(&want.For, "for", "", "list what is known about this `path`")
	cmd.Flags().BoolVar(&want.Stale, "stale", false, "list only notes that cite what is gone or different")
	cmd.Flags().StringVar(&want.Type, "type", "", "list only notes of this `type`")
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, _ []string) error {
		notes, err := w.List(ctx, want)
		if err != nil {
			return err
		}
		if *limit > 0 {
			notes = notes[:min(len(notes), *limit)]
		}
		if len(notes) == 0 && !a.json {
			fmt.Fprintln(a.stderr, "There are no notes here.")
			a.suggestReach(w, want.Reach)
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
	var revision string
	cmd := &cobra.Command{
		Use: "read <note|folder>", Short: "Show a note, named by its id, address, path or title, or all in a folder", Args: cobra.ExactArgs(1),
		Example: "  git docmancer read 3f9c0a7e\n  git docmancer read --revision main~3 decisions/deploy-the-api-on-railway.md\n  git docmancer read decisions/",
	}
	scope := scopeFlags(cmd, "the `scope` to look in")
	cmd.Flags().StringVar(&revision, "revision", "", "read it as it was at this `commit` of the store")
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, args []string) (err error) {
		var item recall.Item
		reach := ops.Reach{Scope: scope()}
		switch {
		case strings.HasSuffix(args[0], "/"):
			err = fmt.Errorf("%w %q", recall.ErrNoNote, args[0])
		case revision == "":
			item, err = w.Read(ctx, reach, args[0])
		default:
			item, err = w.ReadAt(ctx, reach, args[0], revision)
		}
		if err == nil {
			return a.show(ctx, item, func(p *page) { p.whole(item) })
		} else if !errors.Is(err, recall.ErrNoNote) {
			return err
		}
		notes, folderErr := w.ReadFolder(ctx, reach, args[0], revision)
		if len(notes) == 0 {
			return cmp.Or(folderErr, err)
		}
		return a.show(ctx, map[string]any{"notes": notes}, func(p *page) {
			for i, note := range notes {
				if i > 0 {
					p.line()
				}
				p.whole(note)
			}
		})
	})
}

// scopeFlags adds --scope and --global, and returns the scope that they name, or "".
func scopeFlags(cmd *cobra.Command, usage string) func() string {
	scope := cmd.Flags().String("scope", "", usage+": global, project or team")
	global := cmd.Flags().Bool("global", false, "the same as --scope global")
	return func() string {
		if *global {
			return string(tree.GlobalScope)
		}
		return *scope
	}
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
		add("anchors", item.Anchors...)
		add("stale", item.Stale...)
		add("learned on", item.LearnedOn)
		add("conflicts", item.Conflicts...)
		add("supersedes", item.Supersedes...)
		add("key", item.Key)
		add("tags", strings.Join(item.Tags, ", "))
		add("path", item.Path)
		add("hash", item.ContentHash)
	} else {
		add("said by", strings.TrimSuffix(speaker(item), ","))
		add("source", item.Provenance[0].Path)
	}
	add("recorded", age(item.RecordedAt))
	add("address", item.Address)
	p.width = 0 // these are for copying
	p.table("", rows)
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
