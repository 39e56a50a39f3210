package forget

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"git-docmancer/git"
	"git-docmancer/journal"
	"git-docmancer/tree"
	"git-docmancer/tree/claim"
	"git-docmancer/tree/markdown"
	"git-docmancer/tree/project"
	"git-docmancer/tree/recall"
	"git-docmancer/tree/receipt"
)

// A record says what a purge did to history, so that other clones can follow it.
type record struct {
	ID      string            `json:"id"`      // its tombstone's
	Commits map[git.ID]git.ID `json:"commits"` // the new id of each that changed
}

func recordPath(t tree.Tombstone) string { return path.Join(tree.PurgesDir, t.ID+".json") }

// finishedPath is the mark that this machine holds no more of what a tombstone names.
func finishedPath(home tree.Home, t tree.Tombstone) string { return home.State("purged", t.ID) }

// Unfinished returns the purged tombstones of which this machine may still hold traces.
func Unfinished(home tree.Home, exclusions tree.Exclusions) []tree.Tombstone {
	return slices.DeleteFunc(exclusions.Lasting().Tombstones(), func(t tree.Tombstone) bool {
		_, err := os.Stat(finishedPath(home, t))
		return err == nil
	})
}

// Purge deletes what a tombstone names from all history, from receipts, backups and
// caches, and has scrub do the same for the evidence. Each step can be repeated, so a
// purge that was interrupted is finished by running it again. No harvest may run meanwhile.
func Purge(ctx context.Context, store journal.Store, t tree.Tombstone, scrub func() error) error {
	_, err := store.Update(ctx, func(tx *journal.Tx) error { return rewrite(ctx, tx, t) })
	gone := tree.Exclusions{}.With(t)
	for _, step := range []func() error{
		func() error { return store.Expunge(ctx) },
		scrub,
		func() error {
			return receipt.Scrub(store.Home, func(r receipt.Receipt) bool { return mentions(r, gone) })
		},
		func() error { return removeHolders(store.Home.State("backups"), gone) },
		func() error { return recall.Rebuild(ctx, store.Home) },
		func() error { return git.WriteFile(finishedPath(store.Home, t), nil) },
	} {
		if err == nil {
			err = step()
		}
	}
	if err != nil {
		return tree.Hint(fmt.Errorf("the purge is not finished: %w", err), `it stays forgotten; "git docmancer harvest" finishes the purge`)
	}
	return nil
}

func rewrite(ctx context.Context, tx *journal.Tx, t tree.Tombstone) error {
	h := &history{tx: tx, gone: tree.Exclusions{}.With(t), statements: map[string]bool{}, paths: map[string]bool{}}
	if err := h.survey(ctx, t); err != nil {
		return err
	}
	moved, err := tx.Rewrite(git.Rewriter{File: h.file, Message: h.message})
	if err != nil {
		return err
	}
	if known, err := tx.Main().Read(recordPath(t)); known != nil || err != nil {
		return err
	}
	tx.Put(recordPath(t), tree.Record(record{t.ID, moved}))
	return tx.Commit(tx.User(), journal.Message("purge", "Purge "+journal.Count(len(moved), "commit")), "")
}

// history judges each version of each file.
type history struct {
	tx         *journal.Tx
	gone       tree.Exclusions
	project    string          // the id of one that goes as a whole
	statements map[string]bool // that ever backed a note that goes
	paths      map[string]bool // that one ever had
	titles     []string        // likewise, as commit messages have them
}

// survey learns what the notes that go were once called, and what stood behind them.
func (h *history) survey(ctx context.Context, t tree.Tombstone) error {
	if t.Kind == tree.ForgottenProject {
		h.project = t.Scope
	}
	for _, id := range t.Statements {
		h.statements[id] = true
	}
	return h.tx.Survey(func(name string, blob git.ID) error {
		isBacking := path.Dir(path.Dir(name)) == path.Dir(tree.BackingDir("")) && h.gone.Note(strings.TrimSuffix(path.Base(name), ".json"))
		if !isBacking && !tree.IsNotePath(name) {
			return nil
		}
		data, err := h.tx.Main().Objects.Read(blob)
		var backing tree.Backing
		if isBacking && json.Unmarshal(data, &backing) == nil {
			for _, backer := range backing.Backers {
				h.statements[backer.ID] = true
			}
		} else if note, notText := tree.ParseNote(name, data); notText == nil && !tree.IsSource(data) && h.goes(note) {
			h.paths[name], h.titles = true, append(h.titles, note.Title())
		}
		return cmp.Or(err, ctx.Err())
	})
}

func (h *history) goes(note *tree.Note) bool {
	return h.gone.Note(note.ID()) || h.project != "" && note.Front.Get("project_id") == h.project ||
		h.gone.Text(note.Title()+"\n"+note.Says())
}

