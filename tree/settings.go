package tree

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"git-docmancer/git"
)

// Retention says how long evidence is kept.
type Retention string

// The values of docmancer.evidence.
const (
	KeepEvidence      Retention = "keep"
	WhileSourceExists Retention = "source"
	NoEvidence        Retention = "off"
)

// Settings are the docmancer.* keys of Git's configuration, as one folder sees
// them. A project's tracked files have no say in them.
type Settings struct {
	Home          Home
	Evidence      Retention
	DefaultBranch string
	User          git.Person // empty where Git has no identity
	Color         string     // as Git spells it: "never", "always", "auto" or a Boolean
	AutoSync      bool       // whether sessions and captures start a sync

	machine  string
	values   map[string]string
	policies []policyRule
}

// LoadSettings reads the settings that apply in dir.
func LoadSettings(ctx context.Context, dir string) (Settings, error) {
	values, err := git.Guest(dir).Config(ctx, `^(docmancer\..*|user\.(name|email)|color\.(ui|docmancer))$`)
	if err != nil {
		return Settings{}, err
	}
	config := map[string]string{}
	for key, all := range values {
		config[key] = all[len(all)-1]
	}
	settings := Settings{
		DefaultBranch: config["docmancer.defaultbranch"], User: git.Person{Name: config["user.name"], Email: config["user.email"]},
		Color: strings.ToLower(cmp.Or(config["color.docmancer"], config["color.ui"])), machine: config["docmancer.machine"], values: config,
	}
	switch value := config["docmancer.evidence"]; strings.ToLower(value) {
	case "", "keep", "true", "on", "yes":
		settings.Evidence = KeepEvidence
	case "source":
		settings.Evidence = WhileSourceExists
	case "off", "false", "no":
		settings.Evidence = NoEvidence
	default:
		return Settings{}, badSetting("docmancer.evidence", value, "keep, source or off")
	}
	switch value := config["docmancer.sync"]; strings.ToLower(value) {
	case "", "manual", "off", "false", "no":
	case "auto", "on", "true", "yes":
		settings.AutoSync = true
	default:
		return Settings{}, badSetting("docmancer.sync", value, "auto or manual")
	}
	home := Untilde(cmp.Or(os.Getenv("DOCMANCER_HOME"), config["docmancer.home"], "~/.docmancer"))
	if !filepath.IsAbs(home) {
		return Settings{}, Hint(fmt.Errorf("the docmancer home %q is not an absolute path", home),
			"set HOME, or give DOCMANCER_HOME or docmancer.home an absolute path")
	}
	settings.Home = Home(filepath.Clean(home))
	settings.policies, err = parsePolicies(config)
	return settings, err
}

// Section returns the settings whose keys start with prefix, by the rest of their keys.
func (s Settings) Section(prefix string) map[string]string {
	section := map[string]string{}
	for key, value := range s.values {
		if rest, found := strings.CutPrefix(key, prefix); found {
			section[rest] = value
		}
	}
	return section
}

// MachineName returns what the user's other machines call this one.
func (s Settings) MachineName() string {
	host, _ := os.Hostname()
	host, _, _ = strings.Cut(host, ".")
	return strings.Join(strings.Fields(cmp.Or(s.machine, host, "unnamed")), " ")
}

func badSetting(key, value, allowed string) error {
	return Hint(fmt.Errorf("%s is set to %q", key, value), "set it to "+allowed+" with \"git config\"")
}
