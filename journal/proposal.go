package journal

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"git-docmancer/git"
	"git-docmancer/tree"
	"git-docmancer/tree/redact"
)

// proposalPrefix starts the ref of each proposal: a branch with one commit, whose approval is a merge.
const proposalPrefix = "refs/heads/proposal/"

// maxProposals bounds those that wait, so that an agent in a loop cannot bury the user.
const maxProposals = 500

// Grounds are why a change is proposed.
type Grounds struct {
	Reason    string   `json:"reason,omitempty"`
	Citations []string `json:"citations"`
}

// A Proposal is a change that waits for the user.
type Proposal struct {
	ID      string    `json:"id"`
	Time    time.Time `json:"timestamp"`
	Subject string    `json:"subject"`
	Agent   string    `json:"agent,omitempty"`
	Grounds
	Changes []NoteChange `json:"changes"`
	Stale   bool         `json:"conflict"` // whether what it changes has changed since
	Diff    string       `json:"diff"`

	commit git.LogEntry
}

// Offer commits the edits so far as the user's or their agent's. Under Grounds they go to a
// proposal, whose id it returns. inspect, if not nil, is called while main shows the result.
func (tx *Tx) Offer(message git.Message, inspect func() error) (proposal string, err error) {
	author, main, grounds := tx.User(), tx.main, tx.store.Grounds
	if agent := tx.store.Agent; agent != "" {
		author, message.Trailers = Agent(agent), append(message.Trailers, git.Trailer{Key: AgentTrailer, Value: agent})
	}
	if grounds != nil {
		var secrets redact.Counter
		message.Trailers = append(message.Trailers, git.Trailer{Key: reasonTrailer, Value: secrets.Text(grounds.Reason)})
		for _, citation := range grounds.Citations {
			message.Trailers = append(message.Trailers, git.Trailer{Key: citesTrailer, Value: secrets.Text(citation)})
		}
	}
	if err = tx.Commit(author, message, ""); err == nil && inspect != nil {
		err = inspect()
	}
	if err != nil || grounds == nil || tx.main == main {
		return "", err
	}
	if tx.base != "" {
		if waiting, err := tx.repo.Refs(tx.ctx, proposalPrefix); err != nil || len(waiting) >= maxProposals {
			return "", cmp.Or(err, tree.Hint(fmt.Errorf("%d proposals are waiting already", len(waiting)), `the user settles them with "git docmancer proposals"`))
		}
	}
	proposal = tree.NewID(8)
	tx.MoveBranch(git.RefUpdate{Ref: proposalPrefix + proposal, New: tx.Tip()})
	tx.main = main
	return proposal, nil
}

// Agent returns the author of an agent's commits.
func Agent(name string) git.Person { return git.Person{Name: name, Email: name + "@localhost"} }

// IsAgents reports whether the file at a path has a content hash, and no commit but an agent's own write has changed it.
func IsAgents(ctx context.Context, home tree.Home, path, hash string) (bool, error) {
	store, err := home.Open(ctx)
	if err != nil {
		return false, err
	}
	defer store.Objects.Close()
	data, err := store.Read(path)
	if err != nil || tree.ContentHash(data) != hash {
		return false, err
	}
	log, err := home.Repo().Log(ctx, string(store.Commit), "--", path)
	return err == nil && !slices.ContainsFunc(log, func(entry git.LogEntry) bool {
		return entry.Trailer(AgentTrailer) == "" || slices.Contains([]string{"harvest", "approve"}, entry.Trailer(ActionTrailer))
	}), err
}

// Proposals returns those whose ids start with prefix, the oldest first.
func Proposals(ctx context.Context, home tree.Home, prefix string) ([]Proposal, error) {
	proposals := []Proposal{}
	store, err := home.Open(ctx)
	if err != nil || store.Commit == "" {
		return proposals, err
	}
	defer store.Objects.Close()
	refs, err := home.Repo().Refs(ctx, proposalPrefix)
	for ref, tip := range refs {
		if id := strings.TrimPrefix(ref, proposalPrefix); strings.HasPrefix(id, prefix) && err == nil {
			var log []git.LogEntry
			if log, err = home.Repo().Log(ctx, "--max-count=1", string(tip), "--"); err == nil {
				proposals = append(proposals, Proposal{ID: id, commit: log[0]})
				err = proposals[len(proposals)-1].describe(store)
			}
		}
	}
	slices.SortFunc(proposals, func(a, b Proposal) int { return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.ID, b.ID)) })
	return proposals, err
}

