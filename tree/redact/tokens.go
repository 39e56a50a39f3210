package redact

import (
	"context"
	"fmt"
	"sync"

	"github.com/betterleaks/betterleaks/config"
	"github.com/betterleaks/betterleaks/detect"
)

// scanner knows the credentials of some hundred services. It never validates
// them over the network.
var scanner = sync.OnceValue(func() *detect.Detector {
	rules, err := config.Default()
	if err != nil {
		panic(fmt.Errorf("load the built-in secret rules: %w", err))
	}
	detector := detect.NewDetectorContext(context.Background(), rules, detect.ValidationOptions{})
	detector.IgnoreGitleaksAllow = true // "gitleaks:allow" is for a repository's owner, not for us
	return detector
})

// findTokens finds the credentials that services issue. The scanner takes tens
// of milliseconds to load and reads a few megabytes a second, so it sees only
// the surroundings of words that could be one. Most texts have none.
func findTokens(text string) []span {
	var spans []span
	seen := map[string]bool{}
	add := func(secret string) {
		if len(secret) < 6 || seen[secret] || isPlaceholder(secret) {
			return
		}
		seen[secret], spans = true, appendCopies(spans, text, secret)
	}
	for _, window := range suspects(text) {
		for _, finding := range scanner().DetectString(text[window.start:window.end]) {
			if finding.RuleID == "generic-password" { // findInContext knows prose better
				continue
			}
			add(finding.Secret)
			for _, set := range finding.ComponentSets {
				for _, component := range set.Components {
					if len(suspects(component.Secret)) > 0 { // not the user name or host that goes with it
						add(component.Secret)
					}
				}
			}
		}
	}
	return spans
}

// How much text around a suspect word the scanner needs, in bytes: its rules
// look for the service's name shortly before the credential.
const (
	contextBefore = 160
	contextAfter  = 40
)

// suspects returns the surroundings of each run of letters and digits that does
// not look like language.
func suspects(text string) []span {
	var windows []span
	for start := 0; start < len(text); start++ {
		var digits, humps, capitals int
		end := start
		for ; end < len(text) && isAlphanumeric(text[end]); end++ {
			if c := text[end]; c <= '9' {
				digits++
			} else if c <= 'Z' {
				if capitals++; end > start && text[end-1] >= 'a' {
					humps++
				}
			}
		}
		size := end - start
		if size >= 8 && digits > 0 || size >= 12 && (4*humps >= size || 3*capitals >= size) || size >= 20 && capitals == 0 || size >= 32 {
			for end < len(text) && text[end] > ' ' {
				end++
			}
			window := span{max(0, start-contextBefore), min(len(text), end+contextAfter)}
			if last := len(windows) - 1; last >= 0 && window.start <= windows[last].end {
				windows[last].end = window.end
			} else {
				windows = append(windows, window)
			}
		}
		start = end
	}
	return windows
}

func isAlphanumeric(c byte) bool {
	return c >= '0' && c <= '9' || c >= 'A' && c <= 'Z' || c >= 'a' && c <= 'z'
}
