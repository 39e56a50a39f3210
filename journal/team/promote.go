package team

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"git-docmancer/tree"
	"git-docmancer/tree/evidence"
	"git-docmancer/tree/recall"
	"git-docmancer/tree/redact"
	"git-docmancer/tree/team"
)

// A Promotion shares one of the user's notes with the team.
type Promotion struct {
	Note         recall.Item
	Reason       string // for the reviewer, where the note gives none
	Instructions bool   // whether it also goes into the agents' own files
}

// Promote writes a note's team copy, under the same id and so always to the same file.
func (d *Draft) Promote(p Promotion) (*tree.Note, error) {
	item := p.Note
	note := d.New(item.Type, "", "")
	note.Identify(item.ID)
	for _, name := range slices.Sorted(maps.Keys(d.notes)) {
		if d.notes[name].ID() == item.ID {
			note, _ = d.Open(name, "") // it is there
		}
	}
	text := item.Text
	if _, earlier, found := strings.Cut(note.Says(), reasonLead); p.Reason == "" && found && !strings.Contains(text, reasonLead) {
		p.Reason = earlier
	}
	if p.Reason != "" {
		text += reasonLead + p.Reason
	}
	note.SetText(d.Impersonal(item.Title), d.Impersonal(text))
	note.Front.Set("type", string(item.Type))
	note.Front.Set("status", string(item.Status))
	note.Front.Set("promoted_from", tree.Fingerprint(item.Text))
	if item.Authority == tree.Mandatory {
		note.Front.Set("authority", tree.Mandatory)
	}
	if p.Instructions {
		note.Front.SetBare(team.InstructionsKey, "true")
	}
	var sources []string
	for _, source := range item.Provenance { // what a reviewer can open
		if strings.Contains(source.Path, "://") && !strings.HasPrefix(source.Path, "docmancer:") && !strings.HasPrefix(source.Path, "file:") || isInProject(d.place.Root, source.Path) {
			sources = append(sources, source.Path)
		}
	}
	d.setList(note, "applies_to", item.AppliesTo)
	d.setList(note, "tags", item.Tags)
	d.setList(note, "sources", slices.Compact(sources))
	if note.Path == "" {
		if err := d.Place(note, ""); err != nil {
			return nil, err
		}
	}
	return note, d.Put(note)
}

const reasonLead = "\n\n**Why:** "

// New starts a team note.
func (d *Draft) New(kind tree.Type, title, text string) *tree.Note {
	note := tree.NewNote("", kind, title, text)
	note.Front.Set("scope", string(tree.TeamScope))
	return note
}

func (d *Draft) setList(note *tree.Note, key string, values []string) {
	if values = slices.Clone(values); len(values) > 0 {
		for i, value := range values {
			values[i] = d.Impersonal(value)
		}
		note.Front.SetList(key, values)
	}
}

func isInProject(root, name string) bool {
	_, err := os.Lstat(filepath.Join(root, name))
	return filepath.IsLocal(name) && err == nil && !strings.Contains(name, ".local.")
}

var personal = sync.OnceValue(func() *regexp.Regexp {
	const uuid = `[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}`
	return regexp.MustCompile(`(?i)docmancer://session/[^\s)\x60]*[^\s)\x60.,]|~/\.(?:claude/projects|codex/sessions)/[^\s)\x60]*[^\s)\x60.,]|` +
		`(\b(?:session|conversation|thread|rollout|resume)(?:[ _-]?id)?\W{1,4})(?:` + uuid + `|[0-9a-f]{8})\b|` + uuid)
})

// Impersonal takes out of a text what is the user's alone: secrets, the paths of their home and checkout, and the ids of their sessions.
func (d *Draft) Impersonal(text string) string {
	text, _ = redact.Text(text)
	for _, top := range []string{d.place.Root, d.place.MainWorkTree()} {
		text = strings.NewReplacer(top+string(filepath.Separator), "", tree.Tilde(top)+"/", "").Replace(text)
	}
	if home := tree.Untilde("~"); len(home) > 1 {
		text = regexp.MustCompile(regexp.QuoteMeta(home)+`\b`).ReplaceAllLiteralString(text, "~")
	}
	sessions := sync.OnceValue(func() []evidence.Key {
		stamps, _ := evidence.List(d.place.Home)
		return slices.Collect(maps.Keys(stamps))
	})
	return personal().ReplaceAllStringFunc(text, func(match string) string {
		lead := personal().FindStringSubmatch(match)[1]
		if lead == "" && !strings.Contains(match, "/") && !slices.ContainsFunc(sessions(), func(key evidence.Key) bool { return key.Is(key.Agent(), match) }) {
			return match // the id of something else
		}
		return lead + "[private]"
	})
}
