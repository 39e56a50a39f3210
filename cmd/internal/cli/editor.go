package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"git-docmancer/git"
	"git-docmancer/tree"
)

// inEditor lets the user change a text in Git's editor, and hands use the result.
// If that fails, what they wrote is kept in a file, and the error says where.
func (a *app) inEditor(ctx context.Context, text string, use func(string) error) error {
	editor, err := git.Guest("").Output(ctx, "var", "GIT_EDITOR")
	if err != nil {
		return tree.Hint(errors.New("there is no editor"), "set core.editor, or give the text as an argument")
	}
	file, err := os.CreateTemp("", "note-*.md")
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	editor = strings.TrimSpace(editor)
	cmd := exec.CommandContext(context.WithoutCancel(ctx), "sh", "-c", editor+` "$@"`, editor, file.Name()) // Ctrl-C is the editor's
	cmd.Stdin, cmd.Stdout, cmd.Stderr = a.stdin, a.stderr, a.stderr
	if err = cmd.Run(); err != nil {
		err = fmt.Errorf("the editor %s failed: %w", editor, err)
	}
	data, readErr := os.ReadFile(file.Name())
	if err = cmp.Or(err, readErr); err == nil && len(data) == 0 {
		err = errors.New("the note is empty, so nothing was changed")
	} else if err == nil {
		err = use(string(data))
	}
	if err != nil && len(data) > 0 && string(data) != text {
		return tree.Hint(err, "what you wrote is in "+file.Name())
	}
	return errors.Join(err, os.Remove(file.Name()))
}
