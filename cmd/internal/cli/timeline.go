package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/journal"
)

func (a *app) timelineCommand() *cobra.Command {
	var history ops.History
	cmd := &cobra.Command{
		Use: "timeline [<note>]", Short: "Show how the notes came to be, newest first", Args: cobra.MaximumNArgs(1),
		Example: "  git docmancer timeline\n  git docmancer timeline 3f9c0a7e",
	}
	cmd.Flags().BoolVar(&history.AllProjects, "all-projects", false, "look in every project")
	cmd.Flags().StringVar(&history.Note, "file-id", "", "show only the changes to the note with this `id`")
	cmd.Flags().StringVar(&history.Operation, "operation", "", "show only one `kind` of change: such as harvest, remember, create, edit, move or delete")
	cmd.Flags().IntVar(&history.Limit, "limit", 50, "show at most this many entries; 0 for all")
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, args []string) error {
		if len(args) > 0 {
			history.Note = args[0]
		}
		events, err := w.Timeline(ctx, history)
		if err != nil {
			return err
		}
		return a.show(ctx, events, func(p *page) {
			for i, event := range events {
				if i > 0 {
					p.line()
				}
				p.event(event)
			}
		})
	})
}

func (p *page) event(event journal.Event) {
	p.line(p.paint(yellow, event.Revision.Short()), " ", p.paint(bold, event.Subject), " ",
		p.paint(dim, "· "+cmp.Or(event.Agent, event.Author)+" · "+age(event.Time)))
	p.noteChanges(event.Changes)
}

func (p *page) noteChanges(changes []journal.NoteChange) {
	const shown = 8
	marks := map[string]string{"create": p.paint(green, "+"), "delete": p.paint(red, "-"), "edit": p.paint(cyan, "~"), "move": p.paint(cyan, ">")}
	for _, change := range changes[:min(len(changes), shown)] {
		p.table("  ", [][]string{{cmp.Or(marks[change.Operation], " ") + " " + p.paint(dim, change.ID[:min(len(change.ID), 8)]) + " " + p.paint(plain, change.Title)}})
	}
	if len(changes) > shown {
		p.line("  ", p.paint(dim, "and "+journal.Count(len(changes)-shown, "more note")))
	}
}
