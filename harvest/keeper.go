package harvest

import (
	"cmp"
	"context"
	"errors"

	"git-docmancer/git"
	"git-docmancer/harvest/internal/agent"
	"git-docmancer/journal"
	"git-docmancer/tree"
	"git-docmancer/tree/evidence"
	"git-docmancer/tree/project"
	"git-docmancer/tree/recall"
)

// A Keeper looks after a home's evidence while other machines' memory arrives.
// It takes its turn among the harvests.
type Keeper struct{ project.Place }

// inTurn runs work on what the store says, and then brings the index of evidence up.
func (k Keeper) inTurn(ctx context.Context, work func(tree.Exclusions, []project.Project) error) error {
	lock, err := git.Acquire(ctx, lockPath(k.Home))
	if err != nil {
		return err
	}
	defer lock.Release()
	store, err := k.Home.Open(ctx)
	if err != nil {
		return err
	}
	exclusions, err := store.Exclusions()
	projects, projectsErr := project.All(store)
	store.Objects.Close()
	if err = cmp.Or(err, projectsErr); err == nil {
		err = work(exclusions, projects)
	}
	if err == nil {
		_, err = recall.IndexEvidence(ctx, k.Home, exclusions)
	}
	return err
}

// Settle deletes every trace of what the store's tombstones say is purged, and files evidence under
// the ids that its projects have now. Each harvest does the same first.
func (k Keeper) Settle(ctx context.Context) error {
	return k.inTurn(ctx, func(exclusions tree.Exclusions, projects []project.Project) error {
		return settle(ctx, journal.Store{Home: k.Home, User: k.User}, exclusions, projects)
	})
}

func settle(ctx context.Context, store journal.Store, exclusions tree.Exclusions, projects []project.Project) error {
	for _, p := range projects {
		for _, alias := range p.Aliases {
			if err := evidence.Refile(store.Home, alias, p.ID); err != nil {
				return err
			}
		}
	}
	return finishPurges(ctx, store, exclusions)
}

// Admit keeps those of some sessions that are newer than what is here, without what is excluded or purged.
func (k Keeper) Admit(ctx context.Context, sessions []*evidence.Session) (current []evidence.Key, kept int, err error) {
	if len(sessions) == 0 || k.Evidence == tree.NoEvidence {
		return nil, 0, nil
	}
	err = k.inTurn(ctx, func(exclusions tree.Exclusions, projects []project.Project) error {
		lasting := exclusions.Lasting()
		for _, session := range sessions {
			if session.Project = project.Current(projects, session.Project); lasting.Session(session.Project, session.Agent, session.ID) {
				continue
			}
			agent.NewRecorder(ctx, session, lasting).Scrub()
			order := 1
			if here, err := evidence.Read(k.Home, session.Key()); err == nil {
				order = cmp.Or(session.Ended.Compare(here.Ended), len(session.Turns)-len(here.Turns))
			} else if errors.Is(err, evidence.ErrNewer) {
				continue
			}
			if order > 0 {
				session.Source.State, session.Source.Digest = nil, "" // a source that is here too is read from its start
				if err := cmp.Or(ctx.Err(), evidence.Write(k.Home, session)); err != nil {
					return err
				}
				kept++
			}
			if order >= 0 {
				current = append(current, session.Key())
			}
		}
		return nil
	})
	return current, kept, err
}
