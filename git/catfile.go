package git

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
)

// catFile is one running "git cat-file --batch-command". Unlike a handle on the
// object files, it keeps working while "git gc" moves them.
type catFile struct {
	ctx    context.Context
	repo   *Repo
	cmd    *exec.Cmd
	in     io.WriteCloser
	out    *bufio.Reader
	stderr strings.Builder
}

func startCatFile(ctx context.Context, repo *Repo) (*catFile, error) {
	c := &catFile{ctx: ctx, repo: repo, cmd: repo.command(ctx, "cat-file", "--batch-command")}
	c.cmd.Stderr = &c.stderr
	in, err := c.cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := c.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	c.in, c.out = in, bufio.NewReaderSize(out, 64<<10)
	return c, startError(ctx, c.cmd.Start())
}

// ask sends "info" or "contents" and returns the size of the object.
func (c *catFile) ask(command string, id ID) (int64, error) {
	if _, err := fmt.Fprintf(c.in, "%s %s\n", command, id); err != nil {
		return 0, c.failure()
	}
	header, err := c.out.ReadString('\n')
	if err != nil {
		return 0, c.failure()
	}
	fields := strings.Fields(header)
	if len(fields) != 3 {
		return 0, c.repo.damaged(fmt.Errorf("object %s is missing from %s", id, c.cmd.Dir))
	}
	return strconv.ParseInt(fields[2], 10, 64)
}

func (c *catFile) contents(id ID) ([]byte, error) {
	size, err := c.ask("contents", id)
	if err != nil {
		return nil, err
	}
	data := make([]byte, size+1) // a newline follows the content
	if _, err := io.ReadFull(c.out, data); err != nil {
		return nil, c.failure()
	}
	return data[:size], nil
}

// next reads the answer to a "contents" that has been sent.
func (c *catFile) next(limit int64) ([]byte, error) {
	header, err := c.out.ReadString('\n')
	fields := strings.Fields(header)
	if err == nil && len(fields) != 3 {
		return nil, nil
	}
	var data []byte
	if size, _ := strconv.ParseInt(strings.TrimSpace(header[strings.LastIndexByte(header, ' ')+1:]), 10, 64); err == nil && size > limit {
		_, err = io.CopyN(io.Discard, c.out, size+1)
	} else if err == nil {
		data = make([]byte, size+1)
		_, err = io.ReadFull(c.out, data)
		data = data[:size]
	}
	if err != nil {
		return nil, c.failure()
	}
	return data, nil
}

func (c *catFile) failure() error {
	c.close()
	if err := c.ctx.Err(); err != nil {
		return err
	}
	return &Error{Command: "cat-file", Status: c.cmd.ProcessState.ExitCode(), Stderr: c.stderr.String()}
}

func (c *catFile) close() {
	_ = c.in.Close()
	_ = c.cmd.Wait()
}
