package web

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"sync"
	"time"

	"git-docmancer/cmd/internal/assistant"
	"git-docmancer/cmd/internal/ops"
	"git-docmancer/journal"
	"git-docmancer/tree"
)

// chats are the conversations that have had a turn in this run, the latest last. A turn belongs
// to the server and not to a request, so a page that lost its connection finds it still going.
type chats struct {
	sync.Mutex
	recent []*chat
}

// maxChats is how many are kept. A temporary one is nowhere else.
const maxChats = 64

type chat struct {
	chatState
	whole   *assistant.Conversation // of which the state has what is visible
	project string                  // its folder
	request string                  // the id of the one that began the last turn
	stop    func()
}

// A chatState is a conversation as the page shows it.
type chatState struct {
	Conversation assistant.Conversation `json:"conversation"`
	Pending      *pendingTurn           `json:"pending,omitempty"`
	Failure      *failedTurn            `json:"failure,omitempty"`
	Version      int                    `json:"version"`
}

type pendingTurn struct {
	Said   string           `json:"said"`
	Answer string           `json:"answer"`
	Steps  []assistant.Step `json:"steps"`
}

// A failedTurn is one that never reached the model, and so was not kept.
type failedTurn struct {
	failure
	Said string `json:"said"`
}

var errBusy = tree.Hint(errors.New("the conversation is still answering"), "wait for it, or stop it")

// find returns a conversation: one that is busy or temporary as it is held, and any other as it was last saved,
// perhaps by the command line. The caller holds the lock.
func (all *chats) find(w *ops.Workspace, id string) (*chat, error) {
	c := &chat{project: w.MainWorkTree()}
	if at := slices.IndexFunc(all.recent, func(held *chat) bool { return held.Conversation.ID == id && held.project == c.project }); at >= 0 {
		if c = all.recent[at]; c.Pending != nil || c.whole.Temporary || len(c.whole.Turns) == 0 {
			return c, nil
		}
	} else if id == "" {
		return nil, ops.Usagef("name a conversation")
	}
	whole, err := assistant.Assistant{Workspace: w}.Conversation(id)
	if err != nil {
		return nil, err
	}
	c.whole, c.Conversation = whole, whole.Visible()
	return c, nil
}

// drop takes a conversation out of those that are held, and the oldest idle one if they are too many.
func (all *chats) drop(c *chat) {
	all.recent = slices.DeleteFunc(all.recent, func(other *chat) bool { return other == c })
	if at := slices.IndexFunc(all.recent, func(c *chat) bool { return c.Pending == nil }); at >= 0 && len(all.recent) >= maxChats {
		all.recent = slices.Delete(all.recent, at, at+1)
	}
}

func listChats(_ context.Context, w *ops.Workspace, _ none) ([]assistant.Heading, error) {
	headings, _ := assistant.Assistant{Workspace: w}.Headings() // "chat --list" names those that are damaged
	return headings, nil
}

type saying struct {
	ID        string `json:"id,omitempty"` // "" starts one
	Text      string `json:"text"`
	Temporary bool   `json:"temporary,omitempty"`
	Request   string `json:"request"` // sending the same again starts no second turn
}

// say starts a turn, and returns its conversation's id.
func (s *Server) say(_ context.Context, w *ops.Workspace, args saying) (identified, error) {
	helper, err := assistant.Open(w, "")
	if err != nil {
		return identified{}, err
	}
	s.chats.Lock()
	defer s.chats.Unlock()
	if at := slices.IndexFunc(s.chats.recent, func(c *chat) bool { return c.request == args.Request }); at >= 0 && args.Request != "" {
		return identified{s.chats.recent[at].Conversation.ID}, nil
	}
	c := &chat{whole: assistant.NewConversation(args.Temporary), project: w.MainWorkTree()}
	if args.ID != "" {
		if c, err = s.chats.find(w, args.ID); err != nil {
			return identified{}, err
		} else if c.Pending != nil {
			return identified{}, errBusy
		}
	}
	ctx, stop := context.WithCancelCause(s.ctx)
	c.chatState = chatState{Conversation: c.whole.Visible(), Pending: &pendingTurn{Said: args.Text, Steps: []assistant.Step{}}, Version: c.Version + 1}
	c.request, c.stop = args.Request, func() { stop(errors.New("you stopped this answer")) }
	s.chats.drop(c)
	s.chats.recent = append(s.chats.recent, c)
	update := func(change func()) {
		s.chats.Lock()
		defer s.chats.Unlock()
		change()
		c.Version++
	}
	s.work.Go(func() {
		defer stop(nil)
		turn, err := helper.Say(ctx, c.whole, args.Text, assistant.Listener{
			Text: func(text string) { update(func() { c.Pending.Answer += text }) },
			Step: func(step assistant.Step) { update(func() { c.Pending.Steps = append(c.Pending.Steps, step) }) },
		})
		update(func() {
			if c.Conversation, c.Pending = c.whole.Visible(), nil; err != nil && turn.Failure == "" {
				c.Failure = &failedTurn{failureOf(err), args.Text}
			}
		})
	})
	return identified{c.Conversation.ID}, nil
}

type following struct {
	identified
	Version int `json:"version"` // that the page has
}

// readChat returns a conversation. While a turn goes on, it waits for more than the page has.
func (s *Server) readChat(ctx context.Context, w *ops.Workspace, args following) (chatState, error) {
	const frame = 40 * time.Millisecond
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for {
		state, err := s.chatState(w, args.ID)
		if state.Pending == nil || state.Version != args.Version || !sleep(ctx, frame) {
			return state, err
		}
	}
}

func (s *Server) chatState(w *ops.Workspace, id string) (state chatState, err error) {
	err = s.withChat(w, id, func(c *chat) error {
		if state = c.chatState; c.Pending != nil {
			state.Pending = new(*c.Pending)
		}
		return nil
	})
	return state, err
}

func (s *Server) withChat(w *ops.Workspace, id string, work func(*chat) error) error {
	s.chats.Lock()
	defer s.chats.Unlock()
	c, err := s.chats.find(w, id)
	if err != nil {
		return err
	}
	return work(c)
}

func (s *Server) stopChat(_ context.Context, w *ops.Workspace, args identified) (none, error) {
	return none{}, s.withChat(w, args.ID, func(c *chat) error {
		if c.Pending != nil {
			c.stop()
		}
		return nil
	})
}

type rewinding struct {
	identified
	consent
	Turn int `json:"turn"` // from 1
}

func (s *Server) rewind(ctx context.Context, w *ops.Workspace, args rewinding) (done reversal, err error) {
	err = s.withChat(w, args.ID, func(c *chat) (err error) {
		if c.Pending != nil {
			return errBusy
		}
		done, err = args.reverse(func(dryRun bool) (journal.Undone, error) {
			return assistant.Assistant{Workspace: w}.Rewind(ctx, c.whole, args.Turn, dryRun)
		})
		c.Conversation, c.Failure = c.whole.Visible(), nil
		return err
	})
	return done, err
}

func (s *Server) deleteChat(_ context.Context, w *ops.Workspace, args identified) (none, error) {
	return none{}, s.withChat(w, args.ID, func(c *chat) error {
		if c.Pending != nil {
			return errBusy
		}
		s.chats.drop(c)
		if err := (assistant.Assistant{Workspace: w}).Delete(c.whole); !errors.Is(err, fs.ErrNotExist) { // as a temporary one is
			return err
		}
		return nil
	})
}

func instruct(_ context.Context, w *ops.Workspace, args text) (none, error) {
	return none{}, assistant.Assistant{Workspace: w}.SetInstructions(args.Text)
}
