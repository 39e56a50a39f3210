package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"git-docmancer/cmd/internal/assistant"
	"git-docmancer/cmd/internal/ops"
	"git-docmancer/journal"
)

func (a *app) contextCommand() *cobra.Command {
	show := &cobra.Command{Use: "show [<revision>]", Short: "Print the digest as Markdown", Args: cobra.MaximumNArgs(1), Example: "  git docmancer context show"}
	diff := &cobra.Command{Use: "diff [<from> [<to>]]", Aliases: []string{"compare"}, Short: "Compare two revisions", Args: cobra.MaximumNArgs(2), Example: "  git docmancer context diff"}
	rollback := &cobra.Command{Use: "rollback <revision>", Short: "Make an earlier revision the newest", Args: cobra.ExactArgs(1), Example: "  git docmancer context rollback 2"}
	list := &cobra.Command{Use: "list", Short: "List the revisions", Args: cobra.NoArgs, Example: "  git docmancer context list"}
	return group(&cobra.Command{Use: "context <command>", Short: "Keep a digest of the notes, by topic"},
		a.contextRefreshCommand(), a.contextAdoptCommand(), a.onRevisions(list, a.listRevisions),
		a.onRevisions(show, func(ctx context.Context, helper assistant.Assistant, revisions [2]int) error {
			digest, err := helper.Digest(ctx, revisions[0])
			if err != nil {
				return err
			}
			return a.show(ctx, digest, func(p *page) { p.block("", plain, strings.TrimSpace(digest.String())) })
		}),
		a.onRevisions(diff, func(ctx context.Context, helper assistant.Assistant, revisions [2]int) error {
			patch, err := helper.Compare(ctx, revisions[0], revisions[1])
			if err != nil {
				return err
			}
			return a.show(ctx, map[string]string{"diff": patch}, func(p *page) { p.hunks(patch) })
		}),
		a.onRevisions(rollback, func(ctx context.Context, helper assistant.Assistant, revisions [2]int) error {
			digest, err := helper.RollBack(ctx, revisions[0])
			if err != nil {
				return err
			}
			return a.show(ctx, digest, func(p *page) { p.line(p.revision(digest)...) })
		}))
}

// onRevisions runs a command whose arguments are numbers of revisions. One that is not given is 0.
func (a *app) onRevisions(cmd *cobra.Command, run func(context.Context, assistant.Assistant, [2]int) error) *cobra.Command {
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, args []string) error {
		var revisions [2]int
		for i, arg := range args {
			if revisions[i], _ = strconv.Atoi(arg); revisions[i] < 1 {
				return ops.Usagef("%q is not the number of a revision", arg)
			}
		}
		return run(ctx, assistant.Assistant{Workspace: w}, revisions)
	})
}

func (a *app) listRevisions(ctx context.Context, helper assistant.Assistant, _ [2]int) error {
	digests := []assistant.Digest{}
	for _, number := range helper.Revisions() {
		if digest, err := helper.Digest(ctx, number); err != nil {
			a.report("warning", yellow, err)
		} else {
			digests = append(digests, digest)
		}
	}
	return a.show(ctx, map[string]any{"revisions": digests}, func(p *page) {
		for _, digest := range digests {
			p.line(p.revision(digest)...)
		}
	})
}

func (p *page) revision(d assistant.Digest) []string {
	restores := ""
	if d.Restores > 0 {
		restores = fmt.Sprint("as revision ", d.Restores)
	}
	return []string{p.paint(yellow, fmt.Sprint("Revision ", d.Revision)), " ", joined(", ", journal.Count(len(d.Topics), "topic"), restores, age(d.Time))}
}

func (a *app) contextRefreshCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "refresh", Short: "Write the topics whose notes have changed", Args: cobra.NoArgs, Example: "  git docmancer context refresh --dry-run"}
	dryRun := cmd.Flags().BoolP("dry-run", "n", false, "show which topics would be written, and ask no model")
	full := cmd.Flags().Bool("full", false, "write every topic again")
	noModel := cmd.Flags().Bool("no-model", false, "list the notes, though a provider is set")
	return a.assisted(cmd, func(ctx context.Context, helper assistant.Assistant, _ []string) error {
		if *noModel {
			helper.Model = nil
		}
		finish := a.busy("Writing the digest")
		digest, changed, err := helper.Refresh(ctx, *full, *dryRun)
		if finish(); err != nil {
			return err
		}
		result := struct {
			assistant.Digest
			Changed bool `json:"changed"`
			DryRun  bool `json:"dry_run,omitempty"`
		}{digest, changed, *dryRun}
		return a.show(ctx, result, func(p *page) {
			p.topics(digest.Topics, *dryRun)
			if !changed {
				p.line("Nothing has changed.")
			} else if !*dryRun {
				p.line(p.revision(digest)...)
			}
		})
	})
}

func (p *page) topics(topics []assistant.Topic, dryRun bool) {
	var rows [][]string
	for _, t := range topics {
		state := p.paint(green, "written")
		switch {
		case t.Reused:
			state = p.paint(dim, "unchanged")
		case dryRun:
			state = "to write"
		case t.Fallback != "":
			state = p.paint(red, "listed without the model: "+t.Fallback)
		}
		rows = append(rows, []string{p.paint(yellow, t.ID), p.paint(bold, t.Title), journal.Count(len(t.Notes), "note"), state})
	}
	p.table("", rows)
}

func (a *app) contextAdoptCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "adopt <topic>", Short: "Propose a topic as a note", Args: cobra.ExactArgs(1), Example: `  git docmancer context adopt "Project decisions"`}
	path := cmd.Flags().String("path", "", "where the note goes")
	apply := applyFlag(cmd)
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, args []string) error {
		action, err := assistant.Assistant{Workspace: w}.Adopt(ctx, args[0], *path)
		if err != nil {
			return err
		}
		return a.showSettled(ctx, w, action, *apply)
	})
}
