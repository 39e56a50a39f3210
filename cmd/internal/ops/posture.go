package ops

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"git-docmancer/harvest"
	"git-docmancer/hooks/connect"
	"git-docmancer/tree"
	"git-docmancer/tree/project"
	"git-docmancer/tree/recall"
	"git-docmancer/tree/sessions"
)

// A Posture says how well a project's knowledge is kept, and who has it.
type Posture struct {
	Project    string         `json:"project"`
	Notes      int            `json:"notes"` // the project's and its team's
	Sessions   int            `json:"sessions"`
	Candidates int            `json:"candidates"`
	Agents     []AgentPosture `json:"agents"`
	Findings   []Finding      `json:"findings"`

	// Coverage estimates how much of what seems worth keeping is in notes, from 0 to 1: notes
	// against notes and strong candidates. It is null where there is neither.
	Coverage *float64 `json:"coverage"`
}

// An AgentPosture is one agent's part in it.
type AgentPosture struct {
	Agent        string `json:"agent"`
	Memory       int    `json:"memory"`       // notes from what it wrote itself
	Instructions int    `json:"instructions"` // notes from the instruction files that it loads
	Alone        int    `json:"alone"`        // notes that no other agent here loads
	Lacks        int    `json:"lacks"`        // notes that it does not load
	Sessions     int    `json:"sessions"`
	Connected    bool   `json:"connected"` // so that what it lacks can reach it
}

// Postures returns that of the workspace's project, or with all, or outside any, of each that has a checkout here.
func (w *Workspace) Postures(ctx context.Context, all bool) ([]Posture, error) {
	connector, err := connect.New(w.Home)
	if err != nil {
		return nil, err
	}
	postures := []Posture{}
	err = w.read(ctx, Reach{AllProjects: all}, func(reader *recall.Reader, reach recall.Reach) error {
		if all = w.widened(reach).All; all {
			return nil
		}
		p, err := survey{w: w, reader: reader, reach: reach, connector: connector}.posture()
		postures = append(postures, p)
		return err
	})
	if err != nil || !all {
		return postures, err
	}
	registry, err := project.Load(w.Home)
	if err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	for _, checkout := range registry.Checkouts {
		if seen[checkout.Project.ID] || ifFolder(checkout.Path) == "" {
			continue
		}
		there, err := Open(ctx, checkout.Path)
		if err != nil || there.Home != w.Home || there.Ignore {
			continue // a harvest names the folders that git refuses
		}
		seen[checkout.Project.ID] = true
		err = there.read(ctx, Reach{}, func(reader *recall.Reader, reach recall.Reach) error {
			p, err := survey{w: there, reader: reader, reach: reach, connector: connector, elsewhere: true}.posture()
			if p.Notes+p.Sessions > 0 {
				postures = append(postures, p)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	slices.SortFunc(postures, func(a, b Posture) int { return cmp.Compare(a.Project, b.Project) })
	return postures, nil
}

// A survey works out one project's posture.
type survey struct {
	w         *Workspace
	reader    *recall.Reader
	reach     recall.Reach
	connector *connect.Connector
	elsewhere bool // whether commands have to name the project

	notes      []recall.Item
	digests    []sessions.Digest
	candidates []sessions.Candidate // the strong ones
}

func (s survey) posture() (Posture, error) {
	notes, err := s.reader.List(s.reach)
	if err == nil {
		s.digests, err = s.reader.Digests(s.reach)
	}
	if err == nil {
		s.candidates, err = s.reader.Candidates(s.digests)
	}
	if err != nil {
		return Posture{}, err
	}
	seen := map[string]bool{} // a personal note and its team copy are one
	s.notes = slices.DeleteFunc(notes, func(note recall.Item) bool {
		isCopy := seen[note.ID]
		seen[note.ID] = true
		return note.Scope == tree.GlobalScope || isCopy
	})
	s.reader.MarkStale(s.reach, s.notes...)
	s.candidates = slices.DeleteFunc(s.candidates, func(c sessions.Candidate) bool { return !c.IsStrong() })
	p := Posture{
		Project: cmp.Or(s.reach.Project.Name, path.Base(tree.Tilde(s.w.Top()))), Notes: len(s.notes), Sessions: len(s.digests),
		Candidates: len(s.candidates), Agents: s.agents(),
	}
	if p.Findings = s.findings(p.Agents); p.Notes+p.Candidates > 0 {
		p.Coverage = new(float64(p.Notes) / float64(p.Notes+p.Candidates))
	}
	return p, nil
}

// agents sums up those that are on this machine, or that have said anything here.
func (s survey) agents() []AgentPosture {
	byName := map[string]*AgentPosture{}
	of := func(agent string) *AgentPosture {
		byName[agent] = cmp.Or(byName[agent], &AgentPosture{Agent: agent})
		return byName[agent]
	}
	for _, state := range s.connector.States() {
		if (state.Detected || state.Connected()) && s.w.Allows(state.Agent) {
			of(state.Agent).Connected = state.Connected()
		}
	}
	for _, digest := range s.digests {
		of(digest.Agent).Sessions++
	}
	for _, note := range s.notes {
		var writers []string
		for _, source := range note.Provenance {
			if isMemory(source) && !slices.Contains(writers, source.Agent) {
				writers = append(writers, source.Agent)
				of(source.Agent).Memory++
			}
		}
	}
	for _, note := range s.notes {
		loaders := slices.DeleteFunc(s.reader.Loaders(note), func(agent string) bool { return byName[agent] == nil })
		for name, agent := range byName {
			wrote := slices.ContainsFunc(note.Provenance, func(source tree.Provenance) bool { return isMemory(source) && source.Agent == name })
			if !slices.Contains(loaders, name) {
				agent.Lacks++
			} else if !wrote {
				agent.Instructions++
			}
		}
		if len(loaders) == 1 && len(byName) > 1 {
			byName[loaders[0]].Alone++
		}
	}
	agents := []AgentPosture{}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		agents = append(agents, *byName[name])
	}
	return agents
}

// isMemory reports whether a source is what an agent wrote by itself, and not what it was told.
func isMemory(source tree.Provenance) bool {
	return slices.Contains(harvest.Agents(), source.Agent) && source.Agent != "project" && source.Session == "" &&
		(source.Path == tree.MCPSource || strings.Contains(source.Path, "memory/") || strings.Contains(source.Path, "/memories") && path.Base(source.Path) != "global_rules.md")
}
