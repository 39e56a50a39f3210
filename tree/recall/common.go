package recall

import (
	"slices"

	"git-docmancer/tree"
)

// An Agreement is a note that several agents recorded independently.
type Agreement struct {
	Item
	Agents []string `json:"agents"`
}

// Common returns the agreements in reach, those of most agents first. Copies of
// one file count once, as does one agent on several machines, and an agent that
// repeats what was delivered to it does not count.
func (r *Reader) Common(reach Reach) ([]Agreement, error) {
	notes, err := r.List(reach)
	files := countFiles(notes)
	agreements := []Agreement{}
	for _, note := range notes {
		if len(note.Sources) < 2 {
			continue
		}
		backers := r.backing(note).Backers
		var agents []string
		var counted []sourceFile
		for i, source := range note.Provenance {
			file := sourceFile{note.Project, source.Path}
			isEcho := slices.ContainsFunc(backers, func(b tree.Backer) bool { return b.Source == note.Sources[i] && b.Echo })
			isCopy := slices.ContainsFunc(counted, func(other sourceFile) bool { return files.areCopies(file, other) })
			if source.Agent != "" && !isEcho && !isCopy && !slices.Contains(agents, source.Agent) {
				agents, counted = append(agents, source.Agent), append(counted, file)
			}
		}
		if len(agents) > 1 {
			agreements = append(agreements, Agreement{note, agents})
		}
	}
	slices.SortStableFunc(agreements, func(a, b Agreement) int { return len(b.Agents) - len(a.Agents) })
	return agreements, err
}

type sourceFile struct{ project, path string }

// fileCounts has the number of notes that each two files are both behind, and each file with itself.
type fileCounts map[[2]sourceFile]int

func countFiles(notes []Item) fileCounts {
	counts := fileCounts{}
	for _, note := range notes {
		for _, a := range note.Provenance {
			for _, b := range note.Provenance {
				counts[[2]sourceFile{{note.Project, a.Path}, {note.Project, b.Path}}]++
			}
		}
	}
	return counts
}

// areCopies reports whether most of what the smaller of two files says is in the other too.
func (c fileCounts) areCopies(a, b sourceFile) bool {
	const fewest = 4 // so many can be shared by chance
	shared := c[[2]sourceFile{a, b}]
	return a.path != tree.MCPSource && shared > fewest && 2*shared > min(c[[2]sourceFile{a, a}], c[[2]sourceFile{b, b}])
}
