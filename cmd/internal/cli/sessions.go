package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/journal"
	"git-docmancer/tree"
	"git-docmancer/tree/evidence"
	"git-docmancer/tree/sessions"
)

func (a *app) sessionsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "sessions", Short: "List your agents' sessions, with their subagents and forks", Args: cobra.NoArgs,
		Example: "  git docmancer sessions\n  git docmancer sessions --all-projects --agent codex\n  git docmancer sessions show 3f9c0a7e",
	}
	var want ops.SessionListing
	cmd.Flags().BoolVar(&want.AllProjects, "all-projects", false, "look in every project")
	cmd.Flags().StringVar(&want.Agent, "agent", "", "list only this `agent`'s")
	cmd.Flags().IntVar(&want.Limit, "limit", 0, "list at most this many for each project")
	cmd.AddCommand(a.sessionShowCommand(), a.sessionResumeCommand("resume", "takes a session up"), a.sessionResumeCommand("fork", "goes on with a copy of a session"))
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, _ []string) error {
		primaries, omitted, err := w.Sessions(ctx, want)
		if err != nil {
			return err
		}
		err = a.show(ctx, map[string]any{"sessions": primaries, "omitted": omitted}, func(p *page) { p.sessions(primaries) })
		if len(primaries) == 0 && !a.json {
			fmt.Fprintln(a.stderr, "No session is known here.")
			a.suggestReach(w, ops.Reach{AllProjects: want.AllProjects})
		}
		return err
	})
}

func (p *page) sessions(primaries []sessions.Summary) {
	var rows [][]string
	row := func(s sessions.Summary, kind string) {
		facts := joined(" · ", s.Branch, countOf(s.Prompts, "prompt"), countOf(s.Compactions, "compaction"), expiry(s))
		rows = append(rows, []string{
			p.paint(yellow, s.ShortID()), p.paint(plain, cmp.Or(kind, s.Agent)), p.paint(dim, age(s.Ended)), p.paint(plain, s.Title) + " " + p.paint(dim, facts),
		})
	}
	for i, s := range primaries {
		row(s, "")
		for _, fork := range s.Forks {
			row(fork, "└ fork")
		}
		for _, subagent := range s.Subagents {
			row(subagent, "└ "+cmp.Or(subagent.Subagent, "subagent"))
		}
		if isLast := i == len(primaries)-1; isLast || primaries[i+1].ProjectID != s.ProjectID {
			p.line(p.paint(bold, cmp.Or(s.Project, tree.Tilde(s.Folder))))
			if p.table("  ", rows); !isLast {
				p.line()
			}
			rows = nil
		}
	}
}

// expiry says what is becoming of a session's source, if that is soon or has happened.
func expiry(s sessions.Summary) string {
	switch left := time.Until(s.Expires); {
	case s.Machine != "":
		return "on " + s.Machine
	case s.Expired:
		return "source gone"
	case !s.Expires.IsZero() && left < ops.Soon:
		return "expires in " + journal.Count(max(int(left.Hours()/24), 0)+1, "day")
	}
	return ""
}

func (a *app) sessionShowCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "show <session>", Short: "Read a session, also after its agent has deleted it", Args: cobra.ExactArgs(1),
		Example: "  git docmancer sessions show 3f9c0a7e\n  git docmancer sessions show --search Railway 3f9c0a7e\n  git docmancer sessions show --turns 1-4,20- 3f9c0a7e",
	}
	search := cmd.Flags().String("search", "", "show only the turns that have these `words`")
	turns := cmd.Flags().String("turns", "", "show only the turns with these `numbers`")
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, args []string) error {
		reading, err := w.ReadSession(ctx, args[0], *turns, *search)
		if err != nil {
			return err
		}
		if len(reading.Turns) == 0 && !a.json {
			defer fmt.Fprintln(a.stderr, "No turn has those words.")
		}
		return a.show(ctx, reading, func(p *page) { p.reading(reading) })
	})
}

