package recall

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"git-docmancer/git"
	"git-docmancer/tree"
	"git-docmancer/tree/anchor"
	"git-docmancer/tree/internal/index"
	"git-docmancer/tree/project"
	"git-docmancer/tree/redact"
	"git-docmancer/tree/team"
)

// Each checkout has an index of its team notes, with a shard for each class.

func teamDir(home tree.Home, top string) string { return home.Cache("index", "team", tree.PathID(top)) }

// teamMeta is published with it.
type teamMeta struct {
	Files      string            `json:"files"`  // a digest of their stamps
	Branch     git.ID            `json:"branch"` // the default branch's commit, if that counts as reviewed
	Unreadable map[string]string `json:"unreadable,omitempty"`
}

// IndexTeam brings the index of a checkout's team notes up to its files and its default branch.
func IndexTeam(ctx context.Context, place project.Place) error {
	checkout, err := team.Open(ctx, place.Home, place.Location)
	if err != nil {
		return err
	}
	defer checkout.Close()
	if len(checkout.Files) == 0 {
		return os.RemoveAll(teamDir(place.Home, place.Top()))
	}
	if err := index.DiscardIfDamaged(ctx, teamDir(place.Home, place.Top()), schema); err != nil {
		return err
	}
	return update(ctx, place.Home, teamDir(place.Home, place.Top()), func(x *index.Index, meta *teamMeta) (bool, error) {
		return syncTeam(ctx, place, checkout, x, meta)
	})
}

