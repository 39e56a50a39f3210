package manual

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// common are the flags that many commands have. The reference tells what they do once.
var common = [][2]string{
	{"--json", "print JSON"},
	{"--project <folder>", "act in this project's folder, not the working folder"},
	{"--all-projects", "look in every project"},
	{"-y, --yes", "do not ask"},
	{"-n, --dry-run", "show the changes, and make none"},
}

// Reference returns all the commands as Markdown.
func Reference(root *cobra.Command) string {
	var b strings.Builder
	text := strings.NewReplacer("<", `\<`, "*", `\*`, "|", `\|`, "~", `\~`).Replace
	table := func(head string, rows [][2]string) {
		fmt.Fprintf(&b, "\n| %s | |\n|---|---|\n", head)
		for _, row := range rows {
			fmt.Fprintf(&b, "| `%s` | %s |\n", row[0], text(row[1]))
		}
	}
	b.WriteString("# Commands\n\n<!-- Made by \"make generate\", from the help. -->\n\n| | |\n|---|---|\n")
	for _, group := range root.Groups() {
		var links []string
		for _, cmd := range inGroup(root, group) {
			links = append(links, fmt.Sprintf("[%s](#%[1]s)", cmd.Name()))
		}
		fmt.Fprintf(&b, "| %s | %s |\n", group.ID, strings.Join(links, ", "))
	}
	fmt.Fprintf(&b, "\n%s [Concepts](concepts.md#naming-things) says how notes and projects are named.\n", conventions)
	table("Common flag", common)
	table("Exit code", exitCodes)
	for _, group := range root.Groups() {
		for _, top := range inGroup(root, group) {
			for _, cmd := range family(top) {
				name, own, synopsis := strings.TrimPrefix(cmd.CommandPath(), "git docmancer "), options(cmd), usage(cmd)
				for _, flag := range common {
					if at := slices.Index(own, flag); at >= 0 {
						own, synopsis = slices.Delete(own, at, at+1), synopsis+" ["+strings.Replace(flag[0], ", ", " | ", 1)+"]"
					}
				}
				fmt.Fprintf(&b, "\n##%s %s\n\n`%s`\n\n%s\n", strings.Repeat("#", strings.Count(name, " ")), name, synopsis, text(strings.Join(paragraphs(cmd), "\n\n")))
				if len(own) > 0 {
					table("Flag", own)
				}
				if lines := examples(cmd); len(lines) > 0 {
					fmt.Fprintf(&b, "\n```\n%s\n```\n", strings.Join(lines, "\n"))
				}
			}
		}
	}
	return b.String()
}
