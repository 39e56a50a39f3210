// Package harvest reads what agents wrote. Their files become statements on a
// branch for each agent, which is merged into main; their sessions become evidence.
// No source is ever written.
package harvest

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"git-docmancer/git"
	"git-docmancer/harvest/internal/agent"
	"git-docmancer/journal"
	"git-docmancer/journal/python"
	"git-docmancer/journal/reconcile"
	"git-docmancer/tree"
	"git-docmancer/tree/project"
	"git-docmancer/tree/recall"
	"git-docmancer/tree/redact"
)

// parserVersion changes when the same source would be read differently.
const parserVersion = 1

// Options say what to harvest, and into which store.
type Options struct {
	Here     project.Place // the working folder, whose settings choose the store
	Projects []string      // more folders to know as projects
	Agents   []string      // none for all
	DryRun   bool

	// OnlyHere leaves the files in other projects unread. Sessions and the agents'
	// own folders are read all the same.
	OnlyHere bool

	// Progress, if set, is told how many bytes of sessions have been read. Calls do not overlap.
	Progress func(done, total int64)
}

// A Report says what a harvest found and did.
type Report struct {
	DryRun   bool            `json:"dry_run"`
	Agents   []AgentReport   `json:"agents"`
	Projects []ProjectReport `json:"projects"`
	Problems []tree.Problem  `json:"problems"`
	Commit   git.ID          `json:"commit,omitempty"` // of main, if a merge moved it
	Learned  int             `json:"learned"`          // notes made of standing instructions in sessions
}

// An AgentReport is the part of a Report about one agent that has anything.
type AgentReport struct {
	Sources
	SessionsRead int              `json:"sessions_read"` // that were new or had changed
	Notes        reconcile.Result `json:"notes"`
}

// A ProjectReport names a project that has a checkout on this machine.
type ProjectReport struct {
	Name     string `json:"name"`
	Path     string `json:"path"`
	Files    int    `json:"files"`
	Sessions int    `json:"sessions"`
}

// A run is one harvest.
type run struct {
	Options
	ctx        context.Context
	home       tree.Home
	store      journal.Store
	agents     []agent.Agent // the chosen ones
	env        *agent.Env
	catalog    *catalog
	places     *places
	exclusions tree.Exclusions
	lasting    tree.Exclusions // those that keep evidence from being written
	rules      string          // changes when a session has to be read again
	read       map[string]int
	spokenIn   map[string]bool // the ids of the projects with a session that was read
	learned    int
	problems   []tree.Problem
}

// Run harvests. Harvests of one home take turns.
func Run(ctx context.Context, options Options) (Report, error) {
	r := &run{Options: options, ctx: ctx, home: options.Here.Home, env: &agent.Env{}, read: map[string]int{}, spokenIn: map[string]bool{}}
	r.store = journal.Store{Home: r.home, User: r.Here.User, DryRun: r.DryRun}
	var err error
	if r.agents, err = choose(r.Agents); err != nil {
		return Report{}, err
	}
	if r.env.Home, err = os.UserHomeDir(); err != nil {
		return Report{}, err
	}
	if err := r.home.CheckFormat(); err != nil {
		return Report{}, err
	}
	if !r.DryRun {
		lock, err := git.Acquire(ctx, lockPath(r.home))
		if err != nil {
			return Report{}, err
		}
		defer lock.Release()
	}
	if err := r.begin(); err != nil {
		return Report{}, err
	}
	if err := r.readSessions(); err != nil {
		return Report{}, err
	}
	found := r.findFiles()
	defer found.close()
	results, commit, err := r.merge(found)
	if err == nil && !r.DryRun {
		err = r.finish(commit != "")
	}
	return r.report(results, commit), err
}

func lockPath(home tree.Home) string { return home.State("harvest.lock") }

// begin takes in the user's edits, which may be to the exclusions, and learns what the store knows.
func (r *run) begin() (err error) {
	var stored []project.Project
	var tips map[string]git.ID
	if r.problems, err = python.TakeIn(r.ctx, r.store); err != nil {
		return err
	}
	problems, err := r.store.Update(r.ctx, func(tx *journal.Tx) error {
		err := tx.TakeInEdits()
		if err == nil {
			r.exclusions, err = tx.Main().Exclusions()
		}
		if err == nil {
			stored, err = tx.Projects()
		}
		return err
	})
	if r.problems = append(r.problems, problems...); err == nil && !r.DryRun {
		err = settle(r.ctx, r.store, r.exclusions, stored)
	}
	if err == nil && r.home.HasStore() {
		tips, err = r.home.Repo().Refs(r.ctx, reconcile.BranchPrefix)
	}
	if err != nil {
		return err
	}
	r.lasting = r.exclusions.Lasting()
	r.rules = fmt.Sprintf("%d.%d.%s", parserVersion, redact.Version, r.lasting.Stamp())
	r.catalog = loadCatalog(r.home)
	r.catalog.distrustMoved(tips)
	if r.places, err = newPlaces(r, stored); err == nil {
		r.places.point()
	}
	return err
}

// merge commits the statements. It returns main's commit if that is a new one.
func (r *run) merge(found *files) (results map[string]reconcile.Result, commit git.ID, err error) {
	upstreams, err := found.upstreams()
	if err != nil {
		return nil, "", err
	}
	problems, err := r.store.Update(r.ctx, func(tx *journal.Tx) (err error) {
		if r.DryRun { // the first transaction left no trace
			err = tx.TakeInEdits()
		}
		if err == nil {
			err = tx.Enroll(r.places.projects())
		}
		if err == nil {
			results, err = reconcile.Merge(r.ctx, tx, upstreams)
		}
		if commit = ""; tx.Tip() != tx.Base() && !r.DryRun {
			commit = tx.Tip()
		}
		return err
	})
	r.problems = append(r.problems, problems...)
	for name, result := range results {
		r.catalog.Tips[name] = result.Tip
	}
	return results, commit, err
}

func (r *run) finish(committed bool) error {
	r.catalog.Unlisted = inOrder(slices.Concat(r.env.Problems, r.places.problems))
	if err := r.catalog.save(); err != nil {
		return err
	}
	problems, err := recall.IndexEvidence(r.ctx, r.home, r.exclusions)
	if r.problems = append(r.problems, problems...); err != nil {
		return err
	}
	if err := r.learn(); err != nil {
		return err
	}
	if committed {
		err = r.store.Tidy(r.ctx)
	} else {
		err = recall.IndexNotes(r.ctx, r.home)
	}
	if err != nil {
		return err
	}
	return os.Chtimes(lockPath(r.home), time.Time{}, time.Now())
}

func (r *run) report(results map[string]reconcile.Result, commit git.ID) Report {
	report := Report{DryRun: r.DryRun, Agents: []AgentReport{}, Projects: r.places.report(), Commit: commit, Learned: r.learned}
	for _, a := range r.agents {
		sources := r.catalog.sources(a.Name)
		if sources.Files+sources.Sessions > 0 || results[a.Name].Merged {
			report.Agents = append(report.Agents, AgentReport{sources, r.read[a.Name], results[a.Name]})
		}
	}
	report.Problems = inOrder(slices.Concat(r.problems, r.env.Problems, r.places.problems))
	return report
}

func inOrder(problems []tree.Problem) []tree.Problem {
	slices.SortFunc(problems, func(a, b tree.Problem) int { return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Cause, b.Cause)) })
	return append([]tree.Problem{}, slices.Compact(problems)...)
}
