package ops

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"git-docmancer/git"
	"git-docmancer/harvest"
	"git-docmancer/hooks"
	"git-docmancer/hooks/connect"
	"git-docmancer/journal"
	"git-docmancer/tree"
	"git-docmancer/tree/library"
	"git-docmancer/tree/model"
	"git-docmancer/tree/project"
	"git-docmancer/tree/recall"
)

// A Check is one thing that was examined.
type Check struct {
	Subject    string        `json:"subject"` // git, store, index, model, sources, or an agent
	Level      connect.Level `json:"level"`
	Message    string        `json:"message"`
	Fix        string        `json:"fix,omitempty"`
	Repairable bool          `json:"repairable"`

	Part   connect.Part                `json:"part,omitempty"` // of an agent; installing it again repairs it
	repair func(context.Context) error // of the home
}

// Repair mends a fault inside the home, if that is safe. An agent's settings need a plan.
func (c Check) Repair(ctx context.Context) error {
	if c.repair == nil {
		return nil
	}
	return c.repair(ctx)
}

func passed(subject, message string) Check {
	return Check{Subject: subject, Level: connect.OK, Message: message}
}

func fault(subject string, level connect.Level, message, fix string) Check {
	return Check{Subject: subject, Level: level, Message: message, Fix: fix}
}

func mendable(subject, message string, repair func(context.Context) error) Check {
	return Check{Subject: subject, Level: connect.Warning, Message: message, Fix: `run "git docmancer doctor --fix"`, Repairable: true, repair: repair}
}

// Examine checks git, the home and the agents. It changes nothing.
func (w *Workspace) Examine(ctx context.Context, connector *connect.Connector) []Check {
	version, _ := git.Guest("").Output(ctx, "version") // Open has found it fit
	return slices.Concat([]Check{passed("git", strings.TrimSpace(version))}, w.examineHome(ctx), w.ExamineAgents(connector))
}

// ExamineAgents is the part of Examine that is about the agents.
func (w *Workspace) ExamineAgents(connector *connect.Connector) (checks []Check) {
	for _, finding := range connector.Check(w.Root) {
		checks = append(checks, Check{
			Subject: finding.Agent, Level: finding.Level, Message: strings.TrimPrefix(finding.Path+": "+finding.Message, ": "),
			Fix: finding.Fix, Repairable: finding.Repairable, Part: finding.Part,
		})
	}
	for _, agent := range connect.Names() {
		for _, trouble := range hooks.Troubles(w.Home, agent) {
			checks = append(checks, fault(agent, connect.Failure,
				fmt.Sprintf("%s has failed %d times in a row: %s", trouble.Kind, trouble.Failures, trouble.Cause),
				`mend the other faults; then see what "git docmancer harvest" says, and upgrade if the agent's format has changed`))
		}
	}
	return checks
}

func (w *Workspace) examineHome(ctx context.Context) []Check {
	store := tree.Tilde(w.Home.Tree())
	if !w.Home.HasStore() {
		return []Check{fault("store", connect.Warning, "there is none in "+store, `run "git docmancer setup"`)}
	}
	if err := w.store().Verify(ctx); err != nil {
		fix := cmp.Or(tree.HintOf(err), "move "+store+`/.git elsewhere; the next command starts a new history from the notes, and "sync" or "backup restore" brings the old one back`)
		return []Check{fault("store", connect.Failure, err.Error(), fix)}
	}
	checks := []Check{passed("store", store+" is sound")}
	_, registryErr := project.Load(w.Home)
	_, libraryErr := library.Collections(w.Home)
	for _, err := range []error{registryErr, libraryErr} {
		if err != nil {
			checks = append(checks, fault("store", connect.Failure, err.Error(), tree.HintOf(err)))
		}
	}
	if journal.NeedsWriter(w.Home) {
		checks = append(checks, mendable("store", "its last change was interrupted", func(ctx context.Context) error {
			_, err := w.store().Update(ctx, func(*journal.Tx) error { return nil })
			return err
		}))
	}
	if info, err := os.Stat(string(w.Home)); err == nil && info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
		checks = append(checks, mendable("store", "other users can enter "+tree.Tilde(string(w.Home)), func(context.Context) error {
			return os.Chmod(string(w.Home), 0o700)
		}))
	}
	if recall.IndexIsCurrent(ctx, w.Home) {
		checks = append(checks, passed("index", "is current"))
	} else {
		checks = append(checks, mendable("index", "is behind or damaged, so recall is slower", func(ctx context.Context) error {
			return recall.Refresh(ctx, w.Home)
		}))
	}
	checks = append(checks, w.examineModel()...)
	if problems := harvest.Last(w.Home).Problems; len(problems) > 0 {
		checks = append(checks, fault("sources", connect.Warning,
			journal.Count(len(problems), "source")+" could not be read whole", `"git docmancer status" names them`))
	}
	return checks
}

func (w *Workspace) examineModel() []Check {
	m, err := model.Open(w.Home)
	if m != nil {
		defer m.Close()
		err = m.Verify()
	}
	if err != nil {
		return []Check{fault("model", connect.Warning, err.Error(), tree.HintOf(err))}
	} else if m == nil {
		return nil
	}
	return []Check{passed("model", m.Name+" is sound")}
}
