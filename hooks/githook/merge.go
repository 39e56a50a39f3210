package githook

import (
	"context"
	"os"
	"slices"

	"git-docmancer/git"
	"git-docmancer/tree"
)

// Merge is the merge driver for team notes: front matter by key, and the text by
// line. It leaves the result in the file ours, and reports whether it has no markers.
func Merge(ctx context.Context, base, ours, theirs string) (clean bool, err error) {
	var texts [3]string
	var notes [3]*tree.Note
	for i, file := range []string{base, ours, theirs} {
		data, err := os.ReadFile(file)
		if err != nil {
			return false, err
		}
		texts[i] = string(data)
		notes[i], _ = tree.ParseNote("", data) // what is no note is merged as text
	}
	front := ""
	if !slices.Contains(notes[:], nil) {
		bodies := [3]string{notes[0].Body, notes[1].Body, notes[2].Body}
		if notes[0].Body, notes[1].Body, notes[2].Body = "", "", ""; notes[1].Merge(notes[0], notes[2]) {
			front, texts = notes[1].String(), bodies
		}
	}
	merged, clean, err := git.MergeTexts(ctx, texts[0], texts[1], texts[2])
	if err != nil {
		return false, err
	}
	return clean, os.WriteFile(ours, []byte(front+merged), 0o600)
}
