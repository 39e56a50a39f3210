package redact

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// A rule finds secrets that have no shape of their own, by what stands around
// them. It runs on the lines that hold one of its keywords.
type rule struct {
	keywords []string
	pattern  func() *regexp.Regexp // its last group that matched is the secret
	accept   func(value string, quoted bool) bool
}

func lazy(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

const (
	// value is quoted, or runs to the next space.
	value = `(?:"([^"\n]+)"|'([^'\n]+)'|\x60([^\x60\n]+)\x60|“([^”\n]+)”|\*\*([^*\s]+)\*\*|([^\s"'\x60]+))`

	password = `(?:pass(?:word|wd|phrase|code|wort)|pwd|contraseña|mot de passe|senha)`
	issued   = `(?:secret|token|api[ _-]?key|access[ _-]?key|private[ _-]?key|secret[ _-]?key|credentials?)`
)

var (
	passwordWords = []string{"pass", "pwd", "contraseña", "senha"}
	issuedWords   = []string{"secret", "token", "key", "credential"}
)

var rules = []rule{
	{[]string{"://"}, lazy(`[a-zA-Z][\w+.-]*://[^\s:/@]*:([^\s/]+)@[\w\[$<{]`), always},
	{[]string{"://"}, lazy(`https?://([\w-]{20,})@\w`), always},
	{[]string{"://"}, lazy(`(?i)[?&](?:\w+[_-])?(?:password|pwd|token|secret|key|apikey|sig|signature)=([^\s&#"'\x60)>]+)`), isIssued},

	// DB_PASSWORD=x and export TOKEN=x, as a shell or an .env file has them.
	{slices.Concat(passwordWords, issuedWords), lazy(`\b(?:[A-Z0-9_]*(?:PASSWORD|PASSWD|PASSPHRASE|SECRET|TOKEN|API_?KEY|(?:ACCESS|PRIVATE|SECRET|SIGNING|ENCRYPTION|MASTER)_KEY)|[A-Z0-9_]+_(?:PASS|PWD))=` + value), isSetting},
	{passwordWords, lazy(`(?i)` + password + `["'*\x60]{0,2}[ \t]*(?::=|=>|[:=])(?:\*\*)?[ \t]*` + value), isAssigned},
	{issuedWords, lazy(`(?i)` + issued + `["'*\x60]{0,2}(?:[ \t]*(?::=|=>|[:=])(?:\*\*)?|(?: (?:for|of|on) (?:[\w.-]+ ){0,2}[\w.-]+)? is:?)[ \t]*` + value), isIssued},

	// "The password for staging is x", "log in with password x", "--password x".
	{passwordWords, lazy(`(?i)\b` + password + `(?: (?:for|of|to|on|in) (?:\S+ ){0,4}?\S+)? (?:is|was|ist|es|est|é)(?: now| still| just| set to)?:? ` + value + `(?: |$)`), isSaid},
	{passwordWords, lazy(`(?i)\bmy (?:\w+ ){0,2}` + password + ` is:? ([^\s"'\x60]+)(?:[.,;!] |$| (?:and|but|so|for|if) )`), isNoAdjective},
	{passwordWords, lazy(`(?i)\b` + password + `(?: to)? ` + value), isUnlikeAWord},
	{[]string{"密码", "密碼", "パスワード", "비밀번호"}, lazy(`(?:密码|密碼|パスワード|비밀번호)\s*(?:是|为|は|는|[:：=])\s*[「"'\x60]?([!-~]{4,})`), isAssigned},
	{[]string{"curl", "sshpass", "mysql"}, lazy(`(?:curl\b.* (?:-u|--user) ["']?[^\s:]+:|sshpass -p ?["']?|mysql\w* (?:.* )?-p["']?)([^\s"'\x60]{4,})`), always},
	{[]string{"bearer", "authorization"}, lazy(`(?i)(?:\bbearer|authorization["']?: ["']?(?:basic|token)) +([\w.~+/=-]{12,})`), isHeaderValue},

	// A key that was cut short or mistyped escapes the scanner, and still gives most of itself away.
	{
		[]string{"sk-", "k_live_", "ghp_", "gho_", "ghs_", "ghu_", "github_pat_", "glpat-", "xox", "akia", "asia", "aiza"},
		lazy(`\b((?:sk-(?:ant-|proj-|or-)?|[sr]k_live_|gh[posu]_|github_pat_|glpat-|xox[abprs]-|AIza)[\w-]{16,}|A[KS]IA[A-Z0-9]{16}\b)`), isHeaderValue,
	},
}

var privateKey = lazy(`-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:(?s:.{40,}?)-----END [A-Z ]*-----|(?:(?:\s|\\n)+[\w+/=]{20,})+)`)

// findInContext finds passwords in prose, URLs, commands and settings.
func findInContext(text string) []span {
	var spans []span
	if strings.Contains(text, "PRIVATE KEY") {
		for _, at := range privateKey().FindAllStringIndex(text, -1) {
			spans = append(spans, span{at[0], at[1]})
		}
	}
	offset := 0
	for line := range strings.Lines(text) {
		lower := strings.ToLower(line)
		for _, rule := range rules {
			if slices.ContainsFunc(rule.keywords, func(keyword string) bool { return strings.Contains(lower, keyword) }) {
				spans = rule.find(spans, strings.TrimRight(line, " \t\r\n"), offset)
			}
		}
		offset += len(line)
	}
	seen := map[string]bool{}
	for _, s := range spans {
		if secret := text[s.start:s.end]; !seen[secret] && isUnlikeAWord(secret, false) {
			seen[secret], spans = true, appendCopies(spans, text, secret)
		}
	}
	return spans
}

func (r rule) find(spans []span, line string, offset int) []span {
	for _, groups := range r.pattern().FindAllStringSubmatchIndex(line, -1) {
		last := len(groups) - 2
		for groups[last] < 0 {
			last -= 2
		}
		start, secret, quoted := groups[last], line[groups[last]:groups[last+1]], last < len(groups)-2
		if !quoted {
			secret = trimPunctuation(secret)
		}
		if !isPlaceholder(secret) && r.accept(secret, quoted) {
			spans = append(spans, span{offset + start, offset + start + len(secret)})
		}
	}
	return spans
}

// trimPunctuation removes what ends the sentence or bracket around a value.
func trimPunctuation(value string) string {
	value = strings.TrimRight(value, `.,;:"'`+"`")
	if !strings.ContainsAny(value, "({") {
		value = strings.TrimRight(value, ")}")
	}
	return value
}

var placeholder = lazy(`(?i)^(?:\$\{?[a-z_]+\}?|\$\{.*|\$\(.*|<.*>?|\{.*\}?|%\w+%?|[x*•._-]+|.*(?:\.\.\.|…|xxxx|\*\*\*)|.*\[?redacted.*|(?:your|my|some|the)[ _-].*|` +
	`pass|password|passwd|pwd|secret|token|key|true|false|null|none|nil|undefined|empty|string|required|optional|[01])$`)

// isPlaceholder reports whether value only shows where a secret would go.
func isPlaceholder(value string) bool { return value == "" || placeholder().MatchString(value) }

var (
	// code is an expression, a path or the name of a variable: where a secret comes from.
	code = lazy(`^(?:[&*]?[A-Za-z_][\w.:]*[(\[].*|[A-Za-z_]+(?:\??\.[A-Za-z_]\w*)+!?|[A-Z]+(?:_[A-Z0-9]+)+|[~.]*/[\w./-]*|\w+://\S*)$`)
	word = lazy(`^(?:\pL\p{Ll}*(?:[-/'’]\pL+)*|\p{Lu}+|[a-z]+(?:[A-Z][a-z]+)+|[a-z]+(?:_[a-z]+)+)[?!]?$`)

	// adjective describes a password, or is the type of a field for one.
	adjective = lazy(`(?i)^(?:\w+(?:ed|ing|ble|less|ly)|wrong|correct|incorrect|invalid|valid|weak|strong|long|short|blank|set|unset|same|different|fine|safe|secure|insecure|` +
		`not|here|there|gone|lost|old|new|good|bad|okay|unknown|hidden|broken|kept|sent|shown|written|mandatory|random|unique|private|` +
		`str|text|varchar|bytes|bool|boolean|number|input|value|hash|bcrypt|argon2(?:id)?|scrypt|sha-?\d+|base64|see|ask|use|the|from|read|write|\d+-\w+)$`)
)

func always(string, bool) bool { return true }

func isSetting(value string, _ bool) bool { return len(value) >= 3 && !code().MatchString(value) }

func isNoAdjective(value string, _ bool) bool {
	return len(value) >= 4 && !adjective().MatchString(value) && !code().MatchString(value)
}

// isAssigned judges what follows "password:". A name in camel case is a variable.
func isAssigned(value string, quoted bool) bool {
	isName := !quoted && word().MatchString(value) && (value != strings.ToLower(value) || strings.Contains(value, "_"))
	return isNoAdjective(value, quoted) && !isName
}

// isSaid judges what follows "the password is", where a plain word is usually
// the rest of the sentence.
func isSaid(value string, quoted bool) bool {
	return isNoAdjective(value, quoted) && (quoted || !word().MatchString(value) || strings.Count(value, "-") >= 2 || len(value) >= 16)
}

func isUnlikeAWord(value string, quoted bool) bool {
	return len(value) >= 6 && !strings.Contains(value, " ") && isNoAdjective(value, quoted) &&
		strings.ContainsFunc(value, unicode.IsDigit) && strings.ContainsFunc(value, unicode.IsLetter)
}

func isIssued(value string, quoted bool) bool { return len(value) >= 8 && isUnlikeAWord(value, quoted) }

func isHeaderValue(value string, _ bool) bool {
	return !word().MatchString(value) && !code().MatchString(value) || strings.HasPrefix(value, "eyJ") || strings.HasPrefix(value, "AKIA")
}
