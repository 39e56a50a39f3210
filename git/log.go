package git

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// A LogEntry is a commit, with what it changed against its first parent.
type LogEntry struct {
	ID       ID
	Parent   ID // the first
	Merged   ID // the second
	Time     time.Time
	Author   string
	Subject  string
	Trailers []Trailer
	Changes  []Change
}

// Trailer returns the first value of a trailer, or "".
func (e LogEntry) Trailer(key string) string {
	for _, trailer := range e.Trailers {
		if trailer.Key == key {
			return trailer.Value
		}
	}
	return ""
}

// Log returns first-parent history, newest first. args are options, revisions
// and paths for "git log". A rename is reported as a removal and an addition.
func (r *Repo) Log(ctx context.Context, args ...string) ([]LogEntry, error) {
	return r.History(ctx, append([]string{"--first-parent"}, args...)...)
}

// History is Log for the commits behind every parent. None comes before its children.
func (r *Repo) History(ctx context.Context, args ...string) ([]LogEntry, error) {
	const format = "--format=%H%x00%P%x00%ct%x00%an%x00%s%x00%(trailers:only,unfold)"
	out, err := r.Output(ctx, append([]string{
		"log", "-z", "--date-order", "--diff-merges=first-parent", "--root", "--raw", "--no-abbrev", "--no-renames", "-O/dev/null", format,
	}, args...)...)
	if err != nil {
		return nil, err
	}
	var entries []LogEntry
	for fields := records(out, "\x00"); len(fields) > 0; {
		head := strings.TrimPrefix(fields[0], "\n")
		var used int
		if raw := strings.Fields(head); len(raw) == 5 && len(entries) > 0 {
			used = entries[len(entries)-1].addChange(raw, fields[1:])
		} else if len(fields) >= 6 {
			entries, used = append(entries, logEntry(head, fields[1:6])), 5
		}
		if used == 0 {
			return nil, fmt.Errorf("git log printed %q, which is not understood", head)
		}
		fields = fields[1+used:]
	}
	return entries, nil
}

func logEntry(id string, fields []string) LogEntry {
	parents := append(strings.Split(fields[0], " "), "")
	seconds, _ := strconv.ParseInt(fields[1], 10, 64)
	entry := LogEntry{ID: ID(id), Parent: ID(parents[0]), Merged: ID(parents[1]), Time: time.Unix(seconds, 0).UTC(), Author: fields[2], Subject: fields[3]}
	for _, line := range records(fields[4], "\n") {
		key, value, _ := strings.Cut(line, ": ")
		entry.Trailers = append(entry.Trailers, Trailer{key, value})
	}
	return entry
}

// addChange takes ":mode mode id id status" and the fields after it, and
// returns how many of those are its paths.
func (e *LogEntry) addChange(raw, paths []string) int {
	regular := func(mode, id string) ID {
		if strings.HasPrefix(strings.TrimPrefix(mode, ":"), "100") {
			return ID(id)
		}
		return ""
	}
	before, after := regular(raw[0], raw[2]), regular(raw[1], raw[3])
	switch status := raw[4][0]; {
	case status == 'R' && len(paths) >= 2: // --follow finds renames and copies whatever it is told
		e.Changes = append(e.Changes, Change{Path: paths[0], Old: before}, Change{Path: paths[1], New: after})
		return 2
	case status == 'C' && len(paths) >= 2:
		e.Changes = append(e.Changes, Change{Path: paths[1], New: after})
		return 2
	case len(paths) >= 1:
		e.Changes = append(e.Changes, Change{paths[0], before, after})
		return 1
	}
	return 0
}
