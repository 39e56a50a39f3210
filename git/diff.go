package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Difference is what a diff does to one file.
type Difference struct {
	From, To string // "" where the file is absent
	Old, New ID
}

// Differences returns what "git diff" with args, such as "--cached" or two commits, does to regular files. It finds renames.
func (r *Repo) Differences(ctx context.Context, args ...string) ([]Difference, error) {
	out, err := r.Output(ctx, slices.Concat([]string{"diff", "--raw", "-z", "--no-abbrev", "--find-renames", "--no-relative", "--ignore-submodules"}, args, []string{"--"})...)
	var all []Difference
	for fields := records(out, "\x00"); len(fields) > 1; fields = fields[2:] {
		raw := strings.Fields(fields[0])
		if len(raw) != 5 {
			return nil, fmt.Errorf("git diff printed %q, which is not understood", fields[0])
		}
		d := Difference{fields[1], fields[1], ID(raw[2]), ID(raw[3])}
		if (raw[4][0] == 'R' || raw[4][0] == 'C') && len(fields) > 2 {
			fields = fields[1:]
			d.To = fields[1]
		}
		if raw[0] == ":000000" || raw[4][0] == 'C' {
			d.From, d.Old = "", ""
		}
		if raw[1] == "000000" {
			d.To, d.New = "", ""
		}
		all = append(all, d)
	}
	return all, err
}

// Blame returns the commit that last changed each line of a file in the work tree, or none for one that is not committed.
func (r *Repo) Blame(ctx context.Context, path string) ([]ID, error) {
	out, err := r.Output(ctx, "blame", "--porcelain", "--no-textconv", "-w", "--", path)
	var commits []ID
	for line := range strings.Lines(out) {
		if id, _, _ := strings.Cut(line, " "); len(id) >= 40 && strings.Trim(id, "0123456789abcdef") == "" {
			if strings.Trim(id, "0") == "" {
				id = ""
			}
			commits = append(commits, ID(id))
		}
	}
	return commits, err
}

// MergeTexts merges the lines of two versions of a text, and reports whether no markers were needed.
func MergeTexts(ctx context.Context, base, ours, theirs string, options ...string) (merged string, clean bool, err error) {
	dir, err := os.MkdirTemp("", "merge")
	if err != nil {
		return "", false, err
	}
	defer os.RemoveAll(dir)
	for name, text := range map[string]string{"base": base, "ours": ours, "theirs": theirs} {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	if err != nil {
		return "", false, err
	}
	merged, err = Guest(dir).Output(ctx, slices.Concat([]string{"merge-file", "--stdout"}, options, []string{"ours", "base", "theirs"})...)
	if failed, ok := errors.AsType[*Error](err); ok && failed.Status > 0 && failed.Status < 128 { // the number of conflicts
		return merged, false, nil
	}
	return merged, err == nil, err
}