func (h *history) file(name string, blob git.ID) (git.ID, error) {
	dir, stem := path.Dir(name), strings.TrimSuffix(path.Base(name), ".json")
	switch {
	case dir == tree.TombstonesDir, dir == tree.PurgesDir, dir == project.RecordsDir, name == tree.VersionPath, name == tree.ExclusionsPath, name == "README.md":
		return blob, nil // these keep things out, and say what a project is
	case strings.HasPrefix(dir, ".docmancer/") && (h.gone.Note(stem) || h.project != "" && dir == tree.BackingDir(h.project)):
		return "", nil
	}
	data, err := h.tx.Main().Objects.Read(blob)
	if err != nil {
		return "", err
	}
	if tree.IsSource(data) {
		if source, damaged := tree.ParseSource(data); damaged == nil {
			return h.source(source, blob), nil
		}
	}
	if note, notText := tree.ParseNote(name, data); notText == nil && tree.IsNotePath(name) {
		return h.note(note, blob), nil
	}
	var backing tree.Backing
	if strings.HasPrefix(dir, ".docmancer/") && json.Unmarshal(data, &backing) == nil { // of a note that once said it
		words := []string{backing.Written.Title, backing.Written.Context, path.Base(backing.Written.Path)}
		for _, backer := range backing.Backers {
			words = append(words, tree.ParseCitation(backer.Source).Section)
		}
		if h.gone.Text(strings.Join(words, "\n")) {
			return "", nil
		}
	} else if h.gone.Text(name + "\n" + string(data)) {
		return "", nil
	}
	return blob, nil
}

// note returns a version of one that stays, without a generated block that has the text.
func (h *history) note(note *tree.Note, blob git.ID) git.ID {
	if h.goes(note) || h.gone.Text(note.Front.Get("context")) {
		return ""
	}
	if !h.gone.Text(note.Body) {
		return blob
	}
	if note.Body = markdown.WithoutDerived(note.Body); h.gone.Text(note.Body) {
		return ""
	}
	return h.tx.Main().Objects.AddBlob(note.Bytes())
}

// source returns a file of a harvest branch without the statements that go.
func (h *history) source(source tree.Source, blob git.ID) git.ID {
	count := len(source.Statements)
	source.Statements = slices.DeleteFunc(source.Statements, func(s tree.Statement) bool {
		return h.statements[s.ID] || claim.IsExcluded(h.gone, s.Project, s.Text, append(slices.Clip(s.Section), s.Title)...)
	})
	switch len(source.Statements) {
	case count:
		return blob
	case 0:
		return ""
	}
	return h.tx.Main().Objects.AddBlob(source.Bytes())
}

// message blanks the lines that name a note that goes, or have its text.
func (h *history) message(message string) string {
	var kept strings.Builder
	for line := range strings.Lines(message) {
		text := strings.TrimSpace(line)
		isOurs := strings.HasPrefix(text, "Docmancer-") && !strings.HasPrefix(text, "Docmancer-Reason") && !strings.HasPrefix(text, "Docmancer-Cites")
		names := slices.ContainsFunc(h.titles, func(title string) bool { return strings.HasSuffix(text, ": "+title) }) ||
			slices.ContainsFunc(strings.Fields(text), func(word string) bool { return h.paths[word] })
		if isOurs || !names && !h.gone.Text(text) {
			kept.WriteString(line)
		} else if kept.Len() == 0 {
			kept.WriteString("(purged)\n")
		}
	}
	return kept.String()
}

func mentions(r receipt.Receipt, gone tree.Exclusions) bool {
	return gone.Text(r.Text) || gone.Session(r.Project, r.Agent, r.Session) || slices.ContainsFunc(r.Items, func(item receipt.Item) bool {
		session, _, _ := strings.Cut(strings.TrimPrefix(item.Address, recall.SessionPrefix), "#")
		agent, id, _ := strings.Cut(session, "/")
		return gone.Note(strings.TrimPrefix(item.Address, tree.AddressPrefix)) || gone.Session("", agent, id)
	})
}

// removeHolders deletes the files below a folder of ours that have a text that is gone.
func removeHolders(dir string, gone tree.Exclusions) error {
	for _, file := range Holders(gone, dir) {
		if err := os.Remove(file); err != nil {
			return err
		}
	}
	return nil
}

// Holders returns the files at or below paths that have an excluded text. Those that cannot be read are passed over.
func Holders(gone tree.Exclusions, paths ...string) []string {
	const largest = 256 << 20
	var holders []string
	for _, root := range paths {
		_ = filepath.WalkDir(root, func(file string, _ fs.DirEntry, _ error) error {
			if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() && info.Size() <= largest {
				if data, _ := os.ReadFile(file); gone.Text(string(data)) {
					holders = append(holders, file)
				}
			}
			return nil
		})
	}
	return holders
}
