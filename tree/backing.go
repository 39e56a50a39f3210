package tree

import (
	"encoding/json"
	"path"
	"strings"
)

// A Backing records which statements stand behind a harvested note, and the note
// as we last wrote it. Where the note differs from that, the user has set it.
// A backing outlives a note that the user deleted, which is what keeps it deleted.
type Backing struct {
	Note    string   `json:"memory_id"`
	Shown   string   `json:"shown"` // the statement whose wording the note has
	Backers []Backer `json:"statements"`
	Written Written  `json:"written"`
	Touched bool     `json:"touched,omitempty"` // whether the user ever changed or moved the note
}

// A Backer is a statement, as one of those behind a note.
type Backer struct {
	ID          string   `json:"id"`
	Machine     string   `json:"machine"`
	Source      string   `json:"source"` // as the note's "sources" spell it
	Fingerprint string   `json:"fingerprint"`
	Gist        string   `json:"gist"`           // the same for near copies
	Echo        bool     `json:"echo,omitempty"` // whether we had delivered the note to the agent before it said so
	Status      Status   `json:"status,omitempty"`
	AppliesTo   []string `json:"applies_to,omitempty"`
	LoadedBy    []string `json:"loaded_by,omitempty"`
}

// Written is the base of the three-way merge between the user and the agents.
type Written struct {
	Path    string   `json:"path"`
	File    string   `json:"file"` // its FileDigest
	Title   string   `json:"title"`
	Text    string   `json:"text"` // its fingerprint; "" if the wording is the user's own
	Type    Type     `json:"type"`
	Context string   `json:"context,omitempty"`
	Anchors []string `json:"anchors,omitempty"`
	Moved   bool     `json:"moved,omitempty"` // whether the user chose the path
}

// FileDigest is that of Written.File. It leaves out the marks of disputes, which are not the user's work.
func FileDigest(note *Note) string {
	unmarked := *note
	unmarked.Front.SetList(ConflictsKey, nil)
	return ContentHash(unmarked.Bytes())[:16]
}

// BackingsDir is the folder of the store that has each BackingDir.
const BackingsDir = ".docmancer/backing"

// BackingDir returns the folder with the backing of a project's notes, or of
// global notes for "".
func BackingDir(project string) string { return BackingsDir + "/" + ScopeOf(project) }

// BackingPath returns the file with a note's backing.
func BackingPath(project, note string) string { return path.Join(BackingDir(project), note+".json") }

// Record encodes one of the JSON files that the store and this machine's state hold.
func Record(value any) []byte {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		panic(err) // records hold only strings, numbers, lists and maps
	}
	return []byte(b.String())
}

// A Provenance says where something was learned. Session and Turn are the
// agent's own ids.
type Provenance struct {
	Agent   string `json:"agent"`
	Path    string `json:"path"`
	Section string `json:"section,omitempty"`
	Session string `json:"session,omitempty"`
	Turn    string `json:"turn,omitempty"`
}

// MCPSource stands for the path in the citation of an agent that wrote a note itself.
const MCPSource = "mcp"

// Cite writes an entry of a note's "sources": "agent:path#heading".
func Cite(agent, file, heading string) string {
	source := agent + ":" + strings.ReplaceAll(file, "#", "%23")
	if heading != "" {
		source += "#" + heading
	}
	return source
}

// ParseCitation reads an entry of "sources". One that we did not write is all path.
func ParseCitation(source string) Provenance {
	if address, found := strings.CutPrefix(source, SessionPrefix); found {
		name, turn, _ := strings.Cut(address, "#")
		agent, session, _ := strings.Cut(name, "/")
		return Provenance{Agent: agent, Path: source, Session: session, Turn: turn}
	}
	agent, rest, found := strings.Cut(source, ":")
	if !found || len(agent) < 2 || strings.Trim(agent, "abcdefghijklmnopqrstuvwxyz-") != "" || strings.HasPrefix(rest, "//") {
		return Provenance{Path: source}
	}
	file, heading, _ := strings.Cut(rest, "#")
	return Provenance{Agent: agent, Path: strings.ReplaceAll(file, "%23", "#"), Section: heading}
}
