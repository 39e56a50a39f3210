package recall

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"git-docmancer/tree"
	"git-docmancer/tree/evidence"
	"git-docmancer/tree/internal/index"
	"git-docmancer/tree/sessions"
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
	err = update(ctx, home, evidenceDir(home), func(x *index.Index, meta *evidenceMeta) (bool, error) {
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
		problems, err = syncEvidence(ctx, home, x, stamps, exclusions, meta.Exclusions != current.Exclusions)
		*meta = current
		return true, err
	})
	return problems, err
}

// syncEvidence makes x hold the sessions of stamps, and no others. If the
// exclusions are new it reads them all, and indexes again those of which they hide other turns.
func syncEvidence(ctx context.Context, home tree.Home, x *index.Index, stamps map[evidence.Key]string, exclusions tree.Exclusions, areNew bool) ([]tree.Problem, error) {
	groups, err := x.Groups(x.ShardNames()...)
	if err != nil {
		return nil, err
	}
	indexed := map[evidence.Key]string{}
	for _, group := range groups {
		key := evidence.Key(group.Key)
		switch file, _, _ := strings.Cut(group.Stamp, " "); {
		case stamps[key] != file:
			err = errors.Join(err, x.Remove(group.Key, key.Project()))
		case areNew:
			indexed[key] = group.Stamp
		default:
			delete(stamps, key)
		}
	}
	var problems []tree.Problem
	for _, key := range slices.Sorted(maps.Keys(stamps)) {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			break
		}
		session, readErr := evidence.Read(home, key)
		if readErr != nil {
			if session = (&evidence.Session{}); !errors.Is(readErr, fs.ErrNotExist) {
				problems = append(problems, tree.NewProblem(key.Path(home), readErr))
			}
		}
		session = session.Without(exclusions)
		if stamp := stamps[key] + " " + shownDigest(session); indexed[key] != stamp {
			if indexed[key] != "" {
				err = x.Remove(string(key), key.Project())
			}
			items := turnItems(session)
			group := index.Group{Key: string(key), Stamp: stamp, Title: topicOf(items), Docs: passages(items)}
			if group.Data, _ = json.Marshal(sessions.DigestOf(session)); len(items) == 0 && len(session.Turns) > 0 { // a fork that has not gone on is listed too
				group.Docs = []index.Doc{{}}
			}
			err = errors.Join(err, x.Add(key.Project(), group))
		}
	}
	return problems, err
}

func shownDigest(session *evidence.Session) string {
	shown := []byte(session.Title + session.Branch + strings.Join(session.Paths, "\n"))
	for _, turn := range session.Turns {
		shown = append(shown, turn.ID...)
	}
	return tree.ContentHash(shown)[:16]
}

// topicOf returns what a session is about: its title, and how it opens.
func topicOf(turns []Item) string {
	const opening = 200 // bytes
	if len(turns) == 0 {
		return ""
	}
	return turns[0].Title + "\n" + Opening(turns[0].Text, opening)
}

// maxPassages is how many of a session are searched, from its end: about 32 MiB, which are indexed in one piece.
const maxPassages = 40_000

// passages cuts turns into documents.
func passages(turns []Item) []index.Doc {
	var docs []index.Doc
	for _, item := range turns {
		doc := item.doc("")
		for _, doc.Text = range cut(item.Text, passageSize) {
			docs = append(docs, doc)
		}
	}
	return docs[max(len(docs)-maxPassages, 0):]
}

// TurnItems describes a session's own turns, but for what is excluded.
func TurnItems(session *evidence.Session, exclusions tree.Exclusions) []Item {
	return turnItems(session.Without(exclusions))
}

func turnItems(session *evidence.Session) []Item {
	var items []Item
	for _, turn := range session.Own() {
		item := Item{
			Kind: EvidenceKind, Address: session.Address() + "#" + turn.ID, Title: session.Title,
			Authority: tree.Advisory, Harness: session.Agent, RecordedAt: turn.Time, Project: session.Project,
			Provenance: []tree.Provenance{{Agent: session.Agent, Path: session.Source.Path, Session: session.ID, Turn: turn.ID}},
			Passage:    &Passage{Role: turn.Role, Rewound: turn.Rewound, SaidOn: session.Machine}, Text: turn.Text,
		}
		if item.RecordedAt.IsZero() {
			item.RecordedAt = session.Ended
		}
		items = append(items, item)
	}
	return items
}

// Reconsider brings the index of evidence up to exclusions that may have changed.
func Reconsider(ctx context.Context, home tree.Home) error {
	exclusions, err := home.Exclusions(ctx)
	if err == nil {
		_, err = IndexEvidence(ctx, home, exclusions)
	}
	return err
}
