package assistant

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/cmd/internal/provider"
	"git-docmancer/journal"
	"git-docmancer/tree"
	"git-docmancer/tree/library"
	"git-docmancer/tree/recall"
)

// A tool is one of a chat.
type tool struct {
	provider.Tool
	reads bool // and no more, so a subagent has it too
	run   func(context.Context, arguments) (string, error)
}

// arguments are those of all tools.
type arguments struct {
	change
	Query, Address, Session, Turns, Task, Name, Question string
	Choices                                              []string
}

const proposeTool = "propose_change"

func (l *loop) tools() []tool {
	define := func(name, description string, fields ...provider.Field) provider.Tool {
		return provider.Tool{Name: name, Description: description, Parameters: provider.Object(fields...)}
	}
	query := provider.Text("query", "A question, with the names and terms that matter")
	return []tool{
		{define("search_memory", "Search notes and past sessions.", query), true, l.searchMemory},
		{define("read_memory", "Read a note, or a turn of a session, in full.", provider.Text("address", "A note's path, or an address")), true, l.readMemory},
		{define("search_library", "Search the documents and code that the person has indexed.", query), true, l.searchLibrary},
		{define("read_library", "Read a section of a document, or without a # its outline.", provider.Text("address", "As a search gives it")), true, l.readLibrary},
		{define("list_sessions", "List the latest sessions of coding agents in this project."), true, l.listSessions},
		{define("read_session", "Read turns of a session.", provider.Text("session", "Its id"), provider.Text("turns", "Such as 1-4,20- or empty for the first")), true, l.readSession},
		{define("delegate", "Have a subagent do a long read, and report. It sees nothing of this chat.", provider.Text("task", "What to read, and what to find out")), false, l.delegate},
		{define("use_skill", "Open a skill's instructions.", provider.Text("name", "Its name")), false, l.useSkill},
		{define("ask_user", "Ask the person a question. It ends your turn.", provider.Text("question", "One question"), provider.List("choices", provider.Schema{"type": "string"})), false, l.askUser},
		{provider.Tool{
			Name: proposeTool, Description: "Propose one change to a note, which the person approves or not. Read a note before you update it.",
			Parameters: changeSchema(nil, create, update, move, duplicate, forget, restore),
		}, false, l.proposeChange},
	}
}

// call runs a tool, and returns what the model is told. Its mistakes are for it to mend.
func (l *loop) call(ctx context.Context, offered []provider.Tool, call provider.Call) string {
	var args arguments
	var result string
	err := json.Unmarshal([]byte(cmp.Or(call.Arguments, "{}")), &args)
	shown := len(l.conversation.Shown)
	switch {
	case !slices.ContainsFunc(offered, func(t provider.Tool) bool { return t.Name == call.Name }):
		err = errors.New("there is no such tool")
	case err != nil:
		err = errors.New("its arguments are not the JSON that it takes")
	default:
		all := l.tools()
		result, err = all[slices.IndexFunc(all, func(t tool) bool { return t.Name == call.Name })].run(ctx, args)
	}
	input := cmp.Or(args.Query, args.Address, args.Session, args.Task, args.Name, strings.TrimSpace(args.Action+" "+args.Note))
	step := Step{Tool: fmt.Sprintf("%.40s", call.Name), Input: recall.Opening(oneLine(input), 200), Outcome: "done"}
	if count := len(l.conversation.Shown) - shown; err != nil {
		result, step.Outcome, step.Failed = "Error: "+err.Error(), err.Error(), true
	} else if result == "" {
		result, step.Outcome = "Nothing was found.", "nothing"
	} else if count > 0 {
		step.Outcome = journal.Count(count, "source")
	}
	l.note(step)
	return result
}

// share returns how many bytes one result may have.
func (l *loop) share() int {
	const most = 24_000
	if l.Model == nil {
		return most
	}
	return min(l.room()/3, most)
}

// show numbers sources, as many as fit.
func (l *loop) show(sources ...Source) (text string) {
	for i, s := range sources {
		if i == 0 && len(s.Text) > l.share() {
			s.Text, s.Whole = recall.Opening(s.Text, l.share()), false
		} else if len(text)+len(s.Text) > l.share() {
			return text + "There is more."
		}
		text += l.conversation.Shown.add(s)
	}
	return text
}

