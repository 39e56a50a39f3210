package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"git-docmancer/cmd/internal/assistant"
	"git-docmancer/cmd/internal/ops"
	"git-docmancer/cmd/internal/provider"
	"git-docmancer/journal"
	"git-docmancer/tree"
)

// modelFlags are those of every command that may ask a model.
type modelFlags struct {
	preset      string
	showRequest bool
}

func (m *modelFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&m.preset, "provider", "", "ask the preset of this `name`, not the one for chat")
	cmd.Flags().BoolVar(&m.showRequest, "show-request", false, "print what would be sent to the model, and send nothing")
}

func (a *app) openAssistant(w *ops.Workspace, flags modelFlags) (assistant.Assistant, error) {
	helper, err := assistant.Open(w, flags.preset)
	if err != nil || !flags.showRequest {
		return helper, err
	} else if helper.Model == nil {
		return helper, provider.ErrNone
	}
	var mutex sync.Mutex
	helper.Model.Preview = func(url string, body []byte) {
		mutex.Lock()
		defer mutex.Unlock()
		var indented bytes.Buffer
		_ = json.Indent(&indented, body, "", "  ") // we wrote it
		fmt.Fprintln(a.stderr, "POST", url)
		fmt.Fprint(a.stdout, printable(indented.String()))
	}
	return helper, nil
}

// assisted is inWorkspace for a command that may ask a model.
func (a *app) assisted(cmd *cobra.Command, run func(ctx context.Context, helper assistant.Assistant, args []string) error) *cobra.Command {
	var flags modelFlags
	flags.addTo(cmd)
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, args []string) error {
		helper, err := a.openAssistant(w, flags)
		if err != nil {
			return err
		}
		return run(ctx, helper, args)
	})
}

// stream returns what prints a model's text as it comes, and what ends its last line.
func (a *app) stream() (write func(string), end func()) {
	isOpen := false
	write = func(text string) {
		if !a.json && text != "" {
			fmt.Fprint(a.stdout, printable(text))
			isOpen = !strings.HasSuffix(text, "\n")
		}
	}
	return write, func() {
		if isOpen {
			write("\n")
		}
	}
}

func (p *page) sources(sources assistant.Sources) {
	var rows [][]string
	for _, s := range sources {
		place := s.Path
		if place == "" {
			place = s.Address
		}
		rows = append(rows, []string{p.paint(yellow, fmt.Sprintf("[%d]", s.Number)), p.paint(plain, s.Title) + " " + p.paint(dim, joined(" · ", place, s.Date, strings.Join(s.Labels, ", ")))})
	}
	p.table("", rows)
}

func applyFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("apply", false, "approve the proposal without being asked")
}

// A settled action is one that the user has been asked about, where that is possible.
type settled struct {
	assistant.Action
	Applied bool `json:"applied"`
}

// settle shows an action's proposal, and asks about it once. With nobody to ask it stays a proposal.
func (a *app) settle(ctx context.Context, w *ops.Workspace, action assistant.Action, apply bool) (settled, error) {
	result := settled{Action: action}
	if action.Proposal == nil {
		if action.Known && !a.json {
			fmt.Fprintln(a.stderr, "Memory says so already.")
		}
		return result, nil
	}
	if !a.json {
		a.preview(consent{}, func(p *page) { p.proposal(*action.Proposal) })
	}
	switch {
	case apply:
	case a.json:
		return result, nil
	case !isTerminal(a.stdin):
		a.report("warning", yellow, tree.Hint(errors.New("nothing was changed: there is no terminal to ask on"),
			`add --apply, or run "git docmancer proposals approve `+action.Proposal.ID+`"`))
		return result, errNo
	case !a.agrees(ctx, "Apply it?"):
		_, err := w.Judge(context.WithoutCancel(ctx), action.Proposal.ID, false)
		if fmt.Fprintln(a.stderr, "Nothing was changed."); err == nil && ctx.Err() == nil {
			return result, errNo
		}
		return result, errors.Join(err, ctx.Err())
	}
	verdict, err := a.judge(ctx, w, action.Proposal.ID, true)
	if result.Applied = err == nil; result.Applied && !a.json {
		fmt.Fprintf(a.stderr, "Applied: %s\n", oneLine(verdict.Subject))
	}
	return result, err
}

// showSettled is settle for a command that does no more.
func (a *app) showSettled(ctx context.Context, w *ops.Workspace, action assistant.Action, apply bool) error {
	result, err := a.settle(ctx, w, action, apply)
	if err != nil {
		return err
	}
	return a.show(ctx, result, func(*page) {})
}

func (a *app) warnOfWithheld(reasons []string) {
	if len(reasons) > 0 {
		a.say("warning", yellow, fmt.Sprintf("left out %s of the model's: %s", journal.Count(len(reasons), "statement"), oneLine(reasons[0])))
	}
}
