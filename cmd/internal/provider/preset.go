// Package provider talks to language models, over the OpenAI-compatible and the Anthropic
// protocol. All text that it sends is redacted first.
package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"git-docmancer/git"
	"git-docmancer/tree"
)

// A Preset is a named way to reach one model. It is kept in Git's configuration, and holds no key.
type Preset struct {
	Name    string `json:"name"`
	Service string `json:"service"`
	URL     string `json:"base_url"`
	Model   string `json:"model"`
	KeyEnv  string `json:"key_env,omitempty"` // the variable that may hold its key

	Window    int `json:"window"`     // how many tokens a request may have
	MaxTokens int `json:"max_tokens"` // and a reply
	Timeout   int `json:"timeout"`    // seconds of silence

	Roles []Role `json:"roles"`
	Key   string `json:"key_in"` // where it is, or "" if there is none
}

// A Role is what a preset is used for.
type Role string

// The roles.
const (
	Chat   Role = "chat"
	Vision Role = "vision"
	Check  Role = "check" // of answers; only on loopback
)

// Roles returns all of them.
func Roles() []Role { return []Role{Chat, Vision, Check} }

type service struct {
	url, keyEnv string
	window      int
}

// Compatible is the service of any other server that speaks OpenAI's protocol.
const Compatible = "compatible"

var services = map[string]service{
	"anthropic":  {"https://api.anthropic.com/v1", "ANTHROPIC_API_KEY", 128_000},
	"openai":     {"https://api.openai.com/v1", "OPENAI_API_KEY", 128_000},
	"openrouter": {"https://openrouter.ai/api/v1", "OPENROUTER_API_KEY", 128_000},
	"ollama":     {"http://127.0.0.1:11434/v1", "", 8000},
	"llama.cpp":  {"http://127.0.0.1:8080/v1", "", 8000},
	Compatible:   {"", "", 32_000},
}

// Services returns the names of those that are known.
func Services() []string { return slices.Sorted(maps.Keys(services)) }

const (
	section      = "docmancer.provider."
	rolesSection = "docmancer.use."
)

// Presets returns those that the settings have, in order of name.
func Presets(settings tree.Settings) []Preset {
	var names []string
	values := settings.Section(section)
	for key := range values {
		if dot := strings.LastIndexByte(key, '.'); dot > 0 {
			names = append(names, key[:dot])
		}
	}
	slices.Sort(names)
	presets := []Preset{}
	for _, name := range slices.Compact(names) {
		number := func(key string) int {
			n, _ := strconv.Atoi(values[name+"."+key])
			return max(n, 0)
		}
		p := Preset{
			Name: name, Service: values[name+".service"], URL: values[name+".url"], Model: values[name+".model"], KeyEnv: values[name+".keyenv"],
			Window: number("window"), MaxTokens: number("maxtokens"), Timeout: number("timeout"), Roles: []Role{},
		}
		for _, role := range Roles() {
			if settings.Section(rolesSection)[string(role)] == name {
				p.Roles = append(p.Roles, role)
			}
		}
		presets = append(presets, p.withDefaults(settings.Home))
	}
	return presets
}

func (p Preset) withDefaults(home tree.Home) Preset {
	if _, known := services[p.Name]; known {
		p.Service = cmp.Or(p.Service, p.Name)
	}
	p.Service = cmp.Or(p.Service, Compatible)
	s := services[p.Service]
	p.URL, p.KeyEnv, p.Window = strings.TrimSuffix(cmp.Or(p.URL, s.url), "/"), cmp.Or(p.KeyEnv, s.keyEnv), cmp.Or(p.Window, s.window)
	p.MaxTokens, p.Timeout = cmp.Or(p.MaxTokens, min(p.Window/8, 8192)), cmp.Or(p.Timeout, 180)
	p.Key = keyPlace(home, p)
	return p
}

// ErrNone means that no preset has the role.
var ErrNone = tree.Hint(errors.New("no provider is set"), `"git docmancer providers set" names one`)

// Find returns the preset of a name, or for "" the one that has a role.
func Find(settings tree.Settings, name string, role Role) (Preset, error) {
	if name = cmp.Or(name, settings.Section(rolesSection)[string(role)]); name == "" {
		return Preset{}, ErrNone
	}
	for _, p := range Presets(settings) {
		if p.Name == name {
			return p, nil
		}
	}
	return Preset{}, tree.Hint(fmt.Errorf("there is no provider called %s", name), `"git docmancer providers list" shows them`)
}

