package cli

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/journal"
	"git-docmancer/tree"
	"git-docmancer/tree/recall"
)

// keyFlags adds the flags that set a note's front matter, and returns what they say.
func keyFlags(cmd *cobra.Command) func() journal.Keys {
	var keys journal.Keys
	flags := cmd.Flags()
	flags.StringVar((*string)(&keys.Type), "type", "", fmt.Sprintf("one of %v", tree.Types()))
	flags.StringVar(&keys.Authority, "authority", "", "advisory, or mandatory: delivered to every session, and first")
	flags.StringVar((*string)(&keys.Status), "status", "", "active, superseded or archived")
	flags.StringVar(&keys.Key, "key", "", "replace the note that has this `name` as its key")
	confidence := flags.Float64("confidence", 0, "how sure its writer is, from 0 to 1")
	flags.StringSliceVar(&keys.Tags, "tags", nil, "the note's `tags`")
	flags.StringArrayVar(&keys.Sources, "source", nil, "a `file or URL` that supports it; may be repeated")
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(cmp.Or(map[string]string{"tag": "tags"}[name], name))
	})
	return func() journal.Keys {
		if flags.Changed("confidence") {
			keys.Confidence = confidence
		}
		return keys
	}
}

// changing is inWorkspace for a command that changes one note. verb says what it did.
func (a *app) changing(cmd *cobra.Command, verb string, run func(context.Context, *ops.Workspace, []string) (ops.Changed, error)) *cobra.Command {
	dryRun := cmd.Flags().BoolP("dry-run", "n", false, dryRunUsage)
	noStage := cmd.Flags().Bool("no-stage", false, "write a team note's file, and do not stage it")
	acceptFlags(cmd, []string{"yes"}) // naming a team note is consent enough
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, args []string) error {
		w.DryRun, w.NoStage = *dryRun, *noStage
		note, err := run(ctx, w, args)
		if err != nil {
			return err
		}
		return a.showChange(ctx, verb, note)
	})
}

func (a *app) showChange(ctx context.Context, verb string, note ops.Changed) error {
	if a.warn(note.Problems); note.Redacted > 0 {
		a.say("warning", yellow, "redacted "+journal.Count(note.Redacted, "secret"))
	}
	err := a.show(ctx, note, func(p *page) {
		switch {
		case note.DryRun:
			verb = "Would be"
		case note.Known:
			verb = "Already known"
		case note.Diff == "" && len(note.Superseded) == 0 && verb == "Edited":
			verb = "Unchanged"
		}
		p.line(verb, " ", p.paint(yellow, note.ShortID()), " ", p.paint(bold, note.Title))
		if p.line("  ", p.paint(dim, note.Path)); note.DryRun || verb == "Edited" {
			p.hunks(note.Diff)
		}
		if note.Staged {
			p.suggestCommit(note.Message)
		}
		for _, loser := range note.Superseded {
			p.line("Superseded ", p.paint(yellow, loser.ShortID()), " ", p.paint(plain, loser.Title))
			for _, file := range loser.Files() {
				p.line("  ", p.paint(plain, file), " still says so")
			}
		}
	})
	if a.warnOfRivals(note.ShortID(), note.Rivals); !a.json && slices.ContainsFunc(note.Superseded, func(loser recall.Item) bool { return len(loser.Files()) > 0 }) {
		a.hint("\"git docmancer resolve --patch | git apply\" corrects those files")
	}
	return err
}

func (a *app) warnOfRivals(id string, rivals []recall.Item) {
	for _, rival := range rivals {
		a.say("warning", yellow, oneLine("this contradicts "+rival.ShortID()+" "+rival.Title))
	}
	if len(rivals) > 0 {
		a.hint("both are marked as disputed; \"git docmancer resolve --keep %s\" settles it", id)
	}
}

func (a *app) rememberCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "remember <text>", Short: "Keep a fact, decision, rule or workflow as a note",
		Example: "  git docmancer remember \"We deploy on Railway because Heroku's free tier ended\"\n" +
			"  git docmancer remember --key search \"Use Exa for web search\"\n  git docmancer remember --scope global - < style.md",
	}
	return a.writing(cmd, "Remembered", &ops.Memo{})
}

func (a *app) writeCommand() *cobra.Command {
	var memo ops.Memo
	cmd := &cobra.Command{
		Use: "write [<text>] --path <path>", Short: "Write a note at a path of your choice",
		Long:    "Write a note at a path of your choice.\n\nWithout a text, a terminal opens your editor. Replacing a note needs its content hash.",
		Example: "  git docmancer write --path decisions/hosting.md \"We host in Frankfurt\"\n  git docmancer write --global --authority mandatory --path principles/secrets.md",
	}
	cmd.Flags().StringVar(&memo.Path, "path", "", "the `path` within the scope (default: by its type and title)")
	cmd.Flags().StringVar(&memo.Expect, "expect", "absent", "the content `hash` of the note to replace")
	return a.writing(cmd, "Wrote", &memo)
}

