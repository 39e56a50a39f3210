package library

import (
	"cmp"
	"iter"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"git-docmancer/tree/internal/index"
)

// Grep returns the first lines that match a pattern, in order of source.
func (r *Reader) Grep(pattern *regexp.Regexp, f Filter, limit int) (Results, error) {
	return r.grep(pattern, f, limit, func() bool { return true })
}

// fallBack looks for a query's text within words, or for what it matches as a regular expression.
func (r *Reader) fallBack(query Query) (Results, error) {
	const patience = 2 * time.Second
	text := strings.ToValidUTF8(strings.TrimSpace(index.Opening(query.Text, snippetSize)), "")
	pattern, err := regexp.Compile("(?i)" + regexp.QuoteMeta(text) + "|" + text)
	if err != nil || pattern.MatchString("") {
		pattern = regexp.MustCompile("(?i)" + regexp.QuoteMeta(text))
	}
	start := time.Now()
	results, err := r.grep(pattern, query.Filter, query.Limit, func() bool { return time.Since(start) < patience })
	if len(results.Hits) > 0 {
		results.Fallback = "grep"
	}
	return results, err
}

func (r *Reader) grep(pattern *regexp.Regexp, f Filter, limit int, hasTime func() bool) (Results, error) {
	results, seen := Results{Hits: []Hit{}}, map[string]bool{}
	for _, c := range r.collections {
		takes := r.within(f, c)
		err := r.index.Walk([]string{c.ID()}, math.MaxInt, func(group index.Group) bool {
			if d := documentOf(group, c); seen[group.Key] || !f.takesType(d.Type) || takes != nil && !takes(d.Source) {
				return true
			}
			for hit := range r.matches(pattern, group, c) {
				if results.Truncated = len(results.Hits) == limit; results.Truncated {
					return false
				}
				seen[group.Key] = true
				results.add(hit)
			}
			results.Truncated = !hasTime()
			return !results.Truncated
		})
		if err != nil {
			return results, err
		} else if results.Truncated {
			break
		}
	}
	slices.SortStableFunc(results.Hits, func(a, b Hit) int { return cmp.Compare(a.Source, b.Source) })
	for i := range results.Hits {
		results.Hits[i].Rank = i + 1
	}
	return results, nil
}

// matches yields a hit for each line of a group that matches, headings included.
func (r *Reader) matches(pattern *regexp.Regexp, group index.Group, c Collection) iter.Seq[Hit] {
	return func(yield func(Hit) bool) {
		for _, doc := range group.Docs {
			found := func(line string, offset int) bool {
				hit := r.hit(group, c.ID(), passageOf(doc))
				hit.Place, hit.Snippet = hit.after(doc.Text[:offset]), matchSpans(pattern, line)
				for _, span := range hit.Snippet {
					hit.Text += span.Text
				}
				return yield(hit)
			}
			heading := doc.Heading[strings.LastIndexByte(doc.Heading, '\n')+1:]
			if heading != "" && pattern.MatchString(heading) && passageOf(doc).Starts && !IsCode(documentOf(group, c).Type) && !found(heading, 0) {
				return
			}
			offset := 0
			for line := range strings.Lines(doc.Text) {
				if text := strings.TrimSuffix(line, "\n"); text != "" && pattern.MatchString(text) && !found(text, offset) {
					return
				}
				offset += len(line)
			}
		}
	}
}

// matchSpans returns a line, or of a long one the part around its first match.
func matchSpans(pattern *regexp.Regexp, line string) (spans []Span) {
	matches, done := pattern.FindAllStringIndex(line, -1), 0
	if len(line) > snippetSize && matches[0][0] > snippetSize/2 {
		for done = matches[0][0] - snippetSize/4; !utf8.RuneStart(line[done]); {
			done++
		}
		spans = append(spans, Span{Text: "…"})
	}
	end := max(done+index.BreakBefore(line[done:], snippetSize), matches[0][1])
	for _, match := range matches {
		if match[1] <= end && match[1] > match[0] {
			spans, done = append(spans, Span{Text: line[done:match[0]]}, Span{Text: line[match[0]:match[1]], Match: true}), match[1]
		}
	}
	if spans = append(spans, Span{Text: line[done:end]}); end < len(line) {
		spans = append(spans, Span{Text: "…"})
	}
	return slices.DeleteFunc(spans, func(s Span) bool { return s.Text == "" })
}
