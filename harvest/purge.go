package harvest

import (
	"context"

	"git-docmancer/harvest/internal/agent"
	"git-docmancer/journal"
	"git-docmancer/journal/forget"
	"git-docmancer/tree"
	"git-docmancer/tree/evidence"
)

func finishPurges(ctx context.Context, store journal.Store, exclusions tree.Exclusions) error {
	for _, t := range forget.Unfinished(store.Home, exclusions) {
		if err := forget.Purge(ctx, store, t, func() error { return scrubAll(ctx, store.Home, exclusions.Lasting()) }); err != nil {
			return err
		}
	}
	return nil
}

// scrubAll takes what is excluded out of all evidence, whether or not its source still exists.
func scrubAll(ctx context.Context, home tree.Home, lasting tree.Exclusions) error {
	for session, err := range evidence.All(home) {
		if err == nil {
			err = scrubOne(ctx, home, session, lasting)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func scrubOne(ctx context.Context, home tree.Home, session *evidence.Session, lasting tree.Exclusions) error {
	if lasting.Session(session.Project, session.Agent, session.ID) {
		return evidence.Remove(home, session.Key())
	}
	turns, paths, title := len(session.Turns), len(session.Paths), session.Title
	if agent.NewRecorder(ctx, session, lasting).Scrub(); len(session.Turns) == turns && len(session.Paths) == paths && session.Title == title {
		return nil
	}
	session.Source.State, session.Source.Digest = nil, "" // so its source is read from the start
	return evidence.Write(home, session)
}
