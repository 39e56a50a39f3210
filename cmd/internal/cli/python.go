package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"git-docmancer/tree"
)

// pythonCommands are the names that commands had in the Python docmancer 0.6.
func (a *app) pythonCommands() []*cobra.Command {
	renamed := func(name string, cmd *cobra.Command) *cobra.Command {
		_, arguments, _ := strings.Cut(cmd.Use, " ")
		cmd.Use = name + " " + arguments
		return cmd
	}
	add, query := renamed("add", a.rememberCommand()), renamed("query", a.askCommand())
	_ = add.Flags().Set("scope", string(tree.GlobalScope)) // its default
	memory := &cobra.Command{Use: "memory <command>", Short: "The commands of the Python docmancer 0.6", Hidden: true}
	memory.AddCommand(add, query, a.evalCommand(), a.listCommand(), renamed("show", a.readCommand()), a.forgetCommand(), a.promoteCommand(), renamed("sync", a.harvestCommand()), a.statusCommand())
	install, remove := a.agentInstallCommand(), a.agentRemoveCommand()
	install.Hidden, remove.Hidden = true, true
	return []*cobra.Command{memory, install, remove}
}

// acceptFlags lets a command take flags of the Python docmancer's that change nothing here.
func acceptFlags(cmd *cobra.Command, switches []string, valued ...string) {
	for _, name := range switches {
		cmd.Flags().Bool(name, false, "")
		_ = cmd.Flags().MarkHidden(name)
	}
	for _, name := range valued {
		cmd.Flags().String(name, "", "")
		_ = cmd.Flags().MarkHidden(name)
	}
}
