package cli

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"git-docmancer/cmd/internal/manual"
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
