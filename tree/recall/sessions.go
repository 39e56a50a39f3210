package recall

import (
	"encoding/json"
	"fmt"
	"path"

	"git-docmancer/tree"
	"git-docmancer/tree/evidence"
	"git-docmancer/tree/internal/index"
	"git-docmancer/tree/sessions"
)

func (r *Reader) evidenceShards(reach Reach) ([]string, error) {
	if err := r.openEvidence(reach); err != nil || !reach.All {
		return []string{reach.Project.ID}, err
	}
	return r.evidence.ShardNames(), nil
}

// Digests returns those of the sessions in reach.
func (r *Reader) Digests(reach Reach) (digests []sessions.Digest, err error) {
	err = r.try(func() error {
		shards, err := r.evidenceShards(reach)
		if err != nil {
			return err
		}
		groups, err := r.evidence.Groups(shards...)
		digests = make([]sessions.Digest, len(groups))
		for i, group := range groups {
			if err := json.Unmarshal(group.Data, &digests[i]); err != nil {
				return fmt.Errorf("%w: %w", index.ErrUnusable, err)
			}
			digests[i].Project = r.projectName(digests[i].ProjectID)
		}
		return err
	})
	return digests, err
}

// Sessions returns the facts about those in reach.
func (r *Reader) Sessions(reach Reach) ([]sessions.Summary, error) {
	digests, err := r.Digests(reach)
	summaries := make([]sessions.Summary, len(digests))
	for i, digest := range digests {
		summaries[i] = digest.Summary
	}
	return summaries, err
}

// Session reads the one in reach that a name stands for, without what is excluded.
func (r *Reader) Session(reach Reach, name string) (*evidence.Session, sessions.Summary, error) {
	all, err := r.Sessions(reach)
	var summary sessions.Summary
	if err == nil {
		summary, err = sessions.Find(all, name)
	}
	if err != nil {
		return nil, summary, err
	}
	exclusions, err := r.home.Exclusions(r.ctx)
	if err != nil {
		return nil, summary, err
	}
	key := (&evidence.Session{Project: summary.ProjectID, Agent: summary.Agent, ID: summary.ID}).Key()
	session, err := evidence.Read(r.home, key)
	if err != nil {
		return nil, summary, fmt.Errorf("%s %w", tree.Tilde(key.Path(r.home)), err)
	}
	return session.Without(exclusions), summary, nil
}

// Candidates ranks what in some sessions may deserve a note, and has not been reviewed.
func (r *Reader) Candidates(digests []sessions.Digest) ([]sessions.Candidate, error) {
	store, err := r.snapshot()
	reviewed := map[string]bool{}
	for _, dir := range []string{tree.AcceptedDir, tree.DismissedDir} {
		if err != nil {
			break
		}
		files, filesErr := store.Files(dir)
		for _, file := range files {
			reviewed[path.Base(file.Path)] = true
		}
		err = filesErr
	}
	return sessions.Candidates(digests, reviewed), err
}
