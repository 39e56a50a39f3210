package check

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"git-docmancer/git"
	"git-docmancer/harvest"
	"git-docmancer/tree"
	"git-docmancer/tree/anchor"
	"git-docmancer/tree/claim"
	"git-docmancer/tree/team"
)

// A passage is a note, or one statement of an instruction file.
type passage struct {
	*document
	claim.Text
	folder string // that it is about
}

// passages returns those of a document that hold.
func (d *document) passages() []*passage {
	if d.isNote {
		if note := d.note(); note.Status() == tree.Active {
			text := claim.Of(note)
			text.Files = []string{d.path}
			return []*passage{{d, text, anchor.FolderOf(text.AppliesTo)}}
		}
		return nil
	}
	statements, folder, _ := harvest.Instructions(d.path, d.text) // what cannot be split says nothing
	var all []*passage
	for _, s := range statements {
		text := claim.Text{Text: s.Text, Headings: s.Section, AppliesTo: s.AppliesTo, Files: []string{d.path}}
		all = append(all, &passage{d, text, cmp.Or(folder, anchor.FolderOf(s.AppliesTo))})
	}
	return all
}

// checkAgreement finds contradictions in which a changed document has a part, and generated instructions that are out of date.
func (c *checker) checkAgreement() {
	isChanged := func(d *document) bool { return d.changed }
	if !slices.ContainsFunc(c.documents, isChanged) && !slices.ContainsFunc(c.diff, func(d git.Difference) bool { return isDocument(d.From) }) {
		return
	}
	var claims claim.Index[*passage]
	var changed []*passage
	for _, p := range c.allPassages(&claims) {
		if p.changed {
			changed = append(changed, p)
		}
	}
	seen := map[[2]Place]bool{}
	for _, p := range changed {
		for rival, found := range claims.Rivals(p) {
			ours, theirs := Place{p.path, p.lineOf(found.Ours)}, Place{rival.path, rival.lineOf(found.Theirs)}
			if seen[[2]Place{theirs, ours}] || p.isNote && !rival.isNote && rival.changed || !c.All && c.wasThere(p.document, found.Ours) {
				continue
			}
			seen[[2]Place{ours, theirs}] = true
			rule, message := Contradiction, "This contradicts "+theirs.String()
			if p.isNote != rival.isNote {
				rule = Drift
			}
			finding := c.report(rule, p.document, ours.Line, message)
			finding.Quote, finding.Other, finding.OtherQuote = shorten(found.Ours), &theirs, shorten(found.Theirs)
		}
	}
	c.checkGenerated()
}

func (c *checker) allPassages(claims *claim.Index[*passage]) (all []*passage) {
	for _, d := range c.documents {
		for _, p := range d.passages() {
			claims.Add(p, p.Text)
			all = append(all, p)
		}
	}
	return all
}

// wasThere reports whether a document had a sentence before the change.
func (c *checker) wasThere(d *document, sentence string) bool {
	if d.old == "" {
		return false
	}
	old, _ := c.objects.Read(d.old)
	return bytes.Contains(old, []byte(sentence))
}

func (c *checker) checkGenerated() {
	const remedy = `; run "git docmancer promote --instructions"`
	notes := map[string]*tree.Note{}
	for _, d := range c.documents {
		if d.isNote && strings.Contains(d.text, team.InstructionsKey) {
			notes[d.path] = d.note()
		}
	}
	block, rules := team.Instructions(notes)
	hasBlock := block == ""
	for _, d := range c.documents {
		switch without := tree.TeamBlock.Put(d.text, ""); {
		case d.isNote:
		case team.IsRuleFile(d.path, []byte(d.text)):
			if rules[d.path] != d.text {
				c.report(Drift, d, 0, "This rule no longer says what its team note does"+remedy)
			}
			delete(rules, d.path)
		case path.Dir(d.path) == "." && without != d.text:
			if hasBlock = true; tree.TeamBlock.Put(d.text, block) != d.text {
				c.report(Drift, d, d.lineOf("<!-- docmancer:team"), "This block no longer says what the team notes do"+remedy).Quote = ""
			}
		}
	}
	if !hasBlock {
		rules[team.AgentsFile] = block
	}
	for _, name := range slices.Sorted(maps.Keys(rules)) {
		c.report(Drift, &document{path: name}, 0, "Team notes that belong here are missing"+remedy)
	}
}
