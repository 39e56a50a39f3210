// Package providertest is a model on loopback that says what a test tells it to, in either protocol.
package providertest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
)

// A Server gives its replies in order. A reply is its text, or one of:
//
//	call NAME JSON   a use of a tool
//	status CODE [S]  a refusal that quotes the key, with a Retry-After of S seconds
//	cut TEXT         a stream that ends early
//	long TEXT        one that reaches the limit of tokens
//	raw TEXT         a body as it stands
//	if WORD REPLY    REPLY, for the first request that holds WORD
type Server struct {
	*httptest.Server

	mutex    sync.Mutex
	replies  []string
	requests []string
}

// New starts one. The caller closes it.
func New() *Server {
	s := &Server{}
	s.Server = httptest.NewServer(http.HandlerFunc(s.serve))
	return s
}

// Reply replaces the replies that are left, and forgets the requests so far.
func (s *Server) Reply(replies ...string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.replies, s.requests = replies, nil
}

// Requests returns the bodies, each with the key that came with it under "key".
func (s *Server) Requests() []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.requests
}

func (s *Server) next(body, key string) string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.requests = append(s.requests, `{"key":`+strconv.Quote(key)+","+strings.TrimPrefix(body, "{"))
	for i, reply := range s.replies {
		if rest, isConditional := strings.CutPrefix(reply, "if "); isConditional {
			var word string
			if word, reply, _ = strings.Cut(rest, " "); !strings.Contains(body, word) {
				continue
			}
		}
		s.replies = append(s.replies[:i:i], s.replies[i+1:]...)
		return reply
	}
	return "status 400"
}

type object = map[string]any

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	key := r.Header.Get("X-Api-Key") + strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	reply := s.next(string(body), key)
	kind, rest, _ := strings.Cut(reply, " ")
	name, arguments, _ := strings.Cut(rest, " ")
	switch kind {
	case "status":
		code, _ := strconv.Atoi(name)
		w.Header().Set("Retry-After", arguments+"0"[:1-min(len(arguments), 1)])
		w.WriteHeader(code)
		_ = json.NewEncoder(w).Encode(object{"error": object{"message": "No, " + key}})
		return
	case "raw":
		fmt.Fprint(w, rest)
		return
	case "call":
		reply = arguments
	case "cut", "long":
		reply = rest
	}
	w.Header().Set("Content-Type", "text/event-stream")
	events := openAI(kind, name, pieces(reply))
	if strings.HasSuffix(r.URL.Path, "/messages") {
		events = anthropic(kind, name, pieces(reply))
	}
	if kind == "cut" {
		events = events[:len(events)-2]
	}
	for _, event := range events {
		data, _ := json.Marshal(event)
		fmt.Fprintf(w, ": alive\n\ndata: %s\n\n", data)
		w.(http.Flusher).Flush()
	}
}

// pieces cuts through words, citations and quotations, as tokens do.
func pieces(text string) (all []string) {
	for runes := []rune(text); len(runes) > 0; runes = runes[min(3, len(runes)):] {
		all = append(all, string(runes[:min(3, len(runes))]))
	}
	return all
}

func openAI(kind, name string, pieces []string) (events []object) {
	for i, piece := range pieces {
		delta := object{"content": piece}
		if call := (object{"index": 0, "function": object{"arguments": piece}}); kind == "call" {
			if delta = (object{"tool_calls": []object{call}}); i == 0 {
				call["id"], call["function"] = "call_1", object{"name": name, "arguments": piece}
			}
		}
		events = append(events, object{"choices": []object{{"delta": delta, "finish_reason": nil}}})
	}
	reason := map[string]string{"call": "tool_calls", "long": "length"}[kind]
	if reason == "" {
		reason = "stop"
	}
	return append(events, object{"choices": []object{{"delta": object{}, "finish_reason": reason}}},
		object{"choices": []object{}, "usage": object{"prompt_tokens": 100, "completion_tokens": 10, "prompt_tokens_details": object{"cached_tokens": 60}}})
}

func anthropic(kind, name string, pieces []string) []object {
	block, deltaType, field, reason := object{"type": "text", "text": ""}, "text_delta", "text", "end_turn"
	switch kind {
	case "call":
		block, deltaType, field, reason = object{"type": "tool_use", "id": "call_1", "name": name, "input": object{}}, "input_json_delta", "partial_json", "tool_use"
	case "long":
		reason = "max_tokens"
	}
	events := []object{
		{"type": "message_start", "message": object{"usage": object{"input_tokens": 40, "cache_read_input_tokens": 60}}}, {"type": "ping"},
		{"type": "content_block_start", "index": 0, "content_block": object{"type": "thinking", "thinking": ""}},
		{"type": "content_block_delta", "index": 0, "delta": object{"type": "signature_delta", "signature": "signed"}},
		{"type": "content_block_start", "index": 1, "content_block": block},
	}
	for _, piece := range pieces {
		events = append(events, object{"type": "content_block_delta", "index": 1, "delta": object{"type": deltaType, field: piece}})
	}
	return append(events, object{"type": "message_delta", "delta": object{"stop_reason": reason}, "usage": object{"output_tokens": 10}}, object{"type": "message_stop"})
}
