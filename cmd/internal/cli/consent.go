package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"

	"strings"

	"golang.org/x/term"

	"github.com/spf13/cobra"

	"git-docmancer/tree"
)

// A consent is what the flags say about changing something outside the store.
type consent struct{ yes, dryRun bool }

const dryRunUsage = "show the changes, and make none"

func consentFlags(cmd *cobra.Command) *consent {
	c := &consent{}
	cmd.Flags().BoolVarP(&c.yes, "yes", "y", false, "do not ask")
	cmd.Flags().BoolVarP(&c.dryRun, "dry-run", "n", false, dryRunUsage)
	return c
}

// preview shows what is about to happen. With --json it is shown only ahead of
// a question, and beside it on stderr.
func (a *app) preview(c consent, draw func(*page)) {
	out := a.stdout
	if a.json {
		if out = a.stderr; c.yes || c.dryRun || !isTerminal(a.stdin) {
			return
		}
	}
	p := a.page(out)
	draw(p)
	fmt.Fprint(out, p.String())
}

// confirm returns nil if the user agrees, or has said --yes.
func (a *app) confirm(ctx context.Context, c consent, question string) error {
	if c.yes {
		return nil
	}
	if !isTerminal(a.stdin) {
		return tree.Hint(errors.New("nothing was changed: there is no terminal to ask on"), "add --yes to go ahead")
	}
	if a.agrees(ctx, question) || ctx.Err() != nil {
		return ctx.Err()
	}
	fmt.Fprintln(a.stderr, "Nothing was changed.")
	return errNo
}

func (a *app) agrees(ctx context.Context, question string) bool {
	word, _ := a.prompt(ctx, question+" [y/N]")
	return word == "y" || word == "yes"
}

// prompt asks at the terminal, and returns the answer in lower case. It fails at the end of the input.
func (a *app) prompt(ctx context.Context, question string) (string, error) {
	line, err := a.readLine(ctx, question)
	return strings.ToLower(line), err
}

func (a *app) readLine(ctx context.Context, question string) (string, error) {
	return a.await(ctx, question, func() (string, error) { return bufio.NewReader(a.stdin).ReadString('\n') }) // a terminal gives one line at a time
}

func (a *app) await(ctx context.Context, question string, readAnswer func() (string, error)) (string, error) {
	fmt.Fprint(a.stderr, question, " ")
	var line string
	read := make(chan error, 1)
	go func() { // a read cannot be interrupted
		var err error
		line, err = readAnswer()
		read <- err
	}()
	select {
	case <-ctx.Done():
		fmt.Fprintln(a.stderr)
		return "", ctx.Err()
	case err := <-read:
		return strings.TrimSpace(strings.ToValidUTF8(line, "\ufffd")), err
	}
}

// secret reads one from a pipe, or unseen from the terminal.
func (a *app) secret(ctx context.Context, question string) (string, error) {
	state, err := term.GetState(int(a.stdin.Fd()))
	if err != nil {
		text, err := readText(a.stdin)
		return strings.TrimSpace(text), err
	}
	defer func() { _ = term.Restore(int(a.stdin.Fd()), state); fmt.Fprintln(a.stderr) }() // after Ctrl-C too
	return a.await(ctx, question, func() (string, error) {
		data, err := term.ReadPassword(int(a.stdin.Fd()))
		return string(data), err
	})
}
