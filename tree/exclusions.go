package tree

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// Exclusions are what memory keeps out: what the literal filters in the store's
// ExclusionsPath match in any letter case, and what its tombstones name.
type Exclusions struct {
	paths, texts []string

	tombstones []Tombstone
	named      map[string]bool     // "kind:name", of notes, sessions, projects and gists
	anywhere   *Phrases            // that no statement or turn may have
	quoted     map[string]*Phrases // by scope: of forgotten notes, that no turn there may have
}

// With returns the literal filters together with tombstones.
func (e Exclusions) With(tombstones ...Tombstone) Exclusions {
	e.tombstones, e.named, e.anywhere, e.quoted = tombstones, map[string]bool{}, &Phrases{}, map[string]*Phrases{}
	for _, t := range tombstones {
		for kind, names := range map[string][]string{"note:": t.Notes, "session:": t.Sessions, "atom:": t.Atoms, "gist:" + t.Scope: t.Gists} {
			for _, name := range names {
				e.named[kind+name] = true
			}
		}
		switch {
		case t.Kind == ForgottenProject:
			e.named["project:"+t.Scope] = true
		case t.Scope == "":
			e.anywhere.Add(t.Phrases...)
		default:
			e.quoted[t.Scope] = cmp.Or(e.quoted[t.Scope], &Phrases{})
			e.quoted[t.Scope].Add(t.Phrases...)
		}
	}
	return e
}

// Lasting returns the exclusions without the tombstones that can be restored.
// Evidence is only hidden by those, since its source may be gone for good.
func (e Exclusions) Lasting() Exclusions {
	return e.With(slices.DeleteFunc(slices.Clone(e.tombstones), func(t Tombstone) bool { return !t.Purged })...)
}

// Tombstones returns those that the exclusions have.
func (e Exclusions) Tombstones() []Tombstone { return slices.Clone(e.tombstones) }

// Note reports whether the note with an id is forgotten.
func (e Exclusions) Note(id string) bool { return e.named["note:"+id] }

// WithoutAtoms returns a statement's text without the bullets and paragraphs that
// were forgotten in the Python docmancer, which hashed each with its headings.
func (e Exclusions) WithoutAtoms(section []string, text string) string {
	if !slices.ContainsFunc(e.tombstones, func(t Tombstone) bool { return len(t.Atoms) > 0 }) {
		return text
	}
	isForgotten := func(passage string) bool {
		atom := strings.Join(strings.Fields(listMarks().ReplaceAllString(passage, "")), " ")
		if len(section) > 0 {
			atom = strings.Join(section, " > ") + ": " + atom
		}
		return e.named["atom:"+ContentHash([]byte(atom))]
	}
	if isForgotten(text) {
		return ""
	}
	var passages []string
	for line := range strings.Lines(text) {
		if last := len(passages) - 1; last < 0 || strings.HasSuffix(passages[last], "\n\n") || line[0] != ' ' && listMarks().MatchString(line) {
			passages = append(passages, "")
		}
		passages[len(passages)-1] += line
	}
	return strings.TrimSpace(strings.Join(slices.DeleteFunc(passages, isForgotten), ""))
}

var listMarks = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^[ \t]*(?:[-*+]|\d+[.)])[ \t]+`) })

// Session reports whether a session of a project is forgotten as a whole.
func (e Exclusions) Session(project, agent, id string) bool {
	return e.named["project:"+project] || e.named["session:"+agent+"/"+id]
}

// Statement reports whether a text is kept out of a project's notes, or of the global ones for "".
// gist is called only if that is needed.
func (e Exclusions) Statement(project, text string, gist func() string) bool {
	if e.named["project:"+project] || e.Text(text) {
		return true
	}
	if !slices.ContainsFunc(e.tombstones, func(t Tombstone) bool { return len(t.Gists) > 0 }) {
		return false
	}
	digest := gist()
	return e.named["gist:"+digest] || e.named["gist:"+ScopeOf(project)+digest]
}

// Turn reports whether a text of a project's evidence is kept out.
func (e Exclusions) Turn(project, text string) bool {
	return e.Text(text) || e.quoted[project].In(text) || e.quoted[string(GlobalScope)].In(text)
}

// parseExclusions reads the bullets under "Evidence path contains" and "Text
// contains". One of fewer than three characters would match too much, and is ignored.
func parseExclusions(text string) Exclusions {
	var e Exclusions
	var list *[]string
	for line := range strings.Lines(strings.ToLower(text)) {
		mark, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch rest = strings.Trim(rest, " \t`'\""); {
		case strings.HasPrefix(mark, "#") && strings.TrimSuffix(rest, ":") == "evidence path contains":
			list = &e.paths
		case strings.HasPrefix(mark, "#") && strings.TrimSuffix(rest, ":") == "text contains":
			list = &e.texts
		case list != nil && (mark == "-" || mark == "*" || mark == "+") && utf8.RuneCountInString(rest) >= 3:
			*list = append(*list, rest)
		}
	}
	return e
}

// Path reports whether any of the files or folders is excluded, as it is
// written out or with "~".
func (e Exclusions) Path(paths ...string) bool {
	return len(e.paths) > 0 && slices.ContainsFunc(paths, func(path string) bool {
		return path != "" && containsAny(filepath.ToSlash(path)+"/\n"+Tilde(path)+"/\n"+path, e.paths)
	})
}

// Text reports whether text is excluded wherever it stands.
func (e Exclusions) Text(text string) bool {
	return len(e.texts) > 0 && containsAny(text, e.texts) || e.anywhere.In(text)
}

// Stamp changes when the filters do.
func (e Exclusions) Stamp() string {
	return ContentHash([]byte(strings.Join(e.paths, "\n") + "\x00" + strings.Join(e.texts, "\n") + string(Record(append([]Tombstone{}, e.tombstones...)))))[:8]
}

func containsAny(text string, needles []string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(needles, func(needle string) bool { return strings.Contains(text, needle) })
}
