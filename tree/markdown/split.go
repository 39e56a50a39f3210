package markdown

import (
	"slices"
	"strings"
)

// A Piece is a part of a document that makes sense alone.
type Piece struct {
	Title   string
	Text    string
	Section []string // the headings above it, outermost first
}

// Split cuts a body into pieces. A bullet keeps its children, a lead-in keeps
// its list or code, steps and short entries stay together, and a paragraph that
// refers back stays with what it refers to. Indexes of links, placeholders and
// boilerplate yield nothing.
func Split(body string) ([]Piece, error) {
	sections, err := Sections(body)
	if err != nil {
		return nil, err
	}
	var pieces []Piece
	for _, section := range joinSteps(sections) {
		if len(section.blocks) == 0 || isNavigation(section.Heading()) || isUnfilled(section) {
			continue
		}
		units := slices.DeleteFunc(group(section), func(u unit) bool { return isJunk(join(u)) })
		for _, u := range units {
			pieces = append(pieces, Piece{Title: titleIn(section, u, len(units) == 1), Text: join(u), Section: section.Path})
		}
	}
	return pieces, nil
}

// isUnfilled reports whether a section opens with a placeholder, and has no rule below it.
func isUnfilled(section Section) bool {
	return isPlaceholder(section.blocks[0].text) && !slices.ContainsFunc(section.blocks, func(b block) bool { return ruleWord().MatchString(b.text) })
}

var stepHeading = pattern(`(?i)^(?:step|phase)\s*\d`)

// dependentHeading names a subsection that only illustrates its parent.
var dependentHeading = pattern(`(?i)^\W*(?:examples?|good|bad|correct|incorrect|wrong|before|after|why|rationale|reason|usage|output|problem|solution|fix|symptoms?|cause)\W*$`)

// joinSteps moves "Step 1" and "Example" subsections into their parent, whose
// text then stays whole.
func joinSteps(sections []Section) []Section {
	var joined []Section
	for _, section := range sections {
		last := len(joined) - 1
		name := section.Heading()
		if last < 0 || joined[last].level == 0 || !slices.Equal(joined[last].Path, section.Path[:len(section.Path)-1]) ||
			!stepHeading().MatchString(name) && (joined[last].level == 1 || !dependentHeading().MatchString(name)) {
			joined = append(joined, section)
			continue
		}
		joined[last].blocks = append(joined[last].blocks, block{kind: verbatim, text: "**" + name + "**\n\n" + section.Text()})
	}
	return joined
}

// A unit is the blocks of one piece.
type unit []block

// verdictHeading turns the meaning of the bullets below it: "Use globals" is
// the opposite of a rule under "Don't".
var verdictHeading = pattern(`(?i)^\W*(?:(?:don['’]?ts?|do not|never|avoid|forbidden|prohibited|banned|anti-?patterns?|non-goals|out of scope)\W*$|.*\b(?:not to|to avoid|mistakes)\b)`)

func group(section Section) []unit {
	if verdictHeading().MatchString(section.Heading()) && (section.blocks[0].kind == bullets || section.blocks[0].kind == steps) {
		return []unit{slices.Concat(unit{{text: strings.TrimRight(section.Heading(), ":") + ":"}}, section.blocks)}
	}
	var units []unit
	open := false // whether the last unit can take more
	add := func(b block, attach bool) {
		if attach && open {
			units[len(units)-1] = append(units[len(units)-1], b)
		} else {
			units = append(units, unit{b})
		}
		open = true
	}
	for i, b := range section.blocks {
		var before block
		if open {
			before = section.blocks[i-1]
		}
		introduced := open && before.kind == paragraph && leadsIn(before.text)
		switch {
		case b.kind == divider, b.kind == paragraph && !leadsIn(b.text) && isJunk(b.text):
			open = false
		case b.kind == verbatim:
			add(b, true)
		case b.kind == steps && (introduced || !slices.ContainsFunc(b.items, isLabelledRule)):
			add(b, before.kind != bullets)
		case b.kind == bullets && introduced:
			if items := withoutJunk(b.items); len(items) < len(b.items) {
				b = listOf(items)
			}
			add(b, true)
		case b.kind == bullets || b.kind == steps:
			for _, part := range splitList(b.items, len(section.Path) > 0) {
				add(part, part.kind == paragraph && refersBack(part.text) || part.kind == bullets && before.kind != bullets)
				before.kind = bullets
			}
		case len(section.Path) == 0 && !introduced && isRulePerLine(b.text):
			for line := range strings.Lines(b.text) {
				add(block{text: strings.TrimSpace(line)}, refersBack(line))
			}
		default:
			add(b, introduced || refersBack(b.text) ||
				open && before.kind != bullets && section.level > 1 && continues(units[len(units)-1], b.text))
		}
	}
	return units
}

// topicSize is the length in bytes from which a topic takes no further paragraph.
const topicSize = 900

// continues reports whether a paragraph goes on with the topic of u: it leans on
// what was said, or takes up its words. A bold opening announces a new topic.
func continues(u unit, text string) bool {
	size := 0
	for _, b := range u {
		size += len(b.text)
	}
	if size > 4*topicSize {
		return false
	}
	if leans().MatchString(opening(text)) || !standsAlone(text) && !leadsIn(text) {
		return true
	}
	return size+len(text) < topicSize && !strings.HasPrefix(text, "**") && (u[len(u)-1].kind == verbatim || sharedWords(join(u), text) >= 2)
}

// splitList gives each item that stands alone a block, and the rest one list
// that the heading explains. Without a heading, every item has to stand alone.
func splitList(items []string, headed bool) []block {
	items = withoutJunk(items)
	var parts []block
	var entries []string
	for _, item := range items {
		if !headed || standsAlone(item) {
			parts = append(parts, block{text: item})
		} else {
			entries = append(entries, item)
		}
	}
	switch {
	case len(entries) == 1:
		return slices.Insert(parts, slices.Index(items, entries[0]), block{text: entries[0]})
	case len(entries) > len(parts): // a table of entries, of which a few happen to be longer
		rules := slices.DeleteFunc(parts, func(b block) bool { return !isRule(b.text) })
		isRuleItem := map[string]bool{}
		for _, rule := range rules {
			isRuleItem[rule.text] = true
		}
		return slices.Insert(rules, 0, listOf(slices.DeleteFunc(items, func(item string) bool { return isRuleItem[item] })))
	case len(entries) > 1:
		return slices.Insert(parts, 0, listOf(entries))
	}
	return parts
}

func withoutJunk(items []string) []string {
	return slices.DeleteFunc(slices.Clone(items), func(item string) bool { return isIndexEntry(item) || isPlaceholder(item) })
}

func listOf(items []string) block {
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = strings.ReplaceAll("- "+strings.ReplaceAll(item, "\n", "\n  "), "\n  \n", "\n\n")
	}
	return block{kind: bullets, text: strings.Join(lines, "\n"), items: items}
}
