package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"golang.org/x/term"

	"git-docmancer/git"
	"git-docmancer/tree"
)

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// page starts the text for a stream, in its width and with colour if that is wanted there.
func (a *app) page(file *os.File) *page {
	p := &page{}
	if width, _, err := term.GetSize(int(file.Fd())); err == nil {
		const widest = 110 // longer lines are hard to read
		p.width = min(width, widest)
	}
	configured := a.configuredColor
	if os.Getenv("NO_COLOR") != "" {
		configured = "never"
	}
	switch cmp.Or(a.color, configured) {
	case "always":
		p.colored = true
	case "never", "false", "off", "no", "0":
	default:
		p.colored = os.Getenv("TERM") != "dumb" && (isTerminal(file) || file == a.stdout && os.Getenv("GIT_PAGER_IN_USE") != "")
	}
	return p
}

// show prints value for --json, and otherwise what draw makes of it.
func (a *app) show(ctx context.Context, value any, draw func(*page)) error {
	if a.json {
		encoder := json.NewEncoder(a.stdout)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		return encoder.Encode(value)
	}
	p := a.page(a.stdout)
	draw(p)
	_, height, _ := term.GetSize(int(a.stdout.Fd())) // 0 without a terminal, and for one that a container or a CI job has made
	if height > 0 && strings.Count(p.String(), "\n") >= height && a.paginate(ctx, p.String()) {
		return nil
	}
	_, err := a.stdout.WriteString(p.String())
	return err
}

// paginate shows text in Git's pager, and reports whether there is one.
func (a *app) paginate(ctx context.Context, text string) bool {
	pager, err := git.Guest("").Output(ctx, "var", "GIT_PAGER")
	if pager = strings.TrimSpace(pager); err != nil || pager == "" || pager == "cat" {
		return false
	}
	cmd := exec.CommandContext(context.WithoutCancel(ctx), "sh", "-c", pager) // Ctrl-C is the pager's
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(text), a.stdout, a.stderr
	cmd.Env = append([]string{"LESS=FRX", "LV=-c"}, os.Environ()...)
	const notFound = 127
	return cmd.Run() == nil || cmd.ProcessState != nil && cmd.ProcessState.ExitCode() != notFound
}

// say writes a message with a label on each of its lines.
func (a *app) say(label string, color style, message string) {
	p := a.page(a.stderr)
	for line := range strings.SplitSeq(printable(message), "\n") {
		p.line(p.paint(color, label+":"), " ", line)
	}
	fmt.Fprint(a.stderr, p.String())
}

func (a *app) fail(err error) { a.report("error", red, err) }

// report says what went wrong, and what to do next.
func (a *app) report(label string, color style, err error) {
	a.say(label, color, strings.TrimSpace(err.Error()))
	if hint := tree.HintOf(err); hint != "" {
		a.hint("%s", hint)
	}
}

func (a *app) hint(format string, args ...any) {
	if !slices.Contains([]string{"0", "false", "no", "off"}, os.Getenv("GIT_ADVICE")) {
		a.say("hint", yellow, fmt.Sprintf(format, args...))
	}
}

func (a *app) warn(problems []tree.Problem) { a.warnOf(problems, "git docmancer status --json") }

// warnOf names some problems of each cause, and the command that lists them all.
func (a *app) warnOf(problems []tree.Problem, command string) {
	const most, mostAlike = 20, 5
	named, alike := 0, map[string]int{}
	for _, problem := range problems {
		if alike[problem.Cause]++; alike[problem.Cause] <= mostAlike && named < most {
			a.say("warning", yellow, oneLine(problem.Path+": "+problem.Cause))
			named++
		}
	}
	if more := len(problems) - named; more > 0 {
		a.say("warning", yellow, fmt.Sprintf("and %d more, which %q lists", more, command))
	}
}
