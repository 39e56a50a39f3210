// Package githook has Git call us: before a commit to check it, and after the
// work tree has changed to catch up. It owns only the lines that it wrote, and
// without our program on the PATH they do nothing.
package githook

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"git-docmancer/git"
	"git-docmancer/tree"
	"git-docmancer/tree/team"
)

// PreCommit is the one event whose hook can stop Git.
const PreCommit = "pre-commit"

// Events are those that get a hook.
var Events = []string{PreCommit, "post-checkout", "post-merge", "post-rewrite"}

// A Change is one file, or one setting of the repository's configuration.
type Change struct {
	Path string `json:"path"`
	Diff string `json:"diff"`

	apply func() error
}

// A Plan is the changes that install or remove the hooks.
type Plan struct {
	Changes []Change `json:"changes"`
	Notice  string   `json:"notice,omitempty"` // what else the changes reach
}

// Apply makes them.
func (p *Plan) Apply() error {
	for _, change := range p.Changes {
		if err := change.apply(); err != nil {
			return fmt.Errorf("change %s: %w", change.Path, err)
		}
	}
	return nil
}

// Hooks are one repository's.
type Hooks struct {
	ctx        context.Context
	checkout   git.Checkout
	repo       *git.Repo
	dir        string // where scripts go
	husky      bool
	hasConfig  bool // whether this git runs hooks that its configuration names
	config     map[string][]string
	attributes string
}

// Open finds where a checkout's hooks are.
func Open(ctx context.Context, checkout git.Checkout) (*Hooks, error) {
	if checkout.Root == "" {
		return nil, tree.Hint(errors.New("this folder is in no Git repository"), "run this in a project's checkout")
	}
	h := &Hooks{ctx: ctx, checkout: checkout, repo: git.Guest(checkout.Root), attributes: filepath.Join(checkout.CommonDir, "info", "attributes")}
	dir, err := h.repo.Output(ctx, "rev-parse", "--path-format=absolute", "--git-path", "hooks")
	major, minor, versionErr := git.Version(ctx)
	var configErr error
	h.config, configErr = h.repo.Config(ctx, `^(hook\.docmancer-|merge\.docmancer\.)`)
	h.dir, h.hasConfig = filepath.Clean(strings.TrimSuffix(dir, "\n")), major > 2 || minor >= 54
	if h.husky = filepath.Base(h.dir) == "_" && filepath.Base(filepath.Dir(h.dir)) == ".husky"; h.husky {
		h.dir = filepath.Dir(h.dir) // Husky writes the other anew, and it runs the scripts here
	}
	return h, errors.Join(err, versionErr, configErr)
}

// A State says how one event is hooked: "config", the path of its script, or "" for not at all.
type State struct {
	Event string `json:"event"`
	Where string `json:"installed"`
	Runs  bool   `json:"runs"`
}

// States returns that of each event, and last that of the merge driver.
func (h *Hooks) States() []State {
	var states []State
	for _, event := range Events {
		state, file := State{Event: event}, filepath.Join(h.dir, event)
		script, info := readScript(file)
		if h.config[section(event)+".command"] != nil {
			state.Where, state.Runs = "config", h.hasConfig
		}
		if strings.Contains(script, blockStart) {
			state.Where, state.Runs = tree.Tilde(file), h.husky || info.Mode()&0o100 != 0 || runtime.GOOS == "windows"
		}
		states = append(states, state)
	}
	driver := State{Event: "merge-driver", Runs: h.config[driverKey] != nil}
	if driver.Runs {
		driver.Where = "config"
	}
	return append(states, driver)
}

func section(event string) string { return "hook.docmancer-" + event }

const (
	isInstalled = "command -v git-docmancer >/dev/null 2>&1"
	driverKey   = "merge.docmancer.driver"
	driver      = "if " + isInstalled + "; then git docmancer hooks merge -- %O %A %B; else git merge-file -- %A %O %B; fi"
	attribute   = "/" + team.Dir + "/**/*.md merge=docmancer\n"
)

// PlanInstall prefers Git's configuration, where nothing of anyone else's is touched, and never uses both ways.
func (h *Hooks) PlanInstall(withDriver bool) (*Plan, error) {
	p := &Plan{Changes: []Change{}}
	if info, err := os.Stat(h.dir); err == nil && !info.IsDir() && !h.hasConfig {
		return nil, tree.Hint(fmt.Errorf("core.hooksPath is %s, which turns hooks off", h.dir), `run "git docmancer check --staged" yourself, or in CI`)
	}
	for _, event := range Events {
		if err := h.plan(p, event, h.hasConfig, !h.hasConfig); err != nil {
			return nil, err
		}
	}
	if _, isPrivate := tree.Within(h.checkout.CommonDir, h.dir); !isPrivate && !h.hasConfig && len(p.Changes) > 0 {
		p.Notice = tree.Tilde(h.dir) + " may be shared with other repositories or, if you commit it, with your team. Without git docmancer the new lines do nothing."
	}
	if withDriver {
		h.planDriver(p, true)
	}
	return p, nil
}

// PlanRemove takes out all that PlanInstall can add.
func (h *Hooks) PlanRemove() (*Plan, error) {
	p := &Plan{Changes: []Change{}}
	for _, event := range Events {
		if err := h.plan(p, event, false, false); err != nil {
			return nil, err
		}
	}
	h.planDriver(p, false)
	return p, nil
}

func (h *Hooks) plan(p *Plan, event string, inConfig, inScript bool) error {
	command := "run() { ! " + isInstalled + " || git docmancer hooks run " + event + "; }; run" // Git adds its arguments
	h.planSetting(p, section(event)+".command", command, inConfig)
	h.planSetting(p, section(event)+".event", event, inConfig)
	return h.planScript(p, event, inScript)
}

func (h *Hooks) planSetting(p *Plan, key, value string, wanted bool) {
	args, mark := []string{"config", "--local", "--replace-all", key, value}, "+"
	if !wanted {
		args, mark = []string{"config", "--local", "--unset-all", key}, "-"
	}
	if wanted && !slices.Equal(h.config[key], []string{value}) || !wanted && h.config[key] != nil {
		p.Changes = append(p.Changes, Change{tree.Tilde(filepath.Join(h.checkout.CommonDir, "config")), mark + key + " = " + value + "\n", func() error {
			_, err := h.repo.Output(h.ctx, args...)
			return err
		}})
	}
}

func (h *Hooks) planDriver(p *Plan, wanted bool) {
	h.planSetting(p, driverKey, driver, wanted)
	before, _ := readScript(h.attributes)
	after := strings.ReplaceAll(before, attribute, "")
	if wanted {
		after = attribute + after
	}
	p.addFile(h.attributes, before, after, 0o644)
}
