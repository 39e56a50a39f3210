// Package hooks is called by agents. Its recall hooks deliver the little that an
// agent lacks; its capture hooks leave a harvest to a detached worker.
package hooks

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"git-docmancer/tree/project"
	"git-docmancer/tree/receipt"
	"git-docmancer/tree/team"
)

// hookDeadline is how long a hook may keep an agent waiting. A late one says nothing.
const hookDeadline = 1500 * time.Millisecond

// A Call is one run of a hook.
type Call struct {
	Agent  string
	Event  string // "" for the one that Stdin names
	Stdin  io.Reader
	Stdout io.Writer
	Detach Detach
}

// Detach starts this program in dir, so that it outlives the caller.
type Detach func(dir string, args ...string) error

// A hook is a Call at work.
type hook struct {
	Call
	scene atomic.Pointer[scene] // once the event and its place are known
}

type scene struct {
	event
	project.Place
}

// Handle answers a call within the hookDeadline, whatever its input or the state of
// the store. An error is for the log: the caller must still exit 0.
func Handle(call Call) error {
	speak := dialects[call.Agent]
	if speak == nil {
		return fmt.Errorf("no agent with hooks is named %q", call.Agent)
	}
	h := &hook{Call: call}
	delivery, err := inTime(h.answer)
	s := h.scene.Load()
	if s == nil {
		return err
	}
	if errors.Is(err, context.DeadlineExceeded) { // most likely an index had to be rebuilt
		RequestRefresh(s.Place, call.Detach)
	}
	if s.kind != Start && s.kind != Prompt {
		return err
	}
	recordOutcome(s.Home, call.Agent, recallHealth, err)
	var notice string
	if delivery.Text != "" {
		notice = delivery.Notice()
		err = receipt.Save(s.Home, &delivery.Receipt)
	}
	if canShow := speak(s.event, "", "?")["systemMessage"] != nil; canShow {
		notice = withWarning(s.Home, call.Agent, notice)
	}
	if reply := speak(s.event, delivery.Text, notice); len(reply) > 0 {
		encoder := json.NewEncoder(call.Stdout)
		encoder.SetEscapeHTML(false)
		err = errors.Join(err, encoder.Encode(reply))
	}
	return err
}

// inTime runs work, and gives it up at the hookDeadline or if it panics.
func inTime(work func(context.Context) (Delivery, error)) (Delivery, error) {
	ctx, cancel := context.WithTimeout(context.Background(), hookDeadline)
	defer cancel()
	type outcome struct {
		Delivery
		err error
	}
	done := make(chan outcome, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- outcome{err: fmt.Errorf("the hook panicked: %v", cause)}
			}
		}()
		delivery, err := work(ctx)
		done <- outcome{delivery, err}
	}()
	select {
	case o := <-done:
		return o.Delivery, o.err
	case <-ctx.Done():
		return Delivery{}, fmt.Errorf("the hook took more than %v: %w", hookDeadline, ctx.Err())
	}
}

func (h *hook) answer(ctx context.Context) (Delivery, error) {
	e, err := readEvent(h.Call)
	if err != nil || e.kind == "" {
		return Delivery{}, err
	}
	place, err := project.Visit(ctx, e.folder)
	if place.Home == "" || !place.Allows(h.Agent) || !place.Home.HasStore() && (e.kind == stop || e.kind == end || !hasTeamNotes(ctx, place)) {
		return Delivery{}, err
	}
	if h.scene.Store(&scene{e, place}); err != nil {
		return Delivery{}, err
	}
	markSeen(place.Home, h.Agent)
	if e.kind == compact || e.kind == Start && (e.source == "compact" || e.source == "clear") {
		err = receipt.Save(place.Home, &receipt.Receipt{Agent: h.Agent, Session: e.session, Event: receipt.Forgot})
	}
	if e.kind == Start && place.AutoSync {
		_ = request(place, h.Detach, job{Folder: place.Folder, Sync: true}) // the session starts with what is here
	}
	switch {
	case e.kind == stop:
		return Delivery{}, request(place, h.Detach, job{Folder: place.Folder, Agent: h.Agent, Session: e.session})
	case e.kind == end:
		return Delivery{}, request(place, h.Detach, job{Folder: place.Folder})
	case err != nil, e.kind != Start && e.kind != Prompt, e.source == "fork": // a fork has what its origin was told
		return Delivery{}, err
	}
	return Compose(ctx, Request{Place: place, Agent: h.Agent, Session: e.session, Event: e.kind, Prompt: e.prompt, Detach: h.Detach})
}

// hasTeamNotes reports whether there is something to deliver to a user who has no store.
func hasTeamNotes(ctx context.Context, place project.Place) bool {
	checkout, err := team.Open(ctx, place.Home, place.Location)
	return err == nil && len(checkout.Files) > 0
}
