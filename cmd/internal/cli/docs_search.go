package cli

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/tree"
	"git-docmancer/tree/library"
)

func filterFlags(cmd *cobra.Command, filter *library.Filter) {
	cmd.Flags().StringArrayVar(&filter.Sources, "source", nil, "look only in a collection, or where the path or URL has this `text`")
	cmd.Flags().StringSliceVar(&filter.Types, "type", nil, "look only in documents of a `type`, such as pdf or go")
}

func (a *app) docsQueryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "query <text>", Aliases: []string{"search"}, Short: "Find the sections that answer a question",
		Example: "  git docmancer docs query \"How do I undo a commit?\"\n  git docmancer docs query '\"merge base\" AND rebase NOT type:pdf'",
	}
	var query library.Query
	var format string
	filterFlags(cmd, &query.Filter)
	cmd.Flags().IntVar(&query.Limit, "limit", ops.DefaultDocsLimit, "show at most this many sections")
	cmd.Flags().IntVar(&query.Budget, "budget", ops.DefaultDocsBudget, "keep their text within this many tokens")
	cmd.Flags().StringVar((*string)(&query.Expand), "expand", "", "give each hit the `extent` adjacent (its neighbours too) or page (its document)")
	cmd.Flags().Lookup("expand").NoOptDefVal = string(library.Adjacent)
	cmd.Flags().BoolVar(&query.Explain, "explain", false, "show why each ranks where it does")
	cmd.Flags().StringVar(&format, "format", "text", "text (snippets), markdown (whole sections) or json")
	return a.inLibrary(cmd, func(ctx context.Context, l ops.Library, args []string) (err error) {
		if last := len(args) - 1; last > 0 && query.Expand != "" && (args[last] == string(library.Page) || args[last] == string(library.Adjacent)) {
			query.Expand, args = library.Expansion(args[last]), args[:last] // as the Python docmancer has it
		}
		if a.json = a.json || format == "json"; !slices.Contains([]string{"text", "markdown", "json"}, format) {
			return ops.Usagef("--format takes text, markdown or json")
		}
		if query.Text, err = a.text(args); err != nil {
			return err
		}
		results, err := l.Search(ctx, query)
		if err != nil {
			return err
		} else if results.Fault != nil {
			a.report("warning", yellow, results.Fault)
		}
		whole := format == "markdown" || query.Expand != ""
		if err := a.show(ctx, results, func(p *page) { p.hits(results.Hits, l.Folder, whole) }); err != nil || a.json {
			return err
		}
		for _, typo := range slices.Sorted(maps.Keys(results.Typos)) {
			a.hint("the library has no %q, so %q was searched for", typo, results.Typos[typo])
		}
		switch {
		case len(results.Hits) == 0:
			fmt.Fprintln(a.stderr, "The library holds nothing on that.")
			if holdings, err := l.List(ctx); err == nil && len(holdings) == 0 {
				a.suggestAdding()
			}
		case results.Fallback != "":
			a.hint("no section has those words, so these are the lines that match the text")
		case results.Truncated && whole:
			a.hint("there is more; raise --budget to see it")
		}
		return nil
	})
}

// shortSource returns a path from the working folder, if it is below that.
func shortSource(folder, source string) string {
	if library.IsURL(source) {
		return source
	} else if below, inside := tree.Within(folder, source); inside {
		return below
	}
	return tree.Tilde(source)
}

func (p *page) hits(hits []library.Hit, folder string, whole bool) {
	const indent = "    "
	for i, hit := range hits {
		if i > 0 {
			p.line()
		}
		rank := p.paint(dim, fmt.Sprint(hit.Rank)) + strings.Repeat(" ", max(len(indent)-len(fmt.Sprint(hit.Rank)), 1))
		p.line(rank, p.paint(bold, strings.Join(hit.Trail(), " › ")))
		if whole {
			p.block(indent, plain, hit.Text)
		} else if len(hit.Snippet) > 0 {
			text := strings.Join(strings.Fields(p.marked(hit.Snippet)), " ")
			if p.width > 0 {
				text = ansi.Wrap(text, max(p.width-len(indent), 20), "")
			}
			p.line(indent, strings.ReplaceAll(text, "\n", "\n"+indent))
		}
		p.line(indent, p.paint(dim, joined(" · ", shortSource(folder, hit.Source)+hit.Address[len(hit.Source):], hit.In(hit.Type))))
		if why := hit.Why; why != nil {
			p.line(indent, p.paint(yellow, fmt.Sprintf("score %.2f: words %+.2f, document %+.2f, title %+.2f, phrase %+.2f, meaning %+.2f",
				hit.Score, why.Words, why.Document, why.Title, why.Phrase, why.Meaning)))
		}
	}
}

