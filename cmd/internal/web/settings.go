package web

import (
	"context"
	"errors"

	"git-docmancer/cmd/internal/assistant"
	"git-docmancer/cmd/internal/ops"
	"git-docmancer/cmd/internal/provider"
	"git-docmancer/journal/exchange"
	"git-docmancer/tree"
	"git-docmancer/tree/model"
)

type settings struct {
	Preferences  ops.Preferences   `json:"preferences"`
	Providers    []provider.Preset `json:"providers"`
	Services     []string          `json:"services"`
	Skills       []assistant.Skill `json:"skills"`
	SkillsFolder string            `json:"skills_folder"`
	Instructions string            `json:"instructions"`
	Problems     []tree.Problem    `json:"problems"`
	Model        string            `json:"embedding_model"`
	Version      string            `json:"version"`
	Shared       bool              `json:"shared"` // whether other machines can reach the server
}

func (s *Server) settings(_ context.Context, w *ops.Workspace, _ none) (all settings, err error) {
	all = settings{
		Preferences: w.Preferences(), Providers: provider.Presets(w.Settings), Services: provider.Services(),
		SkillsFolder: tree.Tilde(string(w.Home)) + "/skills", Model: model.InUse(w.Home), Version: s.Version, Shared: s.IsShared(),
	}
	helper := assistant.Assistant{Workspace: w}
	all.Skills, all.Problems = helper.Skills()
	all.Instructions, err = helper.Instructions()
	return all, err
}

func prefer(ctx context.Context, w *ops.Workspace, args ops.Preferences) (none, error) {
	return none{}, w.Prefer(ctx, args)
}

type remote struct {
	URL    string `json:"url"` // "" for the last
	DryRun bool   `json:"dry_run,omitempty"`
}

func syncNow(ctx context.Context, w *ops.Workspace, args remote) (exchange.Report, error) {
	return w.Sync(ctx, exchange.Options{URL: args.URL, DryRun: args.DryRun, KeepSafe: func(string) error {
		return tree.Hint(errors.New("a new encrypted remote has a recovery key, which is shown only in a terminal"), `run "git docmancer sync"`)
	}})
}

type digits struct {
	PIN string `json:"pin"`
}

func (s *Server) resetPIN(ctx context.Context, _ *ops.Workspace, _ none) (digits, error) {
	made, err := ResetPIN(ctx, s.start.Home)
	return digits{made}, err
}

type preset struct {
	Name      string          `json:"name"`
	Service   string          `json:"service"`
	URL       string          `json:"base_url"`
	Model     string          `json:"model"`
	Window    int             `json:"window"`
	MaxTokens int             `json:"max_tokens"`
	Roles     []provider.Role `json:"roles"`
	Key       string          `json:"key"` // "" leaves it
}

func setProvider(ctx context.Context, w *ops.Workspace, args preset) (provider.Preset, error) {
	p, err := provider.Set(ctx, w.Settings, provider.Preset{
		Name: args.Name, Service: args.Service, URL: args.URL, Model: args.Model, Window: args.Window, MaxTokens: args.MaxTokens, Roles: args.Roles,
	}, false)
	if err == nil && args.Key != "" {
		p.Key, err = provider.SaveKey(ctx, w.Home, p.Name, args.Key, false)
	}
	return p, err
}

func testProvider(ctx context.Context, w *ops.Workspace, args called) (provider.Trial, error) {
	return provider.Try(ctx, w.Settings, args.Name)
}

func removeProvider(ctx context.Context, w *ops.Workspace, args called) (none, error) {
	p, err := provider.Find(w.Settings, args.Name, "")
	if err == nil {
		err = provider.Remove(ctx, w.Home, p)
	}
	return none{}, err
}
