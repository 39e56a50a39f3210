package harvest

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"

	"git-docmancer/harvest/internal/agent"
	"git-docmancer/tree"
	"git-docmancer/tree/evidence"
)

// expire removes the evidence that the user does not want kept, and applies
// today's redaction to what has outlived its source.
func (s *sessionRun) expire() error {
	chosen := func(name string) bool {
		return slices.ContainsFunc(s.agents, func(a agent.Agent) bool { return a.Name == name })
	}
	maps.DeleteFunc(s.catalog.Transcripts, func(id string, entry transcriptEntry) bool {
		_, listed := s.listed[id]
		return !listed && chosen(entry.Agent)
	})
	claimed, databases := map[evidence.Key]bool{}, map[string]bool{}
	for id, t := range s.listed {
		if claimed[s.catalog.Transcripts[id].Key] = true; t.Part != "" {
			databases[tree.Tilde(t.Path)] = true
		}
	}
	for key, entry := range maps.Clone(s.catalog.Sessions) {
		if !chosen(key.Agent()) {
			continue
		}
		retention := tree.KeepEvidence
		if !s.OnlyHere || entry.Top == s.Here.Top() {
			if place, ok := s.places.visit(entry.Top); ok {
				retention = place.Evidence
			}
		}
		var err error
		switch {
		case retention == tree.NoEvidence,
			retention == tree.WhileSourceExists && !claimed[key] && (databases[entry.Source] || isMissing(tree.Untilde(entry.Source))):
			err = s.remove(key)
		case entry.Rules != s.rules:
			err = s.scrub(key, entry.Top)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func isMissing(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}

func (s *sessionRun) scrub(key evidence.Key, top string) error {
	session, err := evidence.Read(s.home, key)
	if err != nil {
		return nil //nolint:nilerr // indexing names it
	}
	if s.lasting.Session(session.Project, session.Agent, session.ID) {
		return s.remove(key)
	}
	agent.NewRecorder(s.ctx, session, s.lasting).Scrub()
	session.Source.Rules, session.Source.Digest = s.rules, "" // a source that comes back is read from its start
	return s.write(session, top)
}
