package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/cmd/internal/provider"
)

func (a *app) providersCommand() *cobra.Command {
	cmd := a.listProviders(&cobra.Command{
		Use: "providers [<command>]", Short: "Name the language models that may be asked",
		Example: "  git docmancer providers set openrouter --model anthropic/claude-haiku-4.5\n  git docmancer providers key openrouter\n  git docmancer providers test",
	})
	cmd.AddCommand(a.listProviders(&cobra.Command{Use: "list", Short: "List the presets", Example: "  git docmancer providers list"}),
		a.providersSetCommand(), a.providersKeyCommand(), a.providersTestCommand(), a.providersRemoveCommand())
	return cmd
}

func (a *app) listProviders(cmd *cobra.Command) *cobra.Command {
	cmd.Args = cobra.NoArgs
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, _ []string) error {
		presets := provider.Presets(w.Settings)
		if len(presets) == 0 && !a.json {
			a.hint("none is set, and none is needed; \"git docmancer providers set\" knows %s", strings.Join(provider.Services(), ", "))
		}
		return a.show(ctx, map[string]any{"providers": presets}, func(p *page) { p.presets(presets...) })
	})
}

func (p *page) presets(presets ...provider.Preset) {
	var rows [][]string
	for _, preset := range presets {
		key := "no key"
		if preset.Key != "" {
			key = "key in " + preset.Key
		}
		rows = append(rows, []string{
			p.paint(bold, preset.Name), p.paint(green, strings.Trim(fmt.Sprint(preset.Roles), "[]")), p.paint(plain, preset.Model),
			p.paint(dim, fmt.Sprintf("%s · %s · window %d", preset.URL, key, preset.Window)),
		})
	}
	p.table("", rows)
}

func (a *app) providersSetCommand() *cobra.Command {
	var change provider.Preset
	var roles []string
	cmd := &cobra.Command{
		Use: "set <name>", Short: "Add or change a preset, in your global Git configuration", Args: cobra.ExactArgs(1),
		Example: "  git docmancer providers set ollama --model qwen3:8b\n  git docmancer providers set eyes --service openai --model gpt-5-mini --for vision",
	}
	flags := cmd.Flags()
	flags.StringVar(&change.Service, "service", "", "one of "+strings.Join(provider.Services(), ", ")+"; by default the name, if it is one")
	flags.StringVar(&change.Model, "model", "", "the model, as the service names it")
	flags.StringVar(&change.URL, "base-url", "", "the server's `URL`, if it is not the service's own")
	flags.StringVar(&change.KeyEnv, "key-env", "", "the `variable` that holds its key")
	flags.IntVar(&change.Window, "window", 0, "how many `tokens` the model takes in")
	flags.IntVar(&change.MaxTokens, "max-tokens", 0, "how many `tokens` a reply may have")
	flags.IntVar(&change.Timeout, "timeout", 0, "how many `seconds` the server may be silent")
	flags.StringSliceVar(&roles, "for", nil, "use it for a `role`: chat, vision or check")
	isDefault := flags.Bool("default", false, "the same as --for chat")
	consent := consentFlags(cmd)
	_ = flags.MarkHidden("yes") // it changes only keys of ours, so it does not ask
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, args []string) error {
		if change.Name = args[0]; *isDefault {
			roles = append(roles, string(provider.Chat))
		}
		for _, role := range roles {
			change.Roles = append(change.Roles, provider.Role(role))
		}
		preset, err := provider.Set(ctx, w.Settings, change, consent.dryRun)
		if err != nil {
			return err
		}
		if !a.json && !consent.dryRun && !preset.IsLocal() {
			defer a.hint("your questions, and what memory holds on them, will be sent there; --show-request shows a request and sends nothing")
		}
		return a.show(ctx, preset, func(p *page) { p.presets(preset) })
	})
}

func (a *app) providersKeyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "key <name>", Short: "Keep a preset's key in the system's keyring, or else in a private file", Args: cobra.ExactArgs(1),
		Example: "  git docmancer providers key openrouter\n  pass show openrouter | git docmancer providers key openrouter",
	}
	toFile := cmd.Flags().Bool("file", false, "use the file, though there is a keyring")
	acceptFlags(cmd, []string{"stdin"})
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, args []string) error {
		preset, err := provider.Find(w.Settings, args[0], "")
		if err != nil {
			return err
		}
		key, err := a.secret(ctx, "Key for "+preset.Name+":")
		if err != nil || key == "" {
			return cmp.Or(err, errors.New("no key was given"))
		}
		if preset.Key, err = provider.SaveKey(ctx, w.Home, preset.Name, key, *toFile); err != nil {
			return err
		}
		return a.show(ctx, preset, func(p *page) { p.presets(preset) })
	})
}

func (a *app) providersTestCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "test [<name>]", Short: "Send a greeting, and nothing of your memory", Args: cobra.MaximumNArgs(1), Example: "  git docmancer providers test"}
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, args []string) error {
		trial, err := provider.Try(ctx, w.Settings, joined("", args...))
		if err != nil {
			return err
		}
		return a.show(ctx, trial, func(p *page) {
			p.line(p.paint(bold, trial.Name), " answered in ", (time.Duration(trial.Milliseconds) * time.Millisecond).String(), ": ", p.paint(dim, trial.Reply))
		})
	})
}

func (a *app) providersRemoveCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "remove <name>", Short: "Delete a preset and its key", Args: cobra.ExactArgs(1), Example: "  git docmancer providers remove ollama"}
	consent := consentFlags(cmd)
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, args []string) error {
		preset, err := provider.Find(w.Settings, args[0], "")
		if err != nil {
			return err
		}
		if a.preview(*consent, func(p *page) { p.presets(preset) }); consent.dryRun {
			return a.show(ctx, preset, func(p *page) { p.line("This was a dry run: nothing was changed.") })
		}
		if err = a.confirm(ctx, *consent, "Remove it?"); err == nil {
			err = provider.Remove(ctx, w.Home, preset)
		}
		if err != nil {
			return err
		}
		return a.show(ctx, preset, func(p *page) { p.line("Removed ", p.paint(bold, preset.Name), ".") })
	})
}
