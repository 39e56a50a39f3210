// Package cli is the command line. Data goes to stdout, and messages to stderr.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/cmd/internal/provider"
	"git-docmancer/tree/markdown"
)

// Git's exit codes.
const (
	exitNo          = 1 // a negative answer
	exitFatal       = 128
	exitUsage       = 129
	exitInterrupted = 130
)

// errNo ends a command whose output has said what is wrong.
var errNo = errors.New("negative answer")

// An app is one run of the command line.
type app struct {
	stdin          *os.File
	stdout, stderr *os.File

	// The flags that mean the same in every command.
	json    bool
	project string
	color   string

	configuredColor string // Git's setting, once a workspace is open
	running         bool   // whether the arguments have been accepted
}

// Main runs a command, and returns its exit code.
func Main(args []string) int {
	a := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	if len(args) > 1 && args[0] == "hook" && !strings.HasPrefix(args[1], "-") { // no mistake in its arguments may block a prompt
		a.hook(args[1:])
		return 0
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	root := a.rootCommand(strings.Join(args[:min(len(args), 1)], ""))
	if cmd, _, err := root.Find(args); err == nil {
		addNegations(cmd)
	}
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	_, isUsage := errors.AsType[ops.UsageError](err)
	switch {
	case err == nil, errors.Is(err, provider.ErrNotSent):
		return 0
	case errors.Is(err, errNo):
		return exitNo
	case ctx.Err() != nil:
		return exitInterrupted
	}
	a.fail(err)
	if a.running && !isUsage {
		return exitFatal
	}
	fmt.Fprintf(a.stderr, "usage: %s\n", cmd.UseLine())
	a.hint("%q says more", cmd.CommandPath()+" -h")
	return exitUsage
}

// rootCommand has every command, or only the one of that name, since building them all would slow each start.
func (a *app) rootCommand(only string) *cobra.Command {
	root := &cobra.Command{
		Use:         "git-docmancer <command>",
		Annotations: map[string]string{cobra.CommandDisplayNameAnnotation: "git docmancer"},
		Short:       "One Git memory for all your coding agents",
		Long: "One Git memory for all your coding agents.\n\nIt finds what they know, keeps it as Markdown in one local Git repository,\n" +
			"and gives each agent the little that it lacks.",
		Example: "  git docmancer setup\n  git docmancer ask \"Why did we choose Railway?\"",
		Version: cmp.Or(version(), "(devel)"),

		SilenceErrors: true, SilenceUsage: true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
		PersistentPreRunE: func(*cobra.Command, []string) error {
			if a.color != "" && a.color != "auto" && a.color != "always" && a.color != "never" {
				return ops.Usagef("--color takes always, never or auto")
			}
			a.running = true
			return nil
		},
	}
	root.PersistentFlags().StringVar(&a.color, "color", "", "colour the output: always, never or auto")
	root.PersistentFlags().Lookup("color").NoOptDefVal = "always"
	groups := a.commands()
	for _, group := range groups {
		if build := group.commands[only]; build != nil {
			root.AddCommand(build())
			return root
		}
	}
	for _, group := range groups {
		if group.title != "" {
			root.AddGroup(&cobra.Group{ID: group.title, Title: group.title + ":"})
		}
		for _, build := range group.commands {
			cmd := build()
			cmd.GroupID = group.title
			root.AddCommand(cmd)
		}
	}
	root.AddCommand(a.pythonCommands()...)
	return root
}

// group makes a command of others, with the first example of each.
func group(cmd *cobra.Command, commands ...*cobra.Command) *cobra.Command {
	var names []string
	for _, sub := range commands {
		example, _, _ := strings.Cut(sub.Example, "\n")
		names, cmd.Example = append(names, sub.Name()), joined("\n", cmd.Example, example)
	}
	cmd.Args, cmd.RunE = cobra.NoArgs, func(*cobra.Command, []string) error { return ops.Usagef("say one of %s", strings.Join(names, ", ")) }
	cmd.AddCommand(commands...)
	return cmd
}

// inWorkspace gives a command the flags --json and --project, and runs it in that project.
func (a *app) inWorkspace(cmd *cobra.Command, run func(ctx context.Context, w *ops.Workspace, args []string) error) *cobra.Command {
	cmd.Flags().BoolVar(&a.json, "json", false, "print JSON")
	if cmd.Flags().Lookup("project") == nil {
		cmd.Flags().StringVar(&a.project, "project", "", "act in this project's `folder`, not the working folder")
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		w, err := ops.Open(cmd.Context(), a.project)
		if err != nil {
			return err
		}
		a.configuredColor = w.Color
		return run(cmd.Context(), w, args)
	}
	return cmd
}

// maxInput is the most that is read from stdin, in bytes.
const maxInput = 4 << 20

// text returns a command's words, or stdin for "-" and where there are none but a pipe.
func (a *app) text(args []string) (string, error) {
	if len(args) > 1 || len(args) == 1 && args[0] != "-" || len(args) == 0 && isTerminal(a.stdin) {
		return strings.ToValidUTF8(strings.Join(args, " "), "\ufffd"), nil
	}
	return readText(a.stdin)
}

func readText(input io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(input, maxInput+1))
	if err != nil {
		return "", err
	}
	if len(data) > maxInput {
		return "", fmt.Errorf("the input is larger than %d MiB", maxInput>>20)
	}
	text, err := markdown.Decode(data)
	if err != nil {
		return "", fmt.Errorf("the input %w", err)
	}
	return text, nil
}
