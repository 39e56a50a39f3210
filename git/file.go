package git

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// TempPrefix starts the name of a file that is still being written. Whoever
// has the lock on its folder may remove one.
const TempPrefix = ".tmp-"

// WriteFile replaces the file at path so that a crash leaves the old content or
// the new, and returns once the new is durable. Missing folders are created.
func WriteFile(path string, data []byte) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := replace(root, ".", filepath.Base(path), data, 0o600); err != nil {
		return err
	}
	return syncDir(dir)
}

// WriteShared replaces a file below root that is not private to the user, or for nil removes it.
func WriteShared(root *os.Root, name string, data []byte) error {
	if data == nil {
		return root.RemoveAll(name)
	}
	if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	return replace(root, filepath.Dir(name), name, data, 0o666)
}

// replace writes data to a new file in tempDir, syncs it and renames it to name.
func replace(root *os.Root, tempDir, name string, data []byte, mode fs.FileMode) error {
	temp := filepath.Join(tempDir, TempPrefix+rand.Text())
	file, err := root.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
		err = root.Rename(temp, name)
	}
	if err != nil {
		_ = root.Remove(temp)
	}
	return err
}
