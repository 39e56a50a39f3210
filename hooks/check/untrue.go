package check

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"git-docmancer/git"
	"git-docmancer/tree/anchor"
	"git-docmancer/tree/markdown"
)

// A mention is a citation at a line of a document.
type mention struct {
	anchor.Citation
	*document
	line   int
	folder string
}

// past matches a line that knows that what it cites is gone, or is not to be.
var past = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(?:removed|deleted|renamed|formerly|previously|no longer|used to|replaced|replaces|legacy|deprecated|retired|was|were|old)\b`)
})

// mentions returns what a document cites on the lines that wanted admits.
func (d *document) mentions(wanted func(line string) bool) []mention {
	var all []mention
	var folder *string
	number, body := 0, len(markdown.Parse(d.text).Body)
	rest, isDerived := len(d.text), false
	for line := range strings.Lines(d.text) {
		number++
		inFront := rest > body
		isDerived = strings.HasPrefix(line, "<!-- docmancer:team") || isDerived && !strings.HasPrefix(line, "<!-- /docmancer:team")
		if rest -= len(line); inFront || isDerived || d.isNote && strings.HasPrefix(line, "# ") && rest > 0 || !wanted(line) || past().MatchString(line) {
			continue
		}
		if folder == nil {
			passages := d.passages()
			if len(passages) == 0 {
				return nil
			}
			folder = &passages[0].folder
		}
		for _, citation := range anchor.Cited(line) {
			all = append(all, mention{citation, d, number, *folder})
		}
	}
	return all
}

// checkAgainstDiff finds the lines that the diff makes untrue.
func (c *checker) checkAgainstDiff() error {
	if len(c.documents) == 0 {
		return nil
	}
	c.checkRemovedPaths()
	return c.checkChangedCode()
}

func (c *checker) checkRemovedPaths() {
	var removed []string
	renamed, names := map[string]string{}, map[string]bool{}
	for _, d := range c.diff {
		if d.From != "" && d.From != d.To {
			removed, renamed[d.From] = append(removed, d.From), d.To
			for part := range strings.SplitSeq(d.From, "/") {
				names[part] = true
			}
		}
	}
	if len(removed) == 0 {
		return
	}
	gone := anchor.NewFiles(removed)
	now := sync.OnceValue(func() *anchor.Files { return anchor.NewFiles(c.paths) })
	for _, d := range c.documents {
		for _, m := range d.mentions(func(line string) bool {
			return slices.ContainsFunc(anchor.Cited(line), func(cited anchor.Citation) bool {
				return names[path.Base(cited.Path)] && len(gone.Find(cited.Path, "")) > 0
			}) ||
				strings.Contains(line, "../")
		}) {
			if was := gone.Find(m.Path, m.folder); m.Path != "" && len(was) > 0 && len(now().Find(m.Path, m.folder)) == 0 {
				c.reportGone(m, "This change "+fate(was[0], renamed[was[0]]))
			}
		}
	}
}

func fate(from, to string) string {
	if to == "" {
		return "deletes " + from
	}
	return "renames " + from + " to " + to
}

func (c *checker) reportGone(m mention, message string) {
	c.report(Untrue, m.document, m.line, message)
}

// checkChangedCode compares each changed file before and after, for the symbols that documents cite.
func (c *checker) checkChangedCode() error {
	const largest, most = 1 << 20, 5000
	var blobs []git.ID
	var files []string
	for _, d := range c.diff {
		if d.Old != "" && d.Old != d.New && anchor.IsCode(d.From) && len(files) < most {
			files, blobs = append(files, d.From), append(blobs, d.Old, cmp.Or(d.New, d.Old))
		}
	}
	contents, err := c.objects.ReadAll(blobs, largest)
	if err != nil {
		return err
	}
	touched := map[string][]int{} // the files in which a line with an identifier was removed or changed
	for i := range files {
		if blobs[2*i] == blobs[2*i+1] {
			contents[2*i+1] = nil
		}
		for name := range removedIdentifiers(contents[2*i], contents[2*i+1]) {
			touched[name] = append(touched[name], i)
		}
	}
	var dropped []mention
	for _, d := range c.documents {
		for _, m := range d.mentions(func(line string) bool { return hasAny(line, touched) }) {
			for _, i := range touched[m.Symbol] {
				_, gave := m.Holds(contents[2*i])
				if has, gives := m.Holds(contents[2*i+1]); !has {
					dropped = append(dropped, m)
				} else if gave && !gives {
					c.reportGone(m, "After this change "+m.Symbol+" is no longer "+m.Value+" in "+files[i])
				}
			}
		}
	}
	missing := anchor.Missing(c.ctx, c.repo, c.where, symbolsOf(dropped)...)
	for _, m := range dropped {
		if slices.Contains(missing, m.Symbol) {
			c.reportGone(m, "This change removes the last "+m.Symbol)
		}
	}
	return nil
}

func removedIdentifiers(before, after []byte) map[string]bool {
	stays, removed := map[string]bool{}, map[string]bool{}
	for line := range bytes.Lines(after) {
		stays[string(line)] = true
	}
	for line := range bytes.Lines(before) {
		if !stays[string(line)] {
			for _, name := range anchor.Identifiers(line) {
				removed[string(name)] = true
			}
		}
	}
	return removed
}

func hasAny(line string, symbols map[string][]int) bool {
	if len(symbols) > 0 && strings.Contains(line, "`") {
		for _, name := range anchor.Identifiers([]byte(line)) {
			if symbols[string(name)] != nil {
				return true
			}
		}
	}
	return false
}

func symbolsOf(mentions []mention) []string {
	var symbols []string
	for _, m := range mentions {
		if m.Symbol != "" {
			symbols = append(symbols, m.Symbol)
		}
	}
	slices.Sort(symbols)
	return slices.Compact(symbols)
}
