package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/journal/exchange"
)

func (a *app) syncCommand() *cobra.Command {
	cmd := a.syncing(&cobra.Command{
		Use: "sync [<url>]", Short: "Exchange memory with your other machines, through any Git remote", Args: cobra.MaximumNArgs(1),
		Example: "  git docmancer sync git@example.com:me/memory.git\n  git docmancer sync --encrypt --evidence git@example.com:me/memory.git\n  git docmancer sync",
	}, withURL)
	cmd.Flags().Bool("encrypt", false, "encrypt a remote that is still empty, with age")
	cmd.Flags().Bool("evidence", false, "have an encrypted remote carry sessions too, from now on")
	cmd.AddCommand(
		a.inWorkspace(&cobra.Command{Use: "devices", Short: "List the devices that can read the encrypted remote", Args: cobra.NoArgs, Example: "  git docmancer sync devices"}, a.listDevices),
		a.syncing(&cobra.Command{
			Use: "approve <key> [<name>]", Short: "Let a device read the encrypted remote", Args: cobra.RangeArgs(1, 2),
			Long:    "Let a device read the encrypted remote.\n\nA sync on the new device prints this command, with its key.",
			Example: "  git docmancer sync approve age1… desktop",
		}, func(_ context.Context, options *exchange.Options, args []string) error {
			options.Approve = &exchange.Device{Key: args[0], Name: strings.Join(args[1:], "")}
			return nil
		}),
		a.syncing(&cobra.Command{
			Use: "revoke <device>", Short: "Shut a device out, and encrypt everything under a new key", Args: cobra.ExactArgs(1), Example: "  git docmancer sync revoke old-laptop",
		}, func(_ context.Context, options *exchange.Options, args []string) error {
			if options.Revoke = args[0]; options.Revoke == "" {
				return ops.Usagef("name a device")
			}
			return nil
		}),
		a.syncing(&cobra.Command{
			Use: "recover [<url>]", Short: "Let this device in with the recovery key, which is read from stdin", Args: cobra.MaximumNArgs(1),
			Example: "  git docmancer sync recover git@example.com:me/memory.git <recovery.txt",
		}, func(ctx context.Context, options *exchange.Options, args []string) (err error) {
			if options.Recovery, err = a.secret(ctx, "Recovery key:"); err == nil && options.Recovery == "" {
				err = ops.Usagef("give the recovery key on stdin")
			}
			return cmp.Or(err, withURL(ctx, options, args))
		}),
	)
	return cmd
}

// cloudCommand has the Python docmancer's names for an encrypted sync.
func (a *app) cloudCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "cloud <command>", Short: "Other names for an encrypted sync", Hidden: true,
	}
	encrypted := func(ctx context.Context, options *exchange.Options, args []string) error {
		options.Encrypt = new(true)
		return withURL(ctx, options, args)
	}
	connect := a.syncing(&cobra.Command{Use: "connect <url>", Short: "The same as sync --encrypt", Args: cobra.ExactArgs(1), Example: "  git docmancer cloud connect git@example.com:me/memory.git"}, encrypted)
	connect.Flags().Bool("evidence", false, "carry sessions too")
	return group(cmd, connect, a.syncing(&cobra.Command{Use: "sync", Short: "Sync with the encrypted remote", Args: cobra.NoArgs, Example: "  git docmancer cloud sync"}, encrypted))
}

func withURL(_ context.Context, options *exchange.Options, args []string) error {
	options.URL = strings.Join(args, "")
	return nil
}

