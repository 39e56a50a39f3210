package tree

import (
	"cmp"
	"path"
)

// TombstonesDir is the folder of the store that has a file for each Tombstone.
const TombstonesDir = ".docmancer/tombstones"

// PurgesDir is the folder of the store that has a record of each rewriting of its history.
const PurgesDir = ".docmancer/purges"

// A Tombstone keeps something forgotten. It holds ids and digests, and no content.
type Tombstone struct {
	ID   string    `json:"id"`
	Kind Forgotten `json:"kind"`
	// Scope is where its gists and phrases hold: a project's id, "global", or "" for everywhere.
	Scope    string   `json:"scope,omitempty"`
	Notes    []string `json:"notes,omitempty"`
	Gists    []string `json:"gists,omitempty"`
	Phrases  []Phrase `json:"phrases,omitempty"`
	Atoms    []string `json:"atoms,omitempty"`    // the Python docmancer's hashes of passages
	Sessions []string `json:"sessions,omitempty"` // as "agent/id"
	Purged   bool     `json:"purged,omitempty"`
}

// Forgotten says what the user named when they had something forgotten.
type Forgotten string

// The kinds of Tombstone.
const (
	ForgottenNote    Forgotten = "note"
	ForgottenSession Forgotten = "session"
	ForgottenProject Forgotten = "project" // the one in Scope
	ForgottenText    Forgotten = "text"
)

// Path returns the tombstone's file in the store.
func (t Tombstone) Path() string { return path.Join(TombstonesDir, t.ID+".json") }

// ScopeOf returns the Scope that is one project, or the global notes for "".
func ScopeOf(project string) string { return cmp.Or(project, string(GlobalScope)) }

// Tombstones returns all of the store's.
func (s *Snapshot) Tombstones() ([]Tombstone, error) { return Records[Tombstone](s, TombstonesDir) }