// syncTeam makes x hold a checkout's notes, and reports whether that changed it.
func syncTeam(ctx context.Context, place project.Place, checkout *team.Checkout, x *index.Index, meta *teamMeta) (bool, error) {
	var listing []byte
	for _, file := range checkout.Files {
		listing = append(append(listing, file.Path...), file.Stamp...)
	}
	now := teamMeta{Files: tree.ContentHash(listing), Unreadable: map[string]string{}}
	if place.Root != "" {
		commit, isReviewed, err := place.DefaultTip(ctx)
		if err != nil {
			return false, err
		} else if isReviewed {
			now.Branch = commit
		}
	}
	if now.Files == meta.Files && now.Branch == meta.Branch {
		return false, nil
	}
	reviewed, err := team.Reviewed(ctx, place.Top(), now.Branch)
	groups, groupsErr := x.Groups(x.ShardNames()...)
	if err = cmp.Or(err, groupsErr); err != nil {
		return false, err
	}
	// A group's stamp is its file's, whether it is reviewed, and the ids of its blob.
	stampOf := func(file string, blobs []string) string {
		isReviewed := slices.ContainsFunc(blobs, func(id string) bool { return reviewed[git.ID(id)] })
		return strings.Join(append([]string{file, strconv.FormatBool(isReviewed)}, blobs...), " ")
	}
	due := map[string]team.File{}
	for _, file := range checkout.Files {
		due[file.Path] = file
	}
	for _, group := range groups {
		if parts := strings.Fields(group.Stamp); len(parts) > 2 && stampOf(due[group.Key].Stamp, parts[2:]) == group.Stamp {
			delete(due, group.Key)
		} else if err := x.Remove(group.Key, x.ShardNames()...); err != nil {
			return false, err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(due)) {
		data, err := checkout.Read(due[name])
		var blobs []string
		for _, id := range git.BlobIDs(data) {
			blobs = append(blobs, string(id))
		}
		stamp := stampOf(due[name].Stamp, blobs)
		var note pendingNote
		if err == nil {
			note, err = teamNote(name, data, strings.Fields(stamp)[1] == "true")
		}
		if err != nil {
			now.Unreadable[name] = err.Error()
		} else if note.Text != "" {
			group := note.group(note.ID)
			group.Stamp = stamp
			if err := x.Add(string(classOf(note.Item)), group); err != nil {
				return false, err
			}
		}
	}
	*meta = now
	return true, nil
}

// teamNote describes one. What is not reviewed is never binding, and no agent is taken to have loaded it.
func teamNote(path string, data []byte, reviewed bool) (pendingNote, error) {
	item, note, err := noteItem(path, data)
	if err != nil {
		return pendingNote{}, err
	}
	var secrets redact.Counter
	item.Title, item.Text = secrets.Text(item.Title), secrets.Text(item.Text)
	if item.Reviewed = &reviewed; reviewed {
		item.LoadedBy = team.LoadedBy(note)
	} else {
		item.Authority = tree.Advisory
	}
	return pendingNote{Item: item}, nil
}

func (r *Reader) openTeam(reach Reach) error {
	if r.team != nil {
		return nil
	}
	r.team = index.New("", schema)
	checkout, err := team.Open(r.ctx, r.home, reach.Location)
	if err != nil || len(checkout.Files) == 0 {
		return err
	}
	defer checkout.Close()
	if r.teamMeta = (teamMeta{}); !r.rebuilt {
		r.team, _ = index.Open(teamDir(r.home, reach.Top()), schema, &r.teamMeta)
	}
	changed, err := syncTeam(r.ctx, reach.Place, checkout, r.team, &r.teamMeta)
	r.behind = r.behind || changed
	return err
}

// teamScope returns the team notes of the classes that are in reach.
func (r *Reader) teamScope(reach Reach, classes ...class) (index.Scope, error) {
	if reach.Folder == "" || reach.Scope != "" && reach.Scope != tree.TeamScope {
		return index.Scope{Index: r.notes}, nil
	}
	err := r.openTeam(reach)
	scope := index.Scope{Index: r.team}
	for _, c := range classes {
		if c != history || reach.History {
			scope.Shards = append(scope.Shards, string(c))
		}
	}
	return scope, err
}

// groups returns the notes of the classes that are in reach: the store's, and then the team's.
func (r *Reader) groups(reach Reach, classes ...class) ([]Item, error) {
	own, err := r.itemsOf(r.notes.Groups(r.shards(reach, classes...)...))
	scope, teamErr := r.teamScope(reach, classes...)
	if err = cmp.Or(err, teamErr); err != nil {
		return nil, err
	}
	teams, err := r.itemsOf(scope.Index.Groups(scope.Shards...))
	return append(own, teams...), err
}

// IsUnreviewed reports whether an item came with a checkout, and is not on its default branch.
func (item Item) IsUnreviewed() bool {
	return item.Kind == UnreviewedKind || item.Note != nil && item.Reviewed != nil && !*item.Reviewed
}

// Once returns, of a personal note and its team copy, the one to deliver: the team's if it is
// reviewed and either binding or no older than the personal one. Any other item is itself.
func (r *Reader) Once(reach Reach, item Item) (Item, error) {
	scope, err := r.teamScope(reach, mandatory, advisory)
	if item.Note == nil || reach.Scope != "" || err != nil || r.teamMeta.Files == "" {
		return item, err
	}
	own, err := r.itemsOf(r.notes.Find(byID+item.ID, r.shards(reach, mandatory, advisory)...))
	teams, teamErr := r.itemsOf(scope.Index.Find(byID+item.ID, scope.Shards...))
	if err = cmp.Or(err, teamErr); err != nil || len(own) == 0 || len(teams) == 0 {
		return item, err
	}
	isCurrent := teams[0].PromotedFrom == tree.Fingerprint(own[0].Text) && own[0].Authority != tree.Mandatory
	if !teams[0].IsUnreviewed() && (teams[0].Authority == tree.Mandatory || isCurrent) {
		return teams[0], nil
	}
	return own[0], nil
}

// readTeam is Read for a team note.
func (r *Reader) readTeam(reach Reach, item Item) (Item, error) {
	checkout, err := team.Open(r.ctx, r.home, reach.Location)
	if err != nil {
		return Item{}, err
	}
	defer checkout.Close()
	checkout.Files = slices.DeleteFunc(checkout.Files, func(file team.File) bool { return file.Path != item.Path })
	note := checkout.Notes()[item.Path]
	if note == nil {
		return Item{}, fmt.Errorf("%s cannot be read", item.Path)
	}
	item.Body, _ = redact.Text(strings.TrimLeft(note.Body, "\n"))
	return item, nil
}

// MarkStale notes in each item of the reach's project what it cites that the checkout no longer has.
func (r *Reader) MarkStale(reach Reach, items ...Item) {
	for _, item := range items {
		if item.Note != nil && item.Status == tree.Active && (item.Scope == tree.TeamScope || item.Project != "" && item.Project == reach.Project.Name) {
			item.Stale = anchor.Broken(r.ctx, reach.Checkout, item.Anchors)
		}
	}
}
