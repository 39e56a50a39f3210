// Package forget takes things out of memory and keeps them out. Forgetting leaves
// a tombstone and can be restored; a purge also deletes every trace. No source is ever edited.
package forget

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"git-docmancer/journal"
	"git-docmancer/tree"
	"git-docmancer/tree/claim"
	"git-docmancer/tree/evidence"
	"git-docmancer/tree/project"
	"git-docmancer/tree/recall"
)

// A Request names one thing to forget.
type Request struct {
	Note    journal.Target
	Session string // its id, or the start of that
	Project project.Project
	Text    string // whatever has it
	Purge   bool

	grave *Grave
}

// A Plan is what goes when something is forgotten.
type Plan struct {
	Tombstone tree.Tombstone `json:"-"`
	Notes     []recall.Item  `json:"notes"`    // the one that was named, its near copies, or all that match
	Evidence  []recall.Item  `json:"evidence"` // the turns that go with them
	Sessions  []string       `json:"sessions"` // that go as a whole
	Files     []string       `json:"files"`    // other tools' files that still hold it

	guard journal.Target
}

// Sizes of a Phrase, in bytes, below which it would match what is not meant.
const (
	minWhole    = 12 // of a note's whole text
	minSentence = 24 // of one of its sentences
)

// NewPlan finds what a request is about. It changes nothing.
func NewPlan(ctx context.Context, home tree.Home, request Request) (*Plan, error) {
	p := &Plan{
		Tombstone: tree.Tombstone{ID: tree.NewID(16), Purged: request.Purge}, guard: request.Note,
		Notes: []recall.Item{}, Evidence: []recall.Item{}, Sessions: []string{}, Files: []string{},
	}
	reader, err := recall.Open(ctx, home)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	notes, err := reader.List(recall.Reach{All: true, History: true})
	waiting, inboxErr := reader.List(recall.Reach{All: true, Inbox: true})
	if notes, err = append(notes, waiting...), cmp.Or(err, inboxErr); err != nil {
		return nil, err
	}
	switch t := &p.Tombstone; {
	case request.grave != nil:
		if *t = request.grave.tombstone; t.Kind != tree.ForgottenProject {
			t.Scope = ""
		}
		t.Purged = true
		gone := tree.Exclusions{}.With(*t)
		p.choose(notes, func(note recall.Item) bool { return claim.IsExcluded(gone, "", note.Text, note.Context, note.Title) })
	case request.Note.ID != "":
		t.Kind = tree.ForgottenNote
		err = p.chooseNote(ctx, home, notes, request.Note, reader.Projects())
	case request.Session != "":
		t.Kind = tree.ForgottenSession
		err = p.chooseSession(home, request.Session)
		p.choose(notes, func(note recall.Item) bool { // those that only quote it
			return len(note.Provenance) > 0 && !slices.ContainsFunc(note.Provenance, func(source tree.Provenance) bool {
				return !slices.Contains(t.Sessions, source.Agent+"/"+source.Session)
			})
		})
	case request.Project.ID != "":
		t.Kind, t.Scope = tree.ForgottenProject, request.Project.ID
		p.choose(notes, func(note recall.Item) bool { return note.Project == request.Project.Name })
	default:
		t.Kind = tree.ForgottenText
		err = p.chooseText(notes, request.Text)
	}
	if err == nil {
		err = p.findEvidence(home)
	}
	p.findFiles(home, reader.Projects())
	return p, err
}

func (p *Plan) choose(notes []recall.Item, goes func(recall.Item) bool) {
	for _, note := range notes {
		if goes(note) && !slices.Contains(p.Tombstone.Notes, note.ID) {
			p.Notes, p.Tombstone.Notes = append(p.Notes, note), append(p.Tombstone.Notes, note.ID)
		}
	}
}

// chooseNote takes a note and its near copies. A purge takes those of every
// project, and the notes that have its whole text within theirs.
func (p *Plan) chooseNote(ctx context.Context, home tree.Home, notes []recall.Item, target journal.Target, projects []project.Project) error {
	if p.choose(notes, func(note recall.Item) bool { return note.ID == target.ID }); len(p.Notes) == 0 {
		return fmt.Errorf("%s %w", target.Path, journal.ErrGone)
	}
	t, named := &p.Tombstone, p.Notes[0]
	projectID := ""
	if at := slices.IndexFunc(projects, func(p project.Project) bool { return p.Name == named.Project }); at >= 0 {
		projectID = projects[at].ID
	}
	if !t.Purged {
		t.Scope = tree.ScopeOf(projectID)
	}
	wordings, backing, err := pastOf(ctx, home, projectID, named.ID)
	t.Gists = []string{claim.Gist(named.Text)}
	for _, backer := range backing.Backers { // the user may have worded it otherwise
		t.Gists = append(t.Gists, backer.Gist)
	}
	var whole tree.Phrases
	if phrase := tree.NewPhrase(named.Text); phrase.Size >= minWhole && t.Purged {
		whole.Add(phrase)
	}
	var staying strings.Builder
	p.choose(notes, func(note recall.Item) bool {
		if !t.Purged && note.Project != named.Project {
			return false
		}
		isCopy := slices.Contains(t.Gists, claim.Gist(note.Text))
		if isCopy {
			wordings = append(wordings, note.Text)
		} else if !whole.In(note.Text) {
			staying.WriteString(note.Context + "\n" + note.Title + "\n" + note.Text + "\n")
		}
		return isCopy || whole.In(note.Text)
	})
	p.addPhrases(wordings, tree.Flatten(staying.String()))
	return err
}

