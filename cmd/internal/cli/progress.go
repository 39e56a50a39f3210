package cli

import (
	"fmt"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
)

func (a *app) progressBar(total int64, description string, options ...progressbar.Option) *progressbar.ProgressBar {
	return progressbar.NewOptions64(total, append(options,
		progressbar.OptionSetWriter(a.stderr), progressbar.OptionSetDescription(description), progressbar.OptionSetWidth(24),
		progressbar.OptionSetPredictTime(false), progressbar.OptionSetSpinnerChangeInterval(0),
		progressbar.OptionClearOnFinish(), progressbar.OptionThrottle(80*time.Millisecond))...)
}

// progress returns what draws a bar on a terminal, from its first call, and what takes the bar away. A total of -1 is unknown.
func (a *app) progress(description string, options ...progressbar.Option) (report func(done, total int64), finish func()) {
	if !isTerminal(a.stderr) {
		return func(int64, int64) {}, func() {}
	}
	var bar *progressbar.ProgressBar
	var lastDone, lastTotal int64
	finish = func() {
		if bar != nil {
			_ = bar.Clear()
		}
	}
	return func(done, total int64) {
		if bar == nil || total != lastTotal || done < lastDone { // the next step of the work
			finish()
			bar = a.progressBar(total, description, options...)
		}
		lastDone, lastTotal = done, total
		_ = bar.Set64(done)
	}, finish
}

// busy is progress for work whose size is not known. If that lasts, a terminal shows a spinner and the time so far.
func (a *app) busy(doing string) (finish func()) {
	const patience, frame = 500 * time.Millisecond, 100 * time.Millisecond
	over := make(chan struct{})
	var spinning sync.WaitGroup
	spinning.Go(func() {
		report, finish := a.progress(doing, progressbar.OptionSpinnerType(9))
		defer finish()
		for wait := patience; ; wait = frame {
			select {
			case <-over:
				return
			case <-time.After(wait):
				report(1, -1)
			}
		}
	})
	return func() {
		close(over)
		spinning.Wait()
	}
}

// begin is busy for work during which Git may ask for credentials, which a spinner would write over.
func (a *app) begin(doing string) {
	if isTerminal(a.stderr) {
		fmt.Fprintln(a.stderr, doing+"…")
	}
}
