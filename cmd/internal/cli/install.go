package cli

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"git-docmancer/cmd/internal/manual"
	"git-docmancer/cmd/internal/ops"
	"git-docmancer/journal"
	"git-docmancer/tree"
)

func (a *app) manualCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "manual [<prefix>]", Short: "Install the man pages and the completions", Args: cobra.MaximumNArgs(1),
		Long: "Install the man pages and the completions.\n\nThey go below the prefix, by default ~/.local. " +
			`"git docmancer --help" needs them, since Git then opens the man page.`,
		Example: "  git docmancer manual\n  git docmancer manual --yes /usr/local",
	}
	consent := consentFlags(cmd)
	cmd.Flags().BoolVar(&a.json, "json", false, "print JSON")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		prefix, files := tree.Untilde(cmp.Or(strings.Join(args, ""), "~/.local")), manual.Files((&app{}).rootCommand(""))
		what := journal.Count(len(files), "file") + " below " + oneLine(tree.Tilde(prefix)) + "/share"
		outcome := "Would write "
		if !consent.dryRun {
			if err := a.confirm(cmd.Context(), *consent, "Write "+what+"?"); err != nil {
				return err
			}
			if err := writeBelow(prefix, files); err != nil {
				return err
			}
			outcome = "Wrote "
		}
		result := map[string]any{"prefix": prefix, "files": slices.Sorted(maps.Keys(files)), "applied": !consent.dryRun}
		return a.show(cmd.Context(), result, func(p *page) { p.line(outcome, what, ".") })
	}
	return cmd
}

func writeBelow(dir string, files map[string]string) error {
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) completionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "completion (bash | zsh | fish)", Short: "Print a shell's completion", Hidden: true,
		ValidArgs: []string{"bash", "zsh", "fish"}, Args: cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: func(_ *cobra.Command, args []string) error {
			_, err := a.stdout.WriteString(manual.Completion(args[0]))
			return err
		},
	}
}

func (a *app) uninstallCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "uninstall", Short: "Take every trace out of your agents and projects", Args: cobra.NoArgs,
		Long: "Take every trace out of your agents and projects.\n\nHooks, skills, MCP entries, exported blocks, Git hooks and the merge driver go.\n" +
			"Your memory stays, and so do team notes and their instructions, which are the project's.",
		Example: "  git docmancer uninstall --dry-run",
	}
	consent := consentFlags(cmd)
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, _ []string) error {
		removal, err := w.PlanRemoval(ctx)
		if err != nil {
			return err
		}
		a.preview(*consent, func(p *page) {
			p.plan(removal.Plan)
			p.gitHooks(removal.Git)
		})
		outcome := "There is no trace."
		if removal.Size() > 0 && consent.dryRun {
			outcome = "This was a dry run: nothing was changed."
		} else if removal.Size() > 0 {
			if outcome, err = "Removed.", a.confirm(ctx, *consent, "Make these changes?"); err == nil {
				err = removal.Apply(ctx)
			}
		}
		if err != nil {
			return err
		}
		err = a.show(ctx, removal, func(p *page) {
			p.line(outcome)
			p.steps(removal.Steps)
		})
		if removal.Applied && !a.json {
			a.hint("your memory is still in %s, and your settings under docmancer.* in Git's configuration", tree.Tilde(string(w.Home)))
		}
		return cmp.Or(err, a.reportPlan(removal.Plan))
	})
}
