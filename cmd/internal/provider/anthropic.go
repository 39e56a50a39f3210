package provider

import (
	"encoding/json"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

// anthropic is the Messages API.
type anthropic struct{}

// cached marks the end of a prefix that the next request will have too.
var cached = object{"type": "ephemeral"}

func (anthropic) path() string { return "/messages" }

func (anthropic) authorize(header http.Header, key string) {
	if header.Set("Anthropic-Version", "2023-06-01"); key != "" {
		header.Set("X-Api-Key", key)
	}
}

func (anthropic) body(p Preset, r Request) object {
	var messages []object
	var blocks []object
	for i, m := range r.Messages {
		blocks = append(blocks, m.Thoughts...)
		if m.Image != nil {
			blocks = append(blocks, object{"type": "image", "source": object{"type": "base64", "media_type": m.Image.MediaType, "data": m.Image.Data}})
		}
		if m.Role == Result {
			blocks = append(blocks, object{"type": "tool_result", "tool_use_id": m.CallID, "content": m.Text})
		} else if strings.TrimSpace(m.Text) != "" {
			blocks = append(blocks, object{"type": "text", "text": m.Text})
		}
		for _, call := range m.Calls {
			blocks = append(blocks, object{"type": "tool_use", "id": call.ID, "name": call.Name, "input": json.RawMessage(call.Arguments)})
		}
		isLast := i+1 == len(r.Messages)
		if isLast && len(r.Tools) > 0 && len(blocks) > 0 { // writing to the cache costs extra, and only a chat comes back
			blocks[len(blocks)-1]["cache_control"] = cached
		}
		// The results of one message's calls are one message of the user's.
		if isLast || (m.Role == Assistant) != (r.Messages[i+1].Role == Assistant) {
			role := User
			if m.Role == Assistant {
				role = Assistant
			}
			messages, blocks = append(messages, object{"role": role, "content": blocks}), nil
		}
	}
	body := object{
		"model": p.Model, "max_tokens": p.MaxTokens, "stream": true, "messages": messages,
		"system": []object{{"type": "text", "text": r.System, "cache_control": cached}},
	}
	var tools []object
	for _, tool := range r.Tools {
		tools = append(tools, object{"name": tool.Name, "description": tool.Description, "input_schema": tool.Parameters})
		if body["tools"] = tools; r.NoCalls {
			body["tool_choice"] = object{"type": "none"}
		}
	}
	if r.Schema != nil {
		body["output_config"] = object{"format": object{"type": "json_schema", "schema": r.Schema}}
	}
	return body
}

func (anthropic) take(event gjson.Result, r *reading) {
	index, delta := event.Get("index").Int(), event.Get("delta")
	switch event.Get("type").Str {
	case "message_start":
		usage := event.Get("message.usage")
		r.Usage.Cached = int(usage.Get("cache_read_input_tokens").Int())
		r.Usage.Input = r.Usage.Cached + int(usage.Get("input_tokens").Int()+usage.Get("cache_creation_input_tokens").Int())
	case "content_block_start":
		switch block := event.Get("content_block"); block.Get("type").Str {
		case "tool_use":
			r.blocks[index], r.Calls = len(r.Calls), append(r.Calls, Call{ID: block.Get("id").Str, Name: block.Get("name").Str})
		case "thinking", "redacted_thinking":
			if thought, ok := block.Value().(object); ok {
				r.blocks[index], r.Thoughts = len(r.Thoughts), append(r.Thoughts, thought)
			}
		}
	case "content_block_delta":
		switch at, kind := r.blocks[index], strings.TrimSuffix(delta.Get("type").Str, "_delta"); {
		case kind == "text":
			r.addText(delta.Get("text").Str)
		case kind == "input_json" && at < len(r.Calls):
			r.Calls[at].Arguments += delta.Get("partial_json").Str
		case (kind == "thinking" || kind == "signature") && at < len(r.Thoughts):
			before, _ := r.Thoughts[at][kind].(string)
			r.Thoughts[at][kind] = before + delta.Get(kind).Str
		}
	case "message_delta":
		r.Usage.Output = int(event.Get("usage.output_tokens").Int())
		r.cause = map[string]error{"max_tokens": errCutShort, "model_context_window_exceeded": errCutShort, "refusal": errRefused}[delta.Get("stop_reason").Str]
	case "message_stop":
		r.finished = true
	}
}
