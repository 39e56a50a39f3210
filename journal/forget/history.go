package forget

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"git-docmancer/git"
	"git-docmancer/tree"
	"git-docmancer/tree/claim"
	"git-docmancer/tree/markdown"
	"git-docmancer/tree/project"
)

// A Rewriting takes what is purged out of commits. The same commits come out the same on every machine.
type Rewriting struct {
	Objects  *git.Objects
	Projects []project.Project
}

// Missed returns the purges that one store's history has been through, and another's has not.
func Missed(purged, other *tree.Snapshot) ([]tree.Tombstone, error) {
	tombstones, err := purged.Tombstones()
	return slices.DeleteFunc(tombstones, func(t tree.Tombstone) bool {
		done, doneErr := purged.Objects.Lookup(purged.Root, recordPath(t))
		known, knownErr := other.Objects.Lookup(other.Root, recordPath(t))
		err = cmp.Or(err, doneErr, knownErr)
		return !t.Purged || done == "" || known != ""
	}), err
}

// Follow takes commits, which come parents first, through the purges of a store whose history is
// survivors. It returns the new id of each that has changed. Those that the purges knew become the store's own.
func (r Rewriting) Follow(ctx context.Context, purges []tree.Tombstone, store *tree.Snapshot, survivors, commits []git.ID) (map[git.ID]git.ID, error) {
	next, survives := map[git.ID]git.ID{}, map[git.ID]git.ID{}
	for _, t := range purges {
		known, err := readRecord(store, t)
		if err != nil {
			return nil, err
		}
		maps.Copy(next, known.Commits)
	}
	for _, commit := range survivors {
		survives[commit] = commit
	}
	known := map[git.ID]git.ID{}
	for _, commit := range commits {
		now := next[commit]
		for range purges {
			now = cmp.Or(survives[now], next[now])
		}
		if survives[now] != "" {
			known[commit] = now
		}
	}
	return r.run(ctx, commits, known, purges...)
}

func (r Rewriting) run(ctx context.Context, commits []git.ID, known map[git.ID]git.ID, purges ...tree.Tombstone) (map[git.ID]git.ID, error) {
	h := &history{objects: r.Objects, statements: map[string]bool{}, paths: map[string]bool{}, telling: map[string]bool{}, excluded: map[string]bool{}}
	for _, t := range purges {
		if t.Kind == tree.ForgottenProject {
			h.projects = append(h.projects, t.Scope)
		}
	}
	for _, p := range r.Projects {
		if slices.ContainsFunc(h.projects, p.Is) {
			h.projects = slices.Concat(h.projects, []string{p.ID}, p.Aliases)
		}
	}
	for _, id := range h.projects {
		purges = append(slices.Clip(purges), tree.Tombstone{Kind: tree.ForgottenProject, Scope: id})
	}
	h.gone = tree.Exclusions{}.With(purges...)
	if err := h.survey(ctx, commits); err != nil {
		return nil, err
	}
	return r.Objects.Rewrite(commits, git.Rewriter{File: h.file, Name: h.name, Message: h.message, Known: known})
}

// history judges each version of each file.
type history struct {
	objects    *git.Objects
	gone       tree.Exclusions
	projects   []string        // the ids of one that goes as a whole
	statements map[string]bool // by id and fingerprint: whether it has backed only notes that go
	excluded   map[string]bool // likewise, whether it has a text that goes
	paths      map[string]bool // that one ever had
	telling    map[string]bool // the file names among those that repeat its text
	titles     []string        // likewise, as commit messages have them
}

