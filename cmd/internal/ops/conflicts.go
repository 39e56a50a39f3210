package ops

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"git-docmancer/git"
	"git-docmancer/journal"
	"git-docmancer/tree"
	"git-docmancer/tree/claim"
	"git-docmancer/tree/project"
	"git-docmancer/tree/recall"
)

// A Conflict is two notes that cannot both hold.
type Conflict struct {
	Kind  claim.Kind `json:"kind"` // or "edit", where the user and an agent both changed one note
	Sides [2]Side    `json:"sides"`
}

// A Side is a note with the sentence that is disputed.
type Side struct {
	recall.Item
	Says string `json:"says"`
}

// Conflicts returns those in reach, the older side first.
func (w *Workspace) Conflicts(ctx context.Context, want Reach) ([]Conflict, error) {
	var notes []recall.Item
	err := w.read(ctx, want, func(reader *recall.Reader, reach recall.Reach) (err error) {
		notes, err = reader.Disputed(reach)
		reader.MarkStale(reach, notes...)
		return err
	})
	byID := map[string]recall.Item{}
	conflicts := []Conflict{}
	for _, note := range notes {
		byID[note.ID] = note
	}
	for _, a := range notes {
		for _, id := range a.Conflicts {
			b, found := byID[id]
			if !found || slices.Contains(b.Conflicts, a.ID) && cmp.Or(a.CreatedAt.Compare(b.CreatedAt), cmp.Compare(a.Path, b.Path)) > 0 {
				continue
			}
			c, _ := claim.Contradict(a.Claim(), b.Claim())
			conflicts = append(conflicts, Conflict{cmp.Or(c.Kind, "edit"), [2]Side{{a, cmp.Or(c.Ours, a.Excerpt)}, {b, cmp.Or(c.Theirs, b.Excerpt)}}})
		}
	}
	return conflicts, err
}

// Common returns what several agents in reach recorded independently.
func (w *Workspace) Common(ctx context.Context, want Reach) (agreements []recall.Agreement, err error) {
	err = w.read(ctx, want, func(reader *recall.Reader, reach recall.Reach) error {
		agreements, err = reader.Common(reach)
		return err
	})
	return agreements, err
}

// A Ruling is a journal.Ruling with its notes by name. The first is the one that it is about.
type Ruling struct {
	Notes []Named
	Both  bool
	Truth string
}

// Resolve commits a ruling.
func (w *Workspace) Resolve(ctx context.Context, ruling Ruling) (Changed, error) {
	targets := make([]journal.Target, len(ruling.Notes))
	for i, named := range ruling.Notes {
		var err error
		if _, targets[i], _, err = w.target(ctx, named); err != nil {
			return Changed{}, err
		}
	}
	return w.changed(w.store().Resolve(ctx, journal.Ruling{Note: targets[0], Others: targets[1:], Both: ruling.Both, Truth: ruling.Truth}))
}

// A Patch corrects the files that still say what was ruled against.
type Patch struct {
	Folder    string         `json:"folder"` // where "git apply" takes it
	Diff      string         `json:"diff"`
	Elsewhere []string       `json:"elsewhere"` // files that are not below the folder
	Problems  []tree.Problem `json:"problems"`
}

// Patch returns the one for the project's files, or for those in the user's home folder. It changes none.
func (w *Workspace) Patch(ctx context.Context, inHome bool) (Patch, error) {
	patch := Patch{Folder: w.Top(), Elsewhere: []string{}, Problems: []tree.Problem{}}
	if inHome {
		patch.Folder = tree.Untilde("~")
	}
	corrections := map[string][]claim.Correction{} // by file
	err := w.read(ctx, Reach{}, func(reader *recall.Reader, reach recall.Reach) error {
		winners, err := reader.List(reach)
		for _, winner := range winners {
			losers, err := reader.Superseded(winner)
			if err != nil {
				return err
			}
			for _, loser := range losers {
				for _, file := range loser.Files() {
					if file = tree.Untilde(file); !filepath.IsAbs(file) {
						file = filepath.Join(w.Top(), file)
					}
					corrections[file] = append(corrections[file], claim.Correction{Wrong: loser.Text, Right: winner.Text})
				}
			}
		}
		return err
	})
	for _, file := range slices.Sorted(maps.Keys(corrections)) {
		patch.add(file, corrections[file], inHome && w.Root != "", w.Root)
	}
	return patch, err
}

func (p *Patch) add(file string, corrections []claim.Correction, outsideOnly bool, root string) {
	if resolved, err := filepath.EvalSymlinks(file); err == nil {
		file = resolved
	}
	folder, _ := project.Existing(p.Folder)
	name, inside := tree.Within(folder, file)
	if _, inProject := tree.Within(root, file); !inside || outsideOnly && inProject {
		p.Elsewhere = append(p.Elsewhere, tree.Tilde(file))
		return
	}
	data, err := os.ReadFile(file)
	if err == nil && !utf8.Valid(data) {
		err = errors.New("is not UTF-8, which git apply needs; correct it by hand")
	}
	text := string(data)
	for i := 0; i < len(corrections) && err == nil; i++ {
		var found bool
		if text, found = corrections[i].Apply(text); !found {
			p.Problems = append(p.Problems, tree.NewProblem(file, errors.New("no longer has the old wording; harvest again")))
		}
	}
	if err != nil {
		p.Problems = append(p.Problems, tree.NewProblem(file, err))
		return
	}
	const context = 3
	p.Diff += git.Patch("a/"+name, "b/"+name, string(data), text, context)
}
