package eval

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/tree/model"
	"git-docmancer/tree/recall"
	"git-docmancer/tree/receipt"
)

// Options say how to run a data set.
type Options struct {
	Here      *ops.Workspace // whose model is used, and whose memory is asked if the data set has none
	WordsOnly bool
	Progress  func(done, total int64) // may be nil
}

// Run asks each case, and what a prompt hook would deliver for it.
func (d *Dataset) Run(ctx context.Context, options Options) (*Report, error) {
	done := int64(0)
	step := func() {
		if done++; options.Progress != nil {
			options.Progress(done, int64(len(d.memories)+len(d.cases)))
		}
	}
	home, open := options.Here.Home, func(ctx context.Context, path string) (*ops.Workspace, error) {
		return ops.Open(ctx, cmp.Or(path, options.Here.Folder))
	}
	if len(d.memories) > 0 {
		dir, err := os.MkdirTemp("", "docmancer-eval-")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(dir)
		s := &stage{dir, map[string]*ops.Workspace{}}
		if !options.WordsOnly {
			err = model.Copy(home, s.home())
		}
		if err != nil {
			return nil, err
		}
		if err := s.fill(ctx, d.memories, step); err != nil {
			return nil, err
		}
		home, open = s.home(), s.workspace
	} else if options.WordsOnly {
		return nil, ops.Usagef("a data set without memories asks your own, with the model that is in use")
	}
	report := &Report{Model: model.InUse(home), Baseline: d.baseline, Results: []Result{}, Failed: []Result{}}
	for _, c := range d.cases {
		if step(); c.NeedsModel && report.Model == "" {
			report.Skipped++
			continue
		}
		w, err := open(ctx, c.Project)
		var result Result
		if err == nil {
			result, err = c.run(ctx, w)
		}
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, fmt.Errorf("ask %q: %w", c.Query, err)
		}
		report.Results = append(report.Results, result)
	}
	report.sumUp()
	return report, nil
}

// What a result can be ranked, at worst.
const (
	deepest = 5
	asked   = 20 // items, since a session may have several
)

func (c testCase) run(ctx context.Context, w *ops.Workspace) (Result, error) {
	const unbounded = 1 << 20
	began := time.Now()
	answer, err := w.Ask(ctx, ops.Question{Reach: ops.Reach{Scope: c.Scope}, Text: c.Query, Limit: asked, TokenBudget: unbounded})
	result := Result{Feature: cmp.Or(c.Feature, "unspecified"), Query: c.Query, Latency: float64(time.Since(began).Microseconds()) / 1000}
	if err != nil {
		return result, err
	}
	delivery, err := w.Preview(ctx, listener, "", c.Query)
	delivered := slices.DeleteFunc(slices.Clone(answer.Ranked), func(item recall.Item) bool {
		return !slices.ContainsFunc(delivery.Items, func(told receipt.Item) bool { return told.Address == item.Address })
	})
	switch {
	case delivery.Text == "":
		result.Delivery = Silent
	case slices.ContainsFunc(delivered, c.isRight) && !slices.ContainsFunc(delivered, c.isBarred) && !c.Silence:
		result.Delivery = Right
	default:
		result.Delivery = Wrong
	}
	if rank := c.rank(answer.Ranked); rank > 0 && (!c.Silence || result.Delivery == Silent) {
		result.Rank = &rank
	}
	return result, err
}

func hasAny(item recall.Item, fragments []string) bool {
	text := strings.ToLower(item.Text)
	return slices.ContainsFunc(fragments, func(fragment string) bool {
		return strings.Contains(text, strings.ToLower(strings.TrimSpace(fragment)))
	})
}

func (c testCase) isRight(item recall.Item) bool {
	return hasAny(item, c.Contains) || item.Passage != nil && slices.Contains(c.Sessions, item.Provenance[0].Session)
}

func (c testCase) isBarred(item recall.Item) bool { return c.Nothing || hasAny(item, c.Absent) }

// rank returns the place of the first right item, or 0 for a failure. Where a
// session is expected, each counts once. A case that expects nothing passes with 1.
func (c testCase) rank(items []recall.Item) int {
	if slices.ContainsFunc(items, c.isBarred) {
		return 0
	} else if len(c.Contains)+len(c.Sessions) == 0 {
		return 1
	}
	first := slices.IndexFunc(items, c.isRight)
	if first < 0 || c.Once && slices.ContainsFunc(items[first+1:], c.isRight) {
		return 0
	}
	ahead := map[string]bool{}
	for _, item := range items[:first] {
		if item.Passage != nil && len(c.Sessions) > 0 {
			item.Address = item.Provenance[0].Session
		}
		ahead[item.Address] = true
	}
	if len(ahead) >= deepest {
		return 0
	}
	return len(ahead) + 1
}
