package git

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
)

const bundleHeader = "# v2 git bundle\n"

// Bundle returns refs as Git's bundle, without the objects behind known, which may be none.
func (r *Repo) Bundle(ctx context.Context, refs map[string]ID, known ID) ([]byte, error) {
	header, revisions := bundleHeader, ""
	if known != "" {
		header, revisions = header+"-"+string(known)+"\n", "^"+string(known)+"\n"
	}
	for _, name := range slices.Sorted(maps.Keys(refs)) {
		header, revisions = header+string(refs[name])+" "+name+"\n", revisions+string(refs[name])+"\n"
	}
	pack, err := r.pipe(ctx, strings.NewReader(revisions), "pack-objects", "--quiet", "--revs", "--delta-base-offset", "--stdout")
	return []byte(header + "\n" + pack), err
}

// Unbundle stores a bundle's objects if they are well formed and none is missing, and returns its refs. It moves none.
func (r *Repo) Unbundle(ctx context.Context, bundle []byte) (map[string]ID, error) {
	header, pack, _ := bytes.Cut(bundle, []byte("\n\n"))
	lines, isBundle := bytes.CutPrefix(header, []byte(bundleHeader))
	if !isBundle {
		return nil, errors.New("this is no Git bundle")
	}
	refs := map[string]ID{}
	for line := range strings.SplitSeq(string(lines), "\n") {
		if id, name, _ := strings.Cut(line, " "); ID(id).hash().String() == id {
			refs[name] = ID(id)
		}
	}
	_, err := r.pipe(ctx, bytes.NewReader(pack), "index-pack", "--stdin", "--strict")
	return refs, err
}

// IsAncestor reports whether a commit is another, or lies behind it. One that the repository lacks does not.
func (r *Repo) IsAncestor(ctx context.Context, commit, of ID) bool {
	if commit == "" || of == "" || commit == of {
		return commit == of && of != ""
	}
	_, err := r.Output(ctx, "merge-base", "--is-ancestor", string(commit), string(of))
	return err == nil
}
