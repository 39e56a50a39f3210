package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/hooks/check"
)

func (a *app) checkCommand() *cobra.Command {
	var request check.Request
	var staged bool
	var format string
	cmd := &cobra.Command{
		Use: "check [--staged | --all | <range>]", Short: "Check team notes and agents' instruction files", Args: cobra.MaximumNArgs(1),
		Long: "Check team notes and agents' instruction files. It needs no store and no set-up.\n\n" +
			"Secrets, broken front matter, duplicate ids and conflict markers are errors, and make it exit with 1.\n" +
			"It warns of contradictions, and of lines that cite what is gone.",
		Example: "  git docmancer check --all\n  git docmancer check --staged\n  git docmancer check --format github origin/main...HEAD",
	}
	cmd.Flags().BoolVar(&staged, "staged", false, "check what is about to be committed (the default)")
	cmd.Flags().BoolVar(&request.All, "all", false, "audit the whole repository")
	cmd.Flags().StringVar(&format, "format", "text", "text, json, github, sarif or markdown")
	cmd.MarkFlagsMutuallyExclusive("staged", "all")
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, args []string) error {
		if request.Range = strings.Join(args, ""); request.Range != "" && (staged || request.All) {
			return ops.Usagef("a range goes with neither --staged nor --all")
		} else if !slices.Contains([]string{"text", "json", "github", "sarif", "markdown"}, format) {
			return ops.Usagef("the format %q is none of text, json, github, sarif and markdown", format)
		}
		finish := a.busy("Checking")
		report, err := w.Check(ctx, request)
		if finish(); err != nil {
			return err
		}
		switch a.json = a.json || format == "json" || format == "sarif"; format {
		case "github":
			_, err = a.stdout.WriteString(printable(report.GitHub()))
		case "markdown":
			_, err = a.stdout.WriteString(report.Markdown())
		case "sarif":
			err = a.show(ctx, report.SARIF(version()), nil)
		default:
			err = a.show(ctx, report, func(p *page) {
				p.findings(report)
				p.line(p.paint(bold, "Checked: "+report.Summary()+"."))
			})
		}
		if err == nil && report.Errors > 0 {
			return errNo
		}
		return err
	})
}

func (p *page) findings(report check.Report) {
	for _, f := range report.Findings {
		color := yellow
		if f.Rule.Blocks() {
			color = red
		}
		p.line(p.paint(bold, f.String()+":"), " ", p.paint(color, f.Level+":"), " ", p.paint(plain, f.Message), " ", p.paint(dim, "["+string(f.Rule)+"]"))
		if f.Other != nil {
			p.table("    ", [][]string{{p.paint(dim, "here"), p.paint(plain, f.Quote)}, {p.paint(dim, "there"), p.paint(plain, f.OtherQuote)}})
		} else if f.Quote != "" {
			p.block("    ", dim, f.Quote)
		}
	}
}
