package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/harvest/collect"
	"git-docmancer/journal"
	"git-docmancer/tree"
	"git-docmancer/tree/library"
)

func (a *app) docsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "docs <command>", Short: "Search documents and code by their structure, apart from memory",
	}
	return group(cmd, a.docsAddCommand(), a.docsListCommand(), a.docsUpdateCommand(), a.docsRemoveCommand(), a.docsWatchCommand(),
		a.docsQueryCommand(), a.docsGrepCommand(), a.docsReadCommand(), a.docsFetchCommand())
}

// inLibrary is inWorkspace for its library, with a bar while that is read.
func (a *app) inLibrary(cmd *cobra.Command, run func(ctx context.Context, l ops.Library, args []string) error) *cobra.Command {
	var all bool
	if !slices.Contains([]string{"add", "remove", "fetch"}, cmd.Name()) {
		cmd.Flags().BoolVar(&all, "all-projects", false, "include the collections of every project")
	}
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, args []string) error {
		report, finish := a.progress("Reading")
		defer finish()
		return run(ctx, ops.Library{Workspace: w, AllProjects: all, Progress: report}, args)
	})
}

func allowPrivateFlag(cmd *cobra.Command, value *bool) {
	cmd.Flags().BoolVar(value, "allow-private", false, "let the URL's own host have a private address")
}

func (a *app) docsAddCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "add <file | folder | URL>...", Short: "Put documents into the library", Args: cobra.MinimumNArgs(1),
		Example: "  git docmancer docs add --scope project ./docs --exclude drafts\n  git docmancer docs add https://docs.example.com/guide/",
	}
	var c library.Collection
	var scope string
	cmd.Flags().StringVar(&c.Name, "name", "", "call the collection this `name`")
	cmd.Flags().StringVar(&scope, "scope", "global", "who sees it: every project (global), or this one (project)")
	cmd.Flags().StringArrayVar(&c.Include, "include", nil, "take only the paths that match a `pattern`")
	cmd.Flags().StringArrayVar(&c.Exclude, "exclude", nil, "leave out the paths that match a `pattern`")
	cmd.Flags().IntVar(&c.MaxPages, "max-pages", collect.DefaultPages, "fetch at most this many pages of a site; 1 for the page alone")
	allowPrivateFlag(cmd, &c.AllowPrivate)
	return a.inLibrary(cmd, func(ctx context.Context, l ops.Library, args []string) error {
		if c.Name != "" && len(args) > 1 {
			return ops.Usagef("--name takes one source")
		}
		var reports []collect.Report
		for _, c.Source = range args {
			report, err := l.Add(ctx, c, scope)
			if err != nil && (len(args) == 1 || ctx.Err() != nil) {
				return err
			} else if err != nil {
				report = collect.Report{Collection: c, Failure: err.Error()}
			}
			reports = append(reports, report)
		}
		return a.showReports(ctx, reports)
	})
}

// showReports prints what became of collections. One that failed makes the answer negative.
func (a *app) showReports(ctx context.Context, reports []collect.Report) error {
	err := a.show(ctx, map[string]any{"collections": reports}, func(p *page) {
		for _, r := range reports {
			if r.Failure != "" {
				continue
			}
			count := func(n int, what string) string {
				return map[bool]string{true: fmt.Sprint(n, " ", what)}[n > 0]
			}
			changes := joined(", ", count(r.Added, "new"), count(r.Updated, "changed"), count(r.Removed, "gone"), count(r.Skipped, "skipped"))
			if changes != "" {
				changes = " (" + changes + ")"
			}
			p.line(p.paint(bold, r.Name), ": ", journal.Count(r.Documents, "document"), changes)
		}
	})
	for _, r := range reports {
		if r.Failure != "" {
			a.say("error", red, oneLine(r.Failure))
			err = errNo
		} else if !a.json {
			a.warnOf(r.Problems, "git docmancer docs list "+r.Name)
		}
		if r.Stopped != "" {
			a.say("warning", yellow, fmt.Sprintf("%s has more pages; fetching stopped at the limit of %s", r.Name, r.Stopped))
			a.hint("\"git docmancer docs add\" takes --max-pages, --include and a longer prefix")
		}
	}
	return err
}

