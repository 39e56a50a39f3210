// Package assistant puts a language model to work on memory: answers, actions, the librarian, digests and chat.
//
// The model is trusted with wording alone. Retrieval chooses what it sees, its citations and
// quotations are checked against that, and all that it would change becomes a proposal. Nothing
// here approves one: that is left to a front end, where a person says so.
package assistant

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/cmd/internal/provider"
	"git-docmancer/git"
	"git-docmancer/journal"
	"git-docmancer/tree"
)

// An Assistant works in one workspace.
type Assistant struct {
	*ops.Workspace
	Model *provider.Client // nil if no provider is set
}

// Open returns one with the preset of a name, or for "" with that for chat, if there is any.
func Open(w *ops.Workspace, preset string) (Assistant, error) {
	model, err := provider.Open(w.Settings, preset, provider.Chat)
	if errors.Is(err, provider.ErrNone) {
		err = nil
	}
	return Assistant{w, model}, err
}

func (a Assistant) needModel() error {
	if a.Model == nil {
		return provider.ErrNone
	}
	return nil
}

// room returns how many bytes of sources one request may have.
func (a Assistant) room() int { return 2 * (a.Model.Window - a.Model.MaxTokens) }

// proposing returns the workspace as the model has it: it sees this project alone, and each change is a proposal.
func (a Assistant) proposing(grounds journal.Grounds) *ops.Workspace {
	w := *a.Workspace
	grounds.Reason = fmt.Sprintf("%.2000s", grounds.Reason)
	w.Agent, w.Grounds, w.Propose = journal.Assistant, grounds, true
	return &w
}

// reading is proposing, for what changes nothing.
func (a Assistant) reading() *ops.Workspace { return a.proposing(journal.Grounds{}) }

// proposal returns the one that a change has made.
func (a Assistant) proposal(ctx context.Context, id string, err error) (*journal.Proposal, error) {
	if err != nil {
		return nil, err
	} else if id == "" {
		return nil, errNoChange
	}
	p, err := a.Proposal(ctx, id)
	return &p, err
}

var errNoChange = errors.New("memory says so already")

func ask(system, text string, schema provider.Schema) provider.Request {
	return provider.Request{System: system, Messages: []provider.Message{{Role: provider.User, Text: text}}, Schema: schema}
}

// recordVersion is that of the files that this package keeps.
const recordVersion = 1

// folder returns where records of a kind are kept. A purge deletes those that mention what it purges.
func (a Assistant) folder(kind ...string) string {
	return a.Home.State(append([]string{tree.AssistantState}, kind...)...)
}

// here names this project among records.
func (a Assistant) here() string { return tree.PathID(a.MainWorkTree())[:16] }

func save(path string, value any) error {
	return git.WriteFile(path, tree.Record(map[string]any{"version": recordVersion, "record": value}))
}

func load(path string, value any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	file := struct {
		Version int `json:"version"`
		Record  any `json:"record"`
	}{Record: value}
	if err := json.Unmarshal(data, &file); file.Version > recordVersion {
		return tree.Hint(fmt.Errorf("%s has format version %d", tree.Tilde(path), file.Version), "upgrade git docmancer")
	} else if err != nil {
		return tree.Hint(fmt.Errorf("%s is damaged: %w", tree.Tilde(path), err), "delete it")
	}
	return nil
}

// records returns the paths of those in a folder whose names start with prefix, in order of name.
func records(folder, prefix string) (paths []string) {
	entries, _ := os.ReadDir(folder) // there may be none yet
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, prefix) && strings.HasSuffix(name, ".json") {
			paths = append(paths, filepath.Join(folder, name))
		}
	}
	return paths
}
