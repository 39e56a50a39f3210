package connect

import (
	"maps"
	"slices"
	"strconv"

	"git-docmancer/hooks/connect/internal/draft"
	"git-docmancer/hooks/connect/internal/jsonedit"
)

// The events, as "git docmancer hook" calls them.
const (
	start   = "start"
	prompt  = "prompt"
	compact = "compact" // only where start does not fire after a compaction
	stop    = "stop"
	end     = "end"
)

// An event is one of an agent's that we listen to.
type event struct {
	theirs, ours string
	timeout      int // in the agent's unit
}

// A hookFile is a JSON file that lists commands under "hooks" and an event's name.
type hookFile struct {
	path   string
	events []event

	grouped    bool // each command is inside {"hooks": […]}
	versioned  bool // the file needs "version": 1
	byShell    bool // the command's key is the name of its shell
	powershell bool // that is what runs the command on Windows
	strict     bool // one comment makes the agent ignore the file
}

func (h *hookFile) eventsOf(part Part) []event {
	return slices.DeleteFunc(slices.Clone(h.events), func(e event) bool {
		return (e.ours == stop || e.ours == end) != (part == Capture)
	})
}

// A handler is one command in a hookFile, ours or not.
type handler struct {
	event   string
	path    []string
	unit    []string // what to delete with it: its group, if it is alone there
	key     string   // of the command
	command string
	fields  object
}

func (h *hookFile) handlers(doc *jsonedit.Doc) []handler {
	var all []handler
	add := func(event string, value any, path, unit []string) {
		for _, key := range []string{"command", "bash", "powershell"} {
			if command, ok := as[object](value)[key].(string); ok {
				all = append(all, handler{event, path, unit, key, command, as[object](value)})
				return
			}
		}
	}
	events := as[object](doc.Get("hooks"))
	for _, event := range slices.Sorted(maps.Keys(events)) {
		for i, value := range as[[]any](events[event]) {
			outer := []string{"hooks", event, strconv.Itoa(i)}
			add(event, value, outer, outer)
			group := as[[]any](as[object](value)["hooks"])
			for j, value := range group {
				if inner := slices.Concat(outer, []string{"hooks", strconv.Itoa(j)}); len(group) > 1 {
					add(event, value, inner, inner)
				} else {
					add(event, value, inner, outer)
				}
			}
		}
	}
	return all
}

// handlersIn finds none in a file that does not parse.
func (h *hookFile) handlersIn(text string) []handler {
	doc, err := jsonedit.Parse(text, nil)
	if err != nil {
		return nil
	}
	return h.handlers(doc)
}

// deleteHandlers removes the commands that match.
func (h *hookFile) deleteHandlers(doc *jsonedit.Doc, match func(command string) bool) error {
	for { // each deletion moves the others
		all := h.handlers(doc)
		i := slices.IndexFunc(all, func(found handler) bool { return match(found.command) })
		if i < 0 {
			return nil
		}
		if err := doc.Delete(all[i].unit...); err != nil {
			return err
		}
	}
}

func (t target) hookEntry(part Part) entry {
	unused := func(doc *jsonedit.Doc) bool { return len(as[object](doc.Get("hooks"))) == 0 }
	add := func(f *draft.File) error {
		return editJSON(f, func(doc *jsonedit.Doc) error {
			if t.hooks.versioned && unused(doc) && doc.Get("version") == nil {
				f.Versioned = true
				if err := doc.Set(1, "version"); err != nil {
					return err
				}
			}
			for _, e := range t.hooks.eventsOf(part) {
				if err := t.addHook(doc, e); err != nil {
					return err
				}
			}
			return nil
		})
	}
	remove := func(f *draft.File) error {
		return editJSON(f, func(doc *jsonedit.Doc) error {
			before := doc.String()
			err := t.hooks.deleteHandlers(doc, func(command string) bool { return t.isHookOf(part, command) })
			if err != nil || doc.String() == before || !f.Versioned || !unused(doc) {
				return err
			}
			f.Versioned = false
			return doc.Delete("version")
		})
	}
	return entry{path: t.hooks.path, add: add, remove: remove}
}

// addHook appends our command, or corrects it where it stands. Codex ties each
// approval to a position, so no hook may move.
func (t target) addHook(doc *jsonedit.Doc, e event) error {
	command, present := t.command(e), false
	for _, found := range t.hooks.handlers(doc) {
		if !t.isHook(e, found.command) {
			continue
		}
		present = present || found.event == e.theirs
		if found.command != command {
			if err := doc.Set(command, append(found.path, found.key)...); err != nil {
				return err
			}
		}
	}
	if present {
		return nil
	}
	return doc.Append(t.newHandler(command, e.timeout), "hooks", e.theirs)
}

func (t target) newHandler(command string, timeout int) any {
	type fields struct {
		Type       string `json:"type,omitempty"`
		Command    string `json:"command,omitempty"`
		Bash       string `json:"bash,omitempty"`
		PowerShell string `json:"powershell,omitempty"`
		Timeout    int    `json:"timeout,omitempty"`
		TimeoutSec int    `json:"timeoutSec,omitempty"`
	}
	switch {
	case t.hooks.grouped:
		return object{"hooks": []fields{{Type: "command", Command: command, Timeout: timeout}}}
	case t.hooks.byShell && t.goos == "windows":
		return fields{Type: "command", PowerShell: command, TimeoutSec: timeout}
	case t.hooks.byShell:
		return fields{Type: "command", Bash: command, TimeoutSec: timeout}
	}
	return fields{Command: command, Timeout: timeout}
}
