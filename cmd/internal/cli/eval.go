package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"git-docmancer/cmd/internal/eval"
	"git-docmancer/cmd/internal/ops"
	"git-docmancer/journal"
)

func (a *app) evalCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "eval --dataset <file>", Short: "Measure recall on a data set, in a store that is thrown away", Args: cobra.NoArgs,
		Long: `Measure recall on a data set, in a store that is thrown away.

The file is LoCoMo's JSON, or JSON lines such as these:

  {"kind":"memory","text":"We deploy on Railway.","scope":"global"}
  {"kind":"case","query":"Where do we deploy?","expected_contains":["Railway"]}
  {"kind":"metadata","gate":{"min_top_one_correct":0.9}}`,
		Example: "  git docmancer eval --dataset cases.jsonl --gate\n  git docmancer eval --dataset locomo10.json --words",
	}
	var options eval.Options
	file := cmd.Flags().String("dataset", "", "the `file` of memories and cases")
	gate := cmd.Flags().Bool("gate", false, "exit with 1 if the figures miss the data set's gate")
	cmd.Flags().BoolVar(&options.WordsOnly, "words", false, "go by words alone, also if a model is in use")
	format := cmd.Flags().String("format", "text", "")
	_ = cmd.Flags().MarkHidden("format")
	acceptFlags(cmd, nil, "min-score")
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, _ []string) error {
		if a.json = a.json || *format == "json"; *file == "" {
			return ops.Usagef("name a file with --dataset")
		}
		dataset, err := eval.Load(*file)
		if err != nil {
			return err
		}
		var finish func()
		options.Here = w
		options.Progress, finish = a.progress("Evaluating")
		report, err := dataset.Run(ctx, options)
		if finish(); err != nil {
			return err
		}
		if *gate {
			report.Gate = dataset.Judge(report)
		}
		if err := a.show(ctx, report, func(p *page) { p.evaluation(report) }); err != nil || !*gate || report.Gate.Passed {
			return err
		}
		return errNo
	})
}

func (p *page) evaluation(r *eval.Report) {
	cases := fmt.Sprint(r.Cases, ", by ", joined(" and ", "words", p.paint(plain, r.Model)))
	if r.Skipped > 0 {
		cases += fmt.Sprintf("; %d more need a model", r.Skipped)
	}
	p.table("", [][]string{
		{"Cases", cases},
		{"Ranking", fmt.Sprintf("top-1 %.1f%%, hit@3 %.1f%%, hit@5 %.1f%%, MRR %.3f", 100*r.TopOne, 100*r.HitAt3, 100*r.HitAt5, r.MRR)},
		{"Deliveries", fmt.Sprintf("%d right, %d wrong, %d silent", r.RightDeliveries, r.WrongDeliveries, r.Cases-r.RightDeliveries-r.WrongDeliveries)},
		{"Latency", fmt.Sprintf("p50 %.1f ms, p95 %.1f ms", r.P50, r.P95)},
	})
	if len(r.Failed) > 0 {
		const shown = 20
		p.line()
		p.line(p.paint(bold, journal.Count(len(r.Failed), "failed case")))
		var rows [][]string
		for _, result := range r.Failed[:min(len(r.Failed), shown)] {
			rows = append(rows, []string{p.paint(dim, result.Feature), p.paint(plain, oneLine(result.Query))})
		}
		if p.table("  ", rows); len(r.Failed) > shown {
			p.line("  ", p.paint(dim, "--json lists the rest"))
		}
	}
	if r.Gate != nil {
		p.line()
		p.line("Gate: ", map[bool]string{true: p.paint(green, "passed"), false: p.paint(red, "failed")}[r.Gate.Passed])
		for _, failure := range r.Gate.Failures {
			p.block("  ", plain, failure)
		}
	}
}
