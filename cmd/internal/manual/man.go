package manual

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// A page is roff. It has no date, so that it is the same in every build.
type page struct{ strings.Builder }

// request writes one, and then lines of text.
func (p *page) request(request string, lines ...string) {
	p.WriteString(request + "\n")
	for _, line := range lines {
		p.WriteString(`\&` + escaped(strings.ReplaceAll(line, "\n", " ")) + "\n")
	}
}

func escaped(text string) string {
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '-':
			b.WriteString(`\-`)
		case r > '~' || strings.ContainsRune("\\'`\"~^", r):
			fmt.Fprintf(&b, `\[u%04X]`, r)
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

func newPage(name string, cmd *cobra.Command) *page {
	p := &page{}
	p.request(fmt.Sprintf(`.TH "%s" 1 "" "git docmancer %s" "Git Manual"`+"\n.nh\n.ad l", strings.ToUpper(name), cmd.Root().Version))
	p.WriteString(".SH NAME\n" + name + ` \- ` + escaped(cmd.Short) + "\n")
	return p
}

func (p *page) list(entries [][2]string) {
	for _, entry := range entries {
		p.request(".TP\n.B \""+escaped(entry[0])+`"`, entry[1])
	}
}

// describe writes what there is to say of a command, with requests that open its flags and its examples.
func (p *page) describe(cmd *cobra.Command, beforeOptions, beforeExamples string) {
	for _, paragraph := range paragraphs(cmd) {
		p.request(".PP", paragraph)
	}
	if all := options(cmd); len(all) > 0 {
		p.request(beforeOptions)
		p.list(all)
	}
	if lines := examples(cmd); len(lines) > 0 {
		p.request(beforeExamples+"\n.EX", lines...)
		p.request(".EE")
	}
}

func (p *page) end(seeAlso string) string {
	p.request(".SH CONVENTIONS", conventions)
	p.request(".SH EXIT STATUS")
	p.list(exitCodes)
	p.request(".SH SEE ALSO", seeAlso)
	return p.String()
}

func rootPage(root *cobra.Command) string {
	p := newPage("git-docmancer", root)
	p.request(".SH SYNOPSIS", "git docmancer <command> [<args>]")
	p.request(".SH DESCRIPTION")
	p.describe(root, ".SH OPTIONS", ".SH EXAMPLES")
	p.request(".SH COMMANDS", "Each has a page, such as git-docmancer-ask(1).")
	for _, group := range root.Groups() {
		p.request(".SS " + group.ID)
		for _, cmd := range inGroup(root, group) {
			p.list([][2]string{{cmd.Name(), cmd.Short + "."}})
		}
	}
	p.request(".SH FILES")
	p.list([][2]string{{"~/.docmancer", "The store, the evidence and the library. DOCMANCER_HOME or the setting docmancer.home moves them."}})
	return p.end("git(1), git-config(1)")
}

func commandPage(cmd *cobra.Command) string {
	p := newPage("git-docmancer-"+cmd.Name(), cmd)
	p.request(".SH SYNOPSIS")
	for _, member := range family(cmd) {
		p.request(".br", usage(member))
	}
	p.request(".SH DESCRIPTION")
	p.describe(cmd, ".SH OPTIONS", ".SH EXAMPLES")
	for i, sub := range family(cmd)[1:] {
		if i == 0 {
			p.request(".SH COMMANDS")
		}
		p.request(`.SS "` + escaped(strings.TrimPrefix(usage(sub), "git docmancer ")) + `"`)
		p.describe(sub, ".", ".PP")
	}
	return p.end("git-docmancer(1)")
}
