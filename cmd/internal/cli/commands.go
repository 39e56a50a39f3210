package cli

import (
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
)

type commandGroup struct {
	title    string
	commands map[string]func() *cobra.Command
}

func (a *app) commands() []commandGroup {
	return []commandGroup{
		{"Start", map[string]func() *cobra.Command{
			"setup": a.setupCommand, "harvest": a.harvestCommand, "status": a.statusCommand, "doctor": a.doctorCommand, "web": a.webCommand,
		}},
		{"Recall", map[string]func() *cobra.Command{
			"ask": a.askCommand, "list": a.listCommand, "read": a.readCommand, "common": a.commonCommand, "timeline": a.timelineCommand,
			"delivery": a.deliveryCommand,
		}},
		{"Curate", map[string]func() *cobra.Command{
			"remember": a.rememberCommand, "write": a.writeCommand, "edit": a.editCommand, "move": a.moveCommand, "duplicate": a.duplicateCommand,
			"confirm": a.confirmCommand, "mute": a.muteCommand, "forget": a.forgetCommand, "restore": a.restoreCommand, "undo": a.undoCommand,
			"import": a.importCommand, "conflicts": a.conflictsCommand, "resolve": a.resolveCommand, "proposals": a.proposalsCommand,
		}},
		{"Share", map[string]func() *cobra.Command{
			"promote": a.promoteCommand, "check": a.checkCommand, "sync": a.syncCommand, "backup": a.backupCommand, "export": a.exportCommand,
		}},
		{"Sessions", map[string]func() *cobra.Command{
			"sessions": a.sessionsCommand, "candidates": a.candidatesCommand, "capsule": a.capsuleCommand, "posture": a.postureCommand, "diary": a.diaryCommand,
		}},
		{"Connect", map[string]func() *cobra.Command{
			"agent": a.agentCommand, "hooks": a.hooksCommand, "mcp": a.mcpCommand, "hook": a.hookCommand, "providers": a.providersCommand,
			"auth": a.authCommand, "uninstall": a.uninstallCommand,
		}},
		{"More", map[string]func() *cobra.Command{
			"docs": a.docsCommand, "chat": a.chatCommand, "librarian": a.librarianCommand, "context": a.contextCommand, "brief": a.briefCommand,
			"models": a.modelsCommand, "eval": a.evalCommand, "manual": a.manualCommand,
		}},
		{"", map[string]func() *cobra.Command{
			"worker": a.workerCommand, "cloud": a.cloudCommand, "completion": a.completionCommand, "version": a.versionCommand,
		}},
	}
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version", Args: cobra.NoArgs, Example: "  git docmancer version",
		Run: func(cmd *cobra.Command, _ []string) {
			fmt.Fprintln(a.stdout, "git docmancer version", cmd.Root().Version)
		},
	}
}

// release is set by the Makefile.
var release string

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && release == "" {
		return strings.TrimPrefix(info.Main.Version, "v")
	}
	return release
}
