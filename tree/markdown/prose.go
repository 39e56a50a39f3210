package markdown

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file judges what a piece of prose is. The cues are English; other
// languages are judged by punctuation and length alone.

var (
	link     = pattern(`!?\[([^\[\]\n]*)\]\([^()\s]*(?:\([^()\s]*\)[^()\s]*)*\)`)
	inline   = pattern("`+([^`]+)`+" + `|(\*\*/\*[^\s*]*|/\*\*/\*?)|\*\*|(?:^|\B)\*([^*\s](?:[^*]*[^*\s])?)\*\B|\b_([^_\s](?:[^_]*[^_\s])?)_\b|\[\[([^\[\]]+)\]\]`)
	linePart = pattern(`(?m)^[ \t]*(?:>[ \t]?)+(?:\[![A-Z]+\])?`)
)

// Plain returns text on one line, without its Markdown marks.
func Plain(text string) string {
	if strings.ContainsAny(text, "`*_[>") {
		text = link().ReplaceAllString(linePart().ReplaceAllString(text, ""), "$1")
		text = inline().ReplaceAllString(text, "$1$2$3$4$5")
	}
	return strings.Join(strings.Fields(text), " ")
}

// length counts words, and two characters as a word where a script has no spaces.
func length(text string) int {
	unspaced := 0
	for _, r := range text {
		if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
			unspaced++
		}
	}
	return len(strings.Fields(text)) + unspaced/2
}

// opening returns an item's or paragraph's own words, without the blocks below them.
func opening(text string) string {
	end := 0
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		if end > 0 && (trimmed == "" || strings.ContainsAny(trimmed[:1], "|#") || strings.HasPrefix(trimmed, "```") ||
			trimmed[0] != '>' && markers().MatchString(line)) {
			break
		}
		end += len(line)
	}
	return strings.TrimSpace(text[:end])
}

var boldLine = pattern(`^\*\*[^*\n]+\*\*[^.!?\n]{0,40}$`)

// leadsIn reports whether a paragraph announces what follows it.
func leadsIn(text string) bool {
	bare := strings.TrimRight(text, "*_ \t\n")
	return strings.HasSuffix(bare, ":") || strings.HasSuffix(bare, "：") || boldLine().MatchString(text) && !endsSentence(bare)
}

func endsSentence(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(text, "*_ \t\n"))
	return strings.ContainsRune(".!?。！？", last)
}

var backReference = pattern(`(?i)^[\s*_>]*(?:(?:this|these|that|those)\s+(?:is|are|was|were|will|would|can|may|should|must|means?|makes?|keeps?|ensures?|allows?|` +
	`helps?|prevents?|avoids?|includes?|gives?|lets|way|runs?|creates?|applies|\w+s\s+(?:the|a|an))\b|(?:it|they|but|however|otherwise|then|so|and|or|instead|therefore|` +
	`for example|for instance|in that case|in other words|likewise|similarly|alternatively|doing so|if not|if so|both|the above|note that)\b|e\.g\.|` +
	`(?:why|how to apply|reason|rationale|examples?|good|bad|wrong|correct|fix|result|output|exception)[*_]*\s*:|(?:this|these|such) (?:\w+ ){1,2}(?:is|are)\b)`)

// leans matches a paragraph that cannot be understood without its neighbours.
var leans = pattern(`(?i)^[\s*_]*(?:[✅❌]|(?:see|for more|key points|where)\b)|\b(?:above|this (?:table|list|example|command))\b|\binstead\W*$`)

// sharedWords counts the longer words that two texts have in common.
func sharedWords(a, b string) int {
	notLetter := func(r rune) bool { return !unicode.IsLetter(r) }
	words := map[string]bool{}
	for word := range strings.FieldsFuncSeq(strings.ToLower(a), notLetter) {
		words[word] = len(word) > 4
	}
	shared := 0
	for word := range strings.FieldsFuncSeq(strings.ToLower(b), notLetter) {
		if words[word] {
			words[word] = false
			shared++
		}
	}
	return shared
}

// refersBack reports whether text continues what precedes it.
func refersBack(text string) bool { return backReference().MatchString(text[:min(len(text), 80)]) }

var (
	// label matches the first half of "Name: value" and "`name` - what it is".
	label = pattern("^(?:\\*\\*[^*\n]{1,60}(?:[:：]\\*\\*|\\*\\*[^:：\n]{0,40}?(?:[:：]| [-–—] ))|(?:`[^`\n]+`[ ,/]*)+(?:\\([^()\n]*\\))? ?(?:[:：]|[-–—→]+ )|[^:：.\n`]{1,30}(?:: |：))\\s*")

	ruleWord = pattern(`(?i)\b(?:always|never|must|do not|don['’]t|should|avoid|prefer)\b`)

	imperative = pattern(`(?i)^\W*(?:if|when|before|after|only|no|we|i|you|add|ask|call|check|commit|create|define|document|ensure|follow|handle|implement|include|` +
		`keep|make|name|place|put|remove|return|run|set|store|test|treat|update|use|validate|verify|wrap|write)\s+\S`)
)

