package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"git-docmancer/cmd/internal/ops"
)

func (a *app) exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "export --target <file> [<note>...]", Short: "Write notes into an agent's own memory or instruction file",
		Long: "Write notes into an agent's own memory or instruction file, for an agent without hooks.\n\n" +
			"They go into one marked block, which no harvest reads back. The file is backed up first.",
		Example: "  git docmancer export --target .windsurf/rules/memory.md 3f9c0a7e\n" +
			"  git docmancer export --target ~/.codex/AGENTS.md --text \"Answer in British English\"\n  git docmancer export --target AGENTS.md --replace",
	}
	export := a.exportFlags(cmd, consentFlags(cmd))
	return a.inWorkspace(cmd, export)
}

// exportFlags adds the flags of an export to a command, and returns what carries it out.
func (a *app) exportFlags(cmd *cobra.Command, c *consent) func(context.Context, *ops.Workspace, []string) error {
	var request ops.Export
	cmd.Flags().StringVar(&request.Target, "target", "", "write into this `file` of an agent's")
	cmd.Flags().StringArrayVar(&request.Texts, "text", nil, "write this `text` into the target")
	from := cmd.Flags().String("from", "", "write this `file`'s text into the target, or standard input's for -")
	cmd.Flags().BoolVar(&request.Replace, "replace", false, "take out what was exported to the target before")
	return func(ctx context.Context, w *ops.Workspace, notes []string) error {
		if request.Notes = notes; request.Target == "" {
			return ops.Usagef("name a file with --target")
		}
		if *from != "" {
			text, err := a.fileText(*from)
			if err != nil {
				return err
			}
			request.Texts = append(request.Texts, text)
		}
		plan, err := w.PlanExport(ctx, request)
		if err != nil {
			return err
		}
		return a.carryOut(ctx, plan, *c)
	}
}

// fileText reads a file that the user names, or stdin for "-".
func (a *app) fileText(name string) (string, error) {
	if name == "-" {
		return readText(a.stdin)
	}
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return readText(file)
}
