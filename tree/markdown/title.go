package markdown

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	shortTitle = 80  // characters: a longer sentence is cut at a clause if it has one
	longTitle  = 120 // characters: a longer one is cut at a word
)

// CutTitle separates a body's opening heading from the text below it. Without
// such a heading the title is "".
func CutTitle(body string) (title, text string) {
	body = strings.TrimRight(strings.TrimLeft(body, "\n"), " \t\n")
	first, rest, _ := strings.Cut(strings.TrimLeft(body, " \t\n"), "\n")
	if name := strings.TrimLeft(first, "#"); name != first && strings.HasPrefix(name, " ") {
		return strings.TrimSpace(name), strings.TrimLeft(rest, "\n")
	}
	return "", body
}

// IsBlank reports whether text holds nothing but space and comments.
func IsBlank(text string) bool { return strings.TrimSpace(withoutComments(text)) == "" }

// Title makes a title from the first words of text.
func Title(text string) string {
	title, _ := firstClause(text)
	return title
}

var (
	// sentenceEnd needs more than a full stop, which also ends "e.g." and "vs.".
	sentenceEnd = pattern(`[.!?]["”)]?\s+\S|[。！？]`)
	shortened   = pattern(`(?i)(?:\b(?:e\.g|i\.e|vs|etc|cf|approx|incl)|\.\.|\s|^\d+)$`)
	boldLead    = pattern(`^\*\*([^*]+)\*\*(?:$|\s*[-–—:]|\s+[A-Z` + "`" + `])`)
	shout       = pattern(`(?i)^(?:[^\pL\pN\pP\x60$~]+|\[[ x]\]\s*)?(?:(?:important|note|critical|warning|remember|tip|nb)\s*[:!—]+\s*)?`)
	aside       = pattern(` \([^()]*\)|（[^（）]*）`)
	condition   = pattern(`(?i)^(?:if|when|whenever|before|after|for|to|in|unless|while|once|since|because|as|on|with|during|given|ideally|however)\b`)
)

// clauseMarks end a clause, the strongest first.
var clauseMarks = [][]string{
	{" — ", " – ", " - ", " -- ", "; ", ": ", "；", "：", " because ", ", so ", " so that "},
	{", which ", ", but ", ", e.g", ", such as ", ", including ", ", then ", " unless ", " instead of ", " rather than "},
	{", ", "，", "、", " and ", " that ", " to ", " when ", " with "},
}

// firstClause returns a title, and whether it holds the whole first sentence.
func firstClause(text string) (string, bool) {
	text = strings.TrimLeft(text, " \t\n")
	if strings.HasPrefix(text, "```") || strings.HasPrefix(text, "~~~") {
		_, text, _ = strings.Cut(text, "\n")
		text, _, _ = strings.Cut(text, "\n")
	}
	words := opening(text[len(markers().FindString(text)):])
	words = strings.ToValidUTF8(words[:min(len(words), 2000)], "")
	if lead := boldLead().FindStringSubmatch(words); lead != nil && length(lead[1]) >= 3 && !strings.HasSuffix(lead[1], ":") {
		words = lead[1]
	}
	sentence := shout().ReplaceAllString(Plain(words), "")
	for _, at := range sentenceEnd().FindAllStringIndex(sentence, -1) {
		if before := sentence[:at[0]]; !shortened().MatchString(before) && length(before) >= 2 && balanced(before) {
			sentence = before
			break
		}
	}
	sentence = trimTitle(sentence)
	if utf8.RuneCountInString(sentence) > shortTitle {
		sentence = trimTitle(aside().ReplaceAllString(sentence, ""))
	}
	size := utf8.RuneCountInString(sentence)
	if size <= shortTitle {
		return sentence, true
	}
	// A condition alone says nothing: cut after its consequence has begun.
	from := 24
	if condition().MatchString(sentence) {
		from = max(from, strings.Index(sentence, ", ")+20)
	}
	limit := len(string([]rune(sentence)[:min(size, longTitle)]))
	for strength, marks := range clauseMarks {
		if strength == 2 && size <= longTitle {
			return sentence, true
		}
		for i := from; i < limit; i++ {
			at := i
			if strength == 2 {
				at = limit - 1 - (i - from) // a weak mark: keep as much as fits
			}
			if slices.ContainsFunc(marks, func(mark string) bool { return strings.HasPrefix(sentence[at:], mark) }) && balanced(sentence[:at]) {
				if strength == 2 {
					return trimTitle(sentence[:at]) + "…", false
				}
				return trimTitle(sentence[:at]), true
			}
		}
	}
	if space := strings.LastIndexByte(sentence[:limit], ' '); space > limit/2 {
		limit = space
	}
	return trimTitle(sentence[:limit]) + "…", false
}

