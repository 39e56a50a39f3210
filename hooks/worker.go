package hooks

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"git-docmancer/git"
	"git-docmancer/harvest"
	"git-docmancer/journal"
	"git-docmancer/journal/exchange"
	"git-docmancer/tree"
	"git-docmancer/tree/evidence"
	"git-docmancer/tree/project"
	"git-docmancer/tree/recall"
	"git-docmancer/tree/receipt"
)

// WorkerCommand is the command that runs Work, with the home as its argument.
const WorkerCommand = "worker"

// A job is a file that asks the worker for a harvest, or only for whole indexes or a sync.
// Equal jobs are one file, so they never pile up.
type job struct {
	Folder  string `json:"folder,omitempty"`
	Agent   string `json:"agent,omitempty"` // whose session has just had a turn
	Session string `json:"session,omitempty"`
	Index   bool   `json:"index,omitempty"` // whether that is all
	Sync    bool   `json:"sync,omitempty"`  // likewise
}

func jobsDir(home tree.Home) string    { return home.State("jobs") }
func workerLock(home tree.Home) string { return home.State("worker.lock") }

// RequestRefresh has the indexes brought up, and the store packed, in the background. Readers do without if it cannot.
func RequestRefresh(place project.Place, detach Detach) {
	_ = request(place, detach, job{Folder: place.Folder, Index: true})
}

// RequestCatchUp has a checkout that Git has changed harvested and indexed in the background.
func RequestCatchUp(place project.Place, detach Detach) error {
	if place.Ignore {
		return nil
	}
	return request(place, detach, job{Folder: place.Folder, Index: !place.Home.HasStore()})
}

// request leaves a job, and starts a worker unless one is running. That one
// looks for jobs again after it has let go of its lock, so none is missed.
func request(place project.Place, detach Detach, j job) error {
	data := tree.Record(j)
	if err := git.WriteFile(filepath.Join(jobsDir(place.Home), tree.PathID(string(data))), data); err != nil {
		return err
	}
	lock, err := git.TryAcquire(workerLock(place.Home))
	if lock == nil {
		return err
	}
	lock.Release()
	return detach(string(place.Home), WorkerCommand, string(place.Home))
}

// Work does a home's jobs until there are none. Only one worker runs at a time.
func Work(ctx context.Context, dir string) error {
	home := tree.Home(dir)
	for len(pending(home)) > 0 && ctx.Err() == nil {
		lock, err := git.TryAcquire(workerLock(home))
		if lock == nil {
			return err
		}
		err = work(ctx, home)
		if lock.Release(); err != nil {
			return err
		}
	}
	return nil
}

func pending(home tree.Home) []string {
	entries, _ := os.ReadDir(jobsDir(home))
	var files []string
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), git.TempPrefix) {
			files = append(files, filepath.Join(jobsDir(home), entry.Name()))
		}
	}
	return files
}

// settleTime lets an agent finish writing the turn that its hook has announced.
const settleTime = 300 * time.Millisecond

func work(ctx context.Context, home tree.Home) error {
	byFolder := map[string][]job{}
	for _, file := range pending(home) {
		var j job
		data, _ := os.ReadFile(file)
		_ = json.Unmarshal(data, &j) // a damaged job asks for the indexes
		if err := os.Remove(file); err != nil {
			return err
		}
		byFolder[j.Folder] = append(byFolder[j.Folder], j)
	}
	var syncFrom *project.Place
	for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
		jobs := byFolder[folder]
		place, err := project.Visit(ctx, folder)
		if err == nil && place.Home == home {
			_ = recall.IndexTeam(ctx, place) // readers meet the same fault, and name it
			if place.AutoSync && slices.ContainsFunc(jobs, func(j job) bool { return !j.Index }) {
				syncFrom = &place
			}
		}
		if slices.ContainsFunc(jobs, func(j job) bool { return j.Index }) || folder == "" {
			_ = recall.Refresh(ctx, home) // likewise
		}
		if !slices.ContainsFunc(jobs, func(j job) bool { return !j.Index && !j.Sync }) || folder == "" {
			continue
		}
		if time.Sleep(settleTime); err == nil {
			_, err = harvest.Run(ctx, harvest.Options{Here: place, OnlyHere: true})
		}
		for _, j := range jobs {
			if j.Agent != "" {
				recordOutcome(home, j.Agent, captureHealth, errors.Join(err, j.check(place)))
			}
		}
	}
	if syncFrom != nil && exchange.LinkOf(home) != nil { // the first sync is the user's own
		const patience = 2 * time.Minute
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		_, _ = exchange.Sync(ctx, exchange.Options{Here: *syncFrom, Keeper: harvest.Keeper{Place: *syncFrom}}) // status shows a failure
	}
	return errors.Join(journal.Store{Home: home}.Tidy(ctx), receipt.Prune(home))
}

// check fails if a session that has had a turn left no evidence: its agent's format may have changed.
func (j job) check(place project.Place) error {
	if j.Session == "" || place.Evidence != tree.KeepEvidence && place.Evidence != tree.WhileSourceExists || !harvest.ReadsSessions(j.Agent) {
		return nil
	}
	stamps, err := evidence.List(place.Home)
	for key := range stamps {
		if key.Is(j.Agent, j.Session) {
			return nil
		}
	}
	return errors.Join(err, fmt.Errorf("nothing could be read of %s's sessions", j.Agent))
}