func (a *app) writing(cmd *cobra.Command, verb string, memo *ops.Memo) *cobra.Command {
	keys, scope := keyFlags(cmd), scopeFlags(cmd, "the note's `scope`, by default project inside one")
	cmd.Flags().StringArrayVar(&memo.Supersedes, "supersedes", nil, "the `note` that this one replaces; may be repeated")
	return a.changing(cmd, verb, func(ctx context.Context, w *ops.Workspace, args []string) (note ops.Changed, err error) {
		memo.Keys, memo.Scope = keys(), scope()
		remember := func(text string) error {
			memo.Text = text
			note, err = w.Remember(ctx, *memo)
			return err
		}
		if len(args) == 0 && isTerminal(a.stdin) {
			err = a.inEditor(ctx, "", remember)
			return note, err
		}
		text, err := a.text(args)
		if err == nil {
			err = remember(text)
		}
		return note, err
	})
}

// guardFlags adds those that name and guard a note. Only a person at a terminal may do without the hash.
func (a *app) guardFlags(cmd *cobra.Command) func(name string) (ops.Named, error) {
	scope := scopeFlags(cmd, "the `scope` to look in")
	hash := cmd.Flags().String("expected-hash", "", "the content `hash` that the note must still have")
	return func(name string) (ops.Named, error) {
		if *hash == "" && !isTerminal(a.stdin) {
			return ops.Named{}, ops.Usagef("without a terminal, give --expected-hash the content_hash that \"read --json\" prints")
		}
		return ops.Named{Name: name, Scope: scope(), Hash: *hash}, nil
	}
}

func (a *app) editCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "edit <note> [<text>]", Short: "Change a note's text or keys", Args: cobra.MinimumNArgs(1),
		Long:    "Change a note's text or keys.\n\nWith neither, a terminal opens your editor. Your change outlasts every harvest.",
		Example: "  git docmancer edit 3f9c0a7e\n  git docmancer edit --authority mandatory 3f9c0a7e\n  git docmancer edit --expected-hash \"$hash\" 3f9c0a7e - < new.md",
	}
	keys, guard := keyFlags(cmd), a.guardFlags(cmd)
	return a.changing(cmd, "Edited", func(ctx context.Context, w *ops.Workspace, args []string) (note ops.Changed, err error) {
		edit := ops.Edit{Keys: keys()}
		if edit.Named, err = guard(args[0]); err != nil {
			return note, err
		}
		switch setsKeys := !reflect.ValueOf(edit.Keys).IsZero(); {
		case len(args) == 1 && setsKeys:
		case len(args) == 1 && isTerminal(a.stdin):
			file, item, err := w.File(ctx, edit.Named)
			if edit.Name, edit.Hash = item.Address, cmp.Or(edit.Hash, item.ContentHash); err != nil {
				return note, err
			}
			err = a.inEditor(ctx, file, func(text string) (err error) {
				edit.File = text
				note, err = w.Edit(ctx, edit)
				return err
			})
			return note, err
		default:
			if edit.Text, err = a.text(args[1:]); err != nil || edit.Text == "" {
				return note, cmp.Or(err, ops.Usagef("there is no text for the note"))
			}
		}
		return w.Edit(ctx, edit)
	})
}

func (a *app) confirmCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "confirm <note>", Short: "Say that a stale note holds for the code as it is now", Args: cobra.ExactArgs(1),
		Example: "  git docmancer list --stale\n  git docmancer confirm 3f9c0a7e",
	}
	scope := scopeFlags(cmd, "the `scope` to look in")
	return a.changing(cmd, "Confirmed", func(ctx context.Context, w *ops.Workspace, args []string) (ops.Changed, error) {
		return w.Edit(ctx, ops.Edit{Named: ops.Named{Name: args[0], Scope: scope()}, Confirm: true})
	})
}

func (a *app) moveCommand() *cobra.Command {
	return a.moving(&cobra.Command{
		Use: "move <note> <path>", Short: "Give a note another path, or take it from the inbox", Args: cobra.ExactArgs(2),
		Example: "  git docmancer move 3f9c0a7e decisions/hosting.md\n  git docmancer move --to global 3f9c0a7e principles/",
	}, "Moved", false)
}

func (a *app) duplicateCommand() *cobra.Command {
	return a.moving(&cobra.Command{
		Use: "duplicate <note> [<path>]", Short: "Copy a note, under an id of its own", Args: cobra.RangeArgs(1, 2),
		Example: "  git docmancer duplicate 3f9c0a7e projects/shop-web/decisions/",
	}, "Copied to", true)
}

func (a *app) moving(cmd *cobra.Command, verb string, keep bool) *cobra.Command {
	guard := a.guardFlags(cmd)
	scope := cmd.Flags().String("to", "", "the `scope` that the path is in: global or project (default: the note's)")
	return a.changing(cmd, verb, func(ctx context.Context, w *ops.Workspace, args []string) (ops.Changed, error) {
		named, err := guard(args[0])
		if err != nil {
			return ops.Changed{}, err
		}
		return w.Move(ctx, named, ops.Destination{Path: strings.Join(args[1:], ""), Scope: *scope}, keep)
	})
}
