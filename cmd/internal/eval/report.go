package eval

import (
	"encoding/json"
	"fmt"
	"slices"
)

// A Report has the figures of a run. Rates are from 0 to 1.
type Report struct {
	Cases   int     `json:"cases"`
	Skipped int     `json:"skipped"` // for want of a model
	Model   string  `json:"embedding_model,omitempty"`
	TopOne  float64 `json:"top_one_correct"`
	HitAt3  float64 `json:"hit_at_3"`
	HitAt5  float64 `json:"hit_at_5"`
	MRR     float64 `json:"mrr"`

	RightDeliveries int `json:"right_deliveries"`
	WrongDeliveries int `json:"wrong_deliveries"`

	P50 float64 `json:"latency_p50_ms"`
	P95 float64 `json:"latency_p95_ms"`

	Baseline json.RawMessage `json:"dataset_baseline"`
	Failed   []Result        `json:"failed"`
	Results  []Result        `json:"results"`
	Gate     *Verdict        `json:"gate,omitempty"`
}

// A Result is that of one case.
type Result struct {
	Feature  string   `json:"feature"`
	Query    string   `json:"query"`
	Rank     *int     `json:"rank"` // null for a failure
	Delivery Delivery `json:"delivery"`
	Latency  float64  `json:"latency_ms"`
}

// A Delivery is what the prompt hook makes of a case.
type Delivery string

// The kinds.
const (
	Silent Delivery = "silent"
	Right  Delivery = "right"
	Wrong  Delivery = "wrong" // something that the case bars, or nothing that it expects
)

func (r *Report) sumUp() {
	if r.Cases = len(r.Results); r.Cases == 0 {
		return
	}
	var latencies []float64
	var atRank [deepest + 1]float64
	deliveries := map[Delivery]int{}
	for _, result := range r.Results {
		latencies = append(latencies, result.Latency)
		if deliveries[result.Delivery]++; result.Rank == nil {
			r.Failed = append(r.Failed, result)
		} else {
			atRank[*result.Rank]++
			r.MRR += 1 / float64(*result.Rank)
		}
	}
	cases := float64(r.Cases)
	r.TopOne, r.HitAt3, r.HitAt5, r.MRR = atRank[1]/cases, (atRank[1]+atRank[2]+atRank[3])/cases, 1-float64(len(r.Failed))/cases, r.MRR/cases
	r.RightDeliveries, r.WrongDeliveries = deliveries[Right], deliveries[Wrong]
	slices.Sort(latencies)
	r.P50, r.P95 = latencies[(r.Cases-1)/2], latencies[(r.Cases-1)*95/100]
}

// A Gate is what a run must reach.
type Gate struct {
	MinTopOne float64  `json:"min_top_one_correct"`
	MinHitAt3 float64  `json:"min_hit_at_3"`
	Strict    []string `json:"zero_failure_features"`
	MaxWrong  *int     `json:"max_wrong_deliveries,omitempty"`
	MinRight  int      `json:"min_right_deliveries,omitempty"`
}

// A Verdict says whether it did.
type Verdict struct {
	Passed bool `json:"passed"`
	Gate
	Failures []string `json:"failures"`
}

// Judge holds a report against the data set's gate.
func (d *Dataset) Judge(r *Report) *Verdict {
	v := &Verdict{Gate: d.gate, Failures: []string{}}
	fail := func(fails bool, format string, args ...any) {
		if fails {
			v.Failures = append(v.Failures, fmt.Sprintf(format, args...))
		}
	}
	fail(r.TopOne < v.MinTopOne, "top-1 is %.1f%%, below %.1f%%", 100*r.TopOne, 100*v.MinTopOne)
	fail(r.HitAt3 < v.MinHitAt3, "hit@3 is %.1f%%, below %.1f%%", 100*r.HitAt3, 100*v.MinHitAt3)
	fail(r.RightDeliveries < v.MinRight, "right deliveries are %d, below %d", r.RightDeliveries, v.MinRight)
	if v.MaxWrong != nil {
		fail(r.WrongDeliveries > *v.MaxWrong, "wrong deliveries are %d, above %d", r.WrongDeliveries, *v.MaxWrong)
	}
	for _, result := range r.Failed {
		fail(slices.Contains(v.Strict, result.Feature), "%s may not fail: %s", result.Feature, result.Query)
	}
	v.Passed = len(v.Failures) == 0
	return v
}
