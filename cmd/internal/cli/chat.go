package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"git-docmancer/cmd/internal/assistant"
	"git-docmancer/cmd/internal/ops"
	"git-docmancer/journal"
)

// A chat is one run of the command.
type chat struct {
	*app
	helper       assistant.Assistant
	conversation *assistant.Conversation
}

const chatHelp = "/rewind N takes memory and the chat back to before turn N; /compact, /skills, /NAME for a skill, /quit"

func (a *app) chatCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "chat [<message>]", Short: "Talk with a model that can search memory, sessions and the library",
		Long: "Talk with a model that can search memory, sessions and the library.\n\n" +
			"With a message, or without a terminal, it takes one turn.\nIn a chat, " + chatHelp + ".",
		Example: "  git docmancer chat\n  git docmancer chat --continue \"And why not Fly?\"\n  git docmancer chat --resume 3f9c --rewind 2",
	}
	flags := cmd.Flags()
	resume := flags.String("resume", "", "go on with the conversation of this `id`")
	latest := flags.BoolP("continue", "c", false, "go on with the latest")
	temporary := flags.Bool("temporary", false, "save nothing, and propose nothing")
	list := flags.Bool("list", false, "list this project's conversations")
	show := flags.Bool("show", false, "print the conversation")
	remove := flags.Bool("delete", false, "delete the conversation")
	rewind := flags.Int("rewind", 0, "put memory and the conversation back to before this `turn`")
	consent := consentFlags(cmd)
	cmd.MarkFlagsMutuallyExclusive("resume", "continue", "temporary", "list")
	cmd.MarkFlagsMutuallyExclusive("show", "delete", "rewind", "list")
	return a.assisted(cmd, func(ctx context.Context, helper assistant.Assistant, args []string) (err error) {
		c := chat{a, helper, assistant.NewConversation(*temporary)}
		if *resume != "" || *latest {
			c.conversation, err = helper.Conversation(*resume)
		} else if *show || *remove || flags.Changed("rewind") {
			err = ops.Usagef("say which conversation, with --resume or --continue")
		}
		switch {
		case err != nil:
			return err
		case *list:
			return c.list(ctx)
		case flags.Changed("rewind"):
			return c.rewind(ctx, *rewind, *consent)
		case consent.dryRun || consent.yes:
			return ops.Usagef("--dry-run and --yes go with --rewind")
		case *remove:
			return helper.Delete(c.conversation)
		case *show:
			return a.show(ctx, c.conversation.Visible(), func(p *page) { p.conversation(c.conversation) })
		case len(args) == 0 && isTerminal(a.stdin) && !a.json:
			return c.converse(ctx)
		}
		text, err := a.text(args)
		if err != nil {
			return err
		}
		return c.turn(ctx, text)
	})
}

func (c chat) list(ctx context.Context) error {
	headings, problems := c.helper.Headings()
	c.warn(problems)
	return c.show(ctx, map[string]any{"conversations": headings}, func(p *page) {
		var rows [][]string
		for _, h := range headings {
			rows = append(rows, []string{p.paint(yellow, h.ID), age(h.Updated), journal.Count(h.Turns, "turn"), p.paint(plain, h.Title)})
		}
		p.table("", rows)
	})
}

func (p *page) conversation(c *assistant.Conversation) {
	for i, turn := range c.Turns {
		p.block(p.paint(yellow, fmt.Sprint(i+1, ">"))+" ", bold, turn.Said)
		p.block("", plain, joined("\n", turn.Answer, turn.Failure))
		p.sources(turn.Sources)
		p.line()
	}
}

func (c chat) converse(ctx context.Context) error {
	c.preview(consent{}, func(p *page) { p.conversation(c.conversation) })
	if c.hint(chatHelp); c.helper.Model == nil {
		c.hint("no provider is set, so each message is a search")
	}
	for {
		line, err := c.readLine(ctx, c.page(c.stderr).paint(yellow, fmt.Sprint(len(c.conversation.Turns)+1, ">")))
		if errors.Is(err, io.EOF) || line == "/quit" || line == "/exit" {
			return nil
		} else if err != nil {
			return err
		}
		if err := c.take(ctx, line); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil && !errors.Is(err, errNo) {
			c.fail(err)
		}
	}
}

func (c chat) take(ctx context.Context, line string) error {
	switch command, argument, _ := strings.Cut(line, " "); command {
	case "":
		return nil
	case "/rewind":
		number, err := strconv.Atoi(argument)
		if err != nil {
			number = len(c.conversation.Turns)
		}
		return c.rewind(ctx, number, consent{})
	case "/compact":
		return c.helper.Compact(ctx, c.conversation)
	case "/skills":
		skills, problems := c.helper.Skills()
		c.warn(problems)
		return c.show(ctx, nil, func(p *page) {
			for _, s := range skills {
				p.table("", [][]string{{p.paint(bold, "/"+s.Name), p.paint(plain, s.Description)}})
			}
		})
	}
	return c.turn(ctx, line)
}

func (c chat) turn(ctx context.Context, text string) error {
	write, end := c.stream()
	turn, err := c.helper.Say(ctx, c.conversation, text, assistant.Listener{Text: write, Step: func(step assistant.Step) {
		if end(); !c.json {
			fmt.Fprintln(c.stderr, c.page(c.stderr).paint(dim, joined(" · ", step.Tool, step.Input, step.Outcome)))
		}
	}})
	if end(); err != nil {
		return err
	}
	turn.Messages = nil
	result := struct {
		Conversation string `json:"conversation"`
		assistant.Turn
	}{c.conversation.ID, turn}
	err = c.show(ctx, result, func(p *page) {
		for _, choice := range turn.Choices {
			p.block("  - ", plain, oneLine(choice))
		}
		if p.sources(turn.Sources); turn.Answer == "" && len(turn.Sources)+len(turn.Proposals) == 0 {
			p.line("Memory holds nothing on that.")
		}
	})
	for _, fault := range turn.Faults {
		c.say("warning", yellow, "a statement is not borne out: "+oneLine(fault))
	}
	for _, id := range turn.Proposals {
		err = errors.Join(err, c.offer(ctx, id))
	}
	return err
}

// offer asks about a proposal, where there is someone to ask.
func (c chat) offer(ctx context.Context, id string) error {
	if c.json || !isTerminal(c.stdin) {
		c.hint("\"git docmancer proposals show %s\" shows what it proposes", id)
		return nil
	}
	proposal, err := c.helper.Proposal(ctx, id)
	if err == nil {
		_, err = c.settle(ctx, c.helper.Workspace, assistant.Action{Proposal: &proposal}, false)
	}
	return err
}

func (c chat) rewind(ctx context.Context, number int, agreed consent) error {
	done, err := c.helper.Rewind(ctx, c.conversation, number, true)
	if err != nil {
		return err
	}
	if c.preview(agreed, func(p *page) { p.noteChanges(done.Changes) }); agreed.dryRun {
		return c.show(ctx, done, func(p *page) { p.line("This was a dry run: nothing was changed.") })
	}
	if err = c.confirm(ctx, agreed, fmt.Sprintf("Go back to before turn %d?", number)); err == nil {
		done, err = c.helper.Rewind(ctx, c.conversation, number, false)
	}
	if err != nil {
		return err
	}
	c.warn(done.Kept)
	return c.show(ctx, done, func(p *page) { p.line(fmt.Sprintf("Memory is as it was before turn %d.", number)) })
}
