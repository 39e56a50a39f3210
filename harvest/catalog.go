package harvest

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"time"

	"git-docmancer/git"
	"git-docmancer/journal/reconcile"
	"git-docmancer/tree"
	"git-docmancer/tree/evidence"
)

// A catalog is what earlier harvests saw, so that the next reads only what has
// changed. It is a cache: without it everything is read again, to the same result.
type catalog struct {
	Version     int                           `json:"version"`
	Transcripts map[string]transcriptEntry    `json:"transcripts"`
	Sessions    map[evidence.Key]sessionEntry `json:"sessions"`
	Files       map[string]fileEntry          `json:"files"`    // by agent and branch path
	Tips        map[string]git.ID             `json:"tips"`     // of the branches that hold those files
	Configs     map[string]string             `json:"configs"`  // the stamp of each repository's, by common dir
	Unlisted    []tree.Problem                `json:"unlisted"` // the folders and databases that could not be listed

	home  tree.Home
	saved []byte
}

const catalogVersion = 1

type transcriptEntry struct {
	Agent   string       `json:"agent"`
	Path    string       `json:"path"`
	Stamp   string       `json:"stamp,omitempty"`
	Key     evidence.Key `json:"key,omitempty"`     // "" if it left no evidence
	Refused string       `json:"refused,omitempty"` // the folder whose settings kept it out
	Problem string       `json:"problem,omitempty"`
}

type sessionEntry struct {
	Stamp    string    `json:"stamp"` // of the evidence
	Top      string    `json:"top"`   // the folder whose settings apply
	Source   string    `json:"source"`
	Rules    string    `json:"rules"`
	Started  time.Time `json:"started,omitzero"`
	Anchors  []string  `json:"anchors,omitempty"`
	Inherits bool      `json:"inherits,omitempty"`
	Redacted int       `json:"redacted,omitempty"`
}

type fileEntry struct {
	Agent    string `json:"agent"`
	Project  string `json:"project,omitempty"`
	Path     string `json:"path"`
	Digest   string `json:"digest,omitempty"`
	Redacted int    `json:"redacted,omitempty"`
	Problem  string `json:"problem,omitempty"`
}

func catalogPath(home tree.Home) string { return home.Cache("harvest.json") }

func loadCatalog(home tree.Home) *catalog {
	c := &catalog{home: home}
	c.saved, _ = os.ReadFile(catalogPath(home))
	if json.Unmarshal(c.saved, c) != nil || c.Version != catalogVersion ||
		c.Transcripts == nil || c.Sessions == nil || c.Files == nil || c.Tips == nil || c.Configs == nil {
		return &catalog{
			Version: catalogVersion, Transcripts: map[string]transcriptEntry{}, Sessions: map[evidence.Key]sessionEntry{},
			Files: map[string]fileEntry{}, Tips: map[string]git.ID{}, Configs: map[string]string{}, home: home,
		}
	}
	return c
}

// distrustMoved forgets the files of branches that are not where we left them.
func (c *catalog) distrustMoved(tips map[string]git.ID) {
	maps.DeleteFunc(c.Files, func(_ string, file fileEntry) bool {
		return c.Tips[file.Agent] != tips[reconcile.BranchPrefix+file.Agent]
	})
}

func (c *catalog) save() error {
	data, err := json.Marshal(c)
	if err != nil || bytes.Equal(data, c.saved) {
		return err
	}
	return git.WriteFile(catalogPath(c.home), data)
}

// Sources counts what one agent has.
type Sources struct {
	Agent    string `json:"agent"`
	Files    int    `json:"files"`
	Sessions int    `json:"sessions"` // kept as evidence
	Redacted int    `json:"secrets_redacted"`
}

func (c *catalog) sources(agent string) Sources {
	sources := Sources{Agent: agent}
	for _, file := range c.Files {
		if file.Agent == agent {
			sources.Files, sources.Redacted = sources.Files+1, sources.Redacted+file.Redacted
		}
	}
	for key, session := range c.Sessions {
		if key.Agent() == agent {
			sources.Sessions, sources.Redacted = sources.Sessions+1, sources.Redacted+session.Redacted
		}
	}
	return sources
}

// A Summary is how the sources stood at the last harvest.
type Summary struct {
	Time     time.Time      `json:"last_harvest,omitzero"`
	Agents   []Sources      `json:"sources"`
	Problems []tree.Problem `json:"problems"`
}

// Last returns what the last harvest left known. It reads no source.
func Last(home tree.Home) Summary {
	c, summary := loadCatalog(home), Summary{Agents: []Sources{}}
	summary.Problems = c.Unlisted
	if info, err := os.Stat(lockPath(home)); err == nil && c.saved != nil {
		summary.Time = info.ModTime().UTC()
	}
	for _, name := range Agents() {
		if sources := c.sources(name); sources.Files+sources.Sessions > 0 {
			summary.Agents = append(summary.Agents, sources)
		}
	}
	for _, file := range c.Files {
		if file.Problem != "" {
			summary.Problems = append(summary.Problems, tree.Problem{Path: file.Path, Cause: file.Problem})
		}
	}
	for _, transcript := range c.Transcripts {
		if transcript.Problem != "" {
			summary.Problems = append(summary.Problems, tree.Problem{Path: transcript.Path, Cause: transcript.Problem})
		}
	}
	summary.Problems = inOrder(summary.Problems)
	return summary
}
