package hooks

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"time"

	"git-docmancer/tree"
)

// Hooks fail in silence, so their failures are counted. Nothing here can fail a
// hook: a count that is lost only delays a warning.

// The kinds of work whose failures are counted.
const (
	recallHealth  = "recall"
	captureHealth = "capture"
)

const (
	failuresToWarn = 3 // in a row
	warningPause   = 24 * time.Hour
)

// A Trouble is a kind of an agent's hooks that keeps failing.
type Trouble struct {
	Agent    string `json:"agent"`
	Kind     string `json:"kind"`
	Failures int    `json:"failures"`
	Cause    string `json:"cause"` // of the last
}

func healthPath(home tree.Home, agent, kind string) string {
	return home.State("health", agent+"."+kind)
}

func put(path string, data []byte) {
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	_ = os.WriteFile(path, data, 0o600)
}

func markSeen(home tree.Home, agent string) { put(home.State("seen", agent), []byte("\n")) }

func readTrouble(home tree.Home, agent, kind string) Trouble {
	trouble := Trouble{Agent: agent, Kind: kind}
	data, _ := os.ReadFile(healthPath(home, agent, kind))
	_ = json.Unmarshal(data, &trouble)
	return trouble
}

func recordOutcome(home tree.Home, agent, kind string, err error) {
	if err == nil {
		_ = os.Remove(healthPath(home, agent, kind))
		return
	}
	trouble := readTrouble(home, agent, kind)
	trouble.Cause, _, _ = strings.Cut(err.Error(), "\n")
	trouble.Failures++
	put(healthPath(home, agent, kind), tree.Record(trouble))
}

// Troubles returns what keeps failing of an agent's hooks.
func Troubles(home tree.Home, agent string) []Trouble {
	var troubles []Trouble
	for _, kind := range []string{recallHealth, captureHealth} {
		if trouble := readTrouble(home, agent, kind); trouble.Failures >= failuresToWarn {
			troubles = append(troubles, trouble)
		}
	}
	return troubles
}

// withWarning adds to a notice that hooks keep failing, at most once a day.
func withWarning(home tree.Home, agent, notice string) string {
	troubles := Troubles(home, agent)
	if len(troubles) == 0 {
		return notice
	}
	warned := home.State("health", "warned")
	if info, err := os.Stat(warned); err == nil && time.Since(info.ModTime()).Abs() < warningPause {
		return notice
	}
	put(warned, []byte("\n"))
	warning := "docmancer's " + troubles[0].Kind + " keeps failing: " + asText(troubles[0].Cause) + ". Run \"git docmancer doctor\"."
	return strings.TrimSpace(notice + "\n" + warning)
}
