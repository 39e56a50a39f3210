package web

import (
	"context"
	"time"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/harvest"
	"git-docmancer/harvest/collect"
)

const (
	patience      = 25 * time.Second // of a call that waits for news
	stampInterval = 300 * time.Millisecond

	firstHarvest    = time.Second // after the start, so that the page has the machine to itself
	harvestInterval = 30 * time.Second
)

type stamp struct {
	Stamp string `json:"stamp"`
}

// changes returns when memory is no longer as the stamp says, or after a while.
func (s *Server) changes(ctx context.Context, w *ops.Workspace, known stamp) (stamp, error) {
	s.lastSeen.Store(time.Now().Unix())
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for {
		if now := (stamp{w.Stamp(ctx)}); now != known || !sleep(ctx, stampInterval) {
			return now, nil
		}
	}
}

// sleep reports whether the time passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

// keepHarvesting harvests while a page is open. A store is made only when the user asks for it.
func (s *Server) keepHarvesting() {
	var last time.Time
	var took time.Duration
	var told string
	for sleep(s.ctx, firstHarvest) {
		const idleShare = 20 // of the time, a large memory spends at most one part on this
		if time.Since(last) < max(harvestInterval, idleShare*took) || time.Since(time.Unix(s.lastSeen.Load(), 0)) > 2*patience || !s.start.Home.HasStore() {
			continue
		}
		last = time.Now()
		w, err := ops.Open(s.ctx, s.start.Folder)
		if err == nil {
			_, err = w.Harvest(s.ctx, harvest.Options{})
		}
		if took = time.Since(last); err != nil && s.ctx.Err() == nil && err.Error() != told {
			told = err.Error()
			s.Warn(err)
		}
	}
}

func (s *Server) watchLibrary() {
	if err := (ops.Library{Workspace: s.start, AllProjects: true}).Watch(s.ctx, func([]collect.Report) {}); err != nil {
		s.Warn(err)
	}
}

func harvestNow(ctx context.Context, w *ops.Workspace, _ none) (harvest.Report, error) {
	return w.Harvest(ctx, harvest.Options{})
}
