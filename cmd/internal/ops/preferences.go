package ops

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"git-docmancer/git"
	"git-docmancer/tree"
)

// Preferences are the settings that a front end may change. In a change, nil leaves one as it is.
type Preferences struct {
	Budget        *string         `json:"budget,omitempty"`
	ProjectBudget *string         `json:"project_budget,omitempty"` // "" if the project has none of its own
	Evidence      *tree.Retention `json:"evidence,omitempty"`
	AutoSync      *bool           `json:"auto_sync,omitempty"`
}

func (w *Workspace) ownSection() string { return "docmancer." + w.MainWorkTree() + "." }

// Preferences returns those that hold here.
func (w *Workspace) Preferences() Preferences {
	own := ""
	if _, isSet := w.Section(w.ownSection())["budget"]; isSet {
		own = strconv.Itoa(w.Budget)
	}
	return Preferences{new(strconv.Itoa(w.Settings.Policy().Budget)), &own, &w.Evidence, &w.AutoSync}
}

// Prefer writes a change to the user's global Git configuration.
func (w *Workspace) Prefer(ctx context.Context, p Preferences) error {
	changes := map[string]string{}
	for key, budget := range map[string]*string{"docmancer.budget": p.Budget, w.ownSection() + "budget": p.ProjectBudget} {
		if budget == nil {
			continue
		} else if _, err := strconv.ParseUint(cmp.Or(*budget, "0"), 10, 31); err != nil {
			return Usagef("a budget is a number of tokens")
		}
		changes[key] = *budget
	}
	if p.Evidence != nil {
		if !slices.Contains([]tree.Retention{tree.KeepEvidence, tree.WhileSourceExists, tree.NoEvidence}, *p.Evidence) {
			return Usagef("evidence is one of keep, source and off")
		}
		changes["docmancer.evidence"] = string(*p.Evidence)
	}
	if p.AutoSync != nil {
		changes["docmancer.sync"] = map[bool]string{true: "auto", false: "manual"}[*p.AutoSync]
	}
	for key, value := range changes {
		if err := git.SetGlobal(ctx, key, value); err != nil {
			return err
		}
	}
	return nil
}