func (p *page) reading(r ops.Reading) {
	const layout, shownFiles = "2 Jan 2006 15:04", 8
	s := r.Session
	p.line(p.paint(bold, s.Title))
	var tools []string
	for _, name := range s.ByUse() {
		tools = append(tools, fmt.Sprintf("%s %d", name, s.Tools[name]))
	}
	var files []string
	for _, file := range s.Files[:min(len(s.Files), shownFiles)] {
		files = append(files, tree.Tilde(file))
	}
	when, tokens := "", ""
	if !s.Ended.IsZero() {
		when = s.Started.Local().Format(layout) + " to " + s.Ended.Local().Format(layout)
	}
	if s.Tokens != (evidence.Tokens{}) {
		tokens = fmt.Sprintf("%d in, %d out, %d from the cache", s.Tokens.Input+s.Tokens.CacheWrite, s.Tokens.Output, s.Tokens.CacheRead)
	}
	for _, fact := range [][2]string{
		{"session", joined(" · ", s.Agent, s.ID, expiry(s))}, {"project", joined(" · ", s.Project, s.Branch)}, {"parent", s.Parent}, {"fork of", s.ForkOf},
		{"time", when}, {"turns", joined(", ", fmt.Sprint(s.Turns), countOf(s.Compactions, "compaction"))},
		{"models", strings.Join(s.Models, ", ")}, {"tokens", tokens}, {"tools", strings.Join(tools, ", ")},
		{"files", joined(", ", strings.Join(files, ", "), countOf(max(len(s.Files)-shownFiles, 0), "more file"))},
	} {
		if fact[1] != "" {
			p.line(p.paint(dim, fact[0]), strings.Repeat(" ", 9-len(fact[0])), p.paint(plain, fact[1]))
		}
	}
	for _, command := range [][2]string{{"resume", r.Resume}, {"fork", r.Fork}} {
		if command[1] != "" { // its spaces are kept, unlike paint's
			p.line(p.paint(dim, command[0]), strings.Repeat(" ", 9-len(command[0])), printable(command[1]))
		}
	}
	for _, turn := range r.Turns {
		who := cmp.Or(map[evidence.Role]string{evidence.User: "you", evidence.Assistant: s.Agent}[turn.Role], string(turn.Role))
		color := cmp.Or(map[evidence.Role]style{evidence.User: green}[turn.Role], cyan)
		note := joined(" · ", turn.Subagent, map[bool]string{true: "rewound"}[turn.Rewound])
		if !turn.Time.IsZero() {
			note = joined(" · ", turn.Time.Local().Format(layout), note)
		}
		p.line()
		p.line(p.paint(yellow, fmt.Sprint(turn.Number)), " ", p.paint(color, who), " ", p.paint(dim, note))
		p.block("    ", plain, turn.Text)
	}
}

func (a *app) sessionResumeCommand(verb, does string) *cobra.Command {
	cmd := &cobra.Command{
		Use: verb + " <session>", Short: "Print the command that " + does, Args: cobra.ExactArgs(1),
		Example: `  eval "$(git docmancer sessions ` + verb + ` 3f9c0a7e)"`,
	}
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, args []string) error {
		reading, err := w.ReadSession(ctx, args[0], "", "")
		if err != nil {
			return err
		}
		s, command := reading.Session, map[string]string{"resume": reading.Resume, "fork": reading.Fork}[verb]
		if command == "" {
			cause := s.Agent + " has no command for that"
			switch {
			case s.Expired:
				cause = s.Agent + " has deleted it"
			case s.Machine != "":
				cause = "it is on " + s.Machine
			case s.Parent != "":
				cause = "it is a subagent's, of " + s.Parent
			}
			return tree.Hint(fmt.Errorf("cannot %s the session: %s", verb, cause),
				fmt.Sprintf(`"git docmancer capsule --session %s --to %s" hands it on`, s.ShortID(), s.Agent))
		}
		return a.show(ctx, map[string]string{"command": command}, func(p *page) { p.line(printable(command)) })
	})
}
