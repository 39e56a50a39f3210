package cli

import (
	"context"

	"github.com/spf13/cobra"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/cmd/internal/web"
)

func (a *app) webCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "web", Short: "See, search and curate memory in your browser", Args: cobra.NoArgs,
		Long: "See, search and curate memory in your browser.\n\nIt serves until you press Ctrl-C, and harvests while its page is open.\n" +
			"Only the link that it prints lets you in. With --host, other devices come in with a PIN.",
		Example: "  git docmancer web\n  git docmancer web --host 0.0.0.0 --no-open",
	}
	options := web.Options{Version: version(), Warn: func(err error) { a.report("warning", yellow, err) }}
	cmd.Flags().StringVar(&options.Host, "host", "", "listen on this `address`, and not on loopback")
	cmd.Flags().IntVar(&options.Port, "port", web.DefaultPort, "listen on this port, or the next that is free")
	noOpen := cmd.Flags().Bool("no-open", false, "print the link, and open no browser")
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, _ []string) error {
		server, err := web.Listen(w, options)
		if err != nil {
			return err
		}
		started := struct {
			URL string `json:"url"`
			MCP string `json:"mcp_url"`
			PIN string `json:"pin,omitempty"` // if it has just been made
		}{URL: server.Link(), MCP: server.Origin() + "/mcp"}
		if server.IsShared() && !web.HasPIN(w.Home) {
			if started.PIN, err = web.ResetPIN(ctx, w.Home); err != nil {
				return err
			}
		}
		err = a.show(ctx, started, func(p *page) {
			if p.line("Serving at ", p.paint(bold, started.URL)); started.PIN != "" {
				p.pin(started.PIN)
			}
		})
		if err != nil {
			return err
		}
		if server.IsShared() {
			a.say("warning", yellow, "other devices connect over plain HTTP; use a network that you trust, a VPN or an SSH tunnel")
			a.hint(`"git docmancer auth reset" makes a new PIN`)
		}
		if !*noOpen {
			go func() {
				if err := server.Open(); err != nil {
					a.hint("no browser could be started; open the link yourself")
				}
			}()
		}
		return server.Serve(ctx)
	})
}

func (p *page) pin(digits string) {
	p.line("The PIN for other devices is ", p.paint(bold, digits), ". It is shown only now.")
}

func (a *app) authCommand() *cobra.Command {
	reset := a.inWorkspace(&cobra.Command{
		Use: "reset", Short: "Make a new PIN, and sign out the devices that used the last", Args: cobra.NoArgs, Example: "  git docmancer auth reset",
	}, func(ctx context.Context, w *ops.Workspace, _ []string) error {
		digits, err := web.ResetPIN(ctx, w.Home)
		if err != nil {
			return err
		}
		return a.show(ctx, map[string]string{"pin": digits}, func(p *page) { p.pin(digits) })
	})
	return group(&cobra.Command{Use: "auth <command>", Short: "Manage the PIN with which other devices open the web app"}, reset)
}