// IsLocal reports whether the preset's server is on this machine.
func (p Preset) IsLocal() bool {
	u, err := url.Parse(p.URL)
	if err != nil {
		return false
	}
	address, err := netip.ParseAddr(u.Hostname())
	return u.Hostname() == "localhost" || err == nil && address.IsLoopback()
}

func (p Preset) check(roles ...Role) error {
	_, isKnown := services[p.Service]
	switch u, err := url.Parse(p.URL); {
	case !regexp.MustCompile(`^\w[\w.-]{0,63}$`).MatchString(p.Name):
		return errors.New("a provider's name has letters, digits, dots and dashes")
	case !isKnown:
		return fmt.Errorf("the service %q is none of %s", p.Service, strings.Join(Services(), ", "))
	case err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https":
		return tree.Hint(fmt.Errorf("%s needs the http or https address of its server", p.Name), "give --base-url, such as http://127.0.0.1:8080/v1, or --service")
	case u.User != nil || u.RawQuery != "":
		return tree.Hint(errors.New("a base URL holds no credentials and no query"), `"git docmancer providers key" keeps a key`)
	case p.KeyEnv != "" && !regexp.MustCompile(`^[A-Z_][A-Z0-9_]*$`).MatchString(p.KeyEnv):
		return errors.New("--key-env takes the name of a variable, in capitals, and not the key")
	case p.Model == "" && p.Service != "llama.cpp":
		return tree.Hint(fmt.Errorf("%s needs a model", p.Name), "give --model, as the service names it")
	case min(p.Window, p.MaxTokens, p.Timeout) < 0 || p.Window < 2*p.MaxTokens:
		return errors.New("the window must be at least twice the tokens of a reply, and no number negative")
	case slices.Contains(roles, Check) && !p.IsLocal():
		return errors.New("answers are checked only by a server on loopback")
	}
	return nil
}

// Set writes the fields of change that are not empty to the user's global Git configuration, and
// gives it its roles. The first preset becomes the one for chat. It returns the whole preset.
func Set(ctx context.Context, settings tree.Settings, change Preset, dryRun bool) (Preset, error) {
	stored := settings.Section(section + change.Name + ".")
	number := func(key string) int {
		n, _ := strconv.Atoi(stored[key])
		return n
	}
	p := Preset{
		Name: change.Name, Service: cmp.Or(change.Service, stored["service"]), URL: cmp.Or(change.URL, stored["url"]), Model: cmp.Or(change.Model, stored["model"]),
		KeyEnv: cmp.Or(change.KeyEnv, stored["keyenv"]), Window: cmp.Or(change.Window, number("window")), MaxTokens: cmp.Or(change.MaxTokens, number("maxtokens")),
		Timeout: cmp.Or(change.Timeout, number("timeout")),
	}.withDefaults(settings.Home)
	if len(change.Roles) == 0 && settings.Section(rolesSection)[string(Chat)] == "" {
		change.Roles = []Role{Chat}
	}
	values := map[string]string{"service": p.Service, "url": change.URL, "model": change.Model, "keyEnv": change.KeyEnv}
	for key, n := range map[string]int{"window": change.Window, "maxTokens": change.MaxTokens, "timeout": change.Timeout} {
		if n != 0 {
			values[key] = strconv.Itoa(n)
		}
	}
	for _, role := range Roles() {
		if slices.Contains(change.Roles, role) || settings.Section(rolesSection)[string(role)] == p.Name {
			p.Roles = append(p.Roles, role)
		}
	}
	if slices.ContainsFunc(change.Roles, func(role Role) bool { return !slices.Contains(Roles(), role) }) {
		return p, fmt.Errorf("a provider is for %v", Roles())
	}
	err := p.check(p.Roles...)
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if err == nil && !dryRun && values[key] != "" {
			err = git.SetGlobal(ctx, section+p.Name+"."+key, values[key])
		}
	}
	for _, role := range change.Roles {
		if err == nil && !dryRun {
			err = git.SetGlobal(ctx, rolesSection+string(role), p.Name)
		}
	}
	return p, err
}

// Remove takes a preset out of the user's global Git configuration, and deletes its key.
func Remove(ctx context.Context, home tree.Home, p Preset) error {
	_, err := SaveKey(ctx, home, p.Name, "", false)
	for _, role := range p.Roles {
		err = cmp.Or(err, git.SetGlobal(ctx, rolesSection+string(role), ""))
	}
	if err == nil {
		_, err = git.Guest("").Output(ctx, "config", "--global", "--remove-section", section+p.Name)
	}
	return err
}