func trimTitle(title string) string {
	if strings.HasSuffix(title, " .") || strings.HasSuffix(title, "...") { // the end of a command
		return title
	}
	return strings.TrimRight(title, " .,;:!。，：")
}

func balanced(text string) bool {
	return strings.Count(text, "(") == strings.Count(text, ")") && strings.Count(text, "（") == strings.Count(text, "）") &&
		strings.Count(text, `"`)%2 == 0
}

var (
	dangling = pattern(`(?i)(?:,? (?:with|using|via|like|are|is|includes?|prefer|as follows|like (?:this|so)|the following(?: \w+)?|for example|e\.g))+$`)
	ornament = pattern(`^(?:[^\pL\pN.@/_$]|\d+[.)]\s)+|[\s:：]+$`)

	// vague headings say nothing about their subject.
	vague = pattern(`(?i)^(?:(?:general|important|key|core|critical|additional|other|common|basic|quick|main|project|repository|repo|user|agents?|my|personal|global|` +
		`claude|code|codex|gemini|copilot|added|development|coding|best|and|&|for|ai|md|the|of|reusable)[\s.]*)*` +
		`(?:notes?|rules?|guidelines?|guide|instructions?|tips?|principles?|practices|conventions?|preferences|profile|memory|memories|knowledge|overview|summary|` +
		`introduction|about|context|details|reference|reminders?|examples?|usage|misc|miscellaneous|requirements|parameters|options|features|basics|md)?$`)
)

// titleIn titles a unit of a section. The heading is the title of what has no
// sentence of its own, and otherwise names the subject that a sentence omits.
func titleIn(section Section, u unit, alone bool) string {
	name, subject := section.names()
	title, whole := firstClause(u[0].text)
	announces := leadsIn(opening(u[0].text)) && !isRule(u[0].text) && dangling().MatchString(title)
	if name != "" && (u[0].kind != paragraph || title == "" || alone && (!whole || announces || len(u) > 2 && !isRule(u[0].text))) {
		return name
	}
	if title == "" {
		return "Untitled"
	}
	if length(title) <= 3 && len(u) > 1 {
		subject = name
	}
	if announces {
		title = dangling().ReplaceAllString(title, "")
	}
	evident := length(title) > 3 && (isRule(title) || strings.Contains(subject+title, ": ") || utf8.RuneCountInString(subject) > 32)
	if subject == "" || evident || length(title) > 12 || mentions(title, subject) {
		return title
	}
	return subject + ": " + title
}

// names returns a title for the whole section, and its subject if it has one.
// A document's top heading is seldom a subject: it names the file or the project.
func (s Section) names() (name, subject string) {
	for i, heading := range slices.Backward(s.Path) {
		heading = ornament().ReplaceAllString(heading, "")
		switch {
		case name == "" && vague().MatchString(heading):
			name = heading
		case vague().MatchString(heading):
		case i == 0 && (len(s.Path) > 1 || s.level == 1):
			if name == "" {
				name = heading
			}
			return name, ""
		case name == "":
			return heading, heading
		default:
			return heading + ": " + name, heading
		}
	}
	return name, ""
}

// mentions reports whether title has a word of subject, give or take its ending.
func mentions(title, subject string) bool {
	title = strings.ToLower(title)
	for word := range strings.FieldsFuncSeq(strings.ToLower(subject), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if stem := strings.TrimSuffix(strings.TrimSuffix(word, "s"), "ing"); len(stem) > 3 && strings.Contains(title, stem) {
			return true
		}
	}
	return strings.Contains(title, strings.ToLower(subject))
}
