package cli

import (
	"fmt"
	"time"

	"github.com/schollz/progressbar/v3"
)

func (a *app) progressBar(total int64, description string, options ...progressbar.Option) *progressbar.ProgressBar {
	return progressbar.NewOptions64(total, append(options,
		progressbar.OptionSetWriter(a.stderr), progressbar.OptionSetDescription(description), progressbar.OptionSetWidth(24),
		progressbar.OptionSetPredictTime(false), progressbar.OptionClearOnFinish(), progressbar.OptionThrottle(80*time.Millisecond))...)
}

// progress returns what draws a bar on a terminal, from its first call, and what takes the bar away.
func (a *app) progress(description string, options ...progressbar.Option) (report func(done, total int64), finish func()) {
	var bar *progressbar.ProgressBar
	report = func(done, total int64) {
		if bar == nil && isTerminal(a.stderr) {
			bar = a.progressBar(total, description, options...)
		}
		if bar != nil {
			if bar.GetMax64() != total || done < bar.State().CurrentNum { // the next step of the work
				_ = bar.Clear()
				bar = a.progressBar(total, description, options...)
			}
			_ = bar.Set64(done)
		}
	}
	return report, func() {
		if bar != nil {
			_ = bar.Clear()
		}
	}
}

// begin tells a terminal of work that may take long, and whose size is not known. It is a
// line and no spinner, since Git may ask for credentials meanwhile.
func (a *app) begin(doing string) {
	if isTerminal(a.stderr) {
		fmt.Fprintln(a.stderr, doing+"…")
	}
}
