package provider

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	sse "github.com/tmaxmax/go-sse"

	"git-docmancer/tree"
	"git-docmancer/tree/redact"
)

// Bounds on one request.
const (
	attempts    = 3
	longestWait = time.Minute // that a server may ask for before the next
	longestCall = 15 * time.Minute
	maxStream   = 32 << 20 // bytes
)

// A Client asks one preset's model, from any number of goroutines.
type Client struct {
	Preset
	// Preview, if set, is shown each request in place of the server, and the request ends in ErrNotSent.
	Preview func(url string, body []byte)

	home tree.Home
}

// ErrNotSent is the end of a request that was only shown.
var ErrNotSent = errors.New("nothing was sent")

// Open returns a client for the preset of a name, or for "" the one that has a role.
func Open(settings tree.Settings, name string, role Role) (*Client, error) {
	p, err := Find(settings, name, role)
	if err == nil {
		err = p.check(role)
	}
	if err != nil {
		return nil, err
	}
	return &Client{Preset: p, home: settings.Home}, nil
}

// A protocol is how requests are written, and streams read.
type protocol interface {
	path() string
	body(Preset, Request) map[string]any
	authorize(header http.Header, key string)
	// take adds an event to the reply.
	take(event gjson.Result, r *reading)
}

// A reading is a reply on its way in.
type reading struct {
	Reply
	text     strings.Builder
	onText   func(string)
	blocks   map[int64]int // by the stream's index: the number of a call or a thought
	finished bool
	cause    error // why the reply is of no use, though the stream is whole
}

func (r *reading) addText(text string) {
	if r.text.WriteString(text); text != "" && r.onText != nil {
		r.onText(text)
	}
}

var (
	errCutShort = errors.New("its reply reached the limit of tokens")
	errRefused  = errors.New("the model declined to answer")
)

// A transient error may pass, perhaps after a time that the server names.
type transient struct {
	error
	wait time.Duration
}

func (t transient) Unwrap() error { return t.error }

// Complete returns the model's next message. If onText is not nil, it is given the text as it comes.
func (c *Client) Complete(ctx context.Context, request Request, onText func(string)) (Reply, error) {
	var p protocol = openAI{}
	if c.Service == "anthropic" {
		p = anthropic{}
	}
	body := tree.Record(p.body(c.Preset, request.redacted()))
	if c.Preview != nil {
		c.Preview(c.URL+p.path(), body)
		return Reply{}, ErrNotSent
	}
	key, err := c.key()
	if err != nil {
		return Reply{}, err
	}
	for attempt := 1; ; attempt++ {
		r := &reading{onText: onText, blocks: map[int64]int{}}
		err := c.send(ctx, p, key, body, r)
		again, mayPass := errors.AsType[transient](err)
		if !mayPass || attempt == attempts || again.wait > longestWait || onText != nil && r.text.Len() > 0 {
			return r.Reply, c.failure(ctx, err)
		}
		const firstWait = 400 * time.Millisecond
		select {
		case <-ctx.Done():
			return Reply{}, ctx.Err()
		case <-time.After(cmp.Or(again.wait, firstWait<<(attempt-1)+rand.N(firstWait/2))):
		}
	}
}

func (c *Client) key() (string, error) {
	key, err := keyOf(c.home, c.Preset)
	switch {
	case err != nil:
		return "", err
	case key == "" && c.URL == services[c.Service].url && c.KeyEnv != "" && !c.IsLocal():
		return "", tree.Hint(fmt.Errorf("%s has no key", c.Name), c.keyHint())
	case key != "" && strings.HasPrefix(c.URL, "http:") && !c.IsLocal():
		return "", tree.Hint(fmt.Errorf("the key of %s would travel unencrypted", c.Name), "give it an https address")
	}
	return key, nil
}

func (c *Client) keyHint() string {
	if c.Key == inEnvironment {
		return "check " + c.KeyEnv
	}
	return `run "git docmancer providers key ` + c.Name + `"`
}

func (c *Client) failure(ctx context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, errCutShort):
		err = tree.Hint(err, `"git docmancer providers set `+c.Name+` --max-tokens" raises it`)
	}
	return fmt.Errorf("%s: %w", c.Name, err)
}