func isRule(text string) bool { return ruleWord().MatchString(opening(text)) }

// isLabelledRule tells a numbered rule from a step.
func isLabelledRule(item string) bool {
	rest := label().ReplaceAllString(item, "")
	return length(item) >= 25 && rest != item && isRule(rest)
}

// standsAlone tells a sentence from an entry in a table of names, paths or values.
func standsAlone(text string) bool {
	words := opening(text)
	rest := label().ReplaceAllString(words, "")
	switch size := length(Plain(rest)); {
	case isRule(words):
		return size >= 2
	case rest != words:
		return size >= 16 || size >= 5 && imperative().MatchString(rest) || length(text) >= 40
	default:
		return size >= 10 || size >= 3 && endsSentence(words) || imperative().MatchString(words) && (size >= 3 || leadsIn(words))
	}
}

// isRulePerLine reports whether every line of a paragraph is a sentence of its own.
func isRulePerLine(text string) bool {
	lines := strings.Split(text, "\n")
	for _, line := range lines {
		first, _ := utf8.DecodeRuneInString(line)
		if !unicode.IsUpper(first) || !endsSentence(line) && !imperative().MatchString(line) && !isRule(line) {
			return false
		}
	}
	return len(lines) > 1
}

var (
	navigation = pattern(`(?i)^\W*(?:table of contents|contents|toc|index|目次|目录)\W*$`)

	placeholder = pattern(`(?i)^\W*(?:tb[acd]|todo|fixme|n/?a|none|empty|wip|placeholder|coming soon|to be (?:written|determined|added|done))\W*$|` +
		`^\W*(?:no|nothing)(?: [\w-]+){0,5} yet\b(?:\W*$|.*\b(?:here|appear))|^\W*no recent activity\W*$|^[*_(\[]*(?:add|insert|put|describe|write) .{0,60} here[.*_)\]]*$`)

	// indexEntry is a link to a heading or a neighbouring page, with at most a remark on it.
	indexEntry = pattern(`^\W*(?:\[[^\[\]\n]+\]\((?:#[^()]*|[^():\s]+\.mdc?(?:#[^()]*)?)\)|\[\[[^\[\]\n]+\]\])[*_]*\s*(?:$|[-–—:] |\n)`)

	boilerplate = pattern(`(?i)^(?:this (?:file|document|guide|page) (?:provides|contains|describes|exists|gives|offers|outlines|is (?:intended|meant|used|auto))\b.{0,160}\b(?:guidance|instructions|guidelines|context|rules|conventions|generated|agents?|assistants?)\b|` +
		`(?:a file|guidance|instructions|guidelines) for .{0,50}\b(?:agents?|assistants?|copilot|claude|contributors)\b.{0,50}$|last (?:updated|modified|reviewed)\b.{0,40}$|` +
		`(?:auto-?)?generated (?:by|from|with)\b.{0,80}$|you(?: are|['’]re) (?:an? )?(?:expert|senior|helpful|thoughtful|genius|experienced|ai)\b)`)

	// pointer says where to read, and nothing else.
	pointer = pattern(`(?i)^(?:(?:please |also )?(?:see|read|refer to|follow|check out|consult)(?: also)?:?(?: the)?(?: (?:rules|instructions|guidelines) in)? )?@?\S+\.mdc?` +
		`(?: for (?:\S+ ){0,3}(?:details|information|info|instructions|more|context))?\W*$|^@\S+(?: @\S+)*$|^https?://\S+$|^// .{0,60}$`)
)

func isNavigation(heading string) bool { return navigation().MatchString(heading) }
func isIndexEntry(item string) bool    { return indexEntry().MatchString(item) }

func isPlaceholder(text string) bool {
	return len(text) < 200 && placeholder().MatchString(strings.Trim(text, "_"))
}

// hasValue tells "**Database:** Postgres" from a label that only announces.
func hasValue(text string) bool {
	rest := label().ReplaceAllString(text, "")
	return rest != text && rest != "" && !leadsIn(rest)
}

// isJunk reports whether text would be an empty note.
func isJunk(text string) bool {
	if len(text) > 400 {
		return false
	}
	plain, unlinked := Plain(text), link().ReplaceAllString(text, "")
	return !strings.ContainsFunc(link().ReplaceAllString(unlinked, ""), unicode.IsLetter) || length(plain) < 2 ||
		!strings.Contains(text, "\n") && leadsIn(text) && !isRule(text) && !hasValue(text) ||
		isPlaceholder(text) || pointer().MatchString(plain) || text == opening(text) && boilerplate().MatchString(plain)
}
