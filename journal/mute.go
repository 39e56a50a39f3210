package journal

import (
	"context"
	"path"

	"git-docmancer/git"
	"git-docmancer/tree"
)

// Mute stops a note's delivery, or allows it again. The mark is a file of its
// own, so the note stays untouched and still follows its sources.
func (s Store) Mute(ctx context.Context, id, title string, muted bool) error {
	_, err := s.Update(ctx, func(tx *Tx) error {
		mark, note := path.Join(tree.MutedDir, id), git.Trailer{Key: NoteTrailer, Value: id}
		if !muted {
			tx.Delete(mark)
			return tx.Commit(tx.User(), Message("unmute", "Unmute: "+title, note), "")
		}
		tx.Put(mark, []byte{})
		return tx.Commit(tx.User(), Message("mute", "Mute: "+title, note), "")
	})
	return err
}
