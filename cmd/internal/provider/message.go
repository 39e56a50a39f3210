package provider

import (
	"encoding/json"
	"slices"

	"git-docmancer/tree/redact"
)

// The roles of messages.
const (
	User      = "user"
	Assistant = "assistant"
	Result    = "tool"
)

// A Message is one of a conversation, in either protocol.
type Message struct {
	Role   string `json:"role"`
	Text   string `json:"text,omitempty"`
	Calls  []Call `json:"calls,omitempty"`
	CallID string `json:"call_id,omitempty"` // that a Result answers
	Image  *Image `json:"-"`

	// Thoughts are blocks that Anthropic wants back as they were, while its calls are answered.
	Thoughts []map[string]any `json:"-"`
}

// An Image goes with a user's message. It cannot be redacted.
type Image struct {
	MediaType string
	Data      []byte
}

// A Call is a model's use of a tool. Its arguments may be no JSON.
type Call struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// A Tool is offered to a model.
type Tool struct {
	Name, Description string
	Parameters        Schema
}

// A Schema is one of JSON Schema, within what every service's strict mode takes.
type Schema map[string]any

// A Field is a property of an object.
type Field struct {
	Name   string
	Schema Schema
}

// fields keep their order, since a model writes them in it.
type fields []Field

func (f fields) MarshalJSON() ([]byte, error) {
	data := []byte("{")
	for i, field := range f {
		value, err := json.Marshal(field.Schema)
		if err != nil {
			return nil, err
		}
		data = append(append(data, ","[:min(i, 1)]+`"`+field.Name+`":`...), value...)
	}
	return append(data, '}'), nil
}

// Object returns the schema of one that has all of the fields, and no others.
func Object(all ...Field) Schema {
	names := make([]string, len(all))
	for i, field := range all {
		names[i] = field.Name
	}
	return Schema{"type": "object", "properties": fields(all), "required": names, "additionalProperties": false}
}

// Text returns a field that is a string, or one of some choices.
func Text(name, description string, choices ...string) Field {
	schema := Schema{"type": "string", "description": description}
	if len(choices) > 0 {
		schema["enum"] = choices
	}
	return Field{name, schema}
}

// Number returns a field that is a whole number.
func Number(name, description string) Field {
	return Field{name, Schema{"type": "integer", "description": description}}
}

// List returns a field that is an array.
func List(name string, item Schema) Field {
	return Field{name, Schema{"type": "array", "items": item}}
}

// A Request asks for the next message.
type Request struct {
	System   string
	Messages []Message
	Tools    []Tool
	NoCalls  bool   // the tools are only there to explain earlier calls
	Schema   Schema // that the reply's text must meet
}

// Tokens estimates its size.
func (r Request) Tokens() int {
	size := len(r.System) + 400*len(r.Tools)
	for _, m := range r.Messages {
		size += len(m.Text) + 16
		for _, call := range m.Calls {
			size += len(call.Arguments) + 40
		}
	}
	return size / 3 // JSON and code take more than prose
}

func (r Request) redacted() Request {
	var secrets redact.Counter
	r.System, r.Messages = secrets.Text(r.System), slices.Clone(r.Messages)
	for i := range r.Messages {
		m := &r.Messages[i]
		m.Text, m.Calls = secrets.Text(m.Text), slices.Clone(m.Calls)
		for j := range m.Calls {
			if m.Calls[j].Arguments = secrets.Text(m.Calls[j].Arguments); !json.Valid([]byte(m.Calls[j].Arguments)) {
				m.Calls[j].Arguments = "{}" // a server refuses the whole request otherwise
			}
		}
	}
	return r
}

// A Reply is a model's message.
type Reply struct {
	Message
	Usage Usage
}

// Usage counts tokens, as the server does.
type Usage struct {
	Input  int `json:"input_tokens"`
	Cached int `json:"cached_tokens"` // of those
	Output int `json:"output_tokens"`
}

// Add counts another request too.
func (u *Usage) Add(other Usage) {
	u.Input, u.Cached, u.Output = u.Input+other.Input, u.Cached+other.Cached, u.Output+other.Output
}
