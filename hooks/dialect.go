package hooks

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/tidwall/gjson"

	"git-docmancer/tree/markdown"
)

// The events.
const (
	Start   = "start"
	Prompt  = "prompt"
	compact = "compact"
	stop    = "stop"
	end     = "end"
)

// eventNames has the agents' own names for them, in lower case.
var eventNames = map[string]string{
	"sessionstart": Start, "userpromptsubmit": Prompt, "beforeagent": Prompt, "beforesubmitprompt": Prompt,
	"precompact": compact, "afteragent": stop, "sessionend": end,
}

// A dialect is how one agent wants to be answered.
type dialect func(e event, context, notice string) map[string]any

var dialects = map[string]dialect{
	"claude-code": nested("UserPromptSubmit"),
	"codex":       nested("UserPromptSubmit"),
	"gemini":      nested("BeforeAgent"),
	"copilot":     flat,
	"opencode":    flat,
	"cursor":      cursor,
	"windsurf":    mute,
	"cline":       mute,
}

// nested is the dialect of agents that also show the user a line. Codex drops a reply with any other key.
func nested(promptEvent string) dialect {
	return func(e event, context, notice string) map[string]any {
		reply := map[string]any{}
		if name := promptEvent; context != "" {
			if e.kind == Start {
				name = "SessionStart"
			}
			reply["hookSpecificOutput"] = map[string]string{"hookEventName": name, "additionalContext": context}
		}
		if notice != "" {
			reply["systemMessage"] = notice
		}
		return reply
	}
}

func flat(_ event, context, _ string) map[string]any {
	if context == "" {
		return nil
	}
	return map[string]any{"additionalContext": context}
}

func cursor(e event, context, _ string) map[string]any {
	if context == "" {
		return nil
	}
	reply := map[string]any{"additional_context": context}
	if e.kind == Prompt {
		reply["continue"] = true
	}
	return reply
}

// mute is the dialect of agents whose hooks cannot add context.
func mute(event, string, string) map[string]any { return nil }

// An event is what an agent tells its hook, in any agent's spelling.
type event struct {
	kind    string // "" for one that asks nothing of us
	session string
	folder  string
	prompt  string
	source  string // why a session starts
}

// maxEvent is the size in bytes of the largest event.
const maxEvent = 16 << 20

func readEvent(call Call) (event, error) {
	data, err := io.ReadAll(io.LimitReader(call.Stdin, maxEvent+1))
	if err != nil || len(data) > maxEvent {
		return event{}, cmp.Or(err, fmt.Errorf("the event is larger than %d MiB", maxEvent>>20))
	}
	text, err := markdown.Decode(data)
	fields := gjson.Parse(text).Map()
	if err != nil || len(fields) == 0 {
		return event{}, errors.New("the event on stdin is no JSON object")
	}
	name := strings.ToLower(cmp.Or(call.Event, fields["hook_event_name"].Str))
	e := event{
		kind:    cmp.Or(eventNames[name], name),
		session: cmp.Or(fields["session_id"].Str, fields["sessionId"].Str, fields["conversation_id"].Str, fields["trajectory_id"].Str),
		folder:  cmp.Or(fields["cwd"].Str, fields["workspace_roots"].Get("0").Str, fields["workspaceRoots"].Get("0").Str),
		prompt:  fields["prompt"].Str,
		source:  fields["source"].Str,
	}
	if _, typed, found := strings.Cut(e.prompt, "</hook_context>"); found { // Gemini CLI puts the start hook's text first
		e.prompt = typed
	}
	borrowed := call.Agent == "claude-code" && fields["cursor_version"].Exists() // Cursor also runs Claude Code's hooks
	if borrowed || strings.HasPrefix(strings.TrimSpace(e.prompt), "<task-notification>") {
		e.kind = ""
	}
	if e.folder == "" {
		e.folder, err = os.Getwd()
	}
	return e, err
}
