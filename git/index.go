package git

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Unfinished returns the name of the git command that the user is in the middle of, or "".
func (c Checkout) Unfinished() string {
	for _, state := range [][2]string{
		{"rebase-merge", "rebase"}, {"rebase-apply", "rebase"}, {"MERGE_HEAD", "merge"},
		{"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"},
	} {
		if _, err := os.Lstat(filepath.Join(c.GitDir, state[0])); err == nil {
			return state[1]
		}
	}
	return ""
}

// MayBeSparse reports whether the work tree may lack files that are tracked.
func (c Checkout) MayBeSparse() bool {
	_, err := os.Lstat(filepath.Join(c.GitDir, "info", "sparse-checkout"))
	return c.GitDir != "" && err == nil
}

// WithIndex returns a Repo that uses another index file, as "git commit -a" gives its hooks. "" changes nothing.
func (r *Repo) WithIndex(file string) *Repo {
	if file == "" {
		return r
	}
	other := *r
	other.env = append(slices.Clone(r.env), "GIT_INDEX_FILE="+file)
	return &other
}

// An IndexFile is a file as it is staged.
type IndexFile struct {
	File
	Absent bool // whether a sparse checkout leaves it out
}

// IndexFiles lists the index: all of it, or what is at or below paths.
func (r *Repo) IndexFiles(ctx context.Context, paths ...string) ([]IndexFile, error) {
	out, err := r.Output(ctx, append([]string{"ls-files", "-z", "-t", "--stage", "--"}, paths...)...)
	files := make([]IndexFile, 0, strings.Count(out, "\x00"))
	for record := range strings.SplitSeq(out, "\x00") {
		const id = len("H 100644 ")
		if info, path, _ := strings.Cut(record, "\t"); len(info) > id+2 && info[2:id-1] != "160000" {
			files = append(files, IndexFile{File{path, ID(info[id : len(info)-2]), info[2:id-1] == "120000"}, info[0] == 'S'})
		}
	}
	return files, err
}

// Stage puts content into the index at a path, or for nil takes the path out. Nothing else there changes.
func (r *Repo) Stage(ctx context.Context, path string, content []byte) error {
	if content == nil {
		return r.pipePatiently(ctx, nil, "update-index", "--force-remove", "--", path)
	}
	id, err := r.pipe(ctx, bytes.NewReader(content), "hash-object", "-w", "--stdin", "--path", path)
	if err != nil {
		return err
	}
	return r.pipePatiently(ctx, nil, "update-index", "--add", "--cacheinfo", "100644", strings.TrimSpace(id), path)
}

// BlobIDs returns the IDs that a checked-out file may have as a blob, in either
// object format and with or without the line ends that checking out gave it.
func BlobIDs(data []byte) []ID {
	var ids []ID
	for _, content := range slices.CompactFunc([][]byte{data, bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))}, bytes.Equal) {
		long := sha256.Sum256(append(fmt.Appendf(nil, "blob %d\x00", len(content)), content...))
		ids = append(ids, BlobID(content), ID(hex.EncodeToString(long[:])))
	}
	return ids
}

// Words returns the text files that have each of the words, which are of letters, digits and
// underscores. where is a commit, "--cached" for the index, or "--untracked" for the work tree.
func (r *Repo) Words(ctx context.Context, where string, words []string) (map[string][]string, error) {
	found := map[string][]string{}
	if len(words) == 0 {
		return found, nil
	}
	args := []string{"grep", "--no-color", "--no-line-number", "--no-column", "--no-recurse-submodules", "-I", "-z", "-o", "-w", "-F"}
	prefix := ""
	if strings.HasPrefix(where, "--") {
		args = append(args, where, "-f", "-")
	} else {
		args, prefix = append(args, "-f", "-", where), where+":"
	}
	out, err := r.pipe(ctx, strings.NewReader(strings.Join(words, "\n")+"\n"), args...)
	if saidNo(err) {
		return found, nil
	}
	for _, line := range records(out, "\n") {
		file, word, _ := strings.Cut(strings.TrimPrefix(line, prefix), "\x00")
		found[word] = append(found[word], file)
	}
	return found, err
}

// Ignores reports whether Git would ignore a file or folder at a path.
func (r *Repo) Ignores(ctx context.Context, path string) bool {
	cmd := r.command(ctx, "check-ignore", "--no-index", "-z", "--stdin")
	cmd.Env, cmd.Stdin = append(cmd.Env, "GIT_LITERAL_PATHSPECS=0"), strings.NewReader("./"+path+"\x00./"+path+"/\x00") // it takes no magic, not even that
	return cmd.Run() == nil
}
