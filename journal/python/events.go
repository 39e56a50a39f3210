package python

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"git-docmancer/journal"
	"git-docmancer/tree"
)

func journalFile(root string) string { return filepath.Join(root, "state", "decision-journal.jsonl") }

// Events returns the entries of its journals, in the home and in a project's top folder, that a filter admits.
// A line that cannot be read is passed over.
func Events(home tree.Home, top string, filter journal.Filter) []journal.Event {
	const largest = 64 << 20
	var events []journal.Event
	for _, root := range roots(home, top) {
		if info, err := os.Lstat(journalFile(root)); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
			continue
		}
		data, _ := os.ReadFile(journalFile(root))
		for line := range bytes.Lines(data) {
			var entry struct {
				journal.Event
				Actor string `json:"actor_harness"`
				Diff  string `json:"diff"`
			}
			if json.Unmarshal(line, &entry) != nil || strings.Contains(entry.Diff, "docmancer:generated") || filter.Hides.Note(entry.ID) || filter.Hides.Text(entry.Diff) ||
				!strings.HasPrefix(entry.ID, filter.Note) || filter.Operation != "" && filter.Operation != entry.Operation {
				continue
			}
			event, name := entry.Event, cmp.Or(entry.After, entry.Before)
			event.Subject, event.Author, event.Agent = event.Operation+" "+name, "the Python docmancer", entry.Actor
			event.Changes = []journal.NoteChange{{Operation: event.Operation, Title: name, NoteRef: event.NoteRef}}
			events = append(events, event)
		}
	}
	return events
}
