package ops

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"git-docmancer/hooks/connect"
	"git-docmancer/tree"
	"git-docmancer/tree/markdown"
	"git-docmancer/tree/project"
	"git-docmancer/tree/recall"
	"git-docmancer/tree/redact"
)

// An Export asks to write into an agent's own file.
type Export struct {
	Target  string
	Notes   []string // their names
	Texts   []string
	Replace bool // whether what was exported there before goes
}

// PlanExport works the change out.
func (w *Workspace) PlanExport(ctx context.Context, request Export) (*connect.Plan, error) {
	if len(request.Notes)+len(request.Texts) == 0 && !request.Replace {
		return nil, Usagef("name a note, or give --text or --from")
	}
	const digits = 8
	var exports []connect.Export
	err := w.read(ctx, Reach{}, func(reader *recall.Reader, reach recall.Reach) error {
		for _, name := range request.Notes {
			note, err := reader.Find(reach, name)
			if err != nil {
				return err
			} else if note.Status != tree.Active || note.IsUnreviewed() {
				return fmt.Errorf("%s is %s, so no agent should take it as an instruction", note.Path, note.Labels()[0])
			}
			if len(note.AppliesTo) > 0 {
				note.Text += " (Only for " + strings.Join(note.AppliesTo, ", ") + ".)"
			}
			exports = append(exports, connect.Export{ID: note.ShortID(), Title: note.Title, Text: note.Text})
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, text := range request.Texts {
		if len(text) > tree.MaxNoteSize {
			return nil, fmt.Errorf("the text is larger than %d MiB", tree.MaxNoteSize>>20)
		}
		text, _ = redact.Text(strings.TrimSpace(markdown.Parse(markdown.WithoutDerived(text)).Body))
		if text == "" {
			return nil, Usagef("there is no text to export")
		}
		exports = append(exports, connect.Export{ID: tree.ContentHash([]byte(text))[:digits], Text: text})
	}
	connector, err := connect.New(w.Home)
	if err != nil {
		return nil, err
	}
	target, top := tree.Untilde(request.Target), w.Top()
	if !filepath.IsAbs(target) {
		target = filepath.Join(w.Folder, target)
	}
	if w.Root == "" && project.HoldsHome(top) {
		top = ""
	}
	return connector.PlanExport(filepath.Clean(target), top, exports, request.Replace)
}
