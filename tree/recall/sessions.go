package recall

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"git-docmancer/tree"
	"git-docmancer/tree/evidence"
	"git-docmancer/tree/internal/index"
)

func evidenceDir(home tree.Home) string { return home.Cache("index", "evidence") }

// evidenceMeta is published with the index of evidence, which has a shard for
// each project id.
type evidenceMeta struct {
	Files      string `json:"files"` // a digest of their stamps
	Exclusions string `json:"exclusions"`
}

// IndexEvidence brings the index of evidence up to the files. It returns those
// that could not be read.
func IndexEvidence(ctx context.Context, home tree.Home, exclusions tree.Exclusions) (problems []tree.Problem, err error) {
	err = index.Update(ctx, evidenceDir(home), schema, func(x *index.Index, meta *evidenceMeta) (bool, error) {
		stamps, err := evidence.List(home)
		if err != nil {
			return false, err
		}
		var listing []byte
		for _, key := range slices.Sorted(maps.Keys(stamps)) {
			listing = append(append(listing, key...), stamps[key]...)
		}
		current := evidenceMeta{tree.ContentHash(listing), exclusions.Stamp()}
		if *meta == current {
			return false, nil
		}
		if meta.Exclusions != current.Exclusions {
			x.Clear()
		}
		*meta = current
		problems, err = syncEvidence(ctx, home, x, stamps, exclusions)
		return true, err
	})
	return problems, err
}

// syncEvidence makes x hold the sessions of stamps, and no others.
func syncEvidence(ctx context.Context, home tree.Home, x *index.Index, stamps map[evidence.Key]string, exclusions tree.Exclusions) ([]tree.Problem, error) {
	indexed, err := x.Groups(x.ShardNames()...)
	if err != nil {
		return nil, err
	}
	for _, group := range indexed {
		if key := evidence.Key(group.Key); stamps[key] == group.Stamp {
			delete(stamps, key)
		} else if err := x.Remove(group.Key, key.Project()); err != nil {
			return nil, err
		}
	}
	var problems []tree.Problem
	for _, key := range slices.Sorted(maps.Keys(stamps)) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		session, err := evidence.Read(home, key)
		if err != nil {
			if !errors.Is(err, fs.ErrNotExist) {
				problems = append(problems, tree.NewProblem(key.Path(home), err))
			}
			continue
		}
		if err := x.Add(key.Project(), index.Group{Key: string(key), Stamp: stamps[key], Docs: passages(session, exclusions)}); err != nil {
			return nil, err
		}
	}
	return problems, nil
}

// passages cuts a session's own turns into documents.
func passages(session *evidence.Session, exclusions tree.Exclusions) []index.Doc {
	var docs []index.Doc
	for _, item := range turnItems(session, exclusions) {
		doc := item.doc("")
		for _, doc.Text = range cut(item.Text, passageSize) {
			docs = append(docs, doc)
		}
	}
	return docs
}

// turnItems describes a session's own turns, but for what is excluded.
func turnItems(session *evidence.Session, exclusions tree.Exclusions) []Item {
	if exclusions.Path(tree.Untilde(session.Source.Path), session.Folder) {
		return nil
	}
	var items []Item
	title := session.Title
	if exclusions.Text(title) {
		title = ""
	}
	for _, turn := range session.Turns[min(max(session.Inherited, 0), len(session.Turns)):] {
		if exclusions.Text(turn.Text) {
			continue
		}
		if title == "" {
			title = Opening(strings.Join(strings.Fields(Opening(turn.Text, 400)), " "), 80)
		}
		item := Item{
			Kind: EvidenceKind, Address: SessionPrefix + session.Agent + "/" + session.ID + "#" + turn.ID, Title: title,
			Authority: tree.Advisory, Harness: session.Agent, RecordedAt: turn.Time, Project: session.Project,
			Provenance: []tree.Provenance{{Agent: session.Agent, Path: session.Source.Path, Session: session.ID, Turn: turn.ID}},
			Passage:    &Passage{Role: turn.Role, Rewound: turn.Rewound}, Text: turn.Text,
		}
		if item.RecordedAt.IsZero() {
			item.RecordedAt = session.Ended
		}
		items = append(items, item)
	}
	return items
}
