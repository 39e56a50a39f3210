package provider

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"git-docmancer/tree"
)

type object = map[string]any

// openAI is Chat Completions, which OpenRouter, Ollama and llama.cpp speak too.
type openAI struct{}

func (openAI) path() string { return "/chat/completions" }

func (openAI) authorize(header http.Header, key string) {
	if key != "" {
		header.Set("Authorization", "Bearer "+key)
	}
}

func (openAI) body(p Preset, r Request) object {
	messages := []object{{"role": "system", "content": r.System}}
	for _, m := range r.Messages {
		message := object{"role": m.Role, "content": m.Text}
		if m.Image != nil {
			address := "data:" + m.Image.MediaType + ";base64," + base64.StdEncoding.EncodeToString(m.Image.Data)
			message["content"] = []object{{"type": "image_url", "image_url": object{"url": address}}, {"type": "text", "text": m.Text}}
		}
		if m.Role == Result {
			message["tool_call_id"] = m.CallID
		}
		var calls []object
		for _, call := range m.Calls {
			calls = append(calls, object{"id": call.ID, "type": "function", "function": object{"name": call.Name, "arguments": call.Arguments}})
			message["tool_calls"] = calls
		}
		messages = append(messages, message)
	}
	body := object{"model": p.Model, "messages": messages, "stream": true, "stream_options": object{"include_usage": true}, "max_tokens": p.MaxTokens}
	var tools []object
	for _, tool := range r.Tools {
		tools = append(tools, object{"type": "function", "function": object{"name": tool.Name, "description": tool.Description, "parameters": tool.Parameters}})
		if body["tools"] = tools; r.NoCalls {
			body["tool_choice"] = "none"
		}
	}
	if r.Schema != nil {
		body["response_format"] = object{"type": "json_schema", "json_schema": object{"name": "reply", "strict": true, "schema": r.Schema}}
	}
	switch {
	case p.Service == "openai": // its reasoning models refuse max_tokens, and it caches by itself
		delete(body, "max_tokens")
		body["max_completion_tokens"], body["prompt_cache_key"], body["store"] = p.MaxTokens, tree.ContentHash([]byte(r.System))[:32], false
	case p.Service == "openrouter" && strings.HasPrefix(p.Model, "anthropic/"):
		body["cache_control"] = cached
	}
	return body
}

func (openAI) take(event gjson.Result, r *reading) {
	if usage := event.Get("usage"); usage.IsObject() {
		r.Usage = Usage{int(usage.Get("prompt_tokens").Int()), int(usage.Get("prompt_tokens_details.cached_tokens").Int()), int(usage.Get("completion_tokens").Int())}
	}
	choice := event.Get("choices.0")
	r.addText(choice.Get("delta.content").Str)
	for _, part := range choice.Get("delta.tool_calls").Array() {
		index, id := part.Get("index").Int(), part.Get("id").Str
		if at, known := r.blocks[index]; !known || id != "" && id != r.Calls[at].ID { // some servers number every call 0
			r.blocks[index], r.Calls = len(r.Calls), append(r.Calls, Call{ID: cmp.Or(id, "call_"+tree.NewID(16))})
		}
		call := &r.Calls[r.blocks[index]]
		call.Name, call.Arguments = cmp.Or(call.Name, part.Get("function.name").Str), call.Arguments+part.Get("function.arguments").String()
	}
	reason := choice.Get("finish_reason").Str
	switch r.finished = r.finished || reason != ""; {
	case reason == "length":
		r.cause = errCutShort
	case reason == "content_filter" || choice.Get("delta.refusal").Str != "":
		r.cause = errRefused
	}
}
