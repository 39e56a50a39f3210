// Package manual makes the man pages, the reference and the completions from the
// commands themselves, so that none of them can differ from the help.
package manual

import (
	"embed"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// The scripts ask the program for their words. Cobra's own do not work after "git ".
//
//go:embed completion.*
var completions embed.FS

// Completion returns the script for bash, zsh or fish.
func Completion(shell string) string {
	script, _ := completions.ReadFile("completion." + shell) // "" for any other
	return string(script)
}

// Files returns what belongs below a prefix such as /usr, by path.
func Files(root *cobra.Command) map[string]string {
	files := map[string]string{
		"share/bash-completion/completions/git-docmancer": Completion("bash"),
		"share/bash-completion/completions/docmancer":     Completion("bash"),
		"share/zsh/site-functions/_git-docmancer":         Completion("zsh"),
		"share/fish/vendor_conf.d/git-docmancer.fish":     Completion("fish"),
		"share/man/man1/git-docmancer.1":                  rootPage(root),
		"share/man/man1/docmancer.1":                      ".so man1/git-docmancer.1\n",
	}
	for _, cmd := range shown(root) {
		files["share/man/man1/git-docmancer-"+cmd.Name()+".1"] = commandPage(cmd)
	}
	return files
}

// exitCodes are Git's.
var exitCodes = [][2]string{
	{"0", "Success, also of a search that finds nothing. An agent's hook always exits 0."},
	{"1", "A negative answer: you declined, or a check failed."},
	{"128", "An error."},
	{"129", "Bad usage."},
	{"130", "Interrupted."},
	{"141", "The output was closed."},
}

const conventions = "Data goes to stdout, and messages to stderr. Every switch has an opposite, with or without --no-. " +
	"--color=WHEN takes always, never or auto."

func shown(parent *cobra.Command) []*cobra.Command {
	return slices.DeleteFunc(slices.Clone(parent.Commands()), func(cmd *cobra.Command) bool { return !cmd.IsAvailableCommand() })
}

func inGroup(root *cobra.Command, group *cobra.Group) []*cobra.Command {
	return slices.DeleteFunc(shown(root), func(cmd *cobra.Command) bool { return cmd.GroupID != group.ID })
}

// family returns a command and all that are shown below it.
func family(cmd *cobra.Command) []*cobra.Command {
	all := []*cobra.Command{cmd}
	for _, sub := range shown(cmd) {
		all = append(all, family(sub)...)
	}
	return all
}

func usage(cmd *cobra.Command) string { return strings.TrimSuffix(cmd.UseLine(), " [flags]") }

func paragraphs(cmd *cobra.Command) []string {
	if cmd.Long == "" {
		return []string{cmd.Short + "."}
	}
	return strings.Split(cmd.Long, "\n\n")
}

// examples returns a command's own, without those that its subcommands show.
func examples(cmd *cobra.Command) (lines []string) {
	for line := range strings.Lines(cmd.Example) {
		line = strings.TrimSpace(line)
		if !slices.ContainsFunc(shown(cmd), func(sub *cobra.Command) bool { return strings.Contains(sub.Example, line) }) {
			lines = append(lines, line)
		}
	}
	return lines
}

// options returns how each flag is written, and what it does.
func options(cmd *cobra.Command) (all [][2]string) {
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		value, does := pflag.UnquoteUsage(flag)
		name := "--" + flag.Name
		if flag.Shorthand != "" {
			name = "-" + flag.Shorthand + ", " + name
		}
		if value != "" && flag.NoOptDefVal != "" {
			name += "[=<" + value + ">]"
		} else if value != "" {
			name += " <" + value + ">"
		}
		if !slices.Contains([]string{"", "0", "false", "[]"}, flag.DefValue) {
			does += " (default " + flag.DefValue + ")"
		}
		if !flag.Hidden && flag.Name != "help" {
			all = append(all, [2]string{name, does})
		}
	})
	return all
}
