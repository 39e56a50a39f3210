// Package check examines a repository's team notes and its agents' instruction
// files: in what is staged, in a range of commits, or all of them. It needs no store.
package check

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"

	"git-docmancer/git"
	"git-docmancer/tree"
)

// A Request says what to check. With neither a Range nor All, that is what is staged.
type Request struct {
	git.Checkout
	Range string // "A..B", "A...B", or "A" for "A...HEAD": what B has added since they parted
	All   bool   // the work tree, against its history
	Index string // the index file, if Git has named one
}

// A Rule is a kind of finding.
type Rule string

// The rules. The first four block.
const (
	Secret         Rule = "secret"
	FrontMatter    Rule = "front-matter"
	DuplicateID    Rule = "duplicate-id"
	ConflictMarker Rule = "conflict-marker"
	Contradiction  Rule = "contradiction"
	Untrue         Rule = "untrue"
	Drift          Rule = "drift"
)

// Rules describes each.
var Rules = []struct {
	Rule
	Description string
}{
	{Secret, "A note or instruction holds a secret"},
	{FrontMatter, "A note cannot be read as it was meant"},
	{DuplicateID, "Two notes have one id"},
	{ConflictMarker, "A merge was left unfinished"},
	{Contradiction, "Two notes or instructions cannot both hold"},
	{Untrue, "A note or instruction cites what is gone or different"},
	{Drift, "Instructions have drifted from the team notes"},
}

// Blocks reports whether a finding of the rule fails the check.
func (r Rule) Blocks() bool { return r != Contradiction && r != Untrue && r != Drift }

// A Place is a line of a file, by its path from the project's top.
type Place struct {
	Path string `json:"path"`
	Line int    `json:"line"`
}

func (p Place) String() string { return p.Path + ":" + strconv.Itoa(p.Line) }

// A Finding is one thing that is wrong.
type Finding struct {
	Place
	Rule    Rule   `json:"rule"`
	Level   string `json:"level"` // error if it blocks, and otherwise warning
	Message string `json:"message"`
	Quote   string `json:"quote,omitempty"` // what stands there

	Other      *Place `json:"other,omitempty"` // the other side
	OtherQuote string `json:"other_quote,omitempty"`
}

// A Report is what a check found.
type Report struct {
	Findings []Finding `json:"findings"`
	Files    int       `json:"files"` // that were read
	Errors   int       `json:"errors"`
	Warnings int       `json:"warnings"`
}

// A checker is one run.
type checker struct {
	Request
	ctx       context.Context
	repo      *git.Repo
	objects   *git.Objects
	where     string // as for git.Repo.Words
	diff      []git.Difference
	paths     []string // of all files
	documents []*document
	findings  []Finding
}

// Run checks.
func Run(ctx context.Context, request Request) (Report, error) {
	if request.Root == "" {
		return Report{}, tree.Hint(errors.New("this folder is in no Git repository"), "run the check in a project's checkout")
	}
	c := &checker{Request: request, ctx: ctx, repo: git.Guest(request.Root).WithIndex(request.Index), findings: []Finding{}}
	c.objects = c.repo.Objects(ctx)
	defer c.objects.Close()
	err := c.load()
	if err == nil {
		c.checkForm()
		c.checkAgreement()
		if c.All {
			err = c.checkAgainstHistory()
		} else {
			err = c.checkAgainstDiff()
		}
	}
	slices.SortStableFunc(c.findings, func(a, b Finding) int { return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line) })
	report := Report{Findings: slices.Compact(c.findings), Files: len(c.documents)}
	for _, finding := range report.Findings {
		if finding.Rule.Blocks() {
			report.Errors++
		} else {
			report.Warnings++
		}
	}
	return report, cmp.Or(err, ctx.Err())
}

// report adds a finding at a line of a document, and returns it.
func (c *checker) report(rule Rule, d *document, line int, message string) *Finding {
	finding := Finding{Place: Place{d.path, max(line, 1)}, Rule: rule, Level: "warning", Message: message, Quote: d.quote(line)}
	if rule.Blocks() {
		finding.Level = "error"
	}
	c.findings = append(c.findings, finding)
	return &c.findings[len(c.findings)-1]
}
