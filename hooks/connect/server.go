package connect

import (
	"errors"
	"maps"
	"os"
	"slices"
	"strings"

	"git-docmancer/hooks/connect/internal/draft"
	"git-docmancer/tree"
)

// ServerName is the name of our MCP server in every agent.
const ServerName = "docmancer"

const homeVariable = "DOCMANCER_HOME"

// A serverFile is a settings file that lists MCP servers by name.
type serverFile struct {
	path, key string
	like      server // what an entry needs besides its command
	oneList   bool   // "command" holds the arguments too, and "env" is spelled out
}

type server struct {
	Type        string   `json:"type,omitempty"        toml:"type,omitempty"`
	Command     any      `json:"command"               toml:"command"`
	Args        []string `json:"args,omitempty"        toml:"args,omitempty"`
	Tools       []string `json:"tools,omitempty"       toml:"tools,omitempty"`
	Env         object   `json:"env,omitempty"         toml:"env,omitempty"`
	Environment object   `json:"environment,omitempty" toml:"environment,omitempty"`
}

func (t target) serverEntry(file serverFile) entry {
	add := func(doc document) error {
		switch found := doc.Get(file.key, ServerName); {
		case found == nil || isPythonServer(found):
			return doc.Set(t.newServer(file), file.key, ServerName)
		case !t.isServer(found):
			return tree.Hint(errors.New(`it has an MCP server "`+ServerName+`" that we did not write`), "rename or remove that entry, then try again")
		case commandLine(found)[0] != t.binary || as[string](as[object](as[object](found)[file.envKey()])[homeVariable]) != t.homeForServer():
			return doc.Set(t.updatedServer(file, found), file.key, ServerName)
		}
		return nil
	}
	remove := func(doc document) error {
		if !t.isServer(doc.Get(file.key, ServerName)) {
			return nil
		}
		return doc.Delete(file.key, ServerName)
	}
	return entry{
		path: file.path,
		add: func(f *draft.File) error {
			f.Text = withoutPythonHeading(f.Text)
			return editSettings(f, add)
		},
		remove: func(f *draft.File) error { return editSettings(f, remove) },
	}
}

func (s serverFile) envKey() string {
	if s.oneList {
		return "environment"
	}
	return "env"
}

func (t target) serverArgs() []string { return []string{"mcp", "--agent", t.name} }

// homeForServer returns the home if only the environment names it, since
// agents start their servers with little of that.
func (t target) homeForServer() string {
	if os.Getenv(homeVariable) == "" {
		return ""
	}
	return string(t.home)
}

func (t target) newServer(file serverFile) server {
	var env object
	if home := t.homeForServer(); home != "" {
		env = object{homeVariable: home}
	}
	s := file.like
	if file.oneList {
		s.Command, s.Environment = append([]string{t.binary}, t.serverArgs()...), env
	} else {
		s.Command, s.Args, s.Env = t.binary, t.serverArgs(), env
	}
	return s
}

// updatedServer corrects the binary and the home, and keeps whatever the user
// has added, such as --read-only.
func (t target) updatedServer(file serverFile, found any) object {
	s, env := maps.Clone(as[object](found)), object{}
	if s["command"] = t.binary; file.oneList {
		s["command"] = append([]string{t.binary}, commandLine(found)[1:]...)
	}
	maps.Copy(env, as[object](s[file.envKey()]))
	if env[homeVariable] = t.homeForServer(); env[homeVariable] == "" {
		delete(env, homeVariable)
	}
	if s[file.envKey()] = env; len(env) == 0 {
		delete(s, file.envKey())
	}
	return s
}

func (t target) isServer(found any) bool {
	words, args := commandLine(found), t.serverArgs()
	return len(words) > len(args) && slices.Equal(words[1:1+len(args)], args)
}

// commandLine returns the program of an entry in either shape, and its arguments.
func commandLine(found any) []string {
	var words []string
	fields := as[object](found)
	for _, word := range slices.Concat([]any{fields["command"]}, as[[]any](fields["command"]), as[[]any](fields["args"])) {
		if word, ok := word.(string); ok && strings.TrimSpace(word) != "" {
			words = append(words, word)
		}
	}
	return words
}
