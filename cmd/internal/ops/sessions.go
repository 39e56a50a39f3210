package ops

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"git-docmancer/hooks/connect"
	"git-docmancer/tree/evidence"
	"git-docmancer/tree/recall"
	"git-docmancer/tree/sessions"
)

// SessionListing chooses among sessions.
type SessionListing struct {
	AllProjects bool   // which is also the case outside any project, unless an agent asks
	Agent       string // "" for any
	Limit       int    // of primary sessions in each project; 0 for all
}

// Sessions returns the primary ones, each with its subagents and forks, and how many the limit left out.
func (w *Workspace) Sessions(ctx context.Context, want SessionListing) (primaries []sessions.Summary, omitted int, err error) {
	if want.Limit < 0 {
		return nil, 0, Usagef("the limit cannot be negative")
	}
	if want.Agent != "" {
		if want.Agent, err = connect.Name(want.Agent); err != nil {
			return nil, 0, err
		}
	}
	err = w.read(ctx, Reach{AllProjects: want.AllProjects}, func(reader *recall.Reader, reach recall.Reach) error {
		all, err := reader.Sessions(w.widened(reach))
		all = slices.DeleteFunc(all, func(s sessions.Summary) bool { return want.Agent != "" && s.Agent != want.Agent })
		for i := range all {
			all[i].Inspect()
		}
		primaries = sessions.Nest(all)
		return err
	})
	counts := map[string]int{}
	primaries = slices.DeleteFunc(primaries, func(s sessions.Summary) bool {
		if counts[s.ProjectID]++; want.Limit == 0 || counts[s.ProjectID] <= want.Limit {
			return false
		}
		omitted++
		return true
	})
	return primaries, omitted, err
}

// widened lets a user who is in no project see them all.
func (w *Workspace) widened(reach recall.Reach) recall.Reach {
	reach.All = reach.All || w.Agent == "" && reach.Project.ID == "" && w.Root == ""
	return reach
}

// session reads one. The user may name that of any project, and an agent only those of its own.
func (w *Workspace) session(ctx context.Context, name string) (session *evidence.Session, summary sessions.Summary, err error) {
	err = w.read(ctx, Reach{AllProjects: w.Agent == ""}, func(reader *recall.Reader, reach recall.Reach) error {
		session, summary, err = reader.Session(reach, name)
		return err
	})
	summary.Inspect()
	return session, summary, err
}

// A Reading is a session, or the part of it that was asked for.
type Reading struct {
	Session sessions.Summary `json:"session"`
	Resume  string           `json:"resume,omitempty"` // commands for a POSIX shell, while its agent has the session
	Fork    string           `json:"fork,omitempty"`
	Turns   []sessions.Turn  `json:"turns"`
}

// ReadSession returns the turns of one that ranges name and that have the words of search. Both may be "".
func (w *Workspace) ReadSession(ctx context.Context, name, ranges, search string) (Reading, error) {
	session, summary, err := w.session(ctx, name)
	if err != nil {
		return Reading{}, err
	}
	reading := Reading{Session: summary}
	if reading.Turns, err = sessions.Turns(session, ranges); search != "" {
		reading.Turns = sessions.Search(reading.Turns, search)
	}
	inEditor := filepath.Ext(summary.Source) == ".vscdb" // Cursor's command line has chats of its own
	if !summary.Expired && summary.Machine == "" && summary.Parent == "" && !inEditor {
		reading.Resume, reading.Fork = connect.Resume(summary.Agent, summary.ID, ifFolder(summary.Folder))
	}
	return reading, err
}

func ifFolder(path string) string {
	if info, err := os.Stat(path); err != nil || !info.IsDir() || !filepath.IsAbs(path) {
		return ""
	}
	return path
}

// A Capsule hands a session on.
type Capsule struct {
	Session string `json:"session"` // its address
	Text    string `json:"markdown"`
	Tokens  int    `json:"token_estimate"`
	Folder  string `json:"-"` // of the session, if it is there
}

// Capsule makes one. No budget means the default.
func (w *Workspace) Capsule(ctx context.Context, name string, narrowing sessions.Narrowing) (Capsule, error) {
	if narrowing.Budget = cmp.Or(narrowing.Budget, sessions.DefaultBudget); narrowing.Budget < sessions.MinBudget || narrowing.Budget > sessions.MaxBudget {
		return Capsule{}, Usagef("the token budget must be from %d to %d", sessions.MinBudget, sessions.MaxBudget)
	}
	session, summary, err := w.session(ctx, name)
	if err != nil {
		return Capsule{}, err
	}
	text, err := sessions.Capsule(session, summary, narrowing)
	return Capsule{summary.Address, text, recall.Tokens(text), ifFolder(summary.Folder)}, err
}

// Soon is how near an expiry is worth a warning.
const Soon = 7 * 24 * time.Hour

// An Activity is how long an agent's sessions went on in one day.
type Activity struct {
	Date    string `json:"date"`
	Agent   string `json:"agent"`
	Minutes int    `json:"minutes"` // in quarters of an hour in which anything was said
}

// Activity returns that of each day that had any, in order.
func (w *Workspace) Activity(ctx context.Context) ([]Activity, error) {
	const minutes = 15
	quarters := map[Activity]map[int64]bool{}
	err := w.read(ctx, Reach{}, func(reader *recall.Reader, reach recall.Reach) error {
		digests, err := reader.Digests(w.widened(reach))
		for _, digest := range digests {
			for _, quarter := range digest.Active {
				day := Activity{Date: time.Unix(quarter*minutes*60, 0).Format(time.DateOnly), Agent: digest.Agent}
				if quarters[day] == nil {
					quarters[day] = map[int64]bool{}
				}
				quarters[day][quarter] = true
			}
		}
		return err
	})
	days := []Activity{}
	for day, active := range quarters {
		day.Minutes = minutes * len(active)
		days = append(days, day)
	}
	slices.SortFunc(days, func(a, b Activity) int { return cmp.Or(cmp.Compare(a.Date, b.Date), cmp.Compare(a.Agent, b.Agent)) })
	return days, err
}
