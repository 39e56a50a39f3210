package harvest

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"git-docmancer/git"
	"git-docmancer/harvest/internal/agent"
	"git-docmancer/journal"
	"git-docmancer/tree"
	"git-docmancer/tree/evidence"
)

// maxReaders bounds the transcripts that are read at once, and so the memory.
const maxReaders = 4

// A transcript is one that an agent has listed.
type transcript struct {
	agent.Transcript
	agent string
}

func (t transcript) id() string { return t.agent + ":" + t.Path + "#" + t.Part }

// A sessionRun is the part of a run that keeps the evidence up with the transcripts.
type sessionRun struct {
	*run
	mutex       sync.Mutex
	changed     map[evidence.Key]bool
	newer       map[evidence.Key]bool // of a later format, and never replaced
	listed      map[string]transcript
	done, total int64
}

func (r *run) readSessions() error {
	s := &sessionRun{run: r, changed: map[evidence.Key]bool{}, newer: map[evidence.Key]bool{}, listed: map[string]transcript{}}
	if err := s.takeStock(); err != nil {
		return err
	}
	// Some agents name a folder only by a digest, which another agent's session may explain.
	for range 2 {
		known := r.places.folders()
		r.env.Known, r.env.Guessed = known, false
		if err := s.readChanged(); err != nil {
			return err
		}
		if r.env.Known = r.places.folders(); !r.env.Guessed || len(r.env.Known) == len(known) {
			break
		}
	}
	if r.DryRun {
		return nil
	}
	if err := s.expire(); err != nil {
		return err
	}
	return s.linkForks()
}

// takeStock makes the catalog agree with the evidence that is there.
func (s *sessionRun) takeStock() error {
	stamps, err := evidence.List(s.home)
	maps.DeleteFunc(s.catalog.Sessions, func(key evidence.Key, entry sessionEntry) bool { return stamps[key] != entry.Stamp })
	for key, stamp := range stamps {
		if _, known := s.catalog.Sessions[key]; known {
			continue
		}
		session, err := evidence.Read(s.home, key)
		if err != nil { // indexing names it, unless its source can replace it
			s.newer[key] = errors.Is(err, evidence.ErrNewer)
			continue
		}
		s.catalog.Sessions[key], s.changed[key] = describe(session, session.Folder, stamp), true
	}
	return err
}

func describe(session *evidence.Session, top, stamp string) sessionEntry {
	return sessionEntry{
		Stamp: stamp, Top: top, Source: session.Source.Path, Rules: session.Source.Rules, Started: session.Started,
		Anchors: anchorsOf(session), Inherits: session.Inherited > 0, Redacted: session.Redacted,
	}
}

func (s *sessionRun) readChanged() error {
	var due []transcript
	for _, a := range s.agents {
		if a.Transcripts == nil {
			continue
		}
		for _, found := range a.Transcripts(s.env) {
			t := transcript{found, a.Name}
			earlier, again := s.listed[t.id()]
			if s.listed[t.id()] = t; (!again || earlier.Stamp != t.Stamp) && !s.isCurrent(t) && !s.exclusions.Path(t.Path) {
				due, s.total = append(due, t), s.total+t.Size+1
			}
		}
	}
	slices.SortStableFunc(due, func(a, b transcript) int { return cmp.Compare(b.Size, a.Size) }) // so that no reader is left alone with a long one
	var group errgroup.Group
	group.SetLimit(min(runtime.GOMAXPROCS(0)+1, maxReaders))
	for _, t := range due {
		group.Go(func() error { return s.update(t) })
	}
	return cmp.Or(group.Wait(), s.ctx.Err())
}

func (s *sessionRun) isCurrent(t transcript) bool {
	entry := s.catalog.Transcripts[t.id()]
	if t.Stamp == "" || entry.Stamp != t.Stamp+s.rules {
		return false
	}
	if entry.Refused != "" {
		place, ok := s.places.visit(entry.Refused)
		return !ok || !place.Allows(t.agent) || place.Evidence == tree.NoEvidence
	}
	_, kept := s.catalog.Sessions[entry.Key]
	return kept || entry.Key == ""
}