// syncing makes a command of a sync with the options that choose sets.
func (a *app) syncing(cmd *cobra.Command, choose func(context.Context, *exchange.Options, []string) error) *cobra.Command {
	c := consentFlags(cmd)
	given := func(name string) *bool {
		if value, _ := cmd.Flags().GetBool(name); cmd.Flags().Changed(name) {
			return &value
		}
		return nil
	}
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, args []string) error {
		isFirst := false
		options := exchange.Options{Prompt: isTerminal(a.stdin), DryRun: c.dryRun, Encrypt: given("encrypt"), Evidence: given("evidence"), KeepSafe: a.showRecoveryKey}
		options.Announce = func(outgoing exchange.Outgoing) error {
			a.preview(*c, func(p *page) { p.outgoing(outgoing) })
			isFirst = true
			return a.confirm(ctx, consent{yes: c.yes || !isTerminal(a.stdin)}, "Sync these?") // naming the URL has said so
		}
		if err := choose(ctx, &options, args); err != nil {
			return err
		}
		a.begin("Syncing")
		report, err := w.Sync(ctx, options)
		if a.warn(report.Problems); err != nil {
			return err
		}
		if err := a.show(ctx, report, func(p *page) { p.synced(report, options) }); err != nil || a.json {
			return err
		}
		switch {
		case report.Rewrote:
			a.hint("the remote's history is rewritten, but its host may keep the old objects for a time")
		case report.Received.Conflicts > 0:
			a.hint(`"git docmancer conflicts" shows both sides`)
		case isFirst && !w.AutoSync:
			a.hint(`"git config --global docmancer.sync auto" syncs at each session's start and after each capture`)
		}
		return nil
	})
}

func (a *app) showRecoveryKey(key string) error {
	_, err := fmt.Fprintf(a.stderr, "This recovery key is shown once. Keep it apart from your devices; if you lose them all, only it opens the remote.\n\n  %s\n\n", key)
	return err
}

func (a *app) listDevices(ctx context.Context, w *ops.Workspace, _ []string) error {
	report, err := w.Sync(ctx, exchange.Options{Prompt: isTerminal(a.stdin), DryRun: true})
	if err != nil || !report.Encrypted {
		return cmp.Or(err, fmt.Errorf("%s is not encrypted, and so has no devices", report.URL))
	}
	return a.show(ctx, map[string]any{"devices": report.Devices}, func(p *page) { p.devices(report.Devices) })
}

func (p *page) devices(devices []exchange.Device) {
	var rows [][]string
	for _, device := range devices {
		if rows = append(rows, []string{p.paint(bold, device.Name), p.paint(dim, device.Key)}); device.Here {
			rows[len(rows)-1][0] += " " + p.paint(green, "(here)")
		}
	}
	p.table("", rows)
}

func (p *page) outgoing(outgoing exchange.Outgoing) {
	what := "these notes and their history, in the clear"
	if outgoing.Evidence {
		what = "these notes, their history and your sessions, encrypted"
	} else if outgoing.Encrypted {
		what = "these notes and their history, encrypted"
	}
	p.line(p.paint(bold, outgoing.URL), " gets ", what, ":")
	rows := [][]string{{"global", strconv.Itoa(outgoing.Global)}}
	for _, name := range slices.Sorted(maps.Keys(outgoing.Projects)) {
		rows = append(rows, []string{p.paint(plain, name), strconv.Itoa(outgoing.Projects[name])})
	}
	p.table("  ", rows)
}

func (p *page) synced(report exchange.Report, options exchange.Options) {
	if report.DryRun {
		p.outgoing(report.Outgoing)
		p.line("This was a dry run: nothing was merged or sent.")
		return
	}
	sent := "nothing to send"
	if report.Sent {
		sent = "sent " + p.paint(yellow, report.Commit.Short())
	}
	p.line("Synced with ", p.paint(bold, report.URL), ": ", report.Received.String(), "; ", sent, ".")
	if options.Approve != nil || options.Revoke != "" || options.Recovery != "" {
		p.devices(report.Devices)
	}
}

func (p *page) link(link *exchange.Link) string {
	if link == nil {
		return "no remote"
	}
	text := p.paint(plain, link.URL)
	if link.Encrypted {
		text += ", encrypted"
	}
	if text += ", " + age(link.Synced); link.Failure != "" {
		text += "; " + p.paint(red, "since then: "+link.Failure)
	}
	return text
}
