package cli

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/harvest"
	"git-docmancer/hooks/connect"
	"git-docmancer/tree"
	"git-docmancer/tree/model"
)

const privacyWarning = "Your agents' files and sessions are read, and kept on this machine with secrets redacted. " +
	"What is delivered to an agent reaches that agent's vendor, also if another vendor's agent learned it. " +
	"Redaction can miss a secret. No project is changed."

// A setup is the plan, and then what came of it.
type setup struct {
	Warning  string                  `json:"privacy"`
	Projects []harvest.ProjectReport `json:"projects"`
	Limits   []ops.Limit             `json:"limits"`
	*connect.Plan
	Model   string          `json:"model,omitempty"` // to download
	Applied bool            `json:"applied"`
	Harvest harvest.Report  `json:"harvest"`
	Try     *ops.Suggestion `json:"try,omitempty"`
}

type setupFlags struct {
	*consent
	agents, ignore, only []string
	all, model           bool
	profile              string
}

func (a *app) setupCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "setup", Short: "Harvest what your agents know, and connect them all", Args: cobra.NoArgs,
		Long:    "Harvest what your agents know, and connect them all.\n\nIt shows every change first, and asks once. No project is changed.",
		Example: "  git docmancer setup\n  git docmancer setup --ignore ~/clients/acme --only shop-api=claude-code,codex",
	}
	flags := setupFlags{consent: consentFlags(cmd)}
	cmd.Flags().StringSliceVar(&flags.agents, "agent", nil, "connect only this `agent` (default: those detected)")
	cmd.Flags().BoolVar(&flags.all, "all", false, "connect every agent, detected or not")
	cmd.Flags().StringArrayVar(&flags.ignore, "ignore", nil, "neither read nor serve this `project`")
	cmd.Flags().StringArrayVar(&flags.only, "only", nil, "limit a project to some agents, as `project=agent,agent`")
	cmd.Flags().BoolVar(&flags.model, "meaning", false, "download the model for search by meaning (default: unless --yes is given)")
	cmd.Flags().StringVar(&flags.profile, "profile", "", "the Python docmancer's choice of back end")
	_ = cmd.Flags().MarkHidden("profile")
	return a.inWorkspace(cmd, func(ctx context.Context, w *ops.Workspace, _ []string) error {
		if flags.profile == "scale" {
			a.say("warning", yellow, "there is no Qdrant back end; the one index serves every size")
		}
		if !cmd.Flags().Changed("meaning") { // nothing is downloaded on a plan that nobody reads
			flags.model = !flags.yes
		}
		s, err := a.planSetup(ctx, w, flags)
		if err != nil {
			return err
		}
		a.preview(*flags.consent, func(p *page) { p.setupPlan(s, w.Home) })
		if !flags.dryRun {
			if err := a.confirm(ctx, *flags.consent, "Go ahead?"); err != nil {
				return err
			}
			if w, err = a.applySetup(ctx, s); err != nil {
				return err
			}
		}
		if err := a.show(ctx, s, func(p *page) { p.setupOutcome(s, w.Home, *flags.consent) }); err != nil {
			return err
		}
		return a.reportPlan(s.Plan)
	})
}

func (a *app) planSetup(ctx context.Context, w *ops.Workspace, flags setupFlags) (*setup, error) {
	connector, err := connect.New(w.Home)
	if err != nil {
		return nil, err
	}
	if flags.all {
		flags.agents = connect.Names()
	} else if len(flags.agents) == 0 {
		flags.agents = connector.Detected()
	}
	s := &setup{Warning: privacyWarning, Limits: []ops.Limit{}}
	if s.Plan, err = connector.PlanInstall(flags.agents); err != nil {
		return nil, err
	}
	if s.Harvest, err = a.withProgress(ctx, w, harvest.Options{DryRun: true}); err != nil {
		return nil, err
	}
	if flags.model && model.InUse(w.Home) == "" {
		s.Model = model.Default
	}
	s.Projects = s.Harvest.Projects
	for i, name := range slices.Concat(flags.ignore, flags.only) {
		var agents []string
		if i >= len(flags.ignore) {
			at := strings.LastIndexByte(name, '=')
			if at < 0 {
				return nil, ops.Usagef("--only takes project=agent,agent")
			}
			name, agents = name[:at], strings.Split(name[at+1:], ",")
		}
		limit, err := ops.NewLimit(ctx, s.Projects, name, agents)
		if err != nil {
			return nil, err
		}
		s.Limits = append(s.Limits, limit)
	}
	return s, nil
}

