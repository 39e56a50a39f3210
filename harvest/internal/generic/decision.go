package generic

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"git-docmancer/harvest/internal/agent"
	"git-docmancer/tree"
	"git-docmancer/tree/markdown"
)

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var (
	notARecord = pattern(`(?i)^(?:readme|index|_index|toc|contributing)\b|template`)
	number     = pattern(`(?i)^(?:adr[ _-]*\d+[\s.:_–—-]*|\d+(?:[.:]\s|\s*[_–—-]\s*|\s+)|adr:\s*)`)
	statusLine = pattern(`(?im)^[\s*_|-]*status[\s*_]*[:|](.+)$`)

	choiceHeading = pattern(`(?i)^\W*(?:decision(?: outcome)?|proposal)\W*$`)

	// The first of these words in a status decides: "Accepted, supersedes 4" stands.
	statusWord = pattern(`(?i)\b(?:(part(?:ial)?ly \w+|accepted|approved|adopted|active|amended|proposed|pending|draft)|` +
		`(super[sc]eded|replaced)|(rejected|deprecated|withdrawn|abandoned|obsolete|retired))\b`)
	successor = pattern(`(?im)^\W*super[sc]eded by\b`)
)

// decision reads a decision record as one statement, so that the choice keeps its reasons.
func decision(file string, doc markdown.Document) ([]agent.Statement, error) {
	name := strings.TrimSuffix(path.Base(file), path.Ext(file))
	sections, err := markdown.Sections(doc.Body)
	if err != nil || notARecord().MatchString(name) {
		return nil, err
	}
	heading, text := markdown.CutTitle(doc.Body)
	if at := slices.IndexFunc(sections, func(s markdown.Section) bool { return len(s.Path) == 1 }); heading == "" && at >= 0 && !doc.Front.Has("title") {
		heading = sections[at].Heading()
	}
	title := cmp.Or(markdown.Plain(heading), doc.Front.Get("title"), strings.NewReplacer("-", " ", "_", " ").Replace(name))
	statement, ok := agent.Whole(cmp.Or(number().ReplaceAllString(title, ""), title), cmp.Or(choiceFirst(sections, heading), text))
	if !ok {
		return nil, nil
	}
	status := doc.Front.Get("status")
	if at := slices.IndexFunc(sections, func(s markdown.Section) bool { return strings.EqualFold(strings.Trim(s.Heading(), ": "), "status") }); at >= 0 {
		status += "\n" + sections[at].Text()
	} else if line := statusLine().FindStringSubmatch(text); line != nil {
		status += "\n" + line[1]
	}
	statement.Type, statement.Status = tree.Decision, statusOf(status)
	return []agent.Statement{statement}, nil
}

// choiceFirst writes a record out with its decision at the start, where excerpts
// and deliveries look. It returns "" if no section is called that.
func choiceFirst(sections []markdown.Section, title string) string {
	var choice, rest []string
	for _, section := range sections {
		text := section.Text()
		depth := slices.IndexFunc(section.Path, choiceHeading().MatchString)
		if name := section.Heading(); name != "" && name != markdown.Plain(title) && depth != len(section.Path)-1 {
			text = strings.Repeat("#", max(len(section.Path), 2)) + " " + name + "\n\n" + text
		}
		if text = strings.TrimSpace(text); text != "" && depth >= 0 {
			choice = append(choice, text)
		} else if text != "" {
			rest = append(rest, text)
		}
	}
	if len(choice) == 0 {
		return ""
	}
	return strings.Join(append(choice, rest...), "\n\n")
}

func statusOf(text string) tree.Status {
	switch word := statusWord().FindStringSubmatch(text); {
	case word == nil:
		return ""
	case word[2] != "" || successor().MatchString(text):
		return tree.Superseded
	case word[3] != "":
		return tree.Archived
	}
	return ""
}
