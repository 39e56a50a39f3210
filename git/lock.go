package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// A Lock is an exclusive lock of the operating system on a file. It ends with
// the process, so there is never a stale one.
type Lock struct{ file *os.File }

// Acquire waits for the lock at path until ctx ends.
func Acquire(ctx context.Context, path string) (*Lock, error) {
	for pause := time.Millisecond; ; pause = min(2*pause, 16*time.Millisecond) {
		if lock, err := TryAcquire(path); lock != nil || err != nil {
			return lock, err
		}
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("wait for %s: %w", path, context.Cause(ctx))
		case <-time.After(pause):
		}
	}
}

// TryAcquire returns the lock at path, or nil if another process has it.
func TryAcquire(path string) (*Lock, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	if locked, err := tryLock(file); !locked {
		_ = file.Close()
		return nil, err
	}
	return &Lock{file}, nil
}

// Release gives the lock up.
func (l *Lock) Release() { _ = l.file.Close() }
