package githook

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"

	"git-docmancer/git"
	"git-docmancer/tree"
	"git-docmancer/tree/project"
	"git-docmancer/tree/redact"
)

const (
	blockStart = "# >>> git docmancer >>>\n"
	blockEnd   = "# <<< git docmancer <<<\n"
	ourShebang = "#!/bin/sh\n# This hook is git docmancer's.\n"

	// A hook that is no shell script, or is a link to one elsewhere, moves aside under this ending and is run from ours.
	asideSuffix = ".before-docmancer"
	runAside    = `exec "$0` + asideSuffix + `" "$@"` + "\n"
)

// block comes first in a script, which may end in exec, and leaves it its input.
func block(event string) string {
	failure := "true"
	if event == PreCommit {
		failure = "exit 1"
	}
	return blockStart + "if " + isInstalled + "; then git docmancer hooks run " + event + " </dev/null || " + failure + "; fi\n" + blockEnd
}

// readScript returns a regular file's text, and nil for none at all.
func readScript(file string) (string, fs.FileInfo) {
	info, _ := os.Lstat(file)
	data, _ := tree.ReadNoteFile(file)
	return string(data), info
}

func withoutBlock(script string) string {
	before, rest, _ := strings.Cut(script, blockStart)
	if _, after, found := strings.Cut(rest, blockEnd); found {
		return before + after
	}
	return script
}

var shell = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^#![ \t]*\S*(?:/|/env[ \t]+)(?:ba|da|k|z)?sh(?:[ \t][^\r\n]*)?\n`)
})

func (h *Hooks) planScript(p *Plan, event string, wanted bool) error {
	file := filepath.Join(h.dir, event)
	script, info := readScript(file)
	rest, mode := withoutBlock(script), fs.FileMode(0o755)
	if info != nil {
		mode = info.Mode().Perm()
	}
	shebang := shell().FindString(rest)
	if strings.HasPrefix(rest, ourShebang) {
		shebang = ourShebang
	}
	switch {
	case !wanted && rest == ourShebang+runAside:
		p.addRename(file+asideSuffix, file)
	case !wanted && rest == ourShebang:
		p.addFile(file, script, "", mode)
	case !wanted:
		p.addFile(file, script, rest, mode)
	case h.isRedirected(file):
		return tree.Hint(fmt.Errorf("%s is reached through a symbolic link in the project", tree.Tilde(file)), "add these lines to the hook yourself:\n"+block(event))
	case info == nil:
		p.addFile(file, "", ourShebang+block(event), mode)
	case info.Mode().IsRegular() && mode&0o100 == 0 && !h.husky && runtime.GOOS != "windows":
		return tree.Hint(fmt.Errorf("%s is turned off: it is not executable", tree.Tilde(file)), "make it so, or remove it")
	case shebang != "" || h.husky && info.Mode().IsRegular():
		p.addFile(file, script, shebang+block(event)+rest[len(shebang):], mode)
	default:
		if _, taken := readScript(file + asideSuffix); taken != nil {
			return fmt.Errorf("%s is in the way", tree.Tilde(file+asideSuffix))
		}
		p.addRename(file, file+asideSuffix)
		p.addFile(file, "", ourShebang+block(event)+runAside, 0o755)
	}
	return nil
}

// isRedirected reports whether a hook in the work tree lies behind a link, which a clone may have brought.
func (h *Hooks) isRedirected(file string) bool {
	configured, _ := h.repo.Output(h.ctx, "config", "core.hooksPath")
	if configured = strings.TrimSpace(configured); !filepath.IsLocal(configured) || strings.HasPrefix(configured, "~") {
		return false
	}
	_, inside := tree.Within(h.checkout.Root, file)
	dir, _ := project.Existing(filepath.Dir(file))
	_, stays := tree.Within(h.checkout.Root, dir)
	return !inside || !stays
}

// addFile plans new content for a file, which goes if that is empty.
func (p *Plan) addFile(file, before, after string, mode fs.FileMode) {
	if before == after {
		return
	}
	diff, _ := redact.Text(git.Patch(file, file, before, after, 1))
	p.Changes = append(p.Changes, Change{tree.Tilde(file), diff, func() error {
		if after == "" {
			return os.Remove(file)
		}
		return errors.Join(git.WriteFile(file, []byte(after)), os.Chmod(file, mode))
	}})
}

func (p *Plan) addRename(from, to string) {
	p.Changes = append(p.Changes, Change{tree.Tilde(from), "renamed to " + filepath.Base(to) + "\n", func() error { return os.Rename(from, to) }})
}