// applySetup carries a plan out, and returns the workspace under the new settings.
func (a *app) applySetup(ctx context.Context, s *setup) (*ops.Workspace, error) {
	for _, limit := range s.Limits {
		if err := limit.Apply(ctx); err != nil {
			return nil, err
		}
	}
	w, err := ops.Open(ctx, a.project)
	if err != nil {
		return nil, err
	}
	if s.Harvest, err = a.harvest(ctx, w, harvest.Options{}); err != nil {
		return nil, err
	}
	if err := s.Apply(ctx); err != nil {
		return nil, err
	}
	if s.Applied = true; s.Model != "" {
		if _, err := a.getModel(ctx, w, model.Request{}); err != nil {
			a.say("warning", yellow, err.Error())
			a.hint("search goes by words alone; \"git docmancer models get\" tries again")
		}
	}
	s.Try, err = w.Suggest(ctx)
	return w, err
}

func (p *page) setupPlan(s *setup, home tree.Home) {
	p.plan(s.Plan)
	if len(s.Limits) > 0 {
		p.line(p.paint(bold, "update your global Git configuration"))
		for _, limit := range s.Limits {
			name, value := limit.Setting()
			p.hunks(fmt.Sprintf("+[docmancer %s]\n+\t%s = %s\n", strconv.Quote(limit.Folder), name, value))
		}
		p.line()
	}
	if s.Model != "" {
		p.line(p.paint(bold, "download "+s.Model), " ", p.paint(dim, "(leave it out with --no-meaning)"))
		p.block("  ", plain, "A model of 30 MB from "+model.Hub()+", so that search finds meaning as well as words. It runs on this machine.")
		p.line()
	}
	p.line(p.paint(bold, "harvest into "+tree.Tilde(home.Tree())))
	var rows [][]string
	for _, agent := range s.Harvest.Agents {
		rows = append(rows, []string{agent.Agent, sourceCounts(agent.Sources)})
	}
	p.table("  ", rows)
	if rows = nil; len(s.Projects) > 0 {
		p.line()
		p.line(p.paint(bold, "projects"), " ", p.paint(dim, "(leave one out with --ignore NAME, or limit it with --only NAME=AGENT,AGENT)"))
	}
	for _, project := range s.Projects {
		limited := ""
		for _, limit := range s.Limits {
			if _, inside := tree.Within(limit.Folder, project.Path); inside && len(limit.Agents) == 0 {
				limited = "ignored"
			} else if inside {
				limited = "only " + strings.Join(limit.Agents, ", ")
			}
		}
		counts := sourceCounts(harvest.Sources{Files: project.Files, Sessions: project.Sessions})
		rows = append(rows, []string{p.paint(plain, project.Name), counts, p.paint(dim, tree.Tilde(project.Path)), p.paint(yellow, limited)})
	}
	p.table("  ", rows)
	p.line()
	p.line(p.paint(yellow, "Privacy"))
	p.block("  ", plain, s.Warning)
	p.line()
}

func (p *page) setupOutcome(s *setup, home tree.Home, c consent) {
	if s.Applied {
		p.harvested(s.Harvest, home)
	}
	p.outcome(s.Plan, c)
	if s.Try != nil {
		command := "git docmancer ask"
		if s.Try.Project != "" {
			command += " --project " + connect.Quote(s.Try.Project)
		}
		p.line()
		p.line("Try: ", p.paint(bold, command+" "+connect.Quote(s.Try.Question)))
	}
}