// update reads one transcript. Only a failure to write ends the harvest.
func (s *sessionRun) update(t transcript) error {
	if s.ctx.Err() != nil {
		return nil
	}
	s.mutex.Lock()
	before := s.catalog.Transcripts[t.id()]
	s.mutex.Unlock()
	recorder := agent.NewRecorder(s.ctx, s.resume(t, before.Key), s.lasting)
	skipped := recorder.Source.BadLines
	entry := transcriptEntry{Agent: t.agent, Path: tree.Tilde(t.Path), Key: before.Key}
	var err error
	if readErr := t.Read(recorder); readErr == nil {
		entry.Stamp, entry.Problem = t.Stamp+s.rules, flaws(recorder)
		err = s.keep(recorder.Session, &entry)
	} else if !errors.Is(readErr, fs.ErrNotExist) {
		entry.Problem = tree.NewProblem(t.Path, readErr).Cause
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.catalog.Transcripts[t.id()] = entry
	if entry.Problem != "" && entry.Refused == "" && (skipped == 0 || entry.Problem != before.Problem) {
		s.problems = append(s.problems, tree.Problem{Path: entry.Path, Cause: entry.Problem})
	}
	if s.done += t.Size + 1; s.Progress != nil {
		s.Progress(s.done, s.total)
	}
	return err
}

// resume returns the evidence that reading can go on from, or an empty session.
func (s *sessionRun) resume(t transcript, key evidence.Key) *evidence.Session {
	source := evidence.Position{Path: tree.Tilde(t.Path), Rules: s.rules}
	if key != "" {
		if session, err := evidence.Read(s.home, key); err == nil && session.Source.Path == source.Path && session.Source.Rules == source.Rules {
			return session
		}
	}
	return &evidence.Session{Agent: t.agent, Source: source}
}

func flaws(recorder *agent.Recorder) string {
	switch at := recorder.Source; {
	case at.BadLines > 0:
		return fmt.Sprintf("skipped %s that could not be read, the first at line %d", journal.Count(at.BadLines, "record"), at.FirstBad)
	case recorder.Unfinished:
		return fmt.Sprintf("line %d is unfinished, and is read when the file changes", at.Lines+1)
	}
	return ""
}

// keep stores a session, if it says anything and the user allows it, and notes the outcome in entry.
func (s *sessionRun) keep(session *evidence.Session, entry *transcriptEntry) error {
	if len(session.Turns) == 0 { // an emptied source does not take its evidence along
		return nil
	}
	folder := cmp.Or(session.Folder, "unknown")
	id, place, ok := s.places.projectOf(folder, session.Remote, session.Agent)
	if !ok || place.Evidence == tree.NoEvidence {
		entry.Refused, entry.Problem = folder, ""
		return nil
	}
	if session.Project = id; strings.ContainsAny(session.Remote, ":@") {
		session.Remote = git.NormalizeURL(session.Remote) // without its credentials
	}
	key := session.Key()
	if s.lasting.Session(id, session.Agent, session.ID) {
		entry.Key = ""
		return s.remove(key)
	}
	if s.newer[key] {
		return nil
	}
	if entry.Key != "" && entry.Key != key {
		if err := s.remove(entry.Key); err != nil {
			return err
		}
	}
	entry.Key = key
	s.mutex.Lock()
	s.read[session.Agent]++
	s.spokenIn[id] = true
	s.mutex.Unlock()
	return s.write(session, place.Top())
}

func (s *sessionRun) write(session *evidence.Session, top string) error {
	key, stamp := session.Key(), ""
	if !s.DryRun {
		err := evidence.Write(s.home, session)
		info, statErr := os.Stat(key.Path(s.home))
		if err = cmp.Or(err, statErr); err != nil {
			return fmt.Errorf("keep evidence: %w", err)
		}
		stamp = tree.Stamp(info)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.catalog.Sessions[key], s.changed[key] = describe(session, top, stamp), true
	return nil
}

func (s *sessionRun) remove(key evidence.Key) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	delete(s.catalog.Sessions, key)
	if s.changed[key] = true; s.DryRun {
		return nil
	}
	return evidence.Remove(s.home, key)
}
