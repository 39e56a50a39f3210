// Package agent is what a harvester has to say about an agent: where it keeps
// what it knows, and how that is written. Finding projects, redacting, reading
// incrementally and storing are the same for all, and are done for it.
package agent

import (
	"git-docmancer/tree"
	"git-docmancer/tree/markdown"
)

// An Agent describes one. Every field but Name may be empty.
type Agent struct {
	Name string // also that of its harvest branch

	Patterns    []Pattern               // its files in a project
	Files       func(*Env) []File       // its files in the user's folders
	Transcripts func(*Env) []Transcript // its sessions
}

// A Pattern names files in a project.
type Pattern struct {
	Glob   string // relative to the project's top, in any letter case
	Place  Place
	Format Format // nil for another agent's files, which this one loads too

	Unloaded bool     // whether the agent reads them only when told to
	Unless   []string // files in the same folder, any of which it loads instead
	Imports  int      // how many levels of "@path" it follows
}

// A Place says where a Pattern matches besides the project's top.
type Place int

// The places.
const (
	Top      Place = iota
	Nested         // in any folder, and the file applies to that folder
	Anywhere       // in any folder, and the file applies to the whole project
	Above          // as Nested, and also in the folders above the project
)

// A File is one outside any project's work tree.
type File struct {
	Path     string
	Folder   string // of the project that it is about; "" for a global one
	Format   Format // nil for another agent's file, which this one loads too
	Unloaded bool
	Imports  int
}

// A Format makes statements of a file that is decoded and redacted. path has slashes.
type Format func(path string, doc markdown.Document) ([]Statement, error)

// A Statement is one that belongs to its file's project, unless it says otherwise.
// Only a file in the user's folders may.
type Statement struct {
	tree.Statement
	Folder string // of the project that it is about
	Global bool
}

// A Transcript is one session, in a file or in a database.
type Transcript struct {
	Path  string
	Part  string // which session of a database
	Stamp string // changes when the session does
	Size  int64  // about how much there is to read
	Read  func(*Recorder) error
}