func (p *Proposal) describe(store *tree.Snapshot) (err error) {
	entry := p.commit
	p.Time, p.Subject, p.Agent, p.Grounds = entry.Time, entry.Subject, entry.Trailer(AgentTrailer), Grounds{entry.Trailer(reasonTrailer), []string{}}
	for _, trailer := range entry.Trailers {
		if trailer.Key == citesTrailer {
			p.Citations = append(p.Citations, trailer.Value)
		}
	}
	notes := slices.DeleteFunc(slices.Clone(entry.Changes), func(change git.Change) bool { return !tree.IsNotePath(change.Path) })
	for _, change := range notes {
		blob, err := store.Objects.Lookup(store.Root, change.Path)
		if p.Stale = p.Stale || blob != change.Old; err != nil {
			return err
		}
	}
	if p.Diff, err = diffOf(store.Objects, notes); err == nil {
		p.Changes, err = NoteChanges(store.Objects, notes)
	}
	return err
}

func diffOf(objects *git.Objects, changes []git.Change) (string, error) {
	var diff strings.Builder
	for _, change := range changes {
		var paths, texts [2]string
		for i, blob := range []git.ID{change.Old, change.New} {
			if blob != "" {
				data, err := objects.Read(blob)
				if paths[i], texts[i] = change.Path, string(data); err != nil {
					return "", err
				}
			}
		}
		diff.WriteString(noteDiff(paths[0], paths[1], texts[0], texts[1]))
	}
	return diff.String(), nil
}

// Approve merges a proposal. If what it changes has changed since, nothing is touched.
func (s Store) Approve(ctx context.Context, p Proposal) (out Outcome, err error) {
	problems, err := s.Update(ctx, func(tx *Tx) error {
		out = Outcome{}
		var written []*tree.Note
		for _, change := range p.commit.Changes {
			note, err := tx.apply(change)
			if err != nil {
				return tree.Hint(fmt.Errorf("proposal %s conflicts: %w", p.ID, err), "reject it, and make the change on the note as it is now")
			}
			if note != nil {
				written = append(written, note)
			}
		}
		for _, note := range written {
			if err := tx.refuseForgotten(note); err != nil && p.commit.Trailer(ActionTrailer) != "restore" {
				return err
			}
			if err := tx.reconcile(note, tx.former(note, p), nil, &out); err != nil {
				return err
			}
		}
		tx.MoveBranch(git.RefUpdate{Ref: proposalPrefix + p.ID, Old: p.commit.ID})
		err := tx.Commit(tx.User(), Message("approve", "Approve: "+p.Subject,
			git.Trailer{Key: NoteTrailer, Value: p.commit.Trailer(NoteTrailer)}, git.Trailer{Key: AgentTrailer, Value: p.Agent}), p.commit.ID)
		out.Commit = tx.Tip()
		return err
	})
	out.Problems = problems
	return out, err
}

// apply makes one change of a proposal, and returns the note that it writes, if any.
func (tx *Tx) apply(change git.Change) (*tree.Note, error) {
	data, err := tx.read(change.Path)
	switch {
	case err != nil:
		return nil, err
	case (tree.IsNotePath(change.Path) || path.Dir(change.Path) == tree.TombstonesDir) && (data == nil && change.Old != "" || data != nil && git.BlobID(data) != change.Old):
		return nil, fmt.Errorf("%s has changed since it was made", change.Path)
	case change.New == "":
		tx.Delete(change.Path)
		return nil, nil
	}
	if data, err = tx.main.Objects.Read(change.New); err != nil {
		return nil, err
	}
	if !tree.IsNotePath(change.Path) {
		tx.Put(change.Path, data)
		return nil, nil
	}
	note, err := tree.ParseNote(change.Path, data)
	if err == nil {
		tx.Add(note)
	}
	return note, err
}

// former returns a note as it was before a proposal, or nil.
func (tx *Tx) former(note *tree.Note, p Proposal) *tree.Note {
	for _, change := range p.commit.Changes {
		if old, _ := noteAt(tx.main.Objects, change.Path, change.Old); old != nil && old.ID() == note.ID() {
			return old
		}
	}
	return nil
}

// noteAt returns the note in a blob, or nil if it is none.
func noteAt(objects *git.Objects, path string, blob git.ID) (*tree.Note, error) {
	if blob == "" || !tree.IsNotePath(path) {
		return nil, nil
	}
	data, err := objects.Read(blob)
	if note, notText := tree.ParseNote(path, data); err == nil && notText == nil {
		return note, nil
	}
	return nil, err
}

// Reject drops a proposal.
func (s Store) Reject(ctx context.Context, p Proposal) error {
	_, err := s.Update(ctx, func(tx *Tx) error {
		tx.MoveBranch(git.RefUpdate{Ref: proposalPrefix + p.ID, Old: p.commit.ID})
		return nil
	})
	return err
}
