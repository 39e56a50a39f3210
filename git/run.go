// Package git is the one door to Git. It knows nothing of memory.
//
// go-git encodes and decodes objects and packs. The git binary stores them and
// does everything else, because go-git ignores Git's lock files, never syncs,
// and refuses to open many healthy repositories.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A Repo is a place to run git in.
type Repo struct {
	dir  string
	args []string // precede the subcommand
	env  []string
	lock *Lock
	own  bool

	linger time.Duration // how long git's own children may hold its pipes open; 0 for ever
}

// Guest addresses somebody else's repository, or any folder. Their settings
// apply, but git takes no optional lock, starts no monitor and fetches nothing.
func Guest(dir string) *Repo {
	return &Repo{
		dir:  dir,
		args: configArgs("core.fsmonitor=false", "protocol.allow=never"),
		env:  []string{"GIT_OPTIONAL_LOCKS=0"},
	}
}

// Own addresses a repository that this program writes. The user's global
// settings, hooks, templates and ignore files do not reach it, and git syncs
// what it writes.
func Own(dir string) *Repo {
	return &Repo{
		dir: dir, own: true,
		args: configArgs(
			"core.fsync=all", "core.fsmonitor=false", "core.autocrlf=false", "core.filesRefLockTimeout=2000",
			"core.hooksPath="+os.DevNull, "core.excludesFile="+os.DevNull, "core.attributesFile="+os.DevNull,
			"gc.autoDetach=false", "log.showSignature=false",
		),
		env: []string{
			"GIT_DIR=" + filepath.Join(dir, ".git"), "GIT_WORK_TREE=" + dir, "GIT_OPTIONAL_LOCKS=0",
			"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_PARAMETERS=", "GIT_CONFIG_COUNT=0",
		},
	}
}

// Holding returns a Repo whose git processes share lock. If this process is
// killed, the lock outlasts it until they have finished too, so the next writer
// never meets a git that is still at work.
func (r *Repo) Holding(lock *Lock) *Repo {
	held := *r
	held.lock = lock
	held.env = append(slices.Clone(r.env), "GIT_OPTIONAL_LOCKS=1")
	return &held
}

func configArgs(settings ...string) []string {
	var args []string
	for _, setting := range settings {
		args = append(args, "-c", setting)
	}
	return args
}

// repositoryVariables tie a process to one repository. Git exports them to
// hooks and aliases, from where they would follow us into any other.
var repositoryVariables = []string{
	"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_COMMON_DIR", "GIT_CONFIG", "GIT_DIR", "GIT_GRAFT_FILE",
	"GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_NAMESPACE", "GIT_NO_REPLACE_OBJECTS", "GIT_OBJECT_DIRECTORY",
	"GIT_PREFIX", "GIT_REPLACE_REF_BASE", "GIT_SHALLOW_FILE", "GIT_WORK_TREE",
	"GIT_GLOB_PATHSPECS", "GIT_ICASE_PATHSPECS", "GIT_NOGLOB_PATHSPECS",
}

func (r *Repo) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", slices.Concat(r.args, args)...)
	cmd.Dir = r.dir
	inherited := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(repositoryVariables, name)
	})
	cmd.Env = slices.Concat(inherited, []string{"LC_ALL=C", "GIT_TERMINAL_PROMPT=0", "GIT_LITERAL_PATHSPECS=1"}, r.env)
	cmd.WaitDelay = r.linger
	if r.lock != nil {
		r.lock.shareWith(cmd)
	}
	return cmd
}

// Output runs git and returns what it printed.
func (r *Repo) Output(ctx context.Context, args ...string) (string, error) {
	return r.pipe(ctx, nil, args...)
}

func (r *Repo) pipe(ctx context.Context, stdin io.Reader, args ...string) (string, error) {
	var stdout, stderr strings.Builder
	cmd := r.command(ctx, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, &stdout, &stderr
	err := cmd.Run()
	if errors.Is(err, exec.ErrWaitDelay) {
		err = nil
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && ctx.Err() == nil {
		if !exit.Exited() {
			stderr.WriteString(exit.String())
		}
		return stdout.String(), &Error{Command: args[0], Status: exit.ExitCode(), Stderr: stderr.String()}
	}
	return stdout.String(), startError(ctx, err)
}

// pipePatiently is pipe for commands that need the index's lock, which git does
// not wait for. An editor's background "git status" holds it for a moment.
func (r *Repo) pipePatiently(ctx context.Context, stdin []byte, args ...string) error {
	for pause := 10 * time.Millisecond; ; pause *= 2 {
		_, err := r.pipe(ctx, bytes.NewReader(stdin), args...)
		if failed, ok := errors.AsType[*Error](err); !ok || failed.lockFile() == "" || pause > time.Second {
			return err
		}
		time.Sleep(pause)
	}
}

func startError(ctx context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return errMissing
	}
	return fmt.Errorf("run git: %w", err)
}

// An Error is a git command that failed.
type Error struct {
	Command string
	Status  int
	Stderr  string
}

func (e *Error) Error() string {
	line, _, _ := strings.Cut(strings.TrimSpace(e.Stderr), "\n")
	if line == "" {
		return fmt.Sprintf("git %s exited with status %d", e.Command, e.Status)
	}
	return fmt.Sprintf("git %s: %s", e.Command, strings.TrimPrefix(strings.TrimPrefix(line, "fatal: "), "error: "))
}

// Hint says what to try next, where that is known.
func (e *Error) Hint() string {
	if file := e.lockFile(); file != "" {
		return "let the other git command finish; if there is none, remove " + file
	}
	if strings.Contains(e.Stderr, "index file smaller than expected") || strings.Contains(e.Stderr, "index file corrupt") {
		return `delete the repository's .git/index, and run "git reset" there; no file changes`
	}
	return ""
}

func (e *Error) lockFile() string {
	_, rest, _ := strings.Cut(e.Stderr, "Unable to create '")
	if file, _, found := strings.Cut(rest, "': File exists"); found {
		return file
	}
	return ""
}

// damage is an object or a ref of an Own repository that cannot be read.
type damage struct {
	error
	gitDir string
}

func (d damage) Hint() string {
	return "if \"git fsck\" finds it damaged too, move " + d.gitDir + " elsewhere; the next command starts a new history from the files"
}

// damaged says what to do about such a fault, unless the repository is somebody else's.
func (r *Repo) damaged(err error) error {
	if !r.own {
		return err
	}
	return damage{err, r.gitPath("")}
}

// saidNo reports whether err is status 1, git's way of answering "no" or "none".
func saidNo(err error) bool {
	failed, ok := errors.AsType[*Error](err)
	return ok && failed.Status == 1
}

// records splits output in which every record ends with end.
func records(output, end string) []string {
	if output == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(output, end), end)
}