func (l *loop) searchMemory(ctx context.Context, args arguments) (string, error) {
	found, err := l.reading().Ask(ctx, ops.Question{Text: args.Query, Limit: 8, TokenBudget: l.share() / 5})
	var sources []Source
	for _, item := range found.Ranked {
		sources = append(sources, sourceOf(item, item.Excerpt))
	}
	return l.show(sources...), err
}

func (l *loop) readMemory(ctx context.Context, args arguments) (string, error) {
	item, err := l.reading().Read(ctx, ops.Reach{}, args.Address)
	if err != nil {
		return "", err
	}
	return l.show(sourceOf(item, cmp.Or(item.Text, item.Excerpt))), nil
}

func (l *loop) searchLibrary(ctx context.Context, args arguments) (string, error) {
	found, err := ops.Library{Workspace: l.reading()}.Search(ctx, library.Query{Text: args.Query, Limit: 5, Budget: min(l.share()/5, ops.DefaultDocsBudget)})
	var sources []Source
	for _, hit := range found.Hits {
		sources = append(sources, sourceOfHit(hit))
	}
	return l.show(sources...), err
}

func (l *loop) readLibrary(ctx context.Context, args arguments) (string, error) {
	found, err := ops.Library{Workspace: l.reading()}.Read(ctx, args.Address, false)
	if err != nil {
		return "", err
	}
	return l.show(Source{Kind: "document", Address: found.Address, Title: found.Title, Text: cmp.Or(found.Text, found.Contents())}), nil
}

func (l *loop) listSessions(ctx context.Context, _ arguments) (string, error) {
	all, _, err := l.reading().Sessions(ctx, ops.SessionListing{Limit: 20})
	var b strings.Builder
	for _, s := range all {
		b.WriteString(quoted(oneLine(fmt.Sprintf("%s, %s, %s, %d turns: %s", s.ID, s.Agent, s.Ended.Local().Format(time.DateOnly), s.Turns, s.Title))))
	}
	return b.String(), err
}

func (l *loop) readSession(ctx context.Context, args arguments) (string, error) {
	reading, err := l.reading().ReadSession(ctx, args.Session, args.Turns, "")
	var sources []Source
	for _, t := range reading.Turns {
		sources = append(sources, Source{
			Kind: string(recall.EvidenceKind), Address: t.Address, Title: reading.Session.Title, Text: t.Text, Labels: []string{fmt.Sprint("turn ", t.Number), "said by " + string(t.Role)},
		})
	}
	return l.show(sources...), err
}

const delegated = `You do one task of reading for another assistant, and report what you found, briefly. After each statement put the number of its source, like this [2]. ` + asReference

// delegate keeps a long read out of the chat's window. The subagent's sources are the chat's too, so their numbers hold.
func (l *loop) delegate(ctx context.Context, args arguments) (string, error) {
	if strings.TrimSpace(args.Task) == "" || l.spent > maxTurnTokens {
		return "", errors.New("there is no task, or no tokens are left for it")
	}
	request := ask(delegated, args.Task, nil)
	request.Tools = l.offer(true)
	messages, err := l.run(ctx, request, maxSubagentSteps, nil)
	return "The subagent reports:\n" + quoted(recall.Opening(messages[len(messages)-1].Text, l.share())), err
}

func (l *loop) useSkill(_ context.Context, args arguments) (string, error) {
	s, err := l.skill(strings.TrimPrefix(args.Name, "/"))
	return recall.Opening(s.text, l.share()), err
}

func (l *loop) askUser(_ context.Context, args arguments) (string, error) {
	const mostChoices = 6
	if strings.TrimSpace(args.Question) == "" || l.ended {
		return "", errors.New("ask one question")
	}
	l.say(args.Question)
	l.turn.Choices, l.ended = args.Choices[:min(len(args.Choices), mostChoices)], true
	return "The person's reply is their next message.", nil
}

func (l *loop) proposeChange(ctx context.Context, args arguments) (_ string, err error) {
	if len(l.turn.Proposals) == maxProposals {
		return "", fmt.Errorf("one turn makes at most %d proposals", maxProposals)
	}
	shown := l.conversation.Shown
	if args.Action == restore {
		if shown, err = l.graves(ctx); err != nil {
			return "", err
		}
	}
	p, err := l.propose(ctx, args.change, shown)
	if err != nil && args.Action == restore {
		return "", fmt.Errorf("%w. These can be restored:\n%s", err, shown)
	} else if err != nil {
		return "", tree.WithHint(err)
	}
	l.turn.Proposals = append(l.turn.Proposals, p.ID)
	return "Proposed. Nothing changes unless the person approves it.", nil
}