// marked returns a snippet with its matches in colour.
func (p *page) marked(spans []library.Span) string {
	var b strings.Builder
	for _, span := range spans {
		if span.Match && p.colored {
			b.WriteString("\x1b[" + string(bold+";"+red) + "m" + printable(span.Text) + "\x1b[m")
		} else {
			b.WriteString(printable(span.Text))
		}
	}
	return b.String()
}

func (a *app) docsGrepCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "grep <pattern>", Short: "Print the lines that match a regular expression", Args: cobra.ExactArgs(1), Example: "  git docmancer docs grep -i 'retr(y|ies)' --type pdf",
	}
	var filter library.Filter
	filterFlags(cmd, &filter)
	ignoreCase := cmd.Flags().BoolP("ignore-case", "i", false, "match either letter case")
	fixed := cmd.Flags().BoolP("fixed-strings", "F", false, "take the pattern as it stands")
	limit := cmd.Flags().Int("limit", ops.MaxLimit, "show at most this many lines")
	return a.inLibrary(cmd, func(ctx context.Context, l ops.Library, args []string) error {
		pattern := args[0]
		if *fixed {
			pattern = regexp.QuoteMeta(pattern)
		}
		if *ignoreCase {
			pattern = "(?i)" + pattern
		}
		results, err := l.Grep(ctx, pattern, filter, *limit)
		if err != nil {
			return err
		}
		err = a.show(ctx, results, func(p *page) {
			for _, hit := range results.Hits {
				place := hit.Address[len(hit.Source):]
				if hit.Line > 0 {
					place = fmt.Sprint(":", hit.Line)
				} else if hit.Page > 0 {
					place = fmt.Sprint("#page=", hit.Page)
				}
				p.line(p.paint(cyan, shortSource(l.Folder, hit.Source)), p.paint(green, place), ":", p.marked(hit.Snippet))
			}
		})
		if results.Truncated && !a.json {
			a.hint("there is more; raise --limit to see it")
		}
		if err == nil && len(results.Hits) == 0 {
			return errNo
		}
		return err
	})
}

func (a *app) docsReadCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "read <document>[#<section>] [<section>]", Short: "Print a document's outline, or one section", Args: cobra.RangeArgs(1, 2),
		Example: "  git docmancer docs read handbook.pdf\n  git docmancer docs read handbook.pdf \"Parental leave\"",
	}
	whole := cmd.Flags().Bool("all", false, "print the whole text, not the outline")
	return a.inLibrary(cmd, func(ctx context.Context, l ops.Library, args []string) error {
		reading, err := l.Read(ctx, strings.Join(args, "#"), *whole)
		if err != nil {
			return err
		}
		return a.show(ctx, reading, func(p *page) {
			if reading.Text != "" {
				p.WriteString(printable(reading.Text) + "\n")
				return
			}
			for _, h := range reading.Outline {
				p.line(strings.Repeat("  ", h.Depth-1), p.paint(plain, h.Heading), "  ", p.paint(dim, joined(" · ", "#"+h.Anchor, h.In(reading.Type))))
			}
		})
	})
}

func (a *app) docsFetchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "fetch <URL>", Short: "Print one page as Markdown, and keep nothing", Args: cobra.ExactArgs(1), Example: "  git docmancer docs fetch https://git-scm.com/docs/git-bisect",
	}
	var allowPrivate bool
	allowPrivateFlag(cmd, &allowPrivate)
	return a.inLibrary(cmd, func(ctx context.Context, l ops.Library, args []string) error {
		source, text, err := l.Fetch(ctx, args[0], allowPrivate)
		if err != nil {
			return err
		}
		return a.show(ctx, map[string]string{"source": source, "text": text}, func(p *page) { p.WriteString(printable(strings.TrimSpace(text)) + "\n") })
	})
}