// pastOf returns each wording that a note has had, and its backing.
func pastOf(ctx context.Context, home tree.Home, project, id string) (wordings []string, backing tree.Backing, err error) {
	events, err := journal.Timeline(ctx, home, journal.Filter{Reaches: func(string) bool { return true }, Note: id})
	if err != nil {
		return nil, backing, err
	}
	store, err := home.Open(ctx)
	if err != nil {
		return nil, backing, err
	}
	defer store.Objects.Close()
	for _, event := range slices.DeleteFunc(events, func(event journal.Event) bool { return event.After == "" }) {
		then, err := tree.At(store.Objects, event.Revision)
		var data []byte
		if err == nil {
			data, err = then.Read(event.After)
		}
		if err != nil {
			return nil, backing, err
		}
		if note, err := tree.ParseNote(event.After, data); err == nil {
			wordings = append(wordings, note.Says())
		}
	}
	backing, err = store.Backing(project, id)
	return wordings, backing, err
}

// addPhrases has texts, and each of their sentences, found in evidence. What a staying note says too is not forgotten.
func (p *Plan) addPhrases(texts []string, staying []byte) {
	add := func(text string, least int) {
		if phrase := tree.NewPhrase(text); phrase.Size >= least && !slices.Contains(p.Tombstone.Phrases, phrase) && !bytes.Contains(staying, tree.Flatten(text)) {
			p.Tombstone.Phrases = append(p.Tombstone.Phrases, phrase)
		}
	}
	for _, text := range texts {
		add(text, minWhole)
		for _, sentence := range claim.Sentences(text) {
			add(sentence, minSentence)
		}
	}
}

func (p *Plan) chooseText(notes []recall.Item, text string) error {
	phrase := tree.NewPhrase(text)
	if phrase.Size < tree.MinPhrase {
		return fmt.Errorf("a text to forget needs at least %d letters or digits", tree.MinPhrase)
	}
	var set tree.Phrases
	set.Add(phrase)
	p.Tombstone.Phrases = []tree.Phrase{phrase}
	p.choose(notes, func(note recall.Item) bool {
		return set.In(strings.Join(slices.Concat([]string{note.Context, note.Title, note.Text, path.Base(note.Path)}, note.Tags), "\n"))
	})
	return nil
}

// chooseSession takes a session and its subagents'. A purge takes the forks that hold copies of its turns too.
func (p *Plan) chooseSession(home tree.Home, prefix string) error {
	prefix, _, _ = strings.Cut(path.Base(prefix), "#") // it may be an address
	var sessions, named []*evidence.Session
	for session, err := range evidence.All(home) {
		if err != nil {
			return err
		}
		if session.Turns, sessions = nil, append(sessions, session); strings.HasPrefix(session.ID, prefix) {
			named = append(named, session)
		}
	}
	if exact := slices.IndexFunc(named, func(s *evidence.Session) bool { return s.ID == prefix }); exact >= 0 {
		named = named[exact : exact+1]
	}
	if len(named) != 1 {
		return tree.Hint(fmt.Errorf("%q names %s", prefix, journal.Count(len(named), "session")), `give the id that "git docmancer ask --json" shows`)
	}
	for ; len(named) > 0; named = named[1:] {
		s := named[0]
		p.Tombstone.Sessions = append(p.Tombstone.Sessions, s.Name())
		for _, other := range sessions {
			isCopy := p.Tombstone.Purged && other.ForkOf == s.ID && other.Inherited > 0
			if other.Agent == s.Agent && (other.Parent == s.ID || isCopy) && !slices.Contains(p.Tombstone.Sessions, other.Name()) {
				named = append(named, other)
			}
		}
	}
	return nil
}

func (p *Plan) findEvidence(home tree.Home) error {
	hidden := tree.Exclusions{}.With(p.Tombstone)
	for session, err := range evidence.All(home) {
		if err != nil {
			return err
		}
		whole := hidden.Session(session.Project, session.Agent, session.ID)
		turns := slices.DeleteFunc(recall.TurnItems(session, tree.Exclusions{}), func(turn recall.Item) bool {
			return whole || !hidden.Turn(session.Project, turn.Text)
		})
		for _, turn := range turns {
			turn.Excerpt, turn.Project = recall.Opening(turn.Text, 200), ""
			p.Evidence = append(p.Evidence, turn)
		}
		if whole {
			p.Sessions = append(p.Sessions, session.Name())
		}
		if _, err := os.Stat(tree.Untilde(session.Source.Path)); err == nil && (whole || len(turns) > 0) {
			p.Files = append(p.Files, session.Source.Path)
		}
	}
	return nil
}

func (p *Plan) findFiles(home tree.Home, projects []project.Project) {
	registry, _ := project.Load(home) // without it, a project's files go by their relative paths
	if registry != nil {
		registry.Follow(projects)
	}
	for _, note := range p.Notes {
		for _, file := range note.Files() {
			p.Files = append(p.Files, tree.Tilde(registry.Resolve(note.ProjectID, file)))
		}
	}
	slices.Sort(p.Files)
	p.Files = slices.Compact(p.Files)
}
