package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/spf13/cobra"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/git"
	"git-docmancer/hooks/connect"
	"git-docmancer/tree"
	"git-docmancer/tree/sessions"
)

func (a *app) capsuleCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "capsule --session <session>", Short: "Sum a session up for another session, agent or person", Args: cobra.MaximumNArgs(1),
		Example: "  git docmancer capsule --session 3f9c0a7e --output handoff.md\n  git docmancer capsule --session 3f9c0a7e --topic migrations --to codex",
	}
	var narrowing sessions.Narrowing
	flags, consent := cmd.Flags(), consentFlags(cmd)
	name := flags.String("session", "", "the session's `id`, or its start")
	output := flags.StringP("output", "o", "", "write it to this `file`")
	to := flags.String("to", "", "print the command that starts this `agent` with it")
	flags.StringVar(&narrowing.Topic, "topic", "", "keep to the exchanges that have these `words`")
	flags.StringVar(&narrowing.Turns, "turns", "", "keep to the turns with these `numbers`, such as 1-4,20-")
	flags.IntVar(&narrowing.Budget, "token-budget", sessions.DefaultBudget, "keep it within this many tokens")
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, args []string) (err error) {
		if (*name == "") == (len(args) == 0) {
			return ops.Usagef("name one session")
		}
		result := struct {
			ops.Capsule
			File    string `json:"file,omitempty"`
			Command string `json:"command,omitempty"`
		}{}
		if result.Capsule, err = w.Capsule(ctx, *name+joined("", args...), narrowing); err != nil {
			return err
		}
		source := []string{"git", "docmancer", "capsule", "--session", result.Session}
		for _, flag := range [][2]string{{"--topic", narrowing.Topic}, {"--turns", narrowing.Turns}} {
			if flag[1] != "" {
				source = append(source, flag[0]+"="+flag[1])
			}
		}
		if narrowing.Budget != sessions.DefaultBudget {
			source = append(source, "--token-budget", strconv.Itoa(narrowing.Budget))
		}
		if *output != "" && *output != "-" {
			result.File, err = filepath.Abs(*output)
			source = []string{"cat", result.File}
		}
		if *to != "" && err == nil {
			result.Command, err = connect.Start(*to, result.Folder, source...)
		}
		if result.File != "" && err == nil {
			err = a.writeOutput(ctx, result.File, result.Text, *consent)
		}
		if err != nil {
			return err
		}
		return a.show(ctx, result, func(p *page) {
			if result.Command != "" {
				p.line(printable(result.Command))
			} else if result.File == "" || consent.dryRun {
				p.WriteString(result.Text)
			}
		})
	})
}

// writeOutput writes a file that the user has named, and asks before it replaces another.
func (a *app) writeOutput(ctx context.Context, path, text string, c consent) error {
	if c.dryRun {
		return nil
	}
	switch info, err := os.Lstat(path); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file", tree.Tilde(path))
	case !c.yes && !isTerminal(a.stdin):
		return tree.Hint(fmt.Errorf("%s exists", tree.Tilde(path)), "add --yes to replace it")
	default:
		if err := a.confirm(ctx, c, "Replace "+oneLine(tree.Tilde(path))+"?"); err != nil {
			return err
		}
	}
	if err := git.WriteFile(path, []byte(text)); err != nil {
		return err
	}
	fmt.Fprintln(a.stderr, "Wrote", oneLine(tree.Tilde(path))+".")
	return nil
}