func (c *Client) send(ctx context.Context, p protocol, key string, body []byte, r *reading) error {
	ctx, stop := context.WithTimeoutCause(ctx, longestCall, fmt.Errorf("the reply took more than %v", longestCall))
	defer stop()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	patience := time.Duration(c.Timeout) * time.Second
	silence := time.AfterFunc(patience, func() {
		cancel(tree.Hint(fmt.Errorf("the server was silent for %v", patience), `"git docmancer providers set `+c.Name+` --timeout" allows more`))
	})
	defer silence.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.URL+p.path(), bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header = http.Header{"Content-Type": {"application/json"}, "User-Agent": {"git-docmancer"}}
	p.authorize(request.Header, key)
	// A redirect could take the key elsewhere.
	response, err := (&http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}).Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return cmp.Or(context.Cause(ctx), error(transient{error: tree.Hint(failed.Err, "check that the server at "+c.URL+" is running")}))
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return c.refusal(response, key)
	}
	for event, err := range sse.Read(io.LimitReader(response.Body, maxStream), &sse.ReadConfig{MaxEventSize: maxStream}) {
		silence.Reset(patience)
		if err != nil || event.Data == "[DONE]" {
			break
		} else if event.Data != "" && !gjson.Valid(event.Data) {
			return errors.New("its stream is malformed")
		}
		data := gjson.Parse(event.Data)
		if failed := data.Get("error"); failed.Exists() && failed.Type != gjson.Null {
			return transient{error: errors.New("it broke off: " + said(data, key))}
		}
		p.take(data, r)
	}
	r.Role, r.Text = Assistant, r.text.String()
	switch {
	case ctx.Err() != nil && !r.finished:
		return context.Cause(ctx)
	case !r.finished && !strings.Contains(response.Header.Get("Content-Type"), "event-stream"):
		return tree.Hint(errors.New("its reply is no stream of events"), "check the base URL, which mostly ends in /v1")
	case !r.finished:
		return transient{error: errors.New("its reply was cut off")}
	case r.cause == nil && strings.TrimSpace(r.Text) == "" && len(r.Calls) == 0:
		return errors.New("its reply is empty")
	}
	return r.cause
}

// said returns a server's own words on an error, which may quote the key.
func said(body gjson.Result, key string) string {
	text := cmp.Or(body.Get("error.message").String(), body.Get("error").Str, body.Get("message").Str, "it gives no reason")
	if key != "" {
		text = strings.ReplaceAll(text, key, redact.Mark)
	}
	text, _ = redact.Text(fmt.Sprintf("%.400s", strings.Join(strings.Fields(text), " ")))
	return text
}

func (c *Client) refusal(response *http.Response, key string) error {
	data, _ := io.ReadAll(io.LimitReader(response.Body, 1<<16)) // the status says enough
	body, status := gjson.ParseBytes(data), response.StatusCode
	err := fmt.Errorf("it answers %d: %s", status, said(body, key))
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return tree.Hint(fmt.Errorf("the key was refused (%w)", err), c.keyHint())
	case status == http.StatusPaymentRequired || body.Get("error.code").Str == "insufficient_quota":
		return tree.Hint(err, "the account is out of credit")
	case status == http.StatusTooManyRequests:
		wait := retryAfter(response.Header)
		return transient{tree.Hint(fmt.Errorf("its rate limit is reached (%w)", err), fmt.Sprint("try again in ", cmp.Or(wait.Round(time.Second), time.Minute))), wait}
	case status == http.StatusRequestTimeout || status == http.StatusConflict || status >= http.StatusInternalServerError:
		return transient{tree.Hint(err, "try again later"), retryAfter(response.Header)}
	}
	return tree.Hint(err, `check its base URL, model and window with "git docmancer providers list"`)
}

func retryAfter(header http.Header) time.Duration {
	for _, name := range [][2]string{{"Retry-After-Ms", "ms"}, {"Retry-After", "s"}} {
		if _, err := strconv.ParseFloat(header.Get(name[0]), 64); err == nil {
			wait, _ := time.ParseDuration(header.Get(name[0]) + name[1])
			return max(wait, time.Millisecond)
		}
	}
	when, _ := http.ParseTime(header.Get("Retry-After"))
	return max(time.Until(when), 0)
}

// Decode asks for JSON that meets the request's schema, and reads it into value.
func (c *Client) Decode(ctx context.Context, request Request, value any) (Usage, error) {
	reply, err := c.Complete(ctx, request, nil)
	if err != nil {
		return reply.Usage, err
	}
	// A server that ignores the schema lets its model wrap the JSON in a fence.
	start, end := strings.IndexByte(reply.Text, '{'), strings.LastIndexByte(reply.Text, '}')
	if start < 0 || end < start || json.Unmarshal([]byte(reply.Text[start:end+1]), value) != nil {
		return reply.Usage, tree.Hint(fmt.Errorf("%s: its reply is not the JSON that was asked for", c.Name), "use a model that has structured output")
	}
	return reply.Usage, nil
}

// A Trial is a preset's reply to a greeting.
type Trial struct {
	Name         string `json:"name"`
	Reply        string `json:"reply"`
	Milliseconds int64  `json:"milliseconds"`
}

// Try greets the preset of a name, or for "" the one for chat.
func Try(ctx context.Context, settings tree.Settings, name string) (Trial, error) {
	c, err := Open(settings, name, Chat)
	if err != nil {
		return Trial{}, err
	}
	start := time.Now()
	reply, err := c.Complete(ctx, Request{System: "Reply in one word.", Messages: []Message{{Role: User, Text: "Say hello."}}}, nil)
	return Trial{c.Name, fmt.Sprintf("%.80s", reply.Text), time.Since(start).Milliseconds()}, err
}