func (a *app) docsUpdateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "update [<collection>...]", Aliases: []string{"sync"}, Short: "Read what has changed in folders and sites", Example: "  git docmancer docs update",
	}
	return a.inLibrary(cmd, func(ctx context.Context, l ops.Library, args []string) error {
		reports, err := l.Update(ctx, args...)
		if err != nil {
			return err
		} else if len(reports) == 0 {
			a.suggestAdding()
		}
		return a.showReports(ctx, reports)
	})
}

func (a *app) suggestAdding() {
	a.hint("the library is empty here; \"git docmancer docs add\" takes a file, a folder or a URL")
}

func (a *app) docsWatchCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "watch [<collection>...]", Short: "Keep files and folders current, until Ctrl-C", Example: "  git docmancer docs watch"}
	return a.inLibrary(cmd, func(ctx context.Context, l ops.Library, args []string) error {
		l.Progress = nil
		told := map[string]string{}
		return l.Watch(ctx, func(reports []collect.Report) {
			reports = slices.DeleteFunc(reports, func(r collect.Report) bool {
				before, state := told[r.Name], fmt.Sprint(r.Skipped, r.Failure)
				told[r.Name] = state
				return r.Added+r.Updated+r.Removed == 0 && state == before
			})
			if len(reports) > 0 {
				_ = a.showReports(ctx, reports) // a folder that is gone may come back
			}
		}, args...)
	})
}

func (a *app) docsRemoveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "remove <collection>", Short: "Take a collection out of the library; its files stay", Args: cobra.ExactArgs(1), Example: "  git docmancer docs remove docs",
	}
	return a.inLibrary(cmd, func(ctx context.Context, l ops.Library, args []string) error {
		removed, err := l.Remove(ctx, args[0])
		if err != nil {
			return err
		}
		return a.show(ctx, map[string]any{"removed": removed}, func(p *page) { p.line("Removed ", p.paint(bold, removed.Name), " from the library.") })
	})
}

func (a *app) docsListCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "list [<collection>]", Short: "List the collections, or what one holds and has skipped", Args: cobra.MaximumNArgs(1), Example: "  git docmancer docs list",
	}
	return a.inLibrary(cmd, func(ctx context.Context, l ops.Library, args []string) error {
		if len(args) == 1 {
			return a.listContents(ctx, l, args[0])
		}
		holdings, err := l.List(ctx)
		if err != nil {
			return err
		} else if len(holdings) == 0 && !a.json {
			a.suggestAdding()
		}
		return a.show(ctx, map[string]any{"collections": holdings}, func(p *page) {
			var rows [][]string
			for _, h := range holdings {
				size := journal.Count(h.Documents, "document")
				if h.Skipped > 0 {
					size += fmt.Sprintf(", %d skipped", h.Skipped)
				}
				scope := map[bool]string{true: "global", false: "project"}[h.Project == ""]
				rows = append(rows, []string{p.paint(bold, h.Name), size, p.paint(dim, scope), p.paint(dim, age(h.Changed)), p.paint(plain, tree.Tilde(h.Source))})
			}
			p.table("", rows)
		})
	})
}

func (a *app) listContents(ctx context.Context, l ops.Library, name string) error {
	contents, err := l.Contents(ctx, name)
	if err != nil {
		return err
	}
	return a.show(ctx, contents, func(p *page) {
		for _, d := range contents.Documents {
			p.line(p.paint(plain, shortSource(l.Folder, d.Source)), "  ", p.paint(dim, d.Title))
		}
		for _, problem := range contents.Skipped {
			p.line(p.paint(yellow, "skipped"), " ", p.paint(plain, problem.Path+": "+problem.Cause))
		}
	})
}
