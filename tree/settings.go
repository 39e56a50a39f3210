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
}

// LoadSettings reads the settings that apply in dir.
func LoadSettings(ctx context.Context, dir string) (Settings, error) {
	config, err := git.Guest(dir).Config(ctx, `^(docmancer\..*|user\.(name|email))$`)
	if err != nil {
		return Settings{}, err
	}
	get := func(key string) string {
		if values := config[key]; len(values) > 0 {
			return values[len(values)-1]
		}
		return ""
	}
	settings := Settings{DefaultBranch: get("docmancer.defaultbranch"), User: git.Person{Name: get("user.name"), Email: get("user.email")}}
	switch value := get("docmancer.evidence"); strings.ToLower(value) {
	case "", "keep", "true", "on", "yes":
		settings.Evidence = KeepEvidence
	case "source":
		settings.Evidence = WhileSourceExists
	case "off", "false", "no":
		settings.Evidence = NoEvidence
	default:
		return Settings{}, Hint(fmt.Errorf("docmancer.evidence is set to %q", value), "set it to keep, source or off with \"git config\"")
	}
	home := Untilde(cmp.Or(os.Getenv("DOCMANCER_HOME"), get("docmancer.home"), "~/.docmancer"))
	if !filepath.IsAbs(home) {
		return Settings{}, Hint(fmt.Errorf("the docmancer home %q is not an absolute path", home),
			"set HOME, or give DOCMANCER_HOME or docmancer.home an absolute path")
	}
	settings.Home = Home(filepath.Clean(home))
	return settings, nil
}
