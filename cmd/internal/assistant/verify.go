package assistant

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

const (
	codeOrQuotation = "```[^\n`]*\n((?s:.*?))```|`([^`\n]+)`" + `|"([^"\n]+)"|“([^”]+)”|「([^」]+)」|«([^»]+)»`
	citation        = `\[\d{1,4}(?: ?[,–-] ?\d{1,4})*\]`
)

var (
	// marks are quotations and citations. What looks like a citation within a quotation is none.
	marks      = pattern(codeOrQuotation + `|(?m:^> ?([^\n\[]+))|((?:` + citation + ` ?)*` + citation + `[.,;:!?。]?)`)
	numbers    = pattern(`\d+`)
	unfinished = pattern("[`\"“「«]")
)

// A claim is a stretch of an answer, up to and with its citations.
type claim struct {
	text       string
	cites      []int
	quotations []string
}

// nextClaim returns the first of a text, and whether it is sure to be complete. Without a citation it is all of the text.
func nextClaim(text string) (c claim, complete bool) {
	done, isOpen := 0, false
	for _, at := range marks().FindAllStringSubmatchIndex(text, -1) {
		last := len(at) - 2
		for at[last] < 0 {
			last -= 2
		}
		isOpen = isOpen || unfinished().MatchString(text[done:at[0]])
		if done = at[1]; last < len(at)-2 {
			c.quotations = append(c.quotations, text[at[last]:at[last+1]])
			continue
		}
		for _, digits := range numbers().FindAllString(text[at[0]:at[1]], -1) {
			number, _ := strconv.Atoi(digits)
			c.cites = append(c.cites, number)
		}
		c.text = text[:done]
		rest := strings.TrimLeft(text[done:], " ")
		return c, !isOpen && rest != "" && rest[0] != '['
	}
	c.text = text
	return c, false
}

// fault says what is wrong with a claim's citations or quotations, if anything. It may quote what the user said too.
func (c claim) fault(sources Sources, said string) string {
	var cited []string
	for _, number := range c.cites {
		if number < 1 || number > len(sources) {
			return fmt.Sprintf("it cites [%d], which is no source", number)
		}
		cited = append(cited, sources[number-1].Title+"\n"+sources[number-1].Path+"\n"+sources[number-1].Text)
	}
	for _, quotation := range c.quotations {
		if !slices.ContainsFunc(append(slices.Clip(cited), said), func(text string) bool { return holds(text, quotation) }) {
			return fmt.Sprintf("it quotes “%.80s”, which its source does not say", oneLine(quotation))
		}
	}
	return ""
}

// Prose is what a model wrote, as far as it stood the checks.
type Prose struct {
	Text     string   `json:"text"`
	Sources  Sources  `json:"sources"`  // that it cites
	Withheld []string `json:"withheld"` // for each statement that was left out, why
}

// A verifier lets a stream through claim by claim, so that nothing is shown before it is checked.
type verifier struct {
	Prose
	all     Sources
	said    string
	onText  func(string)
	pending string
}

func newVerifier(sources Sources, said string, onText func(string)) *verifier {
	return &verifier{Prose: Prose{Sources: Sources{}, Withheld: []string{}}, all: sources, said: said, onText: onText}
}

func (v *verifier) write(text string) {
	for v.pending += text; strings.Contains(v.pending, "]"); {
		c, complete := nextClaim(v.pending)
		if !complete {
			return
		}
		v.take(c)
	}
}

func (v *verifier) close() Prose {
	for v.pending != "" {
		c, _ := nextClaim(v.pending)
		v.take(c)
	}
	return v.Prose
}

func (v *verifier) take(c claim) {
	v.pending = v.pending[len(c.text):]
	fault := c.fault(v.all, v.said)
	switch {
	case len(c.cites) == 0 && !strings.ContainsFunc(c.text, unicode.IsLetter):
		if c.text = strings.TrimSpace(c.text); v.Text == "" {
			return
		}
	case len(c.cites) == 0:
		fault = "it cites no source"
	case v.Text == "" && !strings.ContainsFunc(c.text, unicode.IsLetter):
		return
	}
	if fault != "" {
		v.Withheld = append(v.Withheld, fault)
		return
	}
	if v.Text == "" {
		c.text = strings.TrimLeft(c.text, " \n")
	}
	v.Sources = v.all.cited(v.Sources, c.cites)
	if v.Text += c.text; v.onText != nil {
		v.onText(c.text)
	}
}

// cited adds to some sources those of all that have the numbers.
func (all Sources) cited(some Sources, numbers []int) Sources {
	for _, number := range numbers {
		if number >= 1 && number <= len(all) && !slices.ContainsFunc(some, func(s Source) bool { return s.Number == number }) {
			some = append(some, all[number-1])
		}
	}
	slices.SortFunc(some, func(a, b Source) int { return a.Number - b.Number })
	return some
}
