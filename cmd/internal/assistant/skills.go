package assistant

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"git-docmancer/git"
	"git-docmancer/tree"
	"git-docmancer/tree/markdown"
	"git-docmancer/tree/recall"
)

// A Skill is a SKILL.md: instructions that are followed when it is called. Nothing in it is run.
type Skill struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Path        string `json:"path"`

	text string
}

// maxGuidance is the size in bytes of the largest skill, AGENTS.md or instructions.
const maxGuidance = 64 << 10

// readBelow reads a file that no link may lead out of a folder to, since a project's may be a stranger's.
func readBelow(dir, name string) (string, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return "", err
	}
	defer root.Close()
	if info, err := root.Stat(name); err != nil {
		return "", err
	} else if !info.Mode().IsRegular() || info.Size() > maxGuidance {
		return "", fmt.Errorf("is no file of at most %d KiB", maxGuidance>>10)
	}
	data, err := root.ReadFile(name)
	if err != nil {
		return "", err
	}
	return markdown.Decode(data)
}

// Skills reads the user's own, and then the project's. Of two with one name the first counts.
func (a Assistant) Skills() (skills []Skill, problems []tree.Problem) {
	skills = []Skill{}
	home := tree.Untilde("~")
	for _, place := range [][2]string{{string(a.Home), "skills"}, {home, ".agents/skills"}, {a.Top(), ".agents/skills"}, {a.Top(), ".claude/skills"}} {
		entries, _ := os.ReadDir(filepath.Join(place[0], place[1])) // most are not there
		for _, entry := range entries {
			dir, name := place[0], path.Join(place[1], entry.Name(), "SKILL.md")
			file := filepath.Join(dir, name)
			if dir != a.Top() { // the user's own may be links to anywhere
				dir, name = filepath.Dir(file), "SKILL.md"
			}
			text, err := readBelow(dir, name)
			if err != nil {
				if !errors.Is(err, fs.ErrNotExist) && !entry.Type().IsRegular() {
					problems = append(problems, tree.NewProblem(file, err))
				}
				continue
			}
			document := markdown.Parse(text)
			s := Skill{Name: tree.Slug(cmp.Or(document.Front.Get("name"), entry.Name())), Path: tree.Tilde(file), text: strings.TrimSpace(document.Body)}
			s.Description = recall.Opening(oneLine(cmp.Or(document.Front.Get("description"), s.text)), 300)
			if s.Name != "docmancer-memory" && !slices.ContainsFunc(skills, func(other Skill) bool { return other.Name == s.Name }) { // ours is for other agents' tools
				skills = append(skills, s)
			}
		}
	}
	return skills, problems
}

func (a Assistant) skill(name string) (Skill, error) {
	skills, _ := a.Skills()
	if at := slices.IndexFunc(skills, func(s Skill) bool { return strings.EqualFold(s.Name, name) }); at >= 0 {
		return skills[at], nil
	}
	return Skill{}, tree.Hint(fmt.Errorf("there is no skill /%s", name), "put its SKILL.md in a folder of "+tree.Tilde(filepath.Join(string(a.Home), "skills")))
}

var slash = pattern(`(?s)^/([\pL\pN][\pL\pN_-]*)(?:\s+(.*))?$`)

// expand puts a skill in the place of its call.
func (a Assistant) expand(text string) (string, error) {
	called := slash().FindStringSubmatch(text)
	if called == nil {
		return text, nil
	}
	s, err := a.skill(called[1])
	if strings.Contains(s.text, "$ARGUMENTS") {
		return strings.ReplaceAll(s.text, "$ARGUMENTS", called[2]), err
	}
	return strings.TrimSpace(s.text + "\n\n" + called[2]), err
}

const instructionsName = "assistant.md"

// Instructions returns what the user has told the assistant, for every chat.
func (a Assistant) Instructions() (string, error) {
	text, err := readBelow(string(a.Home), instructionsName)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", fmt.Errorf("%s %w", tree.Tilde(filepath.Join(string(a.Home), instructionsName)), err)
	}
	return text, nil
}

// SetInstructions replaces them.
func (a Assistant) SetInstructions(text string) error {
	if len(text) > maxGuidance {
		return fmt.Errorf("the instructions are longer than %d KiB", maxGuidance>>10)
	}
	return git.WriteFile(filepath.Join(string(a.Home), instructionsName), []byte(text))
}
