package cli

import (
	"context"
	"fmt"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/tree/model"
)

func (a *app) modelsCommand() *cobra.Command {
	return group(&cobra.Command{Use: "models <command>", Short: "Search by meaning too, with a small local model"}, a.modelsGetCommand(), a.modelsListCommand(), a.modelsRemoveCommand())
}

func (a *app) modelsGetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "get [<name> | <folder>]", Short: "Install a Model2Vec model and use it (default: " + model.Default + ")", Args: cobra.MaximumNArgs(1),
		Example: "  git docmancer models get\n  git docmancer models get ~/Downloads/potion-base-8M",
	}
	var request model.Request
	cmd.Flags().StringVar(&request.SHA256, "sha256", "", "the `hash` that its model.safetensors must have; the default's is built in")
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, args []string) error {
		request.Source = joined("", args...)
		info, err := a.getModel(ctx, w, request)
		if err != nil {
			return err
		}
		return a.show(ctx, info, func(p *page) {
			p.line("Search now goes by meaning too, with ", p.paint(bold, info.Name), ".")
			p.line(p.paint(dim, "SHA-256 of its weights: "+info.SHA256))
		})
	})
}

// getModel installs one with a progress bar on a terminal.
func (a *app) getModel(ctx context.Context, w *ops.Workspace, request model.Request) (model.Info, error) {
	var finish func()
	request.Progress, finish = a.progress("Downloading", progressbar.OptionShowBytes(true))
	defer finish()
	return w.GetModel(ctx, request)
}

func (a *app) modelsListCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the installed models", Args: cobra.NoArgs, Example: "  git docmancer models list"}
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, _ []string) error {
		models := model.List(w.Home)
		err := a.show(ctx, map[string]any{"models": models}, func(p *page) {
			var rows [][]string
			for _, info := range models {
				rows = append(rows, []string{p.paint(bold, info.Name), fmt.Sprintf("%d MB, %d dimensions", (info.Size+500_000)/1_000_000, info.Dimensions)})
				if info.InUse {
					rows[len(rows)-1] = append(rows[len(rows)-1], p.paint(green, "in use"))
				}
			}
			p.table("", rows)
		})
		if !a.json && model.InUse(w.Home) == "" {
			a.hint("search goes by words alone; \"git docmancer models get\" adds meaning")
		}
		return err
	})
}

func (a *app) modelsRemoveCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "remove [<name>]", Short: "Delete a model (default: the one in use)", Args: cobra.MaximumNArgs(1), Example: "  git docmancer models remove"}
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, args []string) error {
		name, err := w.RemoveModel(ctx, joined("", args...))
		if err != nil {
			return err
		}
		return a.show(ctx, map[string]string{"removed": name}, func(p *page) { p.line("Removed ", p.paint(bold, name), ".") })
	})
}
