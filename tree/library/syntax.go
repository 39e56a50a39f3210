package library

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"git-docmancer/tree/internal/index"
)

// Any text is a valid query. Plain words only rank. A phrase in quotation marks, a filter
// and a NOT must hold; with an AND or an OR, every word must hold as they say:
//
//	any    = all { "OR" all }
//	all    = factor { ["AND"] factor }
//	factor = "NOT" factor | "(" any ")" | "source:" value | "type:" value | phrase | word
//
// An operator that lacks its operand, and a bracket that lacks its partner, are passed over.
type syntax struct {
	tokens  []string
	strict  bool // whether plain words must hold
	negated bool // whether the next token is under a NOT
	filter  func(Filter) index.Condition

	words   []string // that rank
	narrows bool     // whether anything must hold
}

// token keeps the brackets of a call such as open() in its word.
var token = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:source:|type:)?"[^"]*"|[()]|[^\s()"]+(?:\(\))?`)
})

// parse returns the words of a query that rank, and what a hit must meet: nil if nothing.
func parse(text string, filter func(Filter) index.Condition) (words string, must index.Condition) {
	const maxTokens = 1000 // more is pasted text, which has no operators
	s := &syntax{tokens: token().FindAllString(strings.NewReplacer("“", `"`, "”", `"`).Replace(text), maxTokens+1), filter: filter}
	if len(s.tokens) > maxTokens {
		return text, nil
	}
	s.strict = slices.Contains(s.tokens, "AND") || slices.Contains(s.tokens, "OR")
	var conditions []index.Condition
	for len(s.tokens) > 0 {
		conditions = append(conditions, s.any())
		s.take(")")
	}
	if !s.narrows {
		return text, nil
	}
	return strings.Join(s.words, " "), index.All(conditions...)
}

func (s *syntax) take(token string) bool {
	found := len(s.tokens) > 0 && s.tokens[0] == token
	if found {
		s.tokens = s.tokens[1:]
	}
	return found
}

func (s *syntax) hasFactor() bool {
	for len(s.tokens) > 0 && s.tokens[0] == "AND" {
		s.tokens = s.tokens[1:]
	}
	return len(s.tokens) > 0 && s.tokens[0] != ")" && s.tokens[0] != "OR"
}

func (s *syntax) any() index.Condition {
	var choices []index.Condition
	for more := true; more; more = s.take("OR") {
		var factors []index.Condition
		for s.hasFactor() {
			factors = append(factors, s.factor())
		}
		if len(factors) > 0 {
			choices = append(choices, index.All(factors...))
		}
	}
	if len(choices) == 0 {
		return index.All()
	}
	return index.Any(choices...)
}

func (s *syntax) factor() index.Condition {
	token := s.tokens[0]
	s.tokens = s.tokens[1:]
	key, value, _ := strings.Cut(token, ":")
	value = strings.Trim(value, `"`)
	switch {
	case token == "NOT" && !s.hasFactor():
		return index.All()
	case token == "NOT":
		s.negated, s.narrows = !s.negated, true
		defer func() { s.negated = !s.negated }()
		return index.Not(s.factor())
	case token == "(":
		defer s.take(")")
		return s.any()
	case key == "source" && value != "":
		s.narrows = true
		return s.filter(Filter{Sources: []string{value}})
	case key == "type" && value != "":
		s.narrows = true
		return s.filter(Filter{Types: []string{value}})
	}
	if !s.negated {
		s.words = append(s.words, token)
	}
	if strings.HasPrefix(token, `"`) {
		s.narrows = true
		return index.Phrase(token)
	} else if !s.strict && !s.negated {
		return index.All()
	}
	s.narrows = true
	return index.Words(token)
}
