package check

import (
	"fmt"
	"net/url"
	"strings"
	"unicode"

	"git-docmancer/journal"
)

// GitHub returns the findings as workflow commands, which GitHub Actions shows beside the lines.
func (r Report) GitHub() string {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	var b strings.Builder
	for _, f := range r.Findings {
		fmt.Fprintf(&b, "::%s file=%s,line=%d,title=%s::%s\n", f.Level, property.Replace(f.Path), f.Line, f.Rule, data.Replace(strings.TrimSpace(f.Message+"\n"+f.OtherQuote)))
	}
	return b.String()
}

// Markdown returns a summary for a pull request.
func (r Report) Markdown() string {
	var b strings.Builder
	b.WriteString("### Team memory: " + r.Summary() + "\n")
	if len(r.Findings) > 0 {
		b.WriteString("\n| | Where | Finding |\n|---|---|---|\n")
	}
	for _, f := range r.Findings {
		cell := asText(f.Message)
		for _, quote := range []string{f.Quote, f.OtherQuote} {
			if quote != "" {
				cell += "<br><q>" + asText(quote) + "</q>"
			}
		}
		fmt.Fprintf(&b, "| %s | %s | %s |\n", f.Level, asText(f.String()), cell)
	}
	return b.String()
}

// asText writes all that Markdown or a host could act on as character references.
func asText(text string) string {
	var b strings.Builder
	for _, r := range text {
		switch {
		case unicode.IsControl(r):
			b.WriteByte(' ')
		case r == '@' || r == '#':
			b.WriteString(string(r) + "&#8203;") // or it would mention someone
		case strings.ContainsRune("\\`*_[]<>|&~$!", r):
			fmt.Fprintf(&b, "&#%d;", r)
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Summary counts the findings in words.
func (r Report) Summary() string {
	if len(r.Findings) == 0 {
		return "nothing found in " + journal.Count(r.Files, "file")
	}
	return journal.Count(r.Errors, "error") + " and " + journal.Count(r.Warnings, "warning") + " in " + journal.Count(r.Files, "file")
}

// SARIF returns the findings as a log of version 2.1.0, to be encoded as JSON.
func (r Report) SARIF(version string) any {
	type object = map[string]any
	location := func(p Place) []object {
		uri := (&url.URL{Path: p.Path}).String()
		return []object{{"physicalLocation": object{"artifactLocation": object{"uri": uri}, "region": object{"startLine": max(p.Line, 1)}}}}
	}
	rules, results := []object{}, []object{}
	for _, rule := range Rules {
		rules = append(rules, object{"id": rule.Rule, "shortDescription": object{"text": rule.Description}})
	}
	for _, f := range r.Findings {
		text := strings.NewReplacer("[", `\[`, "]", `\]`, "{", "{{", "}", "}}").Replace(f.Message) // which would be links and placeholders
		result := object{"ruleId": f.Rule, "level": f.Level, "message": object{"text": text}, "locations": location(f.Place)}
		if f.Other != nil {
			result["relatedLocations"] = location(*f.Other)
		}
		results = append(results, result)
	}
	return object{
		"version": "2.1.0", "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"runs": []object{{"tool": object{"driver": object{"name": "git-docmancer", "version": version, "rules": rules}}, "results": results}},
	}
}
