package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"git-docmancer/git"
	"git-docmancer/git/gittest"
)

func TestTheStoreIsPackedUnaskedAndCanStillBePurged(t *testing.T) {
	t.Parallel()
	home := gittest.TempDir(t)
	store := filepath.Join(home, ".docmancer", "tree")
	run := func(args ...string) {
		if out, err := command(t.Context(), home, args...).CombinedOutput(); errors.Join(err, settle(home)) != nil {
			t.Fatalf("%v: %v\n%s", args, err, out)
		}
	}
	run("remember", "The vault is in Zermatt")
	for i, written := 0, 0; written < 9; i++ { // unreachable, and in the folder that stands for all
		if text := fmt.Sprint("Zermatt ", i); strings.HasPrefix(string(git.BlobID([]byte(text))), "17") {
			gittest.Write(t, home, "blob", text)
			gittest.Git(t, store, "hash-object", "-w", filepath.Join(home, "blob"))
			written++
		}
	}
	run("remember", "Indent with tabs")
	if _, err := os.Stat(filepath.Join(store, ".git", "objects", "info", "commit-graph")); err != nil || git.Own(store).NeedsUpkeep() {
		t.Errorf("the store is not packed: %v", err)
	}
	run("forget", "--yes", "--purge", "The vault is in Zermatt")
	if objects := gittest.Git(t, store, "cat-file", "--batch-all-objects", "--batch"); strings.Contains(objects, "Zermatt") || !strings.Contains(objects, "tabs") {
		t.Errorf("after a purge the store has\n%s", objects)
	}
}
