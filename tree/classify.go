package tree

import (
	"regexp"
	"strings"
	"sync"
)

// A Type is the kind of thing that a note says.
type Type string

// The types that we write.
const (
	Fact       Type = "fact"
	Decision   Type = "decision"
	Preference Type = "preference"
	Constraint Type = "constraint"
	Workflow   Type = "workflow"
	Warning    Type = "warning"
	Command    Type = "command"
	Progress   Type = "status"
)

// Types lists them.
func Types() []Type {
	return []Type{Fact, Decision, Preference, Constraint, Workflow, Warning, Command, Progress}
}

// A cue points to a type, by the words that open a text or by the heading above it.
type cue struct {
	kind    Type
	heading bool
	pattern *regexp.Regexp
}

// cues are in order of strength: the first that matches wins.
var cues = sync.OnceValue(func() []cue {
	inText := func(kind Type, pattern string) cue { return cue{kind, false, regexp.MustCompile(pattern)} }
	inHeading := func(kind Type, pattern string) cue { return cue{kind, true, regexp.MustCompile(pattern)} }
	return []cue{
		inText(Decision, `\b(?:we|i|team|user) (?:have |has )?(?:chose|chosen|decided|picked|settled on|opted|went with|switched|moved|migrated|adopted)\b|^\W*(?:decision|decided|chose)\b|\b(?:moved|switched|migrated) from\b`),
		inText(Preference, `\b(?:i|user) (?:\w+ )?(?:prefer|like|dislike|want|hate|love|use)s?\b`),
		inText(Warning, `^\W*(?:warning|caution|careful|gotcha|bug|beware|watch out|known issue|pitfall)\b`),
		inText(Progress, `^\W*(?:todo|in progress|current(?:ly)? (?:status|focus|shipping|working)|next steps?|status)\b`),
		inHeading(Decision, `\bdecisions?\b`),
		inHeading(Warning, `\b(?:gotchas?|pitfalls?|known issues|common issues|troubleshooting|caveats?|lessons?|warnings?|quirks|failures)\b`),
		inHeading(Progress, `\b(?:todos?|roadmap|current (?:status|state|focus|work)|next steps|in progress|backlog)\b`),
		inText(Workflow, `(?m)^\W*(?:step )?1[.:)](?s:.*)^\W*(?:step )?2[.:)]`),
		inText(Constraint, `^[^\n.]{0,120}\b(?:never|always|must|do not|don['’]t|forbidden|not allowed|required?|requires|needs?)\b|禁止|必须|不要|必ず|반드시|금지`),
		inHeading(Command, `\b(?:commands?|cli|scripts)\b|コマンド|命令`),
		inText(Command, "```(?:ba|z)?sh|```(?:shell|console|powershell)|^\\W*(?:\\w+ ){0,3}?(?:run|build|test|lint|format|install)\\b[^`\n]{0,30}`[^`\n]+ [^`\n]+`"),
		inText(Workflow, `^\W*(?:before|after|to \w+)\b|\b(?:before|after) (?:every|each|any|committing|pushing|merging|opening|adding)\b`),
		inText(Preference, `^[^\n.]{0,60}\b(?:prefer(?:red)?|favou?r)\b|^\W*use\b[^\n.]*(?:, not |instead of|rather than| over )`),
		inHeading(Preference, `\bpreferences?\b`),
		inText(Constraint, `\b(?:never|must|do not|don['’]t|should|avoid)\b|^\W*(?:\w[\w ]{0,25}\W+ )?(?:add|ask|be|call|check|define|document|ensure|follow|handle|implement|include|keep|make|name|no|only|place|put|return|treat|use|validate|verify|wrap|write) `),
		inHeading(Workflow, `\b(?:workflows?|process|releas\w+|setup|deploy\w*|how to|adding|debugging|pull requests?)\b`),
		inHeading(Constraint, `\b(?:rules?|conventions?|style|guidelines|standards|practices|principles|constraints?|requirements|policy)\b`),
		inText(Decision, `\bbecause\b|\binstead of\b`),
	}
})

// Classify guesses a text's type from its wording and the heading above it.
func Classify(text, heading string) Type {
	text, heading = strings.ToLower(text[:min(len(text), 400)]), strings.ToLower(heading)
	for _, cue := range cues() {
		if cue.heading && cue.pattern.MatchString(heading) || !cue.heading && cue.pattern.MatchString(text) {
			return cue.kind
		}
	}
	return Fact
}

var personal = sync.OnceValues(func() (text, heading *regexp.Regexp) {
	return regexp.MustCompile(`(?i)^\W*(?:i am|i['’]m|i (?:work|live) (?:at|as|in|on|for)|i (?:speak|maintain|lead)|call me|my (?:name|role|job|time ?zone|pronouns|background|team|native)|` +
			`(?:the )?user(?: is| works (?:at|as|on|for)| lives| speaks| maintains|['’]s (?:name|role|job|time ?zone))|(?:name|role|time ?zone|pronouns|location)\W*:)`),
		regexp.MustCompile(`(?i)^\W*(?:about (?:me|the user)|who i am|(?:user |my )?(?:profile|background|identity)|me|user)\W*$`)
})

// IsPersonal reports whether a text says who the user is, rather than how they work.
func IsPersonal(text, heading string) bool {
	inText, inHeading := personal()
	return inText.MatchString(text) || inHeading.MatchString(heading)
}