// survey learns what the notes that go were once called, and what stood behind them.
func (h *history) survey(ctx context.Context, commits []git.ID) error {
	visit := func(name string, blob git.ID) error {
		isBacking := path.Dir(path.Dir(name)) == tree.BackingsDir
		if !isBacking && !tree.IsNotePath(name) {
			return nil
		}
		data, err := h.objects.Read(blob)
		var backing tree.Backing
		if isBacking && json.Unmarshal(data, &backing) == nil {
			for _, backer := range backing.Backers {
				goes, seen := h.statements[backer.ID+backer.Fingerprint]
				h.statements[backer.ID+backer.Fingerprint] = h.gone.Note(backing.Note) && (goes || !seen)
			}
		} else if tree.IsSource(data) {
			source, _ := tree.ParseSource(data) // a damaged one is judged as a file
			for _, s := range source.Statements {
				if claim.IsExcluded(h.gone, s.Project, s.Text, append(slices.Clip(s.Section), s.Title)...) {
					h.excluded[s.ID+tree.Fingerprint(s.Text)] = true
				}
			}
		} else if note, notText := tree.ParseNote(name, data); notText == nil {
			h.surveyNote(note)
		}
		return cmp.Or(err, ctx.Err())
	}
	_, err := h.objects.Rewrite(commits, git.Rewriter{
		File:    func(name string, blob git.ID) (git.ID, error) { return blob, visit(name, blob) },
		Message: func(message string) string { return message },
	})
	return err
}

func (h *history) surveyNote(note *tree.Note) {
	title, text := note.Text()
	base, goes := path.Base(note.Path), h.goes(note)
	if goes {
		h.paths[note.Path], h.titles = true, append(h.titles, title)
	}
	if goes && text != "" && tree.Repeats(title, text) && strings.HasPrefix(base, tree.Slug(title)) || h.gone.Text(strings.TrimSuffix(base, path.Ext(base))) {
		h.paths[note.Path], h.telling[base] = true, true
	}
}

func (h *history) goes(note *tree.Note) bool {
	return h.gone.Note(note.ID()) || slices.Contains(h.projects, note.Front.Get("project_id")) ||
		note.Says() != "" && claim.IsExcluded(h.gone, "", note.Says(), note.Title())
}

func (h *history) file(name string, blob git.ID) (git.ID, error) {
	dir, stem := path.Dir(name), strings.TrimSuffix(path.Base(name), ".json")
	switch {
	case dir == tree.TombstonesDir, dir == tree.PurgesDir, dir == project.RecordsDir, dir == tree.MachinesDir, name == tree.VersionPath, name == tree.ExclusionsPath, name == "README.md":
		return blob, nil // these keep things out, and say what a project is
	case strings.HasPrefix(dir, ".docmancer/") && (h.gone.Note(stem) || path.Dir(dir) == tree.BackingsDir && slices.Contains(h.projects, path.Base(dir))):
		return "", nil
	}
	data, err := h.objects.Read(blob)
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
	if backing := (tree.Backing{}); path.Dir(dir) == tree.BackingsDir && json.Unmarshal(data, &backing) == nil {
		return h.backing(backing, blob), nil
	}
	if !strings.HasPrefix(dir, ".docmancer/") && h.gone.Text(name+"\n"+string(data)) {
		return "", nil
	}
	return blob, nil
}

// backing returns that of a note which stays, without what it has of a text that the note once said.
func (h *history) backing(backing tree.Backing, blob git.ID) git.ID {
	was, count := backing.Written, len(backing.Backers)
	backing.Backers = slices.DeleteFunc(backing.Backers, func(backer tree.Backer) bool {
		return h.excluded[backer.ID+backer.Fingerprint]
	})
	if len(backing.Backers) == 0 || h.gone.Text(was.Title+"\n"+was.Context) {
		return ""
	}
	if backing.Written.Path = path.Join(path.Dir(was.Path), h.name(was.Path)); backing.Written.Path == was.Path && len(backing.Backers) == count {
		return blob
	}
	return h.objects.AddBlob(tree.Record(backing))
}

// name gives another to a file that stays, if it was named after a text that goes.
func (h *history) name(name string) string {
	base := path.Base(name)
	if h.telling[base] {
		return "note-" + tree.PathID(base)[:8] + ".md"
	}
	return base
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
	return h.objects.AddBlob(note.Bytes())
}

// source returns a file of a harvest branch without the statements that go.
func (h *history) source(source tree.Source, blob git.ID) git.ID {
	count := len(source.Statements)
	source.Statements = slices.DeleteFunc(source.Statements, func(s tree.Statement) bool {
		key := s.ID + tree.Fingerprint(s.Text)
		return h.statements[key] || h.excluded[key]
	})
	switch len(source.Statements) {
	case count:
		return blob
	case 0:
		return ""
	}
	return h.objects.AddBlob(source.Bytes())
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
