package cli

import (
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/hooks"
)

func (a *app) hookCommand() *cobra.Command {
	return &cobra.Command{
		Use: "hook <agent> [<event>]", Short: "Answer an agent's hook; agents run this", Args: cobra.MinimumNArgs(1),
		Long: "Answer an agent's hook; agents run this.\n\nIt reads the agent's event on stdin, prints the agent's reply, and always exits 0.\n" +
			"The event is start, prompt, compact, stop or end, and by default the one that stdin names.",
		Example: `  echo '{"cwd": "'"$PWD"'", "prompt": "Where do we deploy?"}' | git docmancer hook claude-code prompt`,
		Run:     func(_ *cobra.Command, args []string) { a.hook(args) },
	}
}

func (a *app) hook(args []string) {
	signal.Ignore(syscall.SIGPIPE)
	args = append(args, "")
	if err := hooks.Handle(hooks.Call{Agent: args[0], Event: args[1], Stdin: a.stdin, Stdout: a.stdout, Detach: ops.Detach}); err != nil {
		a.fail(err)
	}
}

func (a *app) workerCommand() *cobra.Command {
	return &cobra.Command{
		Use: hooks.WorkerCommand + " <home>", Short: "Do the harvests and index refreshes that were asked for", Hidden: true, Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return hooks.Work(cmd.Context(), args[0]) },
	}
}
